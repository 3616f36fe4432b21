//! Minimax over a set number of plies, with noisy values and pruning.
//!
//! Each node's noise is fresh, so the branches that alpha-beta skips need never be drawn: the move and
//! the root's value have the distribution of the full tree's. An iteration is one expanded node.

use super::{Evaluator, Expansion, Memory, Question, Search, WIN};
use crate::planner::round_at_random;
use game::Square;
use rand::RngExt;
use rand_distr::StandardNormal;
use seed::Stream;

/// Breaks ties between equally quick wins.
const WIN_NOISE: f64 = 0.1;

struct Searcher<'a> {
    evaluator: &'a mut dyn Evaluator,
    question: Question<'a>,
    memory: &'a mut Memory,
    plies: usize,
    empty_squares: usize,
    stream: Stream,
}

impl Searcher<'_> {
    /// For the mover at `ply`, where the heuristic says `value`. Outside the window it is only a bound.
    fn minimax(
        &mut self,
        ply: usize,
        value: f64,
        [mut alpha, beta]: [f64; 2],
        parent: Option<(usize, Square)>,
    ) -> f64 {
        let start =
            self.memory.appraise(self.evaluator, self.question, ply, self.question.planner.prune_threshold);
        let (end, number, is_last) =
            (self.memory.moves.len(), self.memory.expansions.len(), ply + 1 == self.plies);
        if !is_last {
            // Best first, and equals in reading order.
            self.memory.moves[start..]
                .sort_unstable_by(|a, b| b.gain.total_cmp(&a.gain).then(a.square.cmp(&b.square)));
        }
        self.memory.expansions.push(Expansion { parent, children: end - start });
        self.memory.successors.push((Square::default(), None));
        let mut best = f64::NEG_INFINITY;
        for index in start..end {
            let (next, child) = (self.memory.moves[index], self.memory.expansions.len());
            let worth = if next.wins {
                let draw: f64 = self.stream.sample(StandardNormal);
                WIN - (ply + 1) as f64 + WIN_NOISE * self.question.planner.noise * draw
            } else if ply + 1 == self.empty_squares {
                0.0
            } else if is_last {
                value + next.gain
            } else {
                self.evaluator.play(ply, next.square, ply + 1);
                -self.minimax(ply + 1, -(value + next.gain), [-beta, -alpha], Some((number, next.square)))
            };
            if worth > best {
                (best, alpha) = (worth, alpha.max(worth));
                self.memory.successors[number] =
                    (next.square, (child < self.memory.expansions.len()).then_some(child));
                if alpha >= beta {
                    break;
                }
            }
        }
        self.memory.moves.truncate(start);
        best
    }
}

pub fn search(
    evaluator: &mut dyn Evaluator,
    question: Question,
    depth: f64,
    memory: &mut Memory,
    search: &mut Search,
) {
    let root_value = evaluator.root_value();
    let mut searcher = Searcher {
        evaluator,
        question,
        memory,
        plies: round_at_random(depth, question.seed.uniform()),
        empty_squares: question.position.empty_squares().len(),
        stream: question.seed.named("wins").stream(),
    };
    let value = searcher.minimax(0, root_value, [f64::NEG_INFINITY, f64::INFINITY], None);
    let mut next = Some(0);
    while let Some(expansion) = next {
        memory.line.push(memory.successors[expansion].0);
        next = memory.successors[expansion].1;
    }
    memory.planning_depth = memory.line.len();
    search.conclude(memory.line[0], memory.expansions.len() as u32, value);
}
