//! `planfit tiling`: the commands for the tiling puzzle.

mod agents;
mod args;
mod puzzles;
mod train;

use super::common::{Common, Ending};

/// Study how people and agents solve tiling puzzles
///
/// The task of Prystawski et al. (2021): cover a 7 by 7 board with pieces that cannot be taken back.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  planfit tiling generate --puzzles 20 --out set
  planfit tiling train --out net
  planfit tiling simulate --puzzles set/puzzles.csv --weights net --out agents
  planfit tiling fit log.csv --puzzles set/puzzles.csv --weights net --out fits")]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Generate(puzzles::GenerateArgs),
    Count(puzzles::CountArgs),
    Train(train::Args),
    Simulate(agents::SimulateArgs),
    Compare(agents::CompareArgs),
    Fit(agents::FitArgs),
}

pub fn run(args: Args, common: &Common) -> Ending {
    match args.command {
        Command::Generate(args) => puzzles::generate(args, common),
        Command::Count(args) => puzzles::count(args, common),
        Command::Train(args) => train::run(args, common),
        Command::Simulate(args) => agents::simulate(args, common),
        Command::Compare(args) => agents::compare(args, common),
        Command::Fit(args) => agents::fit(args, common),
    }
}
