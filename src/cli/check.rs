use super::common::Common;
use super::input::{Need, TrialArgs};
use super::table::{print_line, print_table};
use anyhow::ensure;
use data::text::counted;
use data::{DataError, Trial, TrialLog, median_time};
use std::collections::{BTreeMap, HashMap};

/// List every problem in a trial log, and summarise its people, moves and folds
///
/// The exit status is 1 if there is a problem, unless --skip-invalid is given.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  planfit check trials.csv
  planfit check splits/ > problems.txt")]
pub struct Args {
    #[command(flatten)]
    input: TrialArgs,
}

pub fn run(args: Args, common: &Common) -> anyhow::Result<()> {
    let mut problems = 0;
    let mut report = |problem: DataError| {
        problems += 1;
        print_line(&problem).map_err(|_| problem)
    };
    let log = args.input.read_with(common, Need::Boards, &mut report)?;
    // A log of boards alone is fine; one that lacks only some moves cannot be fitted.
    if log.trials().iter().any(|trial| trial.played.is_some()) {
        for trial in log.trials().iter().filter(|trial| trial.played.is_none()) {
            report(DataError::at(log.origin(trial), "the move is missing"))?;
        }
    }
    print_summary(&log)?;
    if problems == 0 {
        print_line("No problems found")?;
    }
    ensure!(problems == 0 || args.input.skip_invalid, "found {}", counted(problems, "problem"));
    Ok(())
}

fn print_summary(log: &TrialLog) -> std::io::Result<()> {
    let mut totals =
        vec![counted(log.trials().len(), "valid trial"), counted(move_count(log.trials()), "move")];
    if let Some(column) = log.column("participant") {
        let mut trials_of: HashMap<&str, Vec<&Trial>> = HashMap::new();
        for trial in log.trials() {
            trials_of.entry(log.label(trial, column)).or_default().push(trial);
        }
        let rows: Vec<_> =
            log.distinct(column).into_iter().map(|id| summary_row(id, &trials_of[id])).collect();
        print_table(&["participant", "trials", "moves", "median_rt_ms", "fold:trials"], &rows)?;
        totals.push(counted(rows.len(), "participant"));
    }
    totals.push(counted(fold_sizes(log.trials()).len(), "fold"));
    let mut games = Vec::new();
    for rules in log.trials().iter().map(|trial| trial.position.rules()) {
        if !games.contains(&rules) {
            games.push(rules);
            totals.push(format!("{} in a row on {} by {}", rules.k(), rules.rows(), rules.cols()));
        }
    }
    print_line(totals.join(", "))
}

fn summary_row(id: &str, trials: &[&Trial]) -> Vec<String> {
    let all = || trials.iter().copied();
    let folds: Vec<String> = fold_sizes(all()).iter().map(|(fold, size)| format!("{fold}:{size}")).collect();
    let time = median_time(all()).map(|time| format!("{time:.0}")).unwrap_or_default();
    vec![id.to_owned(), trials.len().to_string(), move_count(all()).to_string(), time, folds.join(" ")]
}

fn move_count<'a>(trials: impl IntoIterator<Item = &'a Trial>) -> usize {
    trials.into_iter().filter(|trial| trial.played.is_some()).count()
}

fn fold_sizes<'a>(trials: impl IntoIterator<Item = &'a Trial>) -> BTreeMap<u32, usize> {
    let mut sizes = BTreeMap::new();
    for fold in trials.into_iter().filter_map(|trial| trial.fold) {
        *sizes.entry(fold).or_default() += 1;
    }
    sizes
}
