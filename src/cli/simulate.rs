mod tables;

pub use tables::shown;

use super::common::Common;
use super::input::{Need, TrialArgs};
use super::output::OutputArgs;
use super::parameters::ParameterArgs;
use crate::common::choice;
use analysis::prediction::fixations::read_attention;
use analysis::prediction::gaze::Gaze;
use analysis::prediction::response_time::Timing;
use analysis::prediction::task::{Side, read_tasks};
use analysis::prediction::{
    ALGORITHM_VERSION, Case, MAX_SAMPLES, Predictor, Sampling, measures, oracle, place, predict_log,
};
use anyhow::ensure;
use clap::value_parser;
use data::text::counted;
use data::{Table, Trial};
use game::SolverLimits;
use serde_json::json;
use std::path::PathBuf;

/// Predict moves, response times, choices, ratings and fixations from given parameters
///
/// Runs the model many times in each position. Writes moves.csv (the probability of each empty square) and
/// trials.csv (search effort, the most probable move and a rating). The log needs only `board`.
///
/// Whatever else it holds is compared with the model, in units.csv and summary.csv: `move`; `rt_ms`;
/// `option_1`, `option_2` and `choice` for a choice between two moves; `rating` from 1 to 7. With
/// game-theoretic values (`value_1` and `value_2`, or `value`), an oracle is scored too.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  planfit simulate moves.csv --params fits --out predicted
  planfit simulate choices.csv --params fits --average --solve --out choices
  planfit simulate moves.csv --params fits --fixations fixations.csv --out gaze")]
pub struct Args {
    /// Use response times only in positions with at least N pieces and N empty squares
    #[arg(long, value_name = "N", default_value_t = 6)]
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
    #[command(flatten)]
    output: OutputArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Simulation")]
pub struct SampleArgs {
    /// Searches in each position, at most 1000000000; a probability's error is at most 0.5 / sqrt(N)
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = value_parser!(u32).range(1..=MAX_SAMPLES.into()))]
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
    fixations: Option<PathBuf>,
    /// Standard deviation of the Gaussian around a fixation, in squares
    #[arg(long, value_name = "SD", default_value_t = 0.5, requires = "fixations", value_parser = parse_blur)]
    gaze_blur: f64,
    /// Depths in the regression of attention on visits
    #[arg(long, value_name = "N", default_value_t = 8, requires = "fixations", value_parser = value_parser!(u8).range(1..=128))]
    gaze_depths: u8,
}

fn parse_blur(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|blur| (0.0..=5.0).contains(blur)).ok_or("give a number of squares from 0 to 5")
}

pub fn run(args: Args, common: &Common) -> anyhow::Result<()> {
    let parameters = args.parameters.read()?;
    let log = args.trials.read(common, Need::Boards)?;
    let assignment = parameters.assign(&log, args.samples.average)?;
    let warn = |text: &str| common.warn(text);
    let mut tasks = read_tasks(&log, args.values_for.or(args.solve.then_some(Side::Mover)), warn)?;
    ensure!(
        !args.solve || tasks.iter().any(|task| task.options.is_some() || task.rating.is_some()),
        "--solve serves the oracle, which needs option_1 and option_2, or rating; for the values of \
         moves, use `planfit solve`"
    );
    let attention = match &args.gaze.fixations {
        Some(path) => read_attention(&Table::read(path)?, &log, args.gaze.gaze_blur, warn)?,
        None => Vec::new(),
    };
    let with_visits = args.gaze.visits || args.gaze.fixations.is_some();
    let sampling = args.samples.sampling(with_visits);
    let solver = args.solve.then_some(SolverLimits::DEFAULT);
    let settings = json!({
        "algorithm": ALGORITHM_VERSION, "model": parameters.model_identity(), "sampling": sampling, "solver": solver,
    });
    let run = args.output.open(common, "simulate", &settings)?;

    if let Some(limits) = solver {
        let unproved = oracle::solve(&run, &log, &mut tasks, limits)?;
        if unproved > 0 {
            warn(&format!(
                "the oracle leaves out {} that could not be proved",
                counted(unproved, "position")
            ));
        }
    }
    let predictor = Predictor { prefix: "", parameters: &parameters, assignment: &assignment };
    let offered = |trial: &Trial| tasks[place(&log, trial)].offered();
    let Some(predictions) = predict_log(&run, &log, &[predictor], offered, sampling, common.seed())? else {
        return run.old_finish();
    };
    let case = |at: usize| Case {
        trial: &log.trials()[at],
        task: &tasks[at],
        prediction: &predictions[0][at],
        attention: attention.get(at).and_then(Option::as_deref),
    };
    let cases: Vec<Case> = (0..tasks.len()).map(case).collect();

    let mut predicted_ms = vec![None; cases.len()];
    let mut by_unit = Vec::new();
    for unit in &assignment.units {
        let own: Vec<Case> = unit.trials.iter().map(|trial| cases[place(&log, trial)]).collect();
        let mut measures = measures::of_responses(&own);
        let timing = Timing::of(&own, args.rt_margin);
        measures.extend(timing.measures);
        for (trial, time) in unit.trials.iter().zip(timing.predicted_ms) {
            predicted_ms[place(&log, trial)] = time;
        }
        if let Some(gaze) = Gaze::of(&own, args.gaze.gaze_depths.into()) {
            measures.extend(gaze.correlations());
            match gaze.regression() {
                Ok(weights) => measures.extend(weights),
                Err(cause) => warn(&format!("{} has no regression of attention: {cause}", unit.name)),
            }
        }
        by_unit.push(measures);
    }

    let tables = tables::Tables { run: &run, log: &log, assignment: &assignment, cases: &cases };
    tables.write_moves()?;
    tables.write_trials(&predicted_ms)?;
    if with_visits {
        tables.write_visits()?;
    }
    tables.report_measures(&by_unit)?;
    run.old_finish()
}
