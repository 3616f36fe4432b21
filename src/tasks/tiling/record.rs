//! What came of the attempts at one puzzle, and the summary over puzzles.

use crate::tiling::board::{Placement, Puzzle, State};
use serde::{Deserialize, Serialize};
use stats::{group_by, mean};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
                let mut parts: Vec<u128> =
                    placements.iter().map(|placement| placement.squares.bits()).collect();
                parts.sort_unstable();
                solutions.push(parts);
            }
            steps.resize(steps.len().max(placements.len()), [0; 2]);
            for ([pieces, squares], placement) in steps.iter_mut().zip(placements) {
                (*pieces, *squares) = (*pieces + 1, *squares + placement.squares.len());
            }
        }
        Self {
            attempts: attempts.len(),
            solved: solutions.len(),
            score: mean(&rewards),
            log_score: mean(&rewards.iter().map(|reward| reward.ln()).collect::<Vec<_>>()),
            commonest: group_by(&solutions, |parts| *parts)
                .iter()
                .map(|(_, same)| same.len())
                .max()
                .unwrap_or(0),
            steps,
        }
    }

    pub fn solve_rate(&self) -> f64 {
        self.solved as f64 / self.attempts as f64
    }
}

/// Among all solved attempts at puzzles that were solved twice or more; NaN if there is none.
pub fn commonest_share<'a>(records: impl Iterator<Item = &'a Record>) -> f64 {
    let counts = records.filter(|record| record.solved > 1).map(|record| (record.commonest, record.solved));
    let (commonest, solved) = counts.fold((0, 0), |sums, counts| (sums.0 + counts.0, sums.1 + counts.1));
    commonest as f64 / solved as f64
}

/// For each step that was reached, how often, and the mean size of the piece.
pub fn sizes_by_step(records: &[&Record]) -> Vec<(usize, f64)> {
    let at = |step: usize| {
        let sum = |which: usize| {
            records.iter().filter_map(|record| Some(record.steps.get(step)?[which])).sum::<usize>()
        };
        (sum(0) > 0).then(|| (sum(0), sum(1) as f64 / sum(0) as f64))
    };
    (0..).map_while(at).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tiling::board::{Piece, parse_walls};

    #[test]
    fn a_worked_example() {
        let walls = parse_walls("...####/#######/#######/#######/#######/#######/#######").unwrap();
        let puzzle = Puzzle { walls, pieces: ["xx", "x"].map(|piece| Piece::parse(piece).unwrap()).into() };
        let [left, right, first, middle, last] = puzzle.placements(State::default())[..] else { panic!() };
        let record =
            Record::of(&puzzle, &[vec![left, last], vec![last, left], vec![right, first], vec![middle]]);
        assert_eq!((record.solve_rate(), record.score), (0.75, 81.25));
        assert_eq!(commonest_share([&record].into_iter()), 2.0 / 3.0);
        assert_eq!(sizes_by_step(&[&record]), [(4, 1.5), (3, 4.0 / 3.0)]);
    }
}
