//! The arguments with which every command takes trials.

use super::common::{Common, choice};
use anyhow::{anyhow, bail};
pub use data::Need;
use data::text::counted;
use data::{ColumnSix, DataError, MoveFrom, Origin, People, ReadOptions, TimeUnit, TrialLog};
use game::Rules;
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

    /// Of an empty board, where no log gives them.
    pub fn rules(&self, [rows, cols]: [usize; 2]) -> anyhow::Result<Rules> {
        Ok(Rules::new(rows, cols, self.k.map_or(Rules::FOUR_IN_A_ROW.k(), usize::from))?)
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
        let advice = "`planfit check` lists every problem; --skip-invalid goes on without those rows";
        let is_refused = invalid > 0 && !self.skip_invalid;
        let log = log.map_err(|error| if is_refused { anyhow!("{error}\n{advice}") } else { error })?;
        if invalid > 0 {
            common.warn(format_args!("skipped {} in all", counted(invalid, "problem")));
        }
        Ok(log)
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
        let loaded = data::read_trials(&self.paths, &options, on_invalid)?;
        api::input::chosen_trials(loaded, &name, &self.people.people(), &common.session())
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
    pub fn people(&self) -> People {
        People { wanted: self.participant.clone(), unwanted: self.exclude.clone() }
    }

    pub fn choose(&self, known: &[&str]) -> anyhow::Result<HashSet<String>> {
        self.people().choose(known)
    }
}
