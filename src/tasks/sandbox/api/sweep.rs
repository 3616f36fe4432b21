//! The settings of a sweep of the limited search, and its tables.

use crate::sandbox::search::limited::Setting;
use crate::sandbox::search::pareto::{Comparison, Point, Verdict};
use data::Choice;
use data::frame::{Exact, Frame, OrBlank};
use stats::{Estimate, Interval};

/// Each list rises, and is not empty.
#[derive(serde::Serialize)]
pub struct Grid {
    pub(super) shutter: Vec<f64>,
    pub(super) noise: Vec<f64>,
    branching: Vec<u32>,
    limit: Vec<u32>,
}

impl Grid {
    /// An empty list takes the paper's usual value, or in a `whole` sweep all its values.
    pub fn new(shutter: &[f64], noise: &[f64], branching: &[u32], limit: &[u32], whole: bool) -> Self {
        let noises: Vec<f64> = (0..=10).map(|quarters| f64::from(quarters) / 4.0).collect();
        Self {
            shutter: rising(shutter, &[0.0, 0.5, 1.0, 2.0]),
            noise: rising(noise, if whole { &noises } else { &[0.5] }),
            branching: rising(branching, if whole { &[3, 5, 7, 10] } else { &[5] }),
            limit: rising(limit, if whole { &[30, 50, 100, 200] } else { &[30] }),
        }
    }

    pub(super) fn settings(&self, noise: f64) -> Vec<Setting> {
        let at = |&branching: &u32| self.limit.iter().map(move |&limit| Setting { noise, branching, limit });
        self.branching.iter().flat_map(at).collect()
    }
}

fn rising<T: Copy + Into<f64> + PartialEq>(given: &[T], default: &[T]) -> Vec<T> {
    let mut values = if given.is_empty() { default } else { given }.to_vec();
    values.sort_by(|&a, &b| a.into().total_cmp(&b.into()));
    values.dedup();
    values
}

data::columns! {
    pub struct Condition { board: String, noise: Exact, branching: u32, limit: u32 }
    pub struct Performance {
        at: Condition, shutter_size: Exact, n_runs: u32, correct: Interval, computations: Interval,
        reduction: f64, nodes: f64, x_miss_rate: f64, o_miss_rate: f64, on_front: bool,
        on_front_significant: bool,
    }
    pub struct Judged { at: Condition, verdict: String }
    /// The share of the settings with each verdict.
    pub struct Verdicts { narrow: f64, tie: f64, trade_off: f64, wider: f64 }
    pub struct Tradeoff { board: String, complexity: OrBlank<u64>, noise: Exact, n_settings: usize, shares: Verdicts }
    pub struct Means {
        shutter_size: Exact, n_settings: usize, correct: f64, computations: f64, on_front: f64,
        on_front_significant: f64,
    }
}

data::tables! {
    pub struct Sweep {
        sweep: Frame<Performance>, settings: Frame<Judged>, tradeoff: Frame<Tradeoff>, summary: Frame<Means>,
    }
}

impl Verdicts {
    /// NaN with a single shutter size.
    pub fn of(settings: &[data::Keyed<Judged>]) -> Self {
        let share = |verdict: Verdict| {
            let judged = settings.iter().filter(|own| !own.verdict.is_empty());
            Estimate::mean(judged.map(|own| f64::from(own.verdict == verdict.name()))).value
        };
        let [narrow, tie, trade_off, wider] = std::array::from_fn(|at| share(Verdict::ALL[at].0));
        Self { narrow, tie, trade_off, wider }
    }
}

impl Sweep {
    /// Each of the `cells` holds the settings of one board and noise. `boards` holds its name and complexity.
    pub(super) fn new(boards: &[(&str, OrBlank<u64>)], cells: &[Vec<Comparison>], n_runs: u32) -> Self {
        let (mut sweep, mut settings, mut tradeoff) = (Frame::default(), Frame::default(), Frame::default());
        for (&(board, complexity), cell) in boards.iter().zip(cells) {
            let (noise, n_settings) = (Exact(cell[0].setting.noise), cell.len());
            for Comparison { setting: Setting { branching, limit, .. }, points, verdict } in cell {
                let at = Condition { board: board.into(), noise, branching: *branching, limit: *limit };
                let most = points.iter().map(|point| point.computations.value).fold(0.0, f64::max);
                sweep.extend(points.iter().map(|point| Performance {
                    at: at.clone(),
                    shutter_size: Exact(point.shutter_size),
                    n_runs,
                    correct: point.correct,
                    computations: point.computations,
                    reduction: 1.0 - point.computations.value / most,
                    nodes: point.nodes,
                    x_miss_rate: point.miss_rates[0],
                    o_miss_rate: point.miss_rates[1],
                    on_front: point.on_front,
                    on_front_significant: point.on_front_significant,
                }));
                settings.extend([Judged { at, verdict: verdict.map_or("", Verdict::name).into() }]);
            }
            let shares = Verdicts::of(&settings[settings.len() - n_settings..]);
            tradeoff.extend([Tradeoff { board: board.into(), complexity, noise, n_settings, shares }]);
        }
        let points = cells.iter().flatten().flat_map(|setting| &setting.points);
        let means = |(_, points): (u64, Vec<&Point>)| {
            let mean = |of: fn(&Point) -> f64| Estimate::mean(points.iter().copied().map(of)).value;
            Means {
                shutter_size: Exact(points[0].shutter_size),
                n_settings: points.len(),
                correct: mean(|point| point.correct.value),
                computations: mean(|point| point.computations.value),
                on_front: mean(|point| point.on_front.into()),
                on_front_significant: mean(|point| point.on_front_significant.into()),
            }
        };
        let by_size = stats::group_by(points, |point| point.shutter_size.to_bits());
        Self { sweep, settings, tradeoff, summary: by_size.into_iter().map(means).collect() }
    }
}
