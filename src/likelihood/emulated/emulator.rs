//! A trained emulator, and its file: one line of JSON, the weights, and a checksum of all before it.
//!
//! Format 1 has the weights as little-endian 32-bit floats. Format 2 has them as 16-bit multiples of [`STEP`]: all
//! lower bytes and then all upper ones, deflated.

use super::features::{Pilot, Pilots};
use super::lesson::Teacher;
use super::network::Towers;
use super::region::Region;
use flate2::read::{DeflateDecoder, DeflateEncoder};
use game::Rules;
use model::Model;
use nn::Grid;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use stats::Estimate;
use std::io::Read;
use std::sync::Arc;

const FORMAT: u64 = 2;
const STEP: f32 = 1.0 / 2048.0;

/// A model that an emulator serves, and its divergence from that model in nats per move.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Coverage {
    pub model: String,
    pub divergence: Estimate,
}

#[derive(Serialize, Deserialize)]
struct Header {
    planfit_emulator: u64,
    /// The model that it was trained on comes first.
    covers: Vec<Coverage>,
    model_file: Option<String>,
    board: Grid,
    region: Region,
    pilots: Pilots,
    towers: Towers,
    /// In place of the file's digest.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    identity: Option<String>,
}

pub struct Emulator {
    header: Header,
    pub(super) weights: Vec<f32>,
    /// The one that it was trained on.
    pub model: Arc<Model>,
    pub(super) pilot: Pilot,
    pub(super) reads_history: bool,
    /// Then one image of a position stands for all its mirror images.
    pub(super) is_symmetric: bool,
    /// Runs know it by this.
    pub digest: String,
}

fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

fn packed(weights: &[f32]) -> Vec<u8> {
    let plane =
        |at: usize| weights.iter().map(move |weight| ((weight / STEP).round() as i16).to_le_bytes()[at]);
    let (planes, mut bytes) = (Vec::from_iter(plane(0).chain(plane(1))), Vec::new());
    DeflateEncoder::new(&planes[..], flate2::Compression::best())
        .read_to_end(&mut bytes)
        .expect("it is in memory");
    bytes
}

fn unpacked(bytes: &[u8], count: usize) -> Option<Vec<f32>> {
    let mut planes = Vec::new();
    DeflateDecoder::new(bytes).take(2 * count as u64).read_to_end(&mut planes).ok()?;
    let (lower, upper) = planes.split_at_checked(count)?;
    Some(
        lower
            .iter()
            .zip(upper)
            .map(|(&low, &high)| f32::from(i16::from_le_bytes([low, high])) * STEP)
            .collect(),
    )
}

impl Emulator {
    pub fn file(
        teacher: &Teacher,
        (towers, weights): (Towers, &[f32]),
        covers: Vec<Coverage>,
        identity: Option<String>,
    ) -> Vec<u8> {
        let (region, pilots, model_file) =
            (teacher.region.clone(), teacher.pilots.clone(), teacher.model.text.clone());
        let header = Header {
            planfit_emulator: if teacher.pilots.extras.is_some() { FORMAT } else { 1 },
            covers,
            model_file,
            board: teacher.rules.into(),
            region,
            pilots,
            towers,
            identity,
        };
        let mut bytes = serde_json::to_vec(&header).expect("plain data serialises");
        bytes.push(b'\n');
        match header.planfit_emulator {
            1 => bytes.extend(weights.iter().flat_map(|weight| weight.to_le_bytes())),
            _ => bytes.extend(packed(weights)),
        }
        [&bytes[..], sha256(&bytes).as_bytes()].concat()
    }

    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        let foreign = || "it is damaged, or is no emulator; `planfit emulate` makes one".to_owned();
        let end = bytes.iter().position(|&byte| byte == b'\n').ok_or_else(foreign)? + 1;
        let json: serde_json::Value = serde_json::from_slice(&bytes[..end]).map_err(|_| foreign())?;
        let format = json["planfit_emulator"].as_u64().ok_or_else(foreign)?;
        if !(1..=FORMAT).contains(&format) {
            return Err(format!(
                "it has format {format}, and this planfit reads formats up to {FORMAT}; upgrade planfit"
            ));
        }
        let (content, digest) = bytes.split_at(bytes.len().saturating_sub(64).max(end));
        if sha256(content).as_bytes() != digest {
            return Err(
                "it is damaged; copy it again, as a binary file, or repeat the command that made it".into()
            );
        }
        let header: Header = serde_json::from_value(json).map_err(|_| foreign())?;
        let model = match &header.model_file {
            Some(text) => {
                Model::from_text(text, "the emulator's model file").map_err(|error| error.to_string())?
            }
            None => Model::named(&header.covers.first().ok_or_else(foreign)?.model)
                .map_err(|error| error.to_string())?,
        };
        let weights: Vec<f32> = match format {
            1 => content[end..].as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect(),
            _ => unpacked(&content[end..], header.towers.weight_count()).ok_or_else(foreign)?,
        };
        let Grid { rows, cols, k } = header.board;
        let rules = k.and_then(|k| Rules::new(rows, cols, k).ok()).ok_or_else(foreign)?;
        let pilot = header.pilots.of(&model);
        if header.covers.is_empty()
            || header.towers.board.inputs != pilot.width()
            || weights.len() != header.towers.weight_count()
        {
            return Err(foreign());
        }
        Ok(Self {
            pilot,
            reads_history: model.reads_history(),
            is_symmetric: model.is_symmetric(rules),
            digest: header.identity.clone().unwrap_or_else(|| sha256(content)),
            header,
            weights,
            model,
        })
    }

    pub fn members(&self) -> usize {
        self.header.towers.members
    }

    pub fn format(&self) -> u64 {
        self.header.planfit_emulator
    }

    /// From the model that it was trained on, in nats per move.
    pub fn divergence(&self) -> Estimate {
        self.header.covers[0].divergence
    }

    pub fn board(&self) -> Grid {
        self.header.board
    }

    pub fn region(&self) -> &Region {
        &self.header.region
    }

    pub(super) fn pilots(&self) -> &Pilots {
        &self.header.pilots
    }

    pub(super) fn towers(&self) -> &Towers {
        &self.header.towers
    }

    /// `None` unless it serves this model in this game.
    pub fn coverage(&self, model: &Model, rules: Rules) -> Option<&Coverage> {
        let is_same = self.header.board == rules.into() && model.statements() == self.model.statements();
        self.header.covers.iter().find(|coverage| is_same && coverage.model == model.name)
    }
}
