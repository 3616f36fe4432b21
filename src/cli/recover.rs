mod confusion;
mod parameters;

use super::common::Common;
use super::fitting::FitArgs;
use super::input::{Need, TrialArgs};
use super::output::OutputArgs;
use anyhow::{Result, ensure};
use data::units::Keys;
use infer::models::{ModelChoice, check_fittable, identity};
use model::Model;
use serde_json::json;
use std::ops::RangeInclusive;
use std::sync::Arc;

/// Test whether fits find known parameters, on the positions of a log
///
/// Simulates people with random parameters, fits them, and compares. Writes summary.csv (correlation,
/// slope, bias and interval coverage for each parameter and planning depth), recovery.csv (each true
/// and fitted value), tradeoffs.csv and params.csv.
///
/// With several models, each simulates its own people and all are fitted to each. confusion.csv then
/// tells how often each model predicts best.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  planfit recover moves.csv --people 40 --effort quick
  planfit recover moves.csv --people 200 --moves 300 --range stop_prob=0.002:0.02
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
    /// The model, or several: names or groups from `planfit models`, or model files
    #[arg(long, value_name = "A,B", default_value = "main", value_delimiter = ',', help_heading = HEADING)]
    model: Vec<ModelChoice>,
    #[command(flatten)]
    fitting: FitArgs,
    #[command(flatten)]
    output: OutputArgs,
}

const HEADING: &str = "Simulated people";

fn parse_range(text: &str) -> Result<(String, [f64; 2]), &'static str> {
    let parse = || {
        let (name, range) = text.split_once('=')?;
        let (low, high) = range.split_once(':')?;
        Some((name.trim().to_owned(), [low.trim().parse().ok()?, high.trim().parse().ok()?]))
    };
    parse()
        .filter(|(_, [low, high])| low <= high)
        .ok_or("write it as NAME=LOW:HIGH, such as drop_rate=0.1:0.4")
}

impl Args {
    /// By parameter of `model`. Each --range must concern one of `models`.
    fn ranges(&self, model: &Model, models: &[Arc<Model>]) -> Result<Vec<RangeInclusive<f64>>> {
        let mut ranges: Vec<_> =
            model.parameters.iter().map(|parameter| parameter.plausible.clone()).collect();
        for (name, [low, high]) in &self.range {
            let is_known = models.iter().any(|model| model.index_of(name).is_some());
            ensure!(is_known, "--range: model {} has no parameter `{name}`", model.name);
            let Some(index) = model.index_of(name) else { continue };
            let bounds = &model.parameters[index].bounds;
            ensure!(
                bounds.contains(low) && bounds.contains(high),
                "--range: {name} must lie within the bounds of the fit, {} to {}",
                bounds.start(),
                bounds.end()
            );
            ranges[index] = *low..=*high;
        }
        Ok(ranges)
    }
}

pub fn run(args: Args, common: &Common) -> Result<()> {
    let (mut models, method) = (ModelChoice::all(&args.model)?, args.fitting.method()?);
    if let Some(place) = models.iter().position(|model| model.is_network) {
        let cause = format!("{} has no parameters to draw players from", models.remove(place).name);
        ensure!(!models.is_empty(), "{cause}; choose another model");
        common.warn(format_args!("{cause}, so it is left out"));
    }
    let ranges = models.iter().map(|model| args.ranges(model, &models)).collect::<Result<Vec<_>>>()?;
    let spaces = args.fitting.spaces(&models)?;
    let mut settings =
        json!({ "people": args.people, "moves": args.moves, "fit": args.fitting.recorded(method) });
    if let [model] = &models[..] {
        ensure!(!model.parameters.is_empty(), "model {} has no parameter to recover", model.name);
        (settings["model"], settings["ranges"]) = (json!(identity(model)), json!(ranges[0]));
    } else {
        confusion::check(method)?;
        settings["models"] = models.iter().map(|model| identity(model)).collect();
        settings["ranges"] = json!(ranges);
    }
    let log = args.trials.read(common, Need::Boards)?;
    check_fittable(&models, &log)?;
    let units = Keys::participant(&log).units();
    let run = args.output.open(common, "recover", &settings)?;
    match &spaces[..] {
        [space] => parameters::run(&args, space, &units, run, common),
        _ => confusion::run(&args, &spaces, &units, run, common),
    }
}
