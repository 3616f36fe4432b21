//! True against fitted: parameters, and models.

use super::{copy_table, warnings};
use crate::methods::{self, say};
use crate::source::{Record, Results, Run};
use anyhow::Result;
use draw::figure::Figure;
use draw::glossary::axis;
use draw::matrix::matrix;
use draw::numbers::{counted, fixed};
use draw::page::Page;
use draw::palette::SKY;
use draw::plot::Plot;
use draw::style::Style;
use draw::svg::Paint;
use stats::group_by;
use std::collections::HashMap;

/// With more players, the intervals would hide the dots.
const MOST_WITH_INTERVALS: usize = 50;

pub fn fill(page: &mut Page, run: &Run) -> Result<()> {
    let confusion = run.optional("confusion.csv")?;
    let people = counted(run.settings()["people"].as_u64().unwrap_or(0) as usize, "player");
    let source = match &confusion {
        Some(table) => format!("each of {}", methods::models(&names(table, "true_model")?)),
        None => methods::model(run.settings()),
    };
    page.subtitle =
        format!("Simulated: {people}{}", if confusion.is_some() { " from each model" } else { "" });
    say(
        page,
        format!(
            "We simulated {people} with known parameters from {source}, on the positions of the log, and \
             fitted their moves."
        ),
    );
    methods::fitting(page, run);
    if let Some(params) = run.optional("params.csv")? {
        warnings::of_rows(page, &params)?;
    }
    if let Some(confusion) = &confusion {
        show_confusion(page, confusion)?;
        if !run.has("recovery.csv") {
            return Ok(());
        }
    }
    show_parameters(page, run)
}

fn names<'a>(table: &'a Results, column: &str) -> Result<Vec<&'a str>> {
    Ok(table.groups(column)?.into_iter().map(|(name, _)| name).collect())
}

fn show_confusion(page: &mut Page, table: &Results) -> Result<()> {
    let (truths, mut fitted) = (names(table, "true_model")?, names(table, "fitted_model")?);
    // In the order of the rows, so that successes lie on the diagonal.
    fitted.sort_by_key(|name| truths.iter().position(|truth| truth == name).unwrap_or(usize::MAX));
    let cell = |row: Record<'_>| {
        Ok(((row.text("true_model")?.to_owned(), row.text("fitted_model")?.to_owned()), row.number("share")?))
    };
    let shares: HashMap<_, _> = table.rows().into_iter().map(cell).collect::<Result<_>>()?;
    let share = |row: usize, col: usize| {
        shares.get(&(truths[row].into(), fitted[col].into())).copied().unwrap_or(0.0)
    };
    let panel = matrix(("True model", &truths), ("Best model (% of players)", &fitted), share);
    let caption = "How often each model came out best, in percent of the players that a row’s model \
                   simulated. Models that can be told apart fill the diagonal.";
    page.section("Model recovery");
    page.figure(Figure::new("confusion", vec![panel], caption));
    Ok(())
}

fn show_parameters(page: &mut Page, run: &Run) -> Result<()> {
    let (values, summary) = (run.table("recovery.csv")?, run.table("summary.csv")?);
    let summaries = summary.rows();
    page.section("Parameter recovery");
    for (model, rows) in group_by(values.rows(), |row| row.label("model")) {
        let mut panels = Vec::new();
        let with_intervals = group_by(&rows, |row| row.participant()).len() <= MOST_WITH_INTERVALS;
        for (name, rows) in group_by(rows, |row| row.label("parameter")) {
            let point = |row: &Record| Ok((row.number("truth")?, row.estimate("estimate", "lo", "hi")?));
            let points: Vec<_> = rows.iter().map(point).collect::<Result<_>>()?;
            let own =
                summaries.iter().find(|row| row.label("parameter") == name && row.label("model") == model);
            let correlation = own.map(|row| row.number("correlation")).transpose()?.filter(|r| !r.is_nan());
            let title = correlation.map_or(name.into(), |r| format!("{name}, r = {}", fixed(r, 2)));
            let bars = points.iter().map(|&(truth, fitted)| [[truth, fitted.low], [truth, fitted.high]]);
            let plot = Plot::new(&title, axis("True", name), axis("Fitted", name))
                .lines(bars.filter(|_| with_intervals), Paint::stroke(SKY, 0.8).faded(0.6))
                .diagonal()
                .series(points.iter().map(|&(truth, fitted)| [truth, fitted.value]), Style::ESTIMATE);
            panels.push(plot.draw());
        }
        let caption = format!(
            "True against fitted values{}{model}. A dot is one simulated player{}; the dashed line is \
             perfect recovery. r is the correlation on the scale on which the parameter is fitted.",
            if model.is_empty() { "" } else { " of the model " },
            if with_intervals { ", with a 90% interval" } else { "" },
        );
        page.figure(Figure::new(format!("recovery {model}").trim(), panels, &caption));
    }
    copy_table(page, &summary, summary.keys_before("parameter")?.len() + 1)?;
    page.note(
        "coverage is the share of 90% intervals that hold the truth. A slope below 1 understates \
               differences between people.",
    );
    match run.optional("tradeoffs.csv")? {
        Some(pairs) => page.folded("Correlations between errors, strongest first", |page| {
            copy_table(page, &pairs, pairs.columns().len() - 1)
        }),
        None => Ok(()),
    }
}
