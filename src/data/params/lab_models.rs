//! The paper's 22 models as the lab keeps their fits: its names for them, and the order of their numbers.

use crate::cell::column_key;

/// The order of the main model's numbers.
pub const SHORT_FORM: [&str; 10] = [
    "prune_threshold",
    "stop_prob",
    "drop_rate",
    "lapse_rate",
    "passive_scale",
    "w_center",
    "w_2conn",
    "w_2unconn",
    "w_3",
    "w_4",
];
pub const INVERSE_ITERATIONS: &str = "inverse_iteration_number";
/// It multiplies the authors' optimal weights, which are not ours. So it is no `weight_scale`.
pub const PUBLISHED_MULTIPLIER: &str = "published_multiplier";

type Names = &'static [&'static str];

/// Our name, theirs, the numbers of `main` that it lacks, and the place and names of its own.
const MODELS: [(&str, &str, Names, usize, Names); 22] = [
    ("main", "Main model", &[], 0, &[]),
    ("no-center", "No center", &["w_center"], 0, &[]),
    ("no-2conn", "No connected 2-in-a-row", &["w_2conn"], 0, &[]),
    ("no-2unconn", "No unconnected 2-in-a-row", &["w_2unconn"], 0, &[]),
    ("no-3", "No 3-in-a-row", &["w_3"], 0, &[]),
    ("no-4", "No 4-in-a-row", &["w_4"], 0, &[]),
    ("no-drop", "No feature drop", &["drop_rate"], 0, &[]),
    ("no-scale", "No active scaling", &["passive_scale"], 0, &[]),
    ("no-noise", "No value noise", &[], 0, &[]),
    ("no-pruning", "No pruning", &["prune_threshold"], 0, &[]),
    ("no-tree", "No tree", &["prune_threshold", "stop_prob"], 0, &[]),
    ("fixed-iterations", "Fixed iterations", &["stop_prob"], 1, &[INVERSE_ITERATIONS]),
    ("fixed-depth", "Fixed depth", &["stop_prob"], 1, &["depth"]),
    ("fixed-branching", "Fixed branching", &["prune_threshold"], 0, &["branching"]),
    ("tile-drop", "Tile dropping", &["drop_rate"], 2, &["tile_drop_rate"]),
    ("optimal-weights", "Optimal weights", SHORT_FORM.split_at(4).1, 4, &[PUBLISHED_MULTIPLIER]),
    ("mcts", "MCTS", &["prune_threshold"], 3, &["exploration"]),
    ("orientation-weights", "Orientation-dependent weights", &[], 4, &["vertical_scale", "diagonal_scale"]),
    ("orientation-drop", "Orientation-dependent dropping", &["drop_rate"], 9, DROPS_BY_DIRECTION),
    ("type-drop", "Type-dependent dropping", &["drop_rate"], 9, DROPS_BY_PATTERN),
    ("triangle", "Triangle", &[], 10, &["w_triangle"]),
    ("opponent-scale", "Opponent scaling", &[], 4, &["opponent_scale"]),
];
const DROPS_BY_DIRECTION: Names = &["drop_horizontal", "drop_vertical", "drop_diagonal"];
const DROPS_BY_PATTERN: Names = &["drop_2conn", "drop_2unconn", "drop_3", "drop_4"];

pub fn columns_of(model: &str) -> Option<Vec<&'static str>> {
    let &(_, _, lacks, place, own) = MODELS.iter().find(|(name, ..)| *name == model)?;
    let mut columns = Vec::from_iter(SHORT_FORM.into_iter().filter(|name| !lacks.contains(name)));
    columns.splice(place..place, own.iter().copied());
    Some(columns)
}

pub fn our_name(theirs: &str) -> Option<&'static str> {
    MODELS.iter().find(|(_, name, ..)| column_key(name) == column_key(theirs)).map(|&(ours, ..)| ours)
}
