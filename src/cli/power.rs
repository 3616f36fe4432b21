use super::common::{Common, Ending, count};
use super::input::{Need, TrialArgs};
use super::parameters::parse_setting;
use analysis::lookahead::{HORIZON, is_of_horizon};
use api::power::{Options, power};
use data::Input;
use data::text::fixed;
use infer::Setting;
use infer::models::ModelChoice;
use run::proceed;

/// Find how many people and moves a study needs
///
/// For two conditions, gives the chance that the 95% interval of `planfit effects` excludes 0, at each
/// number of people and of moves. Writes power.csv, and a report with the curves. The forecast takes under a
/// CPU-minute; --simulate checks it by playing and analysing whole studies.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  planfit power --change horizon=0.1
  planfit power --change planning_depth=1
  planfit power --change drop_rate=-0.05 --between --params pilot-fits
  planfit power --change planning_depth=1 --positions designed/positions.csv --moves 60
  planfit power --change planning_depth=2 --people 12 --moves 100 --simulate 50")]
pub struct Args {
    /// How much the mean of horizon or planning_depth, in moves, or of a parameter is higher in the second condition
    /// [default: planning_depth=1, or horizon=0.1 for a model with a horizon]
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_setting)]
    change: Option<Setting>,
    /// Two groups, each of half the people [default: everybody plays in both conditions]
    #[arg(long)]
    between: bool,
    /// Numbers of people in the whole study
    #[arg(long, value_name = "A,B", value_delimiter = ',', default_value = "10,20,30,40,60,80,120,160", value_parser = count(2..=100_000))]
    people: Vec<usize>,
    /// Numbers of moves that a person makes in one condition
    #[arg(long, value_name = "A,B", value_delimiter = ',', default_value = "70,140,280,560", value_parser = count(1..=100_000))]
    moves: Vec<usize>,
    /// A pilot's fit or parameter file, of people like yours [default: a built-in population]
    #[arg(long, value_name = "FILE")]
    params: Option<Input>,
    /// A log with the boards on which people will move, such as one from `planfit design` [default: from games]
    #[arg(long, value_name = "TRIALS")]
    positions: Option<Input>,
    /// The parameter or metric that is tested [default: the one that changes]
    #[arg(long, value_name = "NAME")]
    test: Option<String>,
    /// Also play and analyse so many whole studies of each size, and write studies.csv
    #[arg(long, value_name = "N", value_parser = count(1..=10_000))]
    simulate: Option<usize>,
    /// Write those studies' moves to moves.csv
    #[arg(long, requires = "simulate")]
    keep_moves: bool,
    /// A name from `planfit models`, or a model file [default: the one that --params names, else main]
    #[arg(long, value_name = "NAME")]
    model: Option<ModelChoice>,
    /// A file or folder from `planfit emulate`, for a model or board without a built-in emulator
    #[arg(long, value_name = "FILE")]
    emulator: Option<Input>,
}

pub fn run(args: Args, common: &Common) -> Ending {
    let pilot = args
        .params
        .as_ref()
        .map(|path| super::parameters::read(Some(path), args.model.as_ref(), &[], common))
        .transpose()?;
    let model = match (&pilot, &args.model) {
        (Some(pilot), _) => pilot.model.clone(),
        (None, Some(choice)) => choice.one()?,
        (None, None) if args.change.as_ref().is_some_and(|own| is_of_horizon(&own.name)) => {
            model::Model::named(HORIZON)?
        }
        (None, None) => model::Model::main(),
    };
    let log = args.positions.map(|path| TrialArgs::of(path).read(common, Need::Boards)).transpose()?;
    let Args { change, between: is_between, people, moves, keep_moves: keeps_moves, .. } = args;
    let (test, studies) = (args.test.map(|name| name.trim().to_lowercase()), args.simulate.unwrap_or(0));
    let (name, value) = if model.has_horizon() { (HORIZON, 0.1) } else { ("planning_depth", 1.0) };
    let change = change.unwrap_or(Setting { name: name.into(), value });
    let emulators = Vec::from_iter(args.emulator);
    let options =
        Options { model, pilot, change, test, is_between, people, moves, studies, keeps_moves, emulators };
    let found = proceed!(power(log.as_ref(), &options, &common.session()));
    common.print_line("The chance that the 95% interval excludes 0, and the width of that interval:")?;
    let columns = ["people", "moves", "power", "width", "simulated_power", "coverage", "simulated_width"];
    common.print_columns(&found.power, &columns, |number| fixed(number, 2))?;
    common.draw_and_end(&found)
}
