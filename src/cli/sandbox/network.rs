//! The commands for the AlphaZero network.

use super::args::read_boards;
use crate::common::{Common, Ending, RulesArgs};
use clap::value_parser;
use data::Input;
use tasks::network::{WEIGHTS_FILE, read_weights};
use tasks::sandbox::api::{contest, train};
use tasks::sandbox::zero::{DESIGN, contest::DUEL_SIMULATIONS, contest::Tally, training::Course};

/// Train the paper's AlphaZero network by self-play from the empty board
///
/// Ends with games against the network that it started from. Writes network.weights, training.csv and
/// summary.csv. The same command resumes from a checkpoint.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  planfit sandbox train --out net
  planfit sandbox train --board 10x10 --k 5 --out large
  planfit sandbox train --from net --seed 2 --out longer")]
#[command(mut_arg("board", |arg| arg.default_value("6x6")))]
pub struct TrainArgs {
    #[command(flatten)]
    rules: RulesArgs,
    /// Games of self-play; 0 leaves the network untrained
    #[arg(long, value_name = "N", default_value_t = 1500, value_parser = value_parser!(u32).range(0..=10_000_000))]
    games: u32,
    /// Simulations for each move of self-play
    #[arg(long, value_name = "N", default_value_t = 400, value_parser = value_parser!(u32).range(1..=100_000))]
    simulations: u32,
    /// Start from these weights, or this training's folder, and not from random ones
    #[arg(long, value_name = "FILE")]
    from: Option<Input>,
    /// Games against the starting network, at the end
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = value_parser!(u32).range(2..=1_000_000))]
    test_games: u32,
}

pub fn train(args: TrainArgs, common: &Common) -> Ending {
    let TrainArgs { games, simulations, test_games, .. } = args;
    let course = Course { rules: args.rules.rules()?, games, simulations, test_games };
    let from = args.from.map(|path| read_weights(&DESIGN, &path)).transpose()?;
    let trained = run::proceed!(train::train(course, from.as_ref(), &common.session()));
    let Tally { wins, draws, losses } = trained.summary[0].tally;
    common.print_line(format_args!(
        "Against the network that it started from, with {DUEL_SIMULATIONS} simulations each and taking turns as X: \
         won {wins}, drew {draws}, lost {losses}."
    ))?;
    common.print_line(format_args!("Weights: {}", trained.record.path(WEIGHTS_FILE).display()))?;
    common.draw_and_end(&trained)
}

/// Play trained networks against plain Monte Carlo tree search, with and without the shutter
///
/// The network is X, from each puzzle's start and from the empty board. Writes games.csv (by board) and
/// summary.csv (the puzzles together, and the empty boards), with win rates and their 95% intervals.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  planfit sandbox match --weights net --out empty
  planfit sandbox match --weights net --boards study/boards.csv --games 200 --out match
  planfit sandbox match --weights net --weights large --boards boards.csv --only I-full,III-full")]
pub struct MatchArgs {
    /// The folder of `planfit sandbox train`, or its weights file; repeat for each size of board
    #[arg(long, value_name = "FILE", required = true)]
    weights: Vec<Input>,
    /// Puzzles to start from, as for `planfit sandbox fit`
    #[arg(long, value_name = "FILE")]
    boards: Option<Input>,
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
}

pub fn contest(args: MatchArgs, common: &Common) -> Ending {
    let MatchArgs { weights, boards, simulations, opponent_simulations, shutter_size, games, .. } = args;
    let networks = weights.iter().map(|path| read_weights(&DESIGN, path)).collect::<Result<Vec<_>, _>>()?;
    let puzzles = boards.map(|path| read_boards(&path, &args.only)).transpose()?.unwrap_or_default();
    let options = contest::Options { networks, simulations, games, opponent_simulations, shutter_size };
    let matches = run::proceed!(contest::contest(&puzzles, &options, &common.session()));
    let text = |stats::Interval { value, low, high }| format!("{value:5.2} ({low:.2} to {high:.2})");
    let lines = Vec::from_iter(matches.summary.iter().map(|row| {
        let [without, with, effect] = [row.without, row.with, row.effect].map(text);
        vec![row.start.clone(), row.simulations.to_string(), without, with, effect]
    }));
    common.print_table(&["start", "simulations", "without shutter", "with shutter", "effect"], &lines)?;
    let key =
        "The network's share of wins, with 95% intervals. They hold for these boards and these weights.";
    common.print_line(key)?;
    common.draw_and_end(&matches)
}
