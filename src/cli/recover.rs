use super::common::{Common, Ending};
use super::fitting::FitArgs;
use super::input::{Need, TrialArgs};
use super::parameters::parse_range;
use api::recover::{Options, recover};
use data::Input;
use data::text::fixed;
use infer::models::ModelChoice;
use run::proceed;

/// Test whether fits find known parameters, on the positions of a log or of simulated games
///
/// Simulates people with random parameters, fits them, and compares. Writes summary.csv (correlation,
/// slope, bias and interval coverage for each parameter and planning depth), recovery.csv (each true
/// and fitted value), tradeoffs.csv and params.csv.
///
/// With several models, each simulates its own people and all are fitted to each. confusion.csv then
/// tells how often each model predicts best.
#[derive(clap::Args)]
#[command(mut_arg("trials", |arg| arg.required(false)))]
#[command(after_help = "Examples:
  planfit recover --model horizon --moves 140
  planfit recover moves.csv --people 40 --effort quick
  planfit recover moves.csv --people 200 --moves 300 --range stop_prob=0.002:0.02
  planfit recover moves.csv --people 200 --from-prior
  planfit recover moves.csv --model main,no-tree,no-3 --people 20 --effort quick")]
pub struct Args {
    #[command(flatten)]
    trials: TrialArgs,
    /// How many people to simulate
    #[arg(long, value_name = "N", default_value_t = 40, value_parser = clap::value_parser!(u32).range(3..=10_000), help_heading = HEADING)]
    people: u32,
    /// Moves a person [default: as many as the log's participants made]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=100_000), help_heading = HEADING)]
    moves: Option<u32>,
    /// Where one parameter's true values lie; repeat for more [default: a plausible range]
    #[arg(long, value_name = "NAME=LOW:HIGH", value_parser = parse_range, help_heading = HEADING)]
    range: Vec<(String, [f64; 2])>,
    /// Draw the true values from the weak prior, and test the posteriors by simulation-based calibration
    #[arg(long, conflicts_with = "range", help_heading = HEADING)]
    from_prior: bool,

    /// The model, or several: names or groups from `planfit models`, or model files
    #[arg(long, value_name = "A,B", default_value = "main", value_delimiter = ',', help_heading = HEADING)]
    model: Vec<ModelChoice>,
    #[command(flatten)]
    fitting: FitArgs,
}

const HEADING: &str = "Simulated people";

pub fn run(args: Args, common: &Common) -> Ending {
    const TRADE_OFFS_SHOWN: usize = 3;
    let (models, fit) = (ModelChoice::all(&args.model)?, args.fitting.options());
    let options = Options {
        models,
        people: args.people,
        moves: args.moves,
        ranges: args.range,
        from_prior: args.from_prior,
        fit,
    };
    let mut trials = args.trials;
    if !trials.is_given() {
        trials.inputs = vec![Input::Bytes {
            name: "simulated games".into(),
            bytes: embedded::EXAMPLE_LOG.as_bytes().into(),
        }];
    }
    let log = trials.read(common, Need::Boards)?;
    let recovery = proceed!(recover(&log, &options, &common.session()));
    if let Some(tables) = &recovery.parameters {
        common.print_columns(&tables.summary, &[], |number| fixed(number, 3))?;
        for pair in tables.tradeoffs.iter().take(TRADE_OFFS_SHOWN) {
            let (first, second, correlation) = (&pair.parameter, &pair.other, pair.error_correlation);
            common
                .print_line(format_args!("Errors in {first} and {second} correlate at {correlation:.2}."))?;
        }
    }
    if let Some(confusion) = &recovery.confusion {
        let (mut header, mut lines) = (vec!["true model"], Vec::new());
        for (model, rows) in confusion.groups(|row| &row.true_model) {
            header.push(model);
            lines.push(
                [model.clone()].into_iter().chain(rows.iter().map(|row| fixed(row.share, 2))).collect(),
            );
        }
        common.print_line("The share of each true model's people whom each fitted model predicts best:")?;
        common.print_table(&header, &lines)?;
    }
    common.draw_and_end(&recovery)
}
