//! Parameters and the metrics that follow from them.

use super::{lookahead, posteriors, training, warnings};
use crate::methods;
use anyhow::{Context, Result};
use api::fit::Fits;
use api::metrics::{Derived, MetricsRow};
use data::{Frame, Keyed};
use draw::charts::ranked;
use draw::figure::Figure;
use draw::glossary;
use draw::numbers::{brief, counted, listed};
use draw::page::Page;
use infer::table::{FitRow, Learnt};
use run::Finished;
use stats::{Interval, median, quantiles};
use std::collections::BTreeSet;

/// One column's value in each fit.
struct Measure<'a> {
    name: &'a str,
    fits: Vec<(String, Interval)>,
}

impl<'a> Measure<'a> {
    /// `None` if no row has a value.
    fn of<'r, R: 'r>(
        name: &'a str,
        rows: impl IntoIterator<Item = &'r Keyed<R>>,
        estimate: impl Fn(&R) -> Interval,
    ) -> Option<Self> {
        let fits: Vec<_> = rows.into_iter().map(|row| (row.unit(), estimate(row))).collect();
        fits.iter().any(|(_, estimate)| !estimate.value.is_nan()).then_some(Self { name, fits })
    }

    fn quartiles(&self) -> [f64; 3] {
        quantiles(self.fits.iter().map(|(_, estimate)| estimate.value), [0.25, 0.5, 0.75])
    }

    fn has_intervals(&self) -> bool {
        self.fits.iter().any(|(_, estimate)| !estimate.low.is_nan())
    }

    fn is_fixed(&self) -> bool {
        !self.has_intervals() && self.fits.iter().all(|(_, estimate)| estimate.value == self.fits[0].1.value)
    }
}

fn alone(value: f64) -> Interval {
    Interval::around(value, f64::NAN)
}

/// A figure with a panel for each measure, and their table.
fn show(page: &mut Page, file: &str, caption: &str, measures: &[Measure], keys: &[String]) {
    let Some(first) = measures.first() else { return };
    let noun = if glossary::noun(keys) == "unit" { "fit" } else { "participant" };
    let is_single = first.fits.len() == 1;
    let panel = |measure: &Measure| {
        let plot =
            ranked(&glossary::title(measure.name), glossary::axis("", measure.name), &measure.fits, noun);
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
        [glossary::title(measure.name), measure.name.into()].into_iter().chain(values.map(brief)).collect()
    };
    let header = if is_single {
        ["", "Column", "Value", "90% from", "to"]
    } else {
        ["", "Column", "Median", "Quartile 1", "Quartile 3"]
    };
    page.table(&header, 2, &measures.iter().map(line).collect::<Vec<_>>());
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
fn show_parameters<'a>(page: &mut Page, rows: &[&'a Keyed<FitRow>], keys: &[String]) -> Vec<Measure<'a>> {
    let (model, names) = (&rows[0].model, rows[0].parameters.iter().enumerate());
    let measures = names
        .filter_map(|(at, (name, _))| Measure::of(name, rows.iter().copied(), |row| row.parameters[at].1));
    let (fixed, free): (Vec<_>, Vec<_>) = measures.partition(Measure::is_fixed);
    if rows[0].network.is_some() {
        page.text(&format!("The weights of {model} are in the files that params.csv names."));
    } else if free.is_empty() {
        page.text(&format!("The model {model} has no free parameters."));
    }
    show(page, "parameters", &format!("Fitted parameters of the model {model}."), &free, keys);
    if !fixed.is_empty() {
        let value = |measure: &Measure| format!("{} = {}", measure.name, measure.fits[0].1.value);
        page.note(&format!("Held fixed: {}.", listed(&fixed.iter().map(value).collect::<Vec<_>>())));
    }
    free
}

fn show_learnt(page: &mut Page, learnt: &Learnt) {
    if let Some(population) = &learnt.population {
        if population.iter().any(|row| row.converged == Some(false)) {
            let text = "The moves say little about its spread, so do not interpret that.";
            page.warn("The population has not converged.", text, "");
        }
        page.note(
            "Partial pooling shrinks the differences between these fits, so do not test such differences \
             on them.",
        );
        page.folded("The population: its median and central 90%", |page| page.frame(population, 3));
    }
    learnt.training.iter().for_each(|epochs| training::show(page, epochs));
}

/// The parameters of a cross-validation: the reference model's in full, and the others' medians.
pub fn of_folds(page: &mut Page, params: &Frame<FitRow>, learnt: &Learnt, reference: &str) {
    page.section("Parameters");
    let models = params.groups(|row| row.model.as_str());
    if let Some((_, rows)) = models.iter().find(|(model, _)| *model == reference).or(models.first()) {
        show_parameters(page, rows, params.key_names());
    }
    if models.len() > 1 {
        let names: Vec<&str> = params[0].parameters.iter().map(|(name, _)| name.as_str()).collect();
        let line = |(model, rows): &(&str, Vec<&Keyed<FitRow>>)| {
            let medians =
                (0..names.len()).map(|at| median(rows.iter().map(|row| row.parameters[at].1.value)));
            [model.to_string()].into_iter().chain(medians.map(brief)).collect()
        };
        let lines: Vec<_> = models.iter().map(line).collect();
        page.folded("Median parameters of every model", |page| {
            page.table(&[&["Model"], &names[..]].concat(), 1, &lines)
        });
    }
    show_learnt(page, learnt);
}

pub fn of_fit(page: &mut Page, run: &Finished<Fits>) -> Result<()> {
    let (params, keys, settings) = (&run.params, run.params.key_names(), run.record.settings());
    let FitRow { model, account, .. } = &**params.first().context("params.csv has no rows")?;
    let moves = params.iter().map(|row| row.account.n_trials).sum::<usize>();
    let sample = methods::sample(moves as f64, params.iter().map(Keyed::participant));
    page.subtitle = format!("The model {model}, on {sample}");
    page.say(format!(
        "We fitted {} to {sample}, {}.",
        methods::models(&[model]),
        methods::grain(settings, params)
    ));
    warnings::of_fits(page, params);
    run.metrics.iter().for_each(|metrics| lookahead::answer(page, metrics));
    run.tactics.iter().for_each(|tactics| lookahead::tactics(page, tactics));
    run.metrics.iter().for_each(|metrics| show_horizon(page, metrics));

    page.section("Parameters");
    let free = show_parameters(page, &Vec::from_iter(params.iter()), keys);
    run.posteriors.draws.iter().for_each(|draws| posteriors::of_parameters(page, params, draws));
    list_fits(page, &free, keys);
    show_learnt(page, &run.learnt);
    if !free.is_empty() {
        methods::fitting(page, settings, params);
        page.say(match account.optimizer.as_str() {
            "posterior" => {
                "Intervals are the central 90% of the posterior, and derived metrics are posterior means."
            }
            "exact" => "Intervals (90%) are Laplace approximations.",
            _ => "Intervals (90%) are Laplace approximations, widened by a factor found by simulation.",
        });
    }
    let errors: Vec<f64> = params.iter().map(|row| row.account.nll.se).collect();
    methods::likelihood(page, &errors);
    run.metrics.iter().for_each(|metrics| show_metrics(page, metrics));
    if has_horizon(run.metrics.as_ref()) {
        page.say(lookahead::DEFINITION);
        if run
            .metrics
            .iter()
            .flat_map(|own| own.iter())
            .flat_map(|row| &row.horizon)
            .any(|own| own.model.is_some())
        {
            page.say(
                "We fitted that model to the same moves under its default prior, by Hamiltonian Monte Carlo.",
            );
        }
    }

    page.section("Fit to the moves");
    let caption = "Negative log-likelihood (NLL) of the moves that were fitted; lower is better. Being \
                   in-sample, it flatters the model: compare models with planfit crossval.";
    let scores = Measure::of("nll", params.iter(), |row| alone(row.account.nll.value));
    show(page, "likelihood", caption, scores.as_slice(), keys);
    page.command(
        "To see the model’s predictions on boards:",
        "planfit simulate LOG --params THIS_FOLDER --out predicted; planfit report predicted",
    );
    Ok(())
}

pub fn of_metrics(page: &mut Page, run: &Finished<Derived>) -> Result<()> {
    page.subtitle = counted(run.metrics.len(), "parameter vector");
    page.say(format!("We simulated {} under {}.", methods::model(run.record.settings()), page.subtitle));
    lookahead::answer(page, &run.metrics);
    show_horizon(page, &run.metrics);
    show_metrics(page, &run.metrics);
    if has_horizon(Some(&run.metrics)) {
        page.say(lookahead::DEFINITION);
    }
    Ok(())
}

fn has_horizon(metrics: Option<&Frame<MetricsRow>>) -> bool {
    metrics
        .into_iter()
        .flat_map(|own| own.iter())
        .any(|row| row.horizon.as_ref().is_some_and(|own| !own.is_blank()))
}

fn show_horizon(page: &mut Page, metrics: &Frame<MetricsRow>) {
    warnings::of_rows(page, metrics, |row| (&row.model, &row.warnings));
    let parts =
        Vec::from_iter(lookahead::parts().filter_map(|(name, of)| Measure::of(name, metrics.iter(), of)));
    if !parts.is_empty() {
        page.section("The parts of the horizon");
        let caption = "Noticing is the chance of seeing a line of one move. Going on is that of seeing one move further, \
                       once a line is noticed.";
        show(page, "horizon", caption, &parts, metrics.key_names());
    }
}

fn show_metrics(page: &mut Page, metrics: &Frame<MetricsRow>) {
    let (keys, of) = (metrics.key_names(), |name, estimate: fn(&MetricsRow) -> _| {
        Measure::of(name, metrics.iter(), estimate)
    });
    let measures = [
        of("planning_depth", |row| {
            Interval::new(row.planning_depth, [row.planning_depth_lo, row.planning_depth_hi])
        }),
        of("depth_as_published", |row| alone(row.depth_as_published.value)),
        of("heuristic_quality", |row| alone(row.heuristic_quality)),
        of("tree_size", |row| alone(row.tree_size.value)),
        of("mean_leaf_depth", |row| alone(row.mean_leaf_depth.value)),
        of("move_entropy", |row| alone(row.move_entropy.value)),
    ];
    let measures: Vec<_> = measures.into_iter().flatten().collect();
    if measures.is_empty() {
        return;
    }
    let describe =
        |row: &Keyed<MetricsRow>| format!("“{}” ({})", row.probes, counted(row.n_probes, "position"));
    let probes = Vec::from_iter(metrics.iter().map(describe).collect::<BTreeSet<_>>());
    if probes.len() > 1 {
        page.warn_first(
            "The metrics come from different probes.",
            "Compare only rows that agree in `probes_digest`.",
        );
    }
    page.section("The search");
    show(page, "metrics", &format!("Metrics over the probe set {}.", listed(&probes)), &measures, keys);
    posteriors::of_depth(page, metrics);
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
        page.say(format!(
            "Following van Opheusden et al. (2021), we computed {} over the probe set {}.",
            listed(&defined),
            listed(&probes)
        ));
    }
}
