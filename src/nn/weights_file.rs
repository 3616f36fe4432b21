//! A weights file: one line of JSON, then the weights as little-endian 32-bit floats.

use super::layer::{Layer, Layers};
use super::{Design, Grid, Network};
use game::{MIN_K, Rules};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};

const FORMAT: u64 = 1;

#[derive(Serialize, Deserialize)]
struct Header {
    planfit_weights: u64,
    kind: String,
    board: Grid,
    /// For each: what it reads, its window, padding, input channels and filters.
    layers: Vec<[usize; 5]>,
    /// Of all that follows the first line.
    sha256: String,
}

fn outline(layers: &Layers) -> Vec<[usize; 5]> {
    let numbers = |Layer { source, window, padding, wiring, .. }: &Layer| {
        [*source, *window, *padding, wiring.inputs.channels, wiring.outputs.channels]
    };
    layers.all.iter().map(numbers).collect()
}

fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

impl Network {
    fn bytes(&self) -> Vec<u8> {
        self.weights.iter().flat_map(|weight| weight.to_le_bytes()).collect()
    }

    /// Tells these weights from any others.
    pub fn digest(&self) -> String {
        sha256(&self.bytes())
    }

    pub fn to_file_bytes(&self) -> Vec<u8> {
        let header = Header {
            planfit_weights: FORMAT,
            kind: self.kind.into(),
            board: self.grid,
            layers: outline(&self.layers),
            sha256: self.digest(),
        };
        let line = serde_json::to_vec(&header).expect("plain data serialises");
        [line, vec![b'\n'], self.bytes()].concat()
    }

    pub fn check_grid(&self, wanted: Grid) -> Result<(), String> {
        if self.grid == wanted {
            return Ok(());
        }
        Err(format!("it was made for a board of {}, not {wanted}; train a network on that board", self.grid))
    }
}

impl Design {
    pub fn parse(&self, bytes: &[u8]) -> Result<Network, String> {
        let made_by = self.made_by;
        let foreign = || format!("it is damaged, or is no weights file; `{made_by}` makes one");
        let (line, body) =
            bytes.split_at(bytes.iter().position(|&byte| byte == b'\n').ok_or_else(foreign)? + 1);
        let json: Value = serde_json::from_slice(line).map_err(|_| foreign())?;
        let format = json["planfit_weights"].as_u64().ok_or_else(foreign)?;
        if format != FORMAT {
            return Err(format!(
                "it has format {format}, and this planfit reads format {FORMAT}; upgrade planfit"
            ));
        }
        let Header { kind, board, layers, sha256: checksum, .. } =
            serde_json::from_value(json).map_err(|_| foreign())?;
        if kind != self.kind {
            return Err(format!(
                "it holds a {:?} network, not a {:?} one; `{made_by}` makes that",
                kind.chars().take(48).collect::<String>(),
                self.kind
            ));
        }
        let is_board = Rules::new(board.rows, board.cols, board.k.unwrap_or(MIN_K)).is_ok();
        let weights: Vec<f32> = body.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect();
        let fits =
            |expected: Layers| layers == outline(&expected) && weights.len() == expected.weight_count();
        if checksum == sha256(body)
            && is_board
            && fits((self.layers)(board))
            && weights.iter().all(|weight| weight.is_finite())
        {
            return Ok(self.with_weights(board, weights));
        }
        Err("it is damaged: its weights are not those that its first line describes; copy it again, as a \
             binary file, or repeat the command that trained it"
            .into())
    }
}
