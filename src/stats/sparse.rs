//! A large, sparse precision matrix, solved by conjugate gradients.

use nalgebra::DMatrix;
use rayon::prelude::*;
use std::array::from_fn;
use std::collections::BTreeMap;

/// So many systems share each pass over the matrix.
const LANES: usize = 8;
/// The largest matrix that is inverted whole.
const MAX_HUBS: usize = 3000;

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
        let hubs = rows.hubs();
        if hubs.len() <= MAX_HUBS.min(size / 4) {
            let mean: Vec<f64> =
                (0..size).map(|row| f64::from(row < centred) / centred.max(1) as f64).collect();
            let with_mean = self.solve(&mean)?;
            let of_mean: f64 = mean.iter().zip(&with_mean).map(|(weight, own)| weight * own).sum();
            let mut variances = rows.variances_through(&hubs)?;
            (0..centred).for_each(|row| variances[row] += of_mean - 2.0 * with_mean[row]);
            return Some(variances);
        }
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

    /// Unknowns that hold an end of every link, in rising order: the computers, if people play only those.
    fn hubs(&self) -> Vec<usize> {
        let mut rows: Vec<usize> = (0..self.entries.len()).collect();
        rows.sort_by_key(|&row| self.entries[row].len());
        let mut is_hub = vec![false; rows.len()];
        for row in rows {
            if !is_hub[row] {
                self.entries[row].iter().for_each(|&(column, _)| is_hub[column] = column != row);
            }
        }
        (0..is_hub.len()).filter(|&row| is_hub[row]).collect()
    }

    /// The diagonal of the inverse. Given the hubs, the other unknowns are independent, so only the hubs'
    /// Schur complement is inverted.
    fn variances_through(&self, hubs: &[usize]) -> Option<Vec<f64>> {
        let place = |row: usize| hubs.binary_search(&row).ok();
        let links = |row: usize| -> Vec<(usize, f64)> {
            self.entries[row].iter().filter_map(|&(column, value)| Some((place(column)?, value))).collect()
        };
        let mut complement = DMatrix::<f64>::zeros(hubs.len(), hubs.len());
        for (row, scale) in self.inverse_diagonal.iter().enumerate() {
            let (links, own) = (links(row), place(row));
            for &(first, left) in &links {
                match own {
                    Some(hub) => complement[(first, hub)] += left,
                    None => links
                        .iter()
                        .for_each(|&(second, right)| complement[(second, first)] -= scale * left * right),
                }
            }
        }
        let covariance = complement.cholesky()?.inverse();
        let variance = |(row, scale): (usize, &f64)| {
            if let Some(hub) = place(row) {
                return covariance[(hub, hub)];
            }
            let links = links(row);
            let with =
                |first| links.iter().map(|&(second, right)| covariance[(second, first)] * right).sum::<f64>();
            scale + scale * scale * links.iter().map(|&(first, left)| left * with(first)).sum::<f64>()
        };
        Some(self.inverse_diagonal.iter().enumerate().map(variance).collect())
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
    use nalgebra::DVector;

    #[test]
    fn solutions_and_variances_are_those_of_the_dense_inverse() {
        // A long chain is the hardest case for conjugate gradients.
        assert!(hubs_after_comparison(|link| link + 1) > 15);
        // Seven hubs form a ring, and the others hang on them.
        assert!(hubs_after_comparison(|link| (link + 1) % 7) <= 8);
    }

    /// Each unknown is linked to its `partner`, but for one. The last unknown touches all the others.
    fn hubs_after_comparison(partner: fn(usize) -> usize) -> usize {
        let (size, prior) = (61, 0.003);
        let mut sparse = SparsePrecision::new(vec![prior; size]);
        let mut dense = DMatrix::from_diagonal_element(size, size, prior);
        for link in (0..size - 2).filter(|&link| link != 40) {
            let weight = 50.0 * Seed::new(link as u64).uniform().powi(3);
            let terms = [(link, 1.0), (partner(link), -1.0), (size - 1, (link % 3) as f64 - 1.0)];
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
        Rows::of(&sparse).hubs().len()
    }
}
