//! The positions that best tell two models apart (van Opheusden et al., 2021, section S7).

use crate::prediction::Prediction;
use data::Trial;
use game::Square;
use stats::group_by;

pub struct Disagreement<'a> {
    /// The first trial with this position.
    pub trial: &'a Trial,
    pub trials: usize,
    /// Jensen-Shannon, in nats: from 0 to ln 2.
    pub divergence: f64,
    /// Each model's most probable move, and its probability.
    pub favourites: [(Square, f64); 2],
}

fn jensen_shannon(first: &[f64], second: &[f64]) -> f64 {
    let term = |own: f64, other: f64| if own > 0.0 { own * (2.0 * own / (own + other)).ln() } else { 0.0 };
    first.iter().zip(second).map(|(&p, &q)| (term(p, q) + term(q, p)) / 2.0).sum::<f64>().max(0.0)
}

/// Every distinct position, the largest divergence first. A model's predictions run beside `trials`, and
/// are averaged over the trials that share a position.
pub fn rank<'a>(trials: &'a [Trial], models: [&[Prediction]; 2]) -> Vec<Disagreement<'a>> {
    let compare = |(_, places): (_, Vec<usize>)| {
        let trial = &trials[places[0]];
        let squares = trial.position.empty_squares().iter();
        let distributions = models.map(|predictions| {
            let sum = |square| places.iter().map(|&at| predictions[at].probability(square)).sum::<f64>();
            squares.clone().map(|square| sum(square) / places.len() as f64).collect::<Vec<_>>()
        });
        let favourite = |distribution: Vec<f64>| {
            let best = squares
                .clone()
                .zip(distribution)
                .reduce(|best, next| if next.1 > best.1 { next } else { best });
            best.expect("a position in play has a move")
        };
        Disagreement {
            trial,
            trials: places.len(),
            divergence: jensen_shannon(&distributions[0], &distributions[1]),
            favourites: distributions.map(favourite),
        }
    };
    let mut ranking: Vec<_> =
        group_by(0..trials.len(), |&at| &trials[at].position).into_iter().map(compare).collect();
    ranking.sort_by(|first, second| second.divergence.total_cmp(&first.divergence));
    ranking
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::f64::consts::LN_2;

    #[test]
    fn divergence_runs_from_nothing_to_ln_2() {
        assert_eq!(jensen_shannon(&[0.25, 0.75, 0.0], &[0.25, 0.75, 0.0]), 0.0);
        assert_eq!(jensen_shannon(&[0.5, 0.5, 0.0], &[0.0, 0.5, 0.5]), LN_2 / 2.0);
        assert_eq!(jensen_shannon(&[1.0, 0.0], &[0.0, 1.0]), LN_2);
    }
}
