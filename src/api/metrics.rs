//! Derives planning depth, heuristic quality and other metrics from parameters.

use analysis::metrics::{METRICS_VERSION, Metrics, Probes};
use analysis::selfplay::row_names;
use anyhow::{Result, ensure};
use data::frame::Columns;
use data::text::counted;
use data::{Frame, TrialLog};
use game::{Rules, Solver, SolverLimits};
use infer::parameters::Parameters;
use infer::{Effort, Warning};
use model::Model;
use run::{Fingerprint, Finished, Job, Outcome, Run, Session, proceed};
use serde_json::json;
use stats::{Estimate, group_by};

pub enum ProbeSet {
    BuiltIn(Rules),
    /// Without a column `value`, its positions are solved first, with so many nodes each.
    Log {
        name: String,
        log: TrialLog,
        nodes: u64,
    },
}

data::columns! {
    pub struct MetricsRow {
        model: String, prior: Option<String>, planning_depth: f64, planning_depth_minus_1: f64,
        planning_depth_se: f64, planning_depth_lo: f64, planning_depth_hi: f64, depth_as_published: Estimate,
        drop_rate: f64, heuristic_quality: f64, tree_size: Estimate, mean_leaf_depth: Estimate,
        move_entropy: Estimate, probes: String, probes_digest: String, n_probes: usize, n_probes_unknown: usize,
        warnings: String,
    }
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
        model.searches(),
        "model {} does not search, so it has no planning depth or heuristic",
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
    let results = proceed!(run.stage("metrics", &jobs, |&(row, seed), _| Ok(Metrics::measure(
        &probes,
        &parameters.planners(row),
        effort,
        seed
    ))));

    let is_key = |&at: &usize| {
        !MetricsRow::names().contains(&parameters.labels[at].to_ascii_lowercase().replace(' ', "_"))
    };
    let keys: Vec<usize> = (0..parameters.labels.len()).filter(is_key).collect();
    let rows = parameters.rows.iter().zip(&results).filter_map(|(row, metrics)| {
        Some(Measured {
            keys: keys.iter().map(|&at| row.labels[at].as_str()).collect(),
            prior: row.prior.as_deref(),
            warnings: &row.warnings,
            values: &row.values,
            probes: &probes,
            metrics: metrics.as_ref()?,
        })
    });
    let key_names: Vec<_> = keys.iter().map(|&at| parameters.labels[at].clone()).collect();
    run.finish(Derived { metrics: tabulate(&key_names, model, rows.collect(), session) })
}

/// One parameter vector's metrics, and what its fit said.
pub(crate) struct Measured<'a> {
    pub keys: Vec<&'a str>,
    pub prior: Option<&'a str>,
    pub warnings: &'a [Warning],
    /// By parameter of the model.
    pub values: &'a [f64],
    pub probes: &'a Probes,
    pub metrics: &'a Metrics,
}

impl Measured<'_> {
    fn is_depth_open(&self) -> bool {
        self.warnings.iter().any(Warning::leaves_depth_open)
    }
}

/// Also gives the warnings.
pub(crate) fn tabulate(
    key_names: &[String],
    model: &Model,
    rows: Vec<Measured>,
    session: &Session,
) -> Frame<MetricsRow> {
    let (mut frame, mut digests) = (Frame::new(key_names), std::collections::HashMap::new());
    for row @ Measured { probes, metrics, .. } in &rows {
        // Rounded first, so that the two depths differ by exactly 1.
        let depth = (metrics.planning_depth.value * 1e4).round() / 1e4;
        let [planning_depth_lo, planning_depth_hi] = metrics.depth_interval.unwrap_or([f64::NAN; 2]);
        let warnings = [
            row.is_depth_open().then_some(Metrics::UNCERTAIN_DEPTH[0]),
            metrics.is_deep_but_blind().then_some(Metrics::BLIND),
        ];
        let own = MetricsRow {
            model: model.name.clone(),
            prior: row.prior.map(String::from),
            planning_depth: depth,
            planning_depth_minus_1: depth - 1.0,
            planning_depth_se: metrics.planning_depth.se,
            planning_depth_lo,
            planning_depth_hi,
            depth_as_published: metrics.depth_as_published,
            drop_rate: model.index_of("drop_rate").map_or(f64::NAN, |index| row.values[index]),
            heuristic_quality: metrics.heuristic_quality.unwrap_or(f64::NAN),
            tree_size: metrics.tree_size,
            mean_leaf_depth: metrics.mean_leaf_depth,
            move_entropy: metrics.move_entropy,
            probes: probes.name.clone(),
            probes_digest: digests.entry(&probes.name).or_insert_with(|| probes.digest().to_string()).clone(),
            n_probes: probes.positions().len(),
            n_probes_unknown: probes.positions().len() - probes.valued(),
            warnings: warnings.into_iter().flatten().collect::<Vec<_>>().join("; "),
        };
        frame.push(&row.keys, own);
    }
    tell(&rows, session);
    frame
}

fn tell(rows: &[Measured], session: &Session) {
    for (name, rows) in group_by(rows, |row| row.probes.name.as_str()) {
        let (count, valued) = (rows[0].probes.positions().len(), rows[0].probes.valued());
        session.note(format_args!("Metrics are in metrics.csv, from {} ({name}).", counted(count, "probe")));
        if valued == 0 {
            session.warn(format_args!(
                    "heuristic_quality is blank: the probes {name} have no proved values, and their depths are \
                     comparable only with each other; `planfit metrics --probes FILE` proves positions of your own"
                ));
        } else if rows[0].metrics.heuristic_quality.is_none() {
            session
                .warn("heuristic_quality is blank: all proved probes have one value; give more varied ones");
        } else if valued < count {
            session.warn(format_args!(
                "heuristic_quality leaves out {} of {count} probes, whose values are unknown",
                count - valued
            ));
        }
    }
    let ([title, advice], open) =
        (Metrics::UNCERTAIN_DEPTH, rows.iter().filter(|row| row.is_depth_open()).count());
    if open > 0 {
        session.warn(format_args!("{title}, in {open} of {}: {advice}", counted(rows.len(), "row")));
    }
    let blind = rows.iter().filter(|row| row.metrics.is_deep_but_blind()).count();
    if blind > 0 {
        session.warn(format_args!(
            "{}, in {blind} of {}: a depth of {} or more with a heuristic quality below {} mostly \
                 follows noise; do not read it as planning, and check that results hold without these rows",
            Metrics::BLIND,
            counted(rows.len(), "row"),
            Metrics::DEEP,
            Metrics::USELESS
        ));
    }
}
