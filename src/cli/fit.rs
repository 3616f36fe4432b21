use super::common::Common;
use super::fitting::{FitArgs, FitRow, FitTable, UnitArgs};
use super::input::{Need, TrialArgs};
use super::output::OutputArgs;
use crate::model::Model;
use crate::study::fit::{Task, fit_all};
use crate::study::run::Fingerprint;
use crate::study::units::{Unit, observations};
use serde_json::json;

/// Fit a model to each participant's moves
///
/// Writes params.csv: a row for each participant, with the parameters, their 90% intervals, the
/// negative log-likelihood a move (NLL) and any warnings.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  planfit fit moves.csv --out fits
  planfit fit moves.csv --by participant,session --effort quick
  planfit fit moves.csv --prior population --set lapse_rate=0.05
  planfit fit moves.csv --participant 3 --preset paper")]
pub struct Args {
    #[command(flatten)]
    trials: TrialArgs,
    /// The model: main or no-tree
    #[arg(long, value_name = "NAME", default_value = "main", value_parser = Model::named, help_heading = "Fitting")]
    model: &'static Model,
    #[command(flatten)]
    units: UnitArgs,
    #[command(flatten)]
    fitting: FitArgs,
    #[command(flatten)]
    output: OutputArgs,
}

pub fn run(args: Args, common: &Common) -> anyhow::Result<()> {
    let model = args.model;
    let method = args.fitting.method()?;
    let space = &args.fitting.spaces(&[model])?[0];
    let log = args.trials.read(common, Need::Moves)?;
    let keys = args.units.keys(&log)?;
    let settings = json!({ "model": model.name, "by": keys.names(), "fit": args.fitting.recorded(method) });
    let run = args.output.open(common, "fit", &settings)?;

    let units = keys.units();
    let task = |unit: &Unit| Task {
        name: unit.name.clone(),
        space,
        fold: None,
        observations: observations(unit.trials.iter().copied()),
        seed: unit.seed(common.seed()).named(model.name),
        extra: ((), Fingerprint::of(&())),
    };
    let fitted = fit_all(&run, &units.iter().map(task).collect::<Vec<_>>(), &method, |_, _| ())?;

    let rows = units.iter().zip(&fitted.results).filter_map(|(unit, result)| {
        let (fit, ()) = result.as_ref()?;
        Some(FitRow { keys: unit.keys.iter().map(|&key| key.into()).collect(), model, fit, test: None })
    });
    let table = FitTable {
        key_names: keys.names().to_vec(),
        method,
        rows: rows.collect(),
        populations: &fitted.populations,
    };
    table.write(&run)?;
    table.print()?;
    table.tell_warnings(common);
    run.finish()
}
