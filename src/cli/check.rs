use super::common::Common;
use super::input::{Need, TrialArgs};
use anyhow::ensure;
use data::DataError;
use data::text::{counted, fixed};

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
        common.print_line(&problem).map_err(|_| problem)
    };
    let summary = data::summary::summarise(&args.input.read_with(common, Need::Boards, &mut report)?);
    summary.problems.into_iter().try_for_each(report)?;
    common.host.iter().for_each(|host| host.keep_table("participants.csv", &summary.participants));
    if !summary.participants.is_empty() {
        let rows = summary.participants.iter().map(|row| {
            let (id, time) = (row.participant().into(), fixed(row.median_rt_ms.0, 0));
            vec![id, row.trials.to_string(), row.moves.to_string(), time, row.fold_sizes.clone()]
        });
        let header = ["participant", "trials", "moves", "median_rt_ms", "fold:trials"];
        common.print_table(&header, &Vec::from_iter(rows))?;
    }
    common.print_line(summary.totals.join(", "))?;
    if let Some(known) = summary.histories {
        common.note(format_args!("The last moves are known for {known} of them."));
    }
    if problems == 0 {
        common.print_line("No problems found")?;
    }
    ensure!(problems == 0 || args.input.skip_invalid, "found {}", counted(problems, "problem"));
    Ok(())
}
