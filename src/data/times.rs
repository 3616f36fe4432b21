//! Response times, which the same layouts hold in milliseconds or in seconds.

use super::cell::{Decimals, is_grouped};
use super::error::{Fault, refuse};
use super::log::Trial;

/// No person's median time for a move is over a minute, or under a fifth of a second.
const MOST_SECONDS: f64 = 60.0;
const LEAST_MILLISECONDS: f64 = 200.0;

crate::choice! {
    pub enum TimeUnit {
        Milliseconds = "ms" | "milliseconds",
        Seconds = "s" | "seconds",
    }
}

impl TimeUnit {
    pub(super) fn spelled_out(self) -> &'static str {
        if self == Self::Seconds { "seconds" } else { "milliseconds" }
    }

    /// The unit that a median time speaks for.
    pub(super) fn suggested_by(median: f64) -> Option<Self> {
        match median {
            ..=MOST_SECONDS => Some(Self::Seconds),
            LEAST_MILLISECONDS.. => Some(Self::Milliseconds),
            _ => None,
        }
    }

    pub(super) fn in_milliseconds(self, time: f64) -> f64 {
        // Rounding to a nanosecond makes 7.223 s exactly 7223 ms.
        if self == Self::Seconds { (time * 1e9).round() / 1e6 } else { time }
    }
}

/// Zeros are left out: computer opponents have them.
pub fn median_time<'a>(trials: impl IntoIterator<Item = &'a Trial>) -> Option<f64> {
    let mut times: Vec<f64> =
        trials.into_iter().filter_map(|trial| trial.rt_ms).filter(|&time| time > 0.0).collect();
    let middle = times.len().checked_sub(1)? / 2;
    Some(*times.select_nth_unstable_by(middle, f64::total_cmp).1)
}

/// Reads a column of times, and watches for `7.223` that means 7223.
#[derive(Default)]
pub struct TimeColumn {
    grouped: bool,
    bare_hundreds: bool,
    never_grouped: bool,
}

impl TimeColumn {
    pub fn parse(&mut self, text: &str, decimals: Decimals) -> Result<Option<f64>, Fault> {
        let Some(time) = decimals.number(text, "the response time")? else { return Ok(None) };
        if time >= 1e15 {
            refuse!("the response time is {time:?}; leave the cell empty if it is unknown");
        }
        if time < 0.0 {
            return Ok(Some(time));
        }
        if is_grouped(text) {
            self.grouped = true;
        } else if time >= 1000.0 || text.contains(['.', ',']) {
            self.never_grouped = true;
        } else if time >= 100.0 {
            self.bare_hundreds = true;
        }
        Ok(Some(time))
    }

    pub fn has_thousands_separators(&self, named_unit: Option<TimeUnit>) -> bool {
        let looks_like_milliseconds = self.bare_hundreds || named_unit == Some(TimeUnit::Milliseconds);
        self.grouped && !self.never_grouped && looks_like_milliseconds
    }
}
