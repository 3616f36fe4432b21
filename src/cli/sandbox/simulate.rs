mod results;

use super::args::{BoardArgs, ExponentArg};
use super::tables::write_boards;
use crate::common::choice;
use crate::common::{Common, number_in};
use crate::output::OutputArgs;
use crate::table::print_line;
use anyhow::{Result, ensure};
use data::text::counted;
use rayon::prelude::*;
use run::{Fingerprint, Job};
use serde::{Deserialize, Serialize};
use serde_json::json;
use std::path::PathBuf;
use tasks::sandbox::ALGORITHM_VERSION;
use tasks::sandbox::agent::prediction::Prediction;
use tasks::sandbox::agent::roster::{MAX_PLACEMENTS, Member, Roster, SHARES, SHUTTER_SIZES};
use tasks::sandbox::agent::{Agent, InternalSearch, Session};
use tasks::sandbox::policy::{Parameters, Rule};
use tasks::sandbox::puzzle::Puzzle;
use tasks::sandbox::strategy::{EVEN_WEIGHT, Strategy};

const SEARCH: &str = "Internal search";
/// The log is held in memory until it is written.
const MAX_LOG: usize = 5_000_000;

/// Predict moves and write synthetic logs, from a strategy or from a search in the head
///
/// Writes moves.csv (move probabilities at each board's start), summary.csv (their entropy at the truncated
/// starts, and in the same positions when reached from the full boards), and actions.csv with
/// participants.csv, which `fit` and `stats` read.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  planfit sandbox simulate --boards boards.csv --strategy interaction --shutter 0 --out shutter
  planfit sandbox simulate --boards boards.csv --params fits --out lookalikes
  planfit sandbox simulate --boards boards.csv --search alpha-beta --depth 2 --out alpha-beta
  planfit sandbox simulate --boards boards.csv --search mcts --simulations 200 --out mcts")]
pub struct Args {
    #[command(flatten)]
    boards: BoardArgs,
    /// Simulate the people of a fit's folder, or of a table like its participants.csv
    #[arg(long, value_name = "FILE", conflicts_with_all = [
        "strategy", "shutter", "lapse", "opponent_weight", "forced_reply", "exponent", "search", "people", "only"
    ])]
    params: Option<PathBuf>,
    /// How squares are scored [default: interaction]
    #[arg(long, value_name = "NAME", value_parser = choice::<Strategy>())]
    strategy: Option<Strategy>,
    /// Size of the shutter [default: no shutter]
    #[arg(long, value_name = "SIZE", value_parser = number_in(SHUTTER_SIZES))]
    shutter: Option<f64>,
    /// Share of placements made at random
    #[arg(long, value_name = "P", default_value_t = 0.0, value_parser = number_in(SHARES))]
    lapse: f64,
    /// Weight of O's paths, from 0 (ignored) to 1 [default: 0.5, the same as X's]
    #[arg(long, value_name = "W", value_parser = number_in(SHARES))]
    opponent_weight: Option<f64>,
    /// Let a threat by the opponent override all values; alpha-beta always does
    #[arg(long)]
    forced_reply: bool,
    #[command(flatten)]
    exponent: ExponentArg,
    /// People to simulate on each board
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u32).range(0..=10_000))]
    people: u32,
    /// Placements of each person, where --params gives none
    #[arg(long, value_name = "N", default_value_t = 30, value_parser = clap::value_parser!(u32).range(1..=MAX_PLACEMENTS as i64))]
    placements: u32,
    /// Search before each placement, and keep the tree for the next
    #[arg(long, value_name = "KIND", help_heading = SEARCH)]
    search: Option<SearchKind>,
    /// Plies that alpha-beta looks ahead [default: 2]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=6), help_heading = SEARCH)]
    depth: Option<u8>,
    /// Moves that alpha-beta considers in a position [default: 7]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=128), help_heading = SEARCH)]
    branching: Option<u8>,
    /// Simulations of MCTS before each placement [default: 200]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000), help_heading = SEARCH)]
    simulations: Option<u32>,
    /// Searches behind each predicted distribution; a strategy's is exact
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u32).range(1..=10_000_000), help_heading = SEARCH)]
    samples: u32,
    #[command(flatten)]
    output: OutputArgs,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum SearchKind {
    AlphaBeta,
    Mcts,
}

impl Args {
    fn roster(&self, puzzles: &[Puzzle]) -> Result<Roster> {
        let is = |kind| self.search == Some(kind);
        let is_alpha_beta = is(SearchKind::AlphaBeta);
        ensure!(
            is_alpha_beta || self.depth.or(self.branching).is_none(),
            "--depth and --branching need --search alpha-beta"
        );
        ensure!(is(SearchKind::Mcts) || self.simulations.is_none(), "--simulations needs --search mcts");
        let scores =
            self.strategy.is_some() || self.shutter.or(self.opponent_weight).is_some() || self.forced_reply;
        ensure!(
            !(is(SearchKind::Mcts) && scores),
            "MCTS scores no squares; leave out --strategy, --shutter, --opponent-weight and --forced-reply"
        );
        if let Some(path) = &self.params {
            let file = if path.is_dir() { path.join("participants.csv") } else { path.clone() };
            return Ok(Roster::read(&file, puzzles, self.placements as usize)?);
        }
        let agent = Agent {
            rule: Rule {
                strategy: self.strategy.unwrap_or(Strategy::Interaction),
                exponent: self.exponent.exponent,
                forced_reply: self.forced_reply || is_alpha_beta,
            },
            parameters: Parameters {
                lapse: self.lapse,
                shutter_size: self.shutter,
                opponent_weight: self.opponent_weight.unwrap_or(EVEN_WEIGHT),
            },
            search: self.search.map(|kind| match kind {
                SearchKind::AlphaBeta => InternalSearch::AlphaBeta {
                    plies: self.depth.unwrap_or(2),
                    branching: self.branching.unwrap_or(7),
                },
                SearchKind::Mcts => InternalSearch::Mcts { simulations: self.simulations.unwrap_or(200) },
            }),
        };
        Ok(Roster::alike(agent, puzzles, self.people, self.placements as usize))
    }
}

#[derive(Serialize, Deserialize)]
struct Simulated {
    first: Prediction,
    continued: Option<Prediction>,
    sessions: Vec<Session>,
}

pub fn run(args: Args, common: &Common) -> Result<()> {
    let puzzles = args.boards.read()?;
    let Roster { agents, members } = args.roster(&puzzles)?;
    let total: usize = members.iter().map(|member| member.placements).sum();
    ensure!(total <= MAX_LOG, "that makes {total} placements, and one run makes at most {MAX_LOG}");
    let alike = args.params.is_none().then(|| json!({ "agent": agents[0], "people": args.people }));
    let settings = json!({
        "algorithm": ALGORITHM_VERSION, "alike": alike, "placements": args.placements, "samples": args.samples,
    });
    let run = args.output.open(common, "sandbox simulate", &settings)?;

    let mut jobs = Vec::new();
    for (index, puzzle) in puzzles.iter().enumerate() {
        let own: Vec<&Member> = members.iter().filter(|member| member.puzzle == index).collect();
        let inputs = Fingerprint::of(&(puzzle.fingerprint(), &agents, &own));
        let cost = puzzle.start.empty_squares().len() as u64;
        jobs.push(Job { name: format!("board {}", puzzle.name), inputs, cost, task: (puzzle, own) });
    }
    let results = run.old_stage("simulate", &jobs, |(puzzle, own), _| {
        let seed = common.seed().named(&puzzle.name);
        let attempt = |member: &&Member| {
            member.agent.attempt(puzzle, member.placements, seed.named("log").named(&member.id))
        };
        Ok(Simulated {
            first: Prediction::first(&agents, puzzle, args.samples, seed),
            continued: Prediction::continued(&agents, puzzle, args.samples, seed),
            sessions: own.par_iter().map(attempt).collect(),
        })
    })?;
    let Some(results) = results.into_iter().collect::<Option<Vec<_>>>() else { return run.old_finish() };

    write_boards(&run, &puzzles)?;
    let sessions =
        jobs.iter().zip(&results).flat_map(|(job, result)| job.task.1.iter().copied().zip(&result.sessions));
    results::write_log(&run, &puzzles, sessions)?;
    results::report_predictions(&run, &puzzles, &results)?;
    print_line(format_args!("{} in {}", counted(total, "placement"), run.path("actions.csv").display()))?;
    run.old_finish()
}
