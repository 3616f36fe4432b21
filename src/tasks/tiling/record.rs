//! What came of the attempts at one puzzle, and the summary over puzzles.

use crate::tiling::board::{Placement, Puzzle, State};
use serde::{Deserialize, Serialize};
use stats::{group_by, mean};
use std::collections::BTreeSet;

#[derive(Serialize, Deserialize)]
pub struct Record {
    pub attempts: usize,
    pub solved: usize,
    /// Means of the reward, and of its natural logarithm.
    pub score: f64,
    pub log_score: f64,
    /// The attempts that found the solution that was found most.
    pub commonest: usize,
    /// By step: how many pieces were placed, and their squares.
    pub steps: Vec<[usize; 2]>,
}

impl Record {
    pub fn of(puzzle: &Puzzle, attempts: &[impl AsRef<[Placement]>]) -> Self {
        let (mut rewards, mut solutions, mut steps) = (Vec::new(), Vec::new(), Vec::new());
        for placements in attempts.iter().map(AsRef::as_ref) {
            let end = State::of(placements);
            rewards.push(puzzle.reward(end));
            if puzzle.free_squares(end).is_empty() {
                solutions.push(BTreeSet::from_iter(placements.iter().map(|own| own.squares.bits())));
            }
            steps.resize(steps.len().max(placements.len()), [0; 2]);
            for ([pieces, squares], placement) in steps.iter_mut().zip(placements) {
                (*pieces, *squares) = (*pieces + 1, *squares + placement.squares.len());
            }
        }
        let (score, log_score) = (mean(&rewards), mean(&Vec::from_iter(rewards.iter().map(|own| own.ln()))));
        let repeats = group_by(&solutions, |parts| *parts).into_iter().map(|(_, same)| same.len());
        let commonest = repeats.max().unwrap_or(0);
        Self { attempts: attempts.len(), solved: solutions.len(), score, log_score, commonest, steps }
    }

    pub fn solve_rate(&self) -> f64 {
        self.solved as f64 / self.attempts as f64
    }
}

/// Among all solved attempts at puzzles that were solved twice or more; NaN if there is none.
pub fn commonest_share<'a>(records: impl Iterator<Item = &'a Record>) -> f64 {
    let add = |(commonest, solved), own: &Record| (commonest + own.commonest, solved + own.solved);
    let (commonest, solved) = records.filter(|record| record.solved > 1).fold((0, 0), add);
    commonest as f64 / solved as f64
}

/// For each step that was reached, how often, and the mean size of the piece.
pub fn sizes_by_step(records: &[&Record]) -> Vec<(usize, f64)> {
    let at = |step: usize| {
        let counts = records.iter().filter_map(|record| record.steps.get(step));
        let [pieces, squares] = [0, 1].map(|which| counts.clone().map(|own| own[which]).sum::<usize>());
        (pieces > 0).then(|| (pieces, squares as f64 / pieces as f64))
    };
    (0..).map_while(at).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_worked_example() {
        let puzzle = Puzzle::drawn("...####", "xx x");
        let [left, right, first, middle, last] = puzzle.placements(State::default())[..] else { panic!() };
        let record =
            Record::of(&puzzle, &[vec![left, last], vec![last, left], vec![right, first], vec![middle]]);
        assert_eq!((record.solve_rate(), record.score), (0.75, 81.25));
        assert_eq!(commonest_share([&record].into_iter()), 2.0 / 3.0);
        assert_eq!(sizes_by_step(&[&record]), [(4, 1.5), (3, 4.0 / 3.0)]);
    }
}
