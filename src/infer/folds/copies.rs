//! Trials that a log holds twice. With one in a training fold, the other is not held out.

use anyhow::{Result, bail};
use data::units::{FOLD, Keys, PARTICIPANT};
use data::{Repeats, Trial, TrialLog};
use stats::group_by;
use std::collections::HashMap;

data::choice! {
    pub enum Copies {
        /// Hold each copy out together with its original
        SameFold = "same-fold",
        /// They are real repeats, and go into folds like any other trial
        Keep = "keep",
    }
}

/// By the row of each copy, the trial that it repeats. A log that seems to hold copies needs a `treatment`.
pub fn originals(log: &TrialLog, treatment: Option<Copies>) -> Result<HashMap<usize, &Trial>> {
    let repeats = log.column(PARTICIPANT).map(|participant| Repeats::new(log, participant));
    match (repeats.and_then(|repeats| repeats.repeated_run().or_else(|| repeats.twins())), treatment) {
        (Some(doubt), None) => bail!(
            "{doubt}. Or give --copies same-fold to hold each out with its original, or --copies keep if they are real repeats"
        ),
        (None, None | Some(Copies::Keep)) => return Ok(HashMap::new()),
        _ => (),
    }
    let names = log.label_columns().iter().filter(|name| !name.eq_ignore_ascii_case(FOLD));
    let labels = names.fold(Keys::participant(log), |keys, name| keys.and(name));
    // A copy may have another id or session. Only a time can tell it from a like move of somebody else.
    let alike = group_by(log.trials(), |trial| {
        let time = trial.rt_ms.filter(|&time| time > 0.0).map(|time| time.round() as u64);
        (trial.position, trial.played, time, time.is_none().then(|| labels.of(trial)))
    });
    Ok(alike.iter().flat_map(|(_, own)| own[1..].iter().map(|copy| (copy.row, own[0]))).collect())
}
