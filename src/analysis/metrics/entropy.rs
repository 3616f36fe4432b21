//! The entropy of a model's moves, lapses included.

use game::{MAX_SQUARES, Position};
use model::{Planner, Sampler};
use rayon::prelude::*;
use stats::Seed;

pub const SEARCHES_A_POSITION: usize = 48;

/// The entropy in nats at one position from each of `count` equal slices of the probes.
pub fn sample(probes: &[Position], planners: &[Planner], count: usize, seed: Seed) -> Vec<f64> {
    let of_slice = |slice: usize| {
        let seed = seed.nth(slice as u64);
        let planner = &planners[(seed.bits() % planners.len() as u64) as usize];
        let place = (slice as f64 + seed.uniform()) / count as f64 * probes.len() as f64;
        let position = &probes[(place as usize).min(probes.len() - 1)];
        let mut counts = [0; MAX_SQUARES];
        Sampler::at(position, |sampler| {
            for search in 0..SEARCHES_A_POSITION {
                counts[sampler.search(planner, seed.nth(search as u64)).square().index()] += 1;
            }
        });
        let counts: Vec<usize> =
            position.empty_squares().iter().map(|square| counts[square.index()]).collect();
        jackknife(&counts, planner.lapse_rate)
    };
    (0..count).into_par_iter().map(of_slice).collect()
}

/// From how often the searches chose each legal move. The entropy of the bare frequencies is too low,
/// and the jackknife removes most of that bias.
fn jackknife(counts: &[usize], lapse_rate: f64) -> f64 {
    let total: usize = counts.iter().sum();
    let term = |count: usize, total: usize| {
        let probability = lapse_rate / counts.len() as f64 + (1.0 - lapse_rate) * count as f64 / total as f64;
        if probability > 0.0 { -probability * probability.ln() } else { 0.0 }
    };
    let summed = |total: usize| counts.iter().map(|&count| term(count, total)).sum::<f64>();
    let change = |&count: &usize| count as f64 * (term(count - 1, total - 1) - term(count, total - 1));
    let changes: f64 = counts.iter().filter(|&&count| count > 0).map(change).sum();
    let one_left_out = summed(total - 1) + changes / total as f64;
    total as f64 * summed(total) - (total - 1) as f64 * one_left_out
}

#[cfg(test)]
mod tests {
    use super::*;
    use game::Rules;
    use stats::mean;

    #[test]
    fn a_certain_move_has_the_entropy_of_its_lapses() {
        assert!(jackknife(&[48, 0], 0.0).abs() < 1e-9);
        let expected = -0.75 * 0.75_f64.ln() - 0.25 * 0.25_f64.ln();
        assert!((jackknife(&[48, 0], 0.5) - expected).abs() < 1e-9);
    }

    #[test]
    fn random_play_has_nearly_the_entropy_of_its_legal_moves() {
        let entropies =
            sample(&[Position::empty(Rules::FOUR_IN_A_ROW)], &[Planner::BARE], 2000, Seed::new(1));
        let bias = mean(&entropies) - 36_f64.ln();
        assert!(bias.abs() < 0.06, "{bias}");
    }
}
