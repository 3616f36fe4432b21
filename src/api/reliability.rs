//! How well parameters and metrics agree between runs, or between the levels of a column.

use crate::trend::{Options, PAPER_METRICS, SESSION, keys, provenance};
use analysis::lookahead::HORIZON;
pub use analysis::trend::reliability::Reliability;
use analysis::trend::reliability::{Occasion, agreements, summarise, tradeoffs};
use analysis::trend::scale::TestScale;
use analysis::trend::single_fit::Estimates;
pub use analysis::trend::single_fit::Individuals;
use analysis::trend::sources::{Series, Sources};
use analysis::trend::testing::{MAX_LEVELS, Value};
use anyhow::{Result, ensure};
use data::frame::Exact;
use data::text::levels;
use data::text::{counted, listed};
use data::{Frame, Table};
use model::Model;
use run::{Fingerprint, Finished, Outcome, Run, Session};
use serde_json::json;
use std::collections::BTreeSet;

const RUN: &str = "run";
const MODEL: &str = "model";

/// Whether the inputs hold no occasions to compare, so that only [`of_one_fit`] can judge them.
pub fn is_one_fit(inputs: &[Vec<Table>], options: &Options) -> bool {
    let sources = Sources { inputs, model: None, scale: TestScale::Raw };
    options.against.is_none() && inputs.len() == 1 && !sources.has(SESSION)
}

fn chosen_metrics(sources: &Sources, options: &Options) -> Result<Vec<String>> {
    let metrics = if options.metrics.is_empty() { usual_metrics(sources) } else { options.metrics.clone() };
    ensure!(!metrics.is_empty(), "the input has no parameters and no metrics; name columns with --metric");
    Ok(metrics)
}

/// Of those metrics that come from posteriors.
fn estimates(
    sources: &Sources,
    metrics: &[String],
    keys: &[String],
    warnings: &mut BTreeSet<String>,
) -> Result<Vec<Estimates>> {
    let (raw, mut all) = (Sources { scale: TestScale::Raw, ..*sources }, Vec::new());
    for metric in metrics {
        all.extend(Estimates::of(&raw, metric, keys, &raw.series(metric, keys, warnings)?));
    }
    Ok(all)
}

/// The inputs are joined on their keys. Each metric is also correlated with the `covariates`.
pub fn of_one_fit(
    inputs: &[Vec<Table>],
    options: &Options,
    covariates: &[String],
    session: &Session,
) -> Result<Outcome<Finished<Individuals>>> {
    let sources = Sources { inputs, model: options.model.as_deref(), scale: TestScale::Raw };
    let (metrics, mut warnings) = (chosen_metrics(&sources, options)?, BTreeSet::new());
    let (keys, mut links) = (keys(&sources, &metrics, &options.by, None)?, Frame::default());
    let all = estimates(&sources, &metrics, &keys, &mut warnings)?;
    ensure!(
        !all.is_empty(),
        "the input has no `session`, and no posteriors of four or more people; give a second run, give the folder of \
         `planfit fit`, or name a column with --across"
    );
    for name in covariates {
        let shared =
            keys.iter().take_while(|key| sources.have_beside(std::slice::from_ref(name), key)).count();
        let values = sources.series(name, &keys[..shared.max(1)], &mut warnings)?;
        for own in &all {
            let (link, everybody) = (own.link(name, &values), own.people());
            ensure!(
                link.n_participants > 3,
                "--with: `{name}` is known for too few of the fits; do they use the same ids?"
            );
            if let lacking @ 1.. = everybody - link.n_participants {
                warnings.insert(format!(
                    "the correlations leave out {} without `{name}`",
                    counted(lacking, "participant")
                ));
            }
            links.extend([link]);
        }
    }
    let individuals: Frame<_> = all.iter().map(Estimates::reliability).collect();
    let numbers =
        individuals.iter().map(|row| row.reliability.value).chain(links.iter().map(|row| row.observed));
    let settings =
        json!({ "keys": keys, "with": covariates, "values": Fingerprint::of(&Vec::from_iter(numbers)) });
    let provenance = provenance(&sources, &metrics, warnings, options, session);
    let correlations = (!links.is_empty()).then_some(links);
    Run::open(session, "reliability", &settings)?.finish(Individuals {
        individuals,
        correlations,
        provenance,
    })
}

/// Without `options.against`, several inputs are runs, and a single one is compared across its sessions.
pub fn reliability(
    inputs: &[Vec<Table>],
    options: &Options,
    scale: TestScale,
    session: &Session,
) -> Result<Outcome<Finished<Reliability>>> {
    let all = Sources { inputs, model: options.model.as_deref(), scale };
    let across = options.against.as_deref().or((inputs.len() == 1).then_some(SESSION));
    let metrics = chosen_metrics(&all, options)?;
    let mut keys = keys(&all, &metrics, &options.by, across)?;
    let mut warnings = BTreeSet::new();
    let occasions = match across {
        Some(_) => of_levels(&all, &metrics, &keys, &mut warnings)?,
        None => {
            let of_run = |(input, number): (&Vec<Table>, usize)| {
                let own = Sources { inputs: std::slice::from_ref(input), ..all };
                let mut series = |metric: &String| match own.has(metric) || !all.has(metric) {
                    true => own.series(metric, &keys, &mut warnings),
                    false => Ok(Series::new()),
                };
                Ok(Occasion {
                    name: number.to_string(),
                    series: metrics.iter().map(&mut series).collect::<Result<_>>()?,
                })
            };
            let runs = inputs.iter().zip(1..).map(of_run).collect::<Result<_>>()?;
            keys.push(RUN.into());
            runs
        }
    };
    let across = across.unwrap_or(RUN);
    ensure!(occasions.len() > 1, "`{across}` has only one value, so there is nothing to compare");
    ensure!(
        occasions.len() <= MAX_LEVELS,
        "`{across}` has {} levels; the limit is {MAX_LEVELS}",
        occasions.len()
    );

    let labels = Vec::from_iter(metrics.iter().map(|metric| scale.label(metric)));
    let full = occasions.iter().find(|own| across == MODEL && own.name == Model::main().name);
    let lesions =
        Vec::from_iter(occasions.iter().filter(|own| full.is_some_and(|full| full.name != own.name)));
    let later = |at: usize| occasions[at + 1..].iter();
    let compared = match full {
        Some(full) => Vec::from_iter(lesions.iter().map(|&lesion| [full, lesion])),
        None => occasions
            .iter()
            .enumerate()
            .flat_map(|(at, first)| later(at).map(move |own| [first, own]))
            .collect(),
    };
    let pairs = agreements(&labels, &compared);
    ensure!(
        !pairs.is_empty(),
        "no two values of `{across}` share three units that differ in a metric; do they use the same ids?"
    );
    let summary = summarise(&pairs);
    let lacking =
        Vec::from_iter(labels.iter().filter(|&label| summary.iter().all(|row| row.metric != *label)));
    if !lacking.is_empty() {
        warnings
            .insert(format!("left out for being constant, or known for too few units: {}", listed(&lacking)));
    }
    let mut values = Frame::new(&keys);
    for (at, metric) in labels.iter().enumerate() {
        for Occasion { name, series } in &occasions {
            for (unit, &value) in &series[at] {
                let keys = Vec::from_iter(unit.iter().chain([name]));
                values.push(&keys, Value { metric: metric.clone(), value: Exact(value) });
            }
        }
    }
    let units = values.groups(|row| &row.keys()[..keys.len() - 1]).len();
    if let fewest @ 1.. = units - pairs.iter().map(|row| row.correlation.n_units).min().unwrap_or(units) {
        let lacking = counted(fewest, "unit");
        warnings
            .insert(format!("a comparison leaves out up to {lacking} of {units}, for lack of both values"));
    }
    if across == data::units::FOLD {
        warnings.insert(
            "the folds of a cross-validation are fitted to mostly the same moves, so they agree too well"
                .into(),
        );
    }
    let tradeoffs = full.map(|full| tradeoffs(&labels, full, &lesions)).filter(|table| !table.is_empty());
    let own = if [RUN, MODEL].contains(&across) {
        Vec::new()
    } else {
        estimates(&all, &metrics, &keys, &mut warnings)?
    };
    let individuals = (!own.is_empty()).then(|| own.iter().map(Estimates::reliability).collect());
    let provenance = provenance(&all, &metrics, warnings, options, session);
    let read = Vec::from_iter(values.iter().map(|row| (row.keys(), &row.metric, row.value.0)));
    let run = Run::open(session, "reliability", &json!({ "keys": keys, "values": Fingerprint::of(&read) }))?;
    run.finish(Reliability { summary, pairs, values, tradeoffs, individuals, provenance })
}

/// The horizon, the paper's metrics and the parameters of the built-in models, where some row has a value.
fn usual_metrics(sources: &Sources) -> Vec<String> {
    let parameters = Model::all().iter().flat_map(|model| &model.parameters).map(|own| &*own.name);
    let given =
        [HORIZON].into_iter().chain(PAPER_METRICS).chain(parameters).filter(|name| sources.has_values(name));
    stats::group_by(given, |name| *name).into_iter().map(|(name, _)| name.into()).collect()
}

/// One for each value of the last key.
fn of_levels(
    sources: &Sources,
    metrics: &[String],
    keys: &[String],
    warnings: &mut BTreeSet<String>,
) -> Result<Vec<Occasion>> {
    let whole =
        metrics.iter().map(|metric| sources.series(metric, keys, warnings)).collect::<Result<Vec<_>>>()?;
    let last = keys.len() - 1;
    let occasion = |level: &str| {
        let part = |series: &Series| {
            let own = series.iter().filter(|(unit, _)| unit[last] == level);
            own.map(|(unit, &value)| (unit[..last].to_vec(), value)).collect()
        };
        Occasion { name: level.into(), series: whole.iter().map(part).collect() }
    };
    let mut levels = levels(whole.iter().flat_map(Series::keys).map(|unit| &*unit[last]));
    sources.levels(&keys[last]).into_iter().for_each(|declared| declared.sort(&mut levels));
    Ok(levels.into_iter().map(occasion).collect())
}
