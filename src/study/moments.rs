//! Means, spreads and correlations. Each is NaN where there are too few values to tell.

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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_worked_example() {
        let (x, y) = ([1.0, 2.0, 3.0], [2.0, 6.0, 4.0]);
        assert_eq!((mean(&y), slope(&x, &y), correlation(&x, &y)), (4.0, 1.0, 0.5));
        assert_eq!(standard_error(&x), (1.0_f64 / 3.0).sqrt());
        assert!(standard_error(&[1.0]).is_nan());
    }
}
