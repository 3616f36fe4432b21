//! Random streams named by what they are for, so that no result depends on the order of work.

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

/// The general-purpose generator. Its algorithm is fixed, unlike that of `StdRng`.
pub type Stream = Xoshiro256PlusPlus;

/// A node in a tree of seeds that grows from the user's `--seed`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seed(u64);

const GOLDEN_GAMMA: u64 = 0x9e37_79b9_7f4a_7c15;

/// The SplitMix64 finaliser (Steele, Lea and Flood, 2014): a bijection that spreads every bit.
#[inline(always)]
const fn scramble(mut bits: u64) -> u64 {
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

impl Seed {
    pub const fn new(seed: u64) -> Self {
        Self(scramble(seed.wrapping_add(GOLDEN_GAMMA)))
    }

    /// The seed of the `index`-th of several like things.
    #[inline(always)]
    pub const fn nth(self, index: u64) -> Self {
        let offset = index.wrapping_add(1).wrapping_mul(GOLDEN_GAMMA);
        Self(scramble(self.0.wrapping_add(offset)))
    }

    /// The seed of a named purpose or id.
    pub fn named(self, name: &str) -> Self {
        // Starting from the length keeps ("ab", "c") apart from ("a", "bc").
        let start = self.nth(!(name.len() as u64));
        name.bytes().fold(start, |seed, byte| seed.nth(byte.into()))
    }

    /// The seed as 64 random bits.
    #[inline(always)]
    pub const fn bits(self) -> u64 {
        self.0
    }

    /// The seed as one uniform draw from the open interval (0, 1).
    pub fn uniform(self) -> f64 {
        ((self.0 >> 12) as f64 + 0.5) / (1u64 << 52) as f64
    }

    #[inline]
    pub fn stream(self) -> Stream {
        Stream::seed_from_u64(self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::HashSet;

    #[test]
    fn different_paths_give_different_seeds() {
        let root = Seed::new(1);
        let mut seen = HashSet::new();
        for (first, second) in [("ab", "c"), ("a", "bc"), ("c", "ab"), ("", "abc")] {
            assert!(seen.insert(root.named(first).named(second).bits()));
        }
        for outer in 0..100 {
            for inner in 0..100 {
                assert!(seen.insert(root.nth(outer).nth(inner).bits()));
            }
        }
    }
}
