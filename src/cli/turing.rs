//! `planfit turing`: the clips of a Turing test, and its scores.

use super::common::{Common, Ending};
use super::input::{Need, TrialArgs};
use super::parameters::ParameterArgs;
use clap::value_parser;
use data::text::{counted, significant};
use data::{Input, Table};
use run::proceed;
use tasks::turing::{clips, score};

/// Test whether observers can tell people's moves from the model's
#[derive(clap::Args)]
#[command(after_help = "Examples:
  planfit turing clips games.csv --params fits --out clips
  planfit turing score ratings.csv --clips clips --out turing")]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

crate::output::subcommands! {
    Clips(ClipsArgs, Folder) => clips,
    Score(ScoreArgs, Folder) => score,
}

pub fn run(args: Args, common: &Common) -> Ending {
    args.command.run(common)
}

/// Sample stretches of people's games, and of games that their fitted models play on
///
/// The log needs the moves of both players. Each clip comes from a different game. Writes clips.csv (the key),
/// trials.csv (the moves) and clips/N.html, a page that replays each clip and does not tell its kind.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  planfit turing clips games.csv --params fits --out clips
  planfit turing clips games.csv --params cv --clips 30 --move-ms 1000 --out short")]
struct ClipsArgs {
    /// Clips of each kind [default: 90, or half the games if that is fewer]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=10_000))]
    clips: Option<u16>,
    /// Milliseconds per move in the pages
    #[arg(long, value_name = "N", default_value_t = 1800, value_parser = value_parser!(u32).range(1..=60_000))]
    move_ms: u32,
    /// Where several rows of parameters apply to a player, draw one for each clip
    #[arg(long)]
    average: bool,
    #[command(flatten)]
    trials: TrialArgs,
    #[command(flatten)]
    parameters: ParameterArgs,
}

/// Score observers' ratings of clips
///
/// Writes summary.csv (accuracy, and its slope per move of the clip), observers.csv, lengths.csv and clips.csv.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  planfit turing score ratings.csv --clips clips --out turing")]
struct ScoreArgs {
    /// A table of participant, clip and rating, from 0 (certainly computers) to 100; from 50 on counts as humans
    #[arg(value_name = "RATINGS")]
    ratings: Input,
    /// The folder of `turing clips`, or a table of clip, truth (human, computer) and n_moves [default: RATINGS]
    #[arg(long, value_name = "FILE")]
    clips: Option<Input>,
}

fn clips(args: ClipsArgs, common: &Common) -> Ending {
    let (parameters, log) = (args.parameters.read(common)?, args.trials.read(common, Need::Moves)?);
    log.require_free_moves("a clip")?;
    let options =
        clips::Options { clips: args.clips.map(usize::from), average: args.average, move_ms: args.move_ms };
    let made = proceed!(clips::clips(&log, &parameters, &options, &common.session()));
    let [pages, key] = ["clips", "clips.csv"].map(|name| made.record.path(name).display().to_string());
    common.print_line(format_args!(
        "{} in {pages}; keep {key} from the observers",
        counted(made.clips.len(), "clip")
    ))?;
    common.draw_and_end(&made)
}

fn score(ScoreArgs { ratings, clips }: ScoreArgs, common: &Common) -> Ending {
    let clips = clips.map(|path| Table::read_or_part(&path, "clips.csv")).transpose()?;
    let scores = proceed!(score::score(&Table::read(&ratings)?, clips.as_ref(), &common.session()));
    let columns =
        ["n_observers", "n_clips", "accuracy", "accuracy_sem", "slope", "slope_se", "slope_clip_se"];
    common.print_columns(&scores.summary, &columns, |number| significant(number, 3))?;
    common.draw_and_end(&scores)
}
