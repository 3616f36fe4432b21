//! Models side by side: their likelihoods, and their paired differences from a reference.

use super::{fits, move_number, warnings};
use crate::methods;
use anyhow::{Context, Result, ensure};
use api::crossval::CrossValidation;
use api::scores::{Likelihoods, UnitScore};
use data::Keyed;
use data::frame::REWRITE;
use draw::axis::Axis;
use draw::charts::{PERSON, WIDE, forest};
use draw::figure::Figure;
use draw::glossary::{self, NLL};
use draw::numbers::{counted, fixed};
use draw::page::Page;
use draw::style::Style;
use infer::folds::Source;
use run::Finished;
use stats::{Estimate, Interval, known};
use std::collections::HashMap;

/// With more models, single units would hide the means.
const MOST_WITH_UNITS: usize = 8;

/// A value for each unit, and their mean with its error across people.
struct Units {
    values: Vec<f64>,
    mean: Estimate,
    people: usize,
}

impl Units {
    fn of(rows: &[&Keyed<UnitScore>], value: impl Fn(&Keyed<UnitScore>) -> f64) -> Self {
        let (mean, people) = Estimate::across_people(rows.iter().map(|row| (row.participant(), value(row))));
        Self { values: known(rows.iter().map(|row| value(row))), mean, people }
    }

    fn interval(&self) -> Interval {
        self.mean.t_interval(self.people as f64 - 1.0)
    }
}

struct Model<'a> {
    name: &'a str,
    nll: Units,
    monte_carlo_error: f64,
    /// From the reference, in the units that both have.
    difference: Units,
}

struct Comparison<'a> {
    reference: &'a str,
    /// The best first.
    models: Vec<Model<'a>>,
    chance: f64,
    noun: &'static str,
    sample: String,
    tables: &'a Likelihoods,
}

impl<'a> Comparison<'a> {
    fn new(tables: &'a Likelihoods) -> Result<Self> {
        let groups = tables.units.groups(|row| row.model.as_str());
        let stated = tables.summary.iter().find_map(|row| Some(row.standing.as_ref()?.reference.as_str()));
        let named = |name: &str| groups.iter().find(|(model, _)| *model == name);
        let (reference, baseline) =
            stated.and_then(named).or(named("main")).or(groups.first()).context("units.csv has no rows")?;
        let scores: HashMap<_, _> = baseline.iter().map(|row| (row.keys(), row.nll.value)).collect();
        ensure!(
            scores.len() == baseline.len(),
            "units.csv: {reference} has several rows for one unit; {REWRITE}"
        );
        let model = |(name, rows): &(&'a str, Vec<&Keyed<UnitScore>>)| Model {
            name,
            nll: Units::of(rows, |row| row.nll.value),
            monte_carlo_error: rows.iter().map(|row| row.nll.se.powi(2)).sum::<f64>().sqrt()
                / rows.len() as f64,
            difference: Units::of(rows, |row| row.nll.value - scores.get(row.keys()).unwrap_or(&f64::NAN)),
        };
        let mut models: Vec<_> = groups.iter().map(model).collect();
        models.sort_by(|a, b| a.nll.mean.value.total_cmp(&b.nll.mean.value));
        let moves = baseline.iter().map(|row| row.n_trials).sum::<usize>();
        Ok(Self {
            reference,
            models,
            chance: Units::of(baseline, |row| row.chance_nll).mean.value,
            noun: glossary::noun(tables.units.key_names()),
            sample: methods::sample(moves as f64, baseline.iter().map(|row| row.participant())),
            tables,
        })
    }

    fn names(&self) -> Vec<&'a str> {
        self.models.iter().map(|model| model.name).collect()
    }

    fn has_people(&self) -> bool {
        self.models.iter().any(|model| model.nll.people > 1)
    }

    fn figure(&self, kind: &str) -> Figure {
        let with_units = self.models.len() <= MOST_WITH_UNITS && self.models[0].nll.values.len() > 1;
        let panel = |title: &str, label: &str, pick: &dyn Fn(&Model) -> (Interval, Vec<f64>)| {
            let rows: Vec<_> = self.models.iter().map(|model| (model.name.into(), pick(model).0)).collect();
            let behind: Vec<_> =
                self.models.iter().filter(|_| with_units).map(|model| pick(model).1).collect();
            forest(title, Axis::linear(label), &rows, &behind, WIDE)
        };
        let scores = panel(kind, NLL, &|model| (model.nll.interval(), model.nll.values.clone()));
        let mut panels = vec![scores.guide_at_x(self.chance).draw()];
        let mut caption =
            "Negative log-likelihood (NLL); lower is better, and the dashed line is random play.".to_owned();
        if self.models.len() > 1 {
            let title = format!("Paired difference from {}", self.reference);
            let label = "Difference in NLL (nats a move)";
            // The reference keeps its line, so that the two panels' lines are level.
            let differences = panel(&title, label, &|model| {
                let units =
                    if model.name == self.reference { Vec::new() } else { model.difference.values.clone() };
                (model.difference.interval(), units)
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

    fn show(&self, page: &mut Page, kind: &str) -> Result<()> {
        page.subtitle = format!("{}, on {}", counted(self.models.len(), "model"), self.sample);
        if self.models.iter().any(|model| model.nll.values.len() != self.models[0].nll.values.len()) {
            let text =
                "Their means are not comparable. A paired difference uses the units that both models have.";
            page.warn_first("The models were scored on different units.", text);
        }
        page.section(if self.models.len() > 1 { "Model comparison" } else { "Likelihood" });
        page.figure(self.figure(kind));
        let line = |model: &Model| {
            let mut cells = vec![model.name.to_owned()];
            cells.extend(
                [model.nll.mean.value, model.nll.mean.se, model.monte_carlo_error]
                    .map(|value| fixed(value, 3)),
            );
            if model.name != self.reference {
                let (Estimate { value, se: error }, interval) =
                    (model.difference.mean, model.difference.interval());
                cells.extend([value, error, interval.low, interval.high].map(|value| fixed(value, 3)));
                let better = model.difference.values.iter().filter(|&&difference| difference < 0.0).count();
                cells.push(format!("{better} of {}", model.difference.values.len()));
            }
            cells.resize(9, String::new());
            cells
        };
        let header =
            ["Model", "NLL", "SEM", "Monte Carlo SE", "Difference", "SEM", "95% from", "to", "Better in"];
        page.table(&header, 1, &self.models.iter().map(line).collect::<Vec<_>>());
        let sem = if self.has_people() { " SEM is the standard error across participants." } else { "" };
        page.note(&format!("Random play scores {}.{sem}", fixed(self.chance, 3)));
        for (model, others) in api::scores::ties(self.tables) {
            page.note(&format!(
                "{model} is tied with {}: the 95% interval of the difference holds 0.",
                data::text::listed(&others)
            ));
        }
        if self.models.len() > 1 && self.has_people() {
            page.say(format!(
                "Each model was compared with “{}” by the paired differences of the {}s’ mean negative \
                     log-likelihoods, with 95% t intervals across participants and no correction for \
                     multiple comparisons.",
                self.reference, self.noun
            ));
        }
        move_number::show(page, &self.tables.trials, self.reference, &self.names())
    }

    fn errors(&self) -> Vec<f64> {
        self.models.iter().map(|model| model.monte_carlo_error).collect()
    }
}

pub fn of_crossval(page: &mut Page, run: &Finished<CrossValidation>) -> Result<()> {
    let (comparison, params, settings) = (Comparison::new(&run.scores)?, &run.params, run.record.settings());
    let models = methods::models(&comparison.names());
    page.say(format!("We fitted {models} to {}, {}.", comparison.sample, methods::grain(settings, params)));
    methods::fitting(page, settings, params);
    let saved = || run.folds.iter().flat_map(|table| table.iter());
    let is_drawn = saved().any(|row| row.source() == Source::Drawn);
    let folds =
        if is_drawn { "drawn at random within each participant and unit" } else { "given in the log" };
    let count = params.groups(|row| row.key("fold")).len();
    page.say(format!(
        "Predictions were scored on held-out moves by {count}-fold cross-validation, with folds {folds}."
    ));
    if let copies @ 1.. = saved().filter(|row| row.copy_of.is_some()).count() {
        let is_moved = saved().any(|row| row.source() == Source::Copy);
        let treatment =
            if is_moved { "was held out with its original" } else { "counted as a trial of its own" };
        page.say(format!(
            "The log had {} that repeated an earlier one, and each {treatment}.",
            counted(copies, "trial")
        ));
    }
    if settings["habits"] == true {
        page.say(
            "On a board that a person had met in the training folds, the prediction mixed the model’s move with that \
             person’s earlier moves there, by a Dirichlet process.",
        );
    }
    methods::likelihood(page, &comparison.errors());
    warnings::of_fits(page, params);
    comparison.show(page, "Held-out moves")?;
    fits::of_folds(page, params, &run.learnt, comparison.reference);
    Ok(())
}

pub fn of_loglik(page: &mut Page, run: &Finished<Likelihoods>) -> Result<()> {
    let comparison = Comparison::new(run)?;
    let models = methods::models(&comparison.names());
    page.say(format!("We scored {} under {models}, with given parameters.", comparison.sample));
    methods::likelihood(page, &comparison.errors());
    comparison.show(page, "Scored moves")
}
