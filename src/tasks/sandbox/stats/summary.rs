//! The measures of a group, with intervals from resampling people.

use super::{Cuts, Grouping, Record};
use crate::sandbox::heatmap::View;
use crate::sandbox::puzzle::Puzzle;
use crate::sandbox::values::entropy;
use game::MAX_SQUARES;
use stats::Bootstrap;
use stats::Interval;
use stats::{correlation, mean, ranks};

pub struct Estimate {
    pub measure: &'static str,
    /// `None` for all boards together.
    pub puzzle: Option<usize>,
    pub group: Option<&'static str>,
    /// Attempts, or for an entropy placements.
    pub count: usize,
    pub value: f64,
}

pub struct Study<'a> {
    pub puzzles: &'a [Puzzle],
    /// By board; NaN where it is not known.
    pub complexities: &'a [f64],
    pub grouping: Grouping,
}

impl Estimate {
    /// Whether this is an entropy of so few placements that it must come out far too low.
    pub fn is_thin_entropy(&self) -> bool {
        self.measure == ENTROPY && self.puzzle.is_some() && self.count < ENOUGH_FOR_ENTROPY
    }
}

pub const ENOUGH_FOR_ENTROPY: usize = 20;

type Measure = fn(&Record) -> f64;
const SEARCH_SIZE: Measure = |record| record.attempt.placements.len() as f64;
const SOLVED: Measure = |record| record.solved.map_or(f64::NAN, f64::from);
const ENTROPY: &str = "entropy";

impl Study<'_> {
    /// Every estimate that the data allow.
    pub fn summarise(&self, people: &[Vec<Record>], bootstrap: Bootstrap) -> Vec<(Estimate, Interval)> {
        let draws = bootstrap.draws(people, |drawn| {
            let estimates = self.estimates(&drawn.iter().copied().flatten().collect::<Vec<_>>());
            estimates.iter().map(|estimate| estimate.value).collect::<Vec<f64>>()
        });
        let with_interval = |(index, estimate): (usize, Estimate)| {
            let usable = |value: &f64| estimate.count > 1 && !value.is_nan();
            let own: Vec<f64> = draws.iter().map(|draw| draw[index]).filter(usable).collect();
            // Repeats make every resample less varied than the sample, which would drag the interval down.
            let shift = estimate.value - mean(&own);
            let centred =
                |&value: &f64| if estimate.measure == ENTROPY { (value + shift).max(0.0) } else { value };
            let interval = Interval::of_draws(estimate.value, own.iter().map(centred));
            (estimate, interval)
        };
        let estimates = self.estimates(&people.iter().flatten().collect::<Vec<_>>());
        estimates
            .into_iter()
            .enumerate()
            .filter(|(_, estimate)| estimate.count > 0)
            .map(with_interval)
            .collect()
    }

    /// The same list for any records.
    fn estimates(&self, records: &[&Record]) -> Vec<Estimate> {
        let values = |measure: Measure, keep: &dyn Fn(&Record) -> bool| -> Vec<f64> {
            let kept = records.iter().filter(|record| keep(record));
            kept.map(|record| measure(record)).filter(|value| !value.is_nan()).collect()
        };
        let mut all = Vec::new();
        let mut add = |measure, puzzle, group, values: Vec<f64>, centre: fn(&[f64]) -> f64| {
            all.push(Estimate { measure, puzzle, group, count: values.len(), value: centre(&values) });
        };
        let by_board: [(_, Measure); 3] = [
            ("search_size", SEARCH_SIZE),
            ("shutter_size", |record| record.shutter_size),
            ("solved", SOLVED),
        ];
        for (name, measure) in by_board {
            for puzzle in [None].into_iter().chain((0..self.puzzles.len()).map(Some)) {
                let keep = |record: &Record| puzzle.is_none_or(|puzzle| record.attempt.puzzle == puzzle);
                add(name, puzzle, None, values(measure, &keep), mean);
            }
        }
        for group in Cuts::GROUPS.map(Some) {
            add(
                "solved",
                None,
                group,
                values(SOLVED, &|record| self.grouping.for_success(record) == group),
                mean,
            );
        }
        for group in [None].into_iter().chain(Cuts::GROUPS.map(Some)) {
            let keep = |record: &Record| group.is_none() || self.grouping.for_misses(record) == group;
            add("x_miss_rate", None, group, values(|record| record.chances[0].miss_rate(), &keep), mean);
            add("o_miss_rate", None, group, values(|record| record.chances[1].miss_rate(), &keep), mean);
            add("miss_ratio", None, group, values(|record| record.miss_ratio(), &keep), median);
        }
        all.extend(self.entropies(records));
        all.extend(self.correlations(records));
        all
    }

    /// For each truncated board, and their mean over the boards that were reached both ways.
    fn entropies(&self, records: &[&Record]) -> Vec<Estimate> {
        const CONDITIONS: [&str; 2] = ["full", "truncated"];
        let mut counts = vec![[[0.0; MAX_SQUARES]; 2]; self.puzzles.len()];
        for &(puzzle, view, square) in records.iter().flat_map(|record| &record.at_starts) {
            counts[puzzle][usize::from(view == View::First)][square.index()] += 1.0;
        }
        let estimate = |puzzle, condition: usize, count, value| Estimate {
            measure: ENTROPY,
            puzzle,
            group: Some(CONDITIONS[condition]),
            count,
            value,
        };
        let of_board = |puzzle: usize| {
            [0, 1].map(|condition| {
                let counts = &counts[puzzle][condition];
                estimate(Some(puzzle), condition, counts.iter().sum::<f64>() as usize, entropy(counts))
            })
        };
        let truncated = (0..self.puzzles.len()).filter(|&puzzle| self.puzzles[puzzle].last_moves.is_some());
        let pairs: Vec<[Estimate; 2]> = truncated.map(of_board).collect();
        let means = [0, 1].map(|condition| {
            let whole = pairs.iter().filter(|pair| pair.iter().all(|side| side.count > 0));
            let (counts, values): (Vec<usize>, Vec<f64>) =
                whole.map(|pair| (pair[condition].count, pair[condition].value)).unzip();
            estimate(None, condition, counts.iter().sum(), mean(&values))
        });
        means.into_iter().chain(pairs.into_iter().flatten()).collect()
    }

    fn correlations(&self, records: &[&Record]) -> Vec<Estimate> {
        let published: Vec<f64> =
            self.puzzles.iter().map(|puzzle| puzzle.paper_complexity.unwrap_or(f64::NAN)).collect();
        let mut all = Vec::new();
        for (group, complexities) in [("complexity", self.complexities), ("paper_complexity", &published)] {
            for (name, measure) in [("spearman_search_size", SEARCH_SIZE), ("spearman_solved", SOLVED)] {
                let pairs =
                    records.iter().map(|record| (complexities[record.attempt.puzzle], measure(record)));
                let (first, second): (Vec<f64>, Vec<f64>) = pairs.filter(|(a, b)| !(a + b).is_nan()).unzip();
                let value = correlation(&ranks(&first), &ranks(&second));
                all.push(Estimate {
                    measure: name,
                    puzzle: None,
                    group: Some(group),
                    count: first.len(),
                    value,
                });
            }
        }
        all
    }
}

fn median(values: &[f64]) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_unstable_by(f64::total_cmp);
    match sorted.len() {
        0 => f64::NAN,
        count => (sorted[(count - 1) / 2] + sorted[count / 2]) / 2.0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_median_bears_infinity() {
        assert_eq!(median(&[f64::INFINITY, 0.0, 1.0, 2.0]), 1.5);
        assert_eq!(median(&[f64::INFINITY, 0.0, f64::INFINITY]), f64::INFINITY);
    }
}
