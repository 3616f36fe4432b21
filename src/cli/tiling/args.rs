//! The arguments that the tiling commands share.

use crate::common::{Common, number_in};
use crate::input::PeopleArgs;
use anyhow::Result;
use data::{Input, Table, text::counted};
use stats::group_by;
use tasks::network::read_weights;
use tasks::tiling::log::{Attempt, read_attempts};
use tasks::tiling::puzzles::{Entry, read_puzzles};
use tasks::tiling::roster::{Roster, known_name};
use tasks::tiling::{board::DEFAULT_STOP_PROB, values::DESIGN};

#[derive(clap::Args)]
pub struct GeneratorArg {
    /// The chance that the random walk which draws a piece ends after each square; the paper gives none
    #[arg(long, value_name = "P", default_value_t = DEFAULT_STOP_PROB, value_parser = number_in(0.0..=0.2))]
    pub stop_prob: f64,
}

#[derive(clap::Args)]
pub struct PuzzlesArg {
    /// The puzzles: puzzle, board, pieces, and optionally type; `planfit tiling generate` writes such a file
    #[arg(long, value_name = "FILE")]
    puzzles: Input,
}

impl PuzzlesArg {
    pub fn read(&self) -> Result<Vec<Entry>> {
        Ok(read_puzzles(&Table::read_or_part(&self.puzzles, "puzzles.csv")?)?)
    }
}

#[derive(clap::Args)]
pub struct LogArgs {
    /// A row for each placement: participant, puzzle, piece (its number), square (under the leftmost `x` of
    /// its top row), and optionally attempt and step
    #[arg(value_name = "LOG")]
    log: Input,
    #[command(flatten)]
    puzzles: PuzzlesArg,
    #[command(flatten)]
    people: PeopleArgs,
}

impl LogArgs {
    /// There is at least one attempt.
    pub fn read(&self, common: &Common) -> Result<(Vec<Entry>, Vec<Attempt>)> {
        let (entries, log) = (self.puzzles.read()?, Table::read(&self.log)?);
        let mut attempts = read_attempts(&log, &entries)?;
        let people = group_by(&attempts, |attempt| attempt.participant.as_str());
        let known: Vec<&str> = people.into_iter().map(|(id, _)| id).collect();
        let (read, people) = (counted(attempts.len(), "attempt"), counted(known.len(), "participant"));
        common.note(format_args!("Read {read} of {people} from {}", log.origin()));
        let chosen = self.people.choose(&known)?;
        attempts.retain(|attempt| chosen.contains(&attempt.participant));
        Ok((entries, attempts))
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Agents")]
pub struct AgentArgs {
    /// Any of random, square-counting, perimeter, network, and lookahead-N, which plans N placements with the
    /// network's values [default: square-counting, perimeter and, with --weights, network]
    #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = known_name)]
    agent: Vec<String>,
    /// The folder of `planfit tiling train`, or its weights file
    #[arg(long, value_name = "FILE")]
    weights: Option<Input>,
    /// How many of the best-looking placements a look-ahead follows at each step
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = clap::value_parser!(u16).range(1..=1000))]
    width: u16,
}

impl AgentArgs {
    pub fn read(self) -> Result<Roster> {
        let weights = self.weights.map(|path| read_weights(&DESIGN, &path)).transpose()?;
        Ok(Roster { names: self.agent, weights, width: self.width.into() })
    }
}
