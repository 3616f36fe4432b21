//! What an axis says of a parameter or a metric.

use super::axis::Axis;
use data::units::PARTICIPANT;

pub const NLL: &str = "NLL (nats a move)";

/// What stands over the panel of a parameter or a metric.
pub fn title(name: &str) -> String {
    let known = match name {
        "horizon_noticing" => "Noticing a line",
        "horizon_going_on" => "Going on one move further",
        "horizon_attack_lead" => "Attack minus defence",
        "horizon_attack" => "Horizon in attack",
        "horizon_defence" => "Horizon in defence",
        "prune_threshold" => "Pruning threshold",
        "stop_prob" => "Stopping probability",
        "w_center" => "Weight of the centre",
        "w_2conn" => "Weight of a connected two",
        "w_2unconn" => "Weight of a split two",
        "w_3" => "Weight of a three",
        "w_4" => "Weight of a four",
        "nll" => "Negative log-likelihood",
        _ => "",
    };
    match (known, name.strip_prefix("horizon_sees_"), name.strip_prefix("w_")) {
        ("", Some(length), _) => format!("Seeing a line of {length}"),
        ("", _, Some(feature)) => format!("Weight: {}", feature.replace('_', " ")),
        ("", ..) => capitalised(&name.replace('_', " ")),
        _ => known.into(),
    }
}

/// A name that is not known here labels its own axis.
pub fn unit(name: &str) -> &str {
    match name {
        "prune_threshold" => "Value (noise SDs)",
        "stop_prob" => "Probability an iteration",
        "lapse_rate" => "Probability a move",
        "iterations" => "Iterations a move",
        "branching" => "Children a node",
        "planning_depth"
        | "planning_depth_minus_1"
        | "depth_as_published"
        | "published_depth"
        | "mean_leaf_depth"
        | "depth" => "Depth (moves)",
        "horizon" | "horizon_attack" | "horizon_defence" | "horizon_attack_lead" => "Horizon (moves)",
        _ if name.starts_with("horizon_") => "Probability",
        "heuristic_quality" => "Correlation with true value",
        "tree_size" => "Nodes",
        "move_entropy" => "Entropy (nats)",
        "nll" | "test_nll" => NLL,
        "elo" => "Rating (Elo points)",
        "threat_made" | "threat_parried" => "Share of moves",
        "attack_share" => "Share of moves",
        _ if name.ends_with("_odds") => "Odds",
        _ if name.ends_with("_ratio") => "Ratio of odds",
        _ if name.starts_with("w_") => "Weight",
        _ if name.starts_with("drop_") || name.ends_with("drop_rate") => "Probability",
        _ if name.ends_with("_scale") => "Ratio",
        _ if name.starts_with("distance_") => "Distance (squares)",
        _ if name.ends_with("_neighbors") => "Pieces",
        _ => name,
    }
}

pub fn is_logarithmic(name: &str) -> bool {
    ["prune_threshold", "stop_prob", "lapse_rate", "iterations", "tree_size"].contains(&name)
        || ["_scale", "_odds", "_ratio"].iter().any(|end| name.ends_with(end))
}

/// The label follows `prefix`, as in "True weight".
pub fn axis(prefix: &str, name: &str) -> Axis {
    let label = match unit(name) {
        unit if prefix.is_empty() => unit.into(),
        unit if unit == name || unit == NLL => format!("{prefix} {unit}"),
        unit => format!("{prefix} {}{}", unit[..1].to_lowercase(), &unit[1..]),
    };
    if is_logarithmic(name) { Axis::log(&label) } else { Axis::linear(&label) }
}

/// What a row with these keys is called.
pub fn noun(keys: &[String]) -> &'static str {
    match keys {
        [key] if key.eq_ignore_ascii_case(PARTICIPANT) => PARTICIPANT,
        _ => "unit",
    }
}

pub fn capitalised(text: &str) -> String {
    let mut marks = text.chars();
    marks.next().into_iter().flat_map(char::to_uppercase).chain(marks).collect()
}
