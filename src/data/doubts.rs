//! What is legal in a log, but probably not meant.

use super::error::quoted;
use super::ids::doubtful_ids;
use super::log::TrialLog;
use super::repeats::Repeats;
use super::text::listed;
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
    const SHOWN: usize = 5;
    let participant = log.column("participant")?;
    let mut longest: Vec<Option<(f64, &str)>> = Vec::new();
    for (trial, time) in log.trials().iter().filter_map(|trial| Some((trial, trial.rt_ms?))) {
        let person = log.code(trial, participant) as usize;
        longest.resize(longest.len().max(person + 1), None);
        let (longest, _) = longest[person].get_or_insert((time, log.label(trial, participant)));
        *longest = longest.max(time);
    }
    let (instant, timed): (Vec<_>, Vec<_>) =
        longest.into_iter().flatten().partition(|&(time, _)| time == 0.0);
    if instant.is_empty() || timed.is_empty() {
        return None;
    }
    let mut names: Vec<String> = instant.iter().take(SHOWN).map(|(_, id)| quoted(id)).collect();
    names.extend((instant.len() > SHOWN).then(|| format!("{} more", instant.len() - SHOWN)));
    let numbers: Option<Vec<u64>> = instant.iter().map(|(_, id)| id.parse().ok()).collect();
    let range = numbers.and_then(|numbers| Some(*numbers.iter().min()?..=*numbers.iter().max()?));
    let is_clear = |range: &std::ops::RangeInclusive<u64>| {
        instant.len() > 1 && !timed.iter().any(|(_, id)| id.parse().is_ok_and(|id| range.contains(&id)))
    };
    let ids = match range.filter(is_clear) {
        Some(range) => format!("{}..{}", range.start(), range.end()),
        None => Vec::from_iter(instant.iter().map(|(_, id)| id.escape_debug().to_string())).join(","),
    };
    Some(format!(
        "all response times of {} are 0, as a computer's are; to fit only people, give --exclude {ids}",
        listed(&names)
    ))
}
