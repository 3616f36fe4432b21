//! Parameters and the metrics that follow from them.

use super::{copy_table, learning, warnings};
use crate::methods::{self, say};
use crate::old::quartiles;
use crate::source::{Record, Results, Run, numbers};
use anyhow::Result;
use draw::charts::ranked;
use draw::figure::Figure;
use draw::glossary;
use draw::numbers::{brief, counted, listed};
use draw::page::Page;
use stats::Interval;
use std::collections::BTreeSet;

const METRICS: [&str; 6] = [
    "planning_depth",
    "depth_as_published",
    "heuristic_quality",
    "tree_size",
    "mean_leaf_depth",
    "move_entropy",
];

/// One column's value in each fit.
struct Measure<'a> {
    name: &'a str,
    fits: Vec<(String, Interval)>,
}

impl<'a> Measure<'a> {
    /// Of these columns, those that have a value in these rows.
    fn all(names: &[&'a str], rows: &[Record], keys: &[String]) -> Result<Vec<Self>> {
        let mut measures = Vec::new();
        for &name in names.iter().filter(|name| rows.iter().any(|row| !row.label(name).is_empty())) {
            let (low, high) = (format!("{name}_lo"), format!("{name}_hi"));
            let fit = |row: &Record| Ok((row.unit(keys), row.estimate(name, &low, &high)?));
            measures.push(Self { name, fits: rows.iter().map(fit).collect::<Result<_>>()? });
        }
        Ok(measures)
    }

    fn quartiles(&self) -> [f64; 3] {
        quartiles(self.fits.iter().map(|(_, estimate)| estimate.value))
    }

    fn has_intervals(&self) -> bool {
        self.fits.iter().any(|(_, estimate)| !estimate.low.is_nan())
    }

    fn is_fixed(&self) -> bool {
        !self.has_intervals() && self.fits.iter().all(|(_, estimate)| estimate.value == self.fits[0].1.value)
    }
}

/// A parameter is a column with an interval.
fn parameter_names(params: &Results) -> Vec<&str> {
    let names = params.columns().iter().map(String::as_str);
    names.filter(|name| params.has(&format!("{name}_lo")) && params.has(&format!("{name}_hi"))).collect()
}

/// A figure with a panel for each measure, and their table.
fn show(page: &mut Page, file: &str, caption: &str, measures: &[Measure], keys: &[String]) {
    let Some(first) = measures.first() else { return };
    let noun = if glossary::noun(keys) == "unit" { "fit" } else { "participant" };
    let is_single = first.fits.len() == 1;
    let panel = |measure: &Measure| {
        let plot = ranked(measure.name, glossary::axis("", measure.name), &measure.fits, noun);
        if is_single { plot } else { plot.guide_at_x(measure.quartiles()[1]) }.draw()
    };
    let mut caption = caption.to_owned();
    if measures.iter().any(Measure::has_intervals) {
        caption += " Lines are 90% intervals.";
    }
    if !is_single {
        caption += &format!(
            " A dot is one {}; the dashed line is the median.",
            if keys.len() > 1 { listed(keys) } else { noun.into() }
        );
    }
    // A lone dot says no more than the table.
    let drawn: Vec<_> =
        measures.iter().filter(|measure| !is_single || measure.has_intervals()).map(panel).collect();
    if drawn.is_empty() {
        page.text(&caption);
    }
    page.figure(Figure::new(file, drawn, &caption));
    let line = |measure: &Measure| {
        let ([lower, median, upper], own) = (measure.quartiles(), measure.fits[0].1);
        let values = if is_single { [own.value, own.low, own.high] } else { [median, lower, upper] };
        [measure.name.to_owned()].into_iter().chain(values.map(brief)).collect()
    };
    let header =
        if is_single { ["", "Value", "90% from", "to"] } else { ["", "Median", "Quartile 1", "Quartile 3"] };
    page.table(&header, 1, &measures.iter().map(line).collect::<Vec<_>>());
}

fn list_fits(page: &mut Page, measures: &[Measure], keys: &[String]) {
    let count = measures.first().map_or(0, |measure| measure.fits.len());
    let header: Vec<String> =
        [keys.join(", ")].into_iter().chain(measures.iter().map(|m| m.name.into())).collect();
    let line = |at: usize| {
        let values = measures.iter().map(|measure| brief(measure.fits[at].1.value));
        [measures[0].fits[at].0.clone()].into_iter().chain(values).collect()
    };
    if count > 1 {
        page.folded("Each fit’s values", |page| {
            page.table(&header, 1, &(0..count).map(line).collect::<Vec<_>>())
        });
    }
}

/// The figure of one model's parameters. Gives those that were free.
fn show_parameters<'a>(
    page: &mut Page,
    params: &'a Results,
    model: &str,
    rows: &[Record],
) -> Result<Vec<Measure<'a>>> {
    let keys = params.keys_before("model")?;
    let measures = Measure::all(&parameter_names(params), rows, keys)?;
    let (fixed, free): (Vec<_>, Vec<_>) = measures.into_iter().partition(Measure::is_fixed);
    if !rows[0].label("network").is_empty() {
        page.text(&format!("The weights of {model} are in the files that params.csv names."));
    } else if free.is_empty() {
        page.text(&format!("The model {model} has no free parameters."));
    }
    show(page, "parameters", &format!("Fitted parameters of the model {model}."), &free, keys);
    if !fixed.is_empty() {
        let value = |measure: &Measure| format!("{} = {}", measure.name, measure.fits[0].1.value);
        page.note(&format!("Held fixed: {}.", listed(&fixed.iter().map(value).collect::<Vec<_>>())));
    }
    Ok(free)
}

fn show_population(page: &mut Page, run: &Run) -> Result<()> {
    let Some(population) = run.optional("population.csv")? else { return Ok(()) };
    page.note(
        "Partial pooling shrinks the differences between these fits, so do not test such differences \
               on them.",
    );
    page.folded("The population: its median and central 90%", |page| copy_table(page, &population, 3))
}

/// The parameters of a cross-validation: the reference model's in full, and the others' medians.
pub fn of_folds(page: &mut Page, run: &Run, params: &Results, reference: &str) -> Result<()> {
    page.section("Parameters");
    let (models, names) = (params.groups("model")?, parameter_names(params));
    if let Some((model, rows)) = models.iter().find(|(model, _)| *model == reference).or(models.first()) {
        show_parameters(page, params, model, rows)?;
    }
    if models.len() > 1 {
        let mut lines = Vec::new();
        for (model, rows) in &models {
            let medians = names.iter().map(|name| Ok(brief(quartiles(numbers(rows, name)?)[1])));
            lines.push([Ok(model.to_string())].into_iter().chain(medians).collect::<Result<_>>()?);
        }
        page.folded("Median parameters of every model", |page| {
            page.table(&[&["Model"], &names[..]].concat(), 1, &lines)
        });
    }
    show_population(page, run)?;
    learning::of_convnet(page, run)
}

pub fn of_fit(page: &mut Page, run: &Run) -> Result<()> {
    let params = run.table("params.csv")?;
    let (rows, keys) = (params.rows(), params.keys_before("model")?);
    let model = rows[0].text("model")?;
    let sample =
        methods::sample(numbers(&rows, "n_trials")?.iter().sum(), rows.iter().map(Record::participant));
    page.subtitle = format!("The model {model}, on {sample}");
    say(page, format!("We fitted {} to {sample}, {}.", methods::models(&[model]), methods::grain(run)));
    warnings::of_rows(page, &params)?;

    page.section("Parameters");
    let free = show_parameters(page, &params, model, &rows)?;
    list_fits(page, &free, keys);
    show_population(page, run)?;
    learning::of_convnet(page, run)?;
    if !free.is_empty() {
        methods::fitting(page, run);
        let widened = if rows[0].label("optimizer") == "exact" {
            ""
        } else {
            ", widened by a factor found by simulation"
        };
        say(page, format!("Intervals (90%) are Laplace approximations{widened}."));
    }
    methods::likelihood(page, &run.settings()["fit"]["repeats"], &numbers(&rows, "nll_se")?);
    if let Some(metrics) = run.optional("metrics.csv")? {
        show_metrics(page, &metrics)?;
    }

    page.section("Fit to the moves");
    let caption = "Negative log-likelihood (NLL) of the moves that were fitted; lower is better. Being \
                   in-sample, it flatters the model: compare models with planfit crossval.";
    show(page, "likelihood", caption, &Measure::all(&["nll"], &rows, keys)?, keys);
    page.command(
        "To see the model’s predictions on boards:",
        "planfit simulate LOG --params THIS_FOLDER --out predicted; planfit report predicted",
    );
    Ok(())
}

pub fn of_metrics(page: &mut Page, run: &Run) -> Result<()> {
    let metrics = run.table("metrics.csv")?;
    page.subtitle = counted(metrics.rows().len(), "parameter vector");
    say(page, format!("We simulated {} under {}.", methods::model(run.settings()), page.subtitle));
    show_metrics(page, &metrics)
}

fn show_metrics(page: &mut Page, metrics: &Results) -> Result<()> {
    let (rows, keys) = (metrics.rows(), metrics.keys_before("model")?);
    let measures = Measure::all(&METRICS, &rows, keys)?;
    if measures.is_empty() {
        return Ok(());
    }
    warnings::of_rows(page, metrics)?;
    let describe = |row: &Record| {
        Ok(format!("“{}” ({})", row.text("probes")?, counted(row.number("n_probes")? as usize, "position")))
    };
    let probes = Vec::from_iter(rows.iter().map(describe).collect::<Result<BTreeSet<_>>>()?);
    if probes.len() > 1 {
        page.warn(
            "The metrics come from different probes.",
            "Compare only rows that agree in `probes_digest`.",
            "",
        );
    }
    page.section("Derived metrics");
    show(page, "metrics", &format!("Metrics over the probe set {}.", listed(&probes)), &measures, keys);
    list_fits(page, &measures, keys);
    let has = |name: &str| measures.iter().any(|measure| measure.name == name);
    if has("depth_as_published") {
        page.note(
            "planning_depth is the length of the line that the search would extend next. depth_as_published \
             counts as the authors’ tool does, with a fixed number of iterations and less 1: set that one \
             beside published depths.",
        );
    }
    let definitions = [
        (
            "planning_depth",
            "planning depth (the mean length of the principal variation at the end of a search)",
        ),
        (
            "heuristic_quality",
            "heuristic quality (the correlation of the heuristic’s values with game-theoretic ones)",
        ),
    ];
    let defined: Vec<&str> =
        definitions.iter().filter(|(name, _)| has(name)).map(|(_, text)| *text).collect();
    if !defined.is_empty() {
        say(
            page,
            format!(
                "Following van Opheusden et al. (2021), we computed {} over the probe set {}.",
                listed(&defined),
                listed(&probes)
            ),
        );
    }
    Ok(())
}
