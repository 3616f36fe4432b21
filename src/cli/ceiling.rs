use super::common::{Common, Ending};
use super::input::{Need, TrialArgs};
use api::ceiling::{EPOCHS, Options, ceiling};
use data::Input;
use data::text::fixed;
use infer::models::ModelChoice;
use infer::parameters::Parameters;
use run::proceed;

/// Estimate how well moves can be predicted at all, and see what a model misses
///
/// Starts a network from a cross-validated model's emulator, and trains it on each fold's training
/// moves. Writes summary.csv (the share of the way from chance to the network that each model of the
/// cross-validation covers), trials.csv, and disagreements.csv (where model and network differ most).
#[derive(clap::Args)]
#[command(after_help = "Examples:
  planfit crossval moves.csv --model main,extended --out cv
  planfit ceiling moves.csv --params cv --model extended")]
pub struct Args {
    #[command(flatten)]
    trials: TrialArgs,
    /// The folder of a cross-validation of this log
    #[arg(long, value_name = "DIR")]
    params: Input,
    /// The model that the network starts from, if the folder holds several
    #[arg(long, value_name = "NAME", value_parser = ModelChoice::beside_params)]
    model: Option<ModelChoice>,
    /// The emulator of that model, if it was fitted with one of your own
    #[arg(long, value_name = "FILE")]
    emulator: Option<Input>,
    /// How often the network sees each training move
    #[arg(long, value_name = "N", default_value_t = EPOCHS, value_parser = clap::value_parser!(u32).range(1..=100))]
    epochs: u32,
}

pub fn run(args: Args, common: &Common) -> Ending {
    let parameters = Parameters::read(Some(&args.params), args.model.as_ref(), &[])?;
    let log = args.trials.read(common, Need::Moves)?;
    let options = Options { folder: &args.params, emulators: args.emulator.as_slice(), epochs: args.epochs };
    let result = proceed!(ceiling(&log, &parameters, &options, &common.session()));
    common.print_columns(&result.summary, &[], |number| fixed(number, 3))?;
    common.draw_and_end(&result)
}
