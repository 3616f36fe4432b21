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

crate::output::subcommands! {
    Generate(puzzles::GenerateArgs, Jobs) => puzzles::generate,
    Count(puzzles::CountArgs, Jobs) => puzzles::count,
    Train(train::Args, Jobs) => train::run,
    Simulate(agents::SimulateArgs, Jobs) => agents::simulate,
    Compare(agents::CompareArgs, Jobs) => agents::compare,
    Fit(agents::FitArgs, Jobs) => agents::fit,
}

pub fn run(args: Args, common: &Common) -> Ending {
    args.command.run(common)
}
