//! Curves over a number: powers, orthogonal polynomials and natural splines.

use anyhow::{Result, ensure};
use nalgebra::{DMatrix, DVector};
use stats::{mean, quantiles, standard_deviation};

/// Each with its degree, or its number of terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Curve {
    Power(usize),
    Polynomial(usize),
    Spline(usize),
}

impl Curve {
    pub const MOST_TERMS: usize = 5;

    pub fn written(self, column: &str) -> String {
        match self {
            Self::Power(degree) => format!("I({column}^{degree})"),
            Self::Polynomial(degree) => format!("poly({column},{degree})"),
            Self::Spline(terms) => format!("ns({column},{terms})"),
        }
    }
}

/// The terms of a curve. They are uncorrelated over the values that it was made for, with a standard deviation of 1.
#[derive(Clone)]
pub struct Basis {
    curve: Curve,
    centre: f64,
    spread: f64,
    /// In standard scores, with both ends.
    knots: Vec<f64>,
    /// A row for each term: what a constant and each plain term add to it.
    weights: DMatrix<f64>,
}

impl Basis {
    pub fn new(curve: Curve, values: &[f64]) -> Result<Self> {
        let (Curve::Power(degree) | Curve::Polynomial(degree) | Curve::Spline(degree)) = curve;
        let (centre, spread) = (mean(values), standard_deviation(values));
        let mut distinct = Vec::from_iter(values.iter().map(|value| (value - centre) / spread));
        distinct.sort_by(f64::total_cmp);
        distinct.dedup();
        ensure!(
            distinct.len() > degree,
            "it needs more than {degree} different values, and there are {}; choose a lower number",
            distinct.len()
        );
        let knot = |at: usize| quantiles(distinct.iter().copied(), [at as f64 / degree as f64])[0];
        let mut basis = Self {
            curve,
            centre,
            spread,
            knots: (0..=degree).map(knot).collect(),
            weights: DMatrix::zeros(0, 0),
        };
        let plain = DMatrix::from_columns(&Vec::from_iter(values.iter().map(|&value| basis.plain(value))));
        let products = (&plain * plain.transpose() / values.len() as f64).cholesky();
        ensure!(products.is_some(), "its terms cannot be told apart; choose a lower number");
        basis.weights = products.and_then(|own| own.l().try_inverse()).expect("it is regular").remove_row(0);
        Ok(basis)
    }

    /// A constant, the standard score, and the bends. Those of a spline are from Hastie, Tibshirani and Friedman (2009).
    fn plain(&self, value: f64) -> DVector<f64> {
        let (score, last) = ((value - self.centre) / self.spread, self.knots.len() - 1);
        let cube = |knot: usize| (score - self.knots[knot]).max(0.0).powi(3);
        let bend = |knot: usize| (cube(knot) - cube(last)) / (self.knots[last] - self.knots[knot]);
        DVector::from_fn(last + 1, |at, _| match self.curve {
            Curve::Spline(_) if at > 1 => bend(at - 2) - bend(last - 1),
            _ => score.powi(at as i32),
        })
    }

    /// A power is one term.
    pub fn terms(&self) -> Option<usize> {
        (!matches!(self.curve, Curve::Power(_))).then(|| self.weights.nrows())
    }

    /// As it is reported, and as it is sampled. Only for a power do they differ: that is far from its lower powers
    /// only once it is centred.
    pub fn at(&self, value: f64, term: Option<usize>) -> [f64; 2] {
        match (self.curve, term) {
            (Curve::Power(degree), _) => [value, value - self.centre].map(|own| own.powi(degree as i32)),
            (_, term) => [self.weights.row(term.unwrap_or(0)).transpose().dot(&self.plain(value)); 2],
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_polynomial_has_the_textbook_contrasts_and_a_spline_is_straight_beyond_its_ends() {
        let basis = Basis::new(Curve::Polynomial(2), &[1.0, 2.0, 3.0, 4.0, 5.0]).unwrap();
        for (value, contrast) in (1..=5).zip([2.0, -1.0, -2.0, -1.0, 2.0]) {
            assert!((basis.at(value.into(), Some(1))[0] - contrast / 2.8f64.sqrt()).abs() < 1e-9);
        }
        let spline = Basis::new(Curve::Spline(3), &Vec::from_iter((0..20).map(f64::from))).unwrap();
        let bend = |at: f64| {
            spline.at(at - 1.0, Some(2))[0] - 2.0 * spline.at(at, Some(2))[0]
                + spline.at(at + 1.0, Some(2))[0]
        };
        assert!(bend(-3.0).abs() < 1e-9 && bend(25.0).abs() < 1e-9 && bend(6.0).abs() > 0.01);
    }
}
