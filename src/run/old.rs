//! For the commands that still write their own files.
use crate::*;
use anyhow::Result;
use serde::{Serialize, de::DeserializeOwned};
impl std::fmt::Display for Pause {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{self:?}")
    }
}
impl std::error::Error for Pause {}
fn or_stop<T>(outcome: Outcome<T>) -> Result<T> {
    match outcome {
        Outcome::Done(value) => Ok(value),
        Outcome::Paused(pause) => Err(pause.into()),
    }
}
impl Run {
    pub fn path(&self, file: &str) -> std::path::PathBuf {
        self.record().path(file)
    }
    pub fn old_finish(self) -> Result<()> {
        let record = self.record();
        let outcome = record.check();
        self.folder.as_ref().unwrap().record(&record.manifest, outcome.is_ok())?;
        outcome
    }
    pub fn old_stage<T: Sync, R: Serialize + DeserializeOwned>(
        &self,
        name: &'static str,
        jobs: &[Job<T>],
        work: impl Fn(&T, &JobProgress) -> Result<R> + Sync,
    ) -> Result<Vec<Option<R>>> {
        or_stop(self.stage(name, jobs, work)?)
    }
    pub fn old_pooled_stage<T: Sync, R: Serialize + DeserializeOwned>(
        &self,
        name: &'static str,
        jobs: &[Job<T>],
        work: impl Fn(&T, &JobProgress) -> Result<R> + Sync,
    ) -> Result<Vec<Option<R>>> {
        or_stop(self.pooled_stage(name, jobs, work)?)
    }
    pub fn old_stage_of_pools<T: Sync, R: Serialize + DeserializeOwned>(
        &self,
        name: &'static str,
        jobs: &[Job<T>],
        pools: &[&[usize]],
        work: impl Fn(&T, &JobProgress) -> Result<R> + Sync,
    ) -> Result<Vec<Option<R>>> {
        or_stop(self.stage_of_pools(name, jobs, pools, work)?)
    }
}
