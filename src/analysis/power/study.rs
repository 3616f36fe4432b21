//! Whole studies: played by the true model, and analysed.

use super::plan::Size;
use super::truth::{Truth, effect_on};
use crate::effects::population::Population;
use crate::effects::sampling::Summary;
use crate::metrics::Probes;
use game::Square;
use infer::engine::hierarchy::{Prepared, Study, played};
use infer::engine::length::Length;
use infer::population::design::Cell;
use infer::population::regression::Regression;
use likelihood::Question;
use optimize::hierarchy::{Chain, Draw};
use stats::Seed;

#[derive(Clone, Copy)]
pub struct Setting<'a> {
    /// Where people move.
    pub boards: &'a [Question],
    pub prepared: &'a Prepared,
    pub probes: &'a Probes,
}

/// By trial, the index of its board and the true model's move.
type Played = Vec<(usize, Square)>;

impl Truth<'_> {
    pub(super) fn point_of(&self, cell: &Cell, seed: Seed) -> Vec<f64> {
        self.point(cell.raw[1], seed.named("people").nth(cell.person as u64))
    }

    /// Each cell begins elsewhere in the boards.
    pub(super) fn play(
        &self,
        regression: &Regression,
        Setting { boards, .. }: Setting,
        seed: Seed,
    ) -> Played {
        let mut asked = Vec::new();
        for cell in &regression.design.cells {
            let start = seed.named("start").nth(asked.len() as u64).bits() as usize % boards.len();
            asked.extend((0..boards.len()).cycle().skip(start).take(cell.trials.len()));
        }
        let point = |cell: &Cell| self.point_of(cell, seed);
        let played = played(regression, |trial| boards[asked[trial]], point, seed.named("moves"));
        asked.into_iter().zip(played).collect()
    }

    /// Plays a study, and gives so many draws of one chain.
    pub(super) fn sample(
        &self,
        regression: &Regression,
        setting: Setting,
        draws: usize,
        seed: Seed,
    ) -> (Played, Vec<Draw>) {
        let moves = self.play(regression, setting, seed);
        let (study, seed) =
            (Study::new(regression, setting.prepared, |trial| moves[trial]), seed.named("chain"));
        let (mut chain, length) =
            (Chain::new(&regression.hierarchy, seed), Length::of(infer::Effort::Quick, regression));
        while chain.draws.len() < draws {
            chain.advance(&regression.hierarchy, &study.log_likelihood(), length.warmup, seed);
        }
        (moves, chain.draws)
    }

    /// Analyses a whole study as `effects` would, but with one chain, and with the surfaces of the truth.
    pub fn simulate(&self, size: Size, tested: &str, setting: Setting, seed: Seed) -> (Played, Summary) {
        const DRAWS: usize = 160;
        let regression = self.plan.regression(size, self.population.regression.space);
        let (moves, draws) = self.sample(&regression, setting, DRAWS, seed);
        let population = Population::new(&regression, self.population.surfaces.clone());
        let effect = effect_on(&population, tested).expect("the truth has it");
        let derived = population.derive_all(&Vec::from_iter(&draws), seed.named("surfaces"));
        let values = Vec::from_iter(derived.iter().map(|own| own.effects[effect]));
        (moves, Summary::of(&values, 1))
    }
}
