//! `planfit sandbox match`.

use super::args::read_boards;
use crate::common::{Common, Ending, end};
use crate::output::OutputArgs;
use crate::table::{print_line, print_table};
use clap::value_parser;
use std::path::PathBuf;
use tasks::sandbox::api::contest::{Options, contest};
use tasks::{network::read_weights, sandbox::zero::DESIGN};

/// Play trained networks against plain Monte Carlo tree search, with and without the shutter
///
/// The network is X, from each puzzle's start and from the empty board. Writes games.csv (by board) and
/// summary.csv (the puzzles together, and the empty boards), with win rates and their 95% intervals.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  planfit sandbox match --weights net --out empty
  planfit sandbox match --weights net --boards study/boards.csv --games 200 --out match
  planfit sandbox match --weights net --weights large --boards boards.csv --only I-full,III-full")]
pub struct Args {
    /// The folder of `planfit sandbox train`, or its weights file; repeat for each size of board
    #[arg(long, value_name = "FILE", required = true)]
    weights: Vec<PathBuf>,
    /// Puzzles to start from, as for `planfit sandbox fit`
    #[arg(long, value_name = "FILE")]
    boards: Option<PathBuf>,
    /// Use only these of the puzzles
    #[arg(long, value_name = "A,B", value_delimiter = ',', requires = "boards")]
    only: Vec<String>,
    /// The network's simulations a move; with 0 it draws its move from its policy
    #[arg(long, value_name = "A,B", value_delimiter = ',', default_value = "0,25,50,100", value_parser = value_parser!(u32).range(0..=100_000))]
    simulations: Vec<u32>,
    /// The opponent's simulations a move
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = value_parser!(u32).range(1..=1_000_000))]
    opponent_simulations: u32,
    /// King steps that the shutter reaches beyond the open paths through X's latest move
    #[arg(long, value_name = "N", default_value_t = 0)]
    shutter_size: u8,
    /// Games for each board and number of simulations, once with the shutter and once without
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = value_parser!(u32).range(1..=100_000))]
    games: u32,
    #[command(flatten)]
    output: OutputArgs,
}

pub fn run(args: Args, common: &Common) -> Ending {
    let Args { weights, boards, only, simulations, opponent_simulations, shutter_size, games, output } = args;
    let networks = weights.iter().map(|path| read_weights(&DESIGN, path)).collect::<Result<Vec<_>, _>>()?;
    let puzzles = boards.map(|path| read_boards(&path, &only)).transpose()?.unwrap_or_default();
    let options = Options { networks, simulations, games, opponent_simulations, shutter_size };
    let matches = run::proceed!(contest(&puzzles, &options, &output.session(common)?));
    let text = |stats::Interval { value, low, high }| format!("{value:5.2} ({low:.2} to {high:.2})");
    let lines = Vec::from_iter(matches.summary.iter().map(|row| {
        vec![
            row.start.clone(),
            row.simulations.to_string(),
            text(row.without),
            text(row.with),
            text(row.effect),
        ]
    }));
    print_table(&["start", "simulations", "without shutter", "with shutter", "effect"], &lines)?;
    print_line(
        "The network's share of wins, with 95% intervals. They hold for these boards and these weights.",
    )?;
    end(&matches.record)
}
