use super::common::{Common, Ending, choice, parse_size};
use super::input::{Need, TrialArgs};
use super::parameters::ParameterArgs;
use analysis::metrics::standing::HARDLY_SEARCHES;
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
/// of probe positions; compare only metrics that come from the same set. For the model `horizon`, it
/// writes the horizon and its parts.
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
    run::Manifest::require_finished(input)?;
    let mut args =
        TrialArgs::of(input.find("run.json").and(input.find("trials.csv")).unwrap_or(input.clone()));
    args.k = k;
    args.read_with(common, Need::Boards, &mut Err)
}

pub fn print(common: &Common, metrics: &Frame<MetricsRow>) -> Result<()> {
    let line = |row: &Keyed<MetricsRow>| {
        let horizon = row
            .horizon
            .as_ref()
            .map_or([f64::NAN; 3], |own| own.measures[0].numbers())
            .map(|own| fixed(own, 2));
        let mut depth =
            [row.planning_depth, row.planning_depth_lo, row.planning_depth_hi].map(|own| fixed(own, 1));
        let (limit, remark): (Vec<_>, Vec<_>) =
            row.planning_depth_note.iter().partition(|&own| own != HARDLY_SEARCHES);
        limit.iter().for_each(|words| depth[0] = format!("{words} {}", depth[0]));
        let share =
            row.planning_depth_shrinkage.map(|own| format!("{:.0}%", 100.0 * own)).unwrap_or_default();
        let rates = [row.drop_rate, row.heuristic_quality].map(|rate| fixed(rate, 2));
        let remarks = remark.into_iter().chain([&row.warnings]).filter(|own| !own.is_empty());
        [row.keys(), &horizon, &depth, &[share], &rates, &[Vec::from_iter(remarks.cloned()).join("; ")]]
            .concat()
    };
    let own = [
        "horizon",
        "90% from",
        "to",
        "planning_depth",
        "90% from",
        "to",
        "from the moves",
        "drop_rate",
        "heuristic_quality",
        "",
    ];
    let header = Vec::from_iter(metrics.key_names().iter().map(String::as_str).chain(own));
    let lines = Vec::from_iter(metrics.iter().map(line));
    let filled =
        Vec::from_iter((0..header.len()).filter(|&at| lines.iter().any(|line| !line[at].is_empty())));
    let lines = Vec::from_iter(lines.iter().map(|line| filled.iter().map(|&at| line[at].clone()).collect()));
    Ok(common.print_table(&Vec::from_iter(filled.iter().map(|&at| header[at])), &lines)?)
}
