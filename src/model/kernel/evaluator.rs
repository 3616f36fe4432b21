//! The kernel's values, for searches that walk one branch at a time.

use super::Request;
use super::features::Features;
use super::fixed_point::WINS;
use super::gains::{Gains, KeptWeights};
use super::node::{Key, highest_pruned, index_of, leaf_keys, value_of};
use super::random::{Noise, WideStream};
use crate::search::{Appraisal, Evaluator};
use game::Square;
use simd::VectorPath;

/// The positions of one branch.
pub struct Branch<const LANES: usize, const LINES: usize, const STATES: usize> {
    /// By ply, with what all moves gain alike.
    plies: Vec<(Gains<LANES, LINES>, i32)>,
    weights: KeptWeights<LINES, STATES, true>,
    features: Features,
    noise: Noise,
}

impl<const LANES: usize, const LINES: usize, const STATES: usize> Branch<LANES, LINES, STATES> {
    pub fn new() -> Self {
        Self {
            plies: Vec::new(),
            weights: KeptWeights::new(),
            features: Features::default(),
            noise: Noise::new(LANES),
        }
    }
}

/// A [`Branch`] of any size.
pub(super) trait AnyBranch {
    fn lend(&mut self, path: VectorPath, request: Request, work: &mut dyn FnMut(&mut dyn Evaluator));
}

impl<const LANES: usize, const LINES: usize, const STATES: usize> AnyBranch for Branch<LANES, LINES, STATES> {
    fn lend(&mut self, path: VectorPath, request: Request, work: &mut dyn FnMut(&mut dyn Evaluator)) {
        self.plies.resize(LANES, (Gains::BLANK, 0));
        self.noise.discard();
        let mut stream = WideStream::new(request.seed);
        let root_value = path.run::<false, _>(
            #[inline(always)]
            || {
                let mut values = self.weights.start(&request, &mut stream, &mut self.plies[0].0);
                self.features.start(&request, &mut stream, self.plies[0].0.sides(), &mut values);
                self.plies[0].1 = values.shared_gain;
                values.value
            },
        );
        work(&mut Lent { branch: self, path, request, stream, root_value, step: request.fixed.step() });
    }
}

struct Lent<'a, const LANES: usize, const LINES: usize, const STATES: usize> {
    branch: &'a mut Branch<LANES, LINES, STATES>,
    path: VectorPath,
    request: Request<'a>,
    stream: WideStream,
    root_value: i32,
    step: f64,
}

impl<const LANES: usize, const LINES: usize, const STATES: usize> Lent<'_, LANES, LINES, STATES> {
    #[inline(always)]
    fn noisy_keys(&mut self, ply: usize) -> ([Key; LANES], Key) {
        /// So few that a shallow search wastes little.
        const EXPANSIONS_A_REFILL: usize = 8;
        let Request { site, planner, fixed, .. } = self.request;
        let (Branch { plies, features, noise, .. }, lanes) = (&mut *self.branch, site.squares.len());
        if noise.is_spent(lanes) {
            noise.refill(&mut self.stream, (planner.noise * fixed.ticks) as f32, lanes, EXPANSIONS_A_REFILL);
        }
        let mut gains = plies[ply].0.of[ply % 2];
        let shared = features.add_gains(site, ply, ply % 2, &mut gains).wrapping_add(plies[ply].1);
        leaf_keys(shared, &gains, noise.take(lanes))
    }

    #[inline(always)]
    fn appraisal(&self, ply: usize, key: Key) -> Appraisal {
        Appraisal {
            gain: f64::from(value_of(key)) * self.step,
            square: self.request.site.squares[index_of(key)],
            wins: self.branch.plies[ply].0.of[ply % 2][index_of(key)] & WINS != 0,
        }
    }
}

impl<const LANES: usize, const LINES: usize, const STATES: usize> Evaluator
    for Lent<'_, LANES, LINES, STATES>
{
    fn root_value(&self) -> f64 {
        self.request.fixed.decode(self.root_value)
    }

    fn appraise(&mut self, ply: usize, threshold: f64, moves: &mut Vec<Appraisal>) {
        self.path.run::<false, _>(
            #[inline(always)]
            || {
                let (keys, best) = self.noisy_keys(ply);
                let pruned = highest_pruned(best, self.request.fixed.threshold(threshold));
                // Gathered without a branch, since which are kept cannot be predicted.
                let (mut kept, mut count) = ([0; LANES], 0);
                for &key in &keys[..self.request.site.squares.len()] {
                    kept[count] = key;
                    count += usize::from(key > pruned);
                }
                moves.extend(kept[..count].iter().map(|&key| self.appraisal(ply, key)));
            },
        );
    }

    fn best(&mut self, ply: usize) -> Appraisal {
        let key = self.path.run::<false, _>(
            #[inline(always)]
            || self.noisy_keys(ply).1,
        );
        self.appraisal(ply, key)
    }

    fn play(&mut self, ply: usize, square: Square) {
        let (site, Branch { plies, weights, features, .. }) = (self.request.site, &mut *self.branch);
        let [(before, shared_before), (gains, shared), ..] = &mut plies[ply..] else {
            unreachable!("a move that does not end the game leaves an empty square")
        };
        self.path.run::<false, _>(
            #[inline(always)]
            || {
                gains.copy_from(before);
                let lane = usize::from(site.lanes[square.index()]);
                let change = weights.play(site, gains, ply % 2, lane);
                *shared = shared_before.wrapping_add(change).wrapping_add(features.play(
                    site,
                    [ply, ply + 1],
                    ply % 2,
                    lane,
                ));
            },
        );
    }
}
