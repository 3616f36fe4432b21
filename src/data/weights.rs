//! Weights files.

use crate::{DataError, Input, Origin, weights_file};
use nn::{Design, Grid, Network};

/// A network, and where it came from.
#[derive(Clone)]
pub struct Weights {
    pub network: std::sync::Arc<Network>,
    pub origin: Origin,
}

impl Weights {
    pub fn read(design: &Design, input: &Input) -> Result<Self, DataError> {
        let network = weights_file::parse(design, &input.bytes()?)
            .map_err(|cause| DataError::at(input.origin(), cause))?;
        Ok(Self { network: network.into(), origin: input.origin() })
    }

    pub fn check_grid(&self, wanted: Grid) -> Result<(), DataError> {
        let made_for = self.network.grid;
        let cause =
            format!("it was made for a board of {made_for}, not {wanted}; train a network on that board");
        if made_for == wanted { Ok(()) } else { Err(DataError::at(self.origin.clone(), cause)) }
    }
}
