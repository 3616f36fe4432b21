//! `planfit memory`: the positions of a test of memory, and its scores.

use super::common::{Common, Ending};
use super::input::{Need, TrialArgs};
use data::text::{counted, significant};
use data::{Input, Table};
use run::proceed;
use tasks::memory::{score, stimuli};

/// Test how well people remember and rebuild positions
#[derive(clap::Args)]
#[command(after_help = "Examples:
  planfit memory stimuli games.csv --out stimuli
  planfit memory score clicks.csv --positions stimuli --out memory")]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

crate::output::subcommands! {
    Stimuli(StimuliArgs, Folder) => stimuli,
    Score(ScoreArgs, Folder) => score,
}

pub fn run(args: Args, common: &Common) -> Ending {
    args.command.run(common)
}

/// Choose positions from games, and make scrambled ones that match them
///
/// The scrambled positions have the same numbers of pieces, and use each square as often. Writes positions.csv.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  planfit memory stimuli games.csv --out stimuli
  planfit memory stimuli games.csv --pieces 8..12 --each 4 --out easy")]
struct StimuliArgs {
    /// The least and the most pieces on a board
    #[arg(long, value_name = "A..B", default_value = "11..18", value_parser = parse_pieces)]
    pieces: [usize; 2],
    /// Positions from games with each number of pieces
    #[arg(long, value_name = "N", default_value_t = 6, value_parser = clap::value_parser!(u16).range(1..=1000))]
    each: u16,
    #[command(flatten)]
    trials: TrialArgs,
}

fn parse_pieces(text: &str) -> Result<[usize; 2], &'static str> {
    let (least, most) = text.split_once("..").unwrap_or((text, text));
    match [least, most].map(|count| count.trim().parse()) {
        [Ok(least @ 1..), Ok(most)] if least <= most => Ok([least, most]),
        _ => Err("write a number from 1, or a rising range such as 11..18"),
    }
}

/// Score reconstructions, and compare groups and conditions
///
/// Counts missed, extra and wrongly coloured pieces, and tells how often and how early each of the model's
/// patterns was rebuilt. Writes summary.csv, tests.csv, units.csv, trials.csv and confusion.csv.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  planfit memory score clicks.csv --positions stimuli --out memory")]
struct ScoreArgs {
    /// A row per click, in order: participant, position, square, piece (x, o, empty), and maybe time_ms and group;
    /// a row without square and piece submits the answer
    #[arg(value_name = "CLICKS")]
    clicks: Input,
    /// The folder of `memory stimuli`, or a table of position, board and maybe condition
    #[arg(long, value_name = "FILE")]
    positions: Input,
}

fn stimuli(StimuliArgs { pieces, each, trials }: StimuliArgs, common: &Common) -> Ending {
    let (log, options) = (trials.read(common, Need::Boards)?, stimuli::Options { pieces, each: each.into() });
    let made = proceed!(stimuli::stimuli(&log, &options, &common.session()));
    let path = made.record.path("positions.csv");
    common.print_line(format_args!("{} in {}", counted(made.positions.len(), "position"), path.display()))?;
    common.draw_and_end(&made)
}

fn score(ScoreArgs { clicks, positions }: ScoreArgs, common: &Common) -> Ending {
    let positions = Table::read_or_part(&positions, "positions.csv")?;
    let scores = proceed!(score::score(&Table::read(&clicks)?, &positions, &common.session()));
    let shown = |number| significant(number, 3);
    match &scores.tests {
        Some(tests) => common.print_columns(tests, &["measure", "term", "estimate", "se", "p"], shown),
        None => common.print_columns(&scores.summary, &[], shown),
    }?;
    common.draw_and_end(&scores)
}
