//! What is legal in a log, but probably not meant.

use super::ids::doubtful_ids;
use super::log::TrialLog;
use super::people::exclusion;
use super::repeats::Repeats;
use super::text::some_of;
use std::collections::HashMap;

pub(super) fn doubts(log: &TrialLog) -> Vec<String> {
    let mut doubts = doubtful_ids(log.column("participant").map(|at| log.distinct(at)).unwrap_or_default());
    let without_fold = log.trials().iter().find(|trial| trial.fold.is_none());
    if let Some(trial) = without_fold.filter(|_| log.column("fold").is_some()) {
        doubts.push(format!("{}: this trial has no fold, though others have", log.origin(trial)));
    }
    let Some(participant) = log.column("participant") else { return doubts };
    if let Some(experiment) = log.column("experiment") {
        let mut first_seen_in = HashMap::new();
        let reused = log.trials().iter().find(|trial| {
            let this = log.code(trial, experiment);
            *first_seen_in.entry(log.code(trial, participant)).or_insert(this) != this
        });
        if let Some(trial) = reused {
            let (origin, id) = (log.origin(trial), log.label(trial, participant));
            let advice = "if those are different people, fit with --by participant,experiment";
            doubts.push(format!("{origin}: participant {id:?} is in several experiments; {advice}"));
        }
    }
    let repeats = Repeats::new(log, participant);
    doubts.extend(repeats.repeated_run().into_iter().chain(repeats.twins()));
    doubts
}

/// A warning of participants whose times are all 0, where others have times.
pub fn computer_players(log: &TrialLog) -> Option<String> {
    let participant = log.column("participant")?;
    let mut longest: Vec<Option<(f64, &str)>> = Vec::new();
    for (trial, time) in log.trials().iter().filter_map(|trial| Some((trial, trial.rt_ms?))) {
        let person = log.code(trial, participant) as usize;
        longest.resize(longest.len().max(person + 1), None);
        let (longest, _) = longest[person].get_or_insert((time, log.label(trial, participant)));
        *longest = longest.max(time);
    }
    let instant =
        Vec::from_iter(longest.iter().flatten().filter(|(time, _)| *time == 0.0).map(|&(_, id)| id));
    (1..longest.iter().flatten().count()).contains(&instant.len()).then(|| {
        format!(
            "all response times of {} are 0, as a computer's are; to fit only people, give {}",
            some_of(&instant),
            exclusion(&instant, &log.distinct(participant))
        )
    })
}
