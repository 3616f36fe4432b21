//! A long job's state between its rounds, so that the job resumes where it was cut.

use super::store::{Encoded, Store};
use super::{Job, JobProgress, Run, tell};
use anyhow::{Context, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::time::{Duration, Instant};

pub(super) const FOLDER: &str = "checkpoints";

/// Saving takes at most one part in this many of the time.
const WORK_A_SAVE: u32 = 100;

impl Run {
    /// Calls `advance` until it says that a share of 1 is done. The state must hold all that one round
    /// hands on to the next: then it cannot matter when it was saved.
    pub fn in_rounds<T, State: Serialize + DeserializeOwned>(
        &self,
        job: &Job<T>,
        progress: &JobProgress,
        begin: impl FnOnce() -> State,
        mut advance: impl FnMut(&mut State) -> f64,
    ) -> Result<State> {
        let (store, label) = (Store::at(self.path(FOLDER)), self.label(job));
        let saved = store.load(&label)?.and_then(|saved| saved.decode().ok()?.ok());
        if saved.is_some() && !self.quiet {
            tell(format_args!("{} resumes from its checkpoint", job.name));
        }
        let mut state = saved.unwrap_or_else(begin);
        let (mut saved_at, mut saving_time) = (Instant::now(), Duration::ZERO);
        loop {
            let share = advance(&mut state);
            if share >= 1.0 {
                return Ok(state);
            }
            progress.set(share);
            if saved_at.elapsed() >= WORK_A_SAVE * saving_time {
                let start = Instant::now();
                store.save(&label, &Encoded::new(&Ok(&state))?).context("cannot save a checkpoint")?;
                (saved_at, saving_time) = (Instant::now(), start.elapsed());
            }
        }
    }
}
