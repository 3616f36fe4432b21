use super::common::{Common, parse_size};
use super::input::{Need, TrialArgs};
use super::output::OutputArgs;
use super::parameters::ParameterArgs;
use super::table::{print_line, print_table};
use analysis::selfplay::{Contestant, Fixture, Roster, Start, play, series};
use anyhow::{Context, Result, ensure};
use data::text::counted;
use data::{Cell, Trial, TrialLog, TrialWriter};
use game::{Player, Position, Rules, Square};
use infer::ALGORITHM_VERSION;
use infer::assignment::Parameters;
use rayon::prelude::*;
use run::{Fingerprint, Job};
use serde_json::json;
use stats::group_by;
use std::path::Path;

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
    #[command(flatten)]
    output: OutputArgs,
}

/// All games are held in memory until the log is written.
const MAX_GAMES: u64 = 10_000_000;

/// A parameter file's column of such a name is not carried into the log.
const LOG_COLUMNS: [&str; 9] =
    ["participant", "board", "move", "rt_ms", "game", "opponent", "start_row", "k", "to_move"];

fn parse_pair(text: &str) -> Result<[String; 2], &'static str> {
    let (first, second) = text.split_once(',').ok_or("name two participants, such as 3,7")?;
    Ok([first, second].map(|id| id.trim().to_owned()))
}

type Meeting<'a> = ([&'a Contestant; 2], Start);
type Played<'a> = (&'a Fixture<'a>, Vec<Square>);

pub fn run(args: Args, common: &Common) -> Result<()> {
    let parameters = args.parameters.read()?;
    let mut roster = Roster::new(&parameters)?;
    let log = args.trials.is_given().then(|| args.trials.read(common, Need::Boards)).transpose()?;
    if log.is_none() {
        roster.retain(&args.trials.people.participant, &args.trials.people.exclude)?;
    }
    let games = args.games.unwrap_or(if log.is_some() { 1 } else { 10 });
    let meetings = args.meetings(&parameters, &roster, log.as_ref(), games)?;
    meetings.iter().try_for_each(|(_, start)| parameters.check_board(start.position.rules()))?;
    let settings = json!({
        "algorithm": ALGORITHM_VERSION, "model": parameters.model_identity(), "round_robin": args.round_robin,
        "pairs": args.pair, "games": games, "max_moves": args.max_moves,
    });
    let run = args.output.open(common, "selfplay", &settings)?;

    let mut jobs = Vec::new();
    for (_, meetings) in group_by(meetings, |(pair, _)| pair[0].row) {
        let (mut inputs, mut fixtures) = (Fingerprint::builder(), Vec::new());
        for &(pair, start) in &meetings {
            let players = pair.map(|side| (&side.name, parameters.fingerprint(side.row)));
            inputs.position(&start.position).value(&(start.row, players));
            fixtures.extend(series(pair, start, games, common.seed()));
        }
        let name = meetings[0].0[0].name.clone();
        jobs.push(Job { name, inputs: inputs.finish(), cost: fixtures.len() as u64, task: fixtures });
    }
    let max_moves = args.max_moves.map_or(usize::MAX, usize::from);
    let results = run.old_stage("games", &jobs, |fixtures, _| {
        let game = |Fixture { sides, start, seed }: &Fixture| {
            let moves = play(sides.map(|side| &side.planner), start.position, max_moves, *seed);
            moves.iter().map(|square| square.index()).collect()
        };
        Ok(fixtures.par_iter().map(game).collect::<Vec<Vec<usize>>>())
    })?;

    let played: Vec<Played> = (jobs.iter().zip(results))
        .flat_map(|(job, games)| job.task.iter().zip(games.unwrap_or_default()))
        .map(|(fixture, moves)| (fixture, moves.into_iter().map(Square::new).collect()))
        .collect();
    let path = run.path("trials.csv");
    write_log(&path, &parameters, &played)?;
    print_results(&played, &path)?;
    run.old_finish()
}

impl Args {
    fn meetings<'a>(
        &self,
        parameters: &Parameters,
        roster: &'a Roster,
        log: Option<&TrialLog>,
        games: u32,
    ) -> Result<Vec<Meeting<'a>>> {
        let check_size = |meetings: usize| {
            let total = (meetings as u64).saturating_mul(games.into());
            ensure!(
                total <= MAX_GAMES,
                "that makes {total} games, and one run plays at most {MAX_GAMES}; ask for fewer players, \
                 positions or --games"
            );
            Ok(())
        };
        let start_of = |trial: &Trial| Start { position: trial.position, row: Some(trial.row) };
        let pairs = match log {
            _ if self.round_robin => roster.round_robin()?,
            _ if !self.pair.is_empty() => roster.named(&self.pair)?,
            None => roster.all().iter().map(|contestant| [contestant; 2]).collect(),
            Some(log) => {
                check_size(log.trials().len())?;
                let assignment = parameters
                    .assign(log, false)
                    .context("without --pair or --round-robin, each position needs one row of parameters")?;
                let meetings = assignment.groups.iter().flat_map(|group| {
                    group.trials.iter().map(|trial| ([&roster.all()[group.rows[0]]; 2], start_of(trial)))
                });
                return Ok(meetings.collect());
            }
        };
        let starts: Vec<Start> = match log {
            Some(log) => log.trials().iter().map(start_of).collect(),
            None => {
                let k = self.trials.k.map_or(Rules::FOUR_IN_A_ROW.k(), usize::from);
                vec![Start {
                    position: Position::empty(Rules::new(self.board[0], self.board[1], k)?),
                    row: None,
                }]
            }
        };
        check_size(pairs.len().saturating_mul(starts.len()))?;
        Ok(pairs.iter().flat_map(|&pair| starts.iter().map(move |&start| (pair, start))).collect())
    }
}

fn write_log(path: &Path, parameters: &Parameters, played: &[Played]) -> Result<()> {
    let any = |test: fn(&Start) -> bool| played.iter().any(|(fixture, _)| test(&fixture.start));
    let optional = [
        ("start_row", any(|start| start.row.is_some())),
        ("k", any(|start| start.position.rules().k() != Rules::FOUR_IN_A_ROW.k())),
        ("to_move", any(|start| !counts_tell_mover(start.position))),
    ];
    let is_carried = |&at: &usize| {
        !LOG_COLUMNS.contains(&parameters.labels[at].to_ascii_lowercase().replace(' ', "_").as_str())
    };
    let carried: Vec<usize> = (0..parameters.labels.len()).filter(is_carried).collect();
    let mut header = vec!["game", "opponent"];
    header.extend(optional.iter().filter(|(_, needed)| *needed).map(|(name, _)| name));
    header.extend(carried.iter().map(|&at| parameters.labels[at].as_str()));
    let mut file = TrialWriter::create(path, header)?;
    for (game, (Fixture { sides, start, .. }, moves)) in played.iter().enumerate() {
        let mut position = start.position;
        for (turn, &square) in moves.iter().enumerate() {
            let (mover, opponent) = (sides[turn % 2], sides[1 - turn % 2]);
            let mut cells: Vec<Cell> = vec![(game + 1).into(), opponent.id.as_str().into()];
            let values = [start.row.into(), position.rules().k().into(), position.mover().to_string().into()];
            cells.extend(
                values.into_iter().zip(optional).filter_map(|(cell, (_, needed))| needed.then_some(cell)),
            );
            cells
                .extend(carried.iter().map(|&at| Cell::from(parameters.rows[mover.row].labels[at].as_str())));
            file.row(&mover.id, &position, square, cells)?;
            position = position.after(square);
        }
    }
    Ok(file.finish()?)
}

fn counts_tell_mover(position: Position) -> bool {
    Position::new(position.rules(), position.pieces(Player::X), position.pieces(Player::O), None)
        == Ok(position)
}

/// A game against oneself counts for both sides.
fn print_results(played: &[Played], path: &Path) -> Result<()> {
    const HEADER: [&str; 6] = ["participant", "moves", "wins", "draws", "losses", "unfinished"];
    let mut tallies = Vec::new();
    for (Fixture { sides, start, .. }, moves) in played {
        let end = moves.iter().fold(start.position, |position, &square| position.after(square));
        for (turn, side) in sides.iter().enumerate() {
            let (won, moved_last) = (end.winner().is_some(), (moves.len() + turn) % 2 == 1);
            let in_play = end.check_in_play().is_ok();
            let result = [won && moved_last, !won && !in_play, won && !moved_last, in_play].map(usize::from);
            tallies.push((side, [(moves.len() + 1 - turn) / 2, result[0], result[1], result[2], result[3]]));
        }
    }
    tallies.sort_by_key(|(side, _)| side.row);
    let mut rows = Vec::new();
    for (id, games) in group_by(tallies, |(side, _)| side.id.clone()) {
        let total = |column: usize| games.iter().map(|(_, tally)| tally[column]).sum::<usize>().to_string();
        rows.push([id].into_iter().chain((0..HEADER.len() - 1).map(total)).collect());
    }
    print_table(&HEADER, &rows)?;
    Ok(print_line(format_args!("{} in {}", counted(played.len(), "game"), path.display()))?)
}
