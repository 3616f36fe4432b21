//! What a caller gives a use case beside its input, and how the use case ends.

use crate::manifest::{Invocation, Manifest};
use crate::progress::Observer;
use crate::shard::Shard;
use crate::store::visible_entries;
use stats::Seed;
use std::fmt::Display;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

#[derive(Clone)]
pub struct Session {
    pub seed: u64,
    pub observer: Arc<dyn Observer>,
    /// Without it, nothing touches the disk.
    pub storage: Option<Storage>,
    /// Those that were given before a run opens concern its input, and become part of its result.
    pub warnings: Option<Warnings>,
}

/// Those of one command so far. Its clones share them.
#[derive(Clone, Default)]
pub struct Warnings(Arc<Mutex<Vec<String>>>);

impl Warnings {
    pub fn all(&self) -> Vec<String> {
        self.0.lock().expect("no holder panics").clone()
    }
}

/// The folder that keeps a run's jobs and tables.
#[derive(Clone, Default)]
pub struct Storage {
    /// By default `planfit-COMMAND`.
    pub folder: Option<PathBuf>,
    pub role: Role,
    pub invocation: Invocation,
}

impl Storage {
    pub(crate) fn path(&self, command: &str) -> PathBuf {
        self.folder.clone().unwrap_or_else(|| format!("planfit-{}", command.replace(' ', "-")).into())
    }
}

impl Session {
    /// In memory, and silent.
    pub fn new(seed: u64) -> Self {
        Self { seed, observer: Arc::new(()), storage: None, warnings: None }
    }

    pub fn seed(&self) -> Seed {
        Seed::new(self.seed)
    }

    /// Those of the run that is resumed or merged.
    pub fn saved_settings(&self, command: &str) -> Option<serde_json::Value> {
        Some(self.saved_manifest(command)?.settings)
    }

    /// The version of planfit that last worked on the run, if it is merged. A merge cannot add the jobs of a later one.
    pub fn merged_version(&self, command: &str) -> Option<String> {
        let is_merge = matches!(self.storage.as_ref()?.role, Role::Merge(_));
        Some(self.saved_manifest(command).filter(|_| is_merge)?.planfit)
    }

    /// Whether the run that is resumed or merged was begun by version 0.1.0.
    pub fn began_in_first_version(&self, command: &str) -> bool {
        self.saved_manifest(command).is_some_and(|saved| saved.began.is_none())
    }

    pub(crate) fn saved_manifest(&self, command: &str) -> Option<Manifest> {
        let storage = self.storage.as_ref()?;
        let folder =
            if let Role::Merge(sources) = &storage.role { sources[0].clone() } else { storage.path(command) };
        // A run that saved nothing gives way to any other.
        let has_begun =
            visible_entries(&folder).ok()?.len() > 1 || !matches!(storage.role, Role::Whole | Role::Plan);
        Manifest::read(&folder).ok().filter(|saved| has_begun && saved.command == command)
    }

    pub fn note(&self, text: impl Display) {
        self.observer.note(&text.to_string());
    }

    pub fn warn(&self, text: impl Display) {
        self.warnings.iter().for_each(|kept| kept.0.lock().expect("no holder panics").push(text.to_string()));
        self.warn_only(text);
    }

    /// For what the result tells in another way.
    pub fn warn_only(&self, text: impl Display) {
        self.observer.warn(&text.to_string());
    }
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

/// How work ends when nothing is wrong. Only a shard or a plan pauses.
#[derive(Debug, PartialEq)]
#[must_use]
pub enum Outcome<T> {
    Done(T),
    Paused(Pause),
}

/// Work without jobs cannot pause.
impl From<()> for Outcome<()> {
    fn from((): ()) -> Self {
        Self::Done(())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Pause {
    ShardDone,
    Planned(Plan),
}

/// The first stage that has work left, or else the last.
#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    pub folder: PathBuf,
    pub jobs: usize,
    pub pooled: bool,
    /// The jobs of each stage that follows, if the command has told them.
    pub later: Vec<usize>,
}

/// Unwraps a `Result<Outcome<T>>`, and passes an error or a pause on to the caller.
#[macro_export]
macro_rules! proceed {
    ($outcome:expr) => {
        match $outcome? {
            $crate::Outcome::Done(value) => value,
            $crate::Outcome::Paused(pause) => return Ok($crate::Outcome::Paused(pause)),
        }
    };
}

/// As [`proceed`], for a stage of whose results every one is needed.
#[macro_export]
macro_rules! all_of {
    ($run:ident.$($stage:tt)+) => {
        Option::<Vec<_>>::from_iter($crate::proceed!($run.$($stage)+)).ok_or_else(|| $run.give_up())?
    };
}
