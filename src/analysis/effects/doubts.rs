//! What, other than a true effect, could lie behind an estimate.

use super::checks::Checked;
use super::sampling::{Posterior, Summary};
use crate::lookahead::{LEAST_FORCING, is_of_horizon};
use game::Observation;
use infer::engine::length::Convergence;
use infer::population::regression::Regression;
use model::horizon::Tactic;
use optimize::hierarchy::Coefficient;
use stats::{Estimate, Interval, standard_deviation};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Doubt {
    ChainsDisagree,
    Borderline,
    PeopleIgnored,
    PeopleDiffer,
    LeftOut,
    AtBound,
    EmulatorShifts,
    EmulatorIsOff,
    OutsideTraining,
    NoBetterThanChance,
    TooFewForcing,
}

impl Doubt {
    /// Its title; and what it means, with what to do.
    pub fn words(self) -> [&'static str; 2] {
        match self {
            Self::ChainsDisagree => [
                "chains disagree",
                "the effect has not converged within the work allowed, so another --seed may give another result; raise --effort",
            ],
            Self::Borderline => [
                "borderline",
                "the interval ends so near 0 that another --seed may put 0 on its other side; report p_sign, or raise --effort",
            ],
            Self::PeopleIgnored => [
                "people are taken to be alike",
                "a formula has no random intercept, so intervals are too narrow; add + (1 | participant)",
            ],
            Self::PeopleDiffer => [
                "people differ in this effect",
                "they differ more than the formula allows, so report wide_lo and wide_hi as the interval, or add a random slope, as in (1 + x | participant)",
            ],
            Self::LeftOut => [
                "other parameters lack this term",
                "a change in those would show up here, even with the wrong sign; give the term to `all`",
            ],
            Self::AtBound => [
                "people pile up at a bound",
                "the bound may hide a change, or pass it to other parameters; see whether the result stands with a wider --bound",
            ],
            Self::EmulatorShifts => [
                "the emulator's error could be the cause",
                "on moves from real searches the emulator shifts this effect by emulator_shift, which is enough to matter; do not rest a conclusion on it",
            ],
            Self::EmulatorIsOff => [
                "the emulator disagrees with real searches",
                "the posterior may be wrong; train a better emulator with `planfit emulate`, or compare with `planfit fit --optimizer scoring`",
            ],
            Self::OutsideTraining => [
                "outside the emulator's training",
                "many people lie where the emulator has seen few examples, so the posterior may be wrong; do not rest a conclusion on it",
            ],
            Self::TooFewForcing => crate::lookahead::TOO_FEW_FORCING,
            Self::NoBetterThanChance => [
                "no better than chance",
                "the parameters mean nothing; check that the moves were read the right way up",
            ],
        }
    }
}

/// An effect, and the reasons not to trust it.
pub struct Finding {
    pub summary: Summary,
    /// If people differ in the effect, and the formula does not let them: the interval that allows for it.
    pub widened: Option<Interval>,
    /// How far the emulator's error moves the estimate.
    pub emulator_shift: Estimate,
    pub doubts: Vec<Doubt>,
}

/// Of the people's draws.
const MOST_SHARE: f64 = 0.25;
/// So many standard errors are no accident.
const CLEAR: f64 = 3.0;

/// The linear predictors of every cell in some of the draws.
fn points(posterior: &Posterior) -> Vec<Vec<f64>> {
    const POINTS: usize = 20_000;
    let regression = posterior.population.regression;
    let cells = &regression.design.cells;
    let snapshots =
        posterior.snapshots.iter().step_by((posterior.snapshots.len() * cells.len()).div_ceil(POINTS));
    snapshots.flat_map(|at| cells.iter().map(|cell| regression.point(cell, at))).collect()
}

fn are_many<T>(all: &[T], test: impl Fn(&T) -> bool) -> bool {
    all.iter().filter(|own| test(own)).count() as f64 > MOST_SHARE * all.len() as f64
}

/// Those that concern every effect.
pub fn of_whole(posterior: &Posterior, checked: &Checked) -> Vec<Doubt> {
    const MOST_NLL_ERROR: f64 = 0.05;
    let regression @ Regression { space, design, links, .. } = posterior.population.regression;
    let is_outside = |point: &Vec<f64>| {
        space
            .emulated()
            .is_some_and(|own| own.is_outside(&space.values(&regression.coordinates(point.clone()))))
    };
    let has_intercept = |axis| design.random.contains(&Coefficient { axis, column: 0 });
    let ((real, emulated), chance) = (checked.nll(), likelihood::chance_nll(checked.observed.observations));
    let divergence = space.emulated().map_or(0.0, |own| own.divergence);
    let doubts = [
        (design.people.len() > 1 && !(0..links.len()).all(has_intercept), Doubt::PeopleIgnored),
        (
            divergence > infer::emulators::WORST_DIVERGENCE
                || (real.value - emulated).abs() > MOST_NLL_ERROR + CLEAR * real.se,
            Doubt::EmulatorIsOff,
        ),
        (are_many(&points(posterior), is_outside), Doubt::OutsideTraining),
        (emulated > chance - MOST_NLL_ERROR, Doubt::NoBetterThanChance),
    ];
    doubts.into_iter().filter_map(|(applies, doubt)| applies.then_some(doubt)).collect()
}

/// By effect.
pub fn findings(posterior: &Posterior, checked: &Checked, convergence: Convergence) -> Vec<Finding> {
    /// A smaller widening does not matter.
    const WIDER: f64 = 1.15;
    /// The standard error of an end of a 95% interval, as a multiple of that of the mean.
    const ERROR_OF_END: f64 = 2.67;
    let (population, points) = (&posterior.population, points(posterior));
    let Regression { design, links, space, .. } = population.regression;
    let piles_up = |(axis, (_, parameter)): (usize, (usize, &model::Parameter))| {
        let ends = if parameter.levels_off_at(*parameter.bounds.end()) { 0..1 } else { 0..2 };
        ends.into_iter().any(|end| are_many(&points, |point| links[axis].is_at(end, point[axis])))
    };
    let (piled, names) = (Vec::from_iter(space.free().enumerate().map(piles_up)), population.names());
    let is_forcing = |own: &&Observation| Tactic::of(&own.position, own.offered).is_some();
    let forcing = checked.observed.observations.iter().filter(is_forcing).take(LEAST_FORCING).count();
    let (of_people, of_replicates) = (posterior.scores(), checked.pulls());
    let finding = |effect: usize| {
        let (own, summary) = (&population.effects[effect], posterior.summary(effect));
        let (value, margin, deviation) = (summary.interval.value, summary.margin(), summary.deviation);
        let shift = match space.emulated() {
            Some(_) => Estimate::mean(posterior.responses(effect, &of_replicates)),
            None => Estimate { value: 0.0, se: 0.0 },
        };
        let (is_slope, is_found) = (own.column > 0, own.column > 0 && margin > 0.0);
        // The sandwich estimate: the spread of the effect over samples of people, whatever the formula says of them.
        let people = of_people.len() as f64;
        let across = standard_deviation(&posterior.responses(effect, &of_people)) * people.sqrt();
        let lacks = |list: &[Coefficient]| {
            (0..links.len()).any(|axis| !list.contains(&Coefficient { axis, column: own.column }))
        };
        let lacks_slope = is_slope && design.varies_within_people(own.column) && lacks(&design.random);
        let widened = (lacks_slope && people > 2.0 && across > WIDER * deviation).then(|| {
            let Interval { low, high, .. } = Estimate { value, se: across }.t_interval(people - 1.0);
            Interval::new(value, [low.min(summary.interval.low), high.max(summary.interval.high)])
        });
        let axis = match names[own.quantity] {
            "planning_depth" => space.limit().map(|(axis, _)| axis),
            _ => (own.quantity < links.len()).then_some(own.quantity),
        };
        let matters = shift.value.abs() > deviation || is_found && shift.value * value.signum() > margin;
        let doubts = [
            (forcing < LEAST_FORCING && is_of_horizon(names[own.quantity]), Doubt::TooFewForcing),
            (!convergence.holds(summary.r_hat, summary.ess), Doubt::ChainsDisagree),
            (
                is_slope && margin.abs() < 2.0 * ERROR_OF_END * deviation / summary.ess.sqrt(),
                Doubt::Borderline,
            ),
            (widened.is_some(), Doubt::PeopleDiffer),
            (is_slope && lacks(&design.fixed), Doubt::LeftOut),
            (axis.is_some_and(|axis| piled[axis]), Doubt::AtBound),
            (is_slope && matters && shift.value.abs() > CLEAR * shift.se, Doubt::EmulatorShifts),
        ];
        let doubts = doubts.into_iter().filter_map(|(applies, doubt)| applies.then_some(doubt)).collect();
        Finding { summary, widened, emulator_shift: shift, doubts }
    };
    (0..population.effects.len()).map(finding).collect()
}
