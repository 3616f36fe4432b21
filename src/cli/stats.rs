mod tables;

use super::common::Common;
use super::input::{Need, TrialArgs};
use super::output::OutputArgs;
use super::parameters::{ParameterArgs, parse_setting};
use super::simulate::SampleArgs;
use analysis::prediction::{ALGORITHM_VERSION, Predictor, place, predict_log};
use analysis::statistics::{Source, disagreement};
use anyhow::{Context, Result};
use clap::builder::Resettable;
use data::Trial;
use data::text::counted;
use data::units::Keys;
use infer::assignment::{Parameters, Setting};
use infer::folds::Folds;
use infer::models::ModelChoice;
use serde_json::json;
use std::path::PathBuf;

/// Compare human, model and random moves by nine summary statistics
///
/// The statistics are a move's distances to the centre and to each player's nearest piece and centroid, its
/// neighbours of each colour, and whether it makes or parries a threat. Writes their means in summary.csv,
/// by piece count in pieces.csv and by person in units.csv, and their values in trials.csv. Human and random
/// moves need no parameters.
///
/// With --against, disagreement.csv ranks the positions by how much two models differ in them.
#[derive(clap::Args)]
#[command(
    mut_arg("params", |arg| arg.required_unless_present(Resettable::<clap::Id>::Reset)),
    after_help = "Examples:
  planfit stats moves.csv --out stats
  planfit stats moves.csv --params cv --out stats-model
  planfit stats moves.csv --params cv --model main --against cv --against-model no-tree --out tree"
)]
pub struct Args {
    /// Columns that make a unit of units.csv [default: participant]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    by: Vec<String>,
    #[command(flatten)]
    trials: TrialArgs,
    #[command(flatten)]
    parameters: Option<ParameterArgs>,
    #[command(flatten)]
    samples: SampleArgs,
    #[command(flatten)]
    rival: RivalArgs,
    #[command(flatten)]
    output: OutputArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "A second model")]
struct RivalArgs {
    /// Its parameter file or folder, which may be that of --params
    #[arg(long, value_name = "FILE", requires = "ParameterArgs")]
    against: Option<PathBuf>,
    /// Like --model, for the second model
    #[arg(long, value_name = "NAME", requires = "against")]
    against_model: Option<ModelChoice>,
    /// Like --set, for the second model
    #[arg(long, value_name = "NAME=VALUE", requires = "against", value_parser = parse_setting)]
    against_set: Vec<Setting>,
}

impl RivalArgs {
    fn read(&self) -> Result<Option<Parameters>> {
        let read = |path| Parameters::read(Some(path), self.against_model.as_ref(), &self.against_set);
        let parameters = self.against.as_deref().map(read).transpose();
        parameters.context("the second model, whose flags are --against-model and --against-set")
    }
}

pub fn run(args: Args, common: &Common) -> Result<()> {
    let first = args.parameters.as_ref().map(ParameterArgs::read).transpose()?;
    let models: Vec<Parameters> = first.into_iter().chain(args.rival.read()?).collect();
    let log = args.trials.read(common, Need::Boards)?;
    let keys = if args.by.is_empty() { Keys::participant(&log) } else { Keys::new(&log, &args.by)? };
    let assignments = models.iter().map(|parameters| parameters.assign(&log, args.samples.average));
    let assignments = assignments.collect::<Result<Vec<_>>>()?;
    let sampling = args.samples.sampling(false);
    let names: Vec<String> = models.iter().map(Parameters::model_identity).collect();
    let settings = json!({ "algorithm": ALGORITHM_VERSION, "models": names, "sampling": sampling });
    let run = args.output.open(common, "stats", &settings)?;

    let predictor = |((parameters, assignment), prefix)| Predictor { prefix, parameters, assignment };
    let predictors: Vec<_> =
        models.iter().zip(&assignments).zip(["", "second model, "]).map(predictor).collect();
    let Some(predictions) = predict_log(&run, &log, &predictors, |_| None, sampling, common.seed())? else {
        return run.old_finish();
    };

    // All sources must describe the same positions.
    let has_moves = log.trials().iter().any(|trial| trial.played.is_some());
    let trials: Vec<&Trial> =
        log.trials().iter().filter(|trial| trial.played.is_some() == has_moves).collect();
    if trials.len() < log.trials().len() {
        let left_out = counted(log.trials().len() - trials.len(), "trial");
        common.warn(format_args!("the statistics leave out {left_out} without a move"));
    }
    let model = predictions.first().map(|own| Source::model(&trials, |trial| &own[place(&log, trial)]));
    let sources: Vec<Source> =
        [Source::human(&trials), model, Some(Source::random(&trials))].into_iter().flatten().collect();

    let tables = tables::Tables { run: &run, log: &log, trials: &trials, sources: &sources };
    tables.write_trials(assignments.first().map_or(&Folds::Logged, |assignment| &assignment.folds))?;
    tables.write_pieces()?;
    tables.report_units(&keys)?;
    if let [first, second] = &predictions[..] {
        tables::report_disagreement(&run, &disagreement::rank(log.trials(), [first, second]))?;
    }
    run.old_finish()
}
