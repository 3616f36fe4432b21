//! Solves each distinct position of a log once, in resumable jobs, and judges each trial.

use anyhow::Result;
use data::Trial;
use game::{Canonical, GameValue, Position, Solver, Square};
use run::{Fingerprint, Job, Outcome, Run, proceed};
use serde::{Deserialize, Serialize};
use std::collections::HashMap;

/// Each job is a file, and most positions take far less time than saving one.
const MAX_JOBS: usize = 256;

/// `None` is unknown.
pub type Value = Option<GameValue>;

/// What is proved of one trial.
pub struct Verdict {
    pub value: Value,
    /// Every legal move or only the played one, in reading order.
    pub moves: Vec<(Square, Value)>,
}

impl Verdict {
    /// The position and its moves were searched apart, so each may settle the other.
    fn new(position: &Position, value: Value, mut moves: Vec<(Square, Value)>) -> Self {
        let proved = || moves.iter().filter_map(|&(_, value)| value);
        let all_proved = proved().count() == position.empty_squares().len();
        let value = value.or(proved().max().filter(|&best| all_proved || best == GameValue::Win));
        if value == Some(GameValue::Loss) {
            moves.iter_mut().for_each(|(_, of_move)| *of_move = value);
        }
        Self { value, moves }
    }

    pub fn move_value(&self, square: Square) -> Value {
        self.moves.iter().find(|&&(other, _)| other == square)?.1
    }

    pub fn is_blunder(&self, played: Square) -> Option<bool> {
        let played = self.move_value(played)?;
        let some_move_is_better = self.moves.iter().any(|&(_, other)| other > Some(played));
        self.value.map(|value| played < value).or(some_move_is_better.then_some(true))
    }
}

struct Task {
    image: Position,
    with_moves: bool,
}

impl Task {
    /// A guess at the nodes needed, good enough to show progress.
    fn cost(&self) -> u64 {
        100 + 3u64.pow(self.image.empty_squares().len().saturating_sub(20).min(14) as u32)
    }
}

/// As it is saved.
#[derive(Serialize, Deserialize)]
struct Proof {
    value: Value,
    /// For the image's empty squares, in reading order.
    moves: Vec<Value>,
}

/// One verdict a trial. A played move is also solved as the position that it leads to, which gives it a
/// budget of its own and is often the next trial.
pub fn prove(run: &Run, trials: &[Trial], solver: Solver, all_moves: bool) -> Result<Outcome<Vec<Verdict>>> {
    let jobs = deal_jobs(trials, all_moves);
    let results = proceed!(run.stage("solve", &jobs, |tasks, progress| {
        let total: u64 = tasks.iter().map(Task::cost).sum();
        let mut done = 0;
        let prove_one = |task: &Task| {
            let solution = solver.solve(&task.image, task.with_moves);
            done += task.cost();
            progress.set(done as f64 / total as f64);
            Proof { value: solution.value, moves: solution.moves.iter().map(|&(_, value)| value).collect() }
        };
        Ok(tasks.iter().map(prove_one).collect::<Vec<_>>())
    }));
    let proofs: HashMap<Position, Proof> = (jobs.iter().zip(results))
        .flat_map(|(job, proofs)| job.task.iter().map(|task| task.image).zip(proofs.unwrap_or_default()))
        .collect();
    Ok(Outcome::Done(trials.iter().map(|trial| judge(trial, &proofs, all_moves)).collect()))
}

fn deal_jobs(trials: &[Trial], all_moves: bool) -> Vec<Job<Vec<Task>>> {
    let mut wanted: HashMap<Position, bool> = HashMap::new();
    for trial in trials {
        wanted.insert(Canonical::of(&trial.position).image, all_moves);
        if let Some(played) = trial.played {
            wanted.entry(Canonical::of(&trial.position.after(played)).image).or_insert(false);
        }
    }
    let mut tasks = Vec::from_iter(wanted.into_iter().map(|(image, with_moves)| Task { image, with_moves }));
    // The emptiest boards are the hardest; dealt in turn, they spread over the jobs.
    tasks.sort_by_cached_key(|Task { image, .. }| {
        (std::cmp::Reverse(image.empty_squares().len()), image.to_string(), image.rules().k())
    });
    let mut hands: Vec<Vec<Task>> = (0..tasks.len().min(MAX_JOBS)).map(|_| Vec::new()).collect();
    for (index, task) in tasks.into_iter().enumerate() {
        hands[index % MAX_JOBS].push(task);
    }
    let job = |(index, tasks): (usize, Vec<Task>)| {
        let mut inputs = Fingerprint::builder();
        for task in &tasks {
            inputs.position(&task.image).value(&task.with_moves);
        }
        let cost = tasks.iter().map(Task::cost).sum();
        Job { name: format!("batch {}", index + 1), inputs: inputs.finish(), cost, task: tasks }
    };
    hands.into_iter().enumerate().map(job).collect()
}

/// The positions of a job that failed have no proof, and stay unknown.
fn judge(trial: &Trial, proofs: &HashMap<Position, Proof>, all_moves: bool) -> Verdict {
    let position = &trial.position;
    let canonical = Canonical::of(position);
    let proof = proofs.get(&canonical.image);
    let as_one_of_all = |square| {
        let place =
            canonical.image.empty_squares().iter().position(|other| other == canonical.square(square))?;
        *proof?.moves.get(place)?
    };
    let as_played = |square| {
        let next = position.after(trial.played.filter(|&played| played == square)?);
        proofs.get(&Canonical::of(&next).image)?.value.map(GameValue::for_opponent)
    };
    let asked = position.empty_squares().iter().filter(|&square| all_moves || trial.played == Some(square));
    let moves = asked.map(|square| (square, as_one_of_all(square).or_else(|| as_played(square)))).collect();
    Verdict::new(position, proof.and_then(|proof| proof.value), moves)
}

#[cfg(test)]
mod tests {
    use super::*;
    use GameValue::{Draw, Loss, Win};

    /// The value of a position with three moves, and whether the first is a blunder.
    fn judged(value: Value, moves: [Value; 3]) -> (Value, Option<bool>) {
        let position = Position::parse("xox/oxo/...", 3, None).unwrap();
        let verdict = Verdict::new(&position, value, position.empty_squares().iter().zip(moves).collect());
        (verdict.value, verdict.is_blunder(verdict.moves[0].0))
    }

    #[test]
    fn partial_proofs_settle_only_what_follows_from_them() {
        assert_eq!(judged(None, [Some(Draw), Some(Loss), None]), (None, None));
        assert_eq!(judged(None, [Some(Loss), Some(Draw), None]), (None, Some(true)));
        assert_eq!(judged(None, [Some(Draw), Some(Loss), Some(Draw)]), (Some(Draw), Some(false)));
        assert_eq!(judged(None, [Some(Win), None, None]), (Some(Win), Some(false)));
        assert_eq!(judged(Some(Win), [None, Some(Win), None]), (Some(Win), None));
        assert_eq!(judged(Some(Loss), [None, None, None]), (Some(Loss), Some(false)));
    }
}
