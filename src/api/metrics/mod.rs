//! Derives planning depth, heuristic quality and other metrics from parameters.

mod table;

pub use table::MetricsRow;
pub(crate) use table::{Measured, tabulate};

use crate::lookahead::Horizon;
use analysis::metrics::{METRICS_VERSION, Metrics, Probes};
use analysis::selfplay::row_names;
use anyhow::{Result, ensure};
use data::frame::Columns;
use data::{Frame, TrialLog};
use game::{Rules, Solver, SolverLimits};
use infer::Effort;
use infer::parameters::Parameters;
use run::{Fingerprint, Finished, Job, Outcome, Run, Session, proceed};
use serde_json::json;

pub enum ProbeSet {
    BuiltIn(Rules),
    /// Without a column `value`, its positions are solved first, with so many nodes each.
    Log {
        name: String,
        log: TrialLog,
        nodes: u64,
    },
}

data::tables! {
    pub struct Derived { metrics: Frame<MetricsRow> }
}

pub fn metrics(
    parameters: &Parameters,
    probes: &ProbeSet,
    effort: Effort,
    session: &Session,
) -> Result<Outcome<Finished<Derived>>> {
    let model = &parameters.model;
    ensure!(
        model.searches() || model.has_horizon(),
        "model {} does not search, so it has no planning depth or horizon",
        model.name
    );
    let (mut probes, nodes) = match probes {
        ProbeSet::Log { name, log, nodes } => {
            (Probes::of_log(name.clone(), log)?, log.column("value").is_none().then_some(*nodes))
        }
        ProbeSet::BuiltIn(rules) => {
            let (probes, fitted_with) =
                (Probes::built_in(*rules), parameters.file.as_ref().and_then(|file| file.probes.as_ref()));
            if let Some(name) =
                fitted_with.filter(|name| name.starts_with(Probes::SIMULATED) && **name != probes.name)
            {
                session.warn(format_args!(
                    "these fits are of another game (their probes were {name}); give its --board and --k, or --probes"
                ));
            }
            (probes, None)
        }
    };
    probes.positions().iter().try_for_each(|position| model.check_board(position.rules()))?;
    let settings = json!({
        "metrics": METRICS_VERSION,
        "model": parameters.model_identity(),
        "effort": effort,
        "probes": probes.digest(),
        "nodes": nodes,
    });
    let run = Run::open(session, "metrics", &settings)?;
    parameters.tell_of_draws(session);
    if let Some(nodes) = nodes {
        proceed!(probes.prove(&run, Solver::new(SolverLimits { nodes, ..SolverLimits::DEFAULT })));
    }
    let digest = probes.digest();
    let job = |(row, name): (usize, String)| Job {
        inputs: match &parameters.rows[row].draws[..] {
            [] => Fingerprint::of(&(&parameters.rows[row].values, &digest)),
            draws => Fingerprint::of(&(draws, &digest)),
        },
        cost: 1,
        task: (row, session.seed().named(&name)),
        name,
    };
    let jobs: Vec<_> = row_names(parameters).into_iter().enumerate().map(job).collect();
    // Before version 0.2.0 the probes had no last moves, so those jobs must not count.
    let stage = if model.reads_history() { "metrics-with-last-moves" } else { "metrics" };
    let results = proceed!(run.stage(stage, &jobs, |&(row, seed), _| {
        Ok(model.searches().then(|| Metrics::measure(&probes, &parameters.planners(row), effort, seed)))
    }));

    let is_key = |&at: &usize| {
        !MetricsRow::names().contains(&parameters.labels[at].to_ascii_lowercase().replace(' ', "_"))
    };
    let keys: Vec<usize> = (0..parameters.labels.len()).filter(is_key).collect();
    let rows = parameters.rows.iter().zip(&results).enumerate().filter_map(|(at, (row, metrics))| {
        Some(Measured {
            keys: keys.iter().map(|&at| row.labels[at].as_str()).collect(),
            prior: row.prior.as_deref(),
            warnings: &row.warnings,
            values: &row.values,
            search: metrics.as_ref()?.as_ref().map(|metrics| (&probes, metrics)),
            under_prior: None,
            horizon: model.has_horizon().then(|| Horizon::of(&parameters.planners(at))),
        })
    });
    let key_names: Vec<_> = keys.iter().map(|&at| parameters.labels[at].clone()).collect();
    run.finish(Derived { metrics: tabulate(&key_names, model, rows.collect(), session) })
}
