//! True against fitted: parameters, and models.

use super::warnings;
use crate::methods;
use anyhow::Result;
use api::recover::Recovery;
use api::recover::confusion::Confusion;
use api::recover::parameters::{Tables, Value};
use data::{Frame, Keyed};
use draw::axis::Axis;
use draw::figure::Figure;
use draw::glossary::axis;
use draw::matrix::matrix;
use draw::numbers::{counted, fixed};
use draw::page::Page;
use draw::palette::SKY;
use draw::plot::Plot;
use draw::style::Style;
use draw::svg::Paint;
use run::Finished;
use stats::Z_95;

/// With more players, the intervals would hide the dots.
const MOST_WITH_INTERVALS: usize = 50;

pub fn fill(page: &mut Page, run: &Finished<Recovery>) -> Result<()> {
    let settings = run.record.settings();
    let people = counted(settings["people"].as_u64().unwrap_or(0) as usize, "player");
    let source = match &run.confusion {
        Some(table) => format!("each of {}", methods::models(&true_models(table))),
        None => methods::model(settings),
    };
    page.subtitle =
        format!("Simulated: {people}{}", if run.confusion.is_some() { " from each model" } else { "" });
    page.say(format!(
        "We simulated {people} with known parameters from {source}, on the positions of the log, and fitted \
         their moves."
    ));
    methods::fitting(page, settings, &run.params);
    warnings::of_fits(page, &run.params);
    run.confusion.iter().for_each(|table| show_confusion(page, table));
    run.parameters.iter().for_each(|tables| show_parameters(page, tables));
    Ok(())
}

fn true_models(table: &Frame<Confusion>) -> Vec<&str> {
    table.groups(|row| row.true_model.as_str()).into_iter().map(|(name, _)| name).collect()
}

fn show_confusion(page: &mut Page, table: &Frame<Confusion>) {
    let models = true_models(table);
    let share = |row: usize, col: usize| {
        let cell =
            table.iter().find(|cell| cell.true_model == models[row] && cell.fitted_model == models[col]);
        cell.map_or(0.0, |cell| cell.share)
    };
    let panel = matrix(("True model", &models), ("Best model (% of players)", &models), share);
    let caption = "How often each model came out best, in percent of the players that a row’s model \
                   simulated. Models that can be told apart fill the diagonal.";
    page.section("Model recovery");
    page.figure(Figure::new("confusion", vec![panel], caption));
}

fn show_parameters(page: &mut Page, Tables { recovery, summary, tradeoffs }: &Tables) {
    page.section("Parameter recovery");
    let (with_intervals, mut panels) =
        (recovery.groups(|row| row.participant()).len() <= MOST_WITH_INTERVALS, Vec::new());
    for (name, rows) in recovery.groups(|row| &row.parameter) {
        let own = summary.iter().find(|row| row.parameter == *name && !row.correlation.is_nan());
        let title = own.map_or(name.into(), |own| format!("{name}, r = {}", fixed(own.correlation, 2)));
        let bars = rows.iter().map(|row| [[row.truth, row.lo], [row.truth, row.hi]]);
        let plot = Plot::new(&title, axis("True", name), axis("Fitted", name))
            .lines(bars.filter(|_| with_intervals), Paint::stroke(SKY, 0.8).faded(0.6))
            .diagonal()
            .series(rows.iter().map(|row| [row.truth, row.estimate]), Style::ESTIMATE);
        panels.push(plot.draw());
    }
    let caption = format!(
        "True against fitted values. A dot is one simulated player{}; the dashed line is perfect recovery. r is \
         the correlation on the scale on which the parameter is fitted.",
        if with_intervals { ", with a 90% interval" } else { "" },
    );
    page.figure(Figure::new("recovery", panels, &caption));
    page.frame(summary, 1);
    page.note(
        "coverage is the share of 90% intervals that hold the truth. A slope below 1 understates \
         differences between people.",
    );
    if summary.iter().any(|row| row.calibration_p.is_some()) {
        show_calibration(page, recovery);
    }
    if !tradeoffs.is_empty() {
        page.folded("Correlations between errors, strongest first", |page| page.frame(tradeoffs, 2));
    }
}

fn show_calibration(page: &mut Page, recovery: &Frame<Value>) {
    let panel = |(name, rows): (&String, Vec<&Keyed<Value>>)| {
        let mut ranks: Vec<f64> = rows.iter().filter_map(|row| row.rank).collect();
        ranks.sort_by(f64::total_cmp);
        let count = ranks.len() as f64;
        let excess = (1..).zip(ranks).map(|(below, rank)| [rank, f64::from(below) / count - rank]);
        let edge = |side: f64| {
            (0..=40)
                .map(|at| f64::from(at) / 40.0)
                .map(move |rank| [rank, side * (rank * (1.0 - rank) / count).sqrt()])
        };
        Plot::new(name, Axis::linear("Rank of the truth"), Axis::linear("Cumulative share − rank"))
            .lines([edge(Z_95), edge(-Z_95)], Paint::stroke(SKY, 0.8).dashed())
            .lines([excess], Paint::stroke(Style::ESTIMATE.0, 1.2))
            .draw()
    };
    let caption = "The share of each posterior’s draws below the truth. If the posteriors are right, these ranks are \
                   uniform, and each point of a line lies between the dashed ones 95 times in 100. calibration_p tests that.";
    page.section("Simulation-based calibration");
    page.figure(Figure::new(
        "calibration",
        recovery.groups(|row| &row.parameter).into_iter().map(panel).collect(),
        caption,
    ));
    page.say("The true values came from the prior, so that their ranks among the draws test the posteriors’ calibration.");
}
