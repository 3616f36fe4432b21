use super::common::Common;
use super::fitting::{FitArgs, FitRow, FitTable, UnitArgs};
use super::input::{Need, TrialArgs};
use super::output::OutputArgs;
use super::scores::Comparison;
use analysis::scores::{Scored, Scores};
use anyhow::{Context, Result, ensure};
use data::Trial;
use data::units::{FOLD, Keys, Unit, observations};
use infer::folds::{FOLDS_FILE, Folds};
use infer::models::{ModelChoice, check_fittable};
use infer::{Effort, Method, Space, Task, Warning, fit_all};
use likelihood::{Replay, accuracy};
use model::Model;
use run::fingerprint;
use serde_json::json;
use stats::Seed;
use std::collections::BTreeSet;

/// Fit without each fold in turn, and score the moves that were held out
///
/// Uses the log's `fold` column, or else draws folds and saves them. Writes summary.csv (held-out
/// negative log-likelihood a move, accuracy, and paired differences between the models), units.csv,
/// trials.csv and params.csv. Repeat the command with a further model, and only that one is fitted.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  planfit crossval moves.csv --out cv
  planfit crossval moves.csv --model main,no-tree --effort quick
  planfit crossval moves.csv --model main,lesions,mine.model --effort quick
  planfit crossval moves.csv --prior population")]
pub struct Args {
    #[command(flatten)]
    trials: TrialArgs,
    /// The models, all on the same folds: names or groups from `planfit models`, or model files
    #[arg(long, value_name = "A,B", default_value = "main", value_delimiter = ',', help_heading = "Fitting")]
    model: Vec<ModelChoice>,
    /// The name of the model that the others are compared with [default: main, or else the first]
    #[arg(long, value_name = "NAME", help_heading = "Fitting")]
    reference: Option<String>,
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
            for &fold in &numbers {
                let (test, training): (Vec<&Trial>, Vec<&Trial>) =
                    unit.trials.iter().partition(|trial| folds.of(trial) == Some(fold));
                let test_fingerprint = fingerprint(&observations(test.iter().copied()));
                let next_fold = numbers.iter().find(|&&other| other > fold).or(numbers.first()).copied();
                let is_validation = training.iter().map(|trial| folds.of(trial) == next_fold).collect();
                tasks.push(Task {
                    name: format!("{}, fold {fold}, model {}", unit.name, space.model.name),
                    space,
                    fold: Some(fold),
                    observations: observations(training),
                    is_validation,
                    seed: unit.seed(seed).named(&space.model.name).nth(fold.into()),
                    extra: (HeldOut { unit, trials: test }, test_fingerprint),
                });
            }
        }
    }
    Ok(tasks)
}

pub fn run(args: Args, common: &Common) -> Result<()> {
    let models = ModelChoice::all(&args.model)?;
    let place_of = |name: &str| models.iter().position(|model| model.name.eq_ignore_ascii_case(name));
    let reference = match &args.reference {
        Some(name) => place_of(name)
            .with_context(|| format!("--reference: {name:?} is not among the models of --model"))?,
        None => place_of(&Model::main().name).unwrap_or(0),
    };
    let method = args.fitting.method()?;
    // The held-out score is the result here, and the in-sample one only a check.
    let (test_repeats, method) = (method.repeats, Method { repeats: Effort::Quick.repeats(), ..method });
    let spaces = args.fitting.spaces(&models)?;
    let log = args.trials.read(common, Need::Moves)?;
    check_fittable(&models, &log)?;
    let keys: Keys = args.units.keys(&log)?;
    let folds = Folds::for_crossval(&log, &keys, args.folds, common.seed())?;
    let units = keys.units();
    let tasks = tasks(&spaces, &units, &folds, common.seed())?;
    let settings =
        json!({ "by": keys.names(), "test_repeats": test_repeats, "fit": args.fitting.recorded(method) });
    let run = args.output.open(common, "crossval", &settings)?;

    let fitted = fit_all(&run, &tasks, &method, |task, _, planner| {
        let observations = observations(task.extra.0.trials.iter().copied());
        let planners = [planner];
        let replay = Replay { observations: &observations, planners: &planners };
        (
            replay.score(test_repeats, task.seed.named("test")),
            accuracy(
                &observations,
                &planners[0],
                method.effort.accuracy_searches(),
                task.seed.named("accuracy"),
            ),
        )
    })?;

    let mut scores: Vec<Scores> = models.iter().map(|model| Scores { model, trials: Vec::new() }).collect();
    let (mut rows, mut unconverged) = (Vec::new(), vec![0; models.len()]);
    for (task, result) in tasks.iter().zip(&fitted.results) {
        let (Some((fit, (test, accuracies))), (HeldOut { unit, trials }, _), model) =
            (result, &task.extra, &task.space.model)
        else {
            continue;
        };
        let keys =
            unit.keys.iter().map(|&key| key.into()).chain(task.fold.map(|fold| fold.to_string())).collect();
        rows.push(FitRow { keys, model, fold: task.fold, fit, test: Some(test) });
        let place = place_of(&model.name).expect("each task is of one of the models");
        let scored = |((&trial, &estimate), &accuracy)| Scored { trial, estimate, accuracy };
        scores[place].trials.extend(trials.iter().zip(test).zip(accuracies).map(scored));
        unconverged[place] += usize::from(fit.warnings.contains(&Warning::NotConverged));
    }
    let key_names = keys.names().iter().cloned().chain([FOLD.into()]).collect();
    let table = FitTable { key_names, method, rows, populations: &fitted.populations };
    folds.save(&run.path(FOLDS_FILE), &log)?;
    table.write(&run)?;
    super::scores::report(&run, &log, &keys, &folds, scores, Some(Comparison { reference, unconverged }))?;
    table.tell_warnings(common);
    super::report::finish_and_draw(run, common)
}
