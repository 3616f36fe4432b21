//! The global phase: the initialisation, and sweeps that split the best box of each level.

use super::cell::Cell;
use super::evaluator::{Evaluator, Sample, Spend};
use crate::parabola::{Parabola, index_of_lowest};

/// What the initialisation learnt about one coordinate.
struct Survey {
    /// How much the objective varies along it.
    variability: f64,
    /// The change of value from the list's start to its best entry.
    gain: f64,
}

pub struct Partition {
    /// The unsplit boxes of each level before the last.
    levels: Vec<Vec<Cell>>,
    /// The base points of boxes that have reached the last level.
    pub finished: Vec<Sample>,
    surveys: Vec<Survey>,
}

/// A coordinate to split, and where. Without a position it is split at its initial list.
type Cut = (usize, Option<f64>);

impl Partition {
    /// Splits along each coordinate in turn, going on in the box of the best point.
    pub fn initialize(evaluator: &mut Evaluator, levels: usize) -> Spend<Self> {
        let axes = evaluator.axes;
        let mut partition =
            Self { levels: vec![Vec::new(); levels], finished: Vec::new(), surveys: Vec::new() };
        let mut cell = Cell::root(evaluator.sample(axes.iter().map(|axis| axis.initial[1]).collect())?);
        for (coordinate, axis) in axes.iter().enumerate() {
            let list = evaluator.knots(&cell.base.point, coordinate, axis.initial)?;
            let parabola = Parabola::through(list[1], [list[0], list[2]]);
            // On a plateau the start stays the best.
            let best = [list[1], list[0], list[2]][index_of_lowest([1, 0, 2].map(|index| list[index].value))];
            let variability = parabola.spread(list[0].at, list[2].at);
            partition.surveys.push(Survey { variability, gain: best.value - list[1].value });

            let mut children = cell.split_at_list(coordinate, list, axis.lower, axis.upper);
            // The best point is the base of up to two boxes: take the one where the parabola goes lower.
            let promise = |child: &Cell| match child.gain_cut(coordinate) {
                Some(cut) if child.base.point[coordinate] == best.at => cut.value.min(f64::MAX),
                _ => f64::INFINITY,
            };
            cell = children.remove(index_of_lowest(children.iter().map(promise)));
            children.into_iter().for_each(|child| partition.insert(child));
        }
        partition.insert(cell);
        Ok(partition)
    }

    /// Splits the best box of each level, or moves it to the next level if it promises nothing.
    pub fn sweep(&mut self, evaluator: &mut Evaluator) -> Spend<()> {
        for level in 1..self.levels.len() {
            let cells = &mut self.levels[level];
            if cells.is_empty() {
                continue;
            }
            let mut cell = cells.remove(index_of_lowest(cells.iter().map(|cell| cell.base.value)));
            match self.cut_by_rank(&cell).or_else(|| self.cut_by_gain(&cell, evaluator.best_value())) {
                Some(cut) => split(evaluator, &cell, cut)?.into_iter().for_each(|child| self.insert(child)),
                None => {
                    cell.level += 1;
                    self.insert(cell);
                }
            }
        }
        Ok(())
    }

    pub fn is_exhausted(&self) -> bool {
        self.levels.iter().all(Vec::is_empty)
    }

    fn insert(&mut self, cell: Cell) {
        match self.levels.get_mut(cell.level) {
            Some(cells) => cells.push(cell),
            None => self.finished.push(cell.base),
        }
    }

    /// A box that has come far with few splits along some coordinate is split there, whatever it promises.
    fn cut_by_rank(&self, cell: &Cell) -> Option<Cut> {
        let dimension = self.surveys.len();
        let coordinate = (0..dimension).min_by(|&a, &b| {
            let more_variable = self.surveys[b].variability.total_cmp(&self.surveys[a].variability);
            cell.splits(a).cmp(&cell.splits(b)).then(more_variable)
        })?;
        (cell.level > 2 * dimension * (cell.splits(coordinate) + 1))
            .then(|| (coordinate, cell.rank_cut(coordinate)))
    }

    /// Any other box is split only where a separable quadratic model expects a new best value.
    fn cut_by_gain(&self, cell: &Cell, best_value: f64) -> Option<Cut> {
        let expectations = self.surveys.iter().enumerate().map(|(coordinate, survey)| {
            let cut = cell.gain_cut(coordinate);
            ((coordinate, cut.map(|cut| cut.at)), cut.map_or(survey.gain, |cut| cut.value))
        });
        let (cut, gain) = expectations.min_by(|a, b| a.1.total_cmp(&b.1))?;
        (cell.base.value + gain < best_value).then_some(cut)
    }
}

fn split(evaluator: &mut Evaluator, cell: &Cell, (coordinate, position): Cut) -> Spend<Vec<Cell>> {
    let axis = evaluator.axes[coordinate];
    if let Some((side, at)) = cell.sides[coordinate].zip(position) {
        let [cut] = evaluator.knots(&cell.base.point, coordinate, [at])?;
        return Ok(cell.split_at(coordinate, side, cut));
    }
    let list = evaluator.knots(&cell.base.point, coordinate, axis.initial)?;
    Ok(cell.split_at_list(coordinate, list, axis.lower, axis.upper))
}
