//! The seam between a search and the heuristic, so that a search is written once for both the plain
//! and the tuned evaluation.

use super::monte_carlo::{Node, Roots};
use super::{Expansion, Tree};
use crate::Planner;
use game::{Position, Square, SquareSet};
use rand::RngExt;
use seed::Seed;

/// A legal move, with a fresh noisy look at what it adds to the position's value for its player.
#[derive(Clone, Copy, Debug)]
pub struct Appraisal {
    pub gain: f64,
    pub square: Square,
    pub wins: bool,
}

/// Holds numbered positions. The root is position 0.
pub trait Evaluator {
    /// With nothing dropped, and no noise.
    fn root_value(&self) -> f64;
    /// Appends, in reading order, the moves that are less than `threshold` below the best.
    fn appraise(&mut self, position: usize, threshold: f64, moves: &mut Vec<Appraisal>);
    /// Makes position `to` by a move that does not end the game, and forgets all positions after it.
    fn play(&mut self, from: usize, square: Square, to: usize);
    /// Plays on from the last position, each side taking the first of its best moves. Returns the half
    /// points of the player who begins.
    fn play_out(&mut self, position: usize) -> u32;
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

/// What these searches reuse from move to move, and what the latest one left.
#[derive(Default)]
pub struct Memory {
    pub(super) moves: Vec<Appraisal>,
    pub(super) nodes: Vec<Node>,
    pub(super) path: Vec<usize>,
    pub(super) roots: Vec<Roots>,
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
        position: usize,
        threshold: f64,
    ) -> usize {
        let start = self.moves.len();
        match question.offered.filter(|_| position == 0) {
            Some(offered) => {
                evaluator.appraise(position, f64::INFINITY, &mut self.moves);
                self.moves.retain(|appraisal| offered.contains(appraisal.square));
            }
            None => evaluator.appraise(position, threshold, &mut self.moves),
        }
        start
    }
}
