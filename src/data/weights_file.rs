//! A weights file: one line of JSON, then the weights as little-endian 32-bit floats.

use game::{MIN_K, Rules};
use nn::{Design, Grid, Layers, Network};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};

const FORMAT: u64 = 1;

#[derive(Serialize, Deserialize)]
struct Header {
    planfit_weights: u64,
    kind: String,
    board: Grid,
    layers: Vec<[usize; 5]>,
    /// Of all that follows the first line.
    sha256: String,
}

fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

fn body(network: &Network) -> Vec<u8> {
    network.weights.iter().flat_map(|weight| weight.to_le_bytes()).collect()
}

/// Tells these weights from any others.
pub fn digest(network: &Network) -> String {
    sha256(&body(network))
}

pub fn bytes(network: &Network) -> Vec<u8> {
    let header = Header {
        planfit_weights: FORMAT,
        kind: network.kind.into(),
        board: network.grid,
        layers: network.layers.outline(),
        sha256: digest(network),
    };
    let line = serde_json::to_vec(&header).expect("plain data serialises");
    [line, vec![b'\n'], body(network)].concat()
}

pub(crate) fn parse(design: &Design, bytes: &[u8]) -> Result<Network, String> {
    let made_by = design.made_by;
    let foreign = || format!("it is damaged, or is no weights file; `{made_by}` makes one");
    let (line, body) = bytes.split_at(bytes.iter().position(|&byte| byte == b'\n').ok_or_else(foreign)? + 1);
    let json: Value = serde_json::from_slice(line).map_err(|_| foreign())?;
    let format = json["planfit_weights"].as_u64().ok_or_else(foreign)?;
    if format != FORMAT {
        return Err(format!(
            "it has format {format}, and this planfit reads format {FORMAT}; upgrade planfit"
        ));
    }
    let Header { kind, board, layers, sha256: checksum, .. } =
        serde_json::from_value(json).map_err(|_| foreign())?;
    if kind != design.kind {
        return Err(format!(
            "it holds a {:?} network, not a {:?} one; `{made_by}` makes that",
            kind.chars().take(48).collect::<String>(),
            design.kind
        ));
    }
    let is_board = Rules::new(board.rows, board.cols, board.k.unwrap_or(MIN_K)).is_ok();
    let weights: Vec<f32> = body.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect();
    let fits = |expected: Layers| layers == expected.outline() && weights.len() == expected.weight_count();
    if checksum == sha256(body)
        && is_board
        && fits((design.layers)(board))
        && weights.iter().all(|weight| weight.is_finite())
    {
        return Ok(design.with_weights(board, weights));
    }
    Err("it is damaged: its weights are not those that its first line describes; copy it again, as a \
             binary file, or repeat the command that trained it"
        .into())
}

#[cfg(test)]
mod tests {
    use super::*;

    const GRID: Grid = Grid { rows: 3, cols: 4, k: Some(3) };
    const DESIGN: Design = Design {
        kind: "test",
        made_by: "a test",
        layers: |Grid { rows, cols, .. }| {
            Layers::reading(rows, cols, 2).convolution(4, 3, 1).output(rows * cols)
        },
    };

    #[test]
    fn a_weights_file_comes_back_whole_or_not_at_all() {
        let network = DESIGN.untrained(GRID, stats::Seed::new(5));
        let bytes = super::bytes(&network);
        assert_eq!(parse(&DESIGN, &bytes).unwrap(), network);
        let weights =
            crate::weights::Weights { network: network.into(), origin: crate::Origin::named("weights") };
        let refusal = weights.check_grid(Grid { k: Some(4), ..GRID }).unwrap_err().to_string();
        assert!(refusal.contains("it was made for a board of 3 by 4 with 3 in a row"), "{refusal}");

        assert!(
            parse(&Design { kind: "other", ..DESIGN }, &bytes)
                .unwrap_err()
                .contains("holds a \"test\" network")
        );
        for at in (0..400).chain([bytes.len() - 1]) {
            assert!(parse(&DESIGN, &bytes[..at]).is_err());
            let mut flipped = bytes.clone();
            flipped[at] ^= 1;
            // A spoilt `k` names another game, which `check_grid` refuses.
            assert!(
                parse(&DESIGN, &flipped).is_err() || parse(&DESIGN, &flipped).unwrap().grid != GRID,
                "byte {at}"
            );
        }
        let later = [b"{\"planfit_weights\":2}\n".as_slice(), &bytes].concat();
        assert!(parse(&DESIGN, &later).unwrap_err().contains("upgrade planfit"));
    }
}
