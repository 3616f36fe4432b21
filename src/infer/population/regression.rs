//! The hierarchical model of a design: its priors, and its link to the parameters.

use super::design::{Cell, Design};
use super::modes::windows;
use crate::space::Space;
use likelihood::Moves;
use model::{Model, Planner};
use nalgebra::{DMatrix, DVector};
use optimize::hierarchy::{Coefficient, Hierarchy, Snapshot};
use stats::gaussian::{Gaussian, invert};
use stats::group_by;

/// The weak prior's covariance times these is the expected one of people's intercepts, and of their slopes.
pub const PEOPLES_SHARES: [f64; 2] = [0.4, 0.1];
/// In the limit of the search people differ far more, since some search deeply and some hardly at all.
const LIMITS_SHARE: f64 = 2.0;
/// That expectation counts as much as so many people.
pub const PRIOR_PEOPLE: f64 = 30.0;
/// But each spread may be stretched. This is the standard deviation of the log of that.
pub const STRETCH_SD: f64 = 0.35;
/// About so many people tell as much of a spread as its prior does.
pub const SPREADS_WORTH: f64 = 4.0;

/// Leaves a linear predictor as it is, but bends it near a bound so that it stays within.
pub struct Link {
    bounds: [f64; 2],
    softness: f64,
    /// Then it only approaches a bound, as in an earlier release. Otherwise it is flat beyond the bend.
    is_endless: bool,
}

impl Link {
    /// In standard deviations of the weak prior.
    const SOFTNESS: f64 = 0.25;
    /// The bend is a parabola that reaches so many times the softness to each side of the bound.
    const REACH: f64 = 2.0;

    /// Whether the lower (0) or the upper (1) bound takes away over half of any change.
    pub fn is_at(&self, end: usize, predicted: f64) -> bool {
        (predicted < self.bounds[end]) == (end == 0)
    }

    fn plateaus(&self) -> [f64; 2] {
        let reach = if self.is_endless { f64::INFINITY } else { Self::REACH * self.softness };
        [self.bounds[0] - reach, self.bounds[1] + reach]
    }

    /// The coordinate, and its derivative.
    fn apply(&self, predicted: f64) -> (f64, f64) {
        let [below, above] = self.bounds.map(|bound| {
            let beyond = (predicted - bound) / self.softness;
            if !self.is_endless {
                let share = (0.5 + beyond / (2.0 * Self::REACH)).clamp(0.0, 1.0);
                return (beyond.max(Self::REACH) + Self::REACH * (share * share - 1.0), share);
            }
            let small = if beyond.abs() < 12.0 { (-beyond.abs()).exp() } else { 0.0 };
            (beyond.max(0.0) + small.ln_1p(), if beyond > 0.0 { 1.0 } else { small } / (1.0 + small))
        });
        (self.bounds[0] + self.softness * (below.0 - above.0), below.1 - above.1)
    }
}

/// The axis of `w_4`, unless the user has moved its bounds. It is kept above 0: far below, a person who likes to put
/// off a win has a mode of their own, which no normal population can hold, and which sways everybody's slopes.
fn usual_fours(space: &Space) -> Option<usize> {
    let main = Model::main();
    let usual = &main.parameters[main.index_of("w_4")?];
    space.free().position(|(_, own)| own.name == usual.name && own.bounds == usual.bounds)
}

pub struct Regression<'a> {
    pub space: &'a Space,
    pub design: Design,
    pub hierarchy: Hierarchy,
    /// By axis.
    pub links: Vec<Link>,
}

impl<'a> Regression<'a> {
    pub fn new(space: &'a Space, design: Design) -> Self {
        Self::of_version(space, design, false)
    }

    /// As in a run that an earlier release began. Its prior was as loose about correlations as about spreads.
    pub fn of_version_1(self) -> Self {
        Self::of_version(self.space, self.design, true)
    }

    fn of_version(space: &'a Space, design: Design, is_first: bool) -> Self {
        let problem = space.problem(space.weak_prior());
        let weak = invert(problem.prior.precision.clone());
        // Coefficients of one column are related as the parameters are in the weak prior.
        let covariance = |list: &[Coefficient], shares: [f64; 2]| {
            DMatrix::from_fn(list.len(), list.len(), |row, column| {
                let (first, second) = (list[row], list[column]);
                f64::from(first.column == second.column)
                    * shares[first.column.min(1)]
                    * weak[(first.axis, second.axis)]
            })
        };
        let mean =
            design.fixed.iter().map(|own| if own.column == 0 { problem.prior.mean[own.axis] } else { 0.0 });
        let fours = usual_fours(space).filter(|_| !is_first);
        let bounds =
            |axis| [if fours == Some(axis) { 0.0 } else { problem.lower[axis] }, problem.upper[axis]];
        let mut expected_covariance = covariance(&design.random, PEOPLES_SHARES);
        let intercept = |axis| design.random.iter().position(|&own| own == Coefficient { axis, column: 0 });
        if let Some(at) = space.limit().and_then(|(axis, _)| intercept(axis)) {
            expected_covariance[(at, at)] *= LIMITS_SHARE / PEOPLES_SHARES[0];
        }
        let blocks = group_by(0..design.random.len(), |&at| design.block_of[design.random[at].column]);
        let link = |(axis, spread): (usize, &f64)| {
            let [low, high] = bounds(axis);
            Link {
                bounds: [low, high],
                softness: Link::SOFTNESS * spread.min((high - low) / 4.0),
                is_endless: is_first,
            }
        };
        let links = Vec::from_iter(problem.spread.iter().enumerate().map(link));
        let hierarchy = Hierarchy {
            plateaus: links.iter().map(Link::plateaus).collect(),
            rows: design
                .cells_by_person()
                .map(|own| own.iter().map(|cell| cell.row.clone()).collect())
                .collect(),
            fixed: design.fixed.clone(),
            random: design.random.clone(),
            prior: Gaussian {
                mean: DVector::from_vec(mean.collect()),
                precision: invert(covariance(&design.fixed, [1.0; 2])),
            },
            expected_covariance,
            prior_people: if is_first { SPREADS_WORTH } else { PRIOR_PEOPLE },
            stretch_sds: vec![STRETCH_SD; if is_first { 0 } else { design.random.len() }],
            blocks: blocks.into_iter().map(|(_, members)| members).collect(),
            spread: problem.spread.as_slice().to_vec(),
            windows: windows(space, |axis| intercept(axis).map(|_| bounds(axis)), is_first),
        };
        Self { space, design, links, hierarchy }
    }

    pub fn names(&self) -> Vec<&'a str> {
        self.space.free().map(|(_, parameter)| &*parameter.name).collect()
    }

    /// Of the free parameters, from their linear predictors.
    pub fn coordinates(&self, mut point: Vec<f64>) -> Vec<f64> {
        point.iter_mut().zip(&self.links).for_each(|(own, link)| *own = link.apply(*own).0);
        point
    }

    /// The linear predictors.
    pub fn point(&self, cell: &Cell, at: &Snapshot) -> Vec<f64> {
        self.hierarchy.point(&cell.row, &at.fixed, &at.random[cell.person])
    }

    pub fn planner(&self, point: Vec<f64>) -> Planner {
        self.space.model.planner(&self.space.values(&self.coordinates(point)))
    }

    /// The log-probability of each move. It also writes the gradient of their sum by the linear predictors.
    pub fn evaluate(&self, moves: &dyn Moves, point: &[f64], gradient: &mut [f64]) -> Vec<f32> {
        let (coordinates, slopes): (Vec<f64>, Vec<f64>) =
            point.iter().zip(&self.links).map(|(&own, link)| link.apply(own)).unzip();
        let (logs, by_parameter) = moves.with_gradient(&self.space.vector_at(&coordinates));
        for ((own, (index, _)), slope) in gradient.iter_mut().zip(self.space.free()).zip(slopes) {
            *own = by_parameter[index] * slope;
        }
        logs
    }
}
