use super::common::{Common, Ending};
use super::input::{Need, TrialArgs};
use api::solve::{Count, Options, count_positions, solve};
use data::text::fixed;
use data::{Frame, Tabular};
use game::SolverLimits;
use run::proceed;

/// Prove the game-theoretic value of each position and move, and count blunders.
///
/// A value is `win`, `draw` or `loss` for the player to move, under perfect play by both sides. What is
/// not proved within the budget is `unknown`. A blunder is a move of lower value than its position.
/// `win_in` and `loss_in` give the length of the forcing line, if any, by which a move wins or loses.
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
}

pub fn run(args: Args, common: &Common) -> Ending {
    let session = common.session();
    if let Some(board) = args.count_positions {
        let size = proceed!(count_positions(args.trials.rules(board)?, args.samples, &session));
        let Count { rows, cols, k, positions } = *size.count[0];
        let mut line = [rows, cols, k].map(|n| n.to_string()).to_vec();
        line.extend([format!("{:.4e}", positions.value), format!("{:.1e}", positions.se)]);
        common.print_table(&size.count.header(), &[line])?;
        return common.draw_and_end(&size);
    }
    let log = args.trials.read(common, Need::Boards)?;
    let limits = SolverLimits { nodes: args.nodes, memory_mib: args.memory };
    let solved = proceed!(solve(&log, &Options { limits, played_only: args.played_only }, &session));
    let mut values = Frame::new(&[""]);
    let counts = ["positions", "played moves", "moves"].into_iter().zip(solved.values());
    counts.filter(|(_, counts)| counts.total > 0).for_each(|(what, counts)| values.push(&[what], counts));
    common.print_columns(&values, &[], |number| fixed(number, 3))?;
    if let Some(blunders) = &solved.blunders {
        let columns = ["participant", "n_moves", "n_lost", "n_blunders", "n_unknown", "blunder_rate"];
        common.print_line("")?;
        common.print_columns(blunders, &columns, |number| fixed(number, 3))?;
    }
    common.draw_and_end(&solved)
}
