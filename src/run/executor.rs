//! Does a stage's jobs on all threads. It sees their results only as bytes.

use crate::job::Job;
use crate::progress::{Cancelled, JobProgress, Meter, Observer};
use crate::shard::dearest_first;
use crate::store::{Encoded, Label, Store};
use anyhow::{Context, Result, bail, ensure};
use data::text::printable;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Barrier;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Does the job of this index.
pub type Work<'a> = &'a (dyn Fn(usize, &JobProgress) -> Result<Encoded> + Sync);

pub struct Executor<'a> {
    pub name: &'a str,
    pub jobs: &'a [Job<()>],
    /// By job.
    pub labels: &'a [Label],
    pub observer: &'a dyn Observer,
    pub work: Work<'a>,
}

impl Executor<'_> {
    pub fn check_names(&self) -> Result<()> {
        let mut seen = std::collections::HashSet::new();
        for Job { name, .. } in self.jobs {
            ensure!(seen.insert(name), "two jobs are both called {name:?}; give the units distinct ids");
        }
        Ok(())
    }

    pub fn run_all(&self) -> Result<Vec<Option<Encoded>>> {
        let mut results: Vec<_> = self.jobs.iter().map(|_| None).collect();
        self.run(&dearest_first(self.jobs), None, &mut results).map(|()| results)
    }

    /// Each thread of the pool takes one job at a time, and helps the others once none is left.
    /// A parallel iterator would let a waiting thread begin more jobs and bury the one it has.
    pub fn run(&self, to_do: &[usize], store: Option<&Store>, results: &mut [Option<Encoded>]) -> Result<()> {
        let costs: Vec<u64> = to_do.iter().map(|&index| self.jobs[index].cost).collect();
        let (meter, next) = (Meter::new(&costs, self.observer), AtomicUsize::new(0));
        // Without this, a late thread could steal a piece of a job and begin its own on top of it.
        let all_ready = Barrier::new(rayon::current_num_threads());
        let take_jobs = || -> Result<Vec<_>> {
            all_ready.wait();
            std::iter::from_fn(|| to_do.get(next.fetch_add(1, Relaxed)))
                .map(|&index| Ok((index, self.do_job(index, store, meter.job(self.jobs[index].cost))?)))
                .collect::<Result<_>>()
                // Begin nothing more that could not be saved.
                .inspect_err(|_| next.store(to_do.len(), Relaxed))
        };
        for done in meter.report_during(|| rayon::broadcast(|_| take_jobs())) {
            done?.into_iter().for_each(|(index, result)| results[index] = Some(result));
        }
        Ok(())
    }

    fn do_job(&self, index: usize, store: Option<&Store>, progress: JobProgress) -> Result<Encoded> {
        ensure!(!self.observer.is_cancelled(), Cancelled);
        let (label, name) = (&self.labels[index], printable(&self.jobs[index].name));
        if let Some(store) = store
            && let Some(saved_meanwhile) = store.load(label)?.filter(Encoded::is_success)
        {
            progress.finish();
            return Ok(saved_meanwhile);
        }
        let outcome = match catch_unwind(AssertUnwindSafe(|| (self.work)(index, &progress))) {
            Ok(result) => result.map_err(|error| format!("{error:#}")),
            Err(panic) if panic.is::<Cancelled>() => bail!(Cancelled),
            Err(panic) => {
                let text = panic.downcast_ref::<String>().map(String::as_str);
                let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
                Err(format!("a bug in planfit: {text}"))
            }
        };
        let result = outcome.unwrap_or_else(|cause| {
            self.observer.warn(&format!("{name} failed: {}", printable(&cause)));
            Encoded::of_failure(&cause)
        });
        let saving = store.map_or(Ok(()), |store| store.save(label, &result));
        saving
            .with_context(|| format!("cannot save {name}; once that is mended, the same command resumes"))?;
        progress.finish();
        Ok(result)
    }
}
