//! The kernel's values, for the searches that are not best-first.

use super::Request;
use super::features::Features;
use super::fixed_point::WINS;
use super::gains::Gains;
use super::keys::{Key, highest_pruned, index_of, set_leaf_keys, value_of};
use super::random::{Noise, WideStream};
use super::weights::KeptWeights;
use crate::heuristic::Heuristic;
use crate::search::{Appraisal, Evaluator};
use game::Square;
use rand::RngExt;
use seed::Stream;
use simd::{Simd, VectorPath, on_path};

/// The positions of one search.
pub struct Shelf<const LANES: usize, const LINES: usize, const STATES: usize> {
    /// By number, with their moves from the root.
    positions: Vec<(Gains<LANES, LINES>, usize)>,
    weights: KeptWeights<LINES, STATES, true>,
    features: Features,
    noise: Noise,
}

impl<const LANES: usize, const LINES: usize, const STATES: usize> Shelf<LANES, LINES, STATES> {
    pub fn new() -> Self {
        Self {
            positions: vec![(Gains::BLANK, 0)],
            weights: KeptWeights::new(),
            features: Features::default(),
            noise: Noise::new(LANES),
        }
    }
}

/// A [`Shelf`] of any size.
pub(super) trait AnyShelf {
    fn lend(&mut self, path: VectorPath, request: Request, work: &mut dyn FnMut(&mut dyn Evaluator));
}

impl<const LANES: usize, const LINES: usize, const STATES: usize> AnyShelf for Shelf<LANES, LINES, STATES> {
    fn lend(&mut self, path: VectorPath, request: Request, work: &mut dyn FnMut(&mut dyn Evaluator)) {
        self.noise.discard();
        let (mut stream, root) = (WideStream::new(request.seed), &mut self.positions[0].0);
        let root_value = on_path!(path, false, |simd| {
            let of_lines = self.weights.draw(simd, &request, true, &mut stream);
            of_lines
                + self.weights.start(&request, root)
                + self.features.start(simd, &request, &mut stream, root)
        });
        let is_noise_alone = request.planner.heuristic == Heuristic::BLANK && request.planner.noise > 0.0;
        let lots = is_noise_alone.then(|| request.seed.named("rollouts").stream());
        work(&mut Lent { shelf: self, path, request, stream, lots, root_value });
    }
}

struct Lent<'a, const LANES: usize, const LINES: usize, const STATES: usize> {
    shelf: &'a mut Shelf<LANES, LINES, STATES>,
    path: VectorPath,
    request: Request<'a>,
    stream: WideStream,
    /// Where noise alone decides, every move is as likely to be the best, so rollouts draw lots.
    lots: Option<Stream>,
    root_value: i32,
}

impl<const LANES: usize, const LINES: usize, const STATES: usize> Lent<'_, LANES, LINES, STATES> {
    /// Sets the keys of a position's moves, and returns the largest.
    #[inline(always)]
    fn draw_keys(&mut self, simd: impl Simd, position: usize, keys: &mut [Key; LANES]) -> Key {
        /// So few that a shallow search wastes little.
        const EXPANSIONS_A_REFILL: usize = 8;
        let (Shelf { positions, noise, .. }, lanes) = (&mut *self.shelf, self.request.site.squares.len());
        if noise.is_spent(lanes) {
            noise.refill(simd, &self.request, &mut self.stream, EXPANSIONS_A_REFILL);
        }
        let (gains, ply) = &positions[position];
        set_leaf_keys(simd, keys, gains.shared, [&gains.of[ply % 2], noise.take(lanes)]).0
    }

    #[inline(always)]
    fn wins(&self, position: usize, lane: usize) -> bool {
        let (gains, ply) = &self.shelf.positions[position];
        gains.of[ply % 2][lane] & WINS != 0
    }

    #[inline(always)]
    fn copy(&mut self, from: usize, to: usize) {
        let positions = &mut self.shelf.positions;
        if to == positions.len() {
            positions.push((Gains::BLANK, 0));
        }
        let [(before, ply), after] = positions.get_disjoint_mut([from, to]).expect("both exist");
        after.0.copy_from(before);
        after.1 = *ply;
        self.shelf.features.copy(from, to);
    }

    #[inline(always)]
    fn advance(&mut self, position: usize, lane: usize) {
        let (gains, ply) = &mut self.shelf.positions[position];
        self.shelf.weights.play(self.request.site, gains, *ply % 2, lane);
        self.shelf.features.play(self.request.site, position, (*ply % 2, lane), gains);
        *ply += 1;
    }
}

/// For the player who began, once a move this many plies later has won.
fn half_points(plies: usize) -> u32 {
    if plies.is_multiple_of(2) { 2 } else { 0 }
}

impl<const LANES: usize, const LINES: usize, const STATES: usize> Evaluator
    for Lent<'_, LANES, LINES, STATES>
{
    fn root_value(&self) -> f64 {
        self.request.fixed.decode(self.root_value)
    }

    fn appraise(&mut self, position: usize, threshold: f64, moves: &mut Vec<Appraisal>) {
        let (Request { site, fixed, .. }, mut keys) = (self.request, [0; LANES]);
        let best = on_path!(self.path, false, |simd| self.draw_keys(simd, position, &mut keys));
        let (pruned, step) = (highest_pruned(best, fixed.threshold(threshold)), fixed.step());
        // Gathered without a branch, since which are kept cannot be predicted.
        let (mut kept, mut count) = ([0; LANES], 0);
        for &key in &keys[..site.squares.len()] {
            kept[count] = key;
            count += usize::from(key > pruned);
        }
        let (gains, ply) = &self.shelf.positions[position];
        moves.extend(kept[..count].iter().map(|&key| Appraisal {
            gain: f64::from(value_of(key)) * step,
            square: site.squares[index_of(key)],
            wins: gains.of[ply % 2][index_of(key)] & WINS != 0,
        }));
    }

    fn play(&mut self, from: usize, square: Square, to: usize) {
        on_path!(self.path, false, |_| {
            self.copy(from, to);
            self.advance(to, self.request.site.lanes[square.index()].into());
        });
    }

    fn play_out(&mut self, position: usize) -> u32 {
        let (site, (gains, ply)) = (self.request.site, &self.shelf.positions[position]);
        let empty_squares = site.squares.len() - ply;
        if let Some(lots) = &mut self.lots {
            let (mut lanes, mut count) = ([0; LANES], 0);
            for lane in 0..site.squares.len() {
                lanes[count] = lane as u8;
                count += usize::from(gains.is_free(lane));
            }
            let mut lines = gains.lines;
            let wins = |plies: &usize| {
                let (left, side) = (empty_squares - plies, (ply + plies) % 2);
                let drawn = lots.random_range(0..left as u32) as usize;
                let lane = lanes[drawn];
                lanes[drawn] = lanes[left - 1];
                site.mark(&mut lines, side, lane.into())
            };
            return (0..empty_squares).find(wins).map_or(1, half_points);
        }
        let (game, mut keys) = (position + 1, [0; LANES]);
        on_path!(self.path, false, |simd| {
            self.copy(position, game);
            for plies in 0..empty_squares {
                let lane = index_of(self.draw_keys(simd, game, &mut keys));
                if self.wins(game, lane) {
                    return half_points(plies);
                }
                self.advance(game, lane);
            }
            1
        })
    }
}
