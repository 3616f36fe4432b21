//! psiTurk's ids, `WORKER:ASSIGNMENT`, of which some are no person, and some the same one.

use crate::log::TrialLog;
use crate::text::{counted, some_of};
use stats::group_by;
use std::collections::{HashMap, HashSet};

fn worker(id: &str) -> &str {
    id.split_once(':').map_or(id, |(worker, _)| worker)
}

/// Leaves out debug runs, and makes sessions of a worker's several assignments. Gives the warnings.
pub fn settle(log: &mut TrialLog, assignments: &HashSet<String>) -> Vec<String> {
    if assignments.is_empty() {
        return Vec::new();
    }
    let (participant, mut warnings) = (log.add_column("participant"), Vec::new());
    let everybody = Vec::from_iter(log.distinct(participant).into_iter().map(String::from));
    let ids = everybody.iter().filter(|&id| assignments.contains(id));
    let (debug, real): (Vec<_>, Vec<_>) = ids.partition(|id| id.starts_with("debug"));
    // With nobody else, the experimenter is trying out the task.
    if (1..everybody.len()).contains(&debug.len()) {
        log.retain(participant, |id| !debug.iter().any(|own| *own == id));
        warnings.push(format!(
            "left out {} of psiTurk: {}",
            counted(debug.len(), "debug run"),
            some_of(&debug)
        ));
    }
    let mut repeaters = group_by(real, |&id| worker(id));
    repeaters.retain(|(_, own)| own.len() > 1);
    if repeaters.is_empty() {
        return warnings;
    }
    let sessions: HashMap<&str, usize> =
        repeaters.iter().flat_map(|(_, own)| own.iter().map(|id| id.as_str()).zip(1..)).collect();
    let session = log.add_column("session");
    for at in 0..log.trials.len() {
        let trial = log.trials[at];
        if let Some((id, number)) = sessions.get_key_value(log.label(&trial, participant)) {
            log.set_label(trial.row, participant, worker(id));
            log.set_label(trial.row, session, &number.to_string());
        } else if log.code(&trial, session) == 0 {
            log.set_label(trial.row, session, "1");
        }
    }
    warnings.push(format!(
        "{} did the task more than once: {}. Each is one participant, with a `session` for each assignment, in the \
         order of the input",
        counted(repeaters.len(), "worker"),
        some_of(&Vec::from_iter(repeaters.iter().map(|(worker, _)| worker)))
    ));
    warnings
}
