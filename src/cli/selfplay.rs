use super::common::{Common, Ending, parse_size};
use super::input::{Need, TrialArgs};
use super::parameters::ParameterArgs;
use api::selfplay::{Options, selfplay};
use data::text::counted;
use run::proceed;

/// Let fitted players play games, and write them as a trial log
///
/// Each row of the parameters is a player, who plays against itself unless --round-robin or --pair
/// says otherwise. Games begin on the empty board, or with TRIALS from each position of that log.
/// Writes trials.csv, which `fit`, `elo` and `check` read.
#[derive(clap::Args)]
#[command(
    mut_arg("trials", |arg| arg.required(false).help("Trial logs whose positions are to be continued")),
    after_help = "Examples:
  planfit selfplay --params fits --games 20 --out synthetic
  planfit selfplay --params fits --round-robin --out tournament
  planfit selfplay --params fits --pair 3,7 --board 6x7 --k 5
  planfit selfplay moves.csv --params fits --max-moves 10 --out continuations"
)]
pub struct Args {
    /// Every player meets every other
    #[arg(long)]
    round_robin: bool,
    /// These two participants meet; repeat for more
    #[arg(long, value_name = "A,B", value_parser = parse_pair, conflicts_with = "round_robin")]
    pair: Vec<[String; 2]>,
    /// Games for each pair and position; the two take turns to move first [default: 10, or 1 with TRIALS]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    games: Option<u32>,
    /// Break each game off after this many moves
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    max_moves: Option<u16>,
    /// Size of the empty board
    #[arg(long, value_name = "ROWSxCOLS", default_value = "4x9", value_parser = parse_size, conflicts_with = "trials")]
    board: [usize; 2],
    #[command(flatten)]
    parameters: ParameterArgs,
    #[command(flatten)]
    trials: TrialArgs,
}

fn parse_pair(text: &str) -> Result<[String; 2], &'static str> {
    let (first, second) = text.split_once(',').ok_or("name two participants, such as 3,7")?;
    Ok([first, second].map(|id| id.trim().to_owned()))
}

pub fn run(args: Args, common: &Common) -> Ending {
    let parameters = args.parameters.read(common)?;
    let log = args.trials.is_given().then(|| args.trials.read(common, Need::Boards)).transpose()?;
    let Args { round_robin, pair: pairs, games, max_moves, .. } = args;
    let (rules, people) = (args.trials.rules(args.board)?, args.trials.people.people());
    let options = Options { round_robin, pairs, games, max_moves, rules, people };
    let played = proceed!(selfplay(log.as_ref(), &parameters, &options, &common.session()));
    common.print_columns(&played.trials.tallies(), &[], |number| number.to_string())?;
    let (games, path) = (counted(played.trials.games.len(), "game"), played.record.path("trials.csv"));
    common.print_line(format_args!("{games} in {}", path.display()))?;
    common.draw_and_end(&played)
}
