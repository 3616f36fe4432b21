//! Behavioural measures of each attempt: search size, shutter size and missed wins. And those of a group,
//! with intervals from resampling people.

use super::log::{Attempt, Placement};
use super::policy::{EVEN_WEIGHT, Policy, Rule, Strategy, WIN};
use super::shutter::{Core, Shutter};
use super::{heatmap::View, puzzle::Puzzle, values::entropy};
use data::frame::{Frame, OrBlank};
use game::Square;
use stats::{Bootstrap, Interval, correlation, known, mean, ranks};

/// One player's opportunities to win, and how many of them were missed.
#[derive(Clone, Copy, Debug, Default)]
pub struct Chances {
    pub opportunities: u64,
    pub misses: u64,
}

impl Chances {
    pub fn record(&mut self, missed: bool) {
        self.opportunities += 1;
        self.misses += u64::from(missed);
    }

    /// NaN without an opportunity.
    pub fn miss_rate(self) -> f64 {
        self.misses as f64 / self.opportunities as f64
    }
}

pub struct Measured {
    /// King steps from the shutter's core, if there is one.
    pub distance: Option<usize>,
    /// `None` if there was no opportunity to win.
    pub missed: Option<bool>,
}

impl Measured {
    /// A fork is an opportunity too, unless only `literal` wins count.
    fn new(placement: &Placement, literal: bool) -> Self {
        let board = placement.board();
        let winning = if literal {
            board.winning_squares(board.mover())
        } else {
            let policy = Policy::new(Rule::alert(Strategy::Forcing), board.k());
            let values = policy.values(&board, Shutter::NONE, EVEN_WEIGHT);
            board.empty_squares().iter().filter(|&square| values[square] >= WIN).collect()
        };
        let distance = Core::of(&board).map(|core| core.distance(placement.square));
        Self { distance, missed: (!winning.is_empty()).then(|| !winning.contains(placement.square)) }
    }
}

/// The measures of one attempt. NaN marks those that it does not have.
pub struct Record<'a> {
    pub attempt: &'a Attempt,
    pub placements: Vec<Measured>,
    /// The mean distance of X's placements.
    pub shutter_size: f64,
    /// The same for X's and O's.
    pub shutter_size_both: f64,
    /// By player.
    pub chances: [Chances; 2],
    /// The placements at the start of some board, with that board.
    at_starts: Vec<(usize, View, Square)>,
}

impl<'a> Record<'a> {
    pub fn new(attempt: &'a Attempt, puzzles: &[Puzzle], literal: bool) -> Self {
        let placements = Vec::from_iter(attempt.placements.iter().map(|own| Measured::new(own, literal)));
        let (mut distances, mut chances) = ([Vec::new(), Vec::new()], [Chances::default(); 2]);
        let mut at_starts = Vec::new();
        for (placement, measured) in attempt.placements.iter().zip(&placements) {
            let player = placement.position.mover() as usize;
            distances[player].extend(measured.distance.map(|distance| distance as f64));
            if let Some(missed) = measured.missed {
                chances[player].record(missed);
            }
            let views = View::of(placement, attempt.puzzle, puzzles).filter(|&(_, view)| view != View::All);
            at_starts.extend(views.map(|(puzzle, view)| (puzzle, view, placement.square)));
        }
        let [shutter_size, shutter_size_both] = [mean(&distances[0]), mean(&distances.concat())];
        Self { attempt, placements, shutter_size, shutter_size_both, chances, at_starts }
    }

    /// X's miss rate over O's: infinite if only X missed, and NaN if neither did.
    pub fn miss_ratio(&self) -> f64 {
        self.chances[0].miss_rate() / self.chances[1].miss_rate()
    }
}

/// The largest narrow and the largest medium shutter size.
#[derive(Clone, Copy, Debug)]
pub struct Cuts(pub [f64; 2]);

impl Cuts {
    pub const GROUPS: [&'static str; 3] = ["narrow", "medium", "wide"];

    fn tertiles(sizes: impl Iterator<Item = f64>) -> Self {
        let mut sizes: Vec<f64> = known(sizes);
        sizes.sort_by(f64::total_cmp);
        let cut = |third: usize| sizes.get((third * sizes.len()).div_ceil(3).saturating_sub(1)).copied();
        Self([1, 2].map(|third| cut(third).unwrap_or(f64::NAN)))
    }

    /// Blank without a size.
    fn group(self, size: f64) -> &'static str {
        const SLACK: f64 = 1e-9;
        let cuts_below = self.0.iter().filter(|&&cut| size > cut + SLACK).count();
        if size.is_nan() { "" } else { Self::GROUPS[cuts_below] }
    }
}

/// The paper groups people by X's placements for success, and by all placements for missed wins.
#[derive(Clone, Copy, Debug)]
pub struct Grouping {
    pub success: Cuts,
    pub misses: Cuts,
}

impl Grouping {
    pub const PAPER: Self = Self { success: Cuts([0.1, 2.0 / 3.0]), misses: Cuts([1.0 / 6.0, 0.5]) };

    pub fn tertiles(people: &[Vec<Record>]) -> Self {
        let cuts = |size: fn(&Record) -> f64| Cuts::tertiles(people.iter().flatten().map(size));
        Self { success: cuts(|record| record.shutter_size), misses: cuts(|record| record.shutter_size_both) }
    }

    pub fn for_success(self, record: &Record) -> &'static str {
        self.success.group(record.shutter_size)
    }

    pub fn for_misses(self, record: &Record) -> &'static str {
        self.misses.group(record.shutter_size_both)
    }
}

pub const ENOUGH_FOR_ENTROPY: usize = 20;

data::columns! {
    /// A blank board or group is all of them. `n` counts attempts, or for an entropy placements.
    pub struct Summary { measure: String, board: String, group: String, n: OrBlank<usize>, estimate: f64, lo: f64, hi: f64 }
}

impl Summary {
    /// Whether this is an entropy of so few placements that it must come out far too low.
    pub fn is_thin_entropy(&self) -> bool {
        self.measure == ENTROPY && !self.board.is_empty() && self.n.0.is_some_and(|n| n < ENOUGH_FOR_ENTROPY)
    }
}

struct Statistic {
    measure: &'static str,
    puzzle: Option<usize>,
    group: &'static str,
    count: usize,
    value: f64,
}

pub struct Study<'a> {
    pub puzzles: &'a [Puzzle],
    /// By board; NaN where it is not known.
    pub complexities: Vec<f64>,
    pub grouping: Grouping,
}

type Measure = fn(&Record) -> f64;
const SEARCH_SIZE: Measure = |record| record.attempt.placements.len() as f64;
const SHUTTER_SIZE: Measure = |record| record.shutter_size;
const SOLVED: Measure = |record| record.attempt.solved.map_or(f64::NAN, f64::from);
const ENTROPY: &str = "entropy";
const MISS_RATIO: &str = "miss_ratio";

impl Study<'_> {
    /// Every estimate that the data allow, and then the boards' complexities.
    pub fn summarise(&self, people: &[Vec<Record>], bootstrap: Bootstrap) -> Frame<Summary> {
        let draws = bootstrap.draws(people, |drawn| {
            let statistics = self.statistics(&Vec::from_iter(drawn.iter().copied().flatten()));
            Vec::from_iter(statistics.iter().map(|statistic| statistic.value))
        });
        let row = |measure: &str, puzzle: Option<usize>, group: &str, n, interval: Interval| {
            let board = puzzle.map_or("", |puzzle| &self.puzzles[puzzle].name).into();
            let [estimate, lo, hi] = interval.numbers();
            Summary { measure: measure.into(), board, group: group.into(), n: OrBlank(n), estimate, lo, hi }
        };
        let with_interval = |(index, Statistic { measure, puzzle, group, count, value }): (usize, _)| {
            let own = known(draws.iter().map(|draw| draw[index]).filter(|_| count > 1));
            // Repeats make every resample less varied than the sample, which would drag the interval down.
            let shift = value - mean(&own);
            let centred = |&draw: &f64| if measure == ENTROPY { (draw + shift).max(0.0) } else { draw };
            row(measure, puzzle, group, Some(count), Interval::of_draws(value, own.iter().map(centred)))
        };
        let statistics = self.statistics(&Vec::from_iter(people.iter().flatten())).into_iter().enumerate();
        let complexities = self.complexities.iter().enumerate().filter(|(_, nodes)| !nodes.is_nan());
        let bare = |(at, &nodes)| row("complexity", Some(at), "", None, Interval::around(nodes, f64::NAN));
        statistics.filter(|(_, own)| own.count > 0).map(with_interval).chain(complexities.map(bare)).collect()
    }

    /// The same list for any records.
    fn statistics(&self, records: &[&Record]) -> Vec<Statistic> {
        let mut all = Vec::new();
        let mut add = |measure, puzzle, group, of: Measure, keep: &dyn Fn(&Record) -> bool| {
            let values = known(records.iter().filter(|record| keep(record)).map(|record| of(record)));
            let count = values.len();
            let value = if measure == MISS_RATIO { stats::median(values) } else { mean(&values) };
            all.push(Statistic { measure, puzzle, group, count, value });
        };
        for (name, of) in [("search_size", SEARCH_SIZE), ("shutter_size", SHUTTER_SIZE), ("solved", SOLVED)] {
            add(name, None, "", of, &|_| true);
            for puzzle in 0..self.puzzles.len() {
                add(name, Some(puzzle), "", of, &|record| record.attempt.puzzle == puzzle);
            }
        }
        for group in Cuts::GROUPS {
            add("solved", None, group, SOLVED, &|record| self.grouping.for_success(record) == group);
        }
        for group in [""].into_iter().chain(Cuts::GROUPS) {
            let keep = |record: &Record| group.is_empty() || self.grouping.for_misses(record) == group;
            add("x_miss_rate", None, group, |record| record.chances[0].miss_rate(), &keep);
            add("o_miss_rate", None, group, |record| record.chances[1].miss_rate(), &keep);
            add(MISS_RATIO, None, group, |record| record.miss_ratio(), &keep);
        }
        all.extend(self.entropies(records));
        all.extend(self.correlations(records));
        all
    }

    /// For each truncated board, and their mean over the boards that were reached both ways.
    fn entropies(&self, records: &[&Record]) -> Vec<Statistic> {
        const CONDITIONS: [&str; 2] = ["full", "truncated"];
        let mut counts = vec![[[0.0; game::MAX_SQUARES]; 2]; self.puzzles.len()];
        for &(puzzle, view, square) in records.iter().flat_map(|record| &record.at_starts) {
            counts[puzzle][usize::from(view == View::First)][square.index()] += 1.0;
        }
        let row = |puzzle, group, count, value| Statistic { measure: ENTROPY, puzzle, group, count, value };
        let of_board = |puzzle: usize| {
            [0, 1].map(|condition| {
                let counts = &counts[puzzle][condition];
                row(Some(puzzle), CONDITIONS[condition], counts.iter().sum::<f64>() as usize, entropy(counts))
            })
        };
        let truncated = (0..self.puzzles.len()).filter(|&puzzle| self.puzzles[puzzle].last_moves.is_some());
        let pairs: Vec<[Statistic; 2]> = truncated.map(of_board).collect();
        let means = [0, 1].map(|condition| {
            let whole = pairs.iter().filter(|pair| pair.iter().all(|side| side.count > 0));
            let (counts, values): (Vec<usize>, Vec<f64>) =
                whole.map(|pair| (pair[condition].count, pair[condition].value)).unzip();
            row(None, CONDITIONS[condition], counts.iter().sum(), mean(&values))
        });
        means.into_iter().chain(pairs.into_iter().flatten()).collect()
    }

    fn correlations(&self, records: &[&Record]) -> Vec<Statistic> {
        let published = self.puzzles.iter().map(|own| own.paper_complexity.unwrap_or(f64::NAN)).collect();
        let mut all = Vec::new();
        for (group, complexities) in [("complexity", &self.complexities), ("paper_complexity", &published)] {
            for (name, measure) in [("spearman_search_size", SEARCH_SIZE), ("spearman_solved", SOLVED)] {
                let pairs = records.iter().map(|own| (complexities[own.attempt.puzzle], measure(own)));
                let (first, second): (Vec<f64>, Vec<f64>) = pairs.filter(|(a, b)| !(a + b).is_nan()).unzip();
                let value = correlation(&ranks(&first), &ranks(&second));
                all.push(Statistic { measure: name, puzzle: None, group, count: first.len(), value });
            }
        }
        all
    }
}
