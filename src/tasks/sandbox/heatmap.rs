//! Where marks go on each board, for people and for models.

use super::board::Board;
use super::log::{Person, Placement};
use super::policy::{Parameters, Policy, Rule};
use super::puzzle::Puzzle;
use super::values::Values;
use game::Square;
use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum View {
    /// Placements at the board's start.
    First,
    /// Placements at a truncated board's start by those who came there from the full board.
    Continued,
    All,
}

impl View {
    pub const fn name(self) -> &'static str {
        match self {
            Self::First => "first",
            Self::Continued => "continued",
            Self::All => "all",
        }
    }

    /// The boards and views in which a placement on the board `own` counts.
    pub fn of(placement: &Placement, own: usize, puzzles: &[Puzzle]) -> impl Iterator<Item = (usize, Self)> {
        let at_start = (0..puzzles.len()).filter(|&index| puzzles[index].start == placement.position);
        let view = move |index: usize| match index == own {
            true => Some((index, Self::First)),
            false => {
                (puzzles[index].full_start() == Some(puzzles[own].start)).then_some((index, Self::Continued))
            }
        };
        at_start.filter_map(view).chain([(own, Self::All)])
    }
}

pub struct Heatmap {
    pub puzzle: usize,
    pub view: View,
    /// For the empty squares of the board's start, in reading order.
    pub probabilities: Vec<f64>,
    /// The placements or samples behind it; `None` if it is exact.
    pub count: Option<usize>,
}

pub fn of_people(people: &[Person], puzzles: &[Puzzle]) -> Vec<Heatmap> {
    pool(people, puzzles, |_, placement| {
        let mut chosen = Values::ZERO;
        chosen[placement.square] = 1.0;
        chosen
    })
}

/// What each person's own model expects in the positions that they met.
pub fn of_models(people: &[Person], models: &[(Rule, Parameters)], puzzles: &[Puzzle]) -> Vec<Heatmap> {
    pool(people, puzzles, |person, placement| {
        let ((rule, parameters), board) = (models[person], Board::new(&placement.position));
        Policy::new(rule, board.k()).probabilities(&board, placement.anchor, parameters)
    })
}

fn pool(people: &[Person], puzzles: &[Puzzle], spread: impl Fn(usize, &Placement) -> Values) -> Vec<Heatmap> {
    let mut pooled: BTreeMap<(usize, View), (Values, usize)> = BTreeMap::new();
    for (index, person) in people.iter().enumerate() {
        for attempt in &person.attempts {
            for placement in &attempt.placements {
                let probabilities = spread(index, placement);
                for key in View::of(placement, attempt.puzzle, puzzles) {
                    let (sums, count) = pooled.entry(key).or_insert((Values::ZERO, 0));
                    for square in placement.position.empty_squares().iter() {
                        sums[square] += probabilities[square];
                    }
                    *count += 1;
                }
            }
        }
    }
    let average = |((puzzle, view), (sums, count)): ((usize, View), (Values, usize))| {
        let share = |square: Square| sums[square] / count as f64;
        let probabilities = puzzles[puzzle].start.empty_squares().iter().map(share).collect();
        Heatmap { puzzle, view, probabilities, count: Some(count) }
    };
    pooled.into_iter().map(average).collect()
}
