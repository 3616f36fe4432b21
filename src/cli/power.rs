use super::common::{Common, Ending, count};
use super::input::{Need, TrialArgs};
use super::parameters::parse_setting;
use analysis::lookahead::{HORIZON, is_of_horizon};
use api::power::{Change, Options, Pilot, Predictor, power};
use data::Input;
use data::text::fixed;
use infer::Setting;
use infer::models::ModelChoice;
use model::Model;
use run::proceed;

/// Find how many people and moves a study needs
///
/// Gives the chance that the 95% interval of `planfit effects` excludes 0, at each number of people and of
/// moves, and the number of people for 80%. The study has two conditions, a number such as the session or the
/// age (--values), or a covariate (--correlation). Writes power.csv, needed.csv and a report with the curves.
/// The forecast takes seconds for the horizon, and a minute or two for a model that searches; --simulate
/// checks it by playing and analysing whole studies.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  planfit power --change horizon=0.1
  planfit power --change horizon=0.05 --values 1..5
  planfit power --change horizon=0.02 --values 8..25 --between
  planfit power --correlation horizon=0.4
  planfit power --change drop_rate=-0.05 --between --params pilot-effects
  planfit power --change horizon=0.2 --positions designed/positions.csv --moves 30
  planfit power --change horizon=0.2 --people 12 --moves 100 --simulate 50")]
pub struct Args {
    /// How much the mean of a metric or a parameter is higher in the second condition, or for each unit of --values
    /// [default: planning_depth=1, or horizon=0.1 for a model with a horizon]
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_setting)]
    change: Option<Setting>,
    /// In place of two conditions, the values of a number: a list such as 5,10,20, or a range such as 8..25
    #[arg(long, value_name = "A,B", value_delimiter = ',', requires = "change", allow_hyphen_values = true, value_parser = parse_values)]
    values: Vec<Values>,
    /// In place of a change: how people's true values correlate with a normal covariate, such as horizon=0.4
    #[arg(long, value_name = "NAME=VALUE", conflicts_with_all = ["change", "values"], value_parser = parse_setting)]
    correlation: Option<Setting>,
    /// Each person has just one condition or value [default: everybody plays under all]
    #[arg(long)]
    between: bool,
    /// Numbers of people in the whole study
    #[arg(long, value_name = "A,B", value_delimiter = ',', default_value = "10,20,30,40,60,80,120,160", value_parser = count(2..=100_000))]
    people: Vec<usize>,
    /// Numbers of moves that a person makes under one condition or value
    #[arg(long, value_name = "A,B", value_delimiter = ',', default_value = "70,140,280,560", value_parser = count(1..=100_000))]
    moves: Vec<usize>,
    /// A pilot's `effects`, fit or parameter file, of people like yours [default: a population like real adults]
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
    /// A file or folder from `planfit emulate`, in place of the built-in or tuned emulator
    #[arg(long, value_name = "FILE")]
    emulator: Option<Input>,
}

#[derive(Clone)]
struct Values(Vec<f64>);

/// One number, or the whole numbers of a range.
fn parse_values(text: &str) -> Result<Values, &'static str> {
    let values =
        match text.split_once("..").map(|(low, high)| [low, high].map(|end| end.trim().parse::<i16>())) {
            Some([Ok(low), Ok(high)]) if low < high => Some((low..=high).map(f64::from).collect()),
            _ => text.trim().parse().ok().filter(|own: &f64| own.abs() < 1e9).map(|own| vec![own]),
        };
    values.map(Values).ok_or("write numbers such as 5,10,20, or a range such as 8..25")
}

fn predictor(args: &Args) -> anyhow::Result<Predictor> {
    const MOST_WITHIN: usize = 20;
    let mut values = Vec::from_iter(args.values.iter().flat_map(|own| own.0.clone()));
    values.sort_by(f64::total_cmp);
    values.dedup();
    anyhow::ensure!(values.len() != 1, "--values: a slope needs at least two different values");
    anyhow::ensure!(
        args.between || values.len() <= MOST_WITHIN,
        "--values: a person can play under {MOST_WITHIN} values at most; if each has one, add --between"
    );
    Ok(match args.correlation {
        Some(_) => Predictor::Normal,
        None if values.is_empty() => Predictor::Conditions,
        None => Predictor::Values(values),
    })
}

pub fn run(args: Args, common: &Common) -> Ending {
    let pilot = match (&args.params, args.params.as_ref().map(Pilot::of_effects).transpose()?.flatten()) {
        (Some(path), None) => {
            Pilot::Fits(super::parameters::read(Some(path), args.model.as_ref(), &[], common)?.into())
        }
        (_, effects) => effects.unwrap_or(Pilot::BuiltIn),
    };
    let asked = args.change.as_ref().or(args.correlation.as_ref());
    let model = match (&pilot, &args.model) {
        (Pilot::Fits(fits), _) => fits.model.clone(),
        (_, Some(choice)) => choice.one()?,
        _ if asked.is_some_and(|own| is_of_horizon(&own.name)) => Model::named(HORIZON)?,
        (Pilot::Effects(table), None) if !table.is_empty() => Model::named(&table[0].head.model)?,
        _ => Model::main(),
    };
    let change = match (&args.correlation, &args.change) {
        (Some(Setting { name, value }), _) => (name.clone(), Change::Correlation(*value)),
        (_, Some(Setting { name, value })) => (name.clone(), Change::By(*value)),
        _ if model.has_horizon() => (HORIZON.into(), Change::By(0.1)),
        _ => ("planning_depth".into(), Change::By(1.0)),
    };
    let options = Options {
        model,
        pilot,
        change,
        predictor: predictor(&args)?,
        test: args.test.map(|name| name.trim().to_lowercase()),
        is_between: args.between || args.correlation.is_some(),
        people: args.people,
        moves: args.moves,
        studies: args.simulate.unwrap_or(0),
        keeps_moves: args.keep_moves,
        emulators: Vec::from_iter(args.emulator),
    };
    let log = args.positions.map(|path| TrialArgs::of(path).read(common, Need::Boards)).transpose()?;
    let found = proceed!(power(log.as_ref(), &options, &common.session()));
    common.print_line("The chance that the 95% interval excludes 0, and the width of that interval:")?;
    let columns = ["people", "moves", "power", "width", "simulated_power", "coverage", "simulated_width"];
    common.print_columns(&found.power, &columns, |number| fixed(number, 2))?;
    found.answer().into_iter().try_for_each(|answer| common.print_line(answer))?;
    common.draw_and_end(&found)
}
