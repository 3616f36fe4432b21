//! A number with its uncertainty, as a standard error or as an interval. What is not known is NaN.

use crate::{group_by, known, mean, quantiles, standard_error};
use serde::{Deserialize, Serialize};
use statrs::distribution::{ContinuousCDF, StudentsT};

/// The reach of a central normal interval, in standard deviations.
pub const Z_90: f64 = 1.644_853_626_951_472_2;
pub const Z_95: f64 = 1.959964;

/// A value and its standard error.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    /// The estimate itself.
    #[serde(rename = "mean")]
    pub value: f64,
    /// Its standard error.
    #[serde(rename = "error")]
    pub se: f64,
}

impl Estimate {
    /// Of the known values.
    pub fn mean(values: impl IntoIterator<Item = f64>) -> Self {
        let values = known(values);
        Self { value: mean(&values), se: standard_error(&values) }
    }

    /// The mean over units, with its error across the people whose units they are, and their number.
    pub fn across_people<'a>(units: impl IntoIterator<Item = (&'a str, f64)>) -> (Self, usize) {
        let units: Vec<_> = units.into_iter().filter(|(_, value)| !value.is_nan()).collect();
        let people = group_by(&units, |(person, _)| *person);
        let own = people.iter().map(|(_, own)| Self::mean(own.iter().map(|(_, value)| *value)).value);
        (Self { se: Self::mean(own).se, ..Self::mean(units.iter().map(|(_, value)| *value)) }, people.len())
    }

    /// The mean of one value from each of several ordered strata. Its error comes from the differences
    /// between neighbours.
    pub fn of_strata(values: impl IntoIterator<Item = f64>) -> Self {
        let values = Vec::from_iter(values);
        let halves: Vec<f64> = values.windows(2).map(|pair| (pair[1] - pair[0]).powi(2) / 2.0).collect();
        Self { value: mean(&values), se: (mean(&halves) / values.len() as f64).sqrt() }
    }

    /// So many standard errors to each side.
    pub fn within(self, errors: f64) -> Interval {
        Interval::around(self.value, errors * self.se)
    }

    /// 95%, by Student's t.
    pub fn t_interval(self, degrees_of_freedom: f64) -> Interval {
        self.within(StudentsT::new(0.0, 1.0, degrees_of_freedom).map_or(f64::NAN, |t| t.inverse_cdf(0.975)))
    }
}

/// A value and the ends of its interval.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Interval {
    /// The estimate itself.
    #[serde(rename = "estimate")]
    pub value: f64,
    /// The lower end.
    #[serde(rename = "lo")]
    pub low: f64,
    /// The upper end.
    #[serde(rename = "hi")]
    pub high: f64,
}

impl Interval {
    pub fn new(value: f64, [low, high]: [f64; 2]) -> Self {
        Self { value, low, high }
    }

    pub fn around(value: f64, reach: f64) -> Self {
        Self { value, low: value - reach, high: value + reach }
    }

    /// With the central 95% of the known draws. Both ends are draws.
    pub fn of_draws(value: f64, draws: impl IntoIterator<Item = f64>) -> Self {
        let draws = known(draws);
        let tail = (draws.len() / 40) as f64 / (draws.len().max(2) - 1) as f64;
        Self::new(value, quantiles(draws, [tail, 1.0 - tail]))
    }

    /// 95%, by Fisher's transformation.
    pub fn of_correlation(correlation: f64, pairs: usize) -> Self {
        let reach = if pairs > 3 { Z_95 / (pairs as f64 - 3.0).sqrt() } else { f64::NAN };
        Self {
            value: correlation,
            ..Self::around(correlation.clamp(-1.0, 1.0).atanh(), reach).map(f64::tanh)
        }
    }

    /// 95%, by Wilson's method.
    pub fn of_share(hits: f64, count: f64) -> Self {
        let reach = Z_95 * (hits * (count - hits) / count + Z_95 * Z_95 / 4.0).sqrt();
        let end =
            |side: f64| ((hits + Z_95 * Z_95 / 2.0 + side * reach) / (count + Z_95 * Z_95)).clamp(0.0, 1.0);
        Self::new(hits / count, [-1.0, 1.0].map(end))
    }

    /// This share minus an independent one, by Newcombe's method.
    pub fn minus(self, other: Self) -> Self {
        let value = self.value - other.value;
        let below = (self.value - self.low).hypot(other.high - other.value);
        Self::new(value, [value - below, value + (self.high - self.value).hypot(other.value - other.low)])
    }

    pub fn map(self, change: impl Fn(f64) -> f64) -> Self {
        Self { value: change(self.value), low: change(self.low), high: change(self.high) }
    }

    pub fn numbers(self) -> [f64; 3] {
        [self.value, self.low, self.high]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn worked_examples() {
        let ends = |interval: Interval| [interval.low, interval.high].map(|end| format!("{end:.3}"));
        assert_eq!(ends(Interval::of_share(2.0, 10.0)), ["0.057", "0.510"]);
        assert_eq!(ends(Estimate::mean([1.0, 2.0, 3.0]).t_interval(2.0)), ["-0.484", "4.484"]);
        assert_eq!(quantiles([4.0, f64::NAN, 1.0, 2.0, 3.0], [0.25, 0.5, 0.75]), [1.75, 2.5, 3.25]);
    }

    #[test]
    fn two_sessions_of_one_person_are_not_two_people() {
        let (mean, people) = Estimate::across_people([("ann", 1.0), ("ann", 3.0), ("bob", 8.0)]);
        assert_eq!((mean.value, mean.se, people), (4.0, 3.0, 2));
    }

    #[test]
    fn intervals_are_those_of_the_textbook_examples() {
        let rounded = |number: f64| (number * 1e4).round() / 1e4;
        let difference = Interval::of_share(56.0, 70.0).minus(Interval::of_share(48.0, 80.0)).numbers();
        assert_eq!(difference.map(rounded), [0.2, 0.0524, 0.3339]);
        assert_eq!(Interval::of_correlation(0.5, 28).numbers().map(rounded), [0.5, 0.156, 0.7358]);
    }
}
