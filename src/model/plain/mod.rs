//! The searches as the models define them, with no regard for speed.
//!
//! The tests hold the kernel to this version. It also serves weights too large for the kernel's
//! fixed-point values, and `explain`, which shows what the kernel does not keep.

mod attention;
mod best_first;

pub use attention::Attention;

use super::search::{Memory, Question};
use super::{Algorithm, Planner, Search, Tree};
use game::{Position, Square, SquareSet};
use seed::Seed;

/// One search, with all that it drew.
pub struct Trace<'a> {
    pub search: Search,
    pub tree: Tree,
    /// The principal variation: the move played, the reply expected, and so on.
    pub line: Vec<Square>,
    pub attention: Attention<'a>,
}

/// One search, without the chance of a lapse. With `offered`, the root has just those moves, unpruned.
pub fn search(
    position: &Position,
    offered: Option<SquareSet>,
    planner: &Planner,
    seed: Seed,
) -> (Search, Tree) {
    let Trace { search, tree, .. } = trace(position, offered, planner, seed);
    (search, tree)
}

pub fn trace<'a>(
    position: &Position,
    offered: Option<SquareSet>,
    planner: &'a Planner,
    seed: Seed,
) -> Trace<'a> {
    let question = Question { position, offered, planner, seed };
    let mut attention = Attention::draw(position, planner, seed);
    let (mut search, mut memory) = (Search::default(), Memory::default());
    match &planner.algorithm {
        Algorithm::BestFirst => best_first::search(&mut attention, question, &mut memory, &mut search),
        Algorithm::Direct(policy) => {
            search.conclude(policy.sample(position, question.choices(), seed), 0, 0.0)
        }
        _ => memory.search(&mut attention, question, &mut search),
    }
    Trace { search, tree: memory.tree(), line: memory.line, attention }
}
