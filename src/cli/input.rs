//! The arguments with which every command takes trials.

use super::common::Common;
use crate::common::choice;
use anyhow::{Context, bail, ensure};
pub use data::Need;
use data::text::counted;
use data::{self, ColumnSix, DataError, Loaded, MoveFrom, Origin, ReadOptions, TimeUnit, TrialLog};
use std::collections::HashSet;
use std::path::PathBuf;

const HEADING: &str = "Reading trials";

// TRIALS is required. A command that can do without it adds
// `#[command(mut_arg("trials", |arg| arg.required(false)))]`, and asks `is_given`.
#[derive(clap::Args, Clone, Debug, Default)]
pub struct TrialArgs {
    /// Trial logs: files, folders, or - for standard input (`planfit convert --help` lists the layouts)
    #[arg(id = "trials", value_name = "TRIALS", required = true)]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub people: PeopleArgs,
    /// Length of the run that wins, if the log has no column `k` [default: 4]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(3..=6), help_heading = HEADING)]
    pub k: Option<u8>,
    /// Report each bad row and go on without it
    #[arg(long, help_heading = HEADING)]
    pub skip_invalid: bool,
    /// Unit of response times, where the file names none [default: judged by their median]
    #[arg(long, value_name = "UNIT", help_heading = HEADING, value_parser = choice::<TimeUnit>())]
    time_unit: Option<TimeUnit>,
    /// End of a 36-digit board from which moves count [default: the one that makes them legal]
    #[arg(long, value_name = "END", help_heading = HEADING, value_parser = choice::<MoveFrom>())]
    move_from: Option<MoveFrom>,
    /// Meaning of the last column in six-column bitfield files
    #[arg(long, value_name = "WHAT", help_heading = HEADING, value_parser = choice::<ColumnSix>())]
    column_six: Option<ColumnSix>,
    /// Keep the practice games of psiTurk files
    #[arg(long, help_heading = HEADING)]
    keep_practice: bool,
}

impl TrialArgs {
    pub fn is_given(&self) -> bool {
        !self.paths.is_empty()
    }

    /// Reads, says what was recognised, and filters. The log has at least one trial.
    pub fn read(&self, common: &Common, need: Need) -> anyhow::Result<TrialLog> {
        let mut invalid = 0;
        let log = self.read_with(common, need, &mut |error| {
            invalid += 1;
            if self.skip_invalid {
                common.warn(format_args!("skipped {error}"));
                return Ok(());
            }
            Err(error)
        });
        match log {
            Err(error) if invalid > 0 && !self.skip_invalid => {
                bail!(
                    "{error}\n`planfit check` lists every problem; --skip-invalid goes on without those rows"
                )
            }
            Ok(_) if invalid > 0 => {
                common.warn(format_args!("skipped {} in all", counted(invalid, "problem")))
            }
            _ => {}
        }
        log
    }

    pub fn read_with(
        &self,
        common: &Common,
        need: Need,
        on_invalid: &mut dyn FnMut(DataError) -> Result<(), DataError>,
    ) -> anyhow::Result<TrialLog> {
        let name = match &self.paths[..] {
            [] => bail!("give a trial log"),
            [path] => Origin::file(path).to_string(),
            paths => format!("{} paths", paths.len()),
        };
        let Self { time_unit, move_from, column_six, keep_practice, .. } = *self;
        let options =
            ReadOptions { need, k: self.k.map(usize::from), time_unit, move_from, column_six, keep_practice };
        let Loaded { mut log, recognised, warnings } = data::read_trials(&self.paths, &options, on_invalid)?;
        warnings.iter().for_each(|warning| common.warn(warning));
        ensure!(!log.trials().is_empty(), "{name}: there is no valid trial");
        let people =
            log.column("participant").map(|column| counted(log.distinct(column).len(), "participant"));
        let people = people.map(|people| format!(" of {people}")).unwrap_or_default();
        common.note(format_args!(
            "Read {}{people} from {name}: {recognised}",
            counted(log.trials().len(), "trial")
        ));
        self.people.filter(&mut log)?;
        Ok(log)
    }
}

#[derive(clap::Args, Clone, Debug, Default)]
pub struct PeopleArgs {
    /// Use only these participants
    #[arg(long, value_name = "A,B", allow_negative_numbers = true, help_heading = "Participants")]
    pub participant: Vec<String>,
    /// Leave out these participants
    #[arg(long, value_name = "A,B", allow_negative_numbers = true, help_heading = "Participants")]
    pub exclude: Vec<String>,
}

impl PeopleArgs {
    /// At least one of the `known` ids.
    pub fn choose(&self, known: &[&str]) -> anyhow::Result<HashSet<String>> {
        let wanted = known_ids("--participant", &self.participant, known)?;
        let unwanted = known_ids("--exclude", &self.exclude, known)?;
        let chosen =
            known.iter().filter(|&id| (wanted.is_empty() || wanted.contains(id)) && !unwanted.contains(id));
        let chosen: HashSet<String> = chosen.map(|&id| id.into()).collect();
        ensure!(!chosen.is_empty(), "--exclude leaves no participant");
        Ok(chosen)
    }

    pub fn are_all(&self) -> bool {
        self.participant.is_empty() && self.exclude.is_empty()
    }

    fn filter(&self, log: &mut TrialLog) -> anyhow::Result<()> {
        if self.are_all() {
            return Ok(());
        }
        let column = log.column("participant").context("the log has no column `participant` to choose by")?;
        let chosen = self.choose(&log.distinct(column))?;
        log.retain(column, |id| chosen.contains(id));
        Ok(())
    }
}

fn known_ids<'a>(flag: &str, lists: &'a [String], known: &[&str]) -> anyhow::Result<HashSet<&'a str>> {
    const SHOWN: usize = 10;
    // An id may itself hold a comma.
    let split = |list: &'a String| match known.contains(&list.as_str()) {
        true => vec![list.as_str()],
        false => list.split(',').map(str::trim).collect(),
    };
    let ids: Vec<&str> = lists.iter().flat_map(split).collect();
    if let Some(unknown) = ids.iter().find(|id| !known.contains(id)) {
        let shown: Vec<String> = known.iter().take(SHOWN).map(|id| format!("{id:?}")).collect();
        let more =
            if known.len() > SHOWN { format!(" and {} more", known.len() - SHOWN) } else { String::new() };
        bail!("{flag}: the log has no participant {unknown:?}; it has {}{more}", shown.join(", "));
    }
    Ok(ids.into_iter().collect())
}
