//! The parameters of the models that came after the five papers.

use super::variants::rate;
use super::{Effect, Parameter, Stage, W_CENTER};
use crate::Name;
use crate::bias::Cue;
use crate::feature::{Feature, Shape};
use crate::pattern::Pattern::{ConnectedTwo, Three, UnconnectedTwo};
use std::sync::{Arc, LazyLock};

/// Each player's first move is made with at most so many pieces on the board.
const OPENING: usize = 1;
const ALWAYS: usize = usize::MAX;

/// The prior follows the people of the generalization and learning experiments.
const fn bias(name: &str, feature: &'static LazyLock<Arc<Feature>>, median: f64, prior_sd: f64) -> Parameter {
    Parameter {
        name: Name::new(name),
        initial: [median - 0.4, median, median + 0.4],
        mode_starts: [median; 2],
        prior_median: median,
        prior_sd,
        reach: prior_sd,
        plausible: median - 1.5 * prior_sd..=median + 2.0 * prior_sd,
        // People with large pattern weights are hardly more biased than others.
        shares_scale: false,
        effect: Effect::Feature(feature),
        ..W_CENTER
    }
}

macro_rules! biases {
    ($($constant:ident: $name:literal, $shape:expr, $until_pieces:expr, $median:literal, $sd:literal;)*) => {$(
        pub const $constant: Parameter = {
            static FEATURE: LazyLock<Arc<Feature>> = LazyLock::new(|| Feature::at_root($name, $shape, $until_pieces));
            bias($name, &FEATURE, $median, $sd)
        };
    )*};
}

biases! {
    W_NEAR_LAST: "w_near_last", Shape::Cue(Cue::NearLastTwo), ALWAYS, 0.75, 0.4;
    W_ANSWER: "w_answer", Shape::Cue(Cue::Answer), ALWAYS, 1.1, 0.4;
    W_TOUCH: "w_touch", Shape::Cue(Cue::Touch), ALWAYS, 0.4, 0.5;
    W_IN_LINE: "w_in_line", Shape::Cue(Cue::InLine), ALWAYS, 0.65, 0.4;
    W_ROOM: "w_room", Shape::Cue(Cue::Room), ALWAYS, 0.4, 0.4;
    W_OFF_EDGE: "w_off_edge", Shape::Cue(Cue::OffEdge), ALWAYS, 0.95, 0.9;
    W_OPENING_CENTER: "w_opening_center", Shape::Cue(Cue::Center), OPENING, 0.5, 0.7;
    W_OPENING_CORNER: "w_opening_corner", Shape::Squares(vec!["corners".into()]), OPENING, 0.0, 0.7;
}

macro_rules! corners {
    ($($name:literal: $is_bottom:literal, $is_right:literal;)*) => {[$({
        const CUE: Cue = Cue::Corner { is_bottom: $is_bottom, is_right: $is_right };
        static FEATURE: LazyLock<Arc<Feature>> = LazyLock::new(|| Feature::at_root($name, Shape::Cue(CUE), 0));
        Parameter { bounds: 0.0..=10.0, initial: [0.0, 0.2, 1.0], plausible: 0.0..=5.0, ..bias($name, &FEATURE, 0.2, 0.9) }
    }),*]};
}

/// They count on the empty board only.
pub const CORNER_WEIGHTS: [Parameter; 4] = corners! {
    "w_top_left": false, false;
    "w_top_right": false, true;
    "w_bottom_left": true, false;
    "w_bottom_right": true, true;
};

const fn for_mover(name: &str, set: fn(&mut crate::Planner, f64)) -> Parameter {
    Parameter::weight_about_zero(name, Effect::Set(set))
}

pub const W_2CONN_MOVER: Parameter = for_mover("w_2conn_mover", |planner, extra| {
    planner.heuristic.mover_extras[ConnectedTwo as usize] = extra
});
pub const W_2UNCONN_MOVER: Parameter = for_mover("w_2unconn_mover", |planner, extra| {
    planner.heuristic.mover_extras[UnconnectedTwo as usize] = extra
});
pub const W_3_MOVER: Parameter = Parameter {
    bounds: -30.0..=30.0,
    initial: [-1.0, 1.0, 4.0],
    prior_sd: 1.4,
    reach: 1.0,
    plausible: -1.0..=8.0,
    ..for_mover("w_3_mover", |planner, extra| planner.heuristic.mover_extras[Three as usize] = extra)
};

/// [`W_3_MOVER`], with the bounds and the start of Kuperwajs, Schütt and Ma's program.
pub const W_DEFENSIVE: Parameter = Parameter {
    name: Name::new("w_defensive"),
    bounds: 0.0..=100.0,
    initial: [5.0, 10.0, 50.0],
    mode_starts: [10.0; 2],
    prior_median: 10.0,
    plausible: 5.0..=50.0,
    ..W_3_MOVER
};

pub const OVERLOOK_RATE: Parameter = Parameter {
    initial: [0.02, 0.05, 0.15],
    mode_starts: [0.05; 2],
    prior_median: 0.05,
    plausible: 0.0..=0.3,
    ..rate("overlook_rate", Stage::General, |planner, rate| planner.overlook_rate = rate)
};

/// Those that no built-in model has, and that a model file can free.
pub const SPARE: [Parameter; 2] = [W_2CONN_MOVER, W_2UNCONN_MOVER];
