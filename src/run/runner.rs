//! A run from its opening to its tables.

use crate::executor::{Executor, Work};
use crate::fingerprint::Fingerprint;
use crate::finished::{Finished, Record};
use crate::folder::Folder;
use crate::job::Job;
use crate::manifest::Manifest;
use crate::progress::{JobProgress, Observer};
use crate::session::{Outcome, Pause, Role, Session, Storage, Warnings};
use crate::stage::{Pools, Stage};
use crate::store::{Encoded, Label, Store};
use anyhow::{Context, Result, bail};
use data::{Rows, Tables};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

const CHECKPOINTS: &str = "checkpoints";
const INPUT_WARNINGS: &str = "input_warnings.csv";

pub struct Run {
    observer: Arc<dyn Observer>,
    folder: Option<Folder>,
    role: Role,
    /// Of the manifest. Every saved job carries it.
    identity: Fingerprint,
    record: Mutex<Record>,
    stages_entered: Mutex<Vec<String>>,
}

/// The result of each job, in order; `None` for one that failed, which the run's record tells.
type Results<R> = Result<Outcome<Vec<Option<R>>>>;

impl Run {
    /// Locks the session's folder, and refuses one that holds anything but this run. `settings` holds all
    /// that decides the results, other than the seed and the data.
    pub fn open(session: &Session, command: &str, settings: &impl Serialize) -> Result<Self> {
        let mut manifest = Manifest::new(command, session.seed, settings)?;
        let Storage { role, invocation, .. } = session.storage.clone().unwrap_or_default();
        manifest.repeat = invocation;
        if let Some(saved) = session.saved_manifest(command) {
            manifest.began = saved.began;
        }
        manifest.warnings = session.warnings.iter().flat_map(Warnings::all).collect();
        if let Role::Merge(sources) = &role {
            for source in sources {
                if let Some(difference) = Manifest::read(source)?.difference(&manifest) {
                    bail!("{} holds another run, so it cannot be merged: {difference}", source.display());
                }
            }
        }
        let path = session.storage.as_ref().map(|storage| storage.path(&manifest.command));
        let shared = matches!(role, Role::Shard(_) | Role::PooledShard(_));
        let folder = path.as_ref().map(|path| Folder::open(path, &manifest, shared, &*session.observer));
        let identity = Fingerprint::of(&manifest.identity());
        Ok(Self {
            observer: session.observer.clone(),
            folder: folder.transpose()?,
            role,
            identity,
            record: Record { manifest, files: Default::default(), folder: path, failures: Vec::new() }.into(),
            stages_entered: Mutex::default(),
        })
    }

    fn record(&self) -> MutexGuard<'_, Record> {
        self.record.lock().expect("no holder panics")
    }

    fn label(&self, job: &Job<()>) -> Label {
        Label { name: job.name.clone(), inputs: job.inputs.clone(), run: self.identity.clone() }
    }

    /// A shard pauses here, so this must be the last stage. `name` becomes a folder's name.
    pub fn stage<T: Sync, R: Serialize + DeserializeOwned>(
        &self,
        name: &'static str,
        jobs: &[Job<T>],
        work: impl Fn(&T, &JobProgress) -> Result<R> + Sync,
    ) -> Results<R> {
        self.typed_stage(name, jobs, Pools::None, &work)
    }

    /// A stage whose results all later jobs need. Once those have begun, it cannot gain jobs.
    pub fn pooled_stage<T: Sync, R: Serialize + DeserializeOwned>(
        &self,
        name: &'static str,
        jobs: &[Job<T>],
        work: impl Fn(&T, &JobProgress) -> Result<R> + Sync,
    ) -> Results<R> {
        self.typed_stage(name, jobs, Pools::One, &work)
    }

    /// A pooled stage whose jobs fall into `pools`, and have the names of the later jobs that need
    /// them. It can gain a whole new pool at any time.
    pub fn stage_of_pools<T: Sync, R: Serialize + DeserializeOwned>(
        &self,
        name: &'static str,
        jobs: &[Job<T>],
        pools: &[&[usize]],
        work: impl Fn(&T, &JobProgress) -> Result<R> + Sync,
    ) -> Results<R> {
        self.typed_stage(name, jobs, Pools::Several(pools), &work)
    }

    /// A fresh result takes the same road as one that is read back, so that the two cannot differ.
    fn typed_stage<T: Sync, R: Serialize + DeserializeOwned>(
        &self,
        name: &str,
        jobs: &[Job<T>],
        pools: Pools,
        work: &(dyn Fn(&T, &JobProgress) -> Result<R> + Sync),
    ) -> Results<R> {
        let work = |index: usize, progress: &JobProgress| Encoded::new(&work(&jobs[index].task, progress)?);
        let outlines: Vec<_> = jobs.iter().map(Job::outline).collect();
        let results = crate::proceed!(self.encoded_stage(name, &outlines, pools, &work));
        let decode = |result: Option<Encoded>| result.map(|result| result.decode()).transpose();
        results.into_iter().map(decode).collect::<Result<_>>().map(Outcome::Done)
    }

    fn encoded_stage(&self, name: &str, jobs: &[Job<()>], pools: Pools, work: Work) -> Results<Encoded> {
        let labels: Vec<Label> = jobs.iter().map(|job| self.label(job)).collect();
        let executor = Executor { name, jobs, labels: &labels, observer: &*self.observer, work };
        executor.check_names()?;
        let (results, is_last) = match &self.folder {
            None => (executor.run_all()?, false),
            Some(folder) => {
                let mut entered = self.stages_entered.lock().expect("no holder panics");
                entered.push(name.to_owned());
                let (role, run, manifest) = (&self.role, &self.identity, self.record().manifest.clone());
                let stage = Stage { executor, folder, role, run, pools, entered: &entered };
                crate::proceed!(stage.run(&manifest))
            }
        };
        let mut record = self.record();
        let unless_failed = |(job, result): (&Job<()>, Option<Encoded>)| {
            let Some(cause) = result.as_ref()?.failure() else { return result };
            record.failures.push(format!("{}: {cause}", job.name));
            None
        };
        let results = jobs.iter().zip(results).map(unless_failed).collect();
        if is_last {
            record.check().map(|()| Outcome::Paused(Pause::ShardDone))
        } else {
            Ok(Outcome::Done(results))
        }
    }

    /// Calls `advance` until it says that a share of 1 is done, with checkpoints between. The state must
    /// hold all that one round hands on to the next: then it cannot matter when it was saved.
    pub fn in_rounds<T, State: Serialize + DeserializeOwned>(
        &self,
        job: &Job<T>,
        progress: &JobProgress,
        begin: impl FnOnce() -> State,
        mut advance: impl FnMut(&mut State) -> f64,
    ) -> Result<State> {
        /// Saving takes at most one part in this many of the time.
        const WORK_A_SAVE: u32 = 100;
        let store = self.folder.as_ref().map(|folder| Store::at(folder.path().join(CHECKPOINTS)));
        let label = self.label(&job.outline());
        let saved = store.as_ref().map(|store| store.load(&label)).transpose()?.flatten();
        let saved = saved.and_then(|saved| saved.decode().ok());
        if saved.is_some() {
            self.observer.note(&format!("{} resumes from its checkpoint", job.name));
        }
        let mut state = saved.unwrap_or_else(begin);
        let (mut saved_at, mut saving_time) = (Instant::now(), Duration::ZERO);
        loop {
            let share = advance(&mut state);
            if share >= 1.0 {
                return Ok(state);
            }
            progress.set(share);
            if let Some(store) = store.as_ref().filter(|_| saved_at.elapsed() >= WORK_A_SAVE * saving_time) {
                let start = Instant::now();
                store.save(&label, &Encoded::new(&state)?).context("cannot save a checkpoint")?;
                (saved_at, saving_time) = (Instant::now(), start.elapsed());
            }
        }
    }

    pub fn warn(&self, text: &str) {
        self.observer.warn(text);
    }

    /// Where the tables will go.
    pub fn folder(&self) -> Option<&Path> {
        self.folder.as_ref().map(Folder::path)
    }

    /// Adds a weights or model file to the result.
    pub fn attach(&self, name: &str, bytes: Vec<u8>) {
        self.record().files.insert(name.into(), bytes);
    }

    /// Ends a run whose failed jobs leave nothing to write.
    pub fn give_up(&self) -> anyhow::Error {
        self.record().check().expect_err("a job has failed")
    }

    /// Writes the tables, if there is a folder. They may lack failed jobs: see [`Record::check`].
    pub fn finish<T: Tables>(self, tables: T) -> Result<Outcome<Finished<T>>> {
        let mut record = self.record.into_inner().expect("no holder panics");
        record.manifest.finished = record.failures.is_empty();
        if !record.manifest.warnings.is_empty() {
            let table = Rows::of_texts(["warning"], record.manifest.warnings.iter().map(|text| [text]));
            record.files.insert(INPUT_WARNINGS.into(), data::csv_bytes(&table));
        }
        let finished = Finished { record, tables };
        if let Some(folder) = self.folder {
            // Their cause may have been mended since the command last ran.
            let _ = std::fs::remove_file(folder.path().join(INPUT_WARNINGS));
            folder.write(&finished.list(), &finished.record)?;
            if finished.record.manifest.finished {
                // Left there, they would only take up room.
                let _ = std::fs::remove_dir_all(folder.path().join(CHECKPOINTS));
            }
        }
        Ok(Outcome::Done(finished))
    }
}
