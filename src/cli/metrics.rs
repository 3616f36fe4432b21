use super::common::{Common, Ending, choice, parse_size};
use super::input::{Need, TrialArgs};
use super::parameters::ParameterArgs;
use anyhow::Result;
use api::metrics::{MetricsRow, ProbeSet, metrics};
use data::text::fixed;
use data::{Frame, Input, Keyed, TrialLog};
use game::{Rules, SolverLimits};
use infer::Effort;
use run::proceed;

/// Derive planning depth, heuristic quality and other metrics from parameters
///
/// Writes metrics.csv, with a row for each row of the parameters: planning depth, drop rate,
/// heuristic quality, tree size, mean leaf depth and move entropy. They are measured on a fixed set
/// of probe positions; compare only metrics that come from the same set.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  planfit metrics --params params.csv --out metrics
  planfit solve moves.csv --played-only --out solved
  planfit metrics --params fits --probes solved --effort thorough")]
pub struct Args {
    /// A trial log of probe positions, or a folder from `planfit solve`; without a column `value`,
    /// they are solved first [default: a built-in set]
    #[arg(long, value_name = "FILE")]
    probes: Option<Input>,
    /// Size of the board of the built-in probes; only 4x9 with k = 4 gives a heuristic quality
    #[arg(long, value_name = "ROWSxCOLS", default_value = "4x9", value_parser = parse_size, conflicts_with = "probes")]
    board: [usize; 2],
    /// Length of the run that wins, if the probes have no column `k` [default: 4]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(3..=6))]
    k: Option<u8>,
    /// Search nodes for proving a probe's value
    #[arg(long, value_name = "N", default_value_t = SolverLimits::DEFAULT.nodes, requires = "probes",
        value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    /// How much work each row gets
    #[arg(long, default_value = "standard", value_parser = choice::<Effort>())]
    effort: Effort,
    #[command(flatten)]
    parameters: ParameterArgs,
}

pub fn run(args: Args, common: &Common) -> Ending {
    let (parameters, k) =
        (args.parameters.read(common)?, args.k.map_or(Rules::FOUR_IN_A_ROW.k(), usize::from));
    let probes = match &args.probes {
        Some(path) => ProbeSet::Log {
            name: path.to_string(),
            log: read_probes(path, args.k, common)?,
            nodes: args.nodes,
        },
        None => ProbeSet::BuiltIn(Rules::new(args.board[0], args.board[1], k)?),
    };
    let derived = proceed!(metrics(&parameters, &probes, args.effort, &common.session()));
    print(common, &derived.metrics)?;
    common.draw_and_end(&derived)
}

fn read_probes(input: &Input, k: Option<u8>, common: &Common) -> Result<TrialLog> {
    let mut args =
        TrialArgs::of(input.find("run.json").and(input.find("trials.csv")).unwrap_or(input.clone()));
    args.k = k;
    args.read_with(common, Need::Boards, &mut Err)
}

pub fn print(common: &Common, metrics: &Frame<MetricsRow>) -> Result<()> {
    let depths = if metrics.iter().all(|row| row.planning_depth_lo.is_nan()) { 1 } else { 3 };
    let mut header: Vec<&str> = metrics.key_names().iter().map(String::as_str).collect();
    header.extend(&["planning_depth", "90% from", "to"][..depths]);
    header.extend(["drop_rate", "heuristic_quality", "tree_size", "move_entropy", ""]);
    let line = |row: &Keyed<MetricsRow>| {
        let depth =
            [row.planning_depth, row.planning_depth_lo, row.planning_depth_hi].map(|depth| fixed(depth, 1));
        let rates = [row.drop_rate, row.heuristic_quality].map(|rate| fixed(rate, 2));
        let rest = [fixed(row.tree_size.value, 0), fixed(row.move_entropy.value, 1), row.warnings.clone()];
        [row.keys(), &depth[..depths], &rates, &rest].concat()
    };
    Ok(common.print_table(&header, &metrics.iter().map(line).collect::<Vec<_>>())?)
}
