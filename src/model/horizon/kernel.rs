//! Probabilities and their slopes, sixteen choices at a time. Every vector path gives the same bits.
//!
//! Plain loops throughout, since a closure that is not inlined would lose the vector instructions.

use super::FURTHEST;
use super::player::Player;
use super::situation::{LANES, Lanes, Reason, Shortlist, Situation};
use super::terms::Purpose;
use simd::vectors::{f32x16, mask32x16, prelude::*, u32x16};
use simd::{VectorPath, on_path};
use std::f32::consts::{LN_2, LOG2_E};

const MOST_BLOCKS: usize = game::MAX_SQUARES / LANES;
/// Logits are clipped this far from the one that they are compared with. It moves no probability by more than
/// 1e-11, and keeps products away from the slow subnormal numbers.
const REACH: f32 = 30.0;

impl Player {
    /// By player, then by row.
    pub fn probabilities(path: VectorPath, players: &[Self], situation: &Situation) -> Vec<f32> {
        let rows = situation.choices().len();
        let mut probabilities = vec![0.0; players.len() * rows];
        on_path!(path, true, |simd| {
            let mut kernel = Kernel::new(simd);
            for (player, own) in players.iter().zip(probabilities.chunks_exact_mut(rows)) {
                kernel.all_moves(player, situation, own);
            }
        });
        probabilities
    }

    /// By move, then by player. A move is a situation and a row.
    pub fn played_probabilities<'a>(
        path: VectorPath,
        players: &[Self],
        moves: impl ExactSizeIterator<Item = (&'a Situation, usize)>,
    ) -> Vec<f32> {
        let mut probabilities = Vec::with_capacity(moves.len() * players.len());
        on_path!(path, true, |simd| {
            let mut kernel = Kernel::new(simd);
            for (situation, row) in moves {
                for player in players {
                    probabilities.push(kernel.one_move(player, situation, row));
                }
            }
        });
        probabilities
    }
}

/// The derivatives of a sum over moves.
pub struct Slopes {
    /// Still to be summed over the lanes.
    pub by_weight: Vec<Lanes>,
    pub by_sees: [[f64; FURTHEST + 2]; 2],
    pub by_dawdle_chance: f64,
    pub by_attack_share: f64,
}

impl Slopes {
    pub fn new(player: &Player) -> Self {
        let by_weight = vec![Lanes([0.0; LANES]); player.weights.len()];
        Self { by_weight, by_sees: [[0.0; _]; 2], by_dawdle_chance: 0.0, by_attack_share: 0.0 }
    }
}

pub struct Kernel<S: Simd> {
    simd: S,
    /// By block, then by state.
    logits: [[f32x16<S>; 2]; MOST_BLOCKS],
    /// Likewise: each choice's probability over that of the latest move.
    odds: [[f32x16<S>; 2]; MOST_BLOCKS],
    /// By shortlist, then by state: the latest move's probability within that list.
    shares: [[f32; 2]; Shortlist::MOST],
}

impl<S: Simd> Kernel<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        let zeros = [[f32x16::splat(simd, 0.0); 2]; MOST_BLOCKS];
        Self { simd, logits: zeros, odds: zeros, shares: [[0.0; 2]; _] }
    }

    #[inline(always)]
    fn load(&self, lanes: &Lanes) -> f32x16<S> {
        f32x16::load_array_ref(self.simd, &lanes.0)
    }

    /// `inside` for the rows of a block that are on the list, and `outside` for the others.
    #[inline(always)]
    fn on_list(&self, list: &Shortlist, block: usize, inside: f32x16<S>, outside: f32) -> f32x16<S> {
        mask32x16::from_bitmask(self.simd, list.rows[block].into())
            .select(inside, f32x16::splat(self.simd, outside))
    }

    #[inline(always)]
    fn set_logits(&mut self, player: &Player, situation: &Situation) {
        let width = 2 + player.weights.len();
        assert_eq!(situation.columns.len(), situation.blocks * width, "they belong to one model");
        for block in 0..situation.blocks {
            let columns = &situation.columns[block * width..][..width];
            let [mut attack, mut defence] = [self.load(&columns[0]), self.load(&columns[1])];
            for (column, (weights, _)) in columns[2..].iter().zip(&player.weights) {
                let column = self.load(column);
                attack = column.mul_add_precise(weights[0], attack);
                defence = column.mul_add_precise(weights[1], defence);
            }
            self.logits[block] = [attack, defence];
        }
    }

    /// Writes the probability of each row.
    #[inline(always)]
    pub fn all_moves(&mut self, player: &Player, situation: &Situation, probabilities: &mut [f32]) {
        self.set_logits(player, situation);
        let zero = f32x16::splat(self.simd, 0.0);
        let mut sums = [zero; MOST_BLOCKS];
        for list in &situation.shortlists {
            let [of_horizons, of_reason] = player.chances(situation, list);
            for state in 0..2 {
                let (mut tops, mut totals) = (f32x16::splat(self.simd, f32::MIN), zero);
                for block in 0..situation.blocks {
                    tops = tops.max(self.on_list(list, block, self.logits[block][state], f32::MIN));
                }
                let top = tops.reduce_max();
                for block in 0..situation.blocks {
                    self.odds[block][state] =
                        self.on_list(list, block, exp(self.logits[block][state] - top), 0.0);
                    totals += self.odds[block][state];
                }
                let factor = of_horizons * of_reason * player.state_shares[state] / totals.reduce_sum();
                for (sum, odds) in sums[..situation.blocks].iter_mut().zip(&self.odds) {
                    *sum = odds[state].mul_add_precise(factor, *sum);
                }
            }
        }
        for (own, sum) in probabilities.chunks_mut(LANES).zip(&sums) {
            own.copy_from_slice(&sum.as_slice()[..own.len()]);
        }
    }

    /// The probability of one row. Comparing every logit with that row's serves all lists at once.
    #[inline(always)]
    pub fn one_move(&mut self, player: &Player, situation: &Situation, row: usize) -> f32 {
        self.set_logits(player, situation);
        let played = [self.logits[row / LANES][0][row % LANES], self.logits[row / LANES][1][row % LANES]];
        for (odds, logits) in self.odds[..situation.blocks].iter_mut().zip(&self.logits) {
            *odds = [exp(logits[0] - played[0]), exp(logits[1] - played[1])];
        }
        let mut probability = 0.0;
        for (at, list) in situation.shortlists.iter().enumerate() {
            if list.has(row) {
                let mut totals = [f32x16::splat(self.simd, 0.0); 2];
                for (block, odds) in self.odds[..situation.blocks].iter().enumerate() {
                    totals[0] += self.on_list(list, block, odds[0], 0.0);
                    totals[1] += self.on_list(list, block, odds[1], 0.0);
                }
                self.shares[at] = [totals[0].reduce_sum().recip(), totals[1].reduce_sum().recip()];
                let [of_horizons, of_reason] = player.chances(situation, list);
                probability += of_horizons * of_reason * over_states(player, self.shares[at]);
            }
        }
        probability
    }

    /// Adds `factor` times the slopes of the probability that [`Self::one_move`] has just given.
    #[inline(always)]
    pub fn add_slopes(
        &mut self,
        player: &Player,
        situation: &Situation,
        row: usize,
        factor: f32,
        slopes: &mut Slopes,
    ) {
        // A move that only a lapse explains has no slope.
        if !factor.is_normal() {
            return;
        }
        let zero = f32x16::splat(self.simd, 0.0);
        // A rise in any logit draws probability away from the move, and one in its own brings it back.
        let (mut drawn, mut brought) = ([[zero; 2]; MOST_BLOCKS], [0.0; 2]);
        for (list, &shares) in situation.shortlists.iter().zip(&self.shares) {
            if !list.has(row) {
                continue;
            }
            let [of_horizons, of_reason] = player.chances(situation, list);
            let (by_chance, weight) =
                (factor * over_states(player, shares), factor * of_horizons * of_reason);
            let by_sees = &mut slopes.by_sees[usize::from(list.reason == Reason::Defence)];
            by_sees[usize::from(list.from)] += f64::from(by_chance * of_reason);
            by_sees[usize::from(list.until)] -= f64::from(by_chance * of_reason);
            let by_reason = f64::from(by_chance * of_horizons);
            match list.reason {
                Reason::QuickestWin => slopes.by_dawdle_chance -= by_reason,
                Reason::AnyWin => slopes.by_dawdle_chance += by_reason,
                Reason::Defence => slopes.by_sees[0][situation.first_win] -= by_reason,
            }
            slopes.by_attack_share += f64::from(weight * (shares[0] - shares[1]));
            for state in 0..2 {
                let part = weight * player.state_shares[state] * shares[state];
                brought[state] += part;
                let each = f32x16::splat(self.simd, part * shares[state]);
                for (block, drawn) in drawn[..situation.blocks].iter_mut().enumerate() {
                    drawn[state] += self.on_list(list, block, each, 0.0);
                }
            }
        }
        let width = 2 + player.weights.len();
        for (block, (drawn, odds)) in drawn[..situation.blocks].iter().zip(&self.odds).enumerate() {
            let is_played =
                mask32x16::from_bitmask(self.simd, u64::from(block == row / LANES) << (row % LANES));
            let mut by_logit = [zero; 2];
            for state in 0..2 {
                let own = is_played.select(f32x16::splat(self.simd, brought[state]), zero);
                by_logit[state] = own - drawn[state] * odds[state];
            }
            let mut by_purpose = [zero; Purpose::ALL.len()];
            for purpose in Purpose::ALL {
                let [attack, defence] = purpose.gains();
                by_purpose[purpose as usize] = by_logit[0] * attack as f32 + by_logit[1] * defence as f32;
            }
            let columns = situation.columns[block * width..][2..width].iter().zip(&player.weights);
            for ((column, &(_, purpose)), sum) in columns.zip(&mut slopes.by_weight) {
                sum.0 = self
                    .load(column)
                    .mul_add_precise(by_purpose[purpose as usize], self.load(sum))
                    .to_array();
            }
        }
    }
}

#[inline(always)]
fn over_states(player: &Player, shares: [f32; 2]) -> f32 {
    player.state_shares[0] * shares[0] + player.state_shares[1] * shares[1]
}

/// Within [`REACH`], to about a millionth. Unlike the system's, it vectorises and is the same everywhere.
#[inline(always)]
fn exp<S: Simd>(argument: f32x16<S>) -> f32x16<S> {
    /// Adding it rounds to a whole number, which then stands in the lowest bits.
    const ROUNDER: f32 = 12_582_912.0;
    let power = argument.max(-REACH).min(REACH) * LOG2_E;
    let whole = power + ROUNDER;
    let rest = (power - (whole - ROUNDER)) * LN_2;
    let mut series = f32x16::splat(argument.simd, 1.0 / 720.0);
    for term in [1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0] {
        series = series.mul_add_precise(rest, term);
    }
    (series.bitcast::<u32x16<S>>() + (whole.bitcast::<u32x16<S>>() << 23)).bitcast()
}
