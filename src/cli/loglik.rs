use super::common::Common;
use super::input::{Need, TrialArgs};
use super::output::OutputArgs;
use super::parameters::ParameterArgs;
use analysis::scores::{Scored, Scores};
use anyhow::ensure;
use data::units::observations;
use infer::ALGORITHM_VERSION;
use infer::assignment::Group;
use likelihood::Replay;
use likelihood::ibs::LEAST_LAPSE_RATE;
use model::Planner;
use run::fingerprint;
use run::{Fingerprint, Job};
use serde_json::json;

/// Score moves under given parameters
///
/// Estimates the negative log-likelihood (NLL) of each move by inverse binomial sampling, or exactly
/// where the model allows. Writes summary.csv, units.csv and trials.csv.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  planfit loglik moves.csv --params fits
  planfit loglik moves.csv --params params.csv --participant 3 --repeats 100")]
pub struct Args {
    #[command(flatten)]
    trials: TrialArgs,
    #[command(flatten)]
    parameters: ParameterArgs,
    /// Where several rows apply to a trial, average their predictions
    #[arg(long)]
    average: bool,
    /// Precision: the Monte Carlo error is about 1 / sqrt(N x moves)
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    repeats: u32,
    #[command(flatten)]
    output: OutputArgs,
}

pub fn run(args: Args, common: &Common) -> anyhow::Result<()> {
    let parameters = args.parameters.read()?;
    let log = args.trials.read(common, Need::Moves)?;
    let assignment = parameters.assign(&log, args.average)?;
    for &row in assignment.groups.iter().flat_map(|group| &group.rows) {
        let planner = parameters.planner(row);
        ensure!(
            !planner.needs_lapses() || planner.lapse_rate >= LEAST_LAPSE_RATE,
            "{}the likelihood needs a lapse_rate of at least {LEAST_LAPSE_RATE}; raise it with --set",
            parameters.rows[row].origin.as_ref().map(|origin| format!("{origin}: ")).unwrap_or_default()
        );
    }
    let settings = json!({ "algorithm": ALGORITHM_VERSION, "model": parameters.model_identity(), "repeats": args.repeats });
    let run = args.output.open(common, "loglik", &settings)?;

    let job = |group: &Group| {
        let observations = observations(group.trials.iter().copied());
        let values: Vec<_> = group.rows.iter().map(|&row| parameters.fingerprint(row)).collect();
        let planners: Vec<Planner> = group.rows.iter().map(|&row| parameters.planner(row)).collect();
        Job {
            name: group.name.clone(),
            inputs: Fingerprint::of(&(fingerprint(&observations), values)),
            cost: observations.len() as u64,
            task: (observations, planners, assignment.seed(group, common.seed())),
        }
    };
    let jobs: Vec<_> = assignment.groups.iter().map(job).collect();
    let results = run.old_stage("loglik", &jobs, |(observations, planners, seed), _| {
        Ok(Replay { observations, planners }.score(args.repeats.into(), *seed))
    })?;

    let scored = assignment.groups.iter().zip(results);
    let trials =
        scored.flat_map(|(group, estimates)| group.trials.iter().copied().zip(estimates.unwrap_or_default()));
    let scores = Scores {
        model: &parameters.model,
        trials: trials.map(|(trial, estimate)| Scored { trial, estimate, accuracy: f64::NAN }).collect(),
    };
    super::scores::report(&run, &log, &assignment.keys, &assignment.folds, vec![scores], None)?;
    run.old_finish()
}
