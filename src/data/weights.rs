//! Weights files on disk.

use crate::{DataError, Origin, loan};
use nn::{Design, Grid, Network};
use std::path::Path;

/// Far above the largest network.
const MOST_BYTES: u64 = 64 << 20;

/// A network, and where it came from.
#[derive(Clone)]
pub struct Weights {
    pub network: std::sync::Arc<Network>,
    pub origin: Origin,
}

impl Weights {
    pub fn read(design: &Design, path: &Path) -> Result<Self, DataError> {
        let bytes = loan::read(path, MOST_BYTES)
            .map_err(|error| DataError::at(Origin::file(path), format!("cannot read it: {error}")))?;
        Self::parse(design, &bytes, Origin::file(path))
    }

    pub fn parse(design: &Design, bytes: &[u8], origin: Origin) -> Result<Self, DataError> {
        let network = crate::weights_file::parse(design, bytes)
            .map_err(|cause| DataError::at(origin.clone(), cause))?;
        Ok(Self { network: network.into(), origin })
    }

    pub fn check_grid(&self, wanted: Grid) -> Result<(), DataError> {
        let made_for = self.network.grid;
        let cause =
            format!("it was made for a board of {made_for}, not {wanted}; train a network on that board");
        if made_for == wanted { Ok(()) } else { Err(DataError::at(self.origin.clone(), cause)) }
    }
}
