use super::common::Common;
use super::fitting::{FitArgs, FitRow, FitTable, UnitArgs};
use super::input::{Need, TrialArgs};
use super::metrics::{MetricsRow, MetricsTable};
use super::output::OutputArgs;
use super::table::{name_of, print_line};
use analysis::metrics::{METRICS_VERSION, Metrics, Probes};
use data::units::{Unit, observations};
use game::Rules;
use infer::models::{ModelChoice, check_fittable, identity};
use infer::{Task, Warning, fit_all};
use serde_json::json;
use stats::group_by;
use std::collections::HashMap;

/// Fit a model to each participant's moves
///
/// Writes params.csv: a row for each participant, with the parameters, their 90% intervals, the
/// negative log-likelihood a move (NLL) and any warnings. Writes metrics.csv too, with planning
/// depth and heuristic quality; see `planfit metrics --help`.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  planfit fit moves.csv --out fits
  planfit fit moves.csv --by participant,session --effort quick
  planfit fit moves.csv --prior population --set lapse_rate=0.05
  planfit fit moves.csv --participant 3 --preset paper")]
pub struct Args {
    #[command(flatten)]
    trials: TrialArgs,
    /// A name from `planfit models`, or a model file
    #[arg(long, value_name = "NAME", default_value = "main", help_heading = "Fitting")]
    model: ModelChoice,
    #[command(flatten)]
    units: UnitArgs,
    #[command(flatten)]
    fitting: FitArgs,
    #[command(flatten)]
    output: OutputArgs,
}

pub fn run(args: Args, common: &Common) -> anyhow::Result<()> {
    let models = [args.model.one()?];
    let model = &*models[0];
    let method = args.fitting.method()?;
    let space = &args.fitting.spaces(&models)?[0];
    let log = args.trials.read(common, Need::Moves)?;
    check_fittable(&models, &log)?;
    let keys = args.units.keys(&log)?;
    let settings = json!({
        "model": identity(model), "by": keys.names(), "fit": args.fitting.recorded(method), "metrics": METRICS_VERSION,
    });
    let run = args.output.open(common, "fit", &settings)?;

    let units = keys.units();
    let mut probes = HashMap::new();
    for rules in units.iter().map(commonest_game) {
        probes.entry(rules).or_insert_with(|| {
            let probes = Probes::built_in(rules);
            (probes.digest(), probes)
        });
    }
    let probes_of = |unit: &Unit| &probes[&commonest_game(unit)];
    let task = |unit: &Unit| Task {
        name: unit.name.clone(),
        space,
        fold: None,
        observations: observations(unit.trials.iter().copied()),
        is_validation: Vec::new(),
        seed: unit.seed(common.seed()).named(&model.name),
        extra: (&probes_of(unit).1, probes_of(unit).0.clone()),
    };
    let fitted = fit_all(&run, &units.iter().map(task).collect::<Vec<_>>(), &method, |task, fit, _| {
        model
            .searches()
            .then(|| Metrics::of_fit(task.extra.0, space, fit, method.effort, task.seed.named("metrics")))
    })?;

    let rows = units.iter().zip(&fitted.results).filter_map(|(unit, result)| {
        let (fit, _) = result.as_ref()?;
        Some(FitRow {
            keys: unit.keys.iter().map(|&key| key.into()).collect(),
            model,
            fold: None,
            fit,
            test: None,
        })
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

    let prior = name_of(method.prior);
    let rows = units.iter().zip(&fitted.results).filter_map(|(unit, result)| {
        let (fit, metrics) = result.as_ref()?;
        Some(MetricsRow {
            keys: unit.keys.clone(),
            prior: Some(&prior),
            is_depth_open: Warning::leave_depth_open(&Warning::joined(&fit.warnings)),
            values: &fit.values,
            probes: &probes_of(unit).1,
            metrics: metrics.as_ref()?,
        })
    });
    let key_names = keys.names().iter().map(String::as_str).collect();
    if model.searches() {
        print_line("")?;
        MetricsTable { key_names, model, rows: rows.collect() }.report(&run, common)?;
    }
    super::report::finish_and_draw(run, common)
}

/// The board and k whose probes measure this unit.
fn commonest_game(unit: &Unit) -> Rules {
    let games = group_by(&unit.trials, |trial| trial.position.rules());
    games.iter().max_by_key(|(_, trials)| trials.len()).expect("a unit has a trial").0
}
