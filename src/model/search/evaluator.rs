//! The seam between a search and the heuristic, so that a search is written once for both the plain
//! and the tuned evaluation.

use super::{Expansion, Tree};
use crate::Planner;
use game::{Position, Square, SquareSet};
use rand::RngExt;
use stats::Seed;

/// A legal move, with a fresh noisy look at what it adds to the position's value for its player.
#[derive(Clone, Copy, Debug)]
pub struct Appraisal {
    pub gain: f64,
    pub square: Square,
    pub wins: bool,
}

/// Holds one position for each ply of a branch; that of ply 0 is the root.
pub trait Evaluator {
    /// With nothing dropped, and no noise.
    fn root_value(&self) -> f64;
    /// Appends, in reading order, the moves that are less than `threshold` below the best.
    fn appraise(&mut self, ply: usize, threshold: f64, moves: &mut Vec<Appraisal>);
    /// The first of the best moves.
    fn best(&mut self, ply: usize) -> Appraisal;
    /// Sets the position of the next ply. The move must not end the game.
    fn play(&mut self, ply: usize, square: Square);
}

/// All that decides one search.
#[derive(Clone, Copy)]
pub struct Question<'a> {
    pub position: &'a Position,
    /// If given, the root has just these moves, unpruned.
    pub offered: Option<SquareSet>,
    pub planner: &'a Planner,
    pub seed: Seed,
}

impl Question<'_> {
    pub fn choices(&self) -> SquareSet {
        self.offered.unwrap_or(self.position.empty_squares())
    }

    pub fn random_move(&self) -> Square {
        let index = self.seed.stream().random_range(0..self.choices().len());
        self.choices().iter().nth(index).expect("the index is within the set")
    }
}

#[derive(Clone, Copy, Default)]
pub struct Node {
    /// The move that leads here.
    pub square: Square,
    pub wins: bool,
    /// Children lie side by side, and are first visited in order.
    pub children: u8,
    pub tried: u8,
    pub first_child: u32,
    pub visits: u32,
    /// In half points, for the player who made the move.
    pub score: u32,
    /// Its index among the expansions.
    pub number: u32,
}

impl Node {
    pub fn mean(&self) -> f64 {
        f64::from(self.score) / f64::from(2 * self.visits)
    }
}

/// What these searches reuse from move to move, and what the latest one left.
#[derive(Default)]
pub struct Memory {
    pub(super) moves: Vec<Appraisal>,
    pub(super) nodes: Vec<Node>,
    pub(super) path: Vec<usize>,
    /// By expansion: its best move, and the expansion that this leads to.
    pub(super) successors: Vec<(Square, Option<usize>)>,
    pub expansions: Vec<Expansion>,
    /// The moves that the search expects.
    pub line: Vec<Square>,
    pub planning_depth: usize,
}

impl Memory {
    pub fn clear(&mut self) {
        self.moves.clear();
        self.nodes.clear();
        self.successors.clear();
        self.expansions.clear();
        self.line.clear();
        self.planning_depth = 0;
    }

    pub fn tree(&self) -> Tree {
        Tree { expansions: self.expansions.clone(), planning_depth: self.planning_depth }
    }

    /// Appends a position's kept moves, and returns where they start.
    pub(super) fn appraise(
        &mut self,
        evaluator: &mut dyn Evaluator,
        question: Question,
        ply: usize,
        threshold: f64,
    ) -> usize {
        let start = self.moves.len();
        match question.offered.filter(|_| ply == 0) {
            Some(offered) => {
                evaluator.appraise(ply, f64::INFINITY, &mut self.moves);
                self.moves.retain(|appraisal| offered.contains(appraisal.square));
            }
            None => evaluator.appraise(ply, threshold, &mut self.moves),
        }
        start
    }

    /// Best first, and equals in reading order.
    pub(super) fn sort_from(&mut self, start: usize) {
        self.moves[start..].sort_unstable_by(|a, b| b.gain.total_cmp(&a.gain).then(a.square.cmp(&b.square)));
    }
}
