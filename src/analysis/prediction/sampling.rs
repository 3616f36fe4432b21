//! Many searches in one position, summed up.

use game::{Position, Square, SquareSet};
use model::{Planner, Sampler};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use stats::Seed;

/// Keeps every sum of a [`Tally`] within 64 bits.
pub const MAX_SAMPLES: u32 = 1_000_000_000;
/// The stable stop with which van Opheusden et al. (2021) predicted response times and fixations.
const EFFORT_STABLE_STOP: u32 = 50;
/// Searches that one thread runs at a time.
const BLOCK: u32 = 256;
const RATING_STEPS: f64 = (1u64 << 30) as f64;
const NEUTRAL_RATING: f64 = 4.0;

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Sampling {
    /// Searches a position, shared among its planners.
    pub samples: u32,
    pub stable_stop: Option<u32>,
    pub with_visits: bool,
}

/// How often the branches that a search selects pass through a square at one depth.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Visit {
    depth: u8,
    square: u8,
    mean: f32,
}

/// Means over moves, of which the lapses are added exactly and never sampled.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Prediction {
    /// What lapses give to each square on offer.
    floor: f64,
    /// What searches add, by square, for the squares that any of them played.
    searched: Vec<(u8, f64)>,
    pub mean_iterations: f64,
    /// The iterations that a stable stop leaves.
    pub effort: f64,
    /// From 1 to 7, for the mover.
    pub rating: f64,
    /// By depth, then square.
    visits: Vec<Visit>,
}

impl Prediction {
    /// Of planners that give their probabilities outright.
    fn exact(position: &Position, offered: Option<SquareSet>, planners: &[Planner]) -> Self {
        let means = Planner::mean_probabilities(planners, position, offered).expect("none of them searches");
        let squares = offered.unwrap_or(position.empty_squares()).iter().map(Square::index);
        Self {
            searched: squares.map(|index| (index as u8, means[index])).collect(),
            rating: NEUTRAL_RATING,
            ..Self::default()
        }
    }

    /// The probability of a square that was on offer.
    pub fn probability(&self, square: Square) -> f64 {
        let found = self.searched.binary_search_by_key(&square.index(), |&(index, _)| index.into());
        self.floor + found.map_or(0.0, |at| self.searched[at].1)
    }

    /// The most probable of the squares that were on offer: several if they tie.
    pub fn favourites(&self, offered: SquareSet) -> SquareSet {
        let highest = offered.iter().map(|square| self.probability(square)).fold(0.0, f64::max);
        offered.iter().filter(|&square| highest - self.probability(square) < 1e-12).collect()
    }

    /// From depth 1, the mover's own move, the mean visits of each square that has any.
    pub fn visits_by_depth(&self) -> impl Iterator<Item = Vec<(Square, f64)>> {
        let pair = |visit: &Visit| (Square::new(visit.square.into()), f64::from(visit.mean));
        self.visits.chunk_by(|a, b| a.depth == b.depth).map(move |level| level.iter().map(pair).collect())
    }
}

/// Sums over searches. They are integers, so that the order of the work cannot change them.
#[derive(Default)]
struct Tally {
    /// By square.
    played: Vec<u64>,
    iterations: u64,
    effort: u64,
    /// Of tanh(value / 20), in [`RATING_STEPS`].
    outlook: i64,
    /// By depth, then square.
    visits: Vec<u64>,
}

/// The entry at `index`, for which the list grows if it must.
fn slot<T: Clone + Default>(list: &mut Vec<T>, index: usize) -> &mut T {
    if list.len() <= index {
        list.resize(index + 1, T::default());
    }
    &mut list[index]
}

impl Tally {
    fn merge(mut self, other: Self) -> Self {
        for (sums, more) in [(&mut self.played, other.played), (&mut self.visits, other.visits)] {
            more.into_iter().enumerate().for_each(|(index, count)| *slot(sums, index) += count);
        }
        self.iterations += other.iterations;
        self.effort += other.effort;
        self.outlook += other.outlook;
        self
    }

    /// A move lies on the selected branch of every iteration that expanded a node at or below it.
    fn add_visits(&mut self, parents: &[Option<(usize, Square)>], square_count: usize) {
        let mut depths: Vec<usize> = Vec::with_capacity(parents.len());
        for parent in parents {
            depths.push(parent.map_or(0, |(parent, _)| depths[parent] + 1));
        }
        let mut branches = vec![1; parents.len()];
        for (node, parent) in parents.iter().enumerate().rev() {
            if let Some((parent, square)) = *parent {
                branches[parent] += branches[node];
                *slot(&mut self.visits, depths[parent] * square_count + square.index()) += branches[node];
            }
        }
    }
}

impl Sampling {
    /// The mean prediction of the planners. `on_progress` is told each share of the work as it ends.
    pub fn predict(
        &self,
        position: &Position,
        offered: Option<SquareSet>,
        planners: &[Planner],
        seed: Seed,
        on_progress: &(impl Fn(f64) + Sync),
    ) -> Prediction {
        if !planners.iter().any(Planner::searches) {
            on_progress(1.0);
            return Prediction::exact(position, offered, planners);
        }
        let each = self.samples.div_ceil(planners.len() as u32);
        let share = 1.0 / (f64::from(each) * planners.len() as f64);
        let tally_of = |(index, planner): (usize, &Planner)| {
            let block = |block: u32| {
                let samples = block * BLOCK..each.min((block + 1) * BLOCK);
                let done = share * samples.len() as f64;
                let seeds = samples.map(|sample| seed.nth(index as u64).nth(sample.into()));
                let tally = Sampler::offering(position, offered, |sampler| {
                    self.tally(sampler, planner, seeds, position.rules().square_count())
                });
                on_progress(done);
                tally
            };
            (0..each.div_ceil(BLOCK)).into_par_iter().map(block).reduce_with(Tally::merge).unwrap_or_default()
        };
        let tallies: Vec<Tally> = planners.par_iter().enumerate().map(tally_of).collect();

        let choices = offered.unwrap_or(position.empty_squares()).len();
        let mut prediction = Prediction { rating: NEUTRAL_RATING, ..Prediction::default() };
        let (mut played, mut visits) = (Vec::new(), Vec::new());
        for (planner, tally) in planners.iter().zip(tallies) {
            let weight = (1.0 - planner.lapse_rate) * share;
            prediction.floor += planner.lapse_rate / (choices * planners.len()) as f64;
            prediction.mean_iterations += weight * tally.iterations as f64;
            prediction.effort += weight * tally.effort as f64;
            prediction.rating += weight * 3.0 * tally.outlook as f64 / RATING_STEPS;
            for (means, counts) in [(&mut played, tally.played), (&mut visits, tally.visits)] {
                let counts = counts.into_iter().enumerate();
                counts.for_each(|(index, count)| *slot::<f64>(means, index) += weight * count as f64);
            }
        }
        let positive = |means: Vec<f64>| means.into_iter().enumerate().filter(|&(_, mean)| mean > 0.0);
        let squares = position.rules().square_count();
        let visit = |(index, mean): (usize, f64)| Visit {
            depth: (index / squares + 1) as u8,
            square: (index % squares) as u8,
            mean: mean as f32,
        };
        prediction.searched = positive(played).map(|(index, mean)| (index as u8, mean)).collect();
        prediction.visits = positive(visits).map(visit).collect();
        prediction
    }

    fn tally(
        &self,
        sampler: &mut Sampler,
        planner: &Planner,
        seeds: impl Iterator<Item = Seed>,
        square_count: usize,
    ) -> Tally {
        let planner = Planner { stable_stop: self.stable_stop, ..planner.clone() };
        let mut tally = Tally::default();
        for seed in seeds {
            let search = sampler.search(&planner, seed);
            let effort = search.effort(self.stable_stop.unwrap_or(EFFORT_STABLE_STOP));
            *slot(&mut tally.played, search.square().index()) += 1;
            tally.iterations += u64::from(search.iterations);
            tally.effort += u64::from(effort);
            tally.outlook += ((search.value / 20.0).tanh() * RATING_STEPS).round() as i64;
            if self.with_visits {
                let expansions = sampler.tree().expansions.into_iter().take(effort as usize);
                tally.add_visits(&expansions.map(|node| node.parent).collect::<Vec<_>>(), square_count);
            }
        }
        tally
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_move_is_visited_by_every_branch_through_it() {
        // The branches are: none, 0, 0-1, 2, 0-1-2, 0-2.
        let parents = [None, Some((0, 0)), Some((1, 1)), Some((0, 2)), Some((2, 2)), Some((1, 2))];
        let parents = parents.map(|parent| parent.map(|(node, square)| (node, Square::new(square))));
        let mut tally = Tally::default();
        tally.add_visits(&parents, 3);
        assert_eq!(tally.visits, [4, 0, 1, 0, 2, 1, 0, 0, 1]);
    }
}
