//! Weighted samples.

pub fn log_sum_exp(logs: &[f64]) -> f64 {
    let highest = logs.iter().copied().fold(f64::MIN, f64::max);
    highest + logs.iter().map(|log| (log - highest).exp()).sum::<f64>().ln()
}

/// Weights that add up to 1, from their logarithms.
pub fn shares_of_logs(logs: &[f64]) -> Vec<f64> {
    let whole = log_sum_exp(logs);
    logs.iter().map(|log| (log - whole).exp()).collect()
}

/// How many points of equal weight these are worth (Kish, 1965).
pub fn effective_count(weights: &[f64]) -> f64 {
    weights.iter().sum::<f64>().powi(2) / weights.iter().map(|weight| weight * weight).sum::<f64>()
}

/// For each share, the first value at which that much of the weight is reached. The weights add up to 1.
pub fn weighted_quantiles<const N: usize>(values: &[f64], weights: &[f64], shares: [f64; N]) -> [f64; N] {
    let mut pairs: Vec<_> = values.iter().zip(weights).collect();
    pairs.sort_unstable_by(|a, b| a.0.total_cmp(b.0));
    shares.map(|mut left| {
        let reached = pairs.iter().find(|(_, weight)| {
            left -= *weight;
            left <= 0.0
        });
        reached.or(pairs.last()).map_or(f64::NAN, |(value, _)| **value)
    })
}
