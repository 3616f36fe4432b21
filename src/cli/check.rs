use super::common::Common;
use super::input::{Need, TrialArgs};
use anyhow::{Result, ensure};
use api::check::{Person, summarise};
use data::text::{counted, fixed};
use data::{DataError, Frame};
use std::path::PathBuf;

/// List every problem in a trial log, and screen its participants
///
/// It flags people who answer very fast, nearly always miss a win in one move, or seem to be computers, and
/// gives the --exclude that leaves them out. It removes nobody.
///
/// The exit status is 1 if there is a problem, unless --skip-invalid is given.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  planfit check trials.csv
  planfit check trials.csv --save participants.csv
  planfit check splits/ > problems.txt")]
pub struct Args {
    /// Also write the table of participants to this new CSV file
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    #[command(flatten)]
    input: TrialArgs,
}

pub fn run(args: Args, common: &Common) -> Result<()> {
    if let Some(file) = &args.save {
        ensure!(!file.exists(), "{} exists already; give --save a new name", file.display());
    }
    let mut problems = 0;
    let mut report = |problem: DataError| {
        problems += 1;
        common.print_line(&problem).map_err(|_| problem)
    };
    let summary = summarise(&args.input.read_with(common, Need::Boards, &mut report)?);
    summary.problems.iter().cloned().try_for_each(report)?;
    common.host.iter().for_each(|host| host.keep_table("participants.csv", &summary.participants));
    args.save.iter().try_for_each(|file| data::write_table(&summary.participants, file))?;
    print_people(common, &summary.participants)?;
    common.print_line(summary.totals.join(", "))?;
    if let Some(known) = summary.histories {
        common.note(format_args!("The last moves are known for {known} of them."));
    }
    let flagged = summary.flagged();
    if let Some((count, exclusion)) = &flagged {
        let people = counted(*count, "participant");
        common.print_line(format_args!(
            "Flagged {people}. If you decide to leave them out, give {exclusion}"
        ))?;
    }
    match common.warnings.all().len() {
        0 if problems == 0 => common.print_line("No problems found")?,
        count if problems == 0 => {
            common.print_line(format!("No invalid rows, but {}", counted(count, "warning")))?
        }
        _ => {}
    }
    ensure!(problems == 0 || args.input.skip_invalid, "found {}", counted(problems, "problem"));
    Ok(())
}

/// All of them, under a new header for each screenful.
fn print_people(common: &Common, people: &Frame<Person>) -> std::io::Result<()> {
    let header = [
        "participant",
        "trials",
        "moves",
        "median_rt_ms",
        "fold:trials",
        "games",
        "fast",
        "missed_wins",
        "flags",
    ];
    people.chunks(50).try_for_each(|people| {
        let rows = people.iter().map(|row| {
            let (id, time) = (row.participant().into(), fixed(row.median_rt_ms.0, 0));
            let counts = [id, row.trials.to_string(), row.moves.to_string(), time, row.fold_sizes.clone()];
            let missed = format!("{} of {}", row.missed_wins, row.wins_in_one);
            [&counts[..], &[row.games.to_string(), fixed(row.fast_share, 2), missed, row.flags.clone()]]
                .concat()
        });
        common.print_table(&header, &Vec::from_iter(rows))
    })
}
