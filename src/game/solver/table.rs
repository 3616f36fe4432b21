//! The transposition table. It stores whole keys, so a clash of hashes cannot give a wrong value.

use super::bits::Bits;
use super::board::{Role, State};

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Key<const S: usize, const L: usize> {
    empty: Bits<S>,
    attacker: Bits<L>,
    defender: Bits<L>,
}

impl<const S: usize, const L: usize> Key<S, L> {
    pub fn new(state: &State<S, L>) -> Self {
        Self { empty: state.empty, attacker: state.attacker.open, defender: state.defender.open }
    }

    fn hash(&self) -> u64 {
        let words = self.empty.words().into_iter().chain(self.attacker.words()).chain(self.defender.words());
        words.fold(0, |hash, word| (hash.rotate_left(29) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15))
    }
}

#[derive(Clone, Copy)]
struct Entry<const S: usize, const L: usize> {
    key: Key<S, L>,
    /// Nodes that the proof took; 0 in a free entry.
    work: u32,
    mover: Role,
    attacker_wins: bool,
}

/// The costliest proof that fell here, then the latest.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Bucket<const S: usize, const L: usize>([Entry<S, L>; 2]);

/// It starts small and grows with the search, as most positions need little.
pub struct Table<const S: usize, const L: usize> {
    buckets: Vec<Bucket<S, L>>,
    max_buckets: usize,
    stored: usize,
}

const FIRST_BUCKETS: usize = 256;

impl<const S: usize, const L: usize> Table<S, L> {
    const FREE: Bucket<S, L> = {
        let key = Key { empty: Bits::EMPTY, attacker: Bits::EMPTY, defender: Bits::EMPTY };
        Bucket([Entry { key, work: 0, mover: Role::Attacker, attacker_wins: false }; 2])
    };

    pub fn new(max_bytes: usize) -> Self {
        // While it grows, the old table stands beside the new one, which is four times its size.
        let max_buckets = (max_bytes / 5 * 4 / size_of::<Bucket<S, L>>()).max(1);
        let mut buckets = max_buckets;
        while buckets >= 4 * FIRST_BUCKETS {
            buckets /= 4;
        }
        Self { buckets: vec![Self::FREE; buckets], max_buckets, stored: 0 }
    }

    fn index(&self, key: &Key<S, L>) -> usize {
        ((u128::from(key.hash()) * self.buckets.len() as u128) >> 64) as usize
    }

    pub fn attacker_wins(&self, key: &Key<S, L>, mover: Role) -> Option<bool> {
        // Having the move never hurts, so an entry for the other mover may also answer.
        let answers = |entry: &&Entry<S, L>| {
            entry.key == *key
                && entry.work > 0
                && (entry.mover == mover || entry.attacker_wins == (mover == Role::Attacker))
        };
        self.buckets[self.index(key)].0.iter().find(answers).map(|entry| entry.attacker_wins)
    }

    pub fn store(&mut self, key: Key<S, L>, mover: Role, attacker_wins: bool, work: u64) {
        self.stored += 1;
        if self.stored > self.buckets.len() && self.buckets.len() * 4 <= self.max_buckets {
            let larger = vec![Self::FREE; self.buckets.len() * 4];
            let old = std::mem::replace(&mut self.buckets, larger);
            old.iter()
                .flat_map(|bucket| bucket.0)
                .filter(|entry| entry.work > 0)
                .for_each(|entry| self.put(entry));
        }
        self.put(Entry { key, work: work.clamp(1, u32::MAX.into()) as u32, mover, attacker_wins });
    }

    fn put(&mut self, entry: Entry<S, L>) {
        let index = self.index(&entry.key);
        let [costliest, latest] = &mut self.buckets[index].0;
        *latest = if entry.work >= costliest.work { std::mem::replace(costliest, entry) } else { entry };
    }
}
