//! Digests that tell whether a saved job read the same data as a new one would.

use game::{Observation, Player, Position};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::fmt;

/// 128 bits of SHA-256, in hexadecimal. The same on every platform and in every release.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Fingerprint(String);

impl Fingerprint {
    pub fn builder() -> FingerprintBuilder {
        FingerprintBuilder(Sha256::new())
    }

    /// The fingerprint of one value: see [`FingerprintBuilder::value`].
    pub fn of(value: &(impl Serialize + ?Sized)) -> Self {
        Self::builder().value(value).finish()
    }

    pub(super) fn of_bytes(bytes: &[u8]) -> Self {
        FingerprintBuilder(Sha256::new_with_prefix(bytes)).finish()
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

pub fn fingerprint(observations: &[Observation]) -> Fingerprint {
    let mut builder = Fingerprint::builder();
    for Observation { position, played, offered } in observations {
        builder.position(position).value(&played.index());
        offered.iter().flat_map(|own| own.iter()).for_each(|square| _ = builder.value(&square.index()));
    }
    builder.finish()
}

/// The last moves come from other rows of the log, so they count apart.
pub fn fingerprint_with_history(observations: &[Observation]) -> Fingerprint {
    let mut builder = Fingerprint::builder();
    observations.iter().for_each(|own| _ = builder.last_moves(&own.position));
    builder.value(&fingerprint(observations)).finish()
}

pub struct FingerprintBuilder(Sha256);

impl FingerprintBuilder {
    /// Adds a string, a number, or anything made of them. The names of fields count, and so does the
    /// order of a map: pass no `HashMap`.
    pub fn value(&mut self, value: &(impl Serialize + ?Sized)) -> &mut Self {
        // MessagePack delimits each value, keeps every bit of a float and ignores an integer's width.
        self.0.update(rmp_serde::to_vec_named(value).expect("plain data serialises"));
        self
    }

    pub fn position(&mut self, position: &Position) -> &mut Self {
        let rules = position.rules();
        self.value(&(rules.rows(), rules.cols(), rules.k(), position.mover() == Player::X));
        for player in [Player::X, Player::O] {
            self.0.update(position.pieces(player).bits().to_le_bytes());
        }
        self
    }

    /// For a model that reads them, since they come from other rows of the log.
    pub fn last_moves(&mut self, position: &Position) -> &mut Self {
        self.value(&position.last_moves().map(|last| last.map(|square| square.index())))
    }

    pub fn finish(&self) -> Fingerprint {
        Fingerprint(self.0.clone().finalize()[..16].iter().map(|byte| format!("{byte:02x}")).collect())
    }
}
