//! Trained networks against plain Monte Carlo tree search, with and without the shutter.

use super::{Ended, all_of, open};
use crate::sandbox::puzzle::Puzzle;
use crate::sandbox::zero::contest::{Contestant, Score, Tally, play};
use anyhow::{Result, anyhow, ensure};
use data::{Frame, weights::Weights};
use game::{Player, Position, Rules, Square};
use run::{Fingerprint, Job, Session};
use serde_json::json;
use stats::Interval;

pub struct Options {
    /// One for each size of board.
    pub networks: Vec<Weights>,
    /// The network's, for each move.
    pub simulations: Vec<u32>,
    pub games: u32,
    pub opponent_simulations: u32,
    pub shutter_size: u8,
}

data::columns! {
    pub struct Games { board: String, simulations: u32, shutter: bool, score: Score }
    /// Win rates without the shutter and with it, and their difference.
    pub struct Effect {
        start: String, simulations: u32, n_boards: usize, n_games: u32, without: Interval, with: Interval,
        effect: Interval,
    }
}

data::tables! { pub struct Matches { summary: Frame<Effect>, games: Frame<Games> } }

struct Start<'a> {
    name: String,
    kind: &'static str,
    position: Position,
    anchor: Option<Square>,
    network: &'a nn::Network,
}

fn starts<'a>(puzzles: &[Puzzle], networks: &'a [Weights]) -> Result<Vec<Start<'a>>> {
    ensure!(!networks.is_empty(), "--weights: give a network");
    let mut starts = Vec::new();
    for puzzle in puzzles {
        let (name, grid) = (puzzle.name.clone(), puzzle.rules().into());
        let weights = networks.iter().find(|own| own.network.grid == grid).unwrap_or(&networks[0]);
        weights.check_grid(grid).map_err(|error| {
            anyhow!("{error} and add it with --weights, or leave out the puzzle {name:?} with --only")
        })?;
        let (anchor, network) = (puzzle.last_moves.map(|[x, _]| x), &weights.network);
        starts.push(Start { name, kind: "puzzles", position: puzzle.start, anchor, network });
    }
    for (index, Weights { network, .. }) in networks.iter().enumerate() {
        let grid = network.grid;
        let is_new = networks[..index].iter().all(|other| other.network.grid != grid);
        ensure!(is_new, "--weights: two networks are for {grid}; give one");
        let rules = Rules::new(grid.rows, grid.cols, grid.k.unwrap_or_default())?;
        let name = format!("empty-{}x{}-k{}", rules.rows(), rules.cols(), rules.k());
        starts.push(Start { name, kind: "empty", position: Position::empty(rules), anchor: None, network });
    }
    Ok(starts)
}

pub fn contest(puzzles: &[Puzzle], options: &Options, session: &Session) -> Ended<Matches> {
    let Options { games, opponent_simulations, shutter_size, .. } = *options;
    let starts = starts(puzzles, &options.networks)?;
    let settings =
        json!({ "games": games, "opponent_simulations": opponent_simulations, "shutter_size": shutter_size });
    let run = open(session, "match", settings)?;
    let mut jobs = Vec::new();
    for start in &starts {
        let facts = (start.anchor.map(Square::index), data::weights_file::digest(start.network));
        let inputs = Fingerprint::builder().position(&start.position).value(&facts).finish();
        let o_began = start.position.pieces(Player::O).len() > start.position.pieces(Player::X).len();
        for &simulations in std::collections::BTreeSet::from_iter(&options.simulations) {
            let cost = u64::from(simulations + opponent_simulations / 20 + 1)
                * start.position.empty_squares().len() as u64;
            for (shutter, word) in [(None, "without"), (Some(shutter_size), "with")] {
                let name = format!("board {}, {simulations} simulations, {word} the shutter", start.name);
                // Version 0.1 played these games wrongly, so its saved jobs must not count.
                let is_corrected = o_began || (shutter.is_some() && simulations > 0);
                let inputs = if is_corrected { Fingerprint::of(&inputs) } else { inputs.clone() };
                let task = (start, simulations, shutter, session.seed().named(&name));
                jobs.push(Job { name, inputs, cost, task });
            }
        }
    }
    let tallies = all_of!(run.stage("games", &jobs, |&(start, simulations, shutter, seed), _| {
        let opponent = Contestant::Plain { simulations: opponent_simulations };
        let sides = [Contestant::Guided { network: start.network, simulations, shutter }, opponent];
        let winner = |game: u32| play(&start.position, start.anchor, sides, seed.nth(game.into()));
        Ok(Tally::of(games, |game| winner(game).map(|winner| winner == Player::X)))
    }));

    let mut rows = Vec::new();
    for (&Job { task: (start, simulations, shutter, _), .. }, tally) in jobs.iter().zip(tallies) {
        let (board, shutter) = (start.name.clone(), shutter.is_some());
        rows.push((start.kind, Games { board, simulations, shutter, score: tally.score() }));
    }
    let groups = stats::group_by(&rows, |(kind, row)| (*kind, row.simulations));
    let summary = Frame::from_iter(groups.into_iter().map(|((kind, simulations), rows)| {
        let n_boards = rows.len() / 2;
        let n_games = n_boards as u32 * games;
        let [without, with] = [false, true].map(|shutter| {
            let own = rows.iter().filter(|(_, row)| row.shutter == shutter);
            Interval::of_share(own.map(|(_, row)| f64::from(row.score.tally.wins)).sum(), n_games.into())
        });
        let (start, effect) = (kind.into(), with.minus(without));
        Effect { start, simulations, n_boards, n_games, without, with, effect }
    }));
    run.finish(Matches { summary, games: rows.into_iter().map(|(_, row)| row).collect() })
}
