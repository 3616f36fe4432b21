//! The tuned twin of [`super::plain`].
//!
//! One source is compiled for each set of vector instructions, and the best that the CPU has is
//! chosen at run time. Values are integers and the noise uses only exactly rounded operations, so
//! every path gives the same bits. Memory is reused: a move allocates only when it outgrows all
//! the moves before it.

mod gains;
mod random;
mod site;
#[cfg(test)]
mod tests;
mod tree;

use super::{Planner, Search, Tree};
use crate::game::{MAX_SQUARES, Position, SquareSet};
use crate::seed::Seed;
use gains::FixedPoint;
use site::Site;
use tree::Arena;

/// A set of vector instructions. A value exists only if this CPU has them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VectorPath(Instructions);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Instructions {
    /// What the compiler may always use: SSE2, or NEON on 64-bit Arm.
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
}

impl VectorPath {
    /// Slowest first.
    pub fn available() -> Vec<Self> {
        #[cfg_attr(not(target_arch = "x86_64"), expect(unused_mut))]
        let mut paths = vec![Self(Instructions::Portable)];
        #[cfg(target_arch = "x86_64")]
        {
            use std::arch::is_x86_feature_detected as has;
            if has!("avx2") && has!("bmi1") && has!("bmi2") && has!("popcnt") {
                paths.push(Self(Instructions::Avx2));
                if has!("avx512f") && has!("avx512bw") && has!("avx512dq") && has!("avx512vl") {
                    paths.push(Self(Instructions::Avx512));
                }
            }
        }
        paths
    }

    pub fn fastest() -> Self {
        Self::available().pop().unwrap_or(Self(Instructions::Portable))
    }
}

impl std::fmt::Display for VectorPath {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{:?}", self.0)
    }
}

/// All that one search reads.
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

impl<const LANES: usize, const LINES: usize, const STATES: usize> AnyArena for Arena<LANES, LINES, STATES> {
    fn search(&mut self, path: VectorPath, request: &Request, search: &mut Search) {
        match path.0 {
            Instructions::Portable => self.run(request, search),
            // SAFETY: a `VectorPath` is made only after its instructions have been detected.
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx2 => unsafe { self.run_avx2(request, search) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx512 => unsafe { self.run_avx512(request, search) },
        }
    }

    fn tree(&self, site: &Site) -> Tree {
        Tree { expansions: self.expansions(site), planning_depth: self.selected_depth() }
    }

    fn planning_depth(&self) -> usize {
        self.selected_depth()
    }
}

#[cfg(target_arch = "x86_64")]
impl<const LANES: usize, const LINES: usize, const STATES: usize> Arena<LANES, LINES, STATES> {
    #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
    fn run_avx2(&mut self, request: &Request, search: &mut Search) {
        self.run(request, search);
    }

    #[target_feature(enable = "avx2,bmi1,bmi2,popcnt,avx512f,avx512bw,avx512dq,avx512vl")]
    fn run_avx512(&mut self, request: &Request, search: &mut Search) {
        self.run(request, search);
    }
}

/// An arena, and the largest position that it holds.
struct Size {
    lanes: usize,
    lines: usize,
    /// `None` serves any k.
    k: Option<usize>,
    arena: Box<dyn AnyArena>,
}

impl Size {
    fn new<const LANES: usize, const LINES: usize, const STATES: usize>() -> Self {
        let k = (STATES == gains::TUNED_STATES).then_some(4);
        Self { lanes: LANES, lines: LINES, k, arena: Box::new(Arena::<LANES, LINES, STATES>::new()) }
    }

    fn holds(&self, site: &Site) -> bool {
        site.squares.len() <= self.lanes
            && site.lines.len() <= self.lines
            && self.k.is_none_or(|k| k == site.k)
    }
}

pub struct Kernel {
    path: VectorPath,
    site: Site,
    /// Smallest first.
    sizes: [Size; 4],
    size: usize,
}

impl Kernel {
    pub fn new(path: VectorPath) -> Self {
        let sizes = [
            Size::new::<16, 48, { gains::TUNED_STATES }>(),
            Size::new::<32, 48, { gains::TUNED_STATES }>(),
            Size::new::<48, 80, { gains::TUNED_STATES }>(),
            // At most four lines start on a square.
            Size::new::<MAX_SQUARES, { 4 * MAX_SQUARES }, { gains::ANY_STATES }>(),
        ];
        Self { path, site: Site::default(), sizes, size: 0 }
    }

    /// The game must not be over. With `offered`, the root has just those moves, unpruned.
    pub fn set_position(&mut self, position: &Position, offered: Option<SquareSet>) {
        self.site.set(position, offered);
        self.size =
            self.sizes.iter().position(|size| size.holds(&self.site)).expect("the last size holds any board");
    }

    /// One search, without the chance of a lapse. False if the weights are too large for the kernel.
    #[must_use]
    pub fn search(&mut self, planner: &Planner, seed: Seed, search: &mut Search) -> bool {
        let Some(fixed) = FixedPoint::for_search(&self.site, planner) else { return false };
        let request = Request { site: &self.site, planner, fixed, seed };
        self.sizes[self.size].arena.search(self.path, &request, search);
        true
    }

    /// The tree of the latest search.
    pub fn tree(&self) -> Tree {
        self.sizes[self.size].arena.tree(&self.site)
    }

    /// [`Tree::planning_depth`] without the cost of the rest of the tree.
    pub fn planning_depth(&self) -> usize {
        self.sizes[self.size].arena.planning_depth()
    }
}
