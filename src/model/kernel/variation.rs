//! What variants of best-first search change in an expansion.

use super::Request;
use super::features::Features;
use super::fixed_point::TAKEN;
use super::random::{WIDTH, WideStream, cutoff};
use super::site::Site;
use crate::Planner;
use crate::planner::round_at_random;

/// Whether a planner has a setting that the main model's search does not read.
pub fn is_needed(planner: &Planner) -> bool {
    planner.stop_gap.is_some()
        || planner.branching.is_some()
        || planner.tile_drop_rate > 0.0
        || planner.heuristic.opponent_scale != 1.0
        || !planner.heuristic.features.is_empty()
}

/// A node's moves as one expansion sees them.
pub struct View<const LANES: usize> {
    /// With features added, and overlooked squares tagged as taken.
    pub gains: [i32; LANES],
    /// What features add to every move.
    pub shared_gain: i32,
    pub most_children: Option<usize>,
}

pub struct Variation<const LANES: usize> {
    pub features: Features,
    /// For the next expansion: [`TAKEN`] where it overlooks a lane.
    veil: [i32; LANES],
    view: View<LANES>,
}

impl<const LANES: usize> Variation<LANES> {
    pub fn new() -> Self {
        Self {
            features: Features::default(),
            veil: [0; LANES],
            view: View { gains: [0; LANES], shared_gain: 0, most_children: None },
        }
    }

    #[inline(always)]
    pub fn see_all(&mut self) {
        (self.veil, self.view.most_children) = ([0; LANES], None);
    }

    /// Draws what the next expansion may see and keep, and tells whether it sees any move. Its
    /// legal moves are those of `gains`, less `played`.
    #[inline(always)]
    pub fn draw(
        &mut self,
        request: &Request,
        gains: &[i32; LANES],
        played: Option<usize>,
        iteration: usize,
        stream: &mut WideStream,
    ) -> bool {
        let Request { planner, seed, .. } = *request;
        // Counted from the top, since the first numbers seed the stream.
        let uniform = seed.nth(!(iteration as u64)).uniform();
        self.view.most_children = planner.branching.map(|branching| round_at_random(branching, uniform));
        if planner.tile_drop_rate == 0.0 {
            self.veil = [0; LANES];
            return true;
        }
        let below = cutoff(planner.tile_drop_rate);
        let mut bits = [0; WIDTH];
        for (number, veil) in self.veil.as_chunks_mut::<WIDTH>().0.iter_mut().enumerate() {
            // One draw of 32 bits serves two lanes.
            if number % 2 == 0 {
                bits = stream.bits();
            }
            for lane in 0..WIDTH {
                veil[lane] = if ((bits[lane] & 0xffff) as i32) < below { TAKEN } else { 0 };
                bits[lane] >>= 16;
            }
        }
        let played = played.map_or(-1, |lane| lane as i32);
        let mut hidden = TAKEN;
        for (lane, (veil, gain)) in (0..).zip(self.veil.iter().zip(gains)) {
            hidden &= veil | gain | -i32::from(lane == played);
        }
        hidden == 0
    }

    /// Of the node whose mover is `side`, and whose lines give these `gains`.
    #[inline(always)]
    pub fn view(&mut self, site: &Site, node: usize, side: usize, gains: &[i32; LANES]) -> &View<LANES> {
        for ((seen, veil), gain) in self.view.gains.iter_mut().zip(&self.veil).zip(gains) {
            *seen = veil | gain;
        }
        self.view.shared_gain = self.features.add_gains(site, node, side, &mut self.view.gains);
        &self.view
    }
}
