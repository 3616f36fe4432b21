//! How far one unit looks ahead: its horizon, and how often it wins or avoids a loss by the length of the line.

use game::Observation;
use model::horizon::{Measures, Tactic};
use model::{Planner, Sampler};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use stats::{Interval, Seed, group_by, mean, quantiles};

pub const HORIZON: &str = "horizon";

/// A column's name, and its value.
pub type Measure = (&'static str, fn(&Measures) -> f64);

pub const MEASURES: [Measure; 10] = [
    (HORIZON, |own| own.horizon),
    ("horizon_noticing", |own| own.noticing),
    ("horizon_going_on", |own| own.going_on),
    ("horizon_attack_lead", |own| own.attack - own.defence),
    ("horizon_attack", |own| own.attack),
    ("horizon_defence", |own| own.defence),
    ("horizon_sees_1", |own| own.sees[0]),
    ("horizon_sees_2", |own| own.sees[1]),
    ("horizon_sees_3", |own| own.sees[2]),
    ("horizon_sees_4", |own| own.sees[3]),
];

/// Those whose effects are tested. The others follow from them.
pub const TESTED: &[Measure] = MEASURES.split_at(4).0;

pub fn is_of_horizon(name: &str) -> bool {
    MEASURES.iter().any(|(own, _)| *own == name)
}

/// With fewer positions in which a forcing line can be won or avoided, a horizon would be mostly the prior's.
pub const LEAST_FORCING: usize = 15;

/// The warning, and what to do.
pub const TOO_FEW_FORCING: [&str; 2] = [
    "too few forcing positions for a horizon",
    "it is left blank, since under 15 of the moves could win or avoid a loss by force; use more moves for each fit, \
     or puzzles from `planfit design --model horizon`",
];

/// By planner; empty unless they have a horizon.
pub fn measures(planners: &[Planner]) -> Vec<Measures> {
    planners.iter().filter_map(Measures::of).collect()
}

/// The mean over draws, and their central 90%. A single draw has no interval.
pub fn summary(draws: &[Measures], (_, value): Measure) -> Interval {
    let values = Vec::from_iter(draws.iter().map(value));
    let ends = if values.len() > 1 { quantiles(values.iter().copied(), [0.05, 0.95]) } else { [f64::NAN; 2] };
    Interval::new(mean(&values), ends)
}

/// The positions of one kind whose shortest line has one length.
#[derive(Clone, Serialize, Deserialize)]
pub struct Tactics {
    pub kind: String,
    pub length: usize,
    pub count: usize,
    /// The shares of right moves.
    pub people: f64,
    pub predicted: f64,
}

/// The average of the `planners` predicts the moves. Without any, nothing is predicted.
pub fn tactics(observations: &[Observation], planners: &[Planner], seed: Seed) -> Vec<Tactics> {
    const SEARCHES: u64 = 20;
    const MOST_DRAWS: usize = 25;
    let some = Vec::from_iter(planners.iter().step_by(planners.len().div_ceil(MOST_DRAWS).max(1)).cloned());
    let judge = |(at, Observation { position, played, offered }): (usize, &Observation)| {
        let seed = seed.nth(at as u64);
        let tactic = Tactic::of(position, *offered)?;
        let searched = || {
            Sampler::offering(position, *offered, |sampler| {
                let choose =
                    |seed: Seed| sampler.choose(&planners[seed.bits() as usize % planners.len()], seed).0;
                let moves = (0..SEARCHES).map(|search| seed.nth(search)).map(choose);
                moves.filter(|&square| tactic.right.contains(square)).count() as f64 / SEARCHES as f64
            })
        };
        let summed = |by_square: Vec<f64>| tactic.right.iter().map(|square| by_square[square.index()]).sum();
        let predicted = match planners {
            [] => f64::NAN,
            _ => Planner::mean_probabilities(&some, position, *offered).map_or_else(searched, summed),
        };
        Some(((tactic.kind, tactic.length), [f64::from(tactic.right.contains(*played)), predicted]))
    };
    let judged: Vec<_> = observations.par_iter().enumerate().filter_map(judge).collect();
    let mut groups = group_by(judged, |&(class, _)| class);
    groups.sort_by_key(|&(class, _)| class);
    let row = |((kind, length), own): ((model::horizon::TacticKind, _), Vec<(_, [f64; 2])>)| {
        let [people, predicted] =
            [0, 1].map(|side| mean(&Vec::from_iter(own.iter().map(|(_, both)| both[side]))));
        Tactics { kind: kind.name().into(), length, count: own.len(), people, predicted }
    };
    groups.into_iter().map(row).collect()
}
