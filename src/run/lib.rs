//! The run folder: staged jobs whose results are saved as they arrive.
//!
//! ```text
//! run.json                 what was asked, and how to repeat it
//! jobs/STAGE/DIGEST.job    one finished job; the digest is that of its name
//! checkpoints/DIGEST.job   the state of a training that is under way
//! slurm/                   scripts and logs, after `planfit slurm`
//! *.csv                    the command's tables
//! ```
//!
//! A command opens a [`Run`], passes its jobs through any number of [`Run::pooled_stage`]s and at most
//! one [`Run::stage`], writes its tables and calls [`Run::finish`]. No signal is caught: every file
//! appears by an atomic rename, so the process may die at any moment.

mod checkpoint;
mod fingerprint;
mod folder;
mod manifest;
mod progress;
mod shard;
pub mod slurm;
mod stage;
mod store;
#[cfg(test)]
mod tests;

pub use fingerprint::{Fingerprint, fingerprint};
pub use manifest::{Invocation, Manifest};
pub use progress::JobProgress;
pub use shard::Shard;

use anyhow::{Result, bail};
use folder::Folder;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use store::Label;

/// A piece of work that is saved whole.
pub struct Job<T> {
    /// Its identity within the stage and its label for people, such as "participant 7, fold 2".
    pub name: String,
    /// The digest of all the data that it reads.
    pub inputs: Fingerprint,
    /// Its work relative to the others, for progress and for the balance of shards.
    pub cost: u64,
    pub task: T,
}

/// The part that this process plays in a run.
#[derive(Clone, Debug, Default)]
pub enum Role {
    #[default]
    Whole,
    /// Does its share of the last stage, after whatever is missing of the pooled ones.
    Shard(Shard),
    /// Does its share of the first unfinished pooled stage, and no more.
    PooledShard(Shard),
    /// Does no job, but gathers those that are saved in these folders.
    Merge(Vec<PathBuf>),
    /// Checks the input and the folder, and counts the jobs.
    Plan,
}

/// Ends a command early, though nothing is wrong.
#[derive(Debug, thiserror::Error)]
pub enum Stop {
    #[error("this shard is done; when all are, `planfit merge` writes the tables")]
    ShardDone,
    #[error("the run is planned")]
    Planned(Plan),
}

/// The first stage that has work left, or else the last.
#[derive(Clone, Debug)]
pub struct Plan {
    pub folder: PathBuf,
    pub jobs: usize,
    pub pooled: bool,
}

pub struct Run {
    folder: Folder,
    manifest: Manifest,
    /// Of the manifest. Every saved job carries it.
    identity: Fingerprint,
    role: Role,
    quiet: bool,
    stages_entered: Mutex<Vec<String>>,
    failures: Mutex<Vec<String>>,
}

impl Run {
    /// Locks the folder, and refuses one that holds anything but this run.
    pub fn open(path: &Path, manifest: Manifest, role: Role, quiet: bool) -> Result<Self> {
        if let Role::Merge(sources) = &role {
            for source in sources {
                if let Some(difference) = Manifest::read(source)?.difference(&manifest) {
                    bail!("{} holds another run, so it cannot be merged: {difference}", source.display());
                }
            }
        }
        let shared = matches!(role, Role::Shard(_) | Role::PooledShard(_));
        let folder = Folder::open(path, &manifest, shared)?;
        let identity = Fingerprint::of(&manifest.identity());
        Ok(Self {
            folder,
            manifest,
            identity,
            role,
            quiet,
            stages_entered: Mutex::default(),
            failures: Mutex::default(),
        })
    }

    /// Where a table of this run goes.
    pub fn path(&self, file: &str) -> PathBuf {
        self.folder.path().join(file)
    }

    /// Marks the run as finished, or reports the jobs that failed. Call it after writing the tables.
    pub fn finish(self) -> Result<()> {
        let outcome = self.report_failures();
        self.folder.record(&self.manifest, outcome.is_ok())?;
        if outcome.is_ok() {
            // Left there, they would only take up room.
            let _ = std::fs::remove_dir_all(self.path(checkpoint::FOLDER));
        }
        outcome
    }

    fn label<T>(&self, job: &Job<T>) -> Label {
        Label { name: job.name.clone(), inputs: job.inputs.clone(), run: self.identity.clone() }
    }

    fn report_failures(&self) -> Result<()> {
        let failures = self.failures.lock().expect("no holder panics");
        if failures.is_empty() {
            return Ok(());
        }
        bail!(
            "{} failed and will be tried again by the same command; all other results are kept:{}",
            count_jobs(failures.len()),
            listing(&failures)
        )
    }
}

fn count_jobs(count: usize) -> String {
    format!("{count} job{}", if count == 1 { "" } else { "s" })
}

/// Names come from the log, and must not steer the terminal.
fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// One indented line an item, up to a screenful or two.
fn listing(items: &[impl AsRef<str>]) -> String {
    const MAX_LINES: usize = 100;
    let mut text: String =
        items.iter().take(MAX_LINES).map(|item| format!("\n  {}", printable(item.as_ref()))).collect();
    if items.len() > MAX_LINES {
        text += &format!("\n  ... and {} more", items.len() - MAX_LINES);
    }
    text
}

/// Writes a line to standard error. A log on a full disk or a closed terminal must not end a run.
pub fn tell(text: impl std::fmt::Display) {
    use std::io::Write;
    let _ = std::io::stderr().write_all(format!("{text}\n").as_bytes());
}
