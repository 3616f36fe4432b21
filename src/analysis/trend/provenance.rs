//! What the inputs say of their own values: which runs made them, and what those warned of.

use super::scale::fitted_scale;
use super::sources::Sources;
use data::text::printable;
use data::{Frame, Table, is_missing};
use infer::Warning;
use stats::group_by;
use std::collections::BTreeSet;

data::columns! {
    /// A run behind the values.
    pub struct Source { command: String, seed: u64 }
    pub struct Doubt { warning: String }
}

data::tables! {
    /// Folders of planfit 0.1.0 have neither table.
    #[derive(Default)]
    pub struct Provenance { sources: Option<Frame<Source>>, warnings: Option<Frame<Doubt>> }
}

/// The parameters on which a metric mostly rests, if it is computed from a fit.
fn parameters_behind(metric: &str) -> &'static [&'static str] {
    match metric {
        "planning_depth" | "planning_depth_minus_1" | "depth_as_published" => {
            &["stop_prob", "prune_threshold"]
        }
        "heuristic_quality" => &["w_center", "w_2conn", "w_2unconn", "w_3"],
        _ => &[],
    }
}

/// Whether the values are estimates from fits of a model, whose errors `trend` does not see.
pub fn is_fitted(metric: &str) -> bool {
    crate::lookahead::is_of_horizon(metric)
        || !parameters_behind(metric).is_empty()
        || fitted_scale(metric).is_some()
}

/// Sums up the column `warnings` in every table of each input that gives one of the metrics.
pub fn carried_warnings(sources: &Sources, metrics: &[String]) -> Vec<String> {
    let gives_metric = |table: &Table| metrics.iter().any(|metric| table.column(metric).is_some());
    let inputs = sources.inputs.iter().filter(|tables| tables.iter().any(gives_metric));
    inputs.flatten().flat_map(|table| warnings_of(table, sources.model, metrics)).collect()
}

fn warnings_of(table: &Table, model: Option<&str>, metrics: &[String]) -> Vec<String> {
    let Some(column) = table.column("warnings") else { return Vec::new() };
    let chosen = table.column("model").zip(model);
    let rows = table.rows().filter(|row| chosen.is_none_or(|(column, model)| row.key(column) == model));
    let cells: Vec<&str> = rows.map(|row| row.text(column)).collect();
    let behind = metrics.iter().flat_map(|metric| parameters_behind(metric)).copied();
    let tested: BTreeSet<&str> = metrics.iter().map(String::as_str).chain(behind).collect();
    let mut found = Vec::new();
    for text in cells.iter().flat_map(|cell| cell.split("; ")).filter(|text| !is_missing(text)) {
        match Warning::parse(text).first() {
            // One that names parameters matters only where they, or metrics that rest on them, are tested.
            Some(warning) if !warning.mark().is_empty() => {
                let concerned = tested.iter().filter(|name| warning.concerns(name));
                found.extend(concerned.map(|name| format!("{}: {name}", warning.title())));
            }
            _ => found.push(printable(text)),
        }
    }
    let sentence = |(text, times): (&String, Vec<_>)| {
        let (file, count, rows) = (table.origin(), times.len(), cells.len());
        format!("{file}: {count} of {rows} fits carry the warning \"{text}\"")
    };
    group_by(&found, |text| *text).into_iter().map(sentence).collect()
}
