//! Maximum likelihood by nested searches: over the opponent weight, the shutter size, and the lapse.

use super::{Model, choice::Choice};
use crate::sandbox::{policy::Parameters, strategy::EVEN_WEIGHT};

/// Log-likelihoods this close are equal, and the earlier candidate stays.
pub const TIE: f64 = 1e-9;
const LAPSES: [f64; 6] = [0.0, 0.01, 0.02, 0.03, 0.04, 0.05];
/// The paper's grid, and then the rest of the continuous range.
const WEIGHTS: [f64; 11] = [0.5, 0.4, 0.3, 0.2, 0.1, 0.0, 0.6, 0.7, 0.8, 0.9, 1.0];
const GRID_WEIGHTS: usize = 6;
const HALVINGS: i32 = 9;

#[derive(Clone, Copy)]
pub struct Space {
    pub model: Model,
    pub continuous: bool,
    pub least_lapse: f64,
}

#[derive(Clone, Copy)]
pub struct Optimum {
    pub parameters: Parameters,
    /// Summed over the choices.
    pub loglik: f64,
}

impl Space {
    pub fn maximise(self, choices: &[&Choice]) -> Optimum {
        let widest = choices.iter().map(|choice| choice.widest_shutter()).max().unwrap_or(0);
        let mut sizes: Vec<f64> = (0..=30).map(|tenths| f64::from(tenths) / 10.0).collect();
        if self.continuous {
            sizes.extend((7..=2 * widest).map(|halves| halves as f64 / 2.0));
        }
        let mut odds = Vec::with_capacity(choices.len());
        let mut at_weight = |opponent_weight: f64| {
            let weighted: Vec<_> = choices.iter().map(|choice| choice.weighted(opponent_weight)).collect();
            let mut at_size = |shutter_size: Option<f64>| {
                odds.clear();
                odds.extend(weighted.iter().map(|own| own.odds(shutter_size)));
                self.best_lapse(&odds, |lapse| Parameters { lapse, shutter_size, opponent_weight })
            };
            if self.model.shutter {
                self.along(&sizes, 0.5, |size| at_size(Some(size)))
            } else {
                at_size(None)
            }
        };
        match (self.model.weighted, self.continuous) {
            (false, _) => at_weight(EVEN_WEIGHT),
            (true, false) => self.along(&WEIGHTS[..GRID_WEIGHTS], 0.1, at_weight),
            (true, true) => self.along(&WEIGHTS, 0.1, at_weight),
        }
    }

    /// The best of the points. A continuous search then closes in by ever shorter steps, which unlike
    /// a gradient cope with the kinks and jumps at whole shutter sizes.
    fn along(self, points: &[f64], spacing: f64, mut at: impl FnMut(f64) -> Optimum) -> Optimum {
        let mut best = (points[0], at(points[0]));
        let mut visit = |best: &mut (f64, Optimum), point: f64| {
            let found = at(point);
            if found.loglik > best.1.loglik + TIE {
                *best = (point, found);
            }
        };
        points[1..].iter().for_each(|&point| visit(&mut best, point));
        if self.continuous {
            let range = 0.0..=points[points.len() - 1];
            for halving in 1..=HALVINGS {
                let step = spacing / 2_f64.powi(halving);
                let neighbours =
                    [best.0 - step, best.0 + step].into_iter().filter(|point| range.contains(point));
                neighbours.for_each(|point| visit(&mut best, point));
            }
        }
        best.1
    }

    fn best_lapse(self, odds: &[[f64; 2]], parameters: impl Fn(f64) -> Parameters) -> Optimum {
        let at = |lapse| Optimum { parameters: parameters(lapse), loglik: loglik(odds, lapse) };
        if self.continuous {
            // The log-likelihood is concave in the lapse.
            let term =
                |&[own, chance]: &[f64; 2], lapse: f64| (chance - own) / (own + lapse * (chance - own));
            let slope = |lapse| odds.iter().map(|odds| term(odds, lapse)).sum();
            return at(stats::root(slope, self.least_lapse, 1.0));
        }
        let allowed = LAPSES.into_iter().filter(|&lapse| lapse >= self.least_lapse);
        let better =
            |best: Optimum, later: Optimum| if later.loglik > best.loglik + TIE { later } else { best };
        allowed.map(at).reduce(better).expect("the grid has a positive lapse")
    }
}

pub fn loglik(odds: &[[f64; 2]], lapse: f64) -> f64 {
    // One logarithm serves a product too short to underflow.
    let product = |chunk: &[[f64; 2]]| -> f64 {
        chunk.iter().map(|[own, chance]| (1.0 - lapse) * own + lapse * chance).product()
    };
    odds.chunks(12).map(|chunk| product(chunk).ln()).sum()
}
