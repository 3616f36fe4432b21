use super::common::{Common, Ending};
use super::input::{Need, TrialArgs};
use super::parameters::ParameterArgs;
use data::text::fixed;
use run::proceed;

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
    #[arg(long, value_name = "N", default_value_t = api::loglik::REPEATS, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    repeats: u32,
}

pub fn run(args: Args, common: &Common) -> Ending {
    let (parameters, log) = (args.parameters.read(common)?, args.trials.read(common, Need::Moves)?);
    let session = common.session();
    let scores = proceed!(api::loglik::loglik(&log, &parameters, args.average, args.repeats, &session));
    common.print_columns(&scores.summary, &[], |number| fixed(number, 3))?;
    common.draw_and_end(&scores)
}
