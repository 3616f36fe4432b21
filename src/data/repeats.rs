//! Trials that a log holds twice. They would count double, and leak from training folds into test folds.

use super::log::{ColumnId, Trial, TrialLog};
use game::Player;
use stats::Seed;
use std::collections::{HashMap, HashSet};

/// The [`weight`] from which repeated trials are no coincidence.
const WHOLE_COPY: usize = 12;
const REPEATED_RUN: usize = 32;
/// In a hash table that has just grown.
pub const BYTES_PER_KEY: usize = 40;
/// People repeat their openings up to so many pieces.
const OPENING: usize = 5;

/// Nobody repeats a time to the millisecond, but whole seconds come again.
fn has_telling_time(trial: &Trial) -> bool {
    trial.rt_ms.is_some_and(|time| time.round() % 100.0 != 0.0)
}

/// How much it says that this trial comes a second time.
fn weight(trial: &Trial) -> usize {
    let pieces = trial.position.pieces(Player::X) | trial.position.pieces(Player::O);
    if has_telling_time(trial) { 8 } else { 2 * usize::from(pieces.len() > OPENING) }
}

fn content(trial: &Trial) -> Seed {
    let [x, o] = [Player::X, Player::O].map(|player| trial.position.pieces(player).bits());
    let played = trial.played.map_or(u128::MAX, |square| square.index() as u128);
    let time = trial.rt_ms.unwrap_or(0.0).round() as u128;
    [x, x >> 64, o, o >> 64, played, time].iter().fold(Seed::new(0), |seed, &part| seed.nth(part as u64))
}

pub struct Repeats<'a> {
    log: &'a TrialLog,
    participant: ColumnId,
    /// Those that every file has. They tell trials apart where the time does not.
    labels: Vec<ColumnId>,
}

impl<'a> Repeats<'a> {
    pub fn new(log: &'a TrialLog, participant: ColumnId) -> Self {
        let files = Vec::from_iter(log.trials().chunk_by(|a, b| a.file == b.file));
        let is_shared = |&column: &ColumnId| {
            files.iter().all(|file| file.iter().any(|trial| log.code(trial, column) > 0))
        };
        let columns = log.label_columns().iter().filter(|name| *name != "fold");
        Self {
            log,
            participant,
            labels: columns.filter_map(|name| log.column(name)).filter(is_shared).collect(),
        }
    }

    fn key(&self, trial: &Trial) -> u64 {
        let labels = if has_telling_time(trial) { &[self.participant][..] } else { &self.labels };
        labels
            .iter()
            .fold(content(trial), |seed, &column| seed.nth(self.log.code(trial, column).into()))
            .bits()
    }

    /// The places of the parts whose trials all stand in earlier parts, each with that of one such part.
    pub fn copies(&self, parts: &[&[Trial]]) -> Vec<(usize, usize)> {
        let (mut homes, mut copies) = (HashMap::new(), Vec::new());
        for (place, trials) in parts.iter().enumerate().filter(|_| parts.len() > 1) {
            let keys = || trials.iter().map(|trial| self.key(trial));
            if keys().all(|key| homes.contains_key(&key))
                && trials.iter().map(weight).sum::<usize>() >= WHOLE_COPY
            {
                copies.push((place, homes[&self.key(&trials[0])]));
            } else {
                homes.extend(keys().map(|key| (key, place)));
            }
        }
        copies
    }

    /// Of a participant's trials that come again, in a stretch or each right after itself.
    pub fn repeated_run(&self) -> Option<String> {
        let trials = self.log.trials();
        let mut seen = HashSet::with_capacity(trials.len());
        let (mut run_weight, mut run_start) = (0, 0);
        let mut keys = trials.iter().map(|trial| self.key(trial)).enumerate().peekable();
        while run_weight < REPEATED_RUN {
            let (at, key) = keys.next()?;
            let is_new = seen.insert(key);
            let is_doubled = std::iter::from_fn(|| keys.next_if(|&(_, next)| next == key)).count() > 0;
            if is_new && !is_doubled {
                run_weight = 0;
                continue;
            }
            if run_weight == 0 {
                run_start = at + usize::from(is_new);
            }
            run_weight += weight(&trials[at]);
        }
        let repeat = &trials[run_start];
        let original = trials.iter().find(|trial| self.key(trial) == self.key(repeat))?;
        Some(format!(
            "{}: from here on, trials repeat earlier ones ({}); if they are copies, remove them, since they \
             count twice and make cross-validation look too good",
            self.log.origin(repeat),
            self.log.origin(original)
        ))
    }

    /// Of two participants who have the same trials, to the millisecond.
    pub fn twins(&self) -> Option<String> {
        let mut people: Vec<(u64, usize, Option<&Trial>)> = Vec::new();
        for trial in self.log.trials().iter().filter(|trial| has_telling_time(trial)) {
            let person = self.log.code(trial, self.participant) as usize;
            people.resize(people.len().max(person + 1), (0, 0, None));
            let (sum, total, first) = people[person];
            people[person] =
                (sum.wrapping_add(content(trial).bits()), total + weight(trial), first.or(Some(trial)));
        }
        let mut owners = HashMap::new();
        let mut telling = people.into_iter().filter(|&(_, total, _)| total >= REPEATED_RUN);
        let twins = telling.find_map(|(sum, _, first)| Some([owners.insert(sum, first?)?, first?]))?;
        let [one, other] = twins.map(|trial| self.log.label(trial, self.participant));
        Some(format!(
            "{}: participant {other:?} has the same moves and times as {one:?}; if one is a copy, remove it",
            self.log.origin(twins[1])
        ))
    }
}
