use super::common::{Common, Ending};
use super::input::{Need, TrialArgs};
use api::elo::{Options, elo};
use data::frame::Exact;
use data::{Input, read_results};
use game::Player;

/// Rate playing strength from whole games or a table of results
///
/// Fits Elo ratings with 95% intervals, allowing for draws and for the advantage of moving first. A prior
/// keeps an unbeaten player's rating finite. The mean of all players is 0. Unfinished games are reported and
/// left out. Writes ratings.csv, games.csv and summary.csv.
#[derive(clap::Args)]
#[command(
    mut_arg("trials", |arg| arg.required(false).required_unless_present("results")),
    after_help = "Examples:
  planfit elo games.csv --out elo
  planfit elo games.csv --by participant,session --steady 1000..1029 --out elo
  planfit elo games.csv --results computer-tournament.csv --out elo"
)]
pub struct Args {
    /// A table of games: participant, opponent, result (win, draw, loss) and maybe side (x, o); or PGN; repeatable
    #[arg(long, value_name = "FILE")]
    results: Vec<Input>,
    /// In the PGN files, Black moves first [default: White, as in Bayeselo]
    #[arg(long, requires = "results")]
    black_first: bool,
    /// Give a rating to each combination of these columns
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',', default_value = "participant")]
    by: Vec<String>,
    /// Players who keep one rating under --by, such as computer opponents: ids, or ranges like 1000..1029
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    steady: Vec<String>,
    /// Standard deviation of the prior on each rating, in Elo points [default: 500]
    #[arg(long, value_name = "POINTS", value_parser = clap::value_parser!(u16).range(1..=10_000))]
    prior_sd: Option<u16>,
    /// In a log of one side's moves, count a game as lost if it breaks off where the opponent can win
    #[arg(long)]
    infer_losses: bool,
    #[command(flatten)]
    trials: TrialArgs,
}

pub fn run(args: Args, common: &Common) -> Ending {
    let Args { by, steady, prior_sd, infer_losses, mut trials, .. } = args;
    let people = std::mem::take(&mut trials.people).people();
    (trials.expects_computers, trials.needs_games) = (true, true);
    let log = trials.is_given().then(|| trials.read(common, Need::Moves)).transpose()?;
    log.iter().try_for_each(|log| log.require_free_moves("a rating"))?;
    let white = if args.black_first { Player::O } else { Player::X };
    let results =
        args.results.iter().map(|input| read_results(input, white)).collect::<Result<Vec<_>, _>>()?;
    let options = Options { by, steady, prior_sd, infer_losses, people };
    let found = run::proceed!(elo(log.as_ref(), &results, &options, &common.session()));
    common.note(format_args!("Wrote {}", found.record.path("ratings.csv").display()));

    let whole = |points: Exact| (points.0.round() as i64).to_string();
    let rows = found.ranked().into_iter().map(|row| {
        let counts = [row.wins, row.draws, row.losses].map(|count| count.to_string());
        [row.keys(), &[row.elo, row.elo_low, row.elo_high].map(whole), &counts].concat()
    });
    let columns = ["elo", "elo_low", "elo_high", "wins", "draws", "losses"].map(String::from);
    common.print_table(&[found.ratings.key_names(), &columns].concat(), &rows.collect::<Vec<_>>())?;
    for row in found.summary.iter() {
        let [estimate, low, high] = [row.estimate, row.low, row.high].map(whole);
        common.print_line(format_args!("{}: {estimate} (95% interval {low} to {high})", row.term))?;
    }
    common.draw_and_end(&found)
}
