//! Compares shutter sizes in one setting, by how often the search is correct and how much it computes.

use super::limited::{Outcome, Runs, Setting, Task};
use serde::{Deserialize, Serialize};
use stats::{Bootstrap, Interval, Seed};

const RESAMPLES: u32 = 1000;

data::choice! {
    /// How the narrowest shutter stands against the others, by significant differences.
    #[derive(Serialize, Deserialize)]
    pub enum Verdict {
        /// It dominates them all.
        Narrow = "narrow",
        /// None is better on either count, but one is as good on both.
        Tie = "tie",
        /// One is better on one count, and worse on the other.
        TradeOff = "trade_off",
        /// One dominates it.
        Wider = "wider",
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Point {
    pub shutter_size: f64,
    pub correct: Interval,
    pub computations: Interval,
    pub nodes: f64,
    /// By player.
    pub miss_rates: [f64; 2],
    /// Whether no other shutter dominates it, by the means.
    pub on_front: bool,
    /// The same, by significant differences.
    pub on_front_significant: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Comparison {
    pub setting: Setting,
    pub points: Vec<Point>,
    /// `None` with a single shutter size.
    pub verdict: Option<Verdict>,
}

/// The share correct and the mean computations: of the runs, and of each resample.
struct Sample {
    means: [f64; 2],
    draws: Vec<[f64; 2]>,
}

impl Sample {
    fn new(outcomes: &[Outcome], seed: Seed) -> Self {
        let means = |outcomes: &[&Outcome]| {
            let add = |[correct, work]: [u64; 2], run: &&Outcome| {
                [correct + u64::from(run.correct), work + run.computations]
            };
            outcomes.iter().fold([0; 2], add).map(|sum| sum as f64 / outcomes.len() as f64)
        };
        let draws = Bootstrap { resamples: RESAMPLES, seed }.draws(outcomes, means);
        Self { means: means(&outcomes.iter().collect::<Vec<_>>()), draws }
    }

    fn interval(&self, count: usize) -> Interval {
        Interval::of_draws(self.means[count], self.draws.iter().map(|draw| draw[count]))
    }

    fn is_better_in_a_mean(&self, other: &Self) -> bool {
        self.means[0] > other.means[0] || self.means[1] < other.means[1]
    }

    /// Whether the 95% interval of the difference lies on this sample's side of 0, on either count.
    fn is_significantly_better(&self, other: &Self) -> bool {
        [(0, 1.0), (1, -1.0)].into_iter().any(|(count, sign)| {
            let pairs = self.draws.iter().zip(&other.draws);
            let no_better = pairs.filter(|(own, others)| sign * (own[count] - others[count]) <= 0.0).count();
            40 * no_better < self.draws.len()
        })
    }
}

fn is_on_front(sample: &Sample, all: &[Sample], is_better: fn(&Sample, &Sample) -> bool) -> bool {
    !all.iter().any(|other| is_better(other, sample) && !is_better(sample, other))
}

fn verdict(samples: &[Sample]) -> Option<Verdict> {
    let (narrow, others) = samples.split_first().filter(|(_, others)| !others.is_empty())?;
    let is_better = Sample::is_significantly_better;
    Some(match others {
        _ if !is_on_front(narrow, others, is_better) => Verdict::Wider,
        _ if others.iter().any(|other| is_better(other, narrow)) => Verdict::TradeOff,
        _ if others.iter().all(|other| is_better(narrow, other)) => Verdict::Narrow,
        _ => Verdict::Tie,
    })
}

/// `shutter_sizes` must rise. A point's runs do not depend on what else is in the sweep.
pub fn compare(task: &Task, setting: Setting, shutter_sizes: &[f64], runs: u32, seed: Seed) -> Comparison {
    let seed = seed.nth(setting.noise.to_bits()).nth(setting.branching.into()).nth(setting.limit.into());
    let run = |&size: &f64| {
        let seed = seed.nth(size.to_bits());
        let runs = task.run(setting, size, runs, seed);
        let sample = Sample::new(&runs.0, seed.named("bootstrap"));
        (runs, sample)
    };
    let (all_runs, samples): (Vec<Runs>, Vec<Sample>) = shutter_sizes.iter().map(run).unzip();
    let point = |((&shutter_size, (outcomes, miss_rates)), sample): ((&f64, &Runs), &Sample)| Point {
        shutter_size,
        correct: sample.interval(0),
        computations: sample.interval(1),
        nodes: outcomes.iter().map(|run| run.nodes).sum::<u64>() as f64 / f64::from(runs),
        miss_rates: *miss_rates,
        on_front: is_on_front(sample, &samples, Sample::is_better_in_a_mean),
        on_front_significant: is_on_front(sample, &samples, Sample::is_significantly_better),
    };
    let points = shutter_sizes.iter().zip(&all_runs).zip(&samples).map(point).collect();
    Comparison { setting, points, verdict: verdict(&samples) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample(correct: u64, computations: u64) -> Sample {
        let outcome = |at| Outcome { correct: at < correct, computations: computations + at % 20, nodes: 1 };
        Sample::new(&(0..100).map(outcome).collect::<Vec<_>>(), Seed::new(correct + computations))
    }

    #[test]
    fn only_significant_differences_decide_a_verdict() {
        let against = |correct, computations| verdict(&[sample(50, 100), sample(correct, computations)]);
        assert_eq!(against(55, 200), Some(Verdict::Narrow));
        assert_eq!(against(55, 101), Some(Verdict::Tie));
        assert_eq!(against(80, 200), Some(Verdict::TradeOff));
        assert_eq!(against(80, 101), Some(Verdict::Wider));
        assert_eq!(against(45, 50), Some(Verdict::Wider));
        assert_eq!(verdict(&[sample(50, 100)]), None);
    }

    #[test]
    fn the_front_by_means_keeps_any_gain() {
        let samples = [sample(50, 100), sample(51, 200), sample(50, 300)];
        let front = samples.each_ref().map(|own| is_on_front(own, &samples, Sample::is_better_in_a_mean));
        assert_eq!(front, [true, true, false]);
    }
}
