//! The model's predictions against what people did.

use super::{calibration, predicted_trials, response_times, statistics, worst_moves};
use crate::methods;
use analysis::prediction::measures::Summary;
use anyhow::Result;
use api::simulate::Predictions;
use data::{Frame, Keyed};
use draw::axis::Axis;
use draw::charts::{WIDE, forest, ranked};
use draw::figure::Figure;
use draw::glossary;
use draw::numbers::{counted, mean_curve, shown};
use draw::page::Page;
use draw::palette::ORANGE;
use draw::plot::Plot;
use draw::style::{Shape, Style};
use run::Finished;
use stats::{Estimate, Interval};

/// A measure of `units.csv`, its axis, and the measure that is its baseline.
const MEASURES: [(&str, &str, &str); 5] = [
    ("move_accuracy", "Share of moves predicted", "move_chance"),
    ("choice_accuracy", "Share of choices predicted", "oracle_choice_accuracy"),
    ("rt_correlation", "Correlation of log effort and log time", ""),
    ("rating_correlation", "Correlation of ratings", "oracle_rating_correlation"),
    ("gaze_correlation", "Correlation of visits and attention", "gaze_move_correlation"),
];

const BASELINE: Style = Style(ORANGE, Shape::Triangle);

pub fn fill(page: &mut Page, run: &Finished<Predictions>) -> Result<()> {
    let (settings, people) = (run.record.settings(), run.trials.table.iter().map(Keyed::participant));
    let sample = methods::sample(run.trials.table.len() as f64, people).replacen("move", "trial", 1);
    page.subtitle = format!("The model {}, on {sample}", shown(&settings["model"]));
    let (model, sampling) = (methods::model(settings), methods::sampling(settings));
    page.say(format!("We predicted {sample} with {model}, {sampling}."));
    if !run.units.is_empty() {
        show_measures(page, run);
    }
    run.by_value.iter().for_each(|table| show_by_value(page, table));
    let trials = predicted_trials::of(&run.trials)?;
    statistics::of_predictions(page, &trials);
    response_times::show(page, &run.trials.table);
    calibration::show(page, &trials);
    // A column `rating` may also be a player's strength, which `simulate` only carries through.
    if run.units.iter().any(|row| row.measure == "rating_correlation") {
        show_ratings(page, run);
    }
    worst_moves::show(page, &trials);
    Ok(())
}

fn show_measures(page: &mut Page, Predictions { units, summary, .. }: &Predictions) {
    let noun = glossary::noun(units.key_names());
    let rows = |name| units.iter().filter(move |row| row.measure == name);
    let (mut panels, mut caption) = (Vec::new(), format!("A dot is one {noun}."));
    for (name, label, baseline) in MEASURES {
        if rows(name).any(|row| !row.value.is_nan()) {
            let level = Estimate::mean(rows(baseline).map(|row| row.value)).value;
            if !level.is_nan() {
                caption += &format!(" For {name}, the dashed line is the mean {baseline}.");
            }
            let own = rows(name).map(|row| (row.unit(), Interval::around(row.value, f64::NAN)));
            let plot = ranked(name, Axis::linear(label).including([0.0]), &Vec::from_iter(own), noun);
            panels.push(plot.guide_at_x(level).draw());
        }
    }
    let weights = Vec::from_iter(summary.iter().filter_map(|row| {
        let depth = row.measure.strip_prefix("gaze_weight_depth_")?.parse().ok()?;
        Some((depth, Interval::around(row.value, row.sem)))
    }));
    if !weights.is_empty() {
        let plot =
            Plot::new("Attention by depth", Axis::whole("Depth (moves)"), Axis::linear("Regression weight"));
        panels.push(plot.guide_at_y(0.0).curve(&weights, Style::ESTIMATE).draw());
        caption += " The weights by depth are means, with one standard error across participants.";
    }
    page.section("Accuracy");
    page.figure(Figure::new("accuracy", panels, &caption));
    page.frame(summary, 1);
    page.note(
        "Parameters from fit predict their own moves in-sample; those from crossval predict held-out moves, unless --average mixes their folds.",
    );
}

fn show_by_value(page: &mut Page, table: &Frame<Summary>) {
    let (mut panels, mut legend) = (Vec::new(), vec![("Model", Style::ESTIMATE)]);
    let rows = |name| table.iter().filter(move |row| row.measure == name);
    for (name, label, baseline) in MEASURES.into_iter().filter(|&(name, ..)| rows(name).next().is_some()) {
        let kinds = Vec::from_iter(rows(name).map(|row| (row.unit(), Interval::around(row.value, row.sem))));
        let place = |row: &Keyed<Summary>| kinds.iter().position(|(kind, _)| *kind == row.unit());
        let baselines =
            Vec::from_iter(rows(baseline).filter_map(|row| Some([row.value, place(row)? as f64])));
        legend.extend((!baselines.is_empty()).then_some((baseline, BASELINE)));
        let plot = forest(name, Axis::linear(label).including([0.0]), &kinds, &[], WIDE);
        panels.push(plot.series(baselines, BASELINE).draw());
    }
    let caption = "By the values of the two options, of the rated position, or of the position and the move \
                   played. Means, with one standard error across participants.";
    page.section("By game-theoretic value");
    page.figure(Figure::new("by-value", panels, caption).with_legend(legend));
    page.folded("The numbers", |page| page.frame(table, 2));
}

fn show_ratings(page: &mut Page, Predictions { trials, .. }: &Predictions) {
    let pairs = Vec::from_iter(trials.table.iter().filter_map(|row| {
        let given: f64 = row.key("rating").parse().ok().filter(|given: &f64| !given.is_nan())?;
        Some((given.round() as usize, row.predicted_rating.unwrap_or(f64::NAN)))
    }));
    let [given, predicted] = ["Given rating (1 to 7)", "Predicted rating (1 to 7)"].map(Axis::whole);
    let count = counted(pairs.len(), "trial");
    let caption = format!("The model’s mean rating, with one standard error over {count}.");
    let plot = Plot::new("Ratings", given, predicted).diagonal().curve(&mean_curve(pairs), Style::ESTIMATE);
    page.section("Ratings");
    page.figure(Figure::new("ratings", vec![plot.draw()], &caption));
}
