//! The paper's measures of a group: search size, shutter size, success, missed wins, entropy and timing.

use super::record::{GROUPS, Record};
use super::summary::{ENTROPY, Summary};
use crate::sandbox::{heatmap::View, puzzle::Puzzle, values::entropy};
use stats::{correlation, known, mean, ranks};

pub struct Study<'a> {
    pub puzzles: &'a [Puzzle],
    /// By board; NaN where it is not known.
    pub complexities: Vec<f64>,
}

/// NaN where an attempt does not have it.
type Measure = fn(&Record) -> f64;
const SEARCH_SIZE: Measure = |record| record.row.search_size as f64;
const SEARCH_TIME: Measure = |record| record.row.search_time.unwrap_or(f64::NAN);
const SHUTTER_SIZE: Measure = |record| record.row.shutter_size.0;
const SOLVED: Measure = |record| record.row.solved.0.map_or(f64::NAN, f64::from);
pub(super) const CONDITIONS: [&str; 2] = ["full", "truncated"];
const MISS_RATIO: &str = "miss_ratio";

fn rank_correlation(measure: &str, group: &str, pairs: impl Iterator<Item = (f64, f64)>) -> Summary {
    let (first, second): (Vec<f64>, Vec<f64>) = pairs.filter(|(a, b)| !(a + b).is_nan()).unzip();
    Summary::new(measure, "", group, first.len(), correlation(&ranks(&first), &ranks(&second)))
}

impl Study<'_> {
    pub(super) fn statistics(&self, records: &[&Record]) -> Vec<Summary> {
        let means = [("search_size", SEARCH_SIZE), ("shutter_size", SHUTTER_SIZE), ("solved", SOLVED)];
        let mut all =
            Vec::from_iter(means.into_iter().flat_map(|(name, of)| self.by_board(name, of, records)));
        let mut add = |measure, group, of: Measure, keep: &dyn Fn(&Record) -> bool| {
            let values = known(records.iter().filter(|record| keep(record)).map(|record| of(record)));
            let count = values.len();
            let value = if measure == MISS_RATIO { stats::median(values) } else { mean(&values) };
            all.push(Summary::new(measure, "", group, count, value));
        };
        for group in GROUPS {
            add("solved", group, SOLVED, &|record| record.row.shutter_group == group);
        }
        for group in [""].into_iter().chain(GROUPS) {
            let keep = |record: &Record| group.is_empty() || record.row.miss_group == group;
            add("x_miss_rate", group, |record| record.row.miss_rates()[0], &keep);
            add("o_miss_rate", group, |record| record.row.miss_rates()[1], &keep);
            add(MISS_RATIO, group, |record| record.row.miss_ratio.0, &keep);
        }
        all.extend(self.entropies(ENTROPY, records));
        all.extend(
            self.correlations(&[("spearman_search_size", SEARCH_SIZE), ("spearman_solved", SOLVED)], records),
        );
        all
    }

    /// How long people search, and whether a long pause is followed by a longer run of fast placements.
    pub(super) fn timing(&self, records: &[&Record]) -> Vec<Summary> {
        const SPEARMAN: &str = "spearman_search_time";
        let mut all = self.by_board("search_time", SEARCH_TIME, records);
        let sizes_and_times = records.iter().map(|record| (SEARCH_SIZE(record), SEARCH_TIME(record)));
        all.push(rank_correlation(SPEARMAN, "search_size", sizes_and_times));
        all.extend(self.correlations(&[(SPEARMAN, SEARCH_TIME)], records));
        let correlations = Vec::from_iter(records.iter().filter_map(|record| record.row.pause_correlation));
        all.push(Summary::new("pause_correlation", "", "", correlations.len(), mean(&correlations)));
        all
    }

    /// The mean over all boards, and then on each.
    fn by_board(&self, measure: &str, of: Measure, records: &[&Record]) -> Vec<Summary> {
        let on = |puzzle: Option<usize>| {
            let own = records.iter().filter(|record| puzzle.is_none_or(|at| record.attempt.puzzle == at));
            let values = known(own.map(|record| of(record)));
            let board = puzzle.map_or("", |at| &self.puzzles[at].name);
            Summary::new(measure, board, "", values.len(), mean(&values))
        };
        [None].into_iter().chain((0..self.puzzles.len()).map(Some)).map(on).collect()
    }

    /// For each truncated board, and their mean over the boards that were reached both ways.
    pub(super) fn entropies(&self, measure: &str, records: &[&Record]) -> Vec<Summary> {
        let mut counts = vec![[[0.0; game::MAX_SQUARES]; 2]; self.puzzles.len()];
        for &(puzzle, view, square) in records.iter().flat_map(|record| &record.at_starts) {
            counts[puzzle][usize::from(view == View::First)][square.index()] += 1.0;
        }
        let of_board = |(puzzle, counts): (&Puzzle, &[[f64; _]; 2])| {
            [0, 1].map(|at| {
                let n = counts[at].iter().sum::<f64>() as usize;
                Summary::new(measure, &puzzle.name, CONDITIONS[at], n, entropy(&counts[at]))
            })
        };
        let truncated = self.puzzles.iter().zip(&counts).filter(|(puzzle, _)| puzzle.last_moves.is_some());
        let pairs: Vec<[Summary; 2]> = truncated.map(of_board).collect();
        let means = [0, 1].map(|condition| {
            let whole = pairs.iter().filter(|pair| pair.iter().all(|side| side.n.0 > Some(0)));
            let (counts, values): (Vec<_>, Vec<f64>) =
                whole.map(|pair| (pair[condition].n.0, pair[condition].estimate)).unzip();
            Summary::new(measure, "", CONDITIONS[condition], counts.iter().flatten().sum(), mean(&values))
        });
        means.into_iter().chain(pairs.into_iter().flatten()).collect()
    }

    /// With our complexities, and with those of the boards file.
    fn correlations(&self, measures: &[(&str, Measure)], records: &[&Record]) -> Vec<Summary> {
        let published = self.puzzles.iter().map(|own| own.paper_complexity.unwrap_or(f64::NAN)).collect();
        let mut all = Vec::new();
        for (group, complexities) in [("complexity", &self.complexities), ("paper_complexity", &published)] {
            for (name, of) in measures {
                let pairs = records.iter().map(|record| (complexities[record.attempt.puzzle], of(record)));
                all.push(rank_correlation(name, group, pairs));
            }
        }
        all
    }
}
