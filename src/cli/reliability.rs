use super::common::{Common, Ending, choice};
use super::trend::column_name;
use api::reliability::{is_one_fit, of_one_fit, reliability};
use api::trend::{Options, TestScale, runs_behind};
use data::Input;
use data::text::fixed;

/// Measure how well estimates tell people apart: from one fit, or between runs, halves or sessions
///
/// From one fit, gives each measure's reliability and the moves needed for 0.8 in individuals.csv. With --with,
/// correlations.csv has its correlation with a covariate, allowing for its error.
///
/// With several inputs or sessions, correlates each measure across people, on its fitting scale and without
/// outliers. Writes pairs.csv, their means in summary.csv, and values.csv.
///
/// With --across model it compares each model with `main`, and tradeoffs.csv tells how a lesion changes the
/// other parameters.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  planfit reliability fits --out one-fit
  planfit reliability fits people.csv --with age --out age
  planfit reliability fits-seed-1 fits-seed-2 --out runs
  planfit reliability fits --across session --out sessions
  planfit convert moves.csv --halves > halves.csv
  planfit fit halves.csv --by participant,half --out halves
  planfit reliability halves --across half --out split-half")]
pub struct Args {
    /// CSV files, or run folders with metrics.csv, params.csv or ratings.csv; without --across, each is one run
    #[arg(value_name = "INPUT", required = true)]
    inputs: Vec<Input>,
    /// Compare the values of this column [default: session, for one input]
    #[arg(long, value_name = "COLUMN", value_parser = column_name)]
    across: Option<String>,
    /// Covariates to correlate with, from any of the inputs
    #[arg(long, value_name = "A,B", value_delimiter = ',', conflicts_with_all = ["across", "scale"], value_parser = column_name)]
    with: Vec<String>,
    /// Columns to compare [default: horizon, planning_depth, heuristic_quality and all parameters]
    #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = column_name)]
    metric: Vec<String>,
    /// The scale on which they are averaged, and of the columns `correlation` and `icc`
    #[arg(long, value_name = "SCALE", default_value = "raw", value_parser = choice::<TestScale>())]
    scale: TestScale,
    /// Rows that agree in these columns are averaged [default: participant, and session if any]
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',', value_parser = column_name)]
    by: Vec<String>,
    /// The column of the participants' ids, in a table that calls it otherwise
    #[arg(long, value_name = "COLUMN")]
    id_column: Option<String>,
    /// The model whose rows to use, if the input holds several
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
}

pub fn run(
    Args { inputs, across, with, metric, scale, by, id_column, model }: Args,
    common: &Common,
) -> Ending {
    let tables = api::input::read_measures(&inputs, id_column.as_deref())?;
    let options =
        Options { metrics: metric, against: across, by, model, id_column, runs: runs_behind(&inputs) };
    let shown = |number: f64| fixed(number, if number.fract() == 0.0 && number.abs() > 1.0 { 0 } else { 3 });
    if !with.is_empty() || is_one_fit(&tables, &options) {
        let found = run::proceed!(of_one_fit(&tables, &options, &with, &common.session()));
        common.print_columns(&found.individuals, &[], shown)?;
        if let Some(links) = &found.correlations {
            common.print_line("\nCorrelations as they are observed, and those of the true values:")?;
            common.print_columns(links, &[], shown)?;
        }
        return common.draw_and_end(&found);
    }
    let found = run::proceed!(reliability(&tables, &options, scale, &common.session()));
    if found.summary.iter().all(|row| row.n_pairs == 1) {
        let columns = [
            "metric",
            "n_units",
            "reliability",
            "reliability_lo",
            "reliability_hi",
            "spearman_brown",
            "n_outliers",
            "correlation",
            "icc",
        ];
        common.print_columns(&found.pairs, &columns, shown)?;
    } else {
        common.print_columns(
            &found.summary,
            &["metric", "n_pairs", "reliability", "spearman_brown", "correlation", "icc"],
            shown,
        )?;
    }
    if found.tradeoffs.is_some() {
        common.print_line(format_args!(
            "The trade-offs are in {}",
            found.record.path("tradeoffs.csv").display()
        ))?;
    }
    common.draw_and_end(&found)
}
