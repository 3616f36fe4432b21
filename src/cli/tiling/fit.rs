use super::args::{AgentArgs, LogArgs};
use crate::common::Common;
use crate::output::{OutputArgs, write_table};
use crate::table::{print_line, print_table, shown};
use anyhow::{Result, ensure};
use data::Cell;
use run::{Fingerprint, Job};
use stats::group_by;
use tasks::tiling::lapse::{Evidence, LapseFit};
use tasks::tiling::log::Attempt;

const FIT_COLUMNS: &str = "n_placements,lapse,lapse_lo,lapse_hi,nll,chance_nll";

/// Fit each agent's lapse rate to people's placements
///
/// A lapse is a random piece in a random place, and the likelihood is exact. Writes params.csv (by
/// participant and agent, with 90% intervals) and summary.csv (one rate for everybody).
#[derive(clap::Args)]
#[command(after_help = "Examples:
  planfit tiling fit log.csv --puzzles set/puzzles.csv --out fits
  planfit tiling fit log.csv --puzzles set/puzzles.csv --weights net --agent perimeter,network,lookahead-2")]
pub struct Args {
    #[command(flatten)]
    log: LogArgs,
    #[command(flatten)]
    agents: AgentArgs,
    #[command(flatten)]
    output: OutputArgs,
}

fn numbers(fit: &LapseFit) -> [f64; 5] {
    [fit.lapse, fit.interval[0], fit.interval[1], fit.nll, fit.chance_nll]
}

pub fn run(args: Args, common: &Common) -> Result<()> {
    let ((entries, attempts), network) = (args.log.read(common)?, args.agents.network()?);
    let agents = args.agents.agents(network.as_ref())?;
    let people = group_by(attempts.iter().filter(|attempt| !attempt.placements.is_empty()), |attempt| {
        attempt.participant.as_str()
    });
    ensure!(!people.is_empty(), "the log holds no placement to fit");
    let run = args.output.open(common, "tiling fit", &args.agents.settings(network.as_ref()))?;
    let mut jobs = Vec::new();
    for (id, attempts) in &people {
        let content: Vec<_> = attempts
            .iter()
            .map(|Attempt { puzzle, placements, .. }| (&entries[*puzzle].puzzle, placements))
            .collect();
        jobs.extend(agents.iter().map(|(name, agent)| Job {
            name: format!("participant {id}, agent {name}"),
            inputs: Fingerprint::of(&content),
            cost: content.len() as u64,
            task: (*agent, content.clone()),
        }));
    }
    let results = run.old_stage("evidence", &jobs, |(agent, attempts), _| {
        Ok(attempts
            .iter()
            .flat_map(|(puzzle, placements)| Evidence::of(*agent, puzzle, placements))
            .collect::<Vec<_>>())
    })?;
    let Some(evidence) = results.into_iter().collect::<Option<Vec<_>>>() else { return run.old_finish() };

    let (mut rows, mut best_for) = (Vec::new(), vec![0.0; agents.len()]);
    for ((id, _), by_agent) in people.iter().zip(evidence.chunks(agents.len())) {
        let fits: Vec<LapseFit> = by_agent.iter().map(|evidence| LapseFit::of(evidence)).collect();
        let is_best = |fit: &LapseFit| fits.iter().all(|other| fit.nll <= other.nll + 1e-9);
        let ties = fits.iter().filter(|fit| is_best(fit)).count();
        for (((name, _), fit), credit) in agents.iter().zip(&fits).zip(&mut best_for) {
            *credit += f64::from(is_best(fit)) / ties as f64;
            let keys = [Cell::from(*id), name.as_str().into(), by_agent[0].len().into()];
            rows.push(keys.into_iter().chain(numbers(fit).map(Cell::rounded)));
        }
    }
    write_table(&run, "params.csv", &format!("participant,agent,{FIT_COLUMNS}"), rows)?;

    let (mut rows, mut lines) = (Vec::new(), Vec::new());
    for (index, (name, _)) in agents.iter().enumerate() {
        let pooled: Vec<Evidence> =
            evidence.iter().skip(index).step_by(agents.len()).flatten().copied().collect();
        let numbers =
            numbers(&LapseFit::of(&pooled)).into_iter().chain([best_for[index] / people.len() as f64]);
        rows.push(
            [name.as_str().into(), pooled.len().into()].into_iter().chain(numbers.clone().map(Cell::rounded)),
        );
        lines.push(
            [name.clone(), pooled.len().to_string()]
                .into_iter()
                .chain(numbers.map(|number| shown(number, 3)))
                .collect(),
        );
    }
    let header = format!("agent,{FIT_COLUMNS},share_best");
    write_table(&run, "summary.csv", &header, rows)?;
    print_table(&header.split(',').collect::<Vec<_>>(), &lines)?;
    print_line(
        "One rate for everybody, with its 90% interval. Each person's is in params.csv, and decides share_best.",
    )?;
    run.old_finish()
}
