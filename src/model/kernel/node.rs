//! An expanded node, and how it gets its children.
//!
//! A child is a *key* in its parent: its value for the parent's mover, tagged so that the larger key
//! also wins a tie. Children are first expanded in the order of their first values, so the tags rank
//! expanded children in that order, above all leaves, which rank in reading order.

use super::fixed_point::{TAG, TAKEN, TICK, WINS};
use super::gains::Gains;
use super::variation::View;
use std::hint::select_unpredictable;

pub type Key = i32;

pub const NO_CHILD: Key = i32::MIN;
/// In the tag of a key. The bits below count down from all ones: by rank if set, else by lane.
pub const EXPANDED: Key = TICK / 2;

#[inline(always)]
pub const fn value_of(key: Key) -> i32 {
    key & !TAG
}

/// The rank of an expanded child, or the lane of a leaf.
#[inline(always)]
pub const fn index_of(key: Key) -> usize {
    (!key & (EXPANDED - 1)) as usize
}

/// Each legal move's key, where all of them gain `base`, and the largest. A loop that found only the
/// largest would be so short that the compiler unrolls it before it can vectorise it.
#[inline(always)]
pub fn leaf_keys<const LANES: usize>(
    base: i32,
    gains: &[i32; LANES],
    noise: &[i32; LANES],
) -> ([Key; LANES], Key) {
    let (mut keys, mut best) = ([NO_CHILD; LANES], NO_CHILD);
    for lane in 0..LANES {
        let key =
            value_of(gains[lane].wrapping_add(noise[lane]).wrapping_add(base)) | (EXPANDED - 1 - lane as Key);
        keys[lane] = if gains[lane] & TAKEN == 0 { key } else { NO_CHILD };
        best = best.max(keys[lane]);
    }
    (keys, best)
}

/// Puts `key` in the place of the `largest` key, and returns the new largest.
#[inline(always)]
fn replace_largest<const LANES: usize>(keys: &mut [Key; LANES], largest: Key, key: Key) -> Key {
    let mut next = NO_CHILD;
    for other in keys {
        // Any plainer form becomes a masked store, which is very slow on AMD's AVX2.
        *other = (*other).min(if *other == largest { key } else { largest });
        next = next.max(*other);
    }
    next
}

#[inline(always)]
pub fn highest_pruned(best: Key, threshold: i64) -> Key {
    (i64::from(best | TAG) - threshold).max(NO_CHILD.into()) as Key
}

#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct Node<const LANES: usize, const LINES: usize> {
    pub head: Head,
    /// The unsettled children other than the best, in no order.
    pub keys: [Key; LANES],
    pub gains: Gains<LANES, LINES>,
}

/// What selection and back-up read, in one cache line.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub struct Head {
    /// The best unsettled child, the second best, and the best settled child.
    pub best: Key,
    pub runner_up: Key,
    pub best_settled: Key,
    pub shared_gain: i32,
    pub parent: u32,
    /// This node's tag in its parent, and the lane played to reach it.
    pub tag: u8,
    pub lane: u8,
    /// Moves from the root.
    pub ply: u8,
    pub kept: u8,
    pub expanded: u8,
    pub lower: i8,
    pub upper: i8,
}

impl Head {
    #[inline(always)]
    pub fn is_settled(&self) -> bool {
        self.lower == self.upper
    }

    #[inline(always)]
    pub fn top(&self) -> Key {
        self.best.max(self.best_settled)
    }
}

/// What holds for all expansions of one search.
#[derive(Clone, Copy)]
pub struct Limits {
    pub win: i32,
    pub empty_squares: usize,
    /// A win from the root in one move.
    pub quickest_win: i8,
}

impl<const LANES: usize, const LINES: usize> Node<LANES, LINES> {
    /// Gives the node its children. Its gains, `shared_gain` and `ply` are set, and it is worth `value`.
    #[inline(always)]
    pub fn expand(
        &mut self,
        value: i32,
        noise: &[i32; LANES],
        threshold: i64,
        limits: Limits,
        view: Option<&View<LANES>>,
    ) {
        let head = &mut self.head;
        let gains = view.map_or(&self.gains.of[usize::from(head.ply % 2)], |view| &view.gains);
        let value = value.wrapping_add(view.map_or(0, |view| view.shared_gain));
        let (keys, best) = leaf_keys(value.wrapping_add(head.shared_gain), gains, noise);
        let mut pruned = highest_pruned(best, threshold);
        if let Some(most) = view.and_then(|view| view.most_children) {
            let (mut rest, mut largest) = (keys, best);
            for _ in 0..most.min(LANES) {
                largest = replace_largest(&mut rest, largest, pruned);
            }
            pruned = pruned.max(largest);
        }
        let (mut kept, mut wins, mut runner_up) = (0_u32, 0, NO_CHILD);
        for lane in 0..LANES {
            let (key, gain) = (keys[lane], gains[lane]);
            let keep = -i32::from(key > pruned);
            kept = kept.wrapping_sub(keep as u32);
            wins |= gain & keep;
            self.keys[lane] = if key > pruned && key != best { key } else { NO_CHILD };
            runner_up = runner_up.max(self.keys[lane]);
        }
        let win_now = limits.quickest_win.wrapping_sub(head.ply as i8);
        (head.best, head.runner_up, head.best_settled) = (best, runner_up, NO_CHILD);
        (head.lower, head.upper) = (1 - win_now, win_now - 1);
        (head.kept, head.expanded) = (kept as u8, 0);

        // A child that ends the game settles its parent, so it never needs a node.
        if wins & WINS != 0 {
            let (mut first_win, mut best_open) = (NO_CHILD, NO_CHILD);
            for lane in 0..LANES {
                let (key, wins) = (keys[lane], gains[lane] & WINS != 0);
                first_win = first_win.max(select_unpredictable(wins, key, NO_CHILD));
                best_open = best_open.max(select_unpredictable(wins, NO_CHILD, key));
            }
            head.best_settled = limits.win | (first_win & TAG);
            (head.lower, head.upper) = (win_now, win_now);
            // The winning moves are settled, so their noisy values no longer count.
            head.best = if best_open > pruned { best_open } else { NO_CHILD };
        } else if limits.empty_squares == usize::from(head.ply) + 1 {
            (head.best, head.best_settled, head.lower, head.upper) = (NO_CHILD, best & TAG, 0, 0);
        } else if head.is_settled() {
            // So deep that the children's bounds meet at 0 from the start.
            (head.best, head.best_settled) = (NO_CHILD, best);
        }
    }

    /// The runner-up becomes the best child, and the old best, now worth `key`, joins the others.
    #[inline(always)]
    pub fn switch_to_runner_up(&mut self, key: Key) {
        let runner_up = self.head.runner_up;
        (self.head.best, self.head.runner_up) = (runner_up, replace_largest(&mut self.keys, runner_up, key));
    }
}
