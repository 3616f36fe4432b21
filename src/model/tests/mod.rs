//! Holds the two versions of the search to each other, and to the authors' program.

mod reference;
mod twins;

use crate::game::Square;
use statrs::distribution::{ChiSquared, ContinuousCDF};
use std::collections::BTreeMap;

type Counts = BTreeMap<Square, f64>;

/// A two-sample chi-square test, pooled over positions.
#[derive(Default)]
struct Homogeneity {
    statistic: f64,
    freedom: f64,
}

impl Homogeneity {
    fn add(&mut self, first: &Counts, second: &Counts) {
        let count = |counts: &Counts, square| counts.get(square).copied().unwrap_or(0.0);
        let squares: std::collections::BTreeSet<_> = first.keys().chain(second.keys()).collect();
        // Rare moves share a cell, so that the statistic keeps its distribution.
        let (mut cells, rare): (Vec<_>, Vec<_>) = squares
            .into_iter()
            .map(|square| (count(first, square), count(second, square)))
            .partition(|(a, b)| a + b >= 10.0);
        cells.extend(rare.into_iter().reduce(|sum, cell| (sum.0 + cell.0, sum.1 + cell.1)));
        let ratio = (second.values().sum::<f64>() / first.values().sum::<f64>()).sqrt();
        self.statistic += cells.iter().map(|(a, b)| (a * ratio - b / ratio).powi(2) / (a + b)).sum::<f64>();
        self.freedom += cells.len() as f64 - 1.0;
    }

    fn p_value(&self) -> f64 {
        ChiSquared::new(self.freedom).unwrap().sf(self.statistic)
    }
}
