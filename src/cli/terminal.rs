//! Notes, warnings and progress on standard error: a bar on a terminal, and now and then a line in a log.

use indicatif::{ProgressBar, ProgressStyle};
use run::{Observer, Progress};
use std::io::Write;
use std::sync::Mutex;
use std::time::Duration;

/// A log gets its first estimate after this long, and later ones ever more seldom.
const FIRST_LINE: Duration = Duration::from_secs(5);
const LONGEST_SILENCE: Duration = Duration::from_secs(600);
const STEPS: u64 = 1000;

/// A log on a full disk or a closed terminal must not end a run.
pub fn tell(text: impl std::fmt::Display) {
    let _ = std::io::stderr().write_all(format!("{text}\n").as_bytes());
}

pub struct Terminal {
    quiet: bool,
    /// During a stage: its bar, and when a log gets its next line.
    stage: Mutex<Option<(ProgressBar, Duration)>>,
}

impl Terminal {
    pub fn new(quiet: bool) -> Self {
        Self { quiet, stage: Mutex::default() }
    }

    fn tell(&self, text: &str) {
        match &*self.stage.lock().expect("no holder panics") {
            Some((bar, _)) => bar.suspend(|| tell(text)),
            None => tell(text),
        }
    }
}

impl Observer for Terminal {
    fn note(&self, text: &str) {
        if !self.quiet {
            self.tell(text);
        }
    }

    fn warn(&self, text: &str) {
        self.tell(&format!("warning: {text}"));
    }

    fn progress(&self, progress: Progress) {
        let mut stage = self.stage.lock().expect("no holder panics");
        if self.quiet || progress.is_over {
            return stage.take().into_iter().for_each(|(bar, _)| bar.finish_and_clear());
        }
        let style = || ProgressStyle::with_template("{bar:20} {wide_msg}").expect("the template is valid");
        let (bar, next_line) =
            stage.get_or_insert_with(|| (ProgressBar::new(STEPS).with_style(style()), FIRST_LINE));
        let status = status(progress);
        if !bar.is_hidden() {
            bar.set_position((progress.share * STEPS as f64) as u64);
            bar.set_message(status);
        } else if progress.elapsed >= *next_line && progress.share > 0.0 {
            tell(status);
            *next_line = progress.elapsed + (3 * progress.elapsed).min(LONGEST_SILENCE);
        }
    }
}

pub fn status(progress: Progress) -> String {
    status_at(progress.share, [progress.jobs_done, progress.jobs], progress.elapsed)
}

fn status_at(share: f64, [jobs_done, jobs]: [usize; 2], elapsed: Duration) -> String {
    let done = format!("{:.0}%, {jobs_done}/{jobs} jobs", (100.0 * share).floor());
    if share == 0.0 {
        return done;
    }
    let total = elapsed.as_secs_f64() / share;
    format!("{done}, about {} left of {} in all", roughly(total * (1.0 - share)), roughly(total))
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
    fn time_left_follows_the_share_that_is_done() {
        let hour = Duration::from_secs(3_600);
        assert_eq!(status_at(0.0, [0, 2], hour), "0%, 0/2 jobs");
        assert_eq!(status_at(0.25, [1, 2], hour), "25%, 1/2 jobs, about 3.0 h left of 4.0 h in all");
        assert_eq!(status_at(0.625, [1, 2], hour), "62%, 1/2 jobs, about 36 min left of 96 min in all");
    }
}
