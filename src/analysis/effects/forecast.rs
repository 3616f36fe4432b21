//! What `effects` would find in a planned study if each person's likelihood were normal.

use nalgebra::{DMatrix, DVector};
use optimize::hierarchy::{Draw, Hierarchy};
use serde::{Deserialize, Serialize};
use statrs::distribution::{ContinuousCDF, Normal};
use stats::Z_95;
use stats::gaussian::invert;

/// Of an emulator's Fisher information. People's own search parameters are too uncertain for their likelihoods to
/// be normal, so less of it counts. This share was chosen to match whole simulated studies.
pub const USABLE_SHARE: f64 = 0.55;

#[derive(Serialize, Deserialize)]
pub struct Forecast {
    /// The Fisher information of one move: by simulated person, in each condition.
    pub informations: Vec<Vec<f64>>,
    /// Of the effect, by the fixed coefficients.
    pub gradient: Vec<f64>,
}

impl Forecast {
    /// How often the 95% interval would exclude 0, and how wide it would be. A person plays in so many `cells`.
    /// Of the information, only the `usable` share counts.
    pub fn at(
        &self,
        hierarchy: &Hierarchy,
        truth: &Draw,
        [people, cells, moves]: [usize; 3],
        usable: f64,
    ) -> [f64; 2] {
        let (axes, prior) = (hierarchy.spread.len(), &hierarchy.prior);
        // The analysis does not know how much people differ, and a few people teach it little.
        let (covariance, share) =
            (&truth.root * truth.root.transpose(), people as f64 / (people as f64 + hierarchy.prior_people));
        let assumed = invert(&covariance * share + &hierarchy.expected_covariance * (1.0 - share));
        // The variance of the score equals the information only where that assumption is right.
        let [mut information, mut variance] = [(); 2].map(|_| DMatrix::zeros(2 * axes, 2 * axes));
        for (person, own) in self.informations.chunks(cells).enumerate() {
            let (mut fixed, mut cross, mut random) =
                (&information * 0.0, DMatrix::zeros(axes, 2 * axes), assumed.clone());
            for (cell, of_move) in own.iter().enumerate() {
                let condition = ((person * cells + cell) % 2) as f64 - 0.5;
                let of_cell = DMatrix::from_column_slice(axes, axes, of_move) * (usable * moves as f64);
                let rows = DMatrix::from_fn(axes, 2 * axes, |axis, at| {
                    f64::from(at / 2 == axis) * [1.0, condition][at % 2]
                });
                let weighted = &of_cell * &rows;
                (fixed, cross, random) = (fixed + rows.tr_mul(&weighted), cross + weighted, random + of_cell);
            }
            let following = invert(random) * &cross;
            let (own, pulled) = (fixed - cross.tr_mul(&following), &assumed * &following);
            let count = (people * cells) as f64 / self.informations.len() as f64;
            variance += (&own + pulled.tr_mul(&(&covariance * &pulled - following))) * count;
            information += own * count;
        }
        let gradient = DVector::from_column_slice(&self.gradient);
        let weights = invert(&information + &prior.precision) * &gradient;
        let expected = weights
            .dot(&(&information * DVector::from_column_slice(&truth.fixed) + &prior.precision * &prior.mean));
        let (reach, scatter) =
            (Z_95 * weights.dot(&gradient).sqrt(), weights.dot(&(variance * &weights)).sqrt());
        let beyond = |sign: f64| Normal::standard().cdf((sign * expected - reach) / scatter);
        [beyond(1.0) + beyond(-1.0), 2.0 * reach]
    }
}
