//! A large, sparse precision matrix, solved by conjugate gradients.

use rayon::prelude::*;
use std::array::from_fn;
use std::collections::BTreeMap;

/// So many systems share each pass over the matrix.
const LANES: usize = 8;

/// A positive diagonal, plus a sum of outer products.
pub struct SparsePrecision {
    prior: Vec<f64>,
    /// The outer products, from the diagonal rightwards.
    upper: Vec<BTreeMap<usize, f64>>,
}

impl SparsePrecision {
    pub fn new(prior: Vec<f64>) -> Self {
        Self { upper: vec![BTreeMap::new(); prior.len()], prior }
    }

    /// Adds `weight`, which is not negative, times the outer product of a sparse vector with itself.
    pub fn add(&mut self, weight: f64, vector: &[(usize, f64)]) {
        for &(row, left) in vector {
            for &(column, right) in vector.iter().filter(|(column, _)| *column >= row) {
                *self.upper[row].entry(column).or_default() += weight * left * right;
            }
        }
    }

    /// The inverse times a vector. `None` if rounding keeps it from converging.
    pub fn solve(&self, vector: &[f64]) -> Option<Vec<f64>> {
        let mut solution = vec![0.0; vector.len()];
        let advance = |[step]: [f64; 1], direction: &[[f64; 1]]| {
            solution.iter_mut().zip(direction).for_each(|(own, [along])| *own += step * along);
        };
        Rows::of(self).descend(vector.iter().map(|&entry| [entry]).collect(), 1e-12, advance)?;
        Some(solution)
    }

    /// The variance of each unknown, to one part in 100,000. The first `centred` are taken relative to their mean.
    pub fn variances(&self, centred: usize) -> Option<Vec<f64>> {
        let (rows, size) = (Rows::of(self), self.prior.len());
        let weight = |unknown: usize, row: usize| {
            f64::from(unknown == row) - if unknown.max(row) < centred { 1.0 / centred as f64 } else { 0.0 }
        };
        let of_block = |block: usize| {
            let contrasts = (0..size).map(|row| from_fn(|lane| weight(block * LANES + lane, row)));
            rows.descend::<LANES>(contrasts.collect(), 1e-5, |_, _| ())
        };
        let blocks: Option<Vec<_>> = (0..size.div_ceil(LANES)).into_par_iter().map(of_block).collect();
        Some(blocks?.as_flattened()[..size].to_vec())
    }
}

/// The whole matrix, in a form that is quick to multiply.
struct Rows {
    entries: Vec<Vec<(usize, f64)>>,
    inverse_diagonal: Vec<f64>,
    inverse_prior: Vec<f64>,
}

impl Rows {
    fn of(SparsePrecision { prior, upper }: &SparsePrecision) -> Self {
        let (mut entries, mut inverse_diagonal) = (vec![Vec::new(); prior.len()], Vec::new());
        for (row, own) in upper.iter().enumerate() {
            let diagonal = prior[row] + own.get(&row).unwrap_or(&0.0);
            inverse_diagonal.push(diagonal.recip());
            entries[row].push((row, diagonal));
            for (&column, &value) in own.range(row + 1..).filter(|(_, value)| **value != 0.0) {
                entries[row].push((column, value));
                entries[column].push((row, value));
            }
        }
        Self { entries, inverse_diagonal, inverse_prior: prior.iter().map(|own| own.recip()).collect() }
    }

    /// Gives b' A⁻¹ b for each lane's b, within a relative `tolerance`. The solutions are the sums of the
    /// steps along the directions that `advance` hears of.
    fn descend<const N: usize>(
        &self,
        mut residual: Vec<[f64; N]>,
        tolerance: f64,
        mut advance: impl FnMut([f64; N], &[[f64; N]]),
    ) -> Option<[f64; N]> {
        let size = residual.len();
        let ratio = |above: [f64; N], below: [f64; N]| -> [f64; N] {
            from_fn(|lane| if below[lane] > 0.0 { above[lane] / below[lane] } else { 0.0 })
        };
        let (mut direction, mut image) = (vec![[0.0; N]; size], vec![[0.0; N]; size]);
        let (mut form, mut step, mut last_norm) = ([0.0; N], [0.0; N], [0.0; N]);
        for _ in 0..1000 + 10 * size {
            // The form lacks r' A⁻¹ r, which can be no more than it is under the prior alone.
            let (mut norm, mut lack) = ([0.0; N], [0.0; N]);
            for (row, (own, image)) in residual.iter_mut().zip(&image).enumerate() {
                *own = from_fn(|lane| own[lane] - step[lane] * image[lane]);
                norm = from_fn(|lane| norm[lane] + own[lane] * own[lane] * self.inverse_diagonal[row]);
                lack = from_fn(|lane| lack[lane] + own[lane] * own[lane] * self.inverse_prior[row]);
            }
            if (0..N).all(|lane| lack[lane] <= tolerance * form[lane]) {
                return Some(form);
            }
            let kept = ratio(norm, last_norm);
            for ((along, own), scale) in direction.iter_mut().zip(&residual).zip(&self.inverse_diagonal) {
                *along = from_fn(|lane| scale * own[lane] + kept[lane] * along[lane]);
            }
            let mut curvature = [0.0; N];
            for ((image, entries), along) in image.iter_mut().zip(&self.entries).zip(&direction) {
                *image = entries.iter().fold([0.0; N], |sum, &(column, value)| {
                    let other = &direction[column];
                    from_fn(|lane| sum[lane] + value * other[lane])
                });
                curvature = from_fn(|lane| curvature[lane] + along[lane] * image[lane]);
            }
            (step, last_norm) = (ratio(norm, curvature), norm);
            form = from_fn(|lane| form[lane] + step[lane] * norm[lane]);
            advance(step, &direction);
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Seed;
    use nalgebra::{DMatrix, DVector};

    #[test]
    fn solutions_and_variances_are_those_of_the_dense_inverse() {
        // A long chain is the hardest case. The last unknown touches all the others, and one link is missing.
        let (size, prior) = (61, 0.003);
        let mut sparse = SparsePrecision::new(vec![prior; size]);
        let mut dense = DMatrix::from_diagonal_element(size, size, prior);
        for link in (0..size - 2).filter(|&link| link != 40) {
            let weight = 50.0 * Seed::new(link as u64).uniform().powi(3);
            let terms = [(link, 1.0), (link + 1, -1.0), (size - 1, (link % 3) as f64 - 1.0)];
            sparse.add(weight, &terms);
            let mut vector = DVector::zeros(size);
            terms.iter().for_each(|&(at, entry)| vector[at] = entry);
            dense += &vector * vector.transpose() * weight;
        }
        let covariance = dense.cholesky().unwrap().inverse();
        let vector = DVector::from_fn(size, |row, _| (row as f64).sin());
        let (found, expected) = (sparse.solve(vector.as_slice()).unwrap(), &covariance * &vector);
        assert!((DVector::from_vec(found) - &expected).norm() < 1e-5 * expected.norm());
        for (unknown, found) in sparse.variances(size - 1).unwrap().into_iter().enumerate() {
            let of_mean = if unknown < size - 1 { 1.0 / prior / (size - 1) as f64 } else { 0.0 };
            let expected = covariance[(unknown, unknown)] - of_mean;
            assert!((found / expected - 1.0).abs() < 1e-5, "{unknown}: {found}, not {expected}");
        }
    }
}
