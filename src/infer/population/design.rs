//! The design matrix: who made which moves under which predictors, and which coefficients each parameter has.

use super::curve::Basis;
use super::formula::{Formulas, Random, Term};
use super::levels::{Level, Shown};
use super::predictors::{Variable, moments};
use anyhow::{Context, Result, bail, ensure};
use data::text::listed;
use nalgebra::{DMatrix, DVector};
use optimize::hierarchy::Coefficient;
use stats::{group_by, mean};

pub const INTERCEPT: &str = "intercept";
const MOST_COLUMNS: usize = 24;

/// One person's trials under one set of values.
pub struct Cell {
    /// Among those of everybody.
    pub index: usize,
    pub person: usize,
    pub trials: Vec<usize>,
    /// By column, as lme4 would code it.
    pub raw: Vec<f64>,
    /// The same from centred predictors, for the sampler and the priors. A number is in two standard deviations.
    pub row: Vec<f64>,
    /// By shown predictor, into the levels.
    pub levels: Vec<usize>,
}

pub struct Column {
    pub name: String,
    /// Variables, each with its category or the term of its curve, if it has several.
    factors: Vec<(usize, Option<usize>)>,
    /// By factor: its raw mean, and its centre and its unit in a row.
    codings: Vec<[f64; 3]>,
    /// A raw unit is so much of the row.
    pub unit: f64,
}

pub struct Design {
    pub people: Vec<String>,
    /// Person after person.
    pub cells: Vec<Cell>,
    pub columns: Vec<Column>,
    /// Their values are by cell.
    pub(super) variables: Vec<Variable>,
    /// By variable.
    bases: Vec<Option<Basis>>,
    pub shown: Vec<Shown>,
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
            variables: Vec::new(),
            bases: Vec::new(),
            shown: Vec::new(),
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
            let cell = |(index, (_, trials))| Cell {
                index,
                person,
                trials,
                raw: Vec::new(),
                row: Vec::new(),
                levels: Vec::new(),
            };
            design.cells.extend((design.cells.len()..).zip(cells).map(cell));
            design.people.push(id.clone());
        }
        for variable in &mut variables {
            variable.values = design.cells.iter().map(|cell| variable.values[cell.trials[0]]).collect();
            let basis = variable.predictor.curve.map(|curve| Basis::new(curve, &variable.values));
            design.bases.push(basis.transpose().with_context(|| format!("in {}", variable.predictor))?);
        }
        design.variables = variables.clone();
        (0..variables.len()).for_each(|at| design.add_levels(at));
        if variables.is_empty() {
            design.cells.iter_mut().for_each(|cell| cell.levels.push(0));
            design.levels.push(Level { predictor: String::new(), label: "all".into(), is_number: false });
            design.shown.push(Shown { name: String::new(), variable: 0, levels: 0..1, is_binned: false });
        }
        let uncorrelated = design.add_coefficients(formulas, &variables)?;
        design.fill_rows();
        design.check(&formulas.group)?;
        uncorrelated.into_iter().try_for_each(|pair| design.check_uncorrelated(pair, &variables))?;
        Ok(design)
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
            let codes = match (variables[at].categories.len(), self.bases[at].as_ref().and_then(Basis::terms))
            {
                (0, None) => vec![(at, None)],
                (0, Some(terms)) => (0..terms).map(|term| (at, Some(term))).collect(),
                (count, _) => (1..count).map(|category| (at, Some(category))).collect(),
            };
            products = codes
                .iter()
                .flat_map(|&code| products.iter().map(move |own| [&own[..], &[code]].concat()))
                .collect();
            ensure!(products.len() < MOST_COLUMNS, too_many());
        }
        let name = |&(at, category): &(usize, Option<usize>)| match category {
            Some(term) if variables[at].categories.is_empty() => {
                format!("{}{}", variables[at].predictor, term + 1)
            }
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
                self.columns.push(Column { name, factors, codings: Vec::new(), unit: 1.0 });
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
                category.is_none() && self.bases[at].is_none() && centre.abs() <= NEAR * spread,
                "only a number whose mean is 0 can have an uncorrelated slope, as with ||, and {} is not one; {ADVICE}",
                variables[at].predictor
            );
        }
        Ok(())
    }

    /// A factor at some value of its variable: as it is reported, and as it is sampled.
    fn coded(&self, (at, part): (usize, Option<usize>), value: f64) -> [f64; 2] {
        match (&self.bases[at], part) {
            (Some(basis), _) => basis.at(value, part),
            (None, Some(category)) => [f64::from(value == category as f64); 2],
            (None, None) => [value; 2],
        }
    }

    fn fill_rows(&mut self) {
        for column in 0..self.columns.len() {
            let coding = |&factor @ (at, part): &(usize, Option<usize>)| {
                let coded = self.variables[at].values.iter().map(|&value| self.coded(factor, value));
                let (raw, sampled): (Vec<f64>, Vec<f64>) = coded.map(|[raw, sampled]| (raw, sampled)).unzip();
                let [centre, spread] = moments(&sampled);
                // A smaller unit makes the prior of each further bend narrower.
                let bends = part.map_or(1.0, |term| (term + 1) as f64);
                [
                    mean(&raw),
                    centre,
                    if self.variables[at].categories.is_empty() { 0.5 / spread / bends } else { 1.0 },
                ]
            };
            let codings = Vec::from_iter(self.columns[column].factors.iter().map(coding));
            self.columns[column].unit = codings.iter().map(|[.., unit]| unit).product();
            self.columns[column].codings = codings;
        }
        for cell in 0..self.cells.len() {
            let [raw, row] = self.rows_where(|at| Some(self.variables[at].values[cell]));
            (self.cells[cell].raw, self.cells[cell].row) = (raw, row);
        }
    }

    /// As [`Cell::raw`] and [`Cell::row`]. A variable without a `value` is at its average.
    fn rows_where(&self, value: impl Fn(usize) -> Option<f64>) -> [Vec<f64>; 2] {
        let product = |column: &Column| {
            let each = column.factors.iter().zip(&column.codings);
            each.fold((1.0, 1.0), |(raw, row), (&factor, &[mean, centre, unit])| {
                let [own, sampled] =
                    value(factor.0).map_or([mean, centre], |value| self.coded(factor, value));
                (raw * own, row * (sampled - centre) * unit)
            })
        };
        let (raw, row) = self.columns.iter().map(product).unzip();
        [raw, row]
    }

    fn is_of(&self, shown: &Shown, variable: usize) -> bool {
        self.variables[variable].predictor.straight() == self.variables[shown.variable].predictor.straight()
    }

    /// As [`Cell::raw`] and [`Cell::row`], at any value of one predictor and at the average of the others.
    pub fn rows_at(&self, shown: &Shown, value: f64) -> [Vec<f64>; 2] {
        self.rows_where(|at| self.is_of(shown, at).then_some(value))
    }

    /// The first column that bends the line of this predictor.
    pub fn bend_of(&self, shown: &Shown) -> Option<usize> {
        let bends = |own: &Column| matches!(own.factors[..], [(at, _)] if self.bases[at].is_some() && self.is_of(shown, at));
        self.columns.iter().position(bends)
    }

    pub fn moves(&self) -> usize {
        self.cells.iter().map(|cell| cell.trials.len()).sum()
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
