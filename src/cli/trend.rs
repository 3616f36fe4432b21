use super::common::Common;
use super::output::OutputArgs;
use super::table::{print_line, print_table};
use analysis::regression::{Coefficient, RandomEffects};
use analysis::trend::{Explanation, Question, Series, Sources, Trend, explain, trend};
use anyhow::{Context, Result, ensure};
use data::text::counted;
use data::{Cell, CsvFile};
use run::{Fingerprint, Run};
use std::path::PathBuf;

const PAPER_METRICS: [&str; 3] = ["planning_depth", "drop_rate", "heuristic_quality"];
const PARTICIPANT: &str = "participant";
const SESSION: &str = "session";

/// Test whether metrics change with session or condition
///
/// Fits `metric ~ predictor + (1 | participant)` to each metric, after averaging each unit's fold rows, and
/// tests the predictor by a likelihood ratio. Writes coefficients.csv, tests.csv and values.csv.
///
/// With --explain it instead regresses one column, such as elo, on the metrics within each session. That
/// writes regression.csv, predictions.csv and changes.csv.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  planfit trend fits --out trend
  planfit trend fits --metric drop_rate,planning_depth --random-slopes --out trend
  planfit trend fits groups.csv --against group --reference control --out trend
  planfit trend fits elo --explain elo --out strength")]
pub struct Args {
    /// CSV files, or run folders with metrics.csv, params.csv or ratings.csv; they are joined on their keys
    #[arg(value_name = "INPUT", required = true)]
    inputs: Vec<PathBuf>,
    /// Columns to analyse [default: those present of planning_depth, drop_rate, heuristic_quality, elo]
    #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = column_name)]
    metric: Vec<String>,
    /// The predictor: a column of numbers, or of words for conditions [default: session]
    #[arg(long, value_name = "COLUMN", value_parser = column_name)]
    against: Option<String>,
    /// Treat a predictor's numbers as the names of conditions
    #[arg(long)]
    categorical: bool,
    /// The condition that the others are compared with; implies --categorical [default: the first in order]
    #[arg(long, value_name = "LEVEL", allow_negative_numbers = true)]
    reference: Option<String>,
    /// Let the effect differ between people; without this, such differences cause false positives
    #[arg(long)]
    random_slopes: bool,
    /// Rows that agree in these columns and the predictor are averaged [default: participant, and session if any]
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',', value_parser = column_name)]
    by: Vec<String>,
    /// The model whose rows to use, if the input holds several
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
    /// Regress this column on the metrics [default metrics: planning_depth, drop_rate, heuristic_quality]
    #[arg(long, value_name = "COLUMN", value_parser = column_name)]
    #[arg(conflicts_with_all = ["categorical", "reference", "random_slopes"])]
    explain: Option<String>,
    #[command(flatten)]
    output: OutputArgs,
}

/// Tables ignore the case of column names, and take spaces for underscores.
fn column_name(text: &str) -> Result<String> {
    ensure!(!text.trim().is_empty(), "a column needs a name");
    Ok(text.trim().to_lowercase().replace(' ', "_"))
}

pub fn run(args: Args, common: &Common) -> Result<()> {
    let sources = Sources::read(&args.inputs, args.model.as_deref())?;
    match &args.explain {
        None => run_trends(&args, sources, common),
        Some(outcome) => run_regression(&args, outcome, sources, common),
    }
}

impl Args {
    /// The participant first and the predictor last. `columns` must all be given at this grain.
    fn keys(&self, sources: &Sources, columns: &[String], predictor: Option<&str>) -> Result<Vec<String>> {
        ensure!(predictor != Some(PARTICIPANT), "--against cannot be participant");
        let has_sessions =
            self.by.is_empty() && columns.iter().all(|column| sources.has_beside(column, SESSION));
        let mut keys = vec![PARTICIPANT];
        for key in self.by.iter().map(String::as_str).chain(has_sessions.then_some(SESSION)) {
            if !keys.contains(&key) && Some(key) != predictor {
                keys.push(key);
            }
        }
        keys.extend(predictor);
        ensure!(
            !columns.iter().any(|column| keys.contains(&column.as_str())),
            "a metric cannot be one of the keys {keys:?}"
        );
        Ok(keys.into_iter().map(String::from).collect())
    }

    fn open(&self, common: &Common, settings: serde_json::Value, series: &[Series]) -> Result<Run> {
        let values: Vec<Vec<_>> = series.iter().map(|series| series.iter().collect()).collect();
        let settings = serde_json::json!({ "analysis": settings, "values": Fingerprint::of(&values) });
        self.output.open(common, "trend", &settings)
    }
}

fn gather(mut sources: Sources, columns: &[String], keys: &[String], common: &Common) -> Result<Vec<Series>> {
    let series = columns.iter().map(|column| sources.series(column, keys)).collect();
    sources.warnings.iter().for_each(|warning| common.warn(warning));
    series
}

fn run_trends(args: &Args, sources: Sources, common: &Common) -> Result<()> {
    let predictor = args.against.as_deref().unwrap_or(SESSION);
    let mut metrics = args.metric.clone();
    if metrics.is_empty() {
        let usual = PAPER_METRICS.into_iter().chain(["elo"]);
        metrics.extend(usual.filter(|&name| name != predictor && sources.has(name)).map(String::from));
        ensure!(!metrics.is_empty(), "the input has none of the usual metrics; name columns with --metric");
    }
    ensure!(
        args.against.is_some() || sources.has(SESSION),
        "the input has no `session`; name a predictor with --against"
    );
    let keys = args.keys(&sources, &metrics, Some(predictor))?;
    let series = gather(sources, &metrics, &keys, common)?;
    let &Args { categorical, random_slopes, .. } = args;
    let question = Question { predictor, categorical, reference: args.reference.as_deref(), random_slopes };

    let mut trends = Vec::new();
    for (metric, series) in metrics.iter().zip(&series) {
        let trend = trend(series, &question).with_context(|| format!("cannot test `{metric}`"))?;
        if trend.effects == RandomEffects::None {
            common.note(format_args!(
                "Each participant has one value of {metric}, so this is a plain regression"
            ));
        }
        if trend.fit.singular {
            common.warn(format_args!(
                "the fit of {metric} is singular: a variance between people is 0, or a correlation is 1 or -1"
            ));
        }
        trends.push(trend);
    }

    let settings = serde_json::json!({ "metrics": metrics, "keys": keys, "question": question });
    let run = args.open(common, settings, &series)?;
    write_coefficients(&run, &metrics, &trends)?;
    write_tests(&run, &metrics, predictor, &trends, &series)?;
    write_values(&run, &metrics, &keys, &series)?;
    common.note(format_args!("Wrote {} and tests.csv", run.path("coefficients.csv").display()));
    run.old_finish()?;
    print_trends(&metrics, &trends)
}

fn figures(coefficient: &Coefficient) -> [f64; 4] {
    let [low, high] = coefficient.interval();
    [coefficient.estimate, coefficient.se, low, high]
}

/// Four significant digits, for people.
fn short(number: f64) -> String {
    let text = format!("{number:.3e}");
    let plain = number == 0.0 || (1e-4..1e9).contains(&number.abs());
    text.parse::<f64>().ok().filter(|_| plain).map_or(text, |rounded| rounded.to_string())
}

fn write_coefficients(run: &Run, metrics: &[String], trends: &[Trend]) -> Result<()> {
    let header = ["metric", "term", "estimate", "se", "low", "high", "df", "participant_sd"];
    let mut file = CsvFile::create(&run.path("coefficients.csv"), header)?;
    for (metric, trend) in metrics.iter().zip(trends) {
        for (term, coefficient) in trend.terms.iter().zip(&trend.fit.coefficients) {
            let names = [metric.as_str().into(), term.as_str().into()];
            let rest =
                [coefficient.degrees_of_freedom.into(), coefficient.person_sd.map(Cell::rounded).into()];
            file.row(names.into_iter().chain(figures(coefficient).map(Cell::rounded)).chain(rest))?;
        }
    }
    Ok(file.finish()?)
}

fn write_tests(
    run: &Run,
    metrics: &[String],
    predictor: &str,
    trends: &[Trend],
    series: &[Series],
) -> Result<()> {
    let header = "metric,predictor,random_effects,n_participants,n_units,chi_square,df,p_value,loglik,residual_sd,singular";
    let mut file = CsvFile::create(&run.path("tests.csv"), header.split(','))?;
    for ((metric, Trend { terms, effects, fit, participants }), series) in
        metrics.iter().zip(trends).zip(series)
    {
        let effects = match effects {
            RandomEffects::None => "none",
            RandomEffects::Intercepts => "intercepts",
            RandomEffects::Slopes => "slopes",
        };
        file.row([
            metric.as_str().into(),
            predictor.into(),
            effects.into(),
            (*participants).into(),
            series.len().into(),
            Cell::rounded(fit.chi_square),
            (terms.len() - 1).into(),
            Cell::rounded(fit.p_value),
            Cell::rounded(fit.log_likelihood),
            Cell::rounded(fit.residual_sd),
            fit.singular.into(),
        ])?;
    }
    Ok(file.finish()?)
}

fn write_values(run: &Run, metrics: &[String], keys: &[String], series: &[Series]) -> Result<()> {
    let mut file =
        CsvFile::create(&run.path("values.csv"), keys.iter().map(String::as_str).chain(["metric", "value"]))?;
    for (metric, series) in metrics.iter().zip(series) {
        for (unit, &value) in series {
            file.row(unit.iter().chain([metric]).map(|text| text.as_str().into()).chain([value.into()]))?;
        }
    }
    Ok(file.finish()?)
}

fn print_trends(metrics: &[String], trends: &[Trend]) -> Result<()> {
    let mut rows = Vec::new();
    for (metric, trend) in metrics.iter().zip(trends) {
        // The test is of all a predictor's terms together, so it stands once.
        let mut test = [trend.fit.chi_square, trend.fit.p_value].map(short);
        for (term, coefficient) in trend.terms.iter().zip(&trend.fit.coefficients).skip(1) {
            let names = [metric.clone(), term.clone()];
            rows.push([&names[..], &figures(coefficient).map(short), &std::mem::take(&mut test)].concat());
        }
    }
    Ok(print_table(&["metric", "term", "estimate", "se", "low", "high", "chi_square", "p_value"], &rows)?)
}

fn run_regression(args: &Args, outcome: &str, sources: Sources, common: &Common) -> Result<()> {
    let metrics =
        if args.metric.is_empty() { PAPER_METRICS.map(String::from).to_vec() } else { args.metric.clone() };
    let columns = [&[outcome.to_owned()], &metrics[..]].concat();
    let has_sessions = columns.iter().all(|column| sources.has_beside(column, SESSION));
    let session = args.against.as_deref().or(has_sessions.then_some(SESSION));
    let keys = args.keys(&sources, &columns, session)?;
    let series = gather(sources, &columns, &keys, common)?;
    let explanation = explain(&series[0], &series[1..], session.is_some())
        .with_context(|| format!("cannot explain `{outcome}`"))?;
    if explanation.incomplete > 0 {
        common.warn(format_args!(
            "left out {} without `{outcome}` or a metric",
            counted(explanation.incomplete, "unit")
        ));
    }

    let settings =
        serde_json::json!({ "explain": outcome, "metrics": metrics, "keys": keys, "within": session });
    let run = args.open(common, settings, &series)?;
    write_regression(&run, &metrics, &explanation)?;
    write_predictions(&run, &keys, &explanation)?;
    write_changes(&run, &metrics, &explanation)?;
    common.note(format_args!("Wrote {}", run.path("regression.csv").display()));
    run.old_finish()?;
    print_regression(outcome, &metrics, &explanation)
}

fn write_regression(run: &Run, metrics: &[String], explanation: &Explanation) -> Result<()> {
    let header = ["term", "estimate", "se", "low", "high", "r_squared", "n_units"];
    let mut file = CsvFile::create(&run.path("regression.csv"), header)?;
    let intercept = ("intercept", [explanation.intercept, f64::NAN, f64::NAN, f64::NAN]);
    let slopes = metrics.iter().map(String::as_str).zip(explanation.slopes.iter().map(figures));
    for (term, figures) in [intercept].into_iter().chain(slopes) {
        let whole = [Cell::rounded(explanation.r_squared), explanation.predictions.len().into()];
        file.row([term.into()].into_iter().chain(figures.map(Cell::rounded)).chain(whole))?;
    }
    Ok(file.finish()?)
}

fn write_predictions(run: &Run, keys: &[String], explanation: &Explanation) -> Result<()> {
    let header = keys.iter().map(String::as_str).chain(["observed", "predicted"]);
    let mut file = CsvFile::create(&run.path("predictions.csv"), header)?;
    for prediction in &explanation.predictions {
        let values = [prediction.observed, prediction.predicted].map(Cell::rounded);
        file.row(prediction.unit.iter().map(|key| key.as_str().into()).chain(values))?;
    }
    Ok(file.finish()?)
}

fn write_changes(run: &Run, metrics: &[String], explanation: &Explanation) -> Result<()> {
    let Some(breakdown) = &explanation.breakdown else { return Ok(()) };
    let mut file = CsvFile::create(&run.path("changes.csv"), ["term", "from", "to", "change", "se"])?;
    let shares = metrics.iter().map(String::as_str).zip(&breakdown.shares);
    for (term, change) in [("observed", &breakdown.observed)].into_iter().chain(shares) {
        let [from, to] = breakdown.sessions.clone().map(Cell::from);
        file.row([term.into(), from, to, Cell::rounded(change.estimate), Cell::rounded(change.se)])?;
    }
    Ok(file.finish()?)
}

fn print_regression(outcome: &str, metrics: &[String], explanation: &Explanation) -> Result<()> {
    let row = |(metric, slope): (&String, _)| {
        [metric.clone()].into_iter().chain(figures(slope).map(short)).collect()
    };
    let rows: Vec<Vec<String>> = metrics.iter().zip(&explanation.slopes).map(row).collect();
    print_table(&["term", "estimate", "se", "low", "high"], &rows)?;
    let units = counted(explanation.predictions.len(), "unit");
    let percent = 100.0 * explanation.r_squared;
    Ok(print_line(format_args!(
        "The metrics explain {percent:.1}% of the variance in {outcome} over {units}"
    ))?)
}
