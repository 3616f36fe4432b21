//! Runs a stage: checks what is saved, does what is missing, and saves each job as it ends.

use super::progress::Progress;
use super::shard::dearest_first;
use super::store::{Encoded, Label, Outcome, Store};
use super::{Job, JobProgress, Manifest, Plan, Role, Run, Stop, count_jobs, listing, printable, tell};
use anyhow::{Context, Result, bail, ensure};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Barrier;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

impl Run {
    /// The result of each job, in order; `None` for one that failed, which [`Run::finish`] reports.
    /// A shard ends here with a [`Stop`], so this must be the command's last stage.
    ///
    /// `name` becomes a folder's name: it is a constant, never the user's text.
    pub fn stage<T: Sync, R: Serialize + DeserializeOwned + Send>(
        &self,
        name: &str,
        jobs: &[Job<T>],
        work: impl Fn(&T, &JobProgress) -> Result<R> + Sync,
    ) -> Result<Vec<Option<R>>> {
        Stage::new(self, name, jobs, false).run(work)
    }

    /// A stage whose results all later jobs need. Once those have begun, it cannot gain jobs.
    pub fn pooled_stage<T: Sync, R: Serialize + DeserializeOwned + Send>(
        &self,
        name: &str,
        jobs: &[Job<T>],
        work: impl Fn(&T, &JobProgress) -> Result<R> + Sync,
    ) -> Result<Vec<Option<R>>> {
        Stage::new(self, name, jobs, true).run(work)
    }

    /// A pooled stage whose jobs fall into `pools`, and have the names of the later jobs that need
    /// them. It can gain a whole new pool at any time.
    pub fn stage_of_pools<T: Sync, R: Serialize + DeserializeOwned + Send>(
        &self,
        name: &str,
        jobs: &[Job<T>],
        pools: &[&[usize]],
        work: impl Fn(&T, &JobProgress) -> Result<R> + Sync,
    ) -> Result<Vec<Option<R>>> {
        Stage { pools: Some(pools), ..Stage::new(self, name, jobs, true) }.run(work)
    }
}

struct Stage<'a, T> {
    run: &'a Run,
    name: &'a str,
    jobs: &'a [Job<T>],
    pooled: bool,
    /// Indices into `jobs`.
    pools: Option<&'a [&'a [usize]]>,
    store: Store,
}

impl<'a, T: Sync> Stage<'a, T> {
    fn new(run: &'a Run, name: &'a str, jobs: &'a [Job<T>], pooled: bool) -> Self {
        run.stages_entered.lock().expect("no holder panics").push(name.to_owned());
        let store = Store::new(run.folder.path(), name);
        Self { run, name, jobs, pooled, pools: None, store }
    }

    fn run<R: Serialize + DeserializeOwned + Send>(
        &self,
        work: impl Fn(&T, &JobProgress) -> Result<R> + Sync,
    ) -> Result<Vec<Option<R>>> {
        let Run { folder, manifest, role, .. } = self.run;
        let sources = if let Role::Merge(sources) = role { sources.as_slice() } else { &[] };
        self.check(folder.path())?;
        sources.iter().try_for_each(|source| self.check(source))?;
        let complete = self.jobs.iter().all(|job| self.store.has(&job.name));
        folder.record(manifest, complete && Manifest::read(folder.path())?.finished)?;

        let (wanted, last) = self.wanted(complete)?;
        let mut outcomes: Vec<Option<Outcome<R>>> = self.jobs.iter().map(|_| None).collect();
        for &index in &wanted {
            outcomes[index] = self.load(&self.jobs[index], sources)?;
        }
        if sources.is_empty() {
            let to_do: Vec<usize> =
                wanted.iter().copied().filter(|&index| !matches!(outcomes[index], Some(Ok(_)))).collect();
            self.announce(to_do.len(), wanted.len());
            for (index, outcome) in self.work_through(&to_do, work)? {
                outcomes[index] = Some(outcome);
            }
        } else {
            self.check_none_missing(&outcomes)?;
        }

        let results = self.jobs.iter().zip(outcomes).map(|(job, outcome)| {
            let record = |cause| {
                self.run.failures.lock().expect("no holder panics").push(format!("{}: {cause}", job.name))
            };
            outcome?.map_err(record).ok()
        });
        let results = results.collect();
        if last {
            self.run.report_failures()?;
            bail!(Stop::ShardDone);
        }
        Ok(results)
    }

    /// The jobs whose outcomes this process needs, in working order, and whether it then stops.
    fn wanted(&self, complete: bool) -> Result<(Vec<usize>, bool)> {
        let mut order = dearest_first(self.jobs);
        let passing_through = self.pooled && complete;
        match self.run.role {
            Role::Plan if !passing_through => {
                let folder = self.run.folder.path().to_owned();
                bail!(Stop::Planned(Plan { folder, jobs: self.jobs.len(), pooled: self.pooled }))
            }
            Role::PooledShard(_) if !self.pooled => Ok((Vec::new(), true)),
            Role::Shard(shard) if self.pooled => {
                // By the time that its own share is done, the other shards may have saved the rest.
                let mine = shard.share(self.jobs);
                order.sort_by_key(|&index| !mine[index]);
                Ok((order, false))
            }
            Role::Shard(shard) | Role::PooledShard(shard) if !passing_through => {
                let mine = shard.share(self.jobs);
                order.retain(|&index| mine[index]);
                Ok((order, true))
            }
            _ => Ok((order, false)),
        }
    }

    /// Refuses a folder whose saved jobs are not among those that are asked for now.
    fn check(&self, folder: &Path) -> Result<()> {
        let mut asked = HashMap::new();
        for job in self.jobs {
            let repeated = asked.insert(job.name.as_str(), &job.inputs).is_some();
            ensure!(!repeated, "two jobs are both called {:?}; give the units distinct ids", job.name);
        }
        let store = Store::new(folder, self.name);
        let saved = store.labels()?;
        let refuse = |problem: &str, names: Vec<&String>| {
            ensure!(
                names.is_empty(),
                "{} {problem}. Its results are untouched; give another --out. This concerns:{}",
                folder.display(),
                listing(&names)
            );
            Ok(())
        };
        let saved_where = |test: &dyn Fn(&Label) -> bool| {
            saved.iter().filter(|label| test(label)).map(|label| &label.name).collect()
        };
        refuse(
            "holds jobs from a run with other settings",
            saved_where(&|label| label.run != self.run.identity),
        )?;
        refuse(
            "holds results from other data",
            saved_where(&|label| {
                asked.get(label.name.as_str()).is_some_and(|&inputs| *inputs != label.inputs)
            }),
        )?;
        refuse(
            "holds results that this command does not ask for, and new tables would lose them",
            saved_where(&|label| !asked.contains_key(label.name.as_str())),
        )?;
        let entered = self.run.stages_entered.lock().expect("no holder panics");
        let later = Store::stages(folder)?.into_iter().filter(|stage| !entered.contains(stage));
        let later: Vec<Store> = later.map(|stage| Store::new(folder, &stage)).collect();
        if self.pooled && !later.is_empty() {
            let name = |&index: &usize| &self.jobs[index].name;
            let is_in_use =
                |pool: &&&[usize]| pool.iter().any(|index| later.iter().any(|store| store.has(name(index))));
            let mut added: Vec<&String> = match self.pools {
                Some(pools) => {
                    pools.iter().filter(is_in_use).flat_map(|pool| pool.iter().map(name)).collect()
                }
                None => self.jobs.iter().map(|job| &job.name).collect(),
            };
            added.retain(|name| !store.has(name));
            refuse("holds a pooled run, to which nothing can be added", added)?;
        }
        Ok(())
    }

    /// A job's saved outcome. One from a folder that is being merged is copied here.
    fn load<R: DeserializeOwned>(
        &self,
        job: &Job<T>,
        sources: &[impl AsRef<Path>],
    ) -> Result<Option<Outcome<R>>> {
        let label = self.run.label(job);
        // Asked first, since another shard may save the job between the two looks.
        let has_file = self.store.has(&job.name);
        let mut outcome = self.store.load(&label)?.map(|saved| saved.decode()).transpose()?;
        if has_file && outcome.is_none() {
            tell(format_args!("warning: the saved result of {} is damaged", printable(&job.name)));
        }
        for source in sources {
            if !matches!(outcome, Some(Ok(_)))
                && let Some(saved) = Store::new(source.as_ref(), self.name).load(&label)?
            {
                outcome = Some(saved.decode()?);
                self.store.save(&label, &saved)?;
            }
        }
        Ok(outcome)
    }

    fn check_none_missing<R>(&self, outcomes: &[Option<R>]) -> Result<()> {
        let missing = self.jobs.iter().zip(outcomes).filter(|(_, outcome)| outcome.is_none());
        let missing: Vec<&String> = missing.map(|(job, _)| &job.name).collect();
        ensure!(
            missing.is_empty(),
            "the {} stage lacks {} of its {}; run the shards again (saved jobs are skipped), or the \
             command without --shard. Missing:{}",
            self.name,
            missing.len(),
            count_jobs(self.jobs.len()),
            listing(&missing)
        );
        Ok(())
    }

    fn announce(&self, to_do: usize, wanted: usize) {
        if self.run.quiet || wanted == 0 {
            return;
        }
        let threads = rayon::current_num_threads();
        tell(format_args!(
            "{}: {} to do on {threads} thread{}, {} already saved in {}",
            self.name,
            count_jobs(to_do),
            if threads == 1 { "" } else { "s" },
            wanted - to_do,
            self.run.folder.path().display()
        ));
    }

    /// Each thread of the pool takes one job at a time, and helps the others once none is left.
    /// A parallel iterator would let a waiting thread begin more jobs and bury the one it has.
    fn work_through<R: Serialize + DeserializeOwned + Send>(
        &self,
        to_do: &[usize],
        work: impl Fn(&T, &JobProgress) -> Result<R> + Sync,
    ) -> Result<Vec<(usize, Outcome<R>)>> {
        let progress = Progress::new(to_do.iter().map(|&index| self.jobs[index].cost), self.run.quiet);
        let next = AtomicUsize::new(0);
        let take_jobs = || -> Result<Vec<_>> {
            std::iter::from_fn(|| to_do.get(next.fetch_add(1, Relaxed)))
                .map(|&index| Ok((index, self.do_job(&self.jobs[index], &progress, &work)?)))
                .collect::<Result<_>>()
                // Begin nothing more that could not be saved.
                .inspect_err(|_| next.store(to_do.len(), Relaxed))
        };
        // Without this, a late thread could steal a piece of a job and begin its own on top of it.
        let all_ready = Barrier::new(rayon::current_num_threads());
        let by_thread = progress.show_during(|| {
            rayon::broadcast(|_| {
                all_ready.wait();
                take_jobs()
            })
        });
        Ok(by_thread.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
    }

    fn do_job<R: Serialize + DeserializeOwned>(
        &self,
        job: &Job<T>,
        progress: &Progress,
        work: impl Fn(&T, &JobProgress) -> Result<R>,
    ) -> Result<Outcome<R>> {
        let label = self.run.label(job);
        let job_progress = progress.job(job.cost);
        if let Some(saved_meanwhile) = self.store.load(&label)?
            && let Ok(result) = saved_meanwhile.decode()?
        {
            job_progress.finish();
            return Ok(Ok(result));
        }
        let outcome = match catch_unwind(AssertUnwindSafe(|| work(&job.task, &job_progress))) {
            Ok(result) => result.map_err(|error| format!("{error:#}")),
            Err(panic) => {
                let text = panic.downcast_ref::<String>().map(String::as_str);
                let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
                Err(format!("a bug in planfit: {text}"))
            }
        };
        if let Err(cause) = &outcome {
            progress.warn(&printable(&format!("{} failed: {cause}", job.name)));
        }
        let encoded = Encoded::new(&outcome)?;
        self.store.save(&label, &encoded).with_context(|| {
            format!("cannot save {}; once that is mended, the same command resumes", printable(&job.name))
        })?;
        job_progress.finish();
        // A fresh result takes the same road as one that is read back, so that the two cannot differ.
        encoded.decode()
    }
}
