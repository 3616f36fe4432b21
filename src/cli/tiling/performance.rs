//! The agents' runs, and the tables of `tiling simulate` and `tiling compare`.

use super::args::AgentArgs;
use super::count::{PUZZLES_A_JOB, job};
use crate::common::{Common, number_in};
use crate::output::write_table;
use crate::table::{print_table, shown};
use anyhow::Result;
use data::Cell;
use nn::Network;
use rayon::prelude::*;
use run::Run;
use serde_json::{Value, json};
use stats::group_by;
use tasks::tiling::agent::Agent;
use tasks::tiling::board::Placement;
use tasks::tiling::puzzles::Entry;
use tasks::tiling::record::{Record, across, commonest_share, sizes_by_step};

#[derive(clap::Args)]
#[group(id = "runs_of_agents")]
pub struct RunArgs {
    #[command(flatten)]
    pub agents: AgentArgs,
    /// Attempts of each agent at each puzzle
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    pub runs: u32,
    /// The share of random placements [default: as in the paper, 0.1 with the network's values and else 0]
    #[arg(long, value_name = "P", value_parser = number_in(0.0..=1.0))]
    lapse: Option<f64>,
}

/// Of an agent, or of the people.
pub struct Performance {
    pub name: String,
    /// By puzzle.
    pub records: Vec<Record>,
    /// By puzzle, where they were asked for.
    pub attempts: Vec<Vec<Vec<Placement>>>,
}

impl RunArgs {
    pub fn settings(&self, network: Option<&Network>) -> Value {
        let mut settings = self.agents.settings(network);
        (settings["runs"], settings["lapse"]) = (json!(self.runs), json!(self.lapse));
        settings
    }

    /// `None` if a job failed.
    pub fn perform(
        &self,
        run: &Run,
        agents: &[(String, Agent)],
        entries: &[Entry],
        keeps_attempts: bool,
        common: &Common,
    ) -> Result<Option<Vec<Performance>>> {
        let mut jobs = Vec::new();
        for (index, (name, _)) in agents.iter().enumerate() {
            jobs.extend(entries.chunks(PUZZLES_A_JOB).map(|part| job(name, part, (index, part))));
        }
        let results = run.old_stage("attempts", &jobs, |&(index, part), _| {
            let (name, agent) = &agents[index];
            let attempt = |entry: &Entry| {
                let (lapse, seed) =
                    (self.lapse.unwrap_or(agent.usual_lapse()), common.seed().named(name).named(&entry.name));
                let attempts = agent.attempts(&entry.puzzle, lapse, self.runs as usize, &mut seed.stream());
                (Record::of(&entry.puzzle, &attempts), if keeps_attempts { attempts } else { Vec::new() })
            };
            Ok(part.par_iter().with_max_len(1).map(attempt).collect::<Vec<_>>())
        })?;
        let empty = |(name, _): &(String, Agent)| Performance {
            name: name.clone(),
            records: Vec::new(),
            attempts: Vec::new(),
        };
        let mut performances: Vec<Performance> = agents.iter().map(empty).collect();
        for (job, result) in jobs.iter().zip(results) {
            let Some(result) = result else { return Ok(None) };
            let own = &mut performances[job.task.0];
            for (record, attempts) in result {
                own.records.push(record);
                own.attempts.push(attempts);
            }
        }
        Ok(Some(performances))
    }
}

/// Writes `scores.csv`, `summary.csv` and `steps.csv`, and prints the summary.
pub fn report(run: &Run, entries: &[Entry], performances: &[Performance]) -> Result<()> {
    let has_choice: Vec<bool> = entries
        .par_iter()
        .map(|entry| entry.puzzle.count_solutions().is_none_or(|count| count > 1))
        .collect();
    let kinds = group_by(0..entries.len(), |&index| entries[index].kind.as_str());
    let (mut scores, mut summary, mut steps, mut lines) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for Performance { name, records, .. } in performances {
        let share = |puzzles: &[usize]| {
            commonest_share(puzzles.iter().filter(|&&index| has_choice[index]).map(|&index| &records[index]))
        };
        let row = |kind: &str, rest: &[Cell]| [&[name.as_str().into(), kind.into()], rest].concat();
        for (index, (entry, record)) in entries.iter().zip(records).enumerate() {
            let numbers =
                [record.solve_rate(), record.score, record.log_score, share(&[index])].map(Cell::rounded);
            scores.push(row(
                &entry.kind,
                &[&[entry.name.as_str().into(), record.attempts.into()], &numbers[..]].concat(),
            ));
        }
        for (kind, puzzles) in &kinds {
            let own: Vec<&Record> = puzzles.iter().map(|&index| &records[index]).collect();
            let ([solved, solved_sem], [score, score_sem]) =
                (across(&own, Record::solve_rate), across(&own, |record| record.score));
            let numbers = [solved, solved_sem, score, score_sem, share(puzzles)];
            summary.push(row(kind, &[&[own.len().into()], &numbers.map(Cell::rounded)[..]].concat()));
            let texts =
                numbers.into_iter().zip([3, 3, 1, 1, 2]).map(|(number, decimals)| shown(number, decimals));
            lines.push(
                [name.clone(), kind.to_string(), own.len().to_string()].into_iter().chain(texts).collect(),
            );
            for (step, (count, size)) in (1usize..).zip(sizes_by_step(&own)) {
                steps.push(row(kind, &[step.into(), count.into(), Cell::rounded(size)]));
            }
        }
    }
    const SUMMARY: &str = "agent,type,n_puzzles,solve_rate,solve_rate_sem,score,score_sem,commonest_share";
    write_table(
        run,
        "scores.csv",
        "agent,type,puzzle,n_attempts,solve_rate,score,log_score,commonest_share",
        scores,
    )?;
    write_table(run, "steps.csv", "agent,type,step,n_placements,piece_size", steps)?;
    write_table(run, "summary.csv", SUMMARY, summary)?;
    Ok(print_table(&SUMMARY.split(',').collect::<Vec<_>>(), &lines)?)
}
