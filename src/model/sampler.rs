//! Draws moves from a planner in one position.

use super::horizon::SharedSituation;
use super::kernel::Kernel;
use super::policy::{Policy, draw};
use super::search::{Memory, Question};
use super::{Algorithm, Planner, Search, Tree, plain};
use game::{Position, Square, SquareSet};
use seed::Seed;
use simd::VectorPath;
use std::cell::RefCell;

struct Workspace {
    kernel: Kernel,
    search: Search,
    memory: Memory,
}

thread_local! {
    /// Each thread reuses its memory from one position to the next.
    static SPARE_WORKSPACES: RefCell<Vec<Workspace>> = const { RefCell::new(Vec::new()) };
}

pub struct Sampler<'a> {
    position: &'a Position,
    offered: Option<SquareSet>,
    workspace: &'a mut Workspace,
    situation: SharedSituation<'a>,
    /// Whether the latest search left its tree in the kernel, and not in the memory.
    is_in_kernel: bool,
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
        let fresh = || Workspace {
            kernel: Kernel::new(VectorPath::fastest()),
            search: Search::default(),
            memory: Memory::default(),
        };
        let mut workspace = SPARE_WORKSPACES.with_borrow_mut(Vec::pop).unwrap_or_else(fresh);
        workspace.kernel.set_position(position, offered);
        let situation = SharedSituation::new(position, offered.unwrap_or(position.empty_squares()));
        let result = work(&mut Sampler {
            position,
            offered,
            workspace: &mut workspace,
            situation,
            is_in_kernel: false,
        });
        SPARE_WORKSPACES.with_borrow_mut(|spare| spare.push(workspace));
        result
    }

    /// One search, without the chance of a lapse.
    pub fn search(&mut self, planner: &Planner, seed: Seed) -> &Search {
        let question = Question { position: self.position, offered: self.offered, planner, seed };
        let Workspace { kernel, search, memory } = &mut *self.workspace;
        let is_done = match &planner.algorithm {
            Algorithm::BestFirst => kernel.search(planner, seed, search),
            Algorithm::Direct(policy) => {
                memory.clear();
                let square = match policy {
                    Policy::Horizon(horizon) => draw(self.situation.probabilities(horizon), seed),
                    _ => policy.sample(self.position, question.choices(), seed),
                };
                search.conclude(square, 0, 0.0);
                true
            }
            _ => kernel
                .lend_evaluator(planner, seed, &mut |evaluator| memory.search(evaluator, question, search)),
        };
        self.is_in_kernel = is_done && planner.algorithm == Algorithm::BestFirst;
        if !is_done {
            let (result, tree) = plain::search(self.position, self.offered, planner, seed);
            (*search, memory.expansions, memory.planning_depth) =
                (result, tree.expansions, tree.planning_depth);
        }
        search
    }

    /// One move of the whole model, and the search behind it unless it was a lapse.
    pub fn choose(&mut self, planner: &Planner, seed: Seed) -> (Square, Option<&Search>) {
        if seed.nth(0).uniform() < planner.lapse_rate {
            let (position, offered) = (self.position, self.offered);
            return (Question { position, offered, planner, seed: seed.nth(1) }.random_move(), None);
        }
        let search = self.search(planner, seed.nth(2));
        (search.square(), Some(search))
    }

    /// The tree of the latest search.
    pub fn tree(&self) -> Tree {
        if self.is_in_kernel { self.workspace.kernel.tree() } else { self.workspace.memory.tree() }
    }

    /// [`Tree::planning_depth`] of the latest search.
    pub fn planning_depth(&self) -> usize {
        let Workspace { kernel, memory, .. } = &*self.workspace;
        if self.is_in_kernel { kernel.planning_depth() } else { memory.planning_depth }
    }
}
