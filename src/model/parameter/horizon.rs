//! The parameters of the model `horizon`.
//!
//! The priors and the shared weights were fitted together, by empirical Bayes, to the people of the generalization
//! and learning experiments of van Opheusden et al. (2021). docs/horizon.md says how.

use super::{Effect, LAPSE_RATE, Parameter, Scale, Stage};
use crate::Name;
use crate::horizon::{Setting, Term};
use std::ops::RangeInclusive;

/// With a normal prior on `scale`. It is plausible within `spread` standard deviations of the median.
fn parameter(
    name: &str,
    effect: Effect,
    scale: Scale,
    [valid, bounds]: [RangeInclusive<f64>; 2],
    [prior_median, prior_sd, spread]: [f64; 3],
) -> Parameter {
    let off_by = |deviations: f64| scale.value(scale.coordinate(prior_median) + deviations * prior_sd);
    Parameter {
        name: Name::new(name),
        valid,
        bounds,
        initial: [off_by(-1.0), prior_median, off_by(1.0)],
        mode_starts: [prior_median; 2],
        scale,
        prior_median,
        prior_sd,
        reach: prior_sd,
        plausible: off_by(-spread)..=off_by(spread),
        shares_scale: false,
        effect,
        stage: Stage::General,
    }
}

/// A uniform range of this half-width has about the prior's variance.
const AS_THE_PRIOR: f64 = 1.7;
/// The two parameters that make the horizon then span the horizons that were fitted to people.
const AS_THE_HORIZONS: f64 = 2.0;

fn weight(&(name, term, median, sd): &(&str, Term, f64, f64)) -> Parameter {
    let (effect, scale) = (Effect::Horizon(Setting::Weight(term)), Scale::SignedLog { unit: 2.0 });
    parameter(name, effect, scale, [-1e6..=1e6, -100.0..=100.0], [median, sd, AS_THE_PRIOR])
}

/// Those that each person has.
pub fn personal() -> Vec<Parameter> {
    let odds = |name, setting, least, bounds, prior| {
        parameter(name, Effect::Horizon(setting), Scale::Log, [least..=1e9, bounds], prior)
    };
    let (share, rates) = (Effect::Horizon(Setting::AttackShare), 0.0..=1.0);
    let first = [
        odds("notice_odds", Setting::NoticeOdds, 0.0, 0.001..=1e4, [7.2, 0.68, AS_THE_HORIZONS]),
        odds("go_on_ratio", Setting::GoOnRatio, 0.0, 1e-4..=100.0, [0.108, 0.55, AS_THE_HORIZONS]),
        odds("attack_ratio", Setting::AttackRatio, 1e-9, 0.01..=100.0, [2.25, 0.45, AS_THE_PRIOR]),
        odds("dawdle_odds", Setting::DawdleOdds, 0.0, 1e-6..=1e4, [0.058, 1.8, AS_THE_PRIOR]),
        parameter(
            "attack_share",
            share,
            Scale::Logit,
            [rates.clone(), rates.clone()],
            [0.31, 0.73, AS_THE_PRIOR],
        ),
        // The heuristic leaves so little to lapses that the usual scale would crowd them against its end.
        parameter(
            &LAPSE_RATE.name,
            LAPSE_RATE.effect,
            Scale::Log,
            [rates, 1e-4..=1.0],
            [0.005, 1.0, AS_THE_PRIOR],
        ),
    ];
    first.into_iter().chain(PERSONAL_WEIGHTS.iter().map(weight)).collect()
}

/// Those that are held at their medians, unless a model file frees them.
pub fn shared() -> impl Iterator<Item = Parameter> {
    SHARED_WEIGHTS.iter().map(weight)
}

/// With the prior's median and standard deviation.
const PERSONAL_WEIGHTS: [(&str, Term, f64, f64); 14] = [
    ("w_make_three", Term::MakeThree, 4.67, 0.32),
    ("w_make_two", Term::MakeTwo, 1.58, 0.31),
    ("w_prepare_fork", Term::PrepareFork, 1.92, 0.83),
    ("w_line_up", Term::LineUp, 0.83, 0.49),
    ("w_stay_near", Term::StayNear, 0.62, 0.22),
    ("w_block_two", Term::BlockTwo, 0.24, 0.32),
    ("w_block_new_two", Term::BlockNewTwo, 1.08, 0.2),
    ("w_follow", Term::Follow, 0.74, 0.18),
    ("w_beside_opponent", Term::BesideOpponent, 0.12, 0.18),
    ("w_adjacent", Term::Adjacent, 0.21, 0.35),
    ("w_middle", Term::Middle, 1.5, 0.32),
    ("w_very_middle", Term::VeryMiddle, 0.8, 0.46),
    ("w_inside", Term::Inside, 0.45, 0.64),
    ("w_diagonal", Term::Diagonal, 0.76, 0.35),
];

const SHARED_WEIGHTS: [(&str, Term, f64, f64); 8] = [
    ("w_block_pair", Term::BlockPair, 2.32, 0.5),
    ("w_stop_run", Term::StopRun, 0.52, 0.5),
    ("w_three_and_block", Term::ThreeAndBlock, -1.18, 0.5),
    ("w_make_run", Term::MakeRun, 1.6, 0.5),
    ("w_early_block", Term::EarlyBlock, 1.63, 0.5),
    ("w_early_corner", Term::EarlyCorner, 1.86, 0.5),
    ("w_lasting_middle", Term::LastingMiddle, -0.69, 0.5),
    ("w_dead_square", Term::DeadSquare, -0.89, 0.5),
];
