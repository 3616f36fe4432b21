//! Human, model and random moves on the nine summary statistics.

use super::copy_table;
use super::predictions::Trial;
use crate::methods::{self, say};
use crate::source::{Record, Results, Run, numbers};
use analysis::prediction::piece_count;
use analysis::statistics::{STATISTICS, Statistics};
use anyhow::Result;
use draw::axis::Axis;
use draw::charts::{MARKED, board, side};
use draw::figure::Figure;
use draw::glossary;
use draw::numbers::{brief, mean_curve};
use draw::page::Page;
use draw::palette::ORANGE;
use draw::plot::Plot;
use draw::style::{Shape, Style};
use rayon::prelude::*;
use stats::Interval;
use std::collections::HashMap;

/// In the order of drawing: the name in the tables, that in the legend, and the look.
const SOURCES: [(&str, &str, Style); 3] =
    [("random", "Random", Style::RANDOM), ("model", "Model", Style::MODEL), ("human", "Human", Style::HUMAN)];
const DISAGREEMENTS: usize = 9;

/// By statistic and source.
type Curves = [[Vec<(f64, Interval)>; SOURCES.len()]; STATISTICS.len()];

fn show_curves(page: &mut Page, curves: &Curves) {
    let panel = |(name, curves): (&&str, &[Vec<(f64, Interval)>; 3])| {
        let plot = Plot::new(name, Axis::whole("Pieces on the board"), glossary::axis("", name));
        curves.iter().zip(SOURCES).fold(plot, |plot, (curve, (.., style))| plot.curve(curve, style)).draw()
    };
    let caption = "Statistics of the square played, in the same positions; “own” is the player who moves. \
                   Means, with one standard error over the moves of all participants.";
    let present = SOURCES.iter().zip(&curves[0]).filter(|(_, curve)| !curve.is_empty()).rev();
    let figure = Figure::new("statistics", STATISTICS.iter().zip(curves).map(panel).collect(), caption);
    page.section("Summary statistics");
    page.figure(figure.with_legend(present.map(|(&(_, name, style), _)| (name, style))));
    say(
        page,
        "Moves were described by the nine summary statistics of van Opheusden et al. (2021), with Euclidean \
         distances, and set against random moves in the same positions.",
    );
}

/// The same curves as `stats` gives, from the boards and probabilities of `simulate`.
pub fn of_predictions(page: &mut Page, trials: &[Trial]) {
    let describe = |trial: &Trial| {
        let (position, played) = (&trial.position, trial.played.filter(|_| !trial.is_choice)?);
        let each = 1.0 / position.empty_squares().len() as f64;
        let random = Statistics::expected(position, |_| each);
        let model = Statistics::expected(position, |square| trial.probability(square));
        Some((piece_count(position), [random, model, Statistics::of_move(position, played)]))
    };
    let described: Vec<_> = trials.par_iter().filter_map(describe).collect();
    let curve = |statistic: usize, source: usize| {
        mean_curve(described.iter().map(|(pieces, sources)| (*pieces, sources[source].0[statistic])))
    };
    if !described.is_empty() {
        show_curves(
            page,
            &std::array::from_fn(|statistic| std::array::from_fn(|source| curve(statistic, source))),
        );
    }
}

fn is_of(row: &Record, statistic: &str, source: &str) -> bool {
    row.label("statistic") == statistic && row.label("source") == source
}

pub fn fill(page: &mut Page, run: &Run) -> Result<()> {
    let (pieces, units) = (run.table("pieces.csv")?, run.table("units.csv")?);
    let mut random = units.rows();
    random.retain(|row| is_of(row, STATISTICS[0], "random"));
    page.subtitle =
        methods::sample(numbers(&random, "n_trials")?.iter().sum(), random.iter().map(Record::participant));
    say(page, format!("We analysed {}.", page.subtitle));
    if let Some(model) = run.settings()["models"][0].as_str() {
        say(
            page,
            format!(
                "Move probabilities of {} came {}.",
                methods::models(&[model]),
                methods::sampling(run.settings())
            ),
        );
    }
    let (mut curves, rows) = (Curves::default(), pieces.rows());
    for (statistic, curves) in STATISTICS.iter().zip(&mut curves) {
        for ((source, ..), curve) in SOURCES.iter().zip(curves) {
            for row in rows.iter().filter(|row| is_of(row, statistic, source)) {
                curve.push((
                    row.number("n_pieces")?,
                    Interval::around(row.number("mean")?, row.number("sem")?),
                ));
            }
        }
    }
    show_curves(page, &curves);
    let summary = run.table("summary.csv")?;
    page.folded("Means over units, and correlations with the human means", |page| {
        copy_table(page, &summary, 2)
    })?;
    show_units(page, &units)?;
    run.optional("disagreement.csv")?.map_or(Ok(()), |table| show_disagreement(page, run, &table))
}

fn show_units(page: &mut Page, units: &Results) -> Result<()> {
    let (keys, rows) = (units.keys_before("source")?, units.rows());
    let mut others =
        vec![("random", "Random", Style(ORANGE, Shape::Triangle)), ("model", "Model", Style::ESTIMATE)];
    others.retain(|(source, ..)| rows.iter().any(|row| row.label("source") == *source));
    let mut panels = Vec::new();
    for statistic in STATISTICS {
        let means = |source: &str| -> Result<Vec<(Vec<&str>, f64)>> {
            let own = rows.iter().filter(|row| is_of(row, statistic, source));
            own.map(|row| Ok((row.labels(keys), row.number("mean")?))).collect()
        };
        let human: HashMap<_, _> = means("human")?.into_iter().collect();
        if human.len() < 2 {
            return Ok(());
        }
        let mut plot =
            Plot::new(statistic, glossary::axis("Human", statistic), glossary::axis("Predicted", statistic))
                .diagonal();
        for &(source, _, style) in &others {
            let points =
                means(source)?.into_iter().filter_map(|(unit, mean)| Some([*human.get(&unit)?, mean]));
            plot = plot.series(points, style);
        }
        panels.push(plot.draw());
    }
    let caption = format!(
        "A mark is the mean of one {}, and the dashed line is equality. People meet different positions, so \
         even random moves may correlate with theirs.",
        glossary::noun(keys)
    );
    page.section("Differences between people");
    page.figure(
        Figure::new("statistics-by-unit", panels, &caption)
            .with_legend(others.iter().rev().map(|&(_, name, style)| (name, style))),
    );
    Ok(())
}

fn show_disagreement(page: &mut Page, run: &Run, table: &Results) -> Result<()> {
    let mut panels = Vec::new();
    for row in table.rows().iter().take(DISAGREEMENTS) {
        let position = row.position()?;
        let probability = row.number("probability")?;
        let heat = row.square("predicted_move", &position)?.map(|square| (square, probability));
        let title = format!("Row {}: {} to move", row.text("row")?, side(position.mover()));
        let note = format!("Divergence {} nats", brief(row.number("divergence")?));
        panels.push(board(
            &title,
            &note,
            position,
            heat.as_slice(),
            row.square("against_move", &position)?.as_slice(),
        ));
    }
    let [first, second] = [0, 1].map(|at| methods::shown(&run.settings()["models"][at]));
    let caption = format!(
        "The positions of largest Jensen-Shannon divergence. The shaded square is the favourite of the \
         first model ({first}), with its probability in percent."
    );
    page.section("Where the two models disagree");
    page.figure(
        Figure::new("disagreement", panels, &caption)
            .with_legend([(format!("Favourite of the second model ({second})").as_str(), MARKED)]),
    );
    say(
        page,
        format!("Positions were ranked by the Jensen-Shannon divergence from a second model (“{second}”)."),
    );
    Ok(())
}
