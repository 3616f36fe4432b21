//! Products of matrices that lie row by row, and the exponential that a softmax needs.

use crate::kernel;
use crate::wiring::{Shape, Wiring};

fn wiring(inner: usize, columns: usize) -> Wiring {
    Wiring::new(Shape { rows: 1, cols: 1, channels: inner }, columns, 1, 0)
}

/// Adds `left` times `right` to `sums`. `left` has `inner` columns, and `right` as many rows.
pub fn add_product(left: &[f32], inner: usize, right: &[f32], sums: &mut [f32]) {
    if left.len() == inner {
        return kernel::propagate_row(left, right, sums);
    }
    kernel::propagate(&wiring(inner, right.len() / inner), left, right, sums);
}

/// Adds the transpose of `left`, which has `columns`, times `right` to `sums`.
pub fn add_transposed_product(left: &[f32], columns: usize, right: &[f32], sums: &mut [f32]) {
    kernel::weight_gradient(&wiring(columns, sums.len() / columns), left, right, sums);
}

pub fn transposed(matrix: &[f32], columns: usize) -> Vec<f32> {
    let mut turned = Vec::with_capacity(matrix.len());
    (0..columns).for_each(|column| turned.extend(matrix.chunks_exact(columns).map(|row| row[column])));
    turned
}

/// For arguments up to 80, to about a millionth. Unlike the system's, it vectorises and is the same everywhere.
#[inline(always)]
pub(crate) fn exp(argument: f32) -> f32 {
    /// Adding it rounds to a whole number, which then stands in the lowest bits.
    const ROUNDER: f32 = 12_582_912.0;
    let power = (if argument > -60.0 { argument } else { -60.0 }) * std::f32::consts::LOG2_E;
    let whole = power + ROUNDER;
    let rest = (power - (whole - ROUNDER)) * std::f32::consts::LN_2;
    let mut series = 1.0f32 / 720.0;
    for term in [1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0] {
        series = series.mul_add(rest, term);
    }
    f32::from_bits(series.to_bits().wrapping_add(whole.to_bits() << 23))
}

/// Turns each column of logits into probabilities.
pub fn softmax_by_column(matrix: &mut [f32], columns: usize) {
    let (mut highest, mut sums) = (vec![f32::MIN; columns], vec![0.0f32; columns]);
    simd::VectorPath::fastest().run::<false, _>(
        #[inline(always)]
        || {
            for row in matrix.chunks_exact(columns) {
                for (highest, &logit) in highest.iter_mut().zip(row) {
                    *highest = if logit > *highest { logit } else { *highest };
                }
            }
            for row in matrix.chunks_exact_mut(columns) {
                for ((value, highest), sum) in row.iter_mut().zip(&highest).zip(&mut sums) {
                    *value = exp(*value - highest);
                    *sum += *value;
                }
            }
            sums.iter_mut().for_each(|sum| *sum = sum.recip());
            for row in matrix.chunks_exact_mut(columns) {
                row.iter_mut().zip(&sums).for_each(|(value, share)| *value *= share);
            }
        },
    );
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_softmax_equals_its_plain_twin() {
        let logit = |at: usize| ((at * 7919) % 101) as f32 * 0.4 - 20.0;
        let mut matrix: Vec<f32> = (0..5 * 19).map(logit).collect();
        softmax_by_column(&mut matrix, 19);
        for (at, probability) in matrix.into_iter().enumerate() {
            let sum: f64 = (0..5).map(|row| f64::from(logit(row * 19 + at % 19)).exp()).sum();
            assert!((f64::from(probability) * sum / f64::from(logit(at)).exp() - 1.0).abs() < 1e-5);
        }
    }
}
