//! Whether Markov chains agree, and what their draws are worth: rank-normalised split R-hat and bulk
//! effective sample size (Vehtari, Gelman, Simpson, Carpenter and Bürkner, 2021).

use crate::moments::{covariance, mean, median, ranks};
use statrs::distribution::{ContinuousCDF, Normal};

/// The halves of each chain, as the normal scores of their ranks among all.
fn scored_halves(chains: &[Vec<f64>], of: impl Fn(f64) -> f64) -> Vec<Vec<f64>> {
    let half = chains[0].len() / 2;
    let draws = chains.iter().flat_map(|chain| chain[..half].iter().chain(&chain[chain.len() - half..]));
    let ranks = ranks(&Vec::from_iter(draws.copied().map(of)));
    let score = |rank: &f64| Normal::standard().inverse_cdf((rank - 0.375) / (ranks.len() as f64 + 0.25));
    ranks.chunks(half).map(|ranks| ranks.iter().map(score).collect()).collect()
}

/// The mean variance within the chains, and an estimate of the target's that is too high if they disagree.
fn variances(chains: &[Vec<f64>]) -> [f64; 2] {
    let (length, means) = (chains[0].len() as f64, Vec::from_iter(chains.iter().map(|chain| mean(chain))));
    let within = mean(&Vec::from_iter(chains.iter().map(|chain| covariance(chain, chain))));
    [within, within * (length - 1.0) / length + covariance(&means, &means)]
}

/// The larger of that of the draws, and that of their distances from the median. The chains are equally long.
pub fn r_hat(chains: &[Vec<f64>]) -> f64 {
    let middle = median(chains.concat());
    let both = [scored_halves(chains, |draw| draw), scored_halves(chains, |draw| (draw - middle).abs())];
    both.map(|halves| variances(&halves))
        .map(|[within, whole]| (whole / within).sqrt())
        .into_iter()
        .fold(f64::NAN, f64::max)
}

pub fn effective_sample_size(chains: &[Vec<f64>]) -> f64 {
    let halves = scored_halves(chains, |draw| draw);
    let ([within, whole], length) = (variances(&halves), halves[0].len());
    let correlation = |lag: usize| {
        let of_half = |half: &Vec<f64>| {
            let middle = mean(half);
            half.iter().zip(&half[lag..]).map(|(a, b)| (a - middle) * (b - middle)).sum::<f64>()
                / length as f64
        };
        if lag == 0 {
            1.0
        } else {
            1.0 - (within - mean(&Vec::from_iter(halves.iter().map(of_half)))) / whole
        }
    };
    // Geyer's rule: sums of neighbouring correlations count for as long as they are positive, and may not rise.
    let (mut time, mut most, count) = (-1.0, f64::INFINITY, (length * halves.len()) as f64);
    for lag in (0..length - 2).step_by(2) {
        let (even, odd) = (correlation(lag), correlation(lag + 1));
        if even + odd <= 0.0 || lag + 4 >= length {
            time += even.max(0.0);
            break;
        }
        most = most.min(even + odd);
        time += 2.0 * most;
    }
    count / time.max(count.log10().recip())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Four autoregressive chains of a fixed congruential noise, each shifted by its number times `shift`.
    fn chains(memory: f64, shift: f64) -> Vec<Vec<f64>> {
        let (mut state, mut value) = (1u64, 0.0);
        let mut next = |chain: u32| {
            state = state * 48_271 % 2_147_483_647;
            value = memory * value + state as f64 / 2_147_483_647.0;
            value + shift * f64::from(chain)
        };
        (0..4).map(|chain| (0..200).map(|_| next(chain)).collect()).collect()
    }

    /// The expected values are those of ArviZ's `rhat` and `ess`.
    #[test]
    fn the_diagnostics_are_those_of_arviz() {
        let cases =
            [(0.0, 0.0, [1.00089, 748.40]), (0.8, 0.0, [1.01158, 88.30]), (0.5, 0.1, [1.06952, 50.92])];
        for (memory, shift, expected) in cases {
            let chains = chains(memory, shift);
            let ours = [r_hat(&chains), effective_sample_size(&chains)];
            assert!(
                ours.iter().zip(expected).all(|(ours, theirs): (_, f64)| (ours / theirs - 1.0).abs() < 1e-3),
                "{ours:?}"
            );
        }
    }
}
