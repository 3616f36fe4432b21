//! A measure of a group, with its interval from resampling people.

use data::frame::{Frame, OrBlank};
use stats::{Bootstrap, Interval, known, mean};

pub(super) const ENTROPY: &str = "entropy";
pub const ENOUGH_FOR_ENTROPY: usize = 20;

data::columns! {
    /// A blank board or group is all of them. `n` counts attempts, or for entropies and controls placements.
    pub struct Summary { measure: String, board: String, group: String, n: OrBlank<usize>, estimate: f64, lo: f64, hi: f64 }
}

impl Summary {
    /// Without an interval.
    pub(super) fn new(measure: &str, board: &str, group: &str, n: usize, estimate: f64) -> Self {
        let [measure, board, group] = [measure, board, group].map(String::from);
        Self { measure, board, group, n: OrBlank(Some(n)), estimate, lo: f64::NAN, hi: f64::NAN }
    }

    /// Whether this is an entropy of so few placements that it must come out far too low.
    pub fn is_thin_entropy(&self) -> bool {
        let is_few = self.n.0.is_some_and(|n| n < ENOUGH_FOR_ENTROPY);
        self.measure.starts_with(ENTROPY) && !self.board.is_empty() && is_few
    }

    pub fn interval(&self) -> Interval {
        Interval::new(self.estimate, [self.lo, self.hi])
    }
}

/// Every estimate that the data allow. `statistics` must give the same list for any attempts.
pub(super) fn with_intervals<T: Sync>(
    people: &[Vec<T>],
    bootstrap: Bootstrap,
    statistics: impl Fn(&[&T]) -> Vec<Summary> + Sync,
) -> Frame<Summary> {
    let draws = bootstrap.draws(people, |drawn| {
        let statistics = statistics(&Vec::from_iter(drawn.iter().copied().flatten()));
        Vec::from_iter(statistics.iter().map(|statistic| statistic.estimate))
    });
    let with_interval = |(index, row): (usize, Summary)| {
        let own = known(draws.iter().map(|draw| draw[index]).filter(|_| row.n.0 > Some(1)));
        // Repeats make every resample less varied than the sample, which would drag the interval down.
        let shift = row.estimate - mean(&own);
        let centred =
            |&draw: &f64| if row.measure.starts_with(ENTROPY) { (draw + shift).max(0.0) } else { draw };
        let Interval { low: lo, high: hi, .. } = Interval::of_draws(row.estimate, own.iter().map(centred));
        Summary { lo, hi, ..row }
    };
    let statistics = statistics(&Vec::from_iter(people.iter().flatten())).into_iter().enumerate();
    statistics.filter(|(_, row)| row.n.0 > Some(0)).map(with_interval).collect()
}
