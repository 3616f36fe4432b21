//! Means, spreads, quantiles and correlations. Each is NaN where there are too few values to tell.

pub fn total(terms: &[f32]) -> f64 {
    terms.iter().copied().map(f64::from).sum()
}

pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

pub fn covariance(first: &[f64], second: &[f64]) -> f64 {
    let (first_mean, second_mean) = (mean(first), mean(second));
    let products = first.iter().zip(second).map(|(a, b)| (a - first_mean) * (b - second_mean));
    products.sum::<f64>() / first.len().saturating_sub(1) as f64
}

pub fn standard_deviation(values: &[f64]) -> f64 {
    covariance(values, values).sqrt()
}

/// The values that are not NaN.
pub fn known(values: impl IntoIterator<Item = f64>) -> Vec<f64> {
    values.into_iter().filter(|value| !value.is_nan()).collect()
}

/// Of the known values, interpolated as R and NumPy do it.
pub fn quantiles<const N: usize>(values: impl IntoIterator<Item = f64>, shares: [f64; N]) -> [f64; N] {
    let mut values = known(values);
    values.sort_unstable_by(f64::total_cmp);
    shares.map(|share| {
        let Some(last) = values.len().checked_sub(1) else { return f64::NAN };
        let place = share * last as f64;
        if (place - place.round()).abs() < 1e-9 {
            return values[place.round() as usize];
        }
        let (below, above) = (values[place.floor() as usize], values[place.ceil() as usize]);
        // Two infinities have no difference.
        if below == above { below } else { below + place.fract() * (above - below) }
    })
}

pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    quantiles(values, [0.5])[0]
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_median_bears_infinity() {
        assert_eq!(median([f64::INFINITY, 0.0, 1.0, 2.0]), 1.5);
        assert_eq!(median([f64::INFINITY, 0.0, f64::INFINITY, f64::INFINITY]), f64::INFINITY);
    }

    #[test]
    fn a_worked_example() {
        let (x, y) = ([1.0, 2.0, 3.0], [2.0, 6.0, 4.0]);
        assert_eq!((mean(&y), slope(&x, &y), correlation(&x, &y)), (4.0, 1.0, 0.5));
        assert_eq!(standard_error(&x), (1.0_f64 / 3.0).sqrt());
        assert_eq!(ranks(&[5.0, 1.0, 5.0, 9.0]), [2.5, 1.0, 2.5, 4.0]);
        assert!(standard_error(&[1.0]).is_nan());
    }
}
