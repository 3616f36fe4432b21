mod census;
mod proofs;
mod tables;

use super::common::Common;
use super::input::{Need, TrialArgs};
use super::output::OutputArgs;
use game::{Solver, SolverLimits};
use serde_json::json;

/// Prove the game-theoretic value of each position and move, and count blunders.
///
/// A value is `win`, `draw` or `loss` for the player to move, under perfect play by both sides. What is
/// not proved within the budget is `unknown`. A blunder is a move of lower value than its position.
///
/// Writes moves.csv (a row a legal move), trials.csv (a row a position) and, where the log has moves and
/// participants, blunders.csv (a row a participant).
#[derive(clap::Args)]
#[command(
    mut_arg("trials", |arg| arg.required(false).required_unless_present("count_positions")),
    after_help = "Examples:\n  \
        planfit solve trials.csv --out solved\n  \
        planfit solve trials.csv --played-only --out blunders\n  \
        planfit solve puzzles.csv --k 5 --nodes 1000000\n  \
        planfit solve --count-positions 4x9"
)]
pub struct Args {
    /// Prove only each position and the move played in it; much faster, and enough for blunder rates
    #[arg(long)]
    played_only: bool,
    /// Search nodes for a position's value; its moves share as many again
    #[arg(long, value_name = "N", default_value_t = SolverLimits::DEFAULT.nodes,
        value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    /// Most memory for each thread's table of proofs, in MiB
    #[arg(long, value_name = "MIB", default_value_t = SolverLimits::DEFAULT.memory_mib,
        value_parser = clap::builder::RangedU64ValueParser::<usize>::new().range(1..=1 << 20))]
    memory: usize,
    /// Solve nothing, but estimate how many non-terminal positions a board of this size has
    #[arg(long, value_name = "ROWSxCOLS", value_parser = super::common::parse_size,
        conflicts_with_all = ["trials", "participant", "exclude", "played_only", "nodes", "memory"])]
    count_positions: Option<[usize; 2]>,
    /// Random games from which --count-positions estimates
    #[arg(long, value_name = "N", default_value_t = 1_000_000, conflicts_with = "trials",
        value_parser = clap::value_parser!(u32).range(100..))]
    samples: u32,
    #[command(flatten)]
    trials: TrialArgs,
    #[command(flatten)]
    output: OutputArgs,
}

pub fn run(args: Args, common: &Common) -> anyhow::Result<()> {
    if let Some(size) = args.count_positions {
        return census::run(size, &args, common);
    }
    let log = args.trials.read(common, Need::Boards)?;
    let limits = SolverLimits { nodes: args.nodes, memory_mib: args.memory };
    let settings = json!({ "nodes": args.nodes, "memory": args.memory, "played_only": args.played_only });
    let run = args.output.open(common, "solve", &settings)?;
    let verdicts = proofs::prove(&run, log.trials(), Solver::new(limits), !args.played_only)?;
    tables::write(&run, &log, &verdicts, common)?;
    run.old_finish()
}
