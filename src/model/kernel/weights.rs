//! The weight of every pattern on every line in one search: zero if it was dropped.

use super::Request;
use super::fixed_point::TAG;
use super::keys::block;
use super::random::{WIDTH, WideStream, cutoff};
use super::site::Site;
use crate::pattern::Pattern;
use game::{Direction, MAX_K};
use simd::vectors::{i32x16, prelude::*};

/// The occupancies of a line for k = 4, which the compiler then knows, and for any k.
pub const TUNED_STATES: usize = 1 << 4;
pub const ANY_STATES: usize = 1 << MAX_K;

/// The weights of one line's instances, by occupancy.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct LineWeights<const STATES: usize> {
    pub plain: [i32; STATES],
    /// While the other side is to move. The full line's entry is tagged as one win, dropped or not.
    pub scaled: [i32; STATES],
}

impl<const STATES: usize> LineWeights<STATES> {
    const ZERO: Self = Self { plain: [0; STATES], scaled: [0; STATES] };
}

pub struct KeptWeights<const LINES: usize, const STATES: usize, const VARIED: bool> {
    /// By line. The row at `LINES` stays zero, for lines that nobody can fill. If `VARIED`, side 1
    /// has rows of its own after these.
    rows: Vec<LineWeights<STATES>>,
    /// By side and direction, with nothing dropped.
    whole: [[LineWeights<STATES>; 4]; 2],
    /// By direction, in 65,536ths.
    drop_below: [[i32; STATES]; 4],
}

impl<const LINES: usize, const STATES: usize, const VARIED: bool> KeptWeights<LINES, STATES, VARIED> {
    /// From a row of side 0 to that of side 1.
    pub const SIDE_STRIDE: usize = if VARIED { LINES + 1 } else { 0 };
    const SIDES: usize = if VARIED { 2 } else { 1 };

    pub fn new() -> Self {
        Self {
            rows: vec![LineWeights::ZERO; Self::SIDE_STRIDE + LINES + 1],
            whole: [[LineWeights::ZERO; 4]; 2],
            drop_below: [[0; STATES]; 4],
        }
    }

    #[inline(always)]
    pub fn k(site: &Site) -> usize {
        if STATES == TUNED_STATES { 4 } else { site.k }
    }

    #[inline(always)]
    pub fn rows(&self) -> &[LineWeights<STATES>] {
        &self.rows[..=Self::SIDE_STRIDE + LINES]
    }

    /// Returns the patterns' value at the root with nothing dropped. The root's own moves need only the lines
    /// with pieces, so the others are set only if the search `goes_on`.
    #[inline(always)]
    pub fn draw(
        &mut self,
        simd: impl Simd,
        request: &Request,
        goes_on: bool,
        stream: &mut WideStream,
    ) -> i32 {
        let Request { site, planner, .. } = *request;
        self.set_whole(simd, request, 0, 1.0);
        let mut value = 0;
        for line in &site.lines[..site.lines_with_pieces] {
            let (whole, held) = (&self.whole[0][line.direction as usize], line.occupancy() % STATES);
            value +=
                std::hint::select_unpredictable(line.owner() == 0, whole.plain[held], -whole.scaled[held]);
        }
        if VARIED {
            for (side, scale) in planner.heuristic.side_scales().into_iter().enumerate() {
                self.set_whole(simd, request, side, scale);
            }
        }
        self.drop_instances(
            simd,
            request,
            if goes_on { site.lines.len() } else { site.lines_with_pieces },
            stream,
        );
        value
    }

    #[inline(always)]
    fn set_whole(&mut self, simd: impl Simd, request: &Request, side: usize, scale: f64) {
        let Request { site, planner, fixed, .. } = *request;
        for direction in Direction::ALL {
            let (mut plain, mut scaled, mut rate) = ([0; 4], [0; 4], [0; 4]);
            for pattern in Pattern::ALL {
                let [for_mover, for_other] = planner.heuristic.worth(direction, pattern);
                plain[pattern as usize] = fixed.encode(scale * for_mover);
                scaled[pattern as usize] = fixed.encode(scale * for_other);
                rate[pattern as usize] = cutoff(planner.drop_rates.get(direction, pattern));
            }
            scaled[Pattern::Four as usize] += 1;
            let (whole, drop_below) =
                (&mut self.whole[side][direction as usize], &mut self.drop_below[direction as usize]);
            for (table, by_pattern) in
                [(&mut whole.plain, plain), (&mut whole.scaled, scaled), (drop_below, rate)]
            {
                for (at, entries) in table.as_chunks_mut().0.iter_mut().enumerate() {
                    let mut all = i32x16::splat(simd, 0);
                    for (occupancies, entry) in site.patterns.iter().zip(by_pattern) {
                        all |= block(simd, occupancies, at) & entry;
                    }
                    all.store_array(entries);
                }
            }
        }
    }

    /// Both sides drop the same instances.
    #[inline(always)]
    fn drop_instances(&mut self, simd: impl Simd, request: &Request, needed: usize, stream: &mut WideStream) {
        let (site, mut ahead) = (request.site, stream.clone());
        for first in (0..site.lines.len()).step_by(2) {
            for at in 0..STATES / WIDTH {
                // One draw of 32 bits serves two lines.
                let halves = ahead.halves(simd);
                for (half, draws) in halves.into_iter().enumerate() {
                    let line = first + half;
                    if line >= needed {
                        break;
                    }
                    let direction = site.lines[line].direction as usize;
                    let keep = !draws.simd_lt(block(simd, &self.drop_below[direction], at)).to_vector();
                    for side in 0..Self::SIDES {
                        let (whole, kept) =
                            (&self.whole[side][direction], &mut self.rows[side * Self::SIDE_STRIDE + line]);
                        (block(simd, &whole.plain, at) & keep)
                            .store_array(&mut kept.plain.as_chunks_mut().0[at]);
                        (block(simd, &whole.scaled, at) & (keep | TAG))
                            .store_array(&mut kept.scaled.as_chunks_mut().0[at]);
                    }
                }
            }
        }
        let overlook_below = if VARIED { cutoff(request.planner.overlooking()) } else { 0 };
        for first in (0..site.lines.len()).step_by(WIDTH).filter(|_| overlook_below > 0) {
            let (draws, full) = (ahead.halves(simd)[0].to_array(), (1 << Self::k(site)) - 1);
            for (line, _) in (first..needed).zip(draws).filter(|&(_, draw)| draw < overlook_below) {
                for row in [line, Self::SIDE_STRIDE + line] {
                    (self.rows[row].plain[full], self.rows[row].scaled[full]) = (0, 0);
                }
            }
        }
        *stream = ahead;
    }
}
