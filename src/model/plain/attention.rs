//! What one search notices: the instances that it kept, and its noisy view of each move.

use crate::Planner;
use crate::feature::Feature;
use crate::heuristic::Instance;
use crate::pattern::Pattern;
use crate::search::{Appraisal, Evaluator};
use game::{Position, Square};
use rand::RngExt;
use rand_distr::StandardNormal;
use seed::{Seed, Stream};
use std::sync::Arc;

/// Gains are rounded to this, so that moves that are equally good tie in spite of rounding errors.
const GRAIN: f64 = 1.0 / (1u64 << 30) as f64;

pub struct Attention<'a> {
    planner: &'a Planner,
    /// By line and occupancy.
    kept_patterns: Vec<Vec<bool>>,
    /// By feature and placement.
    kept_features: Vec<Vec<bool>>,
    /// By line: filling it is taken for no win.
    overlooked: Vec<bool>,
    /// By number.
    positions: Vec<Position>,
    pub(super) stream: Stream,
}

impl<'a> Attention<'a> {
    pub fn draw(root: &Position, planner: &'a Planner, seed: Seed) -> Self {
        let (mut stream, rules) = (seed.stream(), root.rules());
        let mut kept_patterns: Vec<Vec<bool>> = Vec::new();
        for line in rules.lines() {
            let mut keep = |pattern| !stream.random_bool(planner.drop_rates.get(line.direction, pattern));
            let kept = (0..1 << rules.k()).map(|held| Pattern::of(held, rules.k()).is_some_and(&mut keep));
            kept_patterns.push(kept.collect());
        }
        let keep_of = |(feature, _): &(Arc<Feature>, f64)| {
            let rate = if feature.is_dropped() { planner.feature_drop_rate } else { 0.0 };
            let keep = |_| !stream.random_bool(rate) && feature.counts_from(root);
            feature.on(rules).placements.iter().map(keep).collect()
        };
        let kept_features = planner.heuristic.features.iter().map(keep_of).collect();
        let rate = planner.overlooking();
        let overlooked: Vec<bool> =
            rules.lines().iter().map(|_| rate > 0.0 && stream.random_bool(rate)).collect();
        for (kept, &is_overlooked) in kept_patterns.iter_mut().zip(&overlooked) {
            kept[(1 << rules.k()) - 1] &= !is_overlooked;
        }
        Self { planner, kept_patterns, kept_features, overlooked, positions: vec![*root], stream }
    }

    pub fn keeps(&self, instance: Instance) -> bool {
        match instance {
            Instance::InLine { line, held } => self.kept_patterns[line][usize::from(held)],
            Instance::OfFeature { feature, placement } => self.kept_features[feature][placement],
        }
    }

    /// Whether the move that led here is seen to have won.
    pub(super) fn sees_win(&self, position: &Position) -> bool {
        let (pieces, lines) = (position.pieces(position.mover().opponent()), position.rules().lines());
        lines
            .iter()
            .zip(&self.overlooked)
            .any(|(line, &is_overlooked)| !is_overlooked && pieces.contains_all(line.squares))
    }

    fn kept_value(&self, position: &Position) -> f64 {
        let heuristic = &self.planner.heuristic;
        let scale_of = |player| heuristic.side_scales()[usize::from(player != self.positions[0].mover())];
        heuristic.value_keeping(position, scale_of, |instance| self.keeps(instance))
    }

    /// What each of these moves adds to the position's value for the mover, with fresh noise.
    pub(super) fn gains(
        &mut self,
        position: &Position,
        squares: impl Iterator<Item = Square>,
    ) -> Vec<(Square, f64)> {
        let before = self.kept_value(position);
        let gain = |square| {
            let noise = self.planner.noise * self.stream.sample::<f64, _>(StandardNormal);
            let gain = noise - self.kept_value(&position.after(square)) - before;
            // Adding zero turns a negative zero into the positive one.
            (square, (gain / GRAIN).round() * GRAIN + 0.0)
        };
        squares.map(gain).collect()
    }
}

impl Evaluator for Attention<'_> {
    fn root_value(&self) -> f64 {
        self.planner.heuristic.value(&self.positions[0])
    }

    fn appraise(&mut self, position: usize, threshold: f64, moves: &mut Vec<Appraisal>) {
        let position = self.positions[position];
        let gains = self.gains(&position, position.empty_squares().iter());
        let best = gains.iter().map(|&(_, gain)| gain).fold(f64::NEG_INFINITY, f64::max);
        for (square, gain) in gains.into_iter().filter(|(_, gain)| best - gain < threshold) {
            moves.push(Appraisal { gain, square, wins: position.after(square).winner().is_some() });
        }
    }

    fn play(&mut self, from: usize, square: Square, to: usize) {
        self.positions.truncate(to);
        self.positions.push(self.positions[from].after(square));
    }

    fn play_out(&mut self, position: usize) -> u32 {
        if self.positions[position].empty_squares().is_empty() {
            return 1;
        }
        let mut moves = Vec::new();
        self.appraise(position, f64::MIN_POSITIVE, &mut moves);
        if moves[0].wins {
            return 2;
        }
        self.play(position, moves[0].square, position + 1);
        2 - self.play_out(position + 1)
    }
}
