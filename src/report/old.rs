//! What the sections that still read files use.
#![allow(dead_code)]
use stats::Interval;
pub fn quartiles(values: impl IntoIterator<Item = f64>) -> [f64; 3] {
    stats::quantiles(values, [0.25, 0.5, 0.75])
}
pub use stats::known;
#[derive(Clone, Copy, Debug)]
pub struct Mean {
    pub value: f64,
    pub error: f64,
    pub count: usize,
}
impl Mean {
    pub fn of(values: impl IntoIterator<Item = f64>) -> Self {
        let values = known(values);
        Self { value: stats::mean(&values), error: stats::standard_error(&values), count: values.len() }
    }
    pub fn across_people<'a>(units: impl IntoIterator<Item = (&'a str, f64)>) -> Self {
        let (mean, count) = stats::Estimate::across_people(units);
        Self { value: mean.value, error: mean.se, count }
    }
    pub fn with_error(self) -> Interval {
        Interval::around(self.value, self.error)
    }
    pub fn with_interval(self) -> Interval {
        stats::Estimate { value: self.value, se: self.error }.t_interval(self.count as f64 - 1.0)
    }
}
pub fn share(hits: f64, count: f64) -> Interval {
    Interval::of_share(hits, count)
}
