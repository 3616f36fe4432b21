//! Values as integers, so that every vector path gives the same bits.

use super::random::LARGEST_NORMAL;
use super::site::Site;
use crate::Planner;
use crate::feature::Feature;
use crate::pattern::Pattern;
use crate::search::WIN;
use game::Direction;
use std::sync::Arc;

/// A value is a whole number of *ticks* above this many bits, which carry a tag.
pub const TAG_BITS: u32 = 8;
pub const TICK: i32 = 1 << TAG_BITS;
pub const TAG: i32 = TICK - 1;
/// In the tag of a gain: the lane is no legal move.
pub const TAKEN: i32 = 1 << (TAG_BITS - 1);
/// In the tag of a gain: the number of lines that the move would fill.
pub const WINS: i32 = TAKEN - 1;

/// The finest fixed point in which no value of one search can overflow.
#[derive(Clone, Copy, Debug)]
pub struct FixedPoint {
    /// Ticks in a value of 1. Fitted parameters typically get 4,096 or more.
    pub ticks: f64,
    /// Stands for [`WIN`]: exactly that if any other value could reach it.
    pub win: i32,
}

/// Unlike `max`, it spends nothing on NaN.
#[inline(always)]
fn larger_size(largest: f64, next: f64) -> f64 {
    if next.abs() > largest { next.abs() } else { largest }
}

impl FixedPoint {
    const RANGE: f64 = ((1u32 << (31 - TAG_BITS)) - 2) as f64;
    /// Coarser ticks would make ties, which go to the earlier square, common enough to matter.
    const FEWEST_TICKS: f64 = 512.0;
    const MOST_TICKS: f64 = 65_536.0;

    pub fn for_search(site: &Site, planner: &Planner) -> Option<Self> {
        let heuristic = &planner.heuristic;
        let side_scale = heuristic.side_scales()[0].max(heuristic.side_scales()[1]);
        let scale = heuristic.passive_scale.abs().max(1.0) * side_scale;
        let largest = |patterns: &[Pattern]| {
            let mut largest = 0.0;
            for direction in Direction::ALL {
                for &pattern in patterns {
                    largest = heuristic.worth(direction, pattern).into_iter().fold(largest, larger_size);
                }
            }
            largest * side_scale
        };
        // A node's value is the root's, less the root's kept value, plus its own, plus noise.
        let (partial, full) = Pattern::ALL.split_at(Pattern::Four as usize);
        let bound = largest(partial) * (site.lines.len() + site.lines_with_pieces) as f64
            + largest(full) * site.most_crossings as f64
            + heuristic.center_weight.abs() * site.total_centrality
            + site.biases.iter().copied().fold(0.0, larger_size)
            + planner.noise * LARGEST_NORMAL * site.squares.len() as f64;
        let of_feature = |(feature, weight): &(Arc<Feature>, f64)| {
            let placements = feature.on(site.position.rules()).placements.len() as f64;
            2.0 * placements * (weight.abs() * scale + Self::FEWEST_TICKS.recip())
        };
        // The margin covers the rounding of each weight.
        let bound = bound + heuristic.features.iter().map(of_feature).sum::<f64>() + 2.0;
        let ticks = f64::from(1 << ((Self::RANGE / bound).clamp(1.0, Self::MOST_TICKS) as u32).ilog2());
        (ticks >= Self::FEWEST_TICKS)
            .then(|| Self { ticks, win: ((bound.min(WIN) * ticks) as i32) << TAG_BITS })
    }

    #[inline(always)]
    pub fn encode(self, value: f64) -> i32 {
        // Adding this leaves the nearest integer in the low bits. Unlike a cast, it vectorises.
        const ROUNDER: f64 = (3_u64 << 51) as f64;
        ((value * self.ticks + ROUNDER).to_bits() as i32) << TAG_BITS
    }

    /// A key this far below the best one, or further, is pruned.
    #[inline(always)]
    pub fn threshold(self, value: f64) -> i64 {
        (value * self.ticks).ceil().min(u32::MAX.into()) as i64 * i64::from(TICK)
    }

    /// The value of an encoded 1.
    pub fn step(self) -> f64 {
        (self.ticks * f64::from(TICK)).recip()
    }

    pub fn decode(self, value: i32) -> f64 {
        if value.abs() == self.win {
            WIN.copysign(value.into())
        } else {
            f64::from(value >> TAG_BITS) / self.ticks
        }
    }
}
