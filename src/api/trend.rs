//! Whether metrics change with session or condition, and how they explain another column.

use analysis::lookahead::HORIZON;
use analysis::trend::correlations::{all_pairs, first_component};
pub use analysis::trend::explain::Explanation;
use analysis::trend::provenance::{Doubt, Provenance, Source, carried_warnings, is_fitted};
pub use analysis::trend::scale::TestScale;
use analysis::trend::shrinkage::{LEAST_SHARE, Shrinkage};
use analysis::trend::sources::{Series, Sources};
pub use analysis::trend::testing::{BetterTest, Design, Trends};
use anyhow::{Context, Result, ensure};
use data::text::counted;
use data::units::PARTICIPANT;
use data::{Frame, Input, Table};
use run::{Fingerprint, Finished, Manifest, Outcome, Run, Session};
use serde_json::{Value, json};
use std::collections::BTreeSet;

pub(crate) const PAPER_METRICS: [&str; 3] = ["planning_depth", "drop_rate", "heuristic_quality"];
pub(crate) const SESSION: &str = "session";
/// The name of several outcomes' first principal component.
const STRENGTH: &str = "strength";

/// Which values to take from the inputs. What is empty has its usual meaning.
pub struct Options {
    pub metrics: Vec<String>,
    pub against: Option<String>,
    pub by: Vec<String>,
    pub model: Option<String>,
    /// The column that was taken for that of the participants.
    pub id_column: Option<String>,
    /// For the methods paragraph.
    pub runs: Vec<Source>,
}

/// The runs that wrote these folders, or these tables of a folder. Those without random draws are left out.
pub fn runs_behind(inputs: &[Input]) -> Vec<Source> {
    let manifests = inputs.iter().filter_map(|input| {
        let is_named = |table: &&str| input.path().is_some_and(|path| path.ends_with(table));
        let is_of_run = ["metrics.csv", "params.csv", "units.csv"].iter().any(is_named);
        Manifest::read(if is_of_run { input.home() } else { input.clone() }).ok()
    });
    let runs: BTreeSet<_> =
        manifests.filter(Manifest::uses_seed).map(|run| (run.command, run.seed)).collect();
    runs.into_iter().map(|(command, seed)| Source { command, seed }).collect()
}

/// The inputs are joined on their keys. Within each, the first table that has a column gives it.
pub fn trend(
    inputs: &[Vec<Table>],
    options: &Options,
    design: &Design,
    session: &Session,
) -> Result<Outcome<Finished<Trends>>> {
    let sources = Sources { inputs, model: options.model.as_deref(), scale: design.scale };
    let predictor = options.against.as_deref().unwrap_or(SESSION);
    let mut metrics = options.metrics.clone();
    if metrics.is_empty() {
        let usual = [HORIZON].into_iter().chain(PAPER_METRICS).chain(["elo"]);
        metrics.extend(usual.filter(|&name| name != predictor && sources.has_values(name)).map(String::from));
        ensure!(!metrics.is_empty(), "the input has none of the usual metrics; name columns with --metric");
    }
    let has_predictor = options.against.is_some() || sources.has(SESSION);
    ensure!(has_predictor, "the input has no `session`; name a predictor with --against");
    let mut keys = keys(&sources, &metrics, &options.by, Some(predictor))?;
    for (at, control) in design.controls.iter().enumerate() {
        let is_taken = [PARTICIPANT, predictor].contains(&&**control) || metrics.contains(control);
        ensure!(
            !is_taken && !design.controls[..at].contains(control),
            "--control: `{control}` is in the model already"
        );
        if !keys.contains(control) {
            keys.insert(keys.len() - 1, control.clone());
        }
        if sources.levels(control).is_none() {
            sources.check_numbers(control)?;
        }
    }
    let mut warnings = BTreeSet::new();
    let series = metrics
        .iter()
        .map(|metric| sources.series(metric, &keys, &mut warnings))
        .collect::<Result<Vec<_>>>()?;
    let shrinkage = |(metric, series): (&String, _)| {
        let own = Shrinkage::of(&sources, metric, &keys, series);
        warnings.extend(doubt_of_shrinkage(&sources, metric, own.as_ref()));
        own
    };
    let shrinkages = Vec::from_iter(metrics.iter().zip(&series).map(shrinkage));
    let (provenance, levels) =
        (provenance(&sources, &metrics, warnings, options, session), sources.levels(predictor));
    if design.may_be_numeric(levels) {
        sources.check_numbers(predictor)?;
    }
    let mut trends = Trends {
        better_test: None,
        values: Frame::new(&keys),
        tests: Frame::default(),
        coefficients: Frame::default(),
        provenance,
    };
    for ((metric, series), shrinkage) in metrics.iter().zip(&series).zip(shrinkages) {
        let (metric, undone) =
            (&design.scale.label(metric), shrinkage.as_ref().map(|own| own.undone(series)));
        let test = trends.add(
            metric,
            undone.as_ref().unwrap_or(series),
            shrinkage.map(|own| own.share),
            design,
            &sources,
        );
        let test = test.with_context(|| format!("cannot test `{metric}`"))?;
        if let Some(share) = test.shrinkage {
            session.note(format!(
                "The fits show {:.0}% of a difference in {metric}, and the effect is corrected for that",
                100.0 * share
            ));
        }
        if test.random_effects == "none" {
            session
                .note(format!("Each participant has one value of {metric}, so this is a plain regression"));
        }
        if test.singular {
            session.warn_only(format_args!(
                "the fit of {metric} is singular: a variance between people is 0, or a correlation is 1 or -1"
            ));
        }
    }
    let command = trends.better_command(&sources, &design.controls, options.id_column.as_deref());
    trends.better_test = command.map(|command| Frame::from_iter([BetterTest { command }]));
    let mut settings = json!({ "metrics": metrics, "keys": keys, "question": design });
    settings["question"]["predictor"] = predictor.into();
    levels.into_iter().for_each(|levels| settings["question"]["levels"] = json!(levels));
    open(session, settings, &series)?.finish(trends)
}

fn doubt_of_shrinkage(sources: &Sources, metric: &str, shrinkage: Option<&Shrinkage>) -> Option<String> {
    let is_posterior =
        is_fitted(metric) && (sources.has_values("r_hat") || sources.has_values(&format!("{metric}_lo")));
    match shrinkage {
        Some(own) => (own.share < LEAST_SHARE).then(|| {
            format!("the fits say almost nothing of {metric}, so a true effect may be far larger than its interval; use `planfit effects`")
        }),
        None => (is_posterior && sources.has_values("prior")).then(|| {
            format!(
                "not every fit states `{metric}_shrinkage`, so its effect is not corrected for the prior, and is too small; \
                 give the folder of `planfit fit` (after `planfit merge`, if it is old), or use `planfit effects`"
            )
        }),
    }
}

/// Regresses the outcome on the metrics, within each session. Several outcomes are first made into one.
pub fn explain(
    inputs: &[Vec<Table>],
    options: &Options,
    outcomes: &[String],
    session: &Session,
) -> Result<Outcome<Finished<Explanation>>> {
    let sources = Sources { inputs, model: options.model.as_deref(), scale: TestScale::Raw };
    let has_only_horizon = sources.has_values(HORIZON) && !sources.has_values(PAPER_METRICS[0]);
    let usual =
        if has_only_horizon { vec![HORIZON.into()] } else { PAPER_METRICS.map(String::from).to_vec() };
    let metrics = if options.metrics.is_empty() { &usual[..] } else { &options.metrics };
    let columns = [outcomes, metrics].concat();
    let within = options.against.as_deref().or(sources.have_beside(&columns, SESSION).then_some(SESSION));
    let keys = keys(&sources, &columns, &options.by, within)?;
    let (series, provenance) = gather(&sources, &columns, &keys, options, session)?;
    let (measured, predictors) = series.split_at(outcomes.len());
    let (outcome, explained) = match outcomes {
        [only] => (only.as_str(), measured[0].clone()),
        _ => (STRENGTH, first_component(measured)?),
    };
    let combined = (outcomes.len() > 1).then_some((outcome, &explained));
    let named = combined.into_iter().chain(columns.iter().map(String::as_str).zip(&series));
    let correlations = Some(all_pairs(&Vec::from_iter(named)).into_iter().collect());
    let explanation = analysis::trend::explain::explain(
        &[&[explained], predictors].concat(),
        metrics,
        &keys,
        within.is_some(),
        within.and_then(|key| sources.levels(key)),
    )
    .with_context(|| format!("cannot explain `{outcome}`"))?;
    let mentioned: BTreeSet<_> = series.iter().flat_map(Series::keys).collect();
    if let incomplete @ 1.. = mentioned.len() - explanation.predictions.len() {
        session.warn(format!("left out {} without `{outcome}` or a metric", counted(incomplete, "unit")));
    }
    let mut settings = json!({ "explain": outcome, "metrics": metrics, "keys": keys, "within": within });
    if outcomes.len() > 1 {
        settings["outcomes"] = outcomes.into();
    }
    open(session, settings, &series)?.finish(Explanation { correlations, provenance, ..explanation })
}

/// The participant first and the predictor last. `columns` must all be given at this grain.
pub(crate) fn keys(
    sources: &Sources,
    columns: &[String],
    by: &[String],
    against: Option<&str>,
) -> Result<Vec<String>> {
    ensure!(
        against != Some(PARTICIPANT),
        "participant cannot be the column that is compared; name another, such as session"
    );
    let has_sessions = by.is_empty() && sources.have_beside(columns, SESSION);
    let mut keys = vec![PARTICIPANT];
    for key in by.iter().map(String::as_str).chain(has_sessions.then_some(SESSION)) {
        if !keys.contains(&key) && Some(key) != against {
            keys.push(key);
        }
    }
    keys.extend(against);
    let is_key = |column: &String| keys.contains(&column.as_str());
    ensure!(!columns.iter().any(is_key), "a metric cannot be one of the keys {keys:?}");
    Ok(keys.into_iter().map(String::from).collect())
}

/// A warning that several columns share is given once.
fn gather(
    sources: &Sources,
    columns: &[String],
    keys: &[String],
    options: &Options,
    session: &Session,
) -> Result<(Vec<Series>, Provenance)> {
    let mut warnings = BTreeSet::new();
    let series = columns.iter().map(|column| sources.series(column, keys, &mut warnings));
    let series = series.collect::<Result<_>>()?;
    Ok((series, provenance(sources, columns, warnings, options, session)))
}

/// Also gives the warnings, with those that the inputs carry.
pub(crate) fn provenance(
    sources: &Sources,
    columns: &[String],
    mut warnings: BTreeSet<String>,
    options: &Options,
    session: &Session,
) -> Provenance {
    warnings.extend(carried_warnings(sources, columns));
    warnings.iter().for_each(|warning| session.warn_only(warning));
    let warnings = Some(warnings.into_iter().map(|warning| Doubt { warning }).collect());
    Provenance { sources: Some(options.runs.iter().cloned().collect()), warnings }
}

fn open(session: &Session, analysis: Value, series: &[Series]) -> Result<Run> {
    let values: Vec<Vec<_>> = series.iter().map(|series| series.iter().collect()).collect();
    Run::open(session, "trend", &json!({ "analysis": analysis, "values": Fingerprint::of(&values) }))
}
