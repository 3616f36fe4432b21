//! The observer who knows every game-theoretic value (van Opheusden et al., 2021, section S8).

use super::task::Task;
use anyhow::Result;
use data::{Trial, TrialLog};
use game::{GameValue, Position, Solver, SolverLimits};
use run::{Fingerprint, Job, Outcome, Run, proceed};
use std::cmp::Ordering;
use std::collections::{HashMap, HashSet};

pub const LIMITS: SolverLimits = SolverLimits::DEFAULT;
const POSITIONS_A_JOB: usize = 32;

/// Takes the better option, and tosses a coin between equals.
pub fn credit(task: &Task) -> Option<f64> {
    let chosen = usize::from(task.response? == task.options?[1]);
    Some(match task.option_values[chosen]?.cmp(&task.option_values[1 - chosen]?) {
        Ordering::Less => 0.0,
        Ordering::Equal => 0.5,
        Ordering::Greater => 1.0,
    })
}

pub fn rating(task: &Task) -> Option<f64> {
    task.value.map(|value| match value {
        GameValue::Loss => 1.0,
        GameValue::Draw => 4.0,
        GameValue::Win => 7.0,
    })
}

/// Replaces the tasks' values with the solver's, and counts the positions that it could not prove.
pub fn solve(run: &Run, log: &TrialLog, tasks: &mut [Task]) -> Result<Outcome<usize>> {
    let (mut positions, mut seen) = (Vec::new(), HashSet::new());
    for (trial, task) in log.trials().iter().zip(&*tasks) {
        let after_options = task.options.into_iter().flatten().map(|square| trial.position.after(square));
        let asked = after_options.chain(task.rating.map(|_| trial.position));
        positions.extend(asked.filter(|position| seen.insert(*position)));
    }
    let job = |(index, batch): (usize, _)| {
        let mut inputs = Fingerprint::builder();
        for position in batch {
            inputs.position(position);
        }
        Job { name: format!("values, part {}", index + 1), inputs: inputs.finish(), cost: 1, task: batch }
    };
    let jobs: Vec<Job<&[Position]>> = positions.chunks(POSITIONS_A_JOB).enumerate().map(job).collect();
    let values = proceed!(run.pooled_stage("solve", &jobs, |batch, _| Ok(Solver::new(LIMITS).values(batch))));
    let answers = jobs.iter().zip(values).flat_map(|(job, own)| job.task.iter().zip(own.unwrap_or_default()));
    let proved: HashMap<Position, GameValue> =
        answers.filter_map(|(position, value)| Some((*position, value?))).collect();
    for (Trial { position, .. }, task) in log.trials().iter().zip(tasks) {
        let of_move = |square| proved.get(&position.after(square)).map(|value| value.for_opponent());
        task.option_values = task.options.map_or([None; 2], |options| options.map(of_move));
        task.value = task.rating.and(proved.get(position).copied());
    }
    Ok(Outcome::Done(positions.len() - proved.len()))
}
