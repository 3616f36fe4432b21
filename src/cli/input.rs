//! The arguments with which every command takes trials.

use super::common::{Common, choice, parse_size};
use anyhow::{anyhow, bail};
use api::input::{chosen_players, chosen_trials};
pub use data::Need;
use data::text::counted;
use data::{
    Choice, ColumnSix, DataError, Input, MoveFrom, OwnLayout, ParticipantFrom, People, ReadOptions, Role,
    Table, TimeUnit, TrialLog,
};
use game::Rules;
use run::Session;
use std::collections::HashSet;

const HEADING: &str = "Reading trials";

// TRIALS is required. A command that can do without it adds
// `#[command(mut_arg("trials", |arg| arg.required(false)))]`, and asks `is_given`.
#[derive(clap::Args, Clone, Debug, Default)]
pub struct TrialArgs {
    /// Trial logs: files, folders, or - for standard input (`planfit convert --help` lists the layouts)
    #[arg(id = "trials", value_name = "TRIALS", required = true)]
    pub inputs: Vec<Input>,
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
    /// Keep the practice games of psiTurk files and of the browser task
    #[arg(long, help_heading = HEADING)]
    keep_practice: bool,
    /// Read these blocks of the browser task, by name or kind [default: games,puzzles,positions]
    #[arg(long, value_name = "A,B", value_delimiter = ',', help_heading = HEADING)]
    task_blocks: Vec<String>,
    /// Read the web task's puzzles in place of its games; the table has the columns puzzle and board
    #[arg(long, value_name = "FILE", help_heading = HEADING)]
    puzzle_boards: Option<Input>,
    /// Name each participant after their folder or file, whatever the rows say
    #[arg(long, value_name = "WHAT", help_heading = HEADING, value_parser = choice::<ParticipantFrom>())]
    participant_from: Option<ParticipantFrom>,
    /// Name the columns of a table in a layout of your own (`planfit convert --help` lists the roles)
    #[arg(long, value_name = "ROLE=NAME,...", value_delimiter = ',', help_heading = HEADING, value_parser = parse_column)]
    columns: Vec<(Role, String)>,
    /// Size of the board in such a table
    #[arg(long, value_name = "ROWSxCOLS", help_heading = HEADING, value_parser = parse_size)]
    board_size: Option<[usize; 2]>,
    /// Number of the first square, row and column in such a table [default: the one that the moves show]
    #[arg(long, value_name = "0|1", help_heading = HEADING, value_parser = clap::value_parser!(u8).range(0..=1))]
    count_from: Option<u8>,
    /// Set by a command that counts games in order of play.
    #[arg(skip)]
    pub needs_order: bool,
    /// Set by a command that has no use for single positions.
    #[arg(skip)]
    pub needs_games: bool,
    /// Set by a command to which computer players are no surprise.
    #[arg(skip)]
    pub expects_computers: bool,
}

fn parse_column(text: &str) -> Result<(Role, String), String> {
    let column =
        text.split_once('=').and_then(|(role, name)| Some((Role::named(role.trim())?, name.trim().into())));
    let roles = Vec::from_iter(Role::ALL.iter().map(|(role, ..)| role.name())).join(", ");
    column.ok_or(format!("write it as ROLE=NAME, such as board=pre_state; the roles are {roles}"))
}

impl TrialArgs {
    /// One log, read as by default.
    pub fn of(input: Input) -> Self {
        Self { inputs: vec![input], ..Self::default() }
    }

    pub fn is_given(&self) -> bool {
        !self.inputs.is_empty()
    }

    pub fn own_layout(&self) -> Option<OwnLayout> {
        let is_stated = !self.columns.is_empty() || self.board_size.is_some() || self.count_from.is_some();
        is_stated.then(|| OwnLayout {
            columns: self.columns.clone(),
            size: self.board_size,
            count_from: self.count_from,
        })
    }

    /// Of an empty board, where no log gives them.
    pub fn rules(&self, [rows, cols]: [usize; 2]) -> anyhow::Result<Rules> {
        Ok(Rules::new(rows, cols, self.k.map_or(Rules::FOUR_IN_A_ROW.k(), usize::from))?)
    }

    /// Reads, says what was recognised, and filters. The log has at least one trial.
    pub fn read(&self, common: &Common, need: Need) -> anyhow::Result<TrialLog> {
        /// So many skipped rows are named in the results.
        const MOST_KEPT: usize = 20;
        let mut invalid = 0;
        let log = self.read_with(common, need, &mut |error| {
            invalid += 1;
            if self.skip_invalid {
                let warn = if invalid <= MOST_KEPT { Session::warn } else { Session::warn_only };
                warn(&common.session(), format!("skipped {error}"));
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
        let name = match &self.inputs[..] {
            [] => bail!("give a trial log"),
            [input] => input.origin().to_string(),
            inputs => format!("{} paths", inputs.len()),
        };
        let Self { time_unit, move_from, column_six, keep_practice, participant_from, .. } = *self;
        let options = ReadOptions {
            need,
            k: self.k.map(usize::from),
            time_unit,
            move_from,
            column_six,
            keep_practice,
            participant_from,
            own_layout: self.own_layout(),
            puzzle_boards: self.puzzle_boards.as_ref().map(Table::read).transpose()?,
            needs_order: self.needs_order,
            task_blocks: self.task_blocks.clone(),
            needs_games: self.needs_games,
        };
        let loaded = data::read_trials(&self.inputs, &options, on_invalid)?;
        let choose = if self.expects_computers { chosen_players } else { chosen_trials };
        choose(loaded, &name, &self.people.people(), &common.session())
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
