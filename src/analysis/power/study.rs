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

pub(super) const FEWEST_DRAWS: usize = 160;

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

    /// Analyses a whole study as `effects` would, but with one chain, and with the surfaces of the truth. The chain runs on
    /// up to the `most_draws`, since too few effective ones would make the interval too narrow.
    pub(super) fn analyse(
        &self,
        regression: &Regression,
        (tested, most_draws): (&str, usize),
        setting: Setting,
        seed: Seed,
    ) -> (Played, Vec<Draw>, Summary) {
        const EFFECTIVE_DRAWS: f64 = 100.0;
        let moves = self.play(regression, setting, seed);
        let (study, seed) =
            (Study::new(regression, setting.prepared, |trial| moves[trial]), seed.named("chain"));
        let population = Population::new(regression, self.population.surfaces.clone());
        let effect = effect_on(&population, tested).expect("the truth has it");
        let (hierarchy, warmup) =
            (&regression.hierarchy, Length::of(infer::Effort::Quick, regression).warmup);
        let (mut chain, mut values) = (Chain::new(hierarchy, seed), Vec::new());
        for length in (FEWEST_DRAWS..=most_draws).step_by(FEWEST_DRAWS / 2) {
            while chain.draws.len() < length {
                chain.advance(hierarchy, &study.log_likelihood(), warmup, seed);
            }
            let new = chain.draws.iter().enumerate().skip(values.len());
            values.extend(new.map(|(at, draw)| {
                population.derive(draw, Some(seed.named("effect").nth(at as u64))).effects[effect]
            }));
            if Summary::of(&values, 1).ess >= EFFECTIVE_DRAWS {
                break;
            }
        }
        (moves, chain.draws, Summary::of(&values, 1))
    }

    pub fn simulate(&self, size: Size, tested: &str, setting: Setting, seed: Seed) -> (Played, Summary) {
        const MOST_DRAWS: usize = 1200;
        let regression = self.plan.regression(size, self.population.regression.space);
        let (moves, _, summary) = self.analyse(&regression, (tested, MOST_DRAWS), setting, seed);
        (moves, summary)
    }
}
