//! A stage in a folder: checks what is saved, and has the executor do this process's part of the rest.

use crate::executor::Executor;
use crate::fingerprint::Fingerprint;
use crate::folder::Folder;
use crate::job::listing;
use crate::manifest::Manifest;
use crate::session::{Outcome, Pause, Plan, Role};
use crate::shard::dearest_first;
use crate::store::{Encoded, Label, Store};
use anyhow::{Result, ensure};
use data::text::{counted, printable};
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

/// Which later jobs need a stage's results.
#[derive(Clone, Copy, PartialEq)]
pub enum Pools<'a> {
    None,
    One,
    /// Indices into the jobs.
    Several(&'a [&'a [usize]]),
}

pub struct Stage<'a> {
    pub executor: Executor<'a>,
    pub folder: &'a Folder,
    pub role: &'a Role,
    pub run: &'a Fingerprint,
    pub pools: Pools<'a>,
    /// The stages so far, this one included.
    pub entered: &'a [String],
}

impl Stage<'_> {
    /// The results that this process needs, and whether it then stops.
    pub fn run(&self, manifest: &Manifest) -> Result<Outcome<(Vec<Option<Encoded>>, bool)>> {
        let (Executor { name, jobs, observer, .. }, path) = (&self.executor, self.folder.path());
        let (store, pooled) = (Store::new(path, name), self.pools != Pools::None);
        let sources = if let Role::Merge(sources) = self.role { sources.as_slice() } else { &[] };
        let files = store.list()?;
        let complete = jobs.iter().all(|job| files.has(&job.name));
        let (mut wanted, is_last) = self.wanted(pooled, complete);
        self.check(path, &wanted, manifest)?;
        sources.iter().try_for_each(|source| self.check(source, &wanted, manifest))?;
        self.folder.record(manifest, complete && Manifest::read(path)?.finished)?;
        if matches!(self.role, Role::Plan) && !(pooled && complete) {
            let plan = Plan { folder: path.into(), jobs: jobs.len(), pooled, later: Vec::new() };
            return Ok(Outcome::Paused(Pause::Planned(plan)));
        }
        let mut results: Vec<_> = jobs.iter().map(|_| None).collect();
        for &index in &wanted {
            results[index] = self.load(&self.executor.labels[index], &store, sources)?;
        }
        if !sources.is_empty() {
            let missing = jobs.iter().zip(&results).filter(|(_, result)| result.is_none());
            let missing: Vec<&String> = missing.map(|(job, _)| &job.name).collect();
            ensure!(
                missing.is_empty(),
                "the {name} stage lacks {} of its {}; run the shards again (saved jobs are skipped), or the \
                 command without --shard. Missing:{}",
                missing.len(),
                counted(jobs.len(), "job"),
                listing(&missing)
            );
        } else if let count @ 1.. = wanted.len() {
            wanted.retain(|&index| !results[index].as_ref().is_some_and(Encoded::is_success));
            let (to_do, threads) =
                (counted(wanted.len(), "job"), counted(rayon::current_num_threads(), "thread"));
            let (saved, path) = (count - wanted.len(), path.display());
            observer.note(&format!("{name}: {to_do} to do on {threads}, {saved} already saved in {path}"));
            self.executor.run(&wanted, Some(&store), &mut results)?;
        }
        Ok(Outcome::Done((results, is_last)))
    }

    /// The jobs whose results this process needs, in working order, and whether it then stops.
    fn wanted(&self, pooled: bool, complete: bool) -> (Vec<usize>, bool) {
        let mut order = dearest_first(self.executor.jobs);
        let (Role::Shard(shard) | Role::PooledShard(shard)) = self.role else { return (order, false) };
        let mine = shard.share(self.executor.jobs);
        match self.role {
            Role::PooledShard(_) if !pooled => (Vec::new(), true),
            Role::Shard(_) if pooled => {
                // By the time that its own share is done, the other shards may have saved the rest.
                order.sort_by_key(|&index| !mine[index]);
                (order, false)
            }
            _ if pooled && complete => (order, false),
            _ => (order.into_iter().filter(|&index| mine[index]).collect(), true),
        }
    }

    /// Refuses a folder whose saved jobs are not among those that are asked for now. The jobs of other shards
    /// are left to those, and to the merge.
    fn check(&self, folder: &Path, wanted: &[usize], manifest: &Manifest) -> Result<()> {
        let (jobs, store) = (self.executor.jobs, Store::new(folder, self.executor.name));
        let asked: HashMap<&str, _> = jobs.iter().map(|job| (job.name.as_str(), &job.inputs)).collect();
        // Listed first: a later stage that has begun shows that this one was complete before.
        let later = Store::stages(folder)?.into_iter().filter(|stage| !self.entered.contains(stage));
        let later = later.map(|stage| Store::new(folder, &stage).list()).collect::<Result<Vec<_>>>()?;
        let (files, wanted) = (store.list()?, HashSet::<&usize>::from_iter(wanted));
        let mut to_read = files.clone();
        (0..jobs.len())
            .filter(|index| !wanted.contains(index))
            .for_each(|at| to_read.leave_out(&jobs[at].name));
        let saved = store.labels(&to_read)?;
        let refuse = |problem: &str, names: Vec<&String>| {
            let (folder, list) = (folder.display(), listing(&names));
            let advice = "Its results are untouched; give another --out";
            ensure!(names.is_empty(), "{folder} {problem}. {advice}. This concerns:{list}");
            Ok(())
        };
        let saved_where = |test: &dyn Fn(&Label) -> bool| {
            saved.iter().filter(|label| test(label)).map(|label| &label.name).collect()
        };
        refuse("holds jobs from a run with other settings", saved_where(&|label| label.run != *self.run))?;
        let changed = saved_where(&|job| asked.get(&*job.name).is_some_and(|&inputs| *inputs != job.inputs));
        let other_values = Manifest::read(folder)?.repeat.other_values(&manifest.repeat);
        let other =
            other_values.unwrap_or_else(|| "other data, such as a changed log or parameter file".into());
        refuse(&format!("holds results from {other}"), changed)?;
        let unasked = saved_where(&|label| !asked.contains_key(label.name.as_str()));
        refuse("holds results that this command does not ask for, and new tables would lose them", unasked)?;
        let name = |&index: &usize| &jobs[index].name;
        let is_in_use =
            |pool: &&&[usize]| pool.iter().any(|index| later.iter().any(|files| files.has(name(index))));
        let mut added: Vec<&String> = match self.pools {
            Pools::Several(pools) => pools.iter().filter(is_in_use).copied().flatten().map(name).collect(),
            Pools::One if !later.is_empty() => jobs.iter().map(|job| &job.name).collect(),
            _ => Vec::new(),
        };
        added.retain(|name| !files.has(name));
        refuse("holds a pooled run, to which nothing can be added", added)
    }

    /// A job's saved result. One from a folder that is being merged is copied here.
    fn load(&self, label: &Label, store: &Store, sources: &[PathBuf]) -> Result<Option<Encoded>> {
        // Asked first, since another shard may save the job between the two looks.
        let has_file = store.has(&label.name);
        let mut result = store.load(label)?;
        if has_file && result.is_none() {
            let name = printable(&label.name);
            self.executor.observer.warn(&format!("the saved result of {name} is damaged"));
        }
        for source in sources {
            if !result.as_ref().is_some_and(Encoded::is_success)
                && let Some(saved) = Store::new(source, self.executor.name).load(label)?
            {
                store.save(label, &saved)?;
                result = Some(saved);
            }
        }
        Ok(result)
    }
}
