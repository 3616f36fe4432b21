//! A fit's estimate lies between the truth and the prior. So differences between estimates are too small, by the share
//! that the fits call their shrinkage.

use super::scale::TestScale;
use super::sources::{Series, Sources};
use stats::{mean, root};
use std::collections::BTreeSet;

/// A smaller share is too uncertain to divide by.
pub const LEAST_SHARE: f64 = 0.1;

pub struct Shrinkage {
    /// The mean share of an estimate that comes from the moves.
    pub share: f64,
    /// The mean of the prior, and each unit's number of moves.
    by_size: Option<(f64, Series)>,
}

impl Sources<'_> {
    /// A column that describes a metric, where it is known for all the `units`. It keeps its own scale.
    pub(super) fn beside(&self, column: &str, keys: &[String], units: &Series) -> Option<Series> {
        let series =
            Sources { scale: TestScale::Raw, ..*self }.series(column, keys, &mut BTreeSet::new()).ok();
        series.filter(|own| units.keys().all(|unit| own.contains_key(unit)))
    }
}

impl Shrinkage {
    /// `None` unless all the `values` are posterior estimates that state it.
    pub fn of(sources: &Sources, metric: &str, keys: &[String], values: &Series) -> Option<Self> {
        let of_units =
            |series: Series| Series::from_iter(values.keys().map(|unit| (unit.clone(), series[unit])));
        let beside = |column: &str| sources.beside(column, keys, values).map(of_units);
        let average = |series: Series| mean(&Vec::from_iter(series.into_values()));
        let share = average(beside(&format!("{metric}_shrinkage"))?);
        let prior = beside(&format!("{metric}_prior")).map(average);
        let prior = prior.map(|own| sources.scale.of(metric).map_or(own, |scale| scale.coordinate(own)));
        Some(Self { share, by_size: prior.zip(beside("n_trials")) })
    }

    /// Values whose means are those of the true ones. A fit to fewer moves is drawn further towards the prior, which
    /// would pass for an effect where conditions differ in their moves.
    pub fn undone(&self, values: &Series) -> Series {
        let share = self.share.clamp(LEAST_SHARE, 0.999);
        let Some((prior, moves)) = &self.by_size else {
            let middle = mean(&Vec::from_iter(values.values().copied()));
            return values
                .iter()
                .map(|(unit, value)| (unit.clone(), middle + (value - middle) / share))
                .collect();
        };
        let of = |moves: f64, log_half: f64| moves / (moves + log_half.exp());
        let excess = |log_half| mean(&Vec::from_iter(moves.values().map(|&own| of(own, log_half)))) - share;
        let log_half = root(excess, -10.0, 20.0);
        let undo = |(unit, value): (&Vec<String>, &f64)| {
            (unit.clone(), prior + (value - prior) / of(moves[unit], log_half).max(LEAST_SHARE / 2.0))
        };
        values.iter().map(undo).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_people_with_unequal_logs_come_out_equal() {
        let series =
            |numbers: [f64; 2]| Series::from_iter([0, 1].map(|at| (vec![at.to_string()], numbers[at])));
        // Both are truly at 3, and the prior, at 1, is worth 100 moves.
        let shrinkage = Shrinkage { share: 0.625, by_size: Some((1.0, series([100.0, 300.0]))) };
        assert!(shrinkage.undone(&series([2.0, 2.5])).values().all(|own| (own - 3.0).abs() < 1e-6));
    }
}
