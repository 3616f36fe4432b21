//! Draws moves from a planner in one position.

use super::kernel::{Kernel, VectorPath};
use super::{Planner, Search, Tree, plain};
use crate::game::{Position, Square, SquareSet};
use crate::seed::Seed;
use rand::RngExt;
use std::cell::RefCell;

struct Workspace {
    kernel: Kernel,
    search: Search,
}

thread_local! {
    /// Each thread reuses its memory from one position to the next.
    static SPARE_WORKSPACES: RefCell<Vec<Workspace>> = const { RefCell::new(Vec::new()) };
}

pub struct Sampler<'a> {
    position: &'a Position,
    offered: Option<SquareSet>,
    workspace: &'a mut Workspace,
    /// The latest search's tree, if the plain version had to run it.
    plain_tree: Option<Tree>,
}

impl Sampler<'_> {
    /// Lends a sampler for a position in play. Setting one up costs about one search of 30 iterations.
    pub fn at<T>(position: &Position, work: impl FnOnce(&mut Sampler) -> T) -> T {
        Self::offering(position, None, work)
    }

    /// With `offered`, the choice is among those empty squares only, and none of them is pruned.
    pub fn offering<T>(
        position: &Position,
        offered: Option<SquareSet>,
        work: impl FnOnce(&mut Sampler) -> T,
    ) -> T {
        let fresh = || Workspace { kernel: Kernel::new(VectorPath::fastest()), search: Search::default() };
        let mut workspace = SPARE_WORKSPACES.with_borrow_mut(Vec::pop).unwrap_or_else(fresh);
        workspace.kernel.set_position(position, offered);
        let result = work(&mut Sampler { position, offered, workspace: &mut workspace, plain_tree: None });
        SPARE_WORKSPACES.with_borrow_mut(|spare| spare.push(workspace));
        result
    }

    /// One search, without the chance of a lapse.
    pub fn search(&mut self, planner: &Planner, seed: Seed) -> &Search {
        let Workspace { kernel, search } = &mut *self.workspace;
        self.plain_tree = None;
        if !kernel.search(planner, seed, search) {
            let (result, tree) = plain::search(self.position, self.offered, planner, seed);
            (*search, self.plain_tree) = (result, Some(tree));
        }
        search
    }

    /// One move of the whole model, and the search behind it unless it was a lapse.
    pub fn choose(&mut self, planner: &Planner, seed: Seed) -> (Square, Option<&Search>) {
        if seed.nth(0).uniform() < planner.lapse_rate {
            let squares = self.offered.unwrap_or(self.position.empty_squares());
            let square = squares.iter().nth(seed.nth(1).stream().random_range(0..squares.len()));
            return (square.expect("the index is within the set"), None);
        }
        let search = self.search(planner, seed.nth(2));
        (search.square(), Some(search))
    }

    /// The tree of the latest search.
    pub fn tree(&self) -> Tree {
        self.plain_tree.clone().unwrap_or_else(|| self.workspace.kernel.tree())
    }

    /// [`Tree::planning_depth`] of the latest search.
    pub fn planning_depth(&self) -> usize {
        self.plain_tree
            .as_ref()
            .map_or_else(|| self.workspace.kernel.planning_depth(), |tree| tree.planning_depth)
    }
}
