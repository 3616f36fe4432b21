//! The arguments that the sandbox commands share.

use crate::common::{Common, number_in};
use crate::input::PeopleArgs;
use anyhow::{Result, ensure};
use data::{Input, Table, text::counted};
use tasks::sandbox::agent::InternalSearch;
use tasks::sandbox::puzzle::{Puzzle, choose, read_puzzles};
use tasks::sandbox::{agent::roster::EXPONENTS, log::Log, policy::DEFAULT_EXPONENT};

const BOARDS_HELP: &str = "The puzzles: board, rows, cols, k, x_cells, o_cells, and optionally x_moves_to_win, \
                           winning_moves, last_x and last_o";

#[derive(clap::Args)]
pub struct LogArgs {
    /// The log: participant, board, action (place, undo, reset), square, and optionally step, player and time_ms
    #[arg(value_name = "ACTIONS")]
    actions: Input,
    #[arg(long, value_name = "FILE", help = BOARDS_HELP)]
    boards: Input,
    #[command(flatten)]
    people: PeopleArgs,
}

impl LogArgs {
    /// There is at least one person.
    pub fn read(&self, common: &Common) -> Result<Log> {
        let (puzzles, actions) = (read_boards(&self.boards, &[])?, data::read_actions(&self.actions)?);
        let mut log = Log::read(&actions, puzzles)?;
        let (placements, people) =
            (counted(log.count(), "placement"), counted(log.people.len(), "participant"));
        common.note(format_args!("Read {placements} of {people} from {}", self.actions.origin()));
        let chosen = self.people.choose(&Vec::from_iter(log.people.iter().map(|person| &*person.id)))?;
        log.people.retain(|person| chosen.contains(&person.id));
        Ok(log)
    }
}

#[derive(clap::Args)]
pub struct OutcomeArgs {
    /// Who solved their puzzle: participant, solved (1 or 0), and board if anyone saw several
    #[arg(long, value_name = "FILE")]
    outcomes: Option<Input>,
    /// The column of --outcomes that tells success
    #[arg(long, value_name = "NAME", default_value = "solved", requires = "outcomes")]
    solved_column: String,
}

impl OutcomeArgs {
    pub fn add_to(&self, mut log: Log, common: &Common) -> Result<Log> {
        if let Some(path) = &self.outcomes {
            log.add_outcomes(&Table::read(path)?, &self.solved_column, &common.session())?;
        }
        Ok(log)
    }
}

#[derive(clap::Args)]
pub struct BoardArgs {
    #[arg(long, value_name = "FILE", help = BOARDS_HELP)]
    boards: Input,
    /// Use only these boards
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    only: Vec<String>,
}

impl BoardArgs {
    pub fn read(&self) -> Result<Vec<Puzzle>> {
        read_boards(&self.boards, &self.only)
    }
}

pub fn read_boards(path: &Input, only: &[String]) -> Result<Vec<Puzzle>> {
    choose(read_puzzles(&Table::read(path)?)?, only)
}

#[derive(clap::Args)]
pub struct ExponentArg {
    /// Power of the non-linear and interaction terms; the paper prints 1, but its results come from 2
    #[arg(long, value_name = "X", default_value_t = DEFAULT_EXPONENT, value_parser = number_in(EXPONENTS))]
    pub exponent: f64,
}

#[derive(clap::Args)]
pub struct BootstrapArg {
    /// Resamples of people for the 95% intervals
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u32).range(100..=100_000))]
    pub resamples: u32,
}

const SEARCH: &str = "Internal search";

#[derive(clap::Args)]
pub struct SearchArgs {
    /// Search before each placement, and keep the tree for the next
    #[arg(long, value_name = "KIND", help_heading = SEARCH)]
    search: Option<SearchKind>,
    /// Plies that alpha-beta looks ahead [default: 2]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=6), help_heading = SEARCH)]
    depth: Option<u8>,
    /// Moves that alpha-beta considers in a position [default: 7]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=128), help_heading = SEARCH)]
    branching: Option<u8>,
    /// Simulations of MCTS before each placement [default: 200]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000), help_heading = SEARCH)]
    simulations: Option<u32>,
    /// Searches behind each predicted distribution; a strategy's is exact
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u32).range(1..=10_000_000), help_heading = SEARCH)]
    pub samples: u32,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum SearchKind {
    AlphaBeta,
    Mcts,
}

impl SearchArgs {
    pub fn read(&self) -> Result<Option<InternalSearch>> {
        let is = |kind| self.search == Some(kind);
        let is_tuned = self.depth.or(self.branching).is_some();
        ensure!(is(SearchKind::AlphaBeta) || !is_tuned, "--depth and --branching need --search alpha-beta");
        ensure!(is(SearchKind::Mcts) || self.simulations.is_none(), "--simulations needs --search mcts");
        let (plies, branching) = (self.depth.unwrap_or(2), self.branching.unwrap_or(7));
        Ok(self.search.map(|kind| match kind {
            SearchKind::AlphaBeta => InternalSearch::AlphaBeta { plies, branching },
            SearchKind::Mcts => InternalSearch::Mcts { simulations: self.simulations.unwrap_or(200) },
        }))
    }
}
