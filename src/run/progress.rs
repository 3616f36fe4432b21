//! What a caller hears of the work, and how it stops it.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

/// Hears of a run, from any thread, and can cancel it. Every method does nothing unless you write it.
pub trait Observer: Send + Sync {
    /// What is being done.
    fn note(&self, _text: &str) {}

    /// A reason to doubt the input or a result.
    fn warn(&self, _text: &str) {}

    /// Called four times a second during a stage of the work, and once more at its end.
    fn progress(&self, _progress: Progress) {}

    /// Asked before each job and whenever one makes progress, so it should be quick.
    fn is_cancelled(&self) -> bool {
        false
    }
}

impl Observer for () {}

/// How far one stage of a run is.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// Of the work, from 0 to 1.
    pub share: f64,
    /// The jobs of this stage that have ended.
    pub jobs_done: usize,
    /// All that it had to do.
    pub jobs: usize,
    /// Since the stage began.
    pub elapsed: Duration,
    /// Whether this is the stage's last report.
    pub is_over: bool,
}

#[derive(Debug, thiserror::Error)]
#[error("the run was cancelled")]
pub struct Cancelled;

/// A stage's work is cut into this many steps.
const STEPS: f64 = (1u64 << 48) as f64;
const TICK: Duration = Duration::from_millis(250);

/// The progress of the jobs that this process has to do in one stage.
pub struct Meter<'a> {
    observer: &'a dyn Observer,
    jobs: usize,
    total_cost: f64,
    jobs_done: AtomicUsize,
    steps_done: AtomicU64,
}

/// Lets a job say how far it is.
pub struct JobProgress<'a> {
    stage: &'a Meter<'a>,
    steps: f64,
    steps_done: AtomicU64,
}

impl JobProgress<'_> {
    /// Reports the share of this job that is done, which never goes back. If the run has been cancelled,
    /// the job ends here: it unwinds to the executor, so that no numerical code needs to know.
    pub fn set(&self, share: f64) {
        if cfg!(panic = "unwind") && self.stage.observer.is_cancelled() {
            std::panic::resume_unwind(Box::new(Cancelled));
        }
        self.advance(share);
    }

    fn advance(&self, share: f64) {
        let now = (share.clamp(0.0, 1.0) * self.steps) as u64;
        let before = self.steps_done.fetch_max(now, Relaxed);
        self.stage.steps_done.fetch_add(now.saturating_sub(before), Relaxed);
    }

    pub(crate) fn finish(self) {
        self.advance(1.0);
        self.stage.jobs_done.fetch_add(1, Relaxed);
    }
}

impl<'a> Meter<'a> {
    pub fn new(costs: &[u64], observer: &'a dyn Observer) -> Self {
        let total_cost = costs.iter().map(|&cost| cost.max(1) as f64).sum();
        Self { observer, jobs: costs.len(), total_cost, jobs_done: 0.into(), steps_done: 0.into() }
    }

    pub fn job(&self, cost: u64) -> JobProgress<'_> {
        JobProgress { stage: self, steps: cost.max(1) as f64 / self.total_cost * STEPS, steps_done: 0.into() }
    }

    /// Tells the observer for as long as `work` runs.
    pub fn report_during<R>(&self, work: impl FnOnce() -> R) -> R {
        let (start, jobs) = (Instant::now(), self.jobs);
        std::thread::scope(|scope| {
            let (_running, ended) = mpsc::channel::<()>();
            scope.spawn(move || {
                let mut is_over = false;
                while !is_over {
                    is_over = ended.recv_timeout(TICK) != Err(RecvTimeoutError::Timeout);
                    let share = (self.steps_done.load(Relaxed) as f64 / STEPS).min(1.0);
                    let (jobs_done, elapsed) = (self.jobs_done.load(Relaxed), start.elapsed());
                    self.observer.progress(Progress { share, jobs_done, jobs, elapsed, is_over });
                }
            });
            work()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn progress_follows_the_cost_of_the_work_done_and_never_goes_back() {
        let meter = Meter::new(&[1, 3], &());
        let state = || (meter.steps_done.load(Relaxed) as f64 / STEPS, meter.jobs_done.load(Relaxed));
        meter.job(1).finish();
        assert_eq!(state(), (0.25, 1));
        let second = meter.job(3);
        [0.5, 0.1, f64::NAN, -1.0].into_iter().for_each(|share| second.set(share));
        assert_eq!(state(), (0.625, 1));
    }
}
