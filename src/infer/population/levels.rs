//! The values of predictors at which results are shown.

use super::design::{Cell, Design};
use super::predictors::Variable;
use data::text::{rounded, significant};
use stats::{group_by, mean};
use std::ops::Range;

/// A number with more values gets a line through them all, and its moves are checked in [`BINS`] groups.
const MOST_LEVELS: usize = 12;
const BINS: usize = 6;

#[derive(Clone)]
pub struct Level {
    pub predictor: String,
    pub label: String,
    pub is_number: bool,
}

/// A predictor, whatever the terms in which it stands.
pub struct Shown {
    pub name: String,
    /// The first that has its values.
    pub(super) variable: usize,
    /// Into the design's.
    pub levels: Range<usize>,
    pub is_binned: bool,
}

impl Shown {
    pub fn level_at(&self, value: f64) -> Level {
        Level { predictor: self.name.clone(), label: rounded(value, 10).to_string(), is_number: true }
    }
}

impl Design {
    pub(super) fn add_levels(&mut self, variable: usize) {
        let Variable { predictor, categories, values, .. } = &self.variables[variable];
        let name = predictor.straight().to_string();
        if self.shown.iter().any(|own| own.name == name) {
            return;
        }
        let mut order = Vec::from_iter(0..values.len());
        order.sort_by(|&a, &b| values[a].total_cmp(&values[b]));
        let distinct = Vec::from_iter(order.chunk_by(|&a, &b| values[a] == values[b]));
        let (is_binned, first) = (categories.is_empty() && distinct.len() > MOST_LEVELS, self.levels.len());
        for cells in
            distinct.chunks(if is_binned { distinct.len().div_ceil(BINS) } else { 1 }).map(<[_]>::concat)
        {
            let middle = mean(&Vec::from_iter(cells.iter().map(|&cell| values[cell])));
            let label = match categories.is_empty() {
                true if is_binned => significant(middle, 4),
                true => rounded(middle, 10).to_string(),
                false => categories[values[cells[0]] as usize].clone(),
            };
            cells.into_iter().for_each(|cell| self.cells[cell].levels.push(self.levels.len()));
            self.levels.push(Level { predictor: name.clone(), label, is_number: categories.is_empty() });
        }
        self.shown.push(Shown { name, variable, levels: first..self.levels.len(), is_binned });
    }

    /// A number, or the index of a category.
    pub fn value(&self, shown: &Shown, cell: &Cell) -> f64 {
        self.variables.get(shown.variable).map_or(0.0, |own| own.values[cell.index])
    }

    /// The lowest and the highest.
    pub fn ends(&self, shown: &Shown) -> [f64; 2] {
        stats::quantiles(self.cells.iter().map(|cell| self.value(shown, cell)), [0.0, 1.0])
    }

    /// One person's cells by level. They keep their real values, unless the person has too many.
    pub fn by_level<'a>(&self, shown: &Shown, cells: &'a [Cell]) -> Vec<(Level, Vec<&'a Cell>)> {
        let level =
            |cell: &Cell| *cell.levels.iter().find(|at| shown.levels.contains(at)).expect("it has one");
        let mut sorted = Vec::from_iter(cells);
        sorted.sort_by(|a, b| self.value(shown, a).total_cmp(&self.value(shown, b)));
        let mut groups = group_by(sorted.iter().copied(), |cell| self.value(shown, cell).to_bits());
        if shown.is_binned && groups.len() > MOST_LEVELS {
            groups = group_by(sorted, |cell| level(cell) as u64);
        }
        let named = |(_, own): (u64, Vec<&'a Cell>)| match shown.is_binned {
            true => {
                (shown.level_at(mean(&Vec::from_iter(own.iter().map(|cell| self.value(shown, cell))))), own)
            }
            false => (self.levels[level(own[0])].clone(), own),
        };
        groups.into_iter().map(named).collect()
    }
}
