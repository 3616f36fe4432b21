//! The positions that best tell two models apart (van Opheusden et al., 2021, section S7).

use crate::prediction::Prediction;
use data::frame::{Board, SquareName};
use data::{Frame, Trial};
use stats::group_by;

data::columns! {
    /// A position, by the row of its first trial, and each model's most probable move in it. The table is
    /// itself a trial log. The divergence is Jensen-Shannon, in nats: from 0 to ln 2.
    pub struct Disagreement {
        rank: usize, row: usize, board: Board, n_trials: usize, divergence: f64,
        predicted_move: SquareName, probability: f64, against_move: SquareName, against_probability: f64,
    }
}

fn jensen_shannon(first: &[f64], second: &[f64]) -> f64 {
    let term = |own: f64, other: f64| if own > 0.0 { own * (2.0 * own / (own + other)).ln() } else { 0.0 };
    first.iter().zip(second).map(|(&p, &q)| (term(p, q) + term(q, p)) / 2.0).sum::<f64>().max(0.0)
}

/// Every distinct position, the largest divergence first. A model's predictions run beside `trials`, and
/// are averaged over the trials that share a position.
pub fn rank(trials: &[Trial], models: [&[Prediction]; 2]) -> Frame<Disagreement> {
    let compare = |(position, places): (game::Position, Vec<usize>)| {
        let squares = || position.empty_squares().iter();
        let [first, second] = models.map(|predictions| {
            let sum = |square| places.iter().map(|&at| predictions[at].probability(square)).sum::<f64>();
            squares().map(|square| sum(square) / places.len() as f64).collect::<Vec<_>>()
        });
        let divergence = jensen_shannon(&first, &second);
        let [(predicted_move, probability), (against_move, against_probability)] =
            [first, second].map(|own| {
                let best = squares().zip(own).reduce(|best, next| if next.1 > best.1 { next } else { best });
                let (square, probability) = best.expect("a position in play has a move");
                (SquareName::of(&position, square), probability)
            });
        Disagreement {
            rank: 0,
            row: trials[places[0]].row,
            board: Board(position),
            n_trials: places.len(),
            divergence,
            predicted_move,
            probability,
            against_move,
            against_probability,
        }
    };
    let mut ranking: Vec<_> =
        group_by(0..trials.len(), |&at| trials[at].position).into_iter().map(compare).collect();
    ranking.sort_by(|first, second| second.divergence.total_cmp(&first.divergence));
    (1..).zip(ranking).map(|(rank, row)| Disagreement { rank, ..row }).collect()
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
