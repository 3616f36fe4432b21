//! Progress and time left: a bar on a terminal, and now and then a plain line in a log.

use super::tell;
use indicatif::{ProgressBar, ProgressStyle};
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

/// A stage's work is cut into this many steps.
const STEPS: u64 = 1 << 48;
const TICK: Duration = Duration::from_millis(250);
/// A log gets its first estimate after this long, and later ones ever more seldom.
const FIRST_LINE: Duration = Duration::from_secs(5);
const LONGEST_SILENCE: Duration = Duration::from_secs(600);

/// The progress of the jobs that this process has to do in one stage.
pub struct Progress {
    jobs: usize,
    total_cost: f64,
    jobs_done: AtomicUsize,
    steps_done: AtomicU64,
    bar: ProgressBar,
    quiet: bool,
}

/// Lets a job say how far it is.
pub struct JobProgress<'stage> {
    stage: &'stage Progress,
    steps: f64,
    steps_done: AtomicU64,
}

impl JobProgress<'_> {
    /// Reports the fraction of this job that is done. Progress never goes back.
    pub fn set(&self, fraction: f64) {
        let now = (fraction.clamp(0.0, 1.0) * self.steps) as u64;
        let before = self.steps_done.fetch_max(now, Relaxed);
        self.stage.steps_done.fetch_add(now.saturating_sub(before), Relaxed);
    }

    pub(super) fn finish(self) {
        self.set(1.0);
        self.stage.jobs_done.fetch_add(1, Relaxed);
    }
}

impl Progress {
    pub fn new(costs: impl ExactSizeIterator<Item = u64>, quiet: bool) -> Self {
        let style = ProgressStyle::with_template("{bar:20} {wide_msg}").expect("the template is valid");
        Self {
            jobs: costs.len(),
            total_cost: costs.map(|cost| cost.max(1) as f64).sum(),
            jobs_done: AtomicUsize::new(0),
            steps_done: AtomicU64::new(0),
            bar: if quiet { ProgressBar::hidden() } else { ProgressBar::new(STEPS).with_style(style) },
            quiet,
        }
    }

    pub fn job(&self, cost: u64) -> JobProgress<'_> {
        let steps = cost.max(1) as f64 / self.total_cost * STEPS as f64;
        JobProgress { stage: self, steps, steps_done: AtomicU64::new(0) }
    }

    pub fn warn(&self, text: &str) {
        self.bar.suspend(|| tell(format_args!("warning: {text}")));
    }

    /// Shows progress for as long as `work` runs.
    pub fn show_during<R>(&self, work: impl FnOnce() -> R) -> R {
        std::thread::scope(|scope| {
            let (_running, ended) = mpsc::channel();
            if !self.quiet {
                scope.spawn(move || self.show_until(&ended));
            }
            work()
        })
    }

    fn show_until(&self, ended: &Receiver<()>) {
        let start = Instant::now();
        let mut next_line = FIRST_LINE;
        while ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
            let (elapsed, steps) = (start.elapsed(), self.steps_done.load(Relaxed));
            if !self.bar.is_hidden() {
                self.bar.set_position(steps);
                self.bar.set_message(self.status(elapsed));
            } else if elapsed >= next_line && steps > 0 {
                tell(self.status(elapsed));
                next_line = elapsed + (3 * elapsed).min(LONGEST_SILENCE);
            }
        }
        self.bar.finish_and_clear();
    }

    fn status(&self, elapsed: Duration) -> String {
        let fraction = (self.steps_done.load(Relaxed) as f64 / STEPS as f64).min(1.0);
        let done = format!(
            "{:.0}%, {}/{} jobs",
            (100.0 * fraction).floor(),
            self.jobs_done.load(Relaxed),
            self.jobs
        );
        if fraction == 0.0 {
            return done;
        }
        let total = elapsed.as_secs_f64() / fraction;
        format!("{done}, about {} left of {} in all", roughly(total * (1.0 - fraction)), roughly(total))
    }
}

fn roughly(seconds: f64) -> String {
    match seconds {
        ..100.0 => format!("{seconds:.0} s"),
        100.0..6_000.0 => format!("{:.0} min", seconds / 60.0),
        6_000.0..172_800.0 => format!("{:.1} h", seconds / 3_600.0),
        _ => format!("{:.1} days", seconds / 86_400.0),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn time_left_follows_the_cost_of_the_work_done() {
        let progress = Progress::new([1, 3].into_iter(), true);
        let hour = Duration::from_secs(3_600);
        assert_eq!(progress.status(hour), "0%, 0/2 jobs");
        progress.job(1).finish();
        assert_eq!(progress.status(hour), "25%, 1/2 jobs, about 3.0 h left of 4.0 h in all");
        let second = progress.job(3);
        for fraction in [0.5, 0.1, f64::NAN, -1.0] {
            second.set(fraction);
        }
        assert_eq!(progress.status(hour), "62%, 1/2 jobs, about 36 min left of 96 min in all");
    }
}
