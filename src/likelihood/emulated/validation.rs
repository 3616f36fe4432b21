//! How far an emulator is from the true model, in positions that it has not seen.

use super::lesson::{Teacher, place};
use super::network::Towers;
use model::Sampler;
use serde::{Deserialize, Serialize};
use stats::Seed;

const SEARCHES: u64 = 200;
/// Vectors of the model itself, and of each lesion, in each position.
const VECTORS: [usize; 2] = [6, 2];
/// The weak prior's median.
const LAPSE_RATE: f64 = 0.025;

/// One position, and how often the true model chose each square there.
#[derive(Serialize, Deserialize)]
pub struct Exam {
    features: Vec<i8>,
    /// Each has its model, 0 for the teacher's own and then its lesions, its vector and its counts.
    questions: Vec<(usize, Vec<f32>, Vec<u32>)>,
}

impl Exam {
    pub fn new(teacher: &Teacher, seed: Seed) -> Self {
        let (position, mut random) = (teacher.position(seed.named("position")), seed.stream());
        let models =
            (0..=teacher.lesions.len()).flat_map(|model| std::iter::repeat_n(model, VECTORS[model.min(1)]));
        let ask = |(number, model): (u64, usize)| {
            let values = teacher.vector(model.checked_sub(1).map(|at| &teacher.lesions[at]), &mut random);
            let (planner, mut counts) =
                (teacher.model.planner(&values), vec![0; position.empty_squares().len()]);
            Sampler::at(&position, |sampler| {
                for search in 0..SEARCHES {
                    counts[place(
                        &position,
                        sampler.search(&planner, seed.nth(number).nth(search)).square(),
                    )] += 1;
                }
            });
            (model, teacher.region.inputs(&teacher.model, &values).collect(), counts)
        };
        Self { questions: (0..).zip(models).map(ask).collect(), features: teacher.pilot.features(&position) }
    }

    /// The mean divergence for the teacher's model, and then for each of its lesions.
    pub fn divergences(&self, towers: &Towers, weights: &[f32]) -> Vec<f64> {
        let board = towers.of_board(weights, &self.features);
        let of = |(_, vector, counts): &(usize, Vec<f32>, Vec<u32>)| {
            divergence(counts, &towers.shares(&board, &towers.of_players(weights, vector)), LAPSE_RATE)
        };
        let by_model = self.questions.chunk_by(|first, second| first.0 == second.0);
        by_model.map(|own| own.iter().map(of).sum::<f64>() / own.len() as f64).collect()
    }
}

/// The Kullback-Leibler divergence in nats from the true model, whose searches gave `counts`, to the
/// `emulated` probabilities, with lapses mixed into both. Counts scatter, which looks like divergence even
/// for a perfect emulator; what that emulator would score is taken off.
pub fn divergence(counts: &[u32], emulated: &[f32], lapse_rate: f64) -> f64 {
    let searches: u32 = counts.iter().sum();
    let mixed = |searched: f64| (1.0 - lapse_rate) * searched + lapse_rate / counts.len() as f64;
    let of_square = |(&count, &emulated): (&u32, &f32)| {
        let emulated = f64::from(emulated).clamp(1e-12, 1.0 - 1e-9);
        let term = |count: u32| {
            let seen = mixed(f64::from(count) / f64::from(searches));
            seen * (seen / mixed(emulated)).ln() - seen + mixed(emulated)
        };
        let (mut log_chance, mut by_scatter) = (f64::from(searches) * (-emulated).ln_1p(), 0.0);
        for possible in 0..=searches {
            by_scatter += log_chance.exp() * term(possible);
            log_chance +=
                (f64::from(searches - possible) / f64::from(possible + 1) * emulated / (1.0 - emulated)).ln();
        }
        term(count) - by_scatter
    };
    counts.iter().zip(emulated).map(of_square).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_divergence_from_counts_is_right_on_average() {
        let truth = [0.6, 0.3, 0.09, 0.01, 0.0];
        for emulated in [truth, [0.52, 0.36, 0.1, 0.005, 0.015]] {
            let mixed = |searched: f64| 0.975 * searched + 0.005;
            let exact: f64 =
                truth.iter().zip(emulated).map(|(&p, q)| mixed(p) * (mixed(p) / mixed(q)).ln()).sum();
            let estimate = |trial: u64| {
                let mut counts = [0; 5];
                for drawn in (0..SEARCHES).map(|search| Seed::new(trial).nth(search).uniform()) {
                    counts[[0.6, 0.9, 0.99].iter().filter(|&&below| drawn > below).count()] += 1;
                }
                divergence(&counts, &emulated.map(|share| share as f32), LAPSE_RATE)
            };
            let mean = stats::Estimate::mean((0..1500).map(estimate)).value;
            assert!((mean - exact).abs() < 0.0005 + 0.08 * exact, "{mean} against {exact}");
        }
    }
}
