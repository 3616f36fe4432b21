//! Means, spreads, correlations and their intervals. Each is NaN where there are too few values to tell.

pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

pub fn covariance(first: &[f64], second: &[f64]) -> f64 {
    let (first_mean, second_mean) = (mean(first), mean(second));
    let products = first.iter().zip(second).map(|(a, b)| (a - first_mean) * (b - second_mean));
    products.sum::<f64>() / first.len().saturating_sub(1) as f64
}

pub fn standard_error(values: &[f64]) -> f64 {
    (covariance(values, values) / values.len() as f64).sqrt()
}

pub fn correlation(first: &[f64], second: &[f64]) -> f64 {
    covariance(first, second) / (covariance(first, first) * covariance(second, second)).sqrt()
}

/// Of the least-squares line.
pub fn slope(predictor: &[f64], outcome: &[f64]) -> f64 {
    covariance(predictor, outcome) / covariance(predictor, predictor)
}

/// From 1; equal values share the mean of their ranks.
pub fn ranks(values: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..values.len()).collect();
    order.sort_unstable_by(|&a, &b| values[a].total_cmp(&values[b]));
    let (mut ranks, mut below) = (vec![0.0; values.len()], 0.0);
    for tied in order.chunk_by(|&a, &b| values[a] == values[b]) {
        tied.iter().for_each(|&index| ranks[index] = below + (tied.len() + 1) as f64 / 2.0);
        below += tied.len() as f64;
    }
    ranks
}

const Z_95: f64 = 1.959964;

/// 95%, by Fisher's transformation.
pub fn correlation_interval(correlation: f64, pairs: usize) -> [f64; 2] {
    let reach = if pairs > 3 { Z_95 / (pairs as f64 - 3.0).sqrt() } else { f64::NAN };
    [-reach, reach].map(|offset| (correlation.clamp(-1.0, 1.0).atanh() + offset).tanh())
}

/// A share, and the ends of its 95% Wilson interval.
pub fn share_interval(hits: f64, count: f64) -> [f64; 3] {
    let reach = Z_95 * (hits * (count - hits) / count + Z_95 * Z_95 / 4.0).sqrt();
    let end = |side: f64| ((hits + Z_95 * Z_95 / 2.0 + side * reach) / (count + Z_95 * Z_95)).clamp(0.0, 1.0);
    [hits / count, end(-1.0), end(1.0)]
}

/// The first of two independent [`share_interval`]s less the second, by Newcombe's method.
pub fn difference_interval(
    [first, low, high]: [f64; 3],
    [second, other_low, other_high]: [f64; 3],
) -> [f64; 3] {
    let difference = first - second;
    [
        difference,
        difference - (first - low).hypot(other_high - second),
        difference + (high - first).hypot(second - other_low),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_worked_example() {
        let (x, y) = ([1.0, 2.0, 3.0], [2.0, 6.0, 4.0]);
        assert_eq!((mean(&y), slope(&x, &y), correlation(&x, &y)), (4.0, 1.0, 0.5));
        assert_eq!(standard_error(&x), (1.0_f64 / 3.0).sqrt());
        assert_eq!(ranks(&[5.0, 1.0, 5.0, 9.0]), [2.5, 1.0, 2.5, 4.0]);
        assert!(standard_error(&[1.0]).is_nan());
    }

    #[test]
    fn intervals_are_those_of_the_textbook_examples() {
        let rounded = |number: f64| (number * 1e4).round() / 1e4;
        let difference = difference_interval(share_interval(56.0, 70.0), share_interval(48.0, 80.0));
        assert_eq!(difference.map(rounded), [0.2, 0.0524, 0.3339]);
        assert_eq!(correlation_interval(0.5, 28).map(rounded), [0.156, 0.7358]);
    }
}
