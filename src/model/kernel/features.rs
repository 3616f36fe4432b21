//! The gains of features beyond lines.
//!
//! Each node counts, for 64 placements at a time, the pieces that each side lacks. So only the few
//! placements that are complete, or one move short, are looked at one by one. A set of squares needs
//! no counting: its gains are added once, at the root.

use super::Request;
use super::gains::RootValues;
use super::random::{WIDTH, WideStream, cutoff};
use super::site::Site;
use crate::feature::{Layout, Placement};
use game::{Square, SquareSet};
use std::sync::Arc;

/// Of 64 placements and one side.
#[derive(Clone, Copy)]
struct Lacks {
    /// One binary digit of the count a word.
    digits: [u64; 3],
    /// Dropped, or spoilt by the other side.
    lost: u64,
}

impl Lacks {
    #[inline(always)]
    fn supply(&mut self, mut borrow: u64) {
        for digit in &mut self.digits {
            *digit ^= borrow;
            borrow &= *digit;
        }
    }

    /// Those that lack no piece, and those that lack one.
    #[inline(always)]
    fn nearly_complete(&self) -> [u64; 2] {
        let near = !(self.digits[1] | self.digits[2] | self.lost);
        [near & !self.digits[0], near & self.digits[0]]
    }
}

/// Up to 64 placements of one feature.
struct Chunk {
    layout: Arc<Layout>,
    number: usize,
    /// The weight by side, and the same times the passive scale.
    plain: [i32; 2],
    scaled: [i32; 2],
}

impl Chunk {
    #[inline(always)]
    fn placements(&self, mut set: u64) -> impl Iterator<Item = &Placement> {
        let placements = &self.layout.placements[64 * self.number..];
        std::iter::from_fn(move || {
            let placement = (set != 0).then(|| &placements[set.trailing_zeros() as usize]);
            set &= set.wrapping_sub(1);
            placement
        })
    }

    #[inline(always)]
    fn play(&self, lacks: &mut [Lacks; 2], side: usize, square: Square) {
        let needing = self.layout.needing[square.index()][self.number];
        lacks[side].supply(needing);
        lacks[side ^ 1].lost |= needing;
    }
}

#[derive(Default)]
pub struct Features {
    chunks: Vec<Chunk>,
    /// By node, chunk and side.
    lacks: Vec<[Lacks; 2]>,
    /// By node.
    empty: Vec<SquareSet>,
    /// By lane and side: what a piece there adds to the shared gain, through sets of squares.
    shared_changes: Vec<[i32; 2]>,
}

impl Features {
    /// Sets up node 0 and drops placements at random. Adds to the root's `gains` by side, and its `values`.
    #[inline(always)]
    pub fn start(
        &mut self,
        request: &Request,
        stream: &mut WideStream,
        mut gains: [&mut [i32]; 2],
        values: &mut RootValues,
    ) {
        let Request { site, planner, fixed, .. } = *request;
        let (root, heuristic) = (&site.position, &planner.heuristic);
        let (pieces, empty) =
            ([root.mover(), root.mover().opponent()].map(|player| root.pieces(player)), root.empty_squares());
        self.lacks.clear();
        self.empty.clear();
        self.empty.push(empty);
        self.shared_changes.clear();
        self.shared_changes.resize(site.squares.len(), [0; 2]);
        for &(ref feature, weight) in
            heuristic.features.iter().filter(|(feature, _)| feature.counts_from(root))
        {
            let layout = feature.on(root.rules());
            let (passive, sides) = if feature.is_scaled() {
                (heuristic.passive_scale, heuristic.side_scales())
            } else {
                (1.0, [1.0; 2])
            };
            let [plain, scaled] =
                [weight, weight * passive].map(|weight| sides.map(|side| fixed.encode(side * weight)));
            let at_root = [fixed.encode(weight), -fixed.encode(weight * passive)];
            if feature.is_set_of_squares() {
                let squares =
                    layout.placements.iter().fold(SquareSet::EMPTY, |all, placement| all | placement.pieces);
                for (side, gains) in gains.iter_mut().enumerate() {
                    let held = (squares & pieces[side]).len() as i32;
                    values.value += held * at_root[side];
                    values.shared_gain += held * (scaled[side] - plain[side]);
                    for lane in (squares & empty).iter().map(|square| usize::from(site.lanes[square.index()]))
                    {
                        gains[lane] += scaled[side];
                        self.shared_changes[lane][side] += scaled[side] - plain[side];
                    }
                }
                continue;
            }
            for (number, &digits) in layout.sizes.iter().enumerate() {
                // Threads would contend for the layout's reference count, so the last search's chunk is reused.
                let index = self.lacks.len();
                if !self
                    .chunks
                    .get(index)
                    .is_some_and(|old| Arc::ptr_eq(&old.layout, layout) && old.number == number)
                {
                    self.chunks.truncate(index);
                    self.chunks.push(Chunk { layout: layout.clone(), number, plain, scaled });
                }
                let chunk = &mut self.chunks[index];
                (chunk.plain, chunk.scaled) = (plain, scaled);
                // A placement has a piece, so a count of 0 is padding.
                let mut lacks = [Lacks { digits, lost: !(digits[0] | digits[1] | digits[2]) }; 2];
                for (side, pieces) in pieces.iter().enumerate() {
                    pieces.iter().for_each(|square| chunk.play(&mut lacks, side, square));
                }
                let dropped = draw_set(planner.feature_drop_rate, stream);
                for (lacks, worth) in lacks.iter_mut().zip(at_root) {
                    let present = chunk
                        .placements(lacks.nearly_complete()[0])
                        .filter(|placement| placement.has_room(empty));
                    values.value += worth * present.count() as i32;
                    lacks.lost |= dropped;
                }
                self.lacks.push(lacks);
            }
        }
        self.chunks.truncate(self.lacks.len());
    }

    /// Makes node `child` from `parent`, and forgets all nodes after it. Returns the change in the
    /// shared gain that [`Self::add_gains`] leaves out.
    #[inline(always)]
    pub fn play(&mut self, site: &Site, [parent, child]: [usize; 2], side: usize, lane: usize) -> i32 {
        let (count, square) = (self.chunks.len(), site.squares[lane]);
        if count == 0 {
            return self.shared_changes[lane][side];
        }
        self.empty.truncate(child);
        self.empty.push(self.empty[parent] - SquareSet::EMPTY.with(square));
        self.lacks.truncate(child * count);
        for (number, chunk) in self.chunks.iter().enumerate() {
            let mut lacks = self.lacks[parent * count + number];
            chunk.play(&mut lacks, side, square);
            self.lacks.push(lacks);
        }
        self.shared_changes[lane][side]
    }

    /// Adds to each move's gain for `side`, and returns what all moves gain alike.
    #[inline(always)]
    pub fn add_gains(&self, site: &Site, node: usize, side: usize, gains: &mut [i32]) -> i32 {
        if self.chunks.is_empty() {
            return 0;
        }
        let empty = self.empty[node];
        let mut add = |square: Square, amount: i32| {
            let gain = &mut gains[usize::from(site.lanes[square.index()])];
            *gain = gain.wrapping_add(amount);
        };
        let mut shared: i32 = 0;
        for (chunk, lacks) in self.chunks.iter().zip(&self.lacks[node * self.chunks.len()..]) {
            for placement in chunk.placements(lacks[side].nearly_complete()[1]) {
                let missing = Square::new((placement.pieces & empty).bits().trailing_zeros() as usize);
                add(missing, chunk.scaled[side] * i32::from(placement.has_room(empty)));
            }
            for (owner, lacks) in lacks.iter().enumerate() {
                // What the mover gains by taking the last of a placement's room.
                let spoiling = if owner == side { -chunk.scaled[owner] } else { chunk.plain[owner] };
                for placement in chunk.placements(lacks.nearly_complete()[0]) {
                    let room = placement.surround & empty;
                    if room.len() >= placement.room {
                        shared = shared.wrapping_add(chunk.scaled[owner] - chunk.plain[owner]);
                    }
                    if room.len() == placement.room {
                        room.iter().for_each(|square| add(square, spoiling));
                    }
                }
            }
        }
        shared
    }
}

/// Each bit is set with this probability.
#[inline(always)]
fn draw_set(probability: f64, stream: &mut WideStream) -> u64 {
    let below = cutoff(probability);
    let mut half = || {
        let mut set = 0_u32;
        for (bit, draw) in stream.halves().into_iter().enumerate() {
            set |= u32::from(draw < below) << bit;
        }
        u64::from(set)
    };
    half() << (2 * WIDTH) | half()
}
