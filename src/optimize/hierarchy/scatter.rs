//! The covariance of the random coefficients: drawn, or summed out.

use super::approximation::factored;
use super::problem::Hierarchy;
use crate::hamiltonian::normals;
use nalgebra::{DMatrix, DVector};
use rand::RngExt;
use rand_distr::{ChiSquared, StudentT};
use stats::Stream;

/// By block, the prior's scale plus the squares of some people's random coefficients.
pub struct Scatter<'a> {
    hierarchy: &'a Hierarchy,
    blocks: Vec<DMatrix<f64>>,
}

/// The density of one more person, with the covariance summed out: in each block a multivariate t.
pub struct Newcomer<'a> {
    hierarchy: &'a Hierarchy,
    inverses: Vec<DMatrix<f64>>,
}

fn part(block: &[usize], random: &[f64]) -> DVector<f64> {
    DVector::from_fn(block.len(), |at, _| random[block[at]])
}

impl Hierarchy {
    /// Of a block's inverse Wishart distribution, given everybody.
    fn degrees(&self, block: &[usize]) -> f64 {
        (block.len() + 1 + self.rows.len()) as f64 + self.prior_people
    }

    fn prior_scale(&self, block: &[usize], stretches: &[f64]) -> DMatrix<f64> {
        let factors = part(block, stretches).map(f64::exp);
        DMatrix::from_fn(block.len(), block.len(), |row, column| {
            self.prior_people
                * factors[row]
                * factors[column]
                * self.expected_covariance[(block[row], block[column])]
        })
    }

    fn joined(&self, blocks: impl Iterator<Item = DMatrix<f64>>) -> DMatrix<f64> {
        let mut whole = DMatrix::zeros(self.random.len(), self.random.len());
        for (block, own) in self.blocks.iter().zip(blocks) {
            for (at, &entry) in own.iter().enumerate() {
                whole[(block[at % block.len()], block[at / block.len()])] = entry;
            }
        }
        whole
    }
}

impl<'a> Scatter<'a> {
    /// `stretches` are logarithms, by random coefficient.
    pub fn of<'b>(
        hierarchy: &'a Hierarchy,
        stretches: &[f64],
        people: impl Iterator<Item = &'b [f64]>,
    ) -> Self {
        let blocks = hierarchy.blocks.iter().map(|block| hierarchy.prior_scale(block, stretches)).collect();
        let mut scatter = Self { hierarchy, blocks };
        people.for_each(|random| scatter.add(random, 1.0));
        scatter
    }

    /// Moves each stretch that `is_chosen` by Metropolis steps, with the covariance summed out. It must hold everybody.
    pub fn stretch(&mut self, stretches: &mut [f64], is_chosen: impl Fn(usize) -> bool, random: &mut Stream) {
        const TRIES: usize = 4;
        let hierarchy = self.hierarchy;
        let people = hierarchy.rows.len() as f64;
        for (block, sums) in hierarchy.blocks.iter().zip(&mut self.blocks) {
            let degrees = hierarchy.degrees(block);
            for (at, &coefficient) in block.iter().enumerate().filter(|(_, own)| is_chosen(**own)) {
                let Some(&deviation) = hierarchy.stretch_sds.get(coefficient) else { continue };
                let step = 2.0 * (people.recip() + hierarchy.prior_people.recip()).sqrt().min(deviation);
                // The determinant is that of the other rows, which stays, times what they leave of this one.
                let others = factored(sums.clone().remove_row(at).remove_column(at));
                let prior = hierarchy.prior_scale(block, stretches).column(at).into_owned();
                let (squares, start) = (sums.column(at) - &prior, stretches[coefficient]);
                let column = |stretch: f64| {
                    let mut own = &prior * (stretch - start).exp();
                    own[at] *= (stretch - start).exp();
                    own + &squares
                };
                let density = |stretch: f64| {
                    let column = column(stretch);
                    let (own, shared) = (column[at], column.remove_row(at));
                    (degrees - people) * stretch
                        - degrees / 2.0 * (own - shared.dot(&others.solve(&shared))).ln()
                        - (stretch / deviation).powi(2) / 2.0
                };
                let mut here = (start, density(start));
                for nudge in &normals(TRIES, random) {
                    let there = (here.0 + step * nudge, density(here.0 + step * nudge));
                    if random.random::<f64>().ln() < there.1 - here.1 {
                        here = there;
                    }
                }
                sums.set_column(at, &column(here.0));
                sums.set_row(at, &column(here.0).transpose());
                stretches[coefficient] = here.0;
            }
        }
    }

    /// With a `weight` of -1, it takes the person out.
    pub fn add(&mut self, random: &[f64], weight: f64) {
        for (block, sums) in self.hierarchy.blocks.iter().zip(&mut self.blocks) {
            let own = part(block, random);
            sums.ger(weight, &own, &own, 1.0);
        }
    }

    /// It must lack just one person.
    pub fn newcomer(&self) -> Newcomer<'a> {
        Newcomer {
            hierarchy: self.hierarchy,
            inverses: self.blocks.iter().map(|own| factored(own.clone()).inverse()).collect(),
        }
    }

    /// Each block is Wishart, and is drawn by Bartlett's decomposition.
    pub fn draw_precision(self, random: &mut Stream) -> DMatrix<f64> {
        let draw = |(block, scatter): (&Vec<usize>, DMatrix<f64>)| {
            let size = block.len();
            let mut factor = DMatrix::from_column_slice(size, size, normals(size * size, random).as_slice())
                .lower_triangle();
            for at in 0..size {
                let squares =
                    ChiSquared::new(self.hierarchy.degrees(block) - at as f64).expect("they are positive");
                factor[(at, at)] = random.sample(squares).sqrt();
            }
            let root = factored(scatter).l().tr_solve_lower_triangular(&factor).expect("it is regular");
            &root * root.transpose()
        };
        self.hierarchy.joined(self.hierarchy.blocks.iter().zip(self.blocks).map(draw))
    }
}

impl Newcomer<'_> {
    /// By block: its degrees of freedom, the inverse of its scatter, and the squared distance by that.
    fn terms(&self, random: &[f64]) -> impl Iterator<Item = (f64, &DMatrix<f64>, f64)> {
        self.hierarchy.blocks.iter().zip(&self.inverses).map(move |(block, inverse)| {
            let own = part(block, random);
            (self.hierarchy.degrees(block), inverse, own.dot(&(inverse * &own)))
        })
    }

    pub fn log_density(&self, random: &[f64]) -> f64 {
        self.terms(random).map(|(degrees, _, distance)| -degrees / 2.0 * distance.ln_1p()).sum()
    }

    /// A draw of one coefficient, given the others.
    pub fn redraw(&self, place: &[f64], coefficient: usize, random: &mut Stream) -> f64 {
        let mut blocks = self.hierarchy.blocks.iter().zip(self.terms(place));
        let (block, (degrees, inverse, distance)) =
            blocks.find(|(block, _)| block.contains(&coefficient)).expect("each has a block");
        let at = block.iter().position(|&own| own == coefficient).expect("it is in it");
        let gap = inverse.column(at).dot(&part(block, place)) / inverse[(at, at)];
        let squared_scale = ((1.0 + distance) / inverse[(at, at)] - gap * gap) / (degrees - 1.0);
        let draw = random.sample(StudentT::new(degrees - 1.0).expect("they are positive"));
        place[coefficient] - gap + squared_scale.sqrt() * draw
    }

    /// Of the normal density that has the same gradient at this place.
    pub fn precision_at(&self, random: &[f64]) -> DMatrix<f64> {
        self.hierarchy.joined(
            self.terms(random).map(|(degrees, inverse, distance)| inverse * (degrees / (1.0 + distance))),
        )
    }
}
