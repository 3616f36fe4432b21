use crate::common::{Common, parse_size};
use crate::networks::{read_network, save_network, train_once};
use crate::output::{OutputArgs, write_table};
use crate::table::print_line;
use anyhow::Result;
use clap::value_parser;
use data::Cell;
use game::{Position, Rules};
use serde_json::json;
use std::path::PathBuf;
use tasks::sandbox::ALGORITHM_VERSION;
use tasks::sandbox::zero::DESIGN;
use tasks::sandbox::zero::contest::{DUEL_SIMULATIONS, Tally, duel};
use tasks::sandbox::zero::training::{Course, Learner, Outcome, Round};

/// Train the paper's AlphaZero network by self-play from the empty board
///
/// Ends with games against the network that it started from. Writes network.weights, training.csv and
/// summary.csv. The same command resumes from a checkpoint.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  planfit sandbox train --out net
  planfit sandbox train --board 10x10 --k 5 --out large
  planfit sandbox train --from net --seed 2 --out longer")]
pub struct Args {
    /// Size of the board
    #[arg(long, value_name = "ROWSxCOLS", default_value = "6x6", value_parser = parse_size)]
    board: [usize; 2],
    /// Length of the run that wins
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = value_parser!(u8).range(3..=6))]
    k: u8,
    /// Games of self-play; 0 leaves the network untrained
    #[arg(long, value_name = "N", default_value_t = 1500, value_parser = value_parser!(u32).range(0..=10_000_000))]
    games: u32,
    /// Simulations for each move of self-play
    #[arg(long, value_name = "N", default_value_t = 400, value_parser = value_parser!(u32).range(1..=100_000))]
    simulations: u32,
    /// Start from these weights, or this training's folder, and not from random ones
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Games against the starting network, at the end
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = value_parser!(u32).range(2..=1_000_000))]
    test_games: u32,
    #[command(flatten)]
    output: OutputArgs,
}

pub fn run(args: Args, common: &Common) -> Result<()> {
    let (rules, seed) = (Rules::new(args.board[0], args.board[1], args.k.into())?, common.seed());
    let start = match &args.from {
        Some(path) => read_network(&DESIGN, path, Some(rules.into()))?,
        None => DESIGN.untrained(rules.into(), seed.named("weights")),
    };
    let settings = json!({
        "algorithm": ALGORITHM_VERSION, "board": args.board, "k": args.k, "games": args.games,
        "simulations": args.simulations, "from": args.from.as_ref().map(|_| start.digest()), "test_games": args.test_games,
    });
    let run = args.output.open(common, "sandbox train", &settings)?;
    let course = Course { rules, games: args.games, simulations: args.simulations, seed };
    let trained = train_once(&run, |job, progress| {
        let outcome =
            run.in_rounds(job, progress, || Learner::new(&start), |learner| course.advance(learner))?.outcome;
        let network = DESIGN.with_weights(start.grid, outcome.weights.clone());
        Ok((outcome, duel(Position::empty(rules), [&network, &start], args.test_games, seed.named("test"))))
    })?;
    if let Some((Outcome { weights, rounds }, tally)) = trained {
        let row = |round: &Round| {
            let numbers = [round.mean_moves, round.x_wins, round.loss, round.divergence, round.rate.into()];
            [Cell::from(round.games)].into_iter().chain(numbers.map(Cell::rounded))
        };
        write_table(
            &run,
            "training.csv",
            "games,mean_moves,x_win_rate,loss,policy_divergence,learning_rate",
            rounds.iter().map(row),
        )?;
        let Tally { wins, draws, losses } = tally;
        let rate = share_interval(wins.into(), tally.games().into());
        let row =
            [tally.games(), wins, draws, losses].map(Cell::from).into_iter().chain(rate.map(Cell::rounded));
        write_table(
            &run,
            "summary.csv",
            "n_games,wins,draws,losses,win_rate,win_rate_lo,win_rate_hi",
            [row],
        )?;
        print_line(format_args!(
            "Against the network that it started from, with {DUEL_SIMULATIONS} simulations each and taking turns as X: \
             won {wins}, drew {draws}, lost {losses}."
        ))?;
        save_network(&run, &DESIGN.with_weights(start.grid, weights))?;
    }
    run.old_finish()
}
fn share_interval(hits: f64, count: f64) -> [f64; 3] {
    stats::Interval::of_share(hits, count).numbers()
}
