use super::args::RulesArgs;
use crate::common::{Common, Ending, end};
use crate::{output::OutputArgs, table::print_line};
use clap::value_parser;
use std::path::PathBuf;
use tasks::network::{WEIGHTS_FILE, read_weights};
use tasks::sandbox::api::train::train;
use tasks::sandbox::zero::contest::{DUEL_SIMULATIONS, Tally};
use tasks::sandbox::zero::{DESIGN, training::Course};

/// Train the paper's AlphaZero network by self-play from the empty board
///
/// Ends with games against the network that it started from. Writes network.weights, training.csv and
/// summary.csv. The same command resumes from a checkpoint.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  planfit sandbox train --out net
  planfit sandbox train --board 10x10 --k 5 --out large
  planfit sandbox train --from net --seed 2 --out longer")]
pub struct Args {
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
    from: Option<PathBuf>,
    /// Games against the starting network, at the end
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = value_parser!(u32).range(2..=1_000_000))]
    test_games: u32,
    #[command(flatten)]
    output: OutputArgs,
}

pub fn run(args: Args, common: &Common) -> Ending {
    let Args { games, simulations, test_games, .. } = args;
    let course = Course { rules: args.rules.rules()?, games, simulations, test_games };
    let from = args.from.map(|path| read_weights(&DESIGN, &path)).transpose()?;
    let trained = run::proceed!(train(course, from.as_ref(), &args.output.session(common)?));
    let Tally { wins, draws, losses } = trained.summary[0].tally;
    print_line(format_args!(
        "Against the network that it started from, with {DUEL_SIMULATIONS} simulations each and taking turns as X: \
         won {wins}, drew {draws}, lost {losses}."
    ))?;
    print_line(format_args!("Weights: {}", trained.record.path(WEIGHTS_FILE).display()))?;
    end(&trained.record)
}
