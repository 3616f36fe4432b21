//! A mixture of Student's t distributions that learns the shape of weighted points.

use nalgebra::{DMatrix, DVector};
use rand::RngExt;
use rand_distr::{ChiSquared, StandardNormal};
use stats::gaussian::{Gaussian, invert};
use stats::{Stream, effective_count, log_sum_exp};

/// Tails heavier than the target's keep every weight small.
const FREEDOM: f64 = 6.0;
/// A component's present mean and scale count as so many points.
const INERTIA: [f64; 2] = [5.0, 40.0];
const LEAST_SHARE: f64 = 0.02;

/// The constants suit up to ten dimensions. Beyond that they grow, like the entries of a scale matrix: there are
/// more of those to learn from the same points, and heavy tails waste more draws.
pub fn growth(dimension: usize) -> f64 {
    (dimension as f64 / 10.0).powi(2).max(1.0)
}

#[derive(Clone)]
struct Component {
    share: f64,
    mean: DVector<f64>,
    /// Of its scale matrix, lower triangular.
    root: DMatrix<f64>,
    /// The transpose of its inverse.
    whitening: DMatrix<f64>,
    log_height: f64,
}

impl Component {
    fn new(share: f64, mean: DVector<f64>, scale: DMatrix<f64>) -> Self {
        let identity = DMatrix::identity(mean.len(), mean.len());
        let root = (scale + &identity * 1e-12).cholesky().map_or(identity.clone(), |factor| factor.l());
        let whitening = root.solve_lower_triangular(&identity).unwrap_or(identity).transpose();
        Self { share, mean, log_height: share.ln() - root.diagonal().map(f64::ln).sum(), root, whitening }
    }

    fn log_density(&self, point: &DVector<f64>) -> f64 {
        let (point, mean, mut distance) = (point.as_slice(), self.mean.as_slice(), 0.0);
        for (axis, weights) in self.whitening.as_slice().chunks_exact(point.len()).enumerate() {
            let terms = weights[..=axis].iter().zip(point).zip(mean);
            distance += terms.map(|((weight, own), mean)| weight * (own - mean)).sum::<f64>().powi(2);
        }
        let freedom = FREEDOM * growth(point.len());
        self.log_height - (freedom + point.len() as f64) / 2.0 * (1.0 + distance / freedom).ln()
    }
}

#[derive(Clone)]
pub struct Mixture(Vec<Component>);

impl Mixture {
    /// Two components for each mode, set apart along `axis` so that they can follow a ridge that bends.
    pub fn around(modes: &[Gaussian], axis: usize) -> Self {
        let pair = |mode: &Gaussian| {
            let covariance = invert(mode.precision.clone());
            let apart = covariance.column(axis) / covariance[(axis, axis)].sqrt();
            [-0.5, 0.5].map(|side| {
                Component::new(0.5 / modes.len() as f64, &mode.mean + &apart * side, covariance.clone())
            })
        };
        Self(modes.iter().flat_map(pair).collect())
    }

    /// The component that lies nearest, moved onto this point.
    pub fn patch(&self, point: &DVector<f64>) -> Self {
        let nearest = self.0.iter().max_by(|a, b| a.log_density(point).total_cmp(&b.log_density(point)));
        let root = &nearest.expect("it has components").root;
        Self(vec![Component::new(1.0, point.clone(), root * root.transpose())])
    }

    pub fn draw(&self, random: &mut Stream) -> DVector<f64> {
        let mut left: f64 = random.random();
        let is_drawn = |component: &&Component| {
            left -= component.share;
            left < 0.0
        };
        let Component { mean, root, .. } = self.0.iter().find(is_drawn).unwrap_or(&self.0[0]);
        let freedom = FREEDOM * growth(mean.len());
        let stretch = (freedom / random.sample(ChiSquared::new(freedom).expect("it is positive"))).sqrt();
        mean + root * DVector::from_fn(mean.len(), |_, _| stretch * random.sample::<f64, _>(StandardNormal))
    }

    /// Up to a constant that is the same for every mixture of this dimension.
    pub fn log_density(&self, point: &DVector<f64>) -> f64 {
        log_sum_exp(&Vec::from_iter(self.0.iter().map(|component| component.log_density(point))))
    }

    /// One step of expectation-maximisation (Cappé, Douc, Guillin, Marin and Robert, 2008).
    pub fn learn(&mut self, points: &[DVector<f64>], weights: &[f64]) {
        let (mut claims, mut odds) = (vec![Vec::new(); self.0.len()], Vec::new());
        for (point, weight) in points.iter().zip(weights) {
            odds.clear();
            odds.extend(self.0.iter().map(|component| component.log_density(point)));
            let highest = odds.iter().copied().fold(f64::MIN, f64::max);
            odds.iter_mut().for_each(|own| *own = (*own - highest).exp());
            let factor = weight / odds.iter().sum::<f64>();
            claims.iter_mut().zip(&odds).for_each(|(claim, own)| claim.push(factor * own + 1e-100));
        }
        let total = weights.iter().sum::<f64>();
        let floor = LEAST_SHARE * self.0.len() as f64;
        for (component, claim) in self.0.iter_mut().zip(claims) {
            let (sum, count) = (claim.iter().sum::<f64>(), effective_count(&claim));
            let inertias = [INERTIA[0], INERTIA[1] * growth(component.mean.len()).powi(2)];
            let [moving, reshaping] = inertias.map(|inertia| count / (count + inertia));
            let mut mean = &component.mean * (1.0 - moving);
            points
                .iter()
                .zip(&claim)
                .for_each(|(point, weight)| mean.axpy(moving * weight / sum, point, 1.0));
            let mut scale = &component.root * component.root.transpose() * (1.0 - reshaping);
            // Most points have all but no weight in a component.
            for (point, weight) in points.iter().zip(&claim).filter(|(_, weight)| **weight > 1e-6 * sum) {
                let gap = point - &mean;
                scale.syger(reshaping * weight / sum, &gap, &gap, 1.0);
            }
            *component = Component::new(LEAST_SHARE + (1.0 - floor) * sum / total, mean, scale);
        }
    }
}
