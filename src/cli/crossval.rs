use super::common::Common;
use super::fitting::{FitArgs, FitRow, FitTable, UnitArgs};
use super::input::{Need, TrialArgs};
use super::output::OutputArgs;
use crate::data::Trial;
use crate::likelihood::{Replay, ibs};
use crate::model::Model;
use crate::seed::Seed;
use crate::study::fit::{Effort, Method, Space, Task, fit_all};
use crate::study::folds::{FOLDS_FILE, Folds};
use crate::study::scores::Scores;
use crate::study::units::{FOLD, Keys, Unit, fingerprint, group_by, observations};
use anyhow::{Result, ensure};
use serde_json::json;
use std::collections::BTreeSet;

/// Fit without each fold in turn, and score the moves that were held out
///
/// Uses the log's `fold` column, or else draws folds and saves them. Writes summary.csv (held-out
/// negative log-likelihood a move, by model), units.csv, trials.csv and params.csv.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  planfit crossval moves.csv --out cv
  planfit crossval moves.csv --model main,no-tree --effort quick
  planfit crossval moves.csv --prior population")]
pub struct Args {
    #[command(flatten)]
    trials: TrialArgs,
    /// The models, all on the same folds: main, no-tree
    #[arg(long, value_name = "A,B", default_value = "main", value_delimiter = ',', value_parser = Model::named, help_heading = "Fitting")]
    model: Vec<&'static Model>,
    /// How many folds to draw, if the log has none [default: 5]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(2..=1000), help_heading = "Fitting")]
    folds: Option<u32>,
    #[command(flatten)]
    units: UnitArgs,
    #[command(flatten)]
    fitting: FitArgs,
    #[command(flatten)]
    output: OutputArgs,
}

struct HeldOut<'a> {
    unit: &'a Unit<'a>,
    trials: Vec<&'a Trial>,
}

fn tasks<'a>(
    spaces: &'a [Space],
    units: &'a [Unit],
    folds: &Folds,
    seed: Seed,
) -> Result<Vec<Task<'a, HeldOut<'a>>>> {
    let mut tasks = Vec::new();
    for space in spaces {
        for unit in units {
            let numbers: BTreeSet<u32> = unit.trials.iter().filter_map(|trial| folds.of(trial)).collect();
            ensure!(
                numbers.len() > 1,
                "{} has moves in only one fold, so nothing can be held out; use --exclude or a coarser --by",
                unit.name
            );
            for fold in numbers {
                let (test, training): (Vec<&Trial>, Vec<&Trial>) =
                    unit.trials.iter().partition(|trial| folds.of(trial) == Some(fold));
                let test_fingerprint = fingerprint(&observations(test.iter().copied()));
                tasks.push(Task {
                    name: format!("{}, fold {fold}, model {}", unit.name, space.model.name),
                    space,
                    fold: Some(fold),
                    observations: observations(training),
                    seed: unit.seed(seed).named(space.model.name).nth(fold.into()),
                    extra: (HeldOut { unit, trials: test }, test_fingerprint),
                });
            }
        }
    }
    Ok(tasks)
}

pub fn run(args: Args, common: &Common) -> Result<()> {
    let models: Vec<&Model> =
        group_by(args.model, |model| model.name).into_iter().map(|(_, same)| same[0]).collect();
    let method = args.fitting.method()?;
    // The held-out score is the result here, and the in-sample one only a check.
    let (test_repeats, method) = (method.repeats, Method { repeats: Effort::Quick.repeats(), ..method });
    let spaces = args.fitting.spaces(&models)?;
    let log = args.trials.read(common, Need::Moves)?;
    let keys: Keys = args.units.keys(&log)?;
    let folds = Folds::for_crossval(&log, &keys, args.folds, common.seed())?;
    let units = keys.units();
    let tasks = tasks(&spaces, &units, &folds, common.seed())?;
    let settings =
        json!({ "by": keys.names(), "test_repeats": test_repeats, "fit": args.fitting.recorded(method) });
    let run = args.output.open(common, "crossval", &settings)?;

    let fitted = fit_all(&run, &tasks, &method, |task, fit| {
        let observations = observations(task.extra.0.trials.iter().copied());
        let planners = [task.space.model.planner(&fit.values)];
        ibs::score(
            &Replay { observations: &observations, planners: &planners },
            test_repeats,
            task.seed.named("test"),
        )
    })?;

    let mut scores: Vec<Scores> = models.iter().map(|&model| Scores { model, trials: Vec::new() }).collect();
    let mut rows = Vec::new();
    for (task, result) in tasks.iter().zip(&fitted.results) {
        let (Some((fit, test)), (HeldOut { unit, trials }, _), model) =
            (result, &task.extra, task.space.model)
        else {
            continue;
        };
        let keys =
            unit.keys.iter().map(|&key| key.into()).chain(task.fold.map(|fold| fold.to_string())).collect();
        rows.push(FitRow { keys, model, fit, test: Some(test) });
        for scores in scores.iter_mut().filter(|scores| scores.model.name == model.name) {
            scores.trials.extend(trials.iter().copied().zip(test.iter().copied()));
        }
    }
    let key_names = keys.names().iter().cloned().chain([FOLD.into()]).collect();
    let table = FitTable { key_names, method, rows, populations: &fitted.populations };
    folds.save(&run.path(FOLDS_FILE), &log)?;
    table.write(&run)?;
    super::scores::report(&run, &log, &keys, &folds, scores)?;
    table.tell_warnings(common);
    super::report::finish_and_draw(run, common)
}
