//! The tuned twin of [`super::plain`].
//!
//! One source is compiled for each set of vector instructions, and the best that the CPU has is
//! chosen at run time. Values are integers and the noise uses only exactly rounded operations, so
//! every path gives the same bits. Memory is reused: a move allocates only when it outgrows all
//! the moves before it.

mod evaluator;
mod features;
mod fixed_point;
mod fork;
mod gains;
mod keys;
mod node;
mod placements;
mod random;
mod site;
#[cfg(test)]
mod tests;
mod tree;
mod variation;
mod weights;

use super::search::Evaluator;
use super::{Planner, Search, Tree};
use evaluator::{AnyShelf, Shelf};
use fixed_point::FixedPoint;
use game::{MAX_SQUARES, Position, SquareSet};
use seed::Seed;
use simd::{VectorPath, on_path};
use site::{FEW_LINES, Site};
use tree::Arena;
use weights::{ANY_STATES, TUNED_STATES};

/// At most four lines start on a square.
const MAX_LINES: usize = 4 * MAX_SQUARES;

/// All that one search reads.
#[derive(Clone, Copy)]
struct Request<'a> {
    site: &'a Site,
    planner: &'a Planner,
    fixed: FixedPoint,
    seed: Seed,
}

/// An [`Arena`] of any size.
trait AnyArena {
    fn search(&mut self, path: VectorPath, request: &Request, search: &mut Search);
    fn tree(&self, site: &Site) -> Tree;
    fn planning_depth(&self) -> usize;
}

impl<const LANES: usize, const LINES: usize, const STATES: usize, const VARIED: bool> AnyArena
    for Arena<LANES, LINES, STATES, VARIED>
{
    fn search(&mut self, path: VectorPath, request: &Request, search: &mut Search) {
        on_path!(path, !VARIED, |simd| self.run(simd, request, search));
    }

    fn tree(&self, site: &Site) -> Tree {
        Tree { expansions: self.expansions(site), planning_depth: self.selected_depth() }
    }

    fn planning_depth(&self) -> usize {
        self.selected_depth()
    }
}

/// Memory, and the largest position that it holds.
struct Size<T: ?Sized> {
    lanes: usize,
    lines: usize,
    states: usize,
    memory: Box<T>,
}

impl<T: ?Sized> Size<T> {
    /// Of sizes listed smallest first, the last of which holds any board.
    fn fitting(sizes: &[Self], site: &Site) -> usize {
        let holds = |size: &Self| {
            site.squares.len() <= size.lanes
                && site.lines.len() <= size.lines
                && (size.states == ANY_STATES || site.k == 4)
        };
        sizes.iter().position(holds).expect("the last size holds any board")
    }
}

fn arena<const LANES: usize, const LINES: usize, const STATES: usize, const VARIED: bool>()
-> Size<dyn AnyArena> {
    Size {
        lanes: LANES,
        lines: LINES,
        states: STATES,
        memory: Box::new(Arena::<LANES, LINES, STATES, VARIED>::new()),
    }
}

fn shelf<const LANES: usize, const LINES: usize, const STATES: usize>() -> Size<dyn AnyShelf> {
    Size {
        lanes: LANES,
        lines: LINES,
        states: STATES,
        memory: Box::new(Shelf::<LANES, LINES, STATES>::new()),
    }
}

pub struct Kernel {
    path: VectorPath,
    site: Site,
    /// Those that serve every variant start at [`Self::FIRST_VARIED`].
    arenas: [Size<dyn AnyArena>; 6],
    /// Of the latest search.
    arena: usize,
    shelves: [Size<dyn AnyShelf>; 3],
}

impl Kernel {
    const FIRST_VARIED: usize = 3;

    pub fn new(path: VectorPath) -> Self {
        let arenas = [
            arena::<32, 48, TUNED_STATES, false>(),
            arena::<48, FEW_LINES, TUNED_STATES, false>(),
            arena::<MAX_SQUARES, MAX_LINES, ANY_STATES, false>(),
            arena::<32, 48, TUNED_STATES, true>(),
            arena::<48, FEW_LINES, TUNED_STATES, true>(),
            arena::<MAX_SQUARES, MAX_LINES, ANY_STATES, true>(),
        ];
        let shelves = [
            shelf::<32, 48, TUNED_STATES>(),
            shelf::<48, FEW_LINES, TUNED_STATES>(),
            shelf::<MAX_SQUARES, MAX_LINES, ANY_STATES>(),
        ];
        Self { path, site: Site::new(), arenas, arena: 0, shelves }
    }

    /// The game must not be over. With `offered`, the root has just those moves, unpruned.
    pub fn set_position(&mut self, position: &Position, offered: Option<SquareSet>) {
        self.site.set(position, offered);
    }

    /// One best-first search, without the chance of a lapse. False if the weights are too large for
    /// the kernel.
    #[must_use]
    pub fn search(&mut self, planner: &Planner, seed: Seed, search: &mut Search) -> bool {
        self.site.set_biases(planner);
        let Some(fixed) = FixedPoint::for_search(&self.site, planner) else { return false };
        let first = if variation::is_needed(planner) { Self::FIRST_VARIED } else { 0 };
        self.arena = first + Size::fitting(&self.arenas[first..], &self.site);
        let request = Request { site: &self.site, planner, fixed, seed };
        self.arenas[self.arena].memory.search(self.path, &request, search);
        true
    }

    /// Draws what one search drops, and lets `work` search with it. False as for [`Self::search`].
    #[must_use]
    pub fn lend_evaluator(
        &mut self,
        planner: &Planner,
        seed: Seed,
        work: &mut dyn FnMut(&mut dyn Evaluator),
    ) -> bool {
        let Some(fixed) = FixedPoint::for_search(&self.site, planner) else { return false };
        let size = Size::fitting(&self.shelves, &self.site);
        self.shelves[size].memory.lend(self.path, Request { site: &self.site, planner, fixed, seed }, work);
        true
    }

    /// The tree of the latest best-first search.
    pub fn tree(&self) -> Tree {
        self.arenas[self.arena].memory.tree(&self.site)
    }

    /// [`Tree::planning_depth`] without the cost of the rest of the tree.
    pub fn planning_depth(&self) -> usize {
        self.arenas[self.arena].memory.planning_depth()
    }
}
