mod results;

pub use results::{MetricsRow, MetricsTable};

use super::common::{Common, parse_size};
use super::input::{Need, TrialArgs};
use super::output::OutputArgs;
use super::parameters::ParameterArgs;
use crate::common::choice;
use analysis::metrics::{METRICS_VERSION, Metrics, Probes};
use analysis::selfplay::row_names;
use anyhow::{Result, ensure};
use data::{Table, TrialLog};
use game::{Rules, Solver, SolverLimits};
use infer::assignment::Parameters;
use infer::{Effort, Warning};
use run::{Fingerprint, Job};
use serde_json::json;
use std::path::{Path, PathBuf};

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
    probes: Option<PathBuf>,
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
    #[command(flatten)]
    output: OutputArgs,
}

pub fn run(args: Args, common: &Common) -> Result<()> {
    let parameters = args.parameters.read()?;
    let model = &*parameters.model;
    ensure!(
        model.searches(),
        "model {} does not search, so it has no planning depth or heuristic",
        model.name
    );
    let (mut probes, unproved) = match &args.probes {
        Some(path) => {
            let log = read_probes(path, args.k, common)?;
            (Probes::of_log(path.display().to_string(), &log)?, log.column("value").is_none())
        }
        None => {
            let k = args.k.map_or(Rules::FOUR_IN_A_ROW.k(), usize::from);
            let probes = Probes::built_in(Rules::new(args.board[0], args.board[1], k)?);
            warn_of_another_game(&parameters, &probes, common);
            (probes, false)
        }
    };
    probes.positions().iter().try_for_each(|position| model.check_board(position.rules()))?;
    let settings = json!({
        "metrics": METRICS_VERSION, "model": parameters.model_identity(), "effort": args.effort,
        "probes": probes.digest(), "nodes": unproved.then_some(args.nodes),
    });
    let run = args.output.open(common, "metrics", &settings)?;
    if unproved {
        probes.prove(&run, Solver::new(SolverLimits { nodes: args.nodes, ..SolverLimits::DEFAULT }))?;
    }

    let digest = probes.digest();
    let job = |(row, name): (usize, String)| Job {
        inputs: Fingerprint::of(&(&parameters.rows[row].values, &digest)),
        cost: 1,
        task: (parameters.planner(row), common.seed().named(&name)),
        name,
    };
    let jobs: Vec<_> = row_names(&parameters).into_iter().enumerate().map(job).collect();
    let results = run.old_stage("metrics", &jobs, |(planner, seed), _| {
        Ok(Metrics::measure(&probes, planner, args.effort, *seed))
    })?;

    let keys: Vec<usize> =
        (0..parameters.labels.len()).filter(|&at| !results::is_own_column(&parameters.labels[at])).collect();
    let [priors, warnings] = ["prior", "warnings"].map(|column| cells_of(&parameters, column));
    let rows = parameters.rows.iter().zip(&results).enumerate().filter_map(|(index, (row, metrics))| {
        Some(MetricsRow {
            keys: keys.iter().map(|&at| row.labels[at].as_str()).collect(),
            prior: priors.get(index).copied(),
            is_depth_open: warnings.get(index).is_some_and(|cell| Warning::leave_depth_open(cell)),
            values: &row.values,
            probes: &probes,
            metrics: metrics.as_ref()?,
        })
    });
    let key_names = keys.iter().map(|&at| parameters.labels[at].as_str()).collect();
    MetricsTable { key_names, model, rows: rows.collect() }.report(&run, common)?;
    run.old_finish()
}

fn read_probes(path: &Path, k: Option<u8>, common: &Common) -> Result<TrialLog> {
    let of_run = path.join("trials.csv");
    let is_run = path.join("run.json").is_file() && of_run.is_file();
    let mut args = TrialArgs::default();
    (args.paths, args.k) = (vec![if is_run { of_run } else { path.to_owned() }], k);
    args.read_with(common, Need::Boards, &mut Err)
}

/// A parameter file does not tell its game, but the folder of a fit does.
fn warn_of_another_game(parameters: &Parameters, probes: &Probes, common: &Common) {
    let fitted_with = || {
        let table = Table::read(&parameters.source.as_ref()?.1.join(results::FILE)).ok()?;
        Some(table.rows().next()?.text(table.column("probes")?).to_owned())
    };
    if let Some(name) =
        fitted_with().filter(|name| name.starts_with(Probes::SIMULATED) && *name != probes.name)
    {
        common.warn(format_args!(
            "these fits are of another game (their probes were {name}); give its --board and --k, or --probes"
        ));
    }
}

/// The cell of each row, or nothing if the file has no such column.
fn cells_of<'a>(parameters: &'a Parameters, column: &str) -> Vec<&'a str> {
    let Some((table, _)) = &parameters.source else { return Vec::new() };
    let model = table.column("model");
    let rows = (table.rows())
        .filter(|row| model.is_none_or(|model| row.text(model).eq_ignore_ascii_case(&parameters.model.name)));
    rows.filter_map(|row| Some(row.text(table.column(column)?))).collect()
}
