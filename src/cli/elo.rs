use super::common::Common;
use super::input::{Need, PeopleArgs, TrialArgs};
use super::output::OutputArgs;
use super::table::{print_line, print_table};
use analysis::elo::{Estimate, GAME_COLUMNS, Game, Standings, Steady, games_in_log, games_in_table};
use anyhow::{Result, ensure};
use data::text::counted;
use data::{Cell, CsvFile, Table};
use run::{Fingerprint, Run};
use std::path::PathBuf;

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
    /// A table of games: participant, opponent, result (win, draw, loss) and maybe side (x, o); repeatable
    #[arg(long, value_name = "FILE")]
    results: Vec<PathBuf>,
    /// Give a rating to each combination of these columns
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',', default_value = "participant")]
    by: Vec<String>,
    /// Players who keep one rating under --by, such as computer opponents: ids, or ranges like 1000..1029
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    steady: Vec<String>,
    /// Standard deviation of the prior on each rating, in Elo points
    #[arg(long, value_name = "POINTS", default_value_t = 350, value_parser = clap::value_parser!(u16).range(1..=10_000))]
    prior_sd: u16,
    /// In a log of one side's moves, count a game as lost if it breaks off where the opponent can win
    #[arg(long)]
    infer_losses: bool,
    #[command(flatten)]
    trials: TrialArgs,
    #[command(flatten)]
    output: OutputArgs,
}

pub fn run(args: Args, common: &Common) -> Result<()> {
    let keys = further_keys(&args.by)?;
    let games = read_games(&args, &keys, common)?;
    let standings = Standings::of(&games, &Steady(&args.steady), args.prior_sd.into())?;
    warn_of_doubts(&games, &standings, &keys, common);

    let rows: Vec<Vec<String>> = games.iter().map(|game| game_row(game, keys.len())).collect();
    let settings = serde_json::json!({
        "by": args.by, "steady": args.steady, "prior_sd": args.prior_sd, "games": Fingerprint::of(&rows),
    });
    let run = args.output.open(common, "elo", &settings)?;
    write_games(&run, &keys, &games, rows)?;
    write_ratings(&run, &keys, &standings)?;
    write_summary(&run, &standings)?;
    common.note(format_args!("Wrote {}", run.path("ratings.csv").display()));
    run.old_finish()?;
    print_standings(&keys, &standings)
}

/// The columns of `--by` other than `participant`.
fn further_keys(by: &[String]) -> Result<Vec<String>> {
    const TAKEN: [&str; 12] = [
        "opponent", "side", "result", "source", "elo", "elo_se", "elo_low", "elo_high", "n_games", "wins",
        "draws", "losses",
    ];
    let mut keys: Vec<String> = Vec::new();
    for key in by.iter().map(|key| key.trim().to_lowercase()) {
        ensure!(!TAKEN.contains(&key.as_str()), "--by cannot take `{key}`, which is a column of the results");
        if !keys.contains(&key) {
            keys.push(key);
        }
    }
    ensure!(
        keys.iter().any(|key| key == "participant"),
        "--by must include participant, as in --by participant,session"
    );
    keys.retain(|key| key != "participant");
    Ok(keys)
}

fn read_games(args: &Args, keys: &[String], common: &Common) -> Result<Vec<Game>> {
    // Players are chosen among whole games: dropping their moves first would hide the results.
    let mut trials = args.trials.clone();
    let PeopleArgs { participant: wanted, exclude: unwanted } = std::mem::take(&mut trials.people);
    let mut games = Vec::new();
    if trials.is_given() {
        games = games_in_log(&trials.read(common, Need::Moves)?, keys, args.infer_losses)?;
    }
    for path in &args.results {
        games.extend(games_in_table(&Table::read(path)?, keys)?);
    }
    let plays = |game: &Game, id: &str| game.seats().any(|seat| seat.id == id);
    let [wanted, unwanted] = [&wanted, &unwanted]
        .map(|lists| lists.iter().flat_map(|list| list.split(',')).map(str::trim).collect::<Vec<_>>());
    for id in wanted.iter().chain(&unwanted) {
        ensure!(games.iter().any(|game| plays(game, id)), "no game has the player {id:?}");
    }
    let any_plays = |game: &Game, ids: &[&str]| ids.iter().any(|id| plays(game, id));
    games.retain(|game| (wanted.is_empty() || any_plays(game, &wanted)) && !any_plays(game, &unwanted));
    Ok(games)
}

fn warn_of_doubts(games: &[Game], standings: &Standings, keys: &[String], common: &Common) {
    let unfinished: Vec<&Game> = games.iter().filter(|game| game.score.is_none()).collect();
    common.note(format_args!(
        "Rated {} on {}",
        counted(standings.players.len(), "player"),
        counted(games.len() - unfinished.len(), "game")
    ));
    if let Some(first) = unfinished.first() {
        common.warn(format_args!(
            "left out {} (the first is at {}); games.csv lists all games",
            counted(unfinished.len(), "unfinished game"),
            first.origin
        ));
    }
    if standings.groups() > 1 {
        let advice = if keys.is_empty() { "" } else { ". Name opponents of constant strength with --steady" };
        common.warn(format_args!(
            "the players form {} groups that never met, each with a mean of 0; compare ratings only within a \
             `linked_group`{advice}",
            standings.groups()
        ));
    }
}

/// The cells of [`GAME_COLUMNS`], then the participant's keys and the opponent's.
fn game_row(game: &Game, key_count: usize) -> Vec<String> {
    let opponent = game.opponent.as_ref();
    let mut row = vec![
        game.participant.id.clone(),
        opponent.map(|seat| seat.id.clone()).unwrap_or_default(),
        game.side.map(|side| side.to_string()).unwrap_or_default(),
        game.result_name().to_owned(),
    ];
    for seat in [Some(&game.participant), opponent] {
        row.extend(seat.and_then(|seat| seat.keys.clone()).unwrap_or_else(|| vec![String::new(); key_count]));
    }
    row
}

fn write_games(run: &Run, keys: &[String], games: &[Game], rows: Vec<Vec<String>>) -> Result<()> {
    let mut header = GAME_COLUMNS.map(String::from).to_vec();
    header.extend(keys.iter().cloned().chain(keys.iter().map(|key| format!("opponent_{key}"))));
    header.push("source".into());
    let mut file = CsvFile::create(&run.path("games.csv"), header)?;
    for (game, row) in games.iter().zip(rows) {
        file.row(row.into_iter().chain([game.origin.to_string()]).map(Cell::from))?;
    }
    Ok(file.finish()?)
}

fn figures(estimate: Estimate) -> [Cell; 4] {
    let [low, high] = estimate.interval();
    [estimate.value, estimate.se, low, high].map(|points| Cell::from((100.0 * points).round() / 100.0))
}

fn keyed_header<'a>(keys: &'a [String], columns: &[&'a str]) -> Vec<&'a str> {
    ["participant"]
        .into_iter()
        .chain(keys.iter().map(String::as_str))
        .chain(columns.iter().copied())
        .collect()
}

fn write_ratings(run: &Run, keys: &[String], standings: &Standings) -> Result<()> {
    let columns =
        ["elo", "elo_se", "elo_low", "elo_high", "n_games", "wins", "draws", "losses", "linked_group"];
    let mut file = CsvFile::create(&run.path("ratings.csv"), keyed_header(keys, &columns))?;
    for player in &standings.players {
        let [wins, draws, losses] = player.record;
        let counts = [wins + draws + losses, wins, draws, losses, player.group].map(Cell::from);
        file.row(player.keys.iter().cloned().map(Cell::from).chain(figures(player.elo)).chain(counts))?;
    }
    Ok(file.finish()?)
}

fn shared_terms(standings: &Standings) -> impl Iterator<Item = (&'static str, Estimate)> {
    let advantage = standings.advantage.map(|estimate| ("first_move_advantage", estimate));
    advantage.into_iter().chain([("draw_margin", standings.draw_margin)])
}

fn write_summary(run: &Run, standings: &Standings) -> Result<()> {
    let mut file = CsvFile::create(&run.path("summary.csv"), ["term", "estimate", "se", "low", "high"])?;
    for (term, estimate) in shared_terms(standings) {
        file.row([term.into()].into_iter().chain(figures(estimate)))?;
    }
    Ok(file.finish()?)
}

fn print_standings(keys: &[String], standings: &Standings) -> Result<()> {
    let mut ranked: Vec<_> = standings.players.iter().collect();
    ranked.sort_by(|a, b| b.elo.value.total_cmp(&a.elo.value));
    let whole = |points: f64| (points.round() as i64).to_string();
    let rows = ranked.into_iter().map(|player| {
        let [low, high] = player.elo.interval();
        let counts = player.record.map(|count| count.to_string());
        [&player.keys[..], &[player.elo.value, low, high].map(whole), &counts].concat()
    });
    let header = keyed_header(keys, &["elo", "elo_low", "elo_high", "wins", "draws", "losses"]);
    print_table(&header, &rows.collect::<Vec<_>>())?;
    for (term, estimate) in shared_terms(standings) {
        let [low, high] = estimate.interval().map(whole);
        print_line(format_args!("{term}: {} (95% interval {low} to {high})", whole(estimate.value)))?;
    }
    Ok(())
}
