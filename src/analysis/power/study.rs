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

    /// Plays a study, and gives the draws of an `effect` from one chain. Too few of them would make its interval too narrow.
    pub(super) fn sample(
        &self,
        regression: &Regression,
        setting: Setting,
        effect: impl Fn(&Draw, Seed) -> f64,
        seed: Seed,
    ) -> (Played, Vec<f64>) {
        const EFFECTIVE_DRAWS: f64 = 100.0;
        let moves = self.play(regression, setting, seed);
        let (study, seed) =
            (Study::new(regression, setting.prepared, |trial| moves[trial]), seed.named("chain"));
        let (hierarchy, warmup) =
            (&regression.hierarchy, Length::of(infer::Effort::Quick, regression).warmup);
        let (mut chain, mut values) = (Chain::new(hierarchy, seed), Vec::new());
        for length in (160..=1200).step_by(80) {
            while chain.draws.len() < length {
                chain.advance(hierarchy, &study.log_likelihood(), warmup, seed);
            }
            let new = chain.draws.iter().enumerate().skip(values.len());
            values.extend(new.map(|(at, draw)| effect(draw, seed.named("effect").nth(at as u64))));
            if Summary::of(&values, 1).ess >= EFFECTIVE_DRAWS {
                break;
            }
        }
        (moves, values)
    }

    /// Analyses a whole study as `effects` would, but with one chain, and with the surfaces of the truth.
    pub fn simulate(&self, size: Size, tested: &str, setting: Setting, seed: Seed) -> (Played, Summary) {
        let regression = self.plan.regression(size, self.population.regression.space);
        let population = Population::new(&regression, self.population.surfaces.clone());
        let at = effect_on(&population, tested).expect("the truth has it");
        let effect = |draw: &Draw, seed| population.derive(draw, Some(seed)).effects[at];
        let (moves, values) = self.sample(&regression, setting, effect, seed);
        (moves, Summary::of(&values, 1))
    }
}
