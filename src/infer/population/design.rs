//! The design matrix: who made which moves under which predictors, and which coefficients each parameter has.

use super::formula::{Formulas, Random, Term};
use super::predictors::{Variable, moments};
use anyhow::{Result, bail, ensure};
use data::text::{listed, significant};
use nalgebra::{DMatrix, DVector};
use optimize::hierarchy::Coefficient;
use stats::{group_by, mean};

pub const INTERCEPT: &str = "intercept";
const MOST_COLUMNS: usize = 24;
/// A number with more values is shown in [`BINS`] groups.
const MOST_LEVELS: usize = 12;
const BINS: usize = 6;

/// One person's trials under one set of values.
pub struct Cell {
    pub person: usize,
    pub trials: Vec<usize>,
    /// By column, as lme4 would code it.
    pub raw: Vec<f64>,
    /// The same from centred predictors, for the sampler and the priors. A number is in two standard deviations.
    pub row: Vec<f64>,
    /// By variable, into the levels.
    pub levels: Vec<usize>,
}

/// A value of a predictor at which results are shown.
pub struct Level {
    pub predictor: String,
    pub label: String,
    pub is_number: bool,
}

pub struct Column {
    pub name: String,
    /// Variables, each with its category if it has them.
    factors: Vec<(usize, Option<usize>)>,
    /// A raw unit is so much of the row.
    pub unit: f64,
}

pub struct Design {
    pub people: Vec<String>,
    /// Person after person.
    pub cells: Vec<Cell>,
    pub columns: Vec<Column>,
    pub levels: Vec<Level>,
    pub fixed: Vec<Coefficient>,
    pub random: Vec<Coefficient>,
    /// By column, the first one with whose random coefficients its own may correlate.
    pub block_of: Vec<usize>,
}

impl Design {
    /// `people` and the variables' values are by trial.
    pub fn new(formulas: &Formulas, people: &[String], mut variables: Vec<Variable>) -> Result<Self> {
        let mut design = Self {
            people: Vec::new(),
            cells: Vec::new(),
            columns: Vec::new(),
            levels: Vec::new(),
            fixed: Vec::new(),
            random: Vec::new(),
            block_of: (0..MOST_COLUMNS).collect(),
        };
        for (person, (id, trials)) in
            group_by(0..people.len(), |&trial| &people[trial]).into_iter().enumerate()
        {
            let cells = group_by(trials, |&trial| {
                Vec::from_iter(variables.iter().map(|own| (own.values[trial] + 0.0).to_bits()))
            });
            let cell =
                |(_, trials)| Cell { person, trials, raw: Vec::new(), row: Vec::new(), levels: Vec::new() };
            design.cells.extend(cells.into_iter().map(cell));
            design.people.push(id.clone());
        }
        for variable in &mut variables {
            variable.values = design.cells.iter().map(|cell| variable.values[cell.trials[0]]).collect();
            design.add_levels(variable);
        }
        if variables.is_empty() {
            design.cells.iter_mut().for_each(|cell| cell.levels.push(0));
            design.levels.push(Level { predictor: String::new(), label: "all".into(), is_number: false });
        }
        let uncorrelated = design.add_coefficients(formulas, &variables)?;
        design.fill_rows(&variables);
        design.check(&formulas.group)?;
        uncorrelated.into_iter().try_for_each(|pair| design.check_uncorrelated(pair, &variables))?;
        Ok(design)
    }

    /// The variable's values are by cell.
    fn add_levels(&mut self, Variable { predictor, categories, values }: &Variable) {
        let mut order = Vec::from_iter(0..values.len());
        order.sort_by(|&a, &b| values[a].total_cmp(&values[b]));
        let distinct = Vec::from_iter(order.chunk_by(|&a, &b| values[a] == values[b]));
        let size = if categories.is_empty() && distinct.len() > MOST_LEVELS {
            distinct.len().div_ceil(BINS)
        } else {
            1
        };
        for cells in distinct.chunks(size).map(<[_]>::concat) {
            let middle = mean(&Vec::from_iter(cells.iter().map(|&cell| values[cell])));
            let label = match categories.is_empty() {
                true if size > 1 => significant(middle, 4),
                true => data::text::rounded(middle, 10).to_string(),
                false => categories[values[cells[0]] as usize].clone(),
            };
            cells.into_iter().for_each(|cell| self.cells[cell].levels.push(self.levels.len()));
            self.levels.push(Level {
                predictor: predictor.to_string(),
                label,
                is_number: categories.is_empty(),
            });
        }
    }

    /// Adds those that are new.
    fn columns_of(&mut self, term: &Term, variables: &[Variable]) -> Result<Vec<usize>> {
        let too_many = || {
            format!(
                "the formulas have more than {} terms, counting each category; make them simpler",
                MOST_COLUMNS - 1
            )
        };
        let mut products = vec![Vec::new()];
        for predictor in &term.0 {
            let at =
                variables.iter().position(|own| own.predictor == *predictor).expect("each has a variable");
            let codes = match variables[at].categories.len() {
                0 => vec![(at, None)],
                count => (1..count).map(|category| (at, Some(category))).collect(),
            };
            products = codes
                .iter()
                .flat_map(|&code| products.iter().map(move |own| [&own[..], &[code]].concat()))
                .collect();
            ensure!(products.len() < MOST_COLUMNS, too_many());
        }
        let name = |&(at, category): &(usize, Option<usize>)| match category {
            Some(category) => format!("{}={}", variables[at].predictor, variables[at].categories[category]),
            None => variables[at].predictor.to_string(),
        };
        let place = |mut factors: Vec<_>| {
            let name = if factors.is_empty() {
                INTERCEPT.into()
            } else {
                Vec::from_iter(factors.iter().map(name)).join(":")
            };
            factors.sort_unstable();
            self.columns.iter().position(|own| own.factors == factors).unwrap_or_else(|| {
                self.columns.push(Column { name, factors, unit: 1.0 });
                self.columns.len() - 1
            })
        };
        let places = products.into_iter().map(place).collect();
        ensure!(self.columns.len() <= MOST_COLUMNS, too_many());
        Ok(places)
    }

    /// Gives the pairs of columns whose random coefficients some formula wants uncorrelated.
    fn add_coefficients(&mut self, formulas: &Formulas, variables: &[Variable]) -> Result<Vec<[usize; 2]>> {
        let mut uncorrelated = Vec::new();
        let intercept = [Term::default()];
        let by_person = Random { terms: intercept.to_vec(), is_correlated: true, group: String::new() };
        let by_person = Vec::from_iter((self.people.len() > 1).then_some(by_person));
        for (axis, formula) in formulas.by_axis.iter().enumerate() {
            let (fixed, random) =
                formula.as_ref().map_or((&intercept[..], &by_person), |own| (&own.fixed, &own.random));
            for term in fixed {
                let columns = self.columns_of(term, variables)?;
                self.fixed.extend(columns.into_iter().map(|column| Coefficient { axis, column }));
            }
            let mut parts: Vec<Vec<usize>> = Vec::new();
            for Random { terms, is_correlated, .. } in random {
                let columns = terms
                    .iter()
                    .map(|term| self.columns_of(term, variables))
                    .collect::<Result<Vec<_>>>()?
                    .concat();
                for &column in &columns {
                    let own = Coefficient { axis, column };
                    self.random.extend((!self.random.contains(&own)).then_some(own));
                    let (from, to) = (self.block_of[column], self.block_of[columns[0]]);
                    self.block_of
                        .iter_mut()
                        .filter(|block| *is_correlated && **block == from)
                        .for_each(|block| *block = to);
                }
                parts.extend(columns.chunks(if *is_correlated { MOST_COLUMNS } else { 1 }).map(Vec::from));
            }
            let all = parts.concat();
            let pairs = all.iter().flat_map(|&first| all.iter().map(move |&second| [first, second]));
            uncorrelated.extend(
                pairs.filter(|pair| !parts.iter().any(|part| pair.iter().all(|own| part.contains(own)))),
            );
        }
        Ok(uncorrelated)
    }

    /// In lme4 they are uncorrelated where the predictors are 0, and here at their means. So the two must agree.
    fn check_uncorrelated(&self, pair: [usize; 2], variables: &[Variable]) -> Result<()> {
        /// In standard deviations.
        const NEAR: f64 = 0.05;
        const ADVICE: &str = "write all that varies by person in one part with a single |";
        let [first, second] = pair.map(|column| &self.columns[column].name);
        ensure!(
            self.block_of[pair[0]] != self.block_of[pair[1]],
            "{first} and {second} cannot be uncorrelated in one part of the formulas while another links them; {ADVICE}"
        );
        for &(at, category) in &self.columns[pair[1]].factors {
            let [centre, spread] = moments(&variables[at].values);
            ensure!(
                category.is_none() && centre.abs() <= NEAR * spread,
                "only a number whose mean is 0 can have an uncorrelated slope, as with ||, and {} is not one; {ADVICE}",
                variables[at].predictor
            );
        }
        Ok(())
    }

    fn fill_rows(&mut self, variables: &[Variable]) {
        for column in &mut self.columns {
            self.cells
                .iter_mut()
                .for_each(|cell| [&mut cell.raw, &mut cell.row].into_iter().for_each(|own| own.push(1.0)));
            for &(at, category) in &column.factors {
                let coded = |&value: &f64| category.map_or(value, |own| f64::from(value == own as f64));
                let values = Vec::from_iter(variables[at].values.iter().map(coded));
                let [centre, spread] = moments(&values);
                let unit = if category.is_some() { 1.0 } else { 0.5 / spread };
                column.unit *= unit;
                for (Cell { raw, row, .. }, value) in self.cells.iter_mut().zip(values) {
                    let last = raw.len() - 1;
                    (raw[last], row[last]) = (raw[last] * value, row[last] * (value - centre) * unit);
                }
            }
        }
    }

    /// By person.
    pub fn cells_by_person(&self) -> impl Iterator<Item = &[Cell]> {
        self.cells.chunk_by(|first, second| first.person == second.person)
    }

    pub fn varies_within_people(&self, column: usize) -> bool {
        self.cells_by_person().any(|own| own.iter().any(|cell| cell.row[column] != own[0].row[column]))
    }

    /// The columns of the fixed coefficients on these axes.
    pub fn fixed_columns(&self, has_axis: impl Fn(usize) -> bool) -> Vec<usize> {
        let is_used =
            |&column: &usize| self.fixed.iter().any(|own| own.column == column && has_axis(own.axis));
        (0..self.columns.len()).filter(is_used).collect()
    }

    /// The first of the fixed columns that the earlier ones all but determine in these cells, and which of those do.
    pub fn collinear(&self, cells: &[&Cell]) -> Option<(usize, Vec<usize>)> {
        /// Of a column's variance. Its effect would be a hundred times less certain.
        const LEAST_SHARE_LEFT: f64 = 1e-4;
        let columns = self.fixed_columns(|_| true);
        let matrix = DMatrix::from_fn(cells.len(), columns.len(), |cell, at| cells[cell].row[columns[at]]);
        let products = matrix.tr_mul(&matrix);
        (1..columns.len()).find_map(|at| {
            let shared: DVector<f64> = products.column(at).rows(0, at).into();
            let weights = products.view((0, 0), (at, at)).cholesky()?.solve(&shared);
            let others = (1..at).filter(|&other| weights[other].abs() > 1e-3).map(|other| columns[other]);
            (products[(at, at)] - weights.dot(&shared) <= LEAST_SHARE_LEFT * products[(at, at)])
                .then(|| (columns[at], others.collect()))
        })
    }

    fn check(&self, group: &str) -> Result<()> {
        let name = |column: usize| &self.columns[column].name;
        if let Some((column, others)) = self.collinear(&Vec::from_iter(&self.cells)) {
            ensure!(
                !others.is_empty(),
                "{} does not vary in these trials, so it can have no effect",
                name(column)
            );
            bail!(
                "{} is collinear with {}: in these trials it follows from that, so their effects cannot be told apart; leave one out",
                name(column),
                listed(&Vec::from_iter(others.into_iter().map(name)))
            );
        }
        ensure!(
            self.random.is_empty() || self.people.len() > 1,
            "the log has one {group}, so nothing can vary by {group}; leave out the part with |"
        );
        if let Some(own) =
            self.random.iter().find(|own| own.column > 0 && !self.varies_within_people(own.column))
        {
            bail!(
                "{} never varies within a {group}, so it can have no random slope; take it out of the part with |",
                name(own.column)
            );
        }
        Ok(())
    }
}
