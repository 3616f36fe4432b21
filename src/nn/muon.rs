//! Steps along the nearest orthogonal matrix to the momentum, which move a layer about equally in all its
//! directions (Jordan and others, 2024: Muon).

use crate::dense::{add_product, add_transposed_product};

const MOMENTUM: f32 = 0.9;
/// An odd polynomial that pushes every singular value towards 1.
const COEFFICIENTS: [f32; 3] = [3.4445, -4.775, 2.0315];
const ITERATIONS: usize = 3;

fn scaled(matrix: &[f32], factor: f32) -> Vec<f32> {
    matrix.iter().map(|value| value * factor).collect()
}

/// The direction for one matrix, which has so many `columns`. It also updates the `momentum`.
pub fn direction(gradient: &[f32], momentum: &mut [f32], columns: usize) -> Vec<f32> {
    let ahead = |(momentum, slope): (&mut f32, &f32)| {
        *momentum = crate::optimiser::flushed(MOMENTUM * *momentum + slope);
        slope + MOMENTUM * *momentum
    };
    let matrix: Vec<f32> = momentum.iter_mut().zip(gradient).map(ahead).collect();
    let norm = matrix.iter().map(|&value| f64::from(value).powi(2)).sum::<f64>().sqrt();
    let iterate = |matrix: Vec<f32>, _| {
        let mut square = vec![0.0; columns * columns];
        add_transposed_product(&matrix, columns, &matrix, &mut square);
        let (mut next, mut factor) = (scaled(&matrix, COEFFICIENTS[0]), scaled(&square, COEFFICIENTS[1]));
        add_product(&square, columns, &scaled(&square, COEFFICIENTS[2]), &mut factor);
        add_product(&matrix, columns, &factor, &mut next);
        next
    };
    (0..ITERATIONS).fold(scaled(&matrix, (norm + 1e-12).recip() as f32), iterate)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_weak_direction_gets_about_as_long_a_step_as_a_strong_one() {
        let step = super::direction(&[0.0, -8.0, 0.4, 0.0], &mut [0.0; 4], 2);
        assert!(step[0] == 0.0 && step[3] == 0.0, "{step:?}");
        assert!((0.6..1.3).contains(&-step[1]) && (0.6..1.3).contains(&step[2]), "{step:?}");
    }
}
