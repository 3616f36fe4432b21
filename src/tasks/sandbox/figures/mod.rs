//! What the report shows for each kind of result.

pub mod behaviour;
pub mod boards;
pub mod network;
pub mod search;
pub mod simulation;
pub mod strategies;
mod timing;

use super::stats::summary::Summary;
use data::{Frame, Keyed};
use draw::numbers::{counted, shown};
use draw::page::Page;
use stats::Interval;

const PAPER: &str = "Amir et al. (2022)";

/// Such as "18,869 placements of 685 participants".
fn sample<R>(rows: &[Keyed<R>], placements: fn(&R) -> usize, noun: &str) -> String {
    let people = stats::group_by(rows, |row| row.participant()).len();
    let placements = rows.iter().map(|row| placements(row)).sum();
    format!("{} of {}", counted(placements, "placement"), counted(people, noun))
}

fn say_bootstrap(page: &mut Page, settings: &serde_json::Value) {
    page.say(format!("Intervals (95%) come from {} bootstrap resamples.", shown(&settings["resamples"])));
}

/// A measure's estimates for each board, or else for each group.
fn estimates(table: &Frame<Summary>, measure: &str, by_board: bool) -> Vec<(String, Interval)> {
    let lines = table.iter().filter(|row| row.measure == measure).filter_map(|row| {
        let (own, other) = if by_board { (&row.board, &row.group) } else { (&row.group, &row.board) };
        let finite = row.interval().map(|number| if number.is_finite() { number } else { f64::NAN });
        (!own.is_empty() && other.is_empty()).then(|| (own.clone(), finite))
    });
    lines.collect()
}
