use super::common::{Common, Ending, end};
use super::output::OutputArgs;
use super::table::{print_line, print_table};
use anyhow::{Result, ensure};
use api::trend::{self, Design, Options};
use data::text::{counted, rounded, significant};
use run::proceed;
use std::path::PathBuf;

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

pub fn run(args: Args, common: &Common) -> Ending {
    let inputs =
        args.inputs.iter().map(|path| api::input::read_measures(path)).collect::<Result<Vec<_>>>()?;
    let Args { metric: metrics, against, by, model, categorical, reference, random_slopes, .. } = args;
    let (options, session) = (Options { metrics, against, by, model }, args.output.session(common)?);
    let header = ["metric", "term", "estimate", "se", "low", "high", "chi_square", "p_value"];
    if let Some(outcome) = &args.explain {
        let found = proceed!(trend::explain(&inputs, &options, outcome, &session));
        common.note(format_args!("Wrote {}", found.record.path("regression.csv").display()));
        let rows = found.regression[1..].iter();
        let rows = rows.map(|row| [&[row.term.clone()][..], &row.effect.numbers().map(short)].concat());
        print_table(&header[1..6], &rows.collect::<Vec<_>>())?;
        let percent = 100.0 * found.regression[0].r_squared;
        let units = counted(found.predictions.len(), "unit");
        print_line(format!("The metrics explain {percent:.1}% of the variance in {outcome} over {units}"))?;
        return end(&found.record);
    }
    let design = Design { categorical, reference, random_slopes };
    let trends = proceed!(trend::trend(&inputs, &options, &design, &session));
    common.note(format_args!("Wrote {} and tests.csv", trends.record.path("coefficients.csv").display()));
    let rows = trends.slopes().map(|(row, test)| {
        let test = test.map(|test| [test.chi_square, test.p_value].map(short)).unwrap_or_default();
        [&[row.metric.clone(), row.term.clone()][..], &row.effect.numbers().map(short), &test].concat()
    });
    print_table(&header, &rows.collect::<Vec<_>>())?;
    end(&trends.record)
}

/// Four significant digits, without zeros at the end.
fn short(number: f64) -> String {
    if (1e-4..1e9).contains(&number.abs()) { rounded(number, 4).to_string() } else { significant(number, 4) }
}
