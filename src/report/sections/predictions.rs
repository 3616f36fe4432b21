//! The folder of `simulate`: the model's predictions against what people did.

use super::{calibration, copy_table, response_times, statistics, worst_moves};
use crate::methods::{self, say};
use crate::old::Mean;
use crate::source::{Record, Results, Run, number};
use anyhow::{Context, Result, ensure};
use draw::axis::Axis;
use draw::charts::ranked;
use draw::figure::Figure;
use draw::glossary;
use draw::numbers::{counted, mean_curve};
use draw::page::Page;
use draw::plot::Plot;
use draw::style::Style;
use game::{Position, Square};
use stats::Interval;
use std::collections::HashMap;

/// A measure of `units.csv`, its axis, and the measure that is its baseline.
const MEASURES: [(&str, &str, &str); 5] = [
    ("move_accuracy", "Share of moves predicted", "move_chance"),
    ("choice_accuracy", "Share of choices predicted", "oracle_choice_accuracy"),
    ("rt_correlation", "Correlation of log effort and log time", ""),
    ("rating_correlation", "Correlation of ratings", "oracle_rating_correlation"),
    ("gaze_correlation", "Correlation of visits and attention", "gaze_move_correlation"),
];

pub struct Trial<'a> {
    pub record: Record<'a>,
    pub position: Position,
    pub played: Option<Square>,
    /// Between two moves, so that the other squares could not be played.
    pub is_choice: bool,
    /// By the index of the square.
    probabilities: Vec<f64>,
}

impl Trial<'_> {
    pub fn probability(&self, square: Square) -> f64 {
        self.probabilities[square.index()]
    }

    pub fn heat(&self) -> Vec<(Square, f64)> {
        self.position.empty_squares().iter().map(|square| (square, self.probability(square))).collect()
    }
}

fn read_trials<'a>(run: &Run, table: &'a Results) -> Result<Vec<Trial<'a>>> {
    let (mut trials, mut places) = (Vec::new(), HashMap::new());
    for record in table.rows() {
        let position = record.position()?;
        places.insert(record.text("row")?, trials.len());
        trials.push(Trial {
            record,
            position,
            played: record.square("move", &position)?,
            is_choice: !record.label("option_1").is_empty(),
            probabilities: vec![0.0; position.rules().square_count()],
        });
    }
    run.scan("moves.csv", ["row", "square", "probability"], |[row, square, probability]| {
        let trial =
            &mut trials[*places.get(row).with_context(|| format!("trials.csv has no row {row:?}"))?];
        let square = trial.position.rules().parse_square(square)?;
        trial.probabilities[square.index()] = number(probability)?;
        Ok(())
    })?;
    for trial in &trials {
        let is_whole = (trial.probabilities.iter().sum::<f64>() - 1.0).abs() < 0.01;
        ensure!(is_whole, trial.record.error("this trial's probabilities in moves.csv do not add up to 1"));
    }
    Ok(trials)
}

pub fn fill(page: &mut Page, run: &Run) -> Result<()> {
    let table = run.table("trials.csv")?;
    let rows = table.rows();
    let sample =
        methods::sample(rows.len() as f64, rows.iter().map(Record::participant)).replacen("move", "trial", 1);
    page.subtitle = format!("The model {}, on {sample}", methods::shown(&run.settings()["model"]));
    say(
        page,
        format!(
            "We predicted {sample} with {}, {}.",
            methods::model(run.settings()),
            methods::sampling(run.settings())
        ),
    );
    let mut has_ratings = false;
    if let Some(units) = run.optional("units.csv")? {
        show_measures(page, &units, &run.table("summary.csv")?)?;
        // A column `rating` may also be a player's strength, which `simulate` only carries through.
        has_ratings = units.groups("measure")?.iter().any(|(measure, _)| *measure == "rating_correlation");
    }
    if !table.has("board") {
        let advice = "Repeat the run’s command to write it again from the saved jobs.";
        page.warn("trials.csv has no boards, so most figures are missing.", advice, "");
        return response_times::show(page, &table);
    }
    let trials = read_trials(run, &table)?;
    statistics::of_predictions(page, &trials);
    response_times::show(page, &table)?;
    calibration::show(page, &trials);
    if has_ratings {
        show_ratings(page, &table)?;
    }
    worst_moves::show(page, &trials);
    Ok(())
}

fn show_measures(page: &mut Page, units: &Results, summary: &Results) -> Result<()> {
    let (keys, groups) = (units.keys_before("measure")?, units.groups("measure")?);
    let values = |name: &str| -> Result<Vec<(String, Interval)>> {
        let rows = groups.iter().filter(|(measure, _)| *measure == name).flat_map(|(_, rows)| rows);
        rows.map(|row| Ok((row.unit(keys), Interval::around(row.number("value")?, f64::NAN)))).collect()
    };
    let (mut panels, mut caption) = (Vec::new(), format!("A dot is one {}.", glossary::noun(keys)));
    for (name, label, baseline) in MEASURES {
        let own = values(name)?;
        if own.iter().any(|(_, estimate)| !estimate.value.is_nan()) {
            let level = Mean::of(values(baseline)?.iter().map(|(_, estimate)| estimate.value)).value;
            if !level.is_nan() {
                caption += &format!(" For {name}, the dashed line is the mean {baseline}.");
            }
            let plot = ranked(name, Axis::linear(label).including([0.0]), &own, glossary::noun(keys));
            panels.push(plot.guide_at_x(level).draw());
        }
    }
    let mut weights = Vec::new();
    for row in summary.rows() {
        if let Some(Ok(depth)) = row.text("measure")?.strip_prefix("gaze_weight_depth_").map(str::parse) {
            weights.push((depth, Interval::around(row.number("value")?, row.number("sem")?)));
        }
    }
    if !weights.is_empty() {
        let plot =
            Plot::new("Attention by depth", Axis::whole("Depth (moves)"), Axis::linear("Regression weight"));
        panels.push(plot.guide_at_y(0.0).curve(&weights, Style::ESTIMATE).draw());
        caption += " The weights by depth are means, with one standard error across participants.";
    }
    page.section("Accuracy");
    page.figure(Figure::new("accuracy", panels, &caption));
    copy_table(page, summary, 1)?;
    page.note(
        "Parameters from fit predict their own moves in-sample; those from crossval predict held-out moves.",
    );
    Ok(())
}

fn show_ratings(page: &mut Page, table: &Results) -> Result<()> {
    let mut pairs = Vec::new();
    for row in table.rows() {
        let (given, predicted) = (row.number("rating")?, row.optional_number("predicted_rating")?);
        pairs.extend((!given.is_nan()).then_some((given.round() as usize, predicted)));
    }
    if !pairs.is_empty() {
        let plot = Plot::new(
            "Ratings",
            Axis::whole("Given rating (1 to 7)"),
            Axis::whole("Predicted rating (1 to 7)"),
        );
        let caption = format!(
            "The model’s mean rating, with one standard error over {}.",
            counted(pairs.len(), "trial")
        );
        page.section("Ratings");
        page.figure(Figure::new(
            "ratings",
            vec![plot.diagonal().curve(&mean_curve(pairs), Style::ESTIMATE).draw()],
            &caption,
        ));
    }
    Ok(())
}
