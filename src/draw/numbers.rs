//! Numbers as a page sets them, and summaries for its figures.

pub use data::text::listed;
use serde_json::Value;
use stats::{Estimate, Interval};
use std::collections::BTreeMap;

/// Three significant digits or more.
pub fn brief(value: f64) -> String {
    data::text::significant(value, 3).replace('-', "−")
}

/// A stored 0 is a p-value too small to compute.
pub fn p_value(p: f64) -> String {
    if p == 0.0 { "< 1e−15".into() } else { brief(p) }
}

pub fn fixed(value: f64, decimals: usize) -> String {
    data::text::fixed(value, decimals).replace('-', "−")
}

/// Such as "5,482 moves".
pub fn counted(count: usize, noun: &str) -> String {
    let mut text = data::text::counted(count, noun);
    (1..count.to_string().len()).rev().skip(2).step_by(3).for_each(|at| text.insert(at, ','));
    text
}

/// A setting as it stands in a sentence.
pub fn shown(setting: &Value) -> String {
    match setting {
        Value::String(text) => text.clone(),
        Value::Array(items) => listed(&items.iter().map(shown).collect::<Vec<_>>()),
        Value::Number(number) if number.is_f64() => number.as_f64().unwrap_or_default().to_string(),
        _ => setting.to_string(),
    }
}

pub fn by_key<K: Ord, V>(pairs: impl IntoIterator<Item = (K, V)>) -> BTreeMap<K, Vec<V>> {
    let mut groups: BTreeMap<K, Vec<V>> = BTreeMap::new();
    pairs.into_iter().for_each(|(key, value)| groups.entry(key).or_default().push(value));
    groups
}

/// The mean and its standard error at each whole x that has a value.
pub fn mean_curve(points: impl IntoIterator<Item = (usize, f64)>) -> Vec<(f64, Interval)> {
    let groups = by_key(points.into_iter().filter(|(_, value)| !value.is_nan()));
    groups.into_iter().map(|(x, values)| (x as f64, Estimate::mean(values).within(1.0))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn worked_examples() {
        let counts = [1, 999, 1234567].map(|count| counted(count, "move"));
        assert_eq!(counts, ["1 move", "999 moves", "1,234,567 moves"]);
        assert_eq!([-0.012345, 1234.6, 1e-7].map(brief), ["−0.0123", "1235", "1.00e−7"]);
    }
}
