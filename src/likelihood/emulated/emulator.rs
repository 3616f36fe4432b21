//! A trained emulator, and its file: one line of JSON, then the weights as little-endian 32-bit floats.

use super::features::{Pilot, Pilots};
use super::lesson::Teacher;
use super::network::Towers;
use super::region::Region;
use game::Rules;
use model::{Hold, Model};
use nn::Grid;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use stats::Estimate;
use std::sync::Arc;

const FORMAT: u64 = 1;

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
}

pub struct Emulator {
    header: Header,
    pub(super) weights: Vec<f32>,
    /// The one that it was trained on.
    pub model: Arc<Model>,
    pub(super) pilot: Pilot,
    pub(super) reads_history: bool,
    /// Of its whole file.
    pub digest: String,
}

fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

impl Emulator {
    /// The file ends with a checksum of all before it.
    pub fn file(teacher: &Teacher, towers: Towers, weights: &[f32], covers: Vec<Coverage>) -> Vec<u8> {
        let (region, pilots, model_file) =
            (teacher.region.clone(), teacher.pilots.clone(), teacher.model.text.clone());
        let header = Header {
            planfit_emulator: FORMAT,
            covers,
            model_file,
            board: teacher.rules.into(),
            region,
            pilots,
            towers,
        };
        let mut bytes = serde_json::to_vec(&header).expect("plain data serialises");
        bytes.push(b'\n');
        bytes.extend(weights.iter().flat_map(|weight| weight.to_le_bytes()));
        [&bytes[..], sha256(&bytes).as_bytes()].concat()
    }

    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        let foreign = || "it is damaged, or is no emulator; `planfit emulate` makes one".to_owned();
        let end = bytes.iter().position(|&byte| byte == b'\n').ok_or_else(foreign)? + 1;
        let json: serde_json::Value = serde_json::from_slice(&bytes[..end]).map_err(|_| foreign())?;
        let format = json["planfit_emulator"].as_u64().ok_or_else(foreign)?;
        if format != FORMAT {
            return Err(format!(
                "it has format {format}, and this planfit reads format {FORMAT}; upgrade planfit"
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
        let weights: Vec<f32> =
            content[end..].as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect();
        let pilot = header.pilots.of(&model);
        if header.towers.board.inputs != pilot.width() || weights.len() != header.towers.weight_count() {
            return Err(foreign());
        }
        Ok(Self {
            pilot,
            reads_history: model.reads_history(),
            header,
            weights,
            model,
            digest: sha256(content),
        })
    }

    pub fn board(&self) -> Grid {
        self.header.board
    }

    pub fn region(&self) -> &Region {
        &self.header.region
    }

    pub(super) fn towers(&self) -> &Towers {
        &self.header.towers
    }

    /// `None` unless it serves this model in this game.
    pub fn coverage(&self, model: &Model, rules: Rules) -> Option<&Coverage> {
        let is_same = self.header.board == rules.into() && model.statements() == self.model.statements();
        self.header.covers.iter().find(|coverage| is_same && coverage.model == model.name)
    }

    /// The `values` of a model that it serves, as those of the model that it was trained on.
    pub fn own_values(&self, model: &Model, values: &[f64]) -> Vec<f64> {
        if model.held.len() == self.model.held.len() {
            return values.to_vec();
        }
        let value = |parameter: &model::Parameter| match model
            .held
            .iter()
            .find(|(held, _)| held.name == parameter.name)
        {
            Some((_, Hold::Fixed(value))) => *value,
            _ => values[model.index_of(&parameter.name).expect("a lesion holds or keeps each parameter")],
        };
        self.model.parameters.iter().map(value).collect()
    }
}
