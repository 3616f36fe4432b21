//! A node's children as a row of integers, and the few vector operations on such rows.
//!
//! A child is a *key* in its parent: its value for the parent's mover, tagged so that the larger key
//! also wins a tie. Children are first expanded in the order of their first values, so the tags rank
//! expanded children in that order, above all leaves, which rank in reading order.

use super::fixed_point::{TAG, TAKEN, TICK, WINS};
use super::random::WIDTH;
use simd::vectors::{i32x16, prelude::*};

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

#[inline(always)]
pub fn highest_pruned(best: Key, threshold: i64) -> Key {
    i64::from(best | TAG).wrapping_sub(threshold).max(NO_CHILD.into()) as Key
}

#[inline(always)]
pub fn block<S: Simd>(simd: S, row: &[i32], number: usize) -> i32x16<S> {
    i32x16::load_array_ref(simd, &row.as_chunks::<WIDTH>().0[number])
}

/// Sets each legal move's key, where all of them gain `base`. Returns the largest, and whether any
/// move wins.
#[inline(always)]
pub fn set_leaf_keys<S: Simd, const LANES: usize>(
    simd: S,
    keys: &mut [Key; LANES],
    base: i32,
    [gains, noise]: [&[i32; LANES]; 2],
) -> (Key, bool) {
    let none = i32x16::splat(simd, NO_CHILD);
    let (mut best, mut tags) = (none, none);
    for (number, keys) in keys.as_chunks_mut::<WIDTH>().0.iter_mut().enumerate() {
        let (gains, noise) = (block(simd, gains, number), block(simd, noise, number));
        let by_lane = i32x16::from_fn(simd, |lane| EXPANDED - 1 - (number * WIDTH + lane) as Key);
        let is_taken = (gains << TAKEN.leading_zeros()).simd_lt(0);
        let block = is_taken.select(none, (noise + base + gains) & !TAG | by_lane);
        block.store_array(keys);
        (best, tags) = (best.max(block), tags | gains);
    }
    (best.reduce_max(), (tags & WINS).simd_eq(0).any_false())
}

/// The largest key of the moves that win, or of those that do not.
#[inline(always)]
pub fn best_where<S: Simd, const LANES: usize>(
    simd: S,
    keys: &[Key; LANES],
    gains: &[i32; LANES],
    wins: bool,
) -> Key {
    let mut best = i32x16::splat(simd, NO_CHILD);
    for number in 0..LANES / WIDTH {
        let goes_on = (block(simd, gains, number) & WINS).simd_eq(0);
        let better = best.max(block(simd, keys, number));
        best = if wins { goes_on.select(best, better) } else { goes_on.select(better, best) };
    }
    best.reduce_max()
}

/// The largest key below `key`, or [`NO_CHILD`].
#[inline(always)]
pub fn next_below<S: Simd, const LANES: usize>(simd: S, keys: &[Key; LANES], key: Key) -> Key {
    // Counted from `key` and wrapped round, the keys below it are the largest.
    let mut gaps = (block(simd, keys, 0) - key).cast_unsigned();
    for number in 1..LANES / WIDTH {
        gaps = gaps.max((block(simd, keys, number) - key).cast_unsigned());
    }
    let next = key.wrapping_add(gaps.reduce_max() as Key);
    std::hint::select_unpredictable(next < key, next, NO_CHILD)
}
