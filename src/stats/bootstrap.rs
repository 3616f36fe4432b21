//! 95% percentile intervals, from resampling with replacement.

use crate::{Interval, Seed, mean};
use rand::RngExt;
use rayon::prelude::*;

#[derive(Clone, Copy)]
pub struct Bootstrap {
    pub resamples: u32,
    pub seed: Seed,
}

impl Bootstrap {
    /// The statistic of each resample. A single item has none, since it shows no spread.
    pub fn draws<T: Sync, R: Send>(self, items: &[T], statistic: impl Fn(&[&T]) -> R + Sync) -> Vec<R> {
        let resample = |index: u32| {
            let mut random = self.seed.nth(index.into()).stream();
            let drawn: Vec<&T> = items.iter().map(|_| &items[random.random_range(0..items.len())]).collect();
            statistic(&drawn)
        };
        (0..if items.len() > 1 { self.resamples } else { 0 }).into_par_iter().map(resample).collect()
    }

    pub fn mean(self, values: &[f64]) -> Interval {
        let of_resample = |drawn: &[&f64]| drawn.iter().copied().sum::<f64>() / drawn.len() as f64;
        Interval::of_draws(mean(values), self.draws(values, of_resample))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::standard_error;

    #[test]
    fn the_interval_of_a_mean_spans_about_two_standard_errors_each_way() {
        let values: Vec<f64> = (0..200).map(f64::from).collect();
        let bootstrap = Bootstrap { resamples: 4000, seed: Seed::new(1) };
        let Interval { value: estimate, low: lo, high: hi } = bootstrap.mean(&values);
        for reach in [estimate - lo, hi - estimate] {
            assert!((reach / standard_error(&values) - 1.96).abs() < 0.12, "{lo} to {hi}");
        }
        assert!(bootstrap.mean(&[1.0]).low.is_nan());
    }
}
