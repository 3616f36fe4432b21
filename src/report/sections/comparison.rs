//! Models side by side: their likelihoods, and their paired differences from a reference.

use super::{fits, move_number, warnings};
use crate::methods::{self, say};
use crate::old::Mean;
use crate::old::known;
use crate::source::{REWRITE, Record, Results, Run, numbers};
use anyhow::{Result, ensure};
use draw::axis::Axis;
use draw::charts::{PERSON, WIDE, forest};
use draw::figure::Figure;
use draw::glossary::{self, NLL};
use draw::numbers::{counted, fixed};
use draw::page::Page;
use draw::style::Style;
use stats::Interval;
use std::collections::HashMap;

/// With more models, single units would hide the means.
const MOST_WITH_UNITS: usize = 8;

struct Model<'a> {
    name: &'a str,
    nll: Mean,
    monte_carlo_error: f64,
    units: Vec<f64>,
    /// From the reference, in the units that both have.
    difference: Mean,
    differences: Vec<f64>,
}

struct Comparison<'a> {
    reference: &'a str,
    /// The best first.
    models: Vec<Model<'a>>,
    chance: f64,
    noun: &'static str,
    sample: String,
}

impl<'a> Comparison<'a> {
    fn new(summary: &'a Results, units: &'a Results) -> Result<Self> {
        let (keys, groups, summaries) = (units.keys_before("model")?, units.groups("model")?, summary.rows());
        let stated = summaries.iter().map(|row| row.label("reference")).find(|name| !name.is_empty());
        let named = |name: &str| groups.iter().find(|(model, _)| *model == name);
        let (reference, baseline) = stated.and_then(named).or(named("main")).unwrap_or(&groups[0]);
        let scores: HashMap<Vec<&str>, f64> =
            baseline.iter().map(|row| row.labels(keys)).zip(numbers(baseline, "nll")?).collect();
        ensure!(
            scores.len() == baseline.len(),
            baseline[0].error(format!("{reference} has several rows for one unit; {REWRITE}"))
        );
        let mut models = Vec::new();
        for (name, rows) in &groups {
            let (own, people) = (numbers(rows, "nll")?, || rows.iter().map(Record::participant));
            let difference =
                |(row, nll): (&Record, &f64)| nll - scores.get(&row.labels(keys)).unwrap_or(&f64::NAN);
            let differences: Vec<f64> = rows.iter().zip(&own).map(difference).collect();
            let variance: f64 = numbers(rows, "nll_se")?.iter().map(|error| error * error).sum();
            models.push(Model {
                name,
                nll: Mean::across_people(people().zip(own.iter().copied())),
                monte_carlo_error: variance.sqrt() / rows.len() as f64,
                difference: Mean::across_people(people().zip(differences.iter().copied())),
                differences: known(differences),
                units: own,
            });
        }
        models.sort_by(|a, b| a.nll.value.total_cmp(&b.nll.value));
        let moves = numbers(baseline, "n_trials")?.iter().sum();
        Ok(Self {
            reference,
            models,
            chance: Mean::of(numbers(baseline, "chance_nll")?).value,
            noun: glossary::noun(keys),
            sample: methods::sample(moves, baseline.iter().map(Record::participant)),
        })
    }

    fn names(&self) -> Vec<&'a str> {
        self.models.iter().map(|model| model.name).collect()
    }

    fn has_people(&self) -> bool {
        self.models.iter().any(|model| model.nll.count > 1)
    }

    fn figure(&self, kind: &str) -> Figure {
        let with_units = self.models.len() <= MOST_WITH_UNITS && self.models[0].units.len() > 1;
        let panel = |title: &str, label: &str, pick: &dyn Fn(&Model) -> (Interval, Vec<f64>)| {
            let rows: Vec<_> = self.models.iter().map(|model| (model.name.into(), pick(model).0)).collect();
            let behind: Vec<_> =
                self.models.iter().filter(|_| with_units).map(|model| pick(model).1).collect();
            forest(title, Axis::linear(label), &rows, &behind, WIDE)
        };
        let scores = panel(kind, NLL, &|model| (model.nll.with_interval(), model.units.clone()));
        let mut panels = vec![scores.guide_at_x(self.chance).draw()];
        let mut caption =
            "Negative log-likelihood (NLL); lower is better, and the dashed line is random play.".to_owned();
        if self.models.len() > 1 {
            let title = format!("Paired difference from {}", self.reference);
            let label = "Difference in NLL (nats a move)";
            // The reference keeps its line, so that the two panels' lines are level.
            let differences = panel(&title, label, &|model| {
                let units = if model.name == self.reference { Vec::new() } else { model.differences.clone() };
                (model.difference.with_interval(), units)
            });
            panels.push(differences.guide_at_x(0.0).draw());
            caption +=
                &format!(" A difference above 0 means a worse prediction than that of {}.", self.reference);
        }
        caption += match self.has_people() {
            true => " Lines are 95% confidence intervals across participants.",
            false => " There are no intervals, since those need the fits of several participants.",
        };
        let unit = format!("One {}", self.noun);
        let legend = [("Mean", Style::ESTIMATE), (unit.as_str(), PERSON)];
        Figure::new("comparison", panels, &caption).with_legend(legend.into_iter().filter(|_| with_units))
    }

    fn show(&self, page: &mut Page, run: &Run, kind: &str) -> Result<()> {
        page.subtitle = format!("{}, on {}", counted(self.models.len(), "model"), self.sample);
        if self.models.iter().any(|model| model.units.len() != self.models[0].units.len()) {
            let text =
                "Their means are not comparable. A paired difference uses the units that both models have.";
            page.warn("The models were scored on different units.", text, "");
        }
        page.section(if self.models.len() > 1 { "Model comparison" } else { "Likelihood" });
        page.figure(self.figure(kind));
        let line = |model: &Model| {
            let mut cells = vec![model.name.to_owned()];
            cells.extend(
                [model.nll.value, model.nll.error, model.monte_carlo_error].map(|value| fixed(value, 3)),
            );
            if model.name != self.reference {
                let (Mean { value, error, .. }, interval) =
                    (model.difference, model.difference.with_interval());
                cells.extend([value, error, interval.low, interval.high].map(|value| fixed(value, 3)));
                let better = model.differences.iter().filter(|&&difference| difference < 0.0).count();
                cells.push(format!("{better} of {}", model.differences.len()));
            }
            cells.resize(9, String::new());
            cells
        };
        let header =
            ["Model", "NLL", "SEM", "Monte Carlo SE", "Difference", "SEM", "95% from", "to", "Better in"];
        page.table(&header, 1, &self.models.iter().map(line).collect::<Vec<_>>());
        let sem = if self.has_people() { " SEM is the standard error across participants." } else { "" };
        page.note(&format!("Random play scores {}.{sem}", fixed(self.chance, 3)));
        if self.models.len() > 1 && self.has_people() {
            say(
                page,
                format!(
                    "Each model was compared with “{}” by the paired differences of the {}s’ mean negative \
                     log-likelihoods, with 95% t intervals across participants and no correction for \
                     multiple comparisons.",
                    self.reference, self.noun
                ),
            );
        }
        move_number::show(page, run, self.reference, &self.names())
    }

    fn errors(&self) -> Vec<f64> {
        self.models.iter().map(|model| model.monte_carlo_error).collect()
    }
}

pub fn of_crossval(page: &mut Page, run: &Run) -> Result<()> {
    let (summary, units, params) =
        (run.table("summary.csv")?, run.table("units.csv")?, run.table("params.csv")?);
    let comparison = Comparison::new(&summary, &units)?;
    let models = methods::models(&comparison.names());
    say(page, format!("We fitted {models} to {}, {}.", comparison.sample, methods::grain(run)));
    methods::fitting(page, run);
    let folds = if run.has("folds.csv") { "drawn at random within each unit" } else { "given in the log" };
    let count = params.groups("fold")?.len();
    say(
        page,
        format!(
            "Predictions were scored on held-out moves by {count}-fold cross-validation, with folds {folds}."
        ),
    );
    methods::likelihood(page, &run.settings()["test_repeats"], &comparison.errors());
    warnings::of_rows(page, &params)?;
    comparison.show(page, run, "Held-out moves")?;
    fits::of_folds(page, run, &params, comparison.reference)
}

pub fn of_loglik(page: &mut Page, run: &Run) -> Result<()> {
    let (summary, units) = (run.table("summary.csv")?, run.table("units.csv")?);
    let comparison = Comparison::new(&summary, &units)?;
    let models = methods::models(&comparison.names());
    say(page, format!("We scored {} under {models}, with given parameters.", comparison.sample));
    methods::likelihood(page, &run.settings()["repeats"], &comparison.errors());
    comparison.show(page, run, "Scored moves")
}
