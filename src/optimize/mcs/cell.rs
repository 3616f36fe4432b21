//! One box of the partition, and the two ways of cutting it.

use super::evaluator::Sample;
use crate::parabola::{Knot, Parabola};

/// The larger part of a golden section.
const GOLDEN: f64 = 0.618_033_988_749_894_9;

/// A box. Along each coordinate that has been split, it reaches from its base point to an opposite end;
/// along the others it spans the bounds.
#[derive(Clone, Debug)]
pub struct Cell {
    pub base: Sample,
    /// Grows with each split, and each time that the box is passed over.
    pub level: usize,
    pub sides: Vec<Option<Side>>,
}

/// What a box's history says about one coordinate.
#[derive(Clone, Copy, Debug)]
pub struct Side {
    pub opposite: f64,
    splits: usize,
    /// The two latest other positions tried, with their values less the base's. Taking the objective as
    /// separable keeps these differences valid when the base moves along other coordinates.
    neighbours: [Knot; 2],
}

impl Cell {
    pub fn root(base: Sample) -> Self {
        Self { sides: vec![None; base.point.len()], base, level: 1 }
    }

    pub fn splits(&self, coordinate: usize) -> usize {
        self.sides[coordinate].map_or(0, |side| side.splits)
    }

    /// Where a split by rank cuts, if the coordinate has been split before.
    pub fn rank_cut(&self, coordinate: usize) -> Option<f64> {
        let base = self.base.point[coordinate];
        self.sides[coordinate].map(|side| base + (reachable_end(base, side.opposite) - base) * 2.0 / 3.0)
    }

    /// The most promising cut and the change of value expected there, if the coordinate has been split.
    pub fn gain_cut(&self, coordinate: usize) -> Option<Knot> {
        let side = self.sides[coordinate]?;
        let base = self.base.point[coordinate];
        let far = reachable_end(base, side.opposite);
        let near = base + (far - base) / 10.0;
        Some(Parabola::through(Knot { at: base, value: 0.0 }, side.neighbours).lowest(near, far))
    }

    /// The first split of a coordinate: at the list's values and at golden sections between them.
    pub fn split_at_list(&self, coordinate: usize, list: [Knot; 3], lower: f64, upper: f64) -> Vec<Self> {
        let child = |index: usize, opposite: f64, descent: usize| {
            let others = [list[(index + 1) % 3], list[(index + 2) % 3]];
            self.child(coordinate, list[index], opposite, others, descent)
        };
        let mut children = Vec::new();
        if lower < list[0].at {
            children.push(child(0, lower, 1));
        }
        for left in 0..2 {
            let (section, descents) = golden_section(list[left], list[left + 1]);
            children.extend([child(left, section, descents[0]), child(left + 1, section, descents[1])]);
        }
        if list[2].at < upper {
            children.push(child(2, upper, 1));
        }
        children
    }

    /// A later split: at `cut`, and at the golden section between the base and `cut`.
    pub fn split_at(&self, coordinate: usize, side: Side, cut: Knot) -> Vec<Self> {
        let base = Knot { at: self.base.point[coordinate], value: self.base.value };
        let earlier = side.neighbours[usize::from(side.neighbours[0].at == cut.at)];
        let earlier = Knot { at: earlier.at, value: earlier.value + base.value };
        let (section, descents) = golden_section(base, cut);
        let mut children = vec![
            self.child(coordinate, base, section, [cut, earlier], descents[0]),
            self.child(coordinate, cut, section, [base, earlier], descents[1]),
        ];
        if cut.at != side.opposite {
            let smaller_section = (1.0 - GOLDEN) * (cut.at - base.at).abs();
            let descent = if (side.opposite - cut.at).abs() > smaller_section { 1 } else { 2 };
            children.push(self.child(coordinate, cut, side.opposite, [base, earlier], descent));
        }
        children
    }

    fn child(&self, coordinate: usize, base: Knot, opposite: f64, others: [Knot; 2], descent: usize) -> Self {
        let mut child = self.clone();
        child.base.point[coordinate] = base.at;
        child.base.value = base.value;
        child.level += descent;
        let neighbours = others.map(|knot| Knot { at: knot.at, value: knot.value - base.value });
        child.sides[coordinate] = Some(Side { opposite, splits: self.splits(coordinate) + 1, neighbours });
        child
    }
}

/// The cut that gives the better point the larger part, and how many levels each part goes down.
fn golden_section(first: Knot, second: Knot) -> (f64, [usize; 2]) {
    let (share, descents) =
        if first.value <= second.value { (GOLDEN, [1, 2]) } else { (1.0 - GOLDEN, [2, 1]) };
    (first.at + share * (second.at - first.at), descents)
}

/// The paper's `subint`: keeps the cuts of a huge or unbounded side near its base.
fn reachable_end(base: f64, opposite: f64) -> f64 {
    let near_zero = 1000.0 * base.abs() < 1.0;
    if near_zero && opposite.abs() > 1000.0 {
        opposite.signum()
    } else if !near_zero && opposite.abs() > 1000.0 * base.abs() {
        10.0 * opposite.signum() * base.abs()
    } else {
        opposite
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn children_of_a_parabola() -> Vec<Cell> {
        let list = [0.0, 1.0, 2.0].map(|at: f64| Knot { at, value: (at - 1.25).powi(2) });
        Cell::root(Sample { point: vec![1.0], value: list[1].value }).split_at_list(0, list, 0.0, 5.0)
    }

    #[test]
    fn the_better_point_gets_the_larger_part_and_the_lower_level() {
        let children = children_of_a_parabola();
        let outline = |cell: &Cell| (cell.base.point[0], cell.sides[0].unwrap().opposite, cell.level);
        let found: Vec<_> = children.iter().map(outline).collect();
        let (left, right) = (1.0 - GOLDEN, 1.0 + GOLDEN);
        assert_eq!(found, [(0.0, left, 3), (1.0, left, 2), (1.0, right, 2), (2.0, right, 3), (2.0, 5.0, 2)]);
    }

    #[test]
    fn the_expected_gain_is_exact_for_a_parabola_after_the_base_has_moved() {
        let parent = &children_of_a_parabola()[2];
        let split = |at, value| parent.split_at(0, parent.sides[0].unwrap(), Knot { at, value });
        let expected = split(1.125, 0.015625)[2].gain_cut(0).unwrap();
        assert!((expected.at - 1.25).abs() < 1e-12 && (expected.value + 0.015625).abs() < 1e-12);
        assert_eq!(split(1.5, 0.0625)[2].level, 4, "a sliver goes down two");
    }
}
