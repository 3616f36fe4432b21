use super::common::{Common, Ending, choice};
use anyhow::{Result, ensure};
use api::trend::{self, BetterTest, Design, Options, TestScale, Trends};
use data::Input;
use data::text::{counted, printable, rounded, significant};
use run::proceed;

const HEADER: [&str; 9] = ["metric", "term", "estimate", "se", "low", "high", "t", "df", "p_value"];

/// Test whether metrics change with session or condition
///
/// Fits `metric ~ predictor + (1 | participant)` to each metric, after averaging each unit's fold rows, and
/// tests the predictor by t and F tests with Satterthwaite's degrees of freedom. Estimates from `planfit fit`
/// are first corrected for their shrinkage towards the prior. Writes coefficients.csv, tests.csv and values.csv.
///
/// With --explain it instead regresses one column, such as elo, on the metrics within each session. That
/// writes regression.csv, predictions.csv, changes.csv and correlations.csv.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  planfit trend fits --random-slopes --out trend
  planfit trend fits --metric stop_prob,drop_rate --scale fitted --random-slopes --out trend
  planfit trend fits people.csv --against age --control sex,iq --out trend
  planfit trend fits groups.csv --against group --reference control --out trend
  planfit trend fits elo --explain elo --out strength")]
pub struct Args {
    /// CSV files, or run folders with metrics.csv, params.csv or ratings.csv; they are joined on their keys
    #[arg(value_name = "INPUT", required = true)]
    inputs: Vec<Input>,
    /// Columns to analyse [default: those present of horizon, planning_depth, drop_rate, heuristic_quality, elo]
    #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = column_name)]
    metric: Vec<String>,
    /// The predictor: a column of numbers, or of words for conditions [default: session]
    #[arg(long, value_name = "COLUMN", value_parser = column_name)]
    against: Option<String>,
    /// Further columns to allow for; they are not tested
    #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = column_name)]
    control: Vec<String>,
    /// Treat a predictor's numbers as the names of conditions
    #[arg(long)]
    categorical: bool,
    /// The condition that the others are compared with, such as pre or phase=pre; implies --categorical [default: the first in order]
    #[arg(long, value_name = "LEVEL", allow_negative_numbers = true)]
    reference: Option<String>,
    /// Let the effect differ between people; without this, a wider interval is shown where it does
    #[arg(long)]
    random_slopes: bool,
    /// The scale on which the metrics are averaged and tested
    #[arg(long, value_name = "SCALE", default_value = "raw", value_parser = choice::<TestScale>())]
    scale: TestScale,
    /// Rows that agree in these columns and the predictor are averaged [default: participant, and session if any]
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',', value_parser = column_name)]
    by: Vec<String>,
    /// The column of the participants' ids, in a table that calls it otherwise
    #[arg(long, value_name = "COLUMN")]
    id_column: Option<String>,
    /// The model whose rows to use, if the input holds several
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
    /// Regress this column on the metrics; of several, their first principal component [default metrics:
    /// planning_depth, drop_rate, heuristic_quality]
    #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = column_name)]
    #[arg(conflicts_with_all = ["control", "categorical", "reference", "random_slopes", "scale"])]
    explain: Vec<String>,
}

/// Tables ignore the case of column names, and take spaces for underscores.
pub fn column_name(text: &str) -> Result<String> {
    ensure!(!text.trim().is_empty(), "a column needs a name");
    Ok(text.trim().to_lowercase().replace(' ', "_"))
}

pub fn run(args: Args, common: &Common) -> Ending {
    let inputs = api::input::read_measures(&args.inputs, args.id_column.as_deref())?;
    let Args { metric: metrics, against, by, model, categorical, reference, random_slopes, scale, .. } = args;
    let runs = trend::runs_behind(&args.inputs);
    let (options, session) =
        (Options { metrics, against, by, model, id_column: args.id_column, runs }, common.session());
    if !args.explain.is_empty() {
        let found = proceed!(trend::explain(&inputs, &options, &args.explain, &session));
        common.note(format_args!("Wrote {}", found.record.path("regression.csv").display()));
        let rows = found.regression[1..].iter();
        let rows = rows.map(|row| [&[row.term.clone()][..], &row.effect.numbers().map(short)].concat());
        common.print_table(&HEADER[1..6], &rows.collect::<Vec<_>>())?;
        let outcome = found.record.settings()["analysis"]["explain"].as_str().unwrap_or_default();
        let percent = 100.0 * found.regression[0].r_squared;
        let units = counted(found.predictions.len(), "unit");
        common.print_line(format!(
            "The metrics explain {percent:.1}% of the variance in {outcome} over {units}"
        ))?;
        return common.draw_and_end(&found);
    }
    let design = Design { categorical, reference, random_slopes, scale, controls: args.control };
    let trends = proceed!(trend::trend(&inputs, &options, &design, &session));
    common.note(format_args!("Wrote {} and tests.csv", trends.record.path("coefficients.csv").display()));
    print_tests(common, &trends)?;
    for better in trends.better_test.as_deref().unwrap_or_default() {
        common.note(format_args!("{}\n  {}", BetterTest::PURPOSE, printable(&better.command)));
    }
    common.draw_and_end(&trends)
}

fn print_tests(common: &Common, trends: &Trends) -> Result<()> {
    let rows = trends.slopes().map(|row| {
        let test =
            row.test.as_ref().map(|test| [test.t, row.df, test.p_value].map(short)).unwrap_or_default();
        [&[row.metric.clone(), row.term.clone()][..], &row.effect.numbers().map(short), &test].concat()
    });
    common.print_table(&HEADER, &rows.collect::<Vec<_>>())?;
    for (row, own) in trends.slopes().filter_map(|row| Some((row, row.widened.as_ref()?))) {
        let (names, [low, high]) =
            (printable(&format!("{} on {}", row.term, row.metric)), [own.wide_low, own.wide_high].map(short));
        common.print_line(format_args!("People differ in the effect of {names}. With --random-slopes its interval is {low} to {high}; report that."))?;
    }
    let joint = trends.joint_tests().filter_map(|test| {
        let own = test.f_test.as_ref()?;
        let numbers = [own.f, test.df as f64, own.df_denominator, test.p_value].map(short);
        Some([&[test.metric.clone()][..], &numbers].concat())
    });
    if let rows @ [_, ..] = &joint.collect::<Vec<_>>()[..] {
        common.print_line(format_args!("\nAll levels of {} together:", trends.tests[0].predictor))?;
        common.print_table(&["metric", "f", "df", "df_denominator", "p_value"], rows)?;
    }
    Ok(())
}

/// Four significant digits, without zeros at the end.
fn short(number: f64) -> String {
    if (1e-4..1e9).contains(&number.abs()) { rounded(number, 4).to_string() } else { significant(number, 4) }
}
