//! `planfit tiling`: the commands for the tiling puzzle.

mod args;
mod compare;
mod count;
mod fit;
mod generate;
mod performance;
mod simulate;
mod train;

use super::Old;
use super::common::Common;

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
    Generate(generate::Args),
    Count(count::Args),
    Train(train::Args),
    Simulate(simulate::Args),
    Compare(compare::Args),
    Fit(fit::Args),
}

pub fn run(args: Args, common: &Common) -> super::Ending {
    match args.command {
        Command::Generate(args) => generate::run(args, common).ending(),
        Command::Count(args) => count::run(args, common).ending(),
        Command::Train(args) => train::run(args, common).ending(),
        Command::Simulate(args) => simulate::run(args, common).ending(),
        Command::Compare(args) => compare::run(args, common).ending(),
        Command::Fit(args) => fit::run(args, common).ending(),
    }
}
