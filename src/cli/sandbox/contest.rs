//! `planfit sandbox match`.

mod results;

use super::args::read_boards;
use crate::common::Common;
use crate::networks::{read_network, weights_path};
use crate::output::OutputArgs;
use anyhow::{Result, anyhow, ensure};
use clap::value_parser;
use game::{Player, Position, Rules, Square};
use nn::Network;
use results::Pairing;
use run::{Fingerprint, Job};
use serde_json::json;
use std::collections::BTreeSet;
use std::path::PathBuf;
use tasks::sandbox::ALGORITHM_VERSION;
use tasks::sandbox::puzzle::Puzzle;
use tasks::sandbox::zero::DESIGN;
use tasks::sandbox::zero::contest::{Contestant, Tally, play};

/// Play trained networks against plain Monte Carlo tree search, with and without the shutter
///
/// The network is X, from each puzzle's start and from the empty board. Writes games.csv (by board) and
/// summary.csv (the puzzles together, and the empty boards), with win rates and their 95% intervals.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  planfit sandbox match --weights net --out empty
  planfit sandbox match --weights net --boards study/boards.csv --games 200 --out match
  planfit sandbox match --weights net --weights large --boards boards.csv --only I-full,III-full")]
pub struct Args {
    /// The folder of `planfit sandbox train`, or its weights file; repeat for each size of board
    #[arg(long, value_name = "FILE", required = true)]
    weights: Vec<PathBuf>,
    /// Puzzles to start from, as for `planfit sandbox fit`
    #[arg(long, value_name = "FILE")]
    boards: Option<PathBuf>,
    /// Use only these of the puzzles
    #[arg(long, value_name = "A,B", value_delimiter = ',', requires = "boards")]
    only: Vec<String>,
    /// The network's simulations a move; with 0 it draws its move from its policy
    #[arg(long, value_name = "A,B", value_delimiter = ',', default_value = "0,25,50,100", value_parser = value_parser!(u32).range(0..=100_000))]
    simulations: Vec<u32>,
    /// The opponent's simulations a move
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = value_parser!(u32).range(1..=1_000_000))]
    opponent_simulations: u32,
    /// King steps that the shutter reaches beyond the open paths through X's latest move
    #[arg(long, value_name = "N", default_value_t = 0)]
    shutter_size: u8,
    /// Games for each board and number of simulations, once with the shutter and once without
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = value_parser!(u32).range(1..=100_000))]
    games: u32,
    #[command(flatten)]
    output: OutputArgs,
}

struct Start<'a> {
    name: String,
    is_puzzle: bool,
    position: Position,
    anchor: Option<Square>,
    network: &'a Network,
}

fn starts<'a>(args: &Args, puzzles: &[Puzzle], networks: &'a [Network]) -> Result<Vec<Start<'a>>> {
    let mut starts = Vec::new();
    for puzzle in puzzles {
        let grid = puzzle.rules().into();
        let network = networks.iter().find(|network| network.grid == grid).unwrap_or(&networks[0]);
        network
            .check_grid(grid)
            .map_err(|cause| data::DataError::at(data::Origin::file(&weights_path(&args.weights[0])), cause))
            .map_err(|error| {
                anyhow!(
                    "{error} and add it with --weights, or leave out the puzzle {:?} with --only",
                    puzzle.name
                )
            })?;
        let anchor = puzzle.last_moves.map(|[x, _]| x);
        starts.push(Start {
            name: puzzle.name.clone(),
            is_puzzle: true,
            position: puzzle.start,
            anchor,
            network,
        });
    }
    for (index, network) in networks.iter().enumerate() {
        let grid = network.grid;
        ensure!(
            networks[..index].iter().all(|other| other.grid != grid),
            "--weights: two networks are for {grid}; give one"
        );
        let rules = Rules::new(grid.rows, grid.cols, grid.k.unwrap_or_default())?;
        let name = format!("empty-{}x{}-k{}", rules.rows(), rules.cols(), rules.k());
        starts.push(Start {
            name,
            is_puzzle: false,
            position: Position::empty(rules),
            anchor: None,
            network,
        });
    }
    Ok(starts)
}

pub fn run(args: Args, common: &Common) -> Result<()> {
    let networks =
        args.weights.iter().map(|path| read_network(&DESIGN, path, None)).collect::<Result<Vec<_>>>()?;
    let puzzles =
        args.boards.as_ref().map(|path| read_boards(path, &args.only)).transpose()?.unwrap_or_default();
    let starts = starts(&args, &puzzles, &networks)?;
    let settings = json!({
        "algorithm": ALGORITHM_VERSION, "games": args.games, "opponent_simulations": args.opponent_simulations,
        "shutter_size": args.shutter_size,
    });
    let run = args.output.open(common, "sandbox match", &settings)?;

    let mut jobs = Vec::new();
    for start in &starts {
        let inputs = Fingerprint::builder()
            .position(&start.position)
            .value(&(start.anchor.map(Square::index), start.network.digest()))
            .finish();
        for &simulations in BTreeSet::from_iter(&args.simulations) {
            jobs.extend([(None, "without"), (Some(args.shutter_size), "with")].map(|(shutter, word)| {
                let name = format!("board {}, {simulations} simulations, {word} the shutter", start.name);
                let cost = u64::from(simulations + args.opponent_simulations / 20 + 1)
                    * start.position.empty_squares().len() as u64;
                let network = Contestant::Guided { network: start.network, simulations, shutter };
                Job {
                    task: (start, simulations, network, common.seed().named(&name)),
                    name,
                    inputs: inputs.clone(),
                    cost,
                }
            }));
        }
    }
    let results = run.old_stage("games", &jobs, |&(start, _, network, seed), _| {
        let sides = [network, Contestant::Plain { simulations: args.opponent_simulations }];
        Ok(Tally::of(args.games, |game| {
            play(&start.position, start.anchor, sides, seed.nth(game.into()))
                .map(|winner| winner == Player::X)
        }))
    })?;
    if let Some(tallies) = results.into_iter().collect::<Option<Vec<_>>>() {
        let pairings = jobs.iter().step_by(2).zip(tallies.as_chunks().0).map(|(job, &tallies)| {
            let (start, simulations, ..) = job.task;
            Pairing { board: &start.name, is_puzzle: start.is_puzzle, simulations, tallies }
        });
        results::report(&run, &pairings.collect::<Vec<_>>())?;
    }
    run.old_finish()
}
