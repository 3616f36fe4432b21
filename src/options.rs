//! How the public functions work.

use crate::error::Error;
use infer::{Effort, FitOptions, Optimizer, Prior, Setting};
use run::{Finished, Observer, Outcome, Session, Storage};
use std::path::PathBuf;
use std::sync::Arc;

/// The command's flags, with its defaults. A function reads those that its command has.
#[derive(Clone)]
pub struct Options {
    session: Session,
    threads: usize,
    pub(crate) fit: FitOptions,
    pub(crate) by: Option<Vec<String>>,
    pub(crate) folds: Option<u32>,
    pub(crate) average: bool,
    pub(crate) repeats: u32,
    pub(crate) samples: Option<u32>,
}

macro_rules! setters {
    ($options:ident; $($(#[$doc:meta])* $name:ident($($argument:ident: $type:ty),*) $set:block)*) => {$(
        $(#[$doc])*
        #[must_use]
        pub fn $name(mut self, $($argument: $type),*) -> Self {
            let $options = &mut self;
            $set;
            self
        }
    )*};
}

impl Options {
    /// Seed 1, on all cores, in memory, and silent.
    pub fn new() -> Self {
        let (session, fit, repeats) = (Session::new(1), FitOptions::default(), api::loglik::REPEATS);
        Self { session, threads: 0, fit, by: None, folds: None, average: false, repeats, samples: None }
    }

    setters! { own;
        /// Of all random draws.
        seed(seed: u64) { own.session.seed = seed }
        /// The results are the same on any number.
        threads(threads: usize) { own.threads = threads }
        /// Hears of progress and warnings, and can cancel the run.
        ///
        /// ```
        /// use planfit::{Model, Observer, Options, Trials};
        ///
        /// struct Impatient;
        /// impl Observer for Impatient {
        ///     fn is_cancelled(&self) -> bool { true }
        /// }
        /// let trials = Trials::from_rows(["board", "move"], [["x.../..../..../....", "b2"]])?;
        /// let options = Options::new().observer(std::sync::Arc::new(Impatient));
        /// assert!(planfit::fit(&trials, &Model::named("main")?, &options).is_err_and(|error| error.is_cancelled()));
        /// # Ok::<(), planfit::Error>(())
        /// ```
        observer(observer: Arc<dyn Observer>) { own.session.observer = observer }
        /// Keeps the jobs and the tables in this folder, so that the same call resumes.
        out(folder: impl Into<PathBuf>) {
            own.session.storage = Some(Storage { folder: Some(folder.into()), ..Storage::default() })
        }
        /// How much work each fit or row of metrics gets.
        effort(effort: Effort) { own.fit.effort = effort }
        /// What a fit assumes before it sees the moves.
        prior(prior: Prior) { own.fit.prior = prior }
        /// How a fit searches.
        optimizer(optimizer: Optimizer) { own.fit.optimizer = Some(optimizer) }
        /// Holds one parameter fixed in a fit.
        set(name: &str, value: f64) { own.fit.set.push(Setting { name: name.into(), value }) }
        /// The columns that get one fit for each combination; none for one pooled fit.
        by(columns: &[&str]) { own.by = Some(columns.iter().map(|&name| name.into()).collect()) }
        /// How many folds a cross-validation draws, if the log has none.
        folds(folds: u32) { own.folds = Some(folds) }
        /// Where several rows of parameters apply to a trial, averages their predictions.
        average(average: bool) { own.average = average }
        /// The precision of a likelihood: its error is about 1 / sqrt(repeats x moves).
        repeats(repeats: u32) { own.repeats = repeats }
        /// Searches behind each predicted position.
        samples(samples: u32) { own.samples = Some(samples) }
    }

    /// A stage takes every thread of its pool, so each call has its own.
    pub(crate) fn run<T: Send>(
        &self,
        work: impl FnOnce(&Session) -> anyhow::Result<Outcome<Finished<T>>> + Send,
    ) -> Result<Finished<T>, Error> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads).build().map_err(Error::new)?;
        match pool.install(|| work(&self.session)).map_err(Error::new)? {
            Outcome::Done(run) => run.record.check().map(|()| run).map_err(Error::new),
            Outcome::Paused(_) => unreachable!("only the command line runs shards"),
        }
    }
}

impl Default for Options {
    fn default() -> Self {
        Self::new()
    }
}
