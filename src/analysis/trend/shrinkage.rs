//! A fit's estimate lies between the truth and the prior. So differences between estimates are too small, by the share
//! that the fits call their shrinkage.

use super::scale::TestScale;
use super::sources::{Series, Sources};
use super::testing::Effect;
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

/// Fits show less of a difference in depth than they state where people stand at a bound, or differ in one parameter alone.
/// In simulated studies it was about half. So the interval allows for the share to be off by this much of itself.
const DOUBT_OF_DEPTHS_SHARE: f64 = 2.0 / 3.0;

pub(super) fn has_doubtful_share(metric: &str, share: Option<f64>) -> bool {
    share.is_some() && TestScale::metric_in(metric) == "planning_depth"
}

/// Fieller's interval for an effect that was divided by a doubtful share. It holds 0 just when the given one does.
pub(super) fn with_doubtful_share(effect: Effect) -> Effect {
    let (estimate, reach, doubt) = (effect.estimate, effect.high - effect.estimate, DOUBT_OF_DEPTHS_SHARE);
    let rest = 1.0 - doubt * doubt;
    let root = (doubt * estimate).hypot(rest.sqrt() * reach);
    Effect { low: (estimate - root) / rest, high: (estimate + root) / rest, ..effect }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_doubtful_share_changes_the_size_of_an_effect_but_not_its_test() {
        let ends = |estimate: f64, reach: f64| {
            let own = with_doubtful_share(Effect {
                estimate,
                se: 1.0,
                low: estimate - reach,
                high: estimate + reach,
            });
            [own.low, own.high].map(|end| (end * 1e6).round() / 1e6)
        };
        assert_eq!(ends(1.0, 0.0), [0.6, 3.0]);
        assert_eq!(ends(-1.0, 1.0), [-3.6, 0.0]);
    }

    #[test]
    fn equal_people_with_unequal_logs_come_out_equal() {
        let series =
            |numbers: [f64; 2]| Series::from_iter([0, 1].map(|at| (vec![at.to_string()], numbers[at])));
        // Both are truly at 3, and the prior, at 1, is worth 100 moves.
        let shrinkage = Shrinkage { share: 0.625, by_size: Some((1.0, series([100.0, 300.0]))) };
        assert!(shrinkage.undone(&series([2.0, 2.5])).values().all(|own| (own - 3.0).abs() < 1e-6));
    }
}
