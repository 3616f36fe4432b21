//! The lab's names for columns of parameters.

use super::lab_models::{INVERSE_ITERATIONS, PUBLISHED_MULTIPLIER, our_name};
use super::long_form::DIGITS;
use super::table::ParameterTable;
use crate::error::DataError;
use crate::table::Table;
use crate::text::rounded;

/// In the paper's released fits. Their "active" constant multiplies the player who is not to move.
const PUBLISHED: &[(&str, &str)] = &[
    ("pruning threshold", "prune_threshold"),
    ("stopping probability", "stop_prob"),
    ("feature drop rate", "drop_rate"),
    ("lapse rate", "lapse_rate"),
    ("active scaling constant", "passive_scale"),
    ("center weight", "w_center"),
    ("connected 2-in-a-row weight", "w_2conn"),
    ("unconnected 2-in-a-row weight", "w_2unconn"),
    ("3-in-a-row weight", "w_3"),
    ("4-in-a-row weight", "w_4"),
    ("branching factor", "branching"),
    ("tile drop rate", "tile_drop_rate"),
    ("exploration constant", "exploration"),
    ("horizontal-vertical scaling", "vertical_scale"),
    ("horizontal-diagonal scaling", "diagonal_scale"),
    ("horizontal feature drop rate", "drop_horizontal"),
    ("vertical feature drop rate", "drop_vertical"),
    ("diagonal feature drop rate", "drop_diagonal"),
    ("connected 2-in-a-row drop rate", "drop_2conn"),
    ("unconnected 2-in-a-row drop rate", "drop_2unconn"),
    ("3-in-a-row drop rate", "drop_3"),
    ("4-in-a-row drop rate", "drop_4"),
    ("triangle weight", "w_triangle"),
    ("opponent scaling constant", "opponent_scale"),
    ("log-likelihood", "test_nll"),
    ("cross-validation group", "fold"),
    ("session number", "session"),
    ("time limit", "time_limit"),
];

/// In the lab's package ninarow.
pub const NINAROW: &[(&str, &str)] = &[
    ("pruning_threshold", "prune_threshold"),
    ("stopping_prob", "stop_prob"),
    ("feature_drop", "drop_rate"),
    ("lapse_rate", "lapse_rate"),
    ("opp_scale", "passive_scale"),
    ("center_weight", "w_center"),
    ("2IAR_CON", "w_2conn"),
    ("2IAR_DIS", "w_2unconn"),
    ("3IAR", "w_3"),
    ("4IAR", "w_4"),
];

/// A table that has our names already stays as it is.
pub fn translate(mut table: Table) -> Result<ParameterTable, DataError> {
    let has = |name| table.column(name).is_some();
    let is_published = has("active scaling constant") || has("3-in-a-row weight");
    let names = if is_published {
        PUBLISHED
    } else if has("2IAR_CON") {
        NINAROW
    } else {
        &[]
    };
    let is_optimal = |at| table.rows().all(|row| our_name(row.text(at)) == Some("optimal-weights"));
    if is_published && table.column("model").is_some_and(is_optimal) {
        table.rename("active scaling constant", PUBLISHED_MULTIPLIER);
    }
    names.iter().for_each(|(theirs, ours)| table.rename(theirs, ours));
    if let Some(at) = table.column("model").filter(|_| is_published) {
        for (_, cells) in &mut table.rows {
            cells[at] = our_name(&cells[at]).unwrap_or(&cells[at]).to_owned();
        }
    }
    if let Some(at) = table.column(INVERSE_ITERATIONS).filter(|_| table.column("iterations").is_none()) {
        let inverses: Vec<_> = table.rows().map(|row| row.number(at)).collect::<Result<_, _>>()?;
        for ((_, cells), inverse) in table.rows.iter_mut().zip(inverses) {
            // The model, too, takes the whole part.
            cells[at] = inverse
                .map(|inverse| rounded(inverse.recip(), DIGITS).floor().to_string())
                .unwrap_or_default();
        }
        table.rename(INVERSE_ITERATIONS, "iterations");
    }
    Ok(ParameterTable { table, assumes_main: false, is_from_lab: is_published })
}
