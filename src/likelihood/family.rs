//! The planners among which a fit chooses.

use model::Planner;
use nalgebra::DVector;

/// Planners as a function of real coordinates.
pub struct Family<'a> {
    pub planner: &'a (dyn Fn(&[f64]) -> Planner + Sync),
    /// The largest useful shift of each coordinate.
    pub reach: DVector<f64>,
}
