//! Staged jobs, in memory or in a folder that keeps each result as it arrives.
//!
//! ```text
//! run.json                 what was asked, and how to repeat it
//! jobs/STAGE/DIGEST.job    one finished job; the digest is that of its name
//! checkpoints/DIGEST.job   the state of a training that is under way
//! slurm/                   scripts and logs, after `planfit slurm`
//! *.csv                    the command's tables
//! ```
//!
//! A use case opens a [`Run`] from its [`Session`], passes its jobs through any number of
//! [`Run::pooled_stage`]s and at most one [`Run::stage`], and gives its tables to [`Run::finish`]. No signal
//! is caught: every file appears by an atomic rename, so the process may die at any moment.

mod executor;
mod fingerprint;
mod finished;
mod folder;
mod job;
mod manifest;
mod progress;
mod runner;
mod session;
mod shard;
pub mod slurm;
mod stage;
mod store;
#[cfg(test)]
mod tests;

pub use fingerprint::{Fingerprint, fingerprint, fingerprint_with_history};
pub use finished::{Finished, Record, files_in};
pub use job::Job;
pub use manifest::{Invocation, Manifest};
pub use progress::{Cancelled, JobProgress, Observer, Progress};
pub use runner::Run;
pub use session::{Outcome, Pause, Plan, Role, Session, Storage, Warnings};
pub use shard::Shard;
pub use slurm::FollowedBy;
