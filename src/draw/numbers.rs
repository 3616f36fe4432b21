//! Summaries of values with gaps, and numbers for people.

use super::plot::Estimate;
use statrs::distribution::{ContinuousCDF, StudentsT};
use stats::{mean, standard_error};
use std::collections::BTreeMap;

/// Three significant digits or more, and blank for NaN.
pub fn brief(value: f64) -> String {
    let text = match value.abs() {
        size if size.is_nan() => String::new(),
        0.0 => "0".into(),
        size @ 1e-4..1e9 => format!("{value:.*}", (2.0 - size.log10().floor()).max(0.0) as usize),
        _ => format!("{value:.2e}"),
    };
    text.replace('-', "−")
}

/// A stored 0 is a p-value too small to compute.
pub fn p_value(p: f64) -> String {
    if p == 0.0 { "< 1e−15".into() } else { brief(p) }
}

pub fn fixed(value: f64, decimals: usize) -> String {
    if value.is_nan() { String::new() } else { format!("{value:.decimals$}").replace('-', "−") }
}

/// Such as "5,482 moves".
pub fn counted(count: usize, noun: &str) -> String {
    let mut digits = count.to_string();
    for at in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(at, ',');
    }
    format!("{digits} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Such as "a, b and c".
pub fn listed(items: &[impl AsRef<str>]) -> String {
    let items: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    match &items[..] {
        [most @ .., last] if !most.is_empty() => format!("{} and {last}", most.join(", ")),
        _ => items.concat(),
    }
}

pub fn known(values: impl IntoIterator<Item = f64>) -> Vec<f64> {
    values.into_iter().filter(|value| !value.is_nan()).collect()
}

/// The lower quartile, the median and the upper quartile, as R and NumPy interpolate them.
pub fn quartiles(values: impl IntoIterator<Item = f64>) -> [f64; 3] {
    let mut values = known(values);
    values.sort_by(f64::total_cmp);
    [0.25, 0.5, 0.75].map(|share| {
        let Some(last) = values.len().checked_sub(1) else { return f64::NAN };
        let place = share * last as f64;
        let (below, above) = (values[place.floor() as usize], values[place.ceil() as usize]);
        below + place.fract() * (above - below)
    })
}

/// A mean and its standard error, which is NaN for one value.
#[derive(Clone, Copy, Debug)]
pub struct Mean {
    pub value: f64,
    pub error: f64,
    pub count: usize,
}

impl Mean {
    pub fn of(values: impl IntoIterator<Item = f64>) -> Self {
        let values = known(values);
        Self { value: mean(&values), error: standard_error(&values), count: values.len() }
    }

    /// As in `summary.csv`: the mean over units, and its error across the people whose units they are.
    pub fn across_people<'a>(units: impl IntoIterator<Item = (&'a str, f64)>) -> Self {
        let units: Vec<_> = units.into_iter().filter(|(_, value)| !value.is_nan()).collect();
        let people = Self::of(by_key(units.iter().copied()).into_values().map(|own| mean(&own)));
        Self { value: Self::of(units.iter().map(|(_, value)| *value)).value, ..people }
    }

    pub fn with_error(self) -> Estimate {
        Estimate::around(self.value, self.error)
    }

    /// With its 95% confidence interval.
    pub fn with_interval(self) -> Estimate {
        let t = StudentsT::new(0.0, 1.0, self.count as f64 - 1.0).map_or(f64::NAN, |t| t.inverse_cdf(0.975));
        Estimate::around(self.value, t * self.error)
    }
}

pub fn by_key<K: Ord, V>(pairs: impl IntoIterator<Item = (K, V)>) -> BTreeMap<K, Vec<V>> {
    let mut groups: BTreeMap<K, Vec<V>> = BTreeMap::new();
    pairs.into_iter().for_each(|(key, value)| groups.entry(key).or_default().push(value));
    groups
}

/// The mean and its standard error at each whole x that has a value.
pub fn mean_curve(points: impl IntoIterator<Item = (usize, f64)>) -> Vec<(f64, Estimate)> {
    let groups = by_key(points.into_iter().filter(|(_, value)| !value.is_nan()));
    groups.into_iter().map(|(x, values)| (x as f64, Mean::of(values).with_error())).collect()
}

/// A share with its 95% Wilson interval.
pub fn share(hits: f64, count: f64) -> Estimate {
    let [value, low, high] = stats::share_interval(hits, count);
    Estimate { value, low, high }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn worked_examples() {
        assert_eq!(quartiles([4.0, f64::NAN, 1.0, 2.0, 3.0]), [1.75, 2.5, 3.25]);
        assert_eq!(
            [1, 999, 1234567].map(|count| counted(count, "move")),
            ["1 move", "999 moves", "1,234,567 moves"]
        );
        assert_eq!([-0.012345, 1234.6, 1e-7].map(brief), ["−0.0123", "1235", "1.00e−7"]);
        let ends = |estimate: Estimate| [estimate.low, estimate.high].map(|end| fixed(end, 3));
        assert_eq!(ends(share(2.0, 10.0)), ["0.057", "0.510"]);
        assert_eq!(ends(Mean::of([1.0, 2.0, 3.0]).with_interval()), ["−0.484", "4.484"]);
    }

    #[test]
    fn two_sessions_of_one_person_are_not_two_people() {
        let mean = Mean::across_people([("ann", 1.0), ("ann", 3.0), ("bob", 8.0)]);
        assert_eq!((mean.value, mean.error, mean.count), (4.0, 3.0, 2));
    }
}
