//! Effects in natural units.
//!
//! For one draw, a crowd of new people is put under every row of the design. The crowd's mean of a parameter or
//! a metric is then regressed on the predictors. So an effect reads like a coefficient of lme4, and is about the
//! population and not about the people who took part.

use super::surface::Surface;
use crate::lookahead::{Measure, TESTED};
use data::text::rounded;
use infer::population::design::Cell;
use infer::population::regression::Regression;
use model::Scale;
use model::horizon::Measures;
use nalgebra::{DMatrix, DVector};
use optimize::hierarchy::{Draw, Snapshot};
use rand::RngExt;
use rand_distr::StandardNormal;
use rayon::prelude::*;
use stats::gaussian::map_eigenvalues;
use stats::{Seed, group_by};

/// A design with more distinct rows is thinned.
const MOST_ROWS: usize = 100;
/// What follows the predictor in the term of a whole change along a curve.
pub const SPAN: &str = " from ";

/// One row of `effects.csv`.
#[derive(Clone)]
pub struct Effect {
    /// A free parameter; after those a surface; and after those a measure of the horizon.
    pub quantity: usize,
    pub column: usize,
    pub term: String,
    /// Whether it is the whole change along a curve, from the lowest value to the highest. `column` then bends that.
    pub is_span: bool,
}

pub struct Population<'a> {
    pub regression: &'a Regression<'a>,
    pub surfaces: Vec<Surface>,
    measures: &'static [Measure],
    pub effects: Vec<Effect>,
    /// One cell for each distinct row, and how many it stands for.
    rows: Vec<(&'a Cell, f64)>,
    /// For each effect, what each row's value adds to it.
    weights: Vec<Vec<f64>>,
    /// A column of standard normal numbers for each new person.
    crowd: DMatrix<f64>,
    scales: Vec<Scale>,
}

/// What follows from one draw.
pub struct Derived {
    pub effects: Vec<f64>,
    /// By level, then by quantity.
    pub levels: Vec<Vec<f64>>,
}

fn thinned_rows<'a>(Regression { design, .. }: &'a Regression) -> Vec<(&'a Cell, f64)> {
    let distinct = |stride| {
        group_by(design.cells.iter().step_by(stride), |cell| {
            Vec::from_iter(cell.row.iter().map(|own| own.to_bits()))
        })
    };
    let mut stride = if distinct(1).len() > MOST_ROWS { design.cells.len().div_ceil(MOST_ROWS) } else { 1 };
    loop {
        let rows =
            Vec::from_iter(distinct(stride).into_iter().map(|(_, cells)| (cells[0], cells.len() as f64)));
        let cells = Vec::from_iter(rows.iter().map(|&(cell, _)| cell));
        let has_level = |level| cells.iter().any(|cell| cell.levels.contains(&level));
        if stride == 1 || design.collinear(&cells).is_none() && (0..design.levels.len()).all(has_level) {
            return rows;
        }
        stride = stride * 3 / 4;
    }
}

/// Opposite pairs, whose mean and covariance are exactly those of the standard normal.
fn crowd(coefficients: usize, rows: usize) -> DMatrix<f64> {
    let pairs = if coefficients == 0 { 1 } else { (512 / rows).min(128).max(2 * coefficients) };
    let mut random = Seed::new(0).stream();
    let half = DMatrix::from_fn(coefficients, pairs, |_, _| random.sample::<f64, _>(StandardNormal));
    let half =
        map_eigenvalues(&half * half.transpose() / pairs as f64, |variance| variance.sqrt().recip()) * half;
    DMatrix::from_fn(coefficients, 2 * pairs, |at, person| half[(at, person / 2)] * [1.0, -1.0][person % 2])
}

/// The weighted mean of lists of numbers.
fn averaged<T: AsRef<[f64]>>(lists: impl Iterator<Item = (T, f64)>) -> Vec<f64> {
    let (mut sums, mut whole) = (Vec::new(), 0.0);
    for (list, weight) in lists {
        sums.resize(list.as_ref().len(), 0.0);
        sums.iter_mut().zip(list.as_ref()).for_each(|(sum, value)| *sum += weight * value);
        whole += weight;
    }
    sums.into_iter().map(|sum| sum / whole).collect()
}

/// Of a measure of the horizon along one axis, near the middle of the weak prior.
pub fn slope(space: &infer::Space, (_, value): Measure, axis: usize) -> f64 {
    const NUDGE: f64 = 0.1;
    let [above, below] = [NUDGE, -NUDGE].map(|nudge| {
        let mut point = space.vector(|own| own.scale.coordinate(own.prior_median));
        point[axis] += nudge;
        Measures::of(&space.planner(point.as_slice())).as_ref().map_or(0.0, value)
    });
    (above - below) / (2.0 * NUDGE)
}

impl<'a> Population<'a> {
    pub fn new(regression: &'a Regression, surfaces: Vec<Surface>) -> Self {
        let (rows, axes) = (thinned_rows(regression), regression.links.len());
        let (design, mut effects, mut weights) = (&regression.design, Vec::new(), Vec::new());
        let measures = if regression.space.model.has_horizon() { TESTED } else { &[] };
        for quantity in 0..axes + surfaces.len() + measures.len() {
            let depends_on = |axis| match quantity.checked_sub(axes) {
                None => axis == quantity,
                Some(metric) if metric < surfaces.len() => surfaces[metric].depends_on(axis),
                Some(metric) => slope(regression.space, measures[metric - surfaces.len()], axis) != 0.0,
            };
            let columns = design.fixed_columns(depends_on);
            let weighted = DMatrix::from_fn(rows.len(), columns.len(), |row, at| {
                rows[row].0.raw[columns[at]] * rows[row].1.sqrt()
            })
            .qr();
            let solution = weighted
                .r()
                .solve_upper_triangular(&weighted.q().transpose())
                .expect("no column is collinear");
            let mut add = |column: usize, term: String, is_span, shares: DVector<f64>| {
                effects.push(Effect { quantity, column, term, is_span });
                let each = solution.tr_mul(&shares);
                weights
                    .push(each.iter().zip(&rows).map(|(weight, (_, count))| weight * count.sqrt()).collect());
            };
            for (at, &column) in columns.iter().enumerate() {
                let only_it = DVector::from_fn(columns.len(), |other, _| f64::from(other == at));
                add(column, design.columns[column].name.clone(), false, only_it);
            }
            for shown in &design.shown {
                let Some(column) = design.bend_of(shown).filter(|own| columns.contains(own)) else {
                    continue;
                };
                let ends = design.ends(shown);
                let ([[low, _], [high, _]], [from, to]) =
                    (ends.map(|end| design.rows_at(shown, end)), ends.map(|end| rounded(end, 4)));
                let change = DVector::from_fn(columns.len(), |at, _| high[columns[at]] - low[columns[at]]);
                add(column, format!("{}{SPAN}{from} to {to}", shown.name), true, change);
            }
        }
        let scales = regression.space.free().map(|(_, parameter)| parameter.scale).collect();
        Self {
            regression,
            surfaces,
            measures,
            effects,
            crowd: crowd(regression.design.random.len(), rows.len()),
            rows,
            weights,
            scales,
        }
    }

    /// By quantity.
    pub fn names(&self) -> Vec<&'a str> {
        let metrics = self.surfaces.iter().map(|own| own.name).chain(self.measures.iter().map(|own| own.0));
        self.regression.names().into_iter().chain(metrics).collect()
    }

    /// The parameters and the metrics at some linear predictors.
    pub fn quantities(&self, point: Vec<f64>, surfaces: &[Surface]) -> Vec<f64> {
        let coordinates = self.regression.coordinates(point);
        let values = coordinates.iter().zip(&self.scales).map(|(&own, scale)| scale.value(own));
        let horizon =
            self.measures.first().and_then(|_| Measures::of(&self.regression.space.planner(&coordinates)));
        let measured = horizon.iter().flat_map(|own| self.measures.iter().map(move |(_, value)| value(own)));
        values.chain(surfaces.iter().map(|own| own.at(&coordinates))).chain(measured).collect()
    }

    /// `values` is by row, then by quantity. Effects on quantities that it lacks are left out.
    fn regressed(&self, values: &[Vec<f64>]) -> Vec<f64> {
        let each =
            self.effects.iter().zip(&self.weights).filter(|(effect, _)| effect.quantity < values[0].len());
        each.map(|(effect, weights)| {
            values.iter().zip(weights).map(|(own, weight)| own[effect.quantity] * weight).sum()
        })
        .collect()
    }

    /// By quantity, over `people`, who have a column of random coefficients each.
    fn mean_at(&self, row: &[f64], draw: &Draw, people: &DMatrix<f64>, surfaces: &[Surface]) -> Vec<f64> {
        let point =
            |at: usize| self.regression.hierarchy.point(row, &draw.fixed, people.column(at).as_slice());
        averaged((0..people.ncols()).map(|person| (self.quantities(point(person), surfaces), 1.0)))
    }

    /// By draw, then by quantity: the crowd's mean under any row.
    pub fn under_row(&self, row: &[f64], draws: &[&Draw]) -> Vec<Vec<f64>> {
        draws
            .par_iter()
            .map(|draw| self.mean_at(row, draw, &(&draw.root * &self.crowd), &self.surfaces))
            .collect()
    }

    /// Of one draw, the effects on the quantities whose names are wanted.
    pub fn effects_on(&self, draw: &Draw, is_wanted: impl Fn(&str) -> bool) -> Vec<f64> {
        let (names, all) = (self.names(), self.derive(draw, None).effects.into_iter().zip(&self.effects));
        all.filter(|(_, own)| is_wanted(names[own.quantity])).map(|(value, _)| value).collect()
    }

    /// With a seed, the surfaces get an error.
    pub fn derive(&self, draw: &Draw, seed: Option<Seed>) -> Derived {
        let redrawn = seed.map(|seed| {
            Vec::from_iter(self.surfaces.iter().map(|own| own.redrawn(&mut seed.named(own.name).stream())))
        });
        let (surfaces, people) = (redrawn.as_ref().unwrap_or(&self.surfaces), &draw.root * &self.crowd);
        let of_row = |(cell, _): &(&Cell, f64)| self.mean_at(&cell.row, draw, &people, surfaces);
        let values = Vec::from_iter(self.rows.iter().map(of_row));
        let at_level = |level| {
            let own = values.iter().zip(&self.rows).filter(|(_, (cell, _))| cell.levels.contains(&level));
            averaged(own.map(|(values, &(_, count))| (values, count)))
        };
        Derived {
            effects: self.regressed(&values),
            levels: (0..self.regression.design.levels.len()).map(at_level).collect(),
        }
    }

    pub fn derive_all(&self, draws: &[&Draw], seed: Seed) -> Vec<Derived> {
        draws.par_iter().enumerate().map(|(at, draw)| self.derive(draw, Some(seed.nth(at as u64)))).collect()
    }

    /// The effects on the linear predictors. They are the first of [`Self::effects`].
    pub fn coefficients(&self, draw: &Draw) -> Vec<f64> {
        self.regressed(&Vec::from_iter(
            self.rows.iter().map(|(cell, _)| self.regression.hierarchy.point(&cell.row, &draw.fixed, &[])),
        ))
    }

    /// By snapshot, then by quantity: the mean over these cells of one person.
    pub fn of_cells(&self, cells: &[&Cell], snapshots: &[&Snapshot]) -> Vec<Vec<f64>> {
        let of = |at: &&Snapshot| {
            averaged(
                cells
                    .iter()
                    .map(|cell| (self.quantities(self.regression.point(cell, at), &self.surfaces), 1.0)),
            )
        };
        snapshots.par_iter().map(of).collect()
    }
}
