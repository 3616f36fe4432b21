//! What each empty square is worth to each side, kept up to date move by move.
//!
//! With c the passive scale and F a side's summed pattern weights, a child is worth its parent's
//! value, plus (c - 1)(F(mover) + F(other)), which is the same for all children, plus its square's
//! *gain*: the centre term, plus c times the rise in F(mover), plus the fall in F(other).

use super::Request;
use super::fixed_point::{TAG, TAKEN};
use super::random::{WIDTH, WideStream, cutoff};
use super::site::{LineState, OCCUPANCY_BITS, Site, held_by};
use crate::heuristic::Pattern;
use game::{Direction, MAX_K};
use std::hint::select_unpredictable;

/// The occupancies of a line for k = 4, which the compiler then knows, and for any k.
pub const TUNED_STATES: usize = 1 << 4;
pub const ANY_STATES: usize = 1 << MAX_K;

/// The weights of one line's instances, by occupancy.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct LineWeights<const STATES: usize> {
    plain: [i32; STATES],
    /// Times the passive scale. The full line's entry is tagged as one win, dropped or not.
    scaled: [i32; STATES],
}

impl<const STATES: usize> LineWeights<STATES> {
    const ZERO: Self = Self { plain: [0; STATES], scaled: [0; STATES] };
}

/// The part of a node that the heuristic needs.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Gains<const LANES: usize, const LINES: usize> {
    /// By side and lane.
    pub of: [[i32; LANES]; 2],
    lines: [LineState; LINES],
}

impl<const LANES: usize, const LINES: usize> Gains<LANES, LINES> {
    pub const BLANK: Self = Self { of: [[TAKEN; LANES]; 2], lines: [0; LINES] };

    #[inline(always)]
    pub fn sides(&mut self) -> [&mut [i32]; 2] {
        self.of.each_mut().map(|gains| gains.as_mut_slice())
    }

    /// Piece by piece, since one large copy would call the library.
    #[inline(always)]
    pub fn copy_from(&mut self, other: &Self) {
        for lane in 0..LANES {
            self.of[0][lane] = other.of[0][lane];
            self.of[1][lane] = other.of[1][lane];
        }
        self.lines = other.lines;
    }
}

/// What [`KeptWeights::start`] finds at the root.
pub struct RootValues {
    /// With nothing dropped.
    pub value: i32,
    /// What all children gain alike.
    pub shared_gain: i32,
}

/// The weight of every instance in one search: zero if it was dropped.
pub struct KeptWeights<const LINES: usize, const STATES: usize, const VARIED: bool> {
    /// By line. The row at `LINES` stays zero, for lines that nobody can fill. If `VARIED`, side 1
    /// has rows of its own after these.
    rows: Vec<LineWeights<STATES>>,
}

impl<const LINES: usize, const STATES: usize, const VARIED: bool> KeptWeights<LINES, STATES, VARIED> {
    /// From a row of side 0 to that of side 1.
    const SIDE_STRIDE: usize = if VARIED { LINES + 1 } else { 0 };

    pub fn new() -> Self {
        Self { rows: vec![LineWeights::ZERO; Self::SIDE_STRIDE + LINES + 1] }
    }

    #[inline(always)]
    fn k(site: &Site) -> usize {
        if STATES == TUNED_STATES { 4 } else { site.k }
    }

    /// Drops instances at random, and sets the root's gains.
    #[inline(always)]
    pub fn start<const LANES: usize>(
        &mut self,
        request: &Request,
        stream: &mut WideStream,
        root: &mut Gains<LANES, LINES>,
    ) -> RootValues {
        let Request { site, planner, fixed, .. } = *request;
        let (whole, drop_below) = Self::whole_weights(request, 1.0);
        if VARIED {
            // Both sides drop the same instances.
            let before = stream.clone();
            for (side, scale) in planner.heuristic.side_scales().into_iter().enumerate() {
                *stream = before.clone();
                self.drop_instances(site, side, &Self::whole_weights(request, scale).0, &drop_below, stream);
            }
        } else {
            self.drop_instances(site, 0, &whole, &drop_below, stream);
        }

        let center_weight = planner.heuristic.center_weight;
        root.of[0] = [TAKEN; LANES];
        for (gain, centrality) in root.of[0].iter_mut().zip(&site.centrality) {
            *gain = fixed.encode(center_weight * centrality);
        }
        root.of[1] = root.of[0];
        root.lines = [0; LINES];
        let mut values =
            RootValues { value: fixed.encode(center_weight * site.central_lead), shared_gain: 0 };
        for (number, line) in site.lines[..site.lines_with_pieces].iter().enumerate() {
            let owner = usize::from(line.state & held_by(1) != 0);
            let (kept, whole) =
                (&self.rows[owner * Self::SIDE_STRIDE + number], &whole[line.direction as usize]);
            let held = usize::from(line.state & OCCUPANCY_BITS) % STATES;
            root.lines[number] = line.state;
            values.value += select_unpredictable(owner == 0, whole.plain[held], -whole.scaled[held]);
            values.shared_gain =
                values.shared_gain.wrapping_add(kept.scaled[held].wrapping_sub(kept.plain[held]));
            for spot in line.empty_spots() {
                let lane = usize::from(spot.lane);
                let rise =
                    kept.scaled[(held | usize::from(spot.bit)) % STATES].wrapping_sub(kept.scaled[held]);
                root.of[owner][lane] = root.of[owner][lane].wrapping_add(rise);
                root.of[1 - owner][lane] = root.of[1 - owner][lane].wrapping_add(kept.plain[held]);
            }
        }
        values
    }

    /// By direction: the weights with nothing dropped, and the drop rates in 65,536ths.
    #[inline(always)]
    fn whole_weights(request: &Request, scale: f64) -> ([LineWeights<STATES>; 4], [[i32; STATES]; 4]) {
        let Request { site, planner, fixed, .. } = *request;
        let k = Self::k(site);
        let mut whole = [LineWeights::ZERO; 4];
        let mut drop_below = [[0; STATES]; 4];
        for direction in Direction::ALL {
            let (mut plain, mut scaled, mut rate) = ([0; 4], [0; 4], [0; 4]);
            for pattern in Pattern::ALL {
                let weight = scale * planner.heuristic.weights.get(direction, pattern);
                plain[pattern as usize] = fixed.encode(weight);
                scaled[pattern as usize] = fixed.encode(weight * planner.heuristic.passive_scale);
                rate[pattern as usize] = cutoff(planner.drop_rates.get(direction, pattern));
            }
            scaled[Pattern::Four as usize] += 1;
            for (held, drop_below) in drop_below[direction as usize][..1 << k].iter_mut().enumerate() {
                if let Some(pattern) = Pattern::of(held as u8, k) {
                    whole[direction as usize].plain[held] = plain[pattern as usize];
                    whole[direction as usize].scaled[held] = scaled[pattern as usize];
                    *drop_below = rate[pattern as usize];
                }
            }
        }
        (whole, drop_below)
    }

    #[inline(always)]
    fn drop_instances(
        &mut self,
        site: &Site,
        side: usize,
        whole: &[LineWeights<STATES>; 4],
        drop_below: &[[i32; STATES]; 4],
        stream: &mut WideStream,
    ) {
        let mut draws = [0; STATES];
        for (number, (kept, line)) in
            self.rows[side * Self::SIDE_STRIDE..].iter_mut().zip(&site.lines).enumerate()
        {
            // One draw of 32 bits serves two lines.
            if number % 2 == 0 {
                draws.chunks_exact_mut(WIDTH).for_each(|chunk| chunk.copy_from_slice(&stream.bits()));
            }
            let (whole, drop_below) = (&whole[line.direction as usize], &drop_below[line.direction as usize]);
            for held in 0..STATES {
                let keep = -i32::from((draws[held] & 0xffff) as i32 >= drop_below[held]);
                draws[held] >>= 16;
                kept.plain[held] = whole.plain[held] & keep;
                kept.scaled[held] = whole.scaled[held] & (keep | TAG);
            }
        }
    }

    /// Puts `side`'s piece on a lane, which must not win. Returns the change in the shared gain.
    #[inline(always)]
    pub fn play<const LANES: usize>(
        &self,
        site: &Site,
        gains: &mut Gains<LANES, LINES>,
        side: usize,
        lane: usize,
    ) -> i32 {
        let rows = &self.rows[..=Self::SIDE_STRIDE + LINES];
        let mut shared_change: i32 = 0;
        for crossing in &site.crossings[lane] {
            let line = usize::from(crossing.line);
            let state = gains.lines[line];
            gains.lines[line] = state | crossing.bit | held_by(side);
            let blocks = state & held_by(side ^ 1) != 0;
            let was_dead = state >= held_by(0) | held_by(1);
            let owner = (side ^ usize::from(blocks)) % 2;
            let row = owner * Self::SIDE_STRIDE + line;
            let before = &rows[select_unpredictable(was_dead, LINES, row)];
            let after = &rows[select_unpredictable(blocks, LINES, row)];
            let held = usize::from(state) % STATES;
            let now_held = (held | usize::from(crossing.bit)) % STATES;
            let plain_change = after.plain[now_held].wrapping_sub(before.plain[held]);
            let scaled_change = after.scaled[now_held].wrapping_sub(before.scaled[held]);
            shared_change = shared_change.wrapping_add(scaled_change.wrapping_sub(plain_change));
            for other in &crossing.others[..Self::k(site) - 1] {
                let (lane, bit) = (usize::from(other.lane), usize::from(other.bit) % STATES);
                let rise = after.scaled[now_held | bit]
                    .wrapping_sub(before.scaled[held | bit])
                    .wrapping_sub(scaled_change);
                // SAFETY: a site goes only to an arena with room for all its lanes.
                // A bounds check here costs a search 2.5% more instructions.
                unsafe { std::hint::assert_unchecked(lane < LANES) };
                gains.of[owner][lane] = gains.of[owner][lane].wrapping_add(rise);
                gains.of[owner ^ 1][lane] = gains.of[owner ^ 1][lane].wrapping_add(plain_change);
            }
        }
        gains.of[0][lane] = TAKEN;
        gains.of[1][lane] = TAKEN;
        shared_change
    }
}
