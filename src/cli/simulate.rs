use super::common::{Common, Ending, choice};
use super::input::{Need, TrialArgs};
use super::parameters::ParameterArgs;
use analysis::prediction::task::Side;
use analysis::prediction::trials::PredictedTrials;
use analysis::prediction::{MAX_SAMPLES, Sampling};
use api::simulate::{Options, simulate};
use clap::value_parser;
use data::text::fixed;
use data::{Input, Table};
use run::proceed;

/// Predict moves, response times, choices, ratings and fixations from given parameters
///
/// Runs the model many times in each position. Writes moves.csv (the probability of each empty square) and
/// trials.csv (search effort, the most probable move and a rating). The log needs only `board`.
///
/// Whatever else it holds is compared with the model, in units.csv and summary.csv: `move`; `rt_ms`;
/// `option_1`, `option_2` and `choice` for a choice between two moves; `rating` from 1 to 7. With
/// game-theoretic values (`value_1` and `value_2`, or `value`), an oracle is scored too, and by_value.csv
/// splits the accuracy by those values.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  planfit simulate moves.csv --params fits --out predicted
  planfit simulate choices.csv --params fits --average --solve --out choices
  planfit simulate moves.csv --params fits --fixations fixations.csv --out gaze")]
pub struct Args {
    /// Use response times only in positions with at least N pieces and N empty squares
    #[arg(long, value_name = "N", default_value_t = Options::default().rt_margin)]
    rt_margin: usize,
    /// Whose win the log's value columns mean [default: the mover's for words; numbers need this flag]
    #[arg(long, value_name = "SIDE", conflicts_with = "solve", value_parser = choice::<Side>())]
    values_for: Option<Side>,
    /// Give the oracle the solver's values, in place of any in the log
    #[arg(long)]
    solve: bool,
    #[command(flatten)]
    trials: TrialArgs,
    #[command(flatten)]
    parameters: ParameterArgs,
    #[command(flatten)]
    samples: SampleArgs,
    #[command(flatten)]
    gaze: GazeArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Simulation")]
pub struct SampleArgs {
    /// Searches in each position, at most 1000000000; a probability's error is at most 0.5 / sqrt(N)
    #[arg(long, value_name = "N", default_value_t = Options::default().sampling.samples, value_parser = value_parser!(u32).range(1..=MAX_SAMPLES.into()))]
    samples: u32,
    /// End a search once its choice has stood for N iterations [default: never; `effort` assumes 50]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    stable_stop: Option<u32>,
    /// Where several rows apply to a trial, average their predictions; they share the samples
    #[arg(long)]
    pub average: bool,
}

impl SampleArgs {
    pub fn sampling(&self, with_visits: bool) -> Sampling {
        Sampling { samples: self.samples, stable_stop: self.stable_stop, with_visits }
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Eye movements")]
struct GazeArgs {
    /// Write visits.csv: the squares that the search visits at each depth
    #[arg(long)]
    visits: bool,
    /// Compare the visits with a CSV of row (the trial's number), x, y, duration_ms; a1's centre is 1, 1
    #[arg(long, value_name = "FILE")]
    fixations: Option<Input>,
    /// Standard deviation of the Gaussian around a fixation, in squares
    #[arg(long, value_name = "SD", default_value_t = Options::default().gaze_blur, requires = "fixations", value_parser = parse_blur)]
    gaze_blur: f64,
    /// Depths in the regression of attention on visits
    #[arg(long, value_name = "N", default_value_t = Options::default().gaze_depths as u8, requires = "fixations", value_parser = value_parser!(u8).range(1..=128))]
    gaze_depths: u8,
}

fn parse_blur(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|blur| (0.0..=5.0).contains(blur)).ok_or("give a number of squares from 0 to 5")
}

pub fn run(args: Args, common: &Common) -> Ending {
    let parameters = args.parameters.read(common)?;
    let log = args.trials.read(common, Need::Boards)?;
    let options = Options {
        sampling: args.samples.sampling(args.gaze.visits),
        average: args.samples.average,
        rt_margin: args.rt_margin,
        values_for: args.values_for,
        solve: args.solve,
        fixations: args.gaze.fixations.map(Table::read).transpose()?,
        gaze_blur: args.gaze.gaze_blur,
        gaze_depths: args.gaze.gaze_depths.into(),
    };
    let predictions = proceed!(simulate(&log, &parameters, &options, &common.session()));
    if predictions.summary.is_empty() {
        print_favourites(common, &predictions.trials)?;
    } else {
        common.print_columns(&predictions.summary, &[], |number| fixed(number, 3))?;
    }
    common.draw_and_end(&predictions)
}

/// For a log that holds nothing to compare with.
fn print_favourites(common: &Common, trials: &PredictedTrials) -> anyhow::Result<()> {
    let mut lines = Vec::new();
    for (row, probabilities) in trials.table.iter().zip(&trials.probabilities) {
        let probability = fixed(probabilities[row.predicted_move.on(&row.board.0)?.index()], 3);
        let (number, square) = (row.key("row").into(), row.predicted_move.text().into());
        lines.push(vec![number, square, probability, fixed(row.effort, 3)]);
    }
    Ok(common.print_table(&["row", "predicted_move", "probability", "effort"], &lines)?)
}
