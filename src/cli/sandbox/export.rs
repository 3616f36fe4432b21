use super::args::{LogArgs, name_people};
use crate::common::Common;
use anyhow::{Result, ensure};
use data::TrialWriter;
use data::text::counted;
use std::path::Path;
use tasks::sandbox::log::Person;

/// People pause for longer than this at some point.
const IMPLAUSIBLE_MS: f64 = 1000.0;

/// Write the placements as a trial log on standard output, for `planfit crossval` and the other commands
///
/// Placements made after a win are left out. With the same --seed and --folds, the moves and folds are
/// those of `sandbox fit --skip-after-win`, so its cv_loglik compares with minus the nll of `crossval`.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  planfit sandbox export actions.csv --boards boards.csv > trials.csv
  planfit crossval trials.csv --effort quick --out best-first
  planfit sandbox fit actions.csv --boards boards.csv --skip-after-win --out strategies")]
pub struct Args {
    #[command(flatten)]
    log: LogArgs,
    /// Folds to draw; people with fewer placements are left out
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u32).range(2..=1000))]
    folds: u32,
    /// Write no folds, and keep everyone
    #[arg(long, conflicts_with = "folds")]
    no_folds: bool,
}

pub fn run(args: Args, common: &Common) -> Result<()> {
    let (puzzles, mut people) = args.log.read(common)?;
    let total = |people: &[Person]| people.iter().flat_map(Person::placements).count();
    let before = total(&people);
    people.iter_mut().for_each(Person::drop_placements_after_a_win);
    common.note(format_args!("Left out {} made after a win", counted(before - total(&people), "placement")));
    let folds_of = |person: &Person| person.folds(args.folds, common.seed()).filter(|_| !args.no_folds);
    if !args.no_folds {
        let too_few = format!(
            "made fewer than {} placements, too few to fold, so the log leaves them out (see --no-folds)",
            args.folds
        );
        name_people(common, &people, &too_few, |person| folds_of(person).is_none());
        people.retain(|person| folds_of(person).is_some());
    }
    ensure!(total(&people) > 0, "there is no placement to write");
    let mut times =
        people.iter().flat_map(Person::placements).filter_map(|placement| placement.rt_ms).peekable();
    if times.peek().is_some() && times.all(|time| time < IMPLAUSIBLE_MS) {
        common.warn(format_args!(
            "every placement took less than {IMPLAUSIBLE_MS} ms; is time_ms in seconds, or written with thousands \
             separators?"
        ));
    }

    let header =
        ["rt_ms", "k", "to_move", "puzzle", "step"].into_iter().chain((!args.no_folds).then_some("fold"));
    let mut file = TrialWriter::create(Path::new("-"), header)?;
    for person in &people {
        let mut folds = folds_of(person).into_iter().flatten();
        for attempt in &person.attempts {
            for placement in &attempt.placements {
                let position = &placement.position;
                let cells = [
                    placement.rt_ms.into(),
                    position.rules().k().into(),
                    position.mover().to_string().into(),
                    puzzles[attempt.puzzle].name.as_str().into(),
                    placement.step.into(),
                ];
                file.row(
                    &person.id,
                    position,
                    placement.square,
                    cells.into_iter().chain(folds.next().map(Into::into)),
                )?;
            }
        }
    }
    Ok(file.finish()?)
}
