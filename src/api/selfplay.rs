//! Lets the rows of a parameter file play games.

use analysis::selfplay::{Contestant, Game, GameLog, Roster, Start, play};
use anyhow::{Context, Result, ensure};
use data::units::PARTICIPANT;
use data::{People, Trial, TrialLog};
use game::{Position, Rules, Square};
use infer::ALGORITHM_VERSION;
use infer::parameters::Parameters;
use rayon::prelude::*;
use run::{Fingerprint, Finished, Job, Outcome, Run, Session, proceed};
use serde_json::json;
use stats::group_by;

/// All games are held in memory until the log is written.
const MAX_GAMES: u64 = 10_000_000;

/// Without `round_robin` or `pairs`, each row plays against itself.
pub struct Options {
    pub round_robin: bool,
    pub pairs: Vec<[String; 2]>,
    /// For each pair and position; by default 10, or 1 with a log.
    pub games: Option<u32>,
    pub max_moves: Option<u16>,
    /// These two apply only without a log.
    pub rules: Rules,
    pub people: People,
}

data::tables! { pub struct Games { trials: GameLog } }

type Meeting<'a> = ([&'a Contestant; 2], Start);

/// Games begin in each position of the log, or else on the empty board.
pub fn selfplay(
    log: Option<&TrialLog>,
    parameters: &Parameters,
    options: &Options,
    session: &Session,
) -> Result<Outcome<Finished<Games>>> {
    // Rows without ids get numbers, by which folds would pass for people.
    let merged = parameters.without_folds().filter(|_| log.is_none() && !parameters.has_label(PARTICIPANT));
    let parameters = merged.as_ref().unwrap_or(parameters);
    let mut roster = Roster::new(parameters)?;
    let mut trials = GameLog::new(parameters, &roster);
    if log.is_none() {
        roster.retain(&options.people)?;
    }
    let games = options.games.unwrap_or(if log.is_some() { 1 } else { 10 });
    let meetings = meetings(log, parameters, &roster, options, games)?;
    meetings.iter().try_for_each(|(_, start)| parameters.check_board(start.position.rules()))?;
    ensure!(options.max_moves != Some(0), "--max-moves must be at least 1");
    let settings = json!({
        "algorithm": ALGORITHM_VERSION, "model": parameters.model_identity(), "games": games,
        "round_robin": options.round_robin, "pairs": options.pairs, "max_moves": options.max_moves,
    });
    let run = Run::open(session, "selfplay", &settings)?;

    let mut jobs = Vec::new();
    for (_, meetings) in group_by(meetings, |(pair, _)| pair[0].row) {
        let (mut inputs, mut fixtures) = (Fingerprint::builder(), Vec::new());
        for &(pair, start) in &meetings {
            let players = pair.map(|side| (&side.name, parameters.fingerprint(side.row)));
            inputs.position(&start.position).value(&(start.row, players));
            let row = start.row.unwrap_or(0);
            let seed = session.seed().named(&pair[0].name).named(&pair[1].name).nth(row as u64);
            for game in 0..games {
                // With an odd number of games, the extra first move changes hands between positions.
                let first = (game as usize + row.saturating_sub(1)) % 2;
                fixtures.push(([pair[first], pair[1 - first]], start, seed.nth(game.into())));
            }
        }
        let name = meetings[0].0[0].name.clone();
        jobs.push(Job { name, inputs: inputs.finish(), cost: fixtures.len() as u64, task: fixtures });
    }
    let max_moves = options.max_moves.map_or(usize::MAX, usize::from);
    let results = proceed!(run.stage("games", &jobs, |fixtures, _| {
        let games = fixtures.par_iter().map(|&(sides, start, seed)| {
            let moves = play(sides.map(|side| &side.planner), start.position, max_moves, seed);
            moves.into_iter().map(|square| square.index() as u8).collect()
        });
        Ok(games.collect::<Vec<Vec<u8>>>())
    }));
    for (job, results) in jobs.into_iter().zip(results) {
        for ((sides, start, _), moves) in job.task.into_iter().zip(results.unwrap_or_default()) {
            let (number, sides) = (trials.games.len() + 1, sides.map(|side| side.row));
            let moves = moves.into_iter().map(|index| Square::new(index.into())).collect();
            trials.games.push(Game { number, sides, start, moves });
        }
    }
    run.finish(Games { trials })
}

fn meetings<'a>(
    log: Option<&TrialLog>,
    parameters: &Parameters,
    roster: &'a Roster,
    options: &Options,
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
        _ if options.round_robin => roster.round_robin()?,
        _ if !options.pairs.is_empty() => roster.named(&options.pairs)?,
        None => roster.0.iter().map(|contestant| [contestant; 2]).collect(),
        Some(log) => {
            check_size(log.trials().len())?;
            let needs = "without --pair or --round-robin, each position needs one row of parameters";
            let groups = parameters.assign(log, false).context(needs)?.groups;
            let meetings = groups.iter().flat_map(|group| {
                group.trials.iter().map(|trial| ([&roster.0[group.rows[0]]; 2], start_of(trial)))
            });
            return Ok(meetings.collect());
        }
    };
    let empty = Start { position: Position::empty(options.rules), row: None };
    let starts = log.map_or(vec![empty], |log| log.trials().iter().map(start_of).collect());
    check_size(pairs.len().saturating_mul(starts.len()))?;
    Ok(pairs.iter().flat_map(|&pair| starts.iter().map(move |&start| (pair, start))).collect())
}
