//! The moves that leave the likelihood as it is, and so cost next to nothing.
//!
//! People on a plateau and the population hold each other in place: each is drawn to suit the other, and the data say
//! nothing. It takes many rounds for both to go anywhere. A person's window is summed out here, and must be drawn anew.

use super::approximation::factored;
use super::problem::Hierarchy;
use super::scatter::Scatter;
use super::state::State;
use crate::hamiltonian::normals;
use nalgebra::{DMatrix, DVector};
use rand::RngExt;
use rand_distr::StandardNormal;
use stats::Stream;

const MOST_ROUNDS: usize = 30;

/// Pairs of a fixed and a random coefficient that can make up for each other. In the rows of every person, the
/// column of the first is a multiple of that of the second.
struct Twins {
    fixed: Vec<usize>,
    random: Vec<usize>,
    /// By person and pair.
    multiples: DMatrix<f64>,
}

impl Twins {
    fn of(hierarchy: &Hierarchy) -> Self {
        let multiple = |rows: &Vec<Vec<f64>>, [first, second]: [usize; 2]| {
            let sum = |column: usize| rows.iter().map(|row| row[column] * row[second]).sum::<f64>();
            let factor = sum(first) / sum(second).max(f64::MIN_POSITIVE);
            rows.iter().all(|row| (row[first] - factor * row[second]).abs() < 1e-12).then_some(factor)
        };
        let (mut fixed, mut random, mut multiples) = (Vec::new(), Vec::new(), Vec::new());
        for (at, first) in hierarchy.fixed.iter().enumerate() {
            let mut same = hierarchy.random.iter().enumerate().filter(|(_, own)| own.axis == first.axis);
            let twin = same.find_map(|(other, second)| {
                let each = hierarchy.rows.iter().map(|rows| multiple(rows, [first.column, second.column]));
                Some((other, each.collect::<Option<Vec<f64>>>()?))
            });
            if let Some((other, by_person)) = twin {
                fixed.push(at);
                random.push(other);
                multiples.extend(by_person);
            }
        }
        Self { multiples: DMatrix::from_vec(hierarchy.rows.len(), fixed.len(), multiples), fixed, random }
    }
}

impl State {
    pub fn move_freely(&mut self, hierarchy: &Hierarchy, random: &mut Stream) {
        let twins = Twins::of(hierarchy);
        let mut idle = Vec::new();
        for person in &self.people {
            for (at, own) in hierarchy.random.iter().enumerate() {
                let end = hierarchy.plateau_of(person.index, own.axis, &self.fixed, &person.random);
                idle.extend(end.map(|end| (person.index, at, end)));
            }
        }
        // Nobody leaves a plateau here, so the number of rounds does not bias the draws.
        for _ in 0..idle.len().min(MOST_ROUNDS) {
            idle.iter().for_each(|&own| self.drift(hierarchy, own, random));
            self.recentre(hierarchy, &twins, random);
            let places = self.people.iter().map(|own| &own.random[..]);
            let mut scatter = Scatter::of(hierarchy, &self.stretches, places);
            scatter.stretch(&mut self.stretches, |at| idle.iter().any(|own| own.1 == at), random);
            self.population = scatter.draw_precision(random);
        }
        self.recentre(hierarchy, &twins, random);
    }

    /// Draws one coefficient of a person from the population, unless that takes them off their plateau.
    fn drift(
        &mut self,
        hierarchy: &Hierarchy,
        (person, at, end): (usize, usize, usize),
        random: &mut Stream,
    ) {
        let (place, precisions) = (&mut self.people[person].random, self.population.column(at));
        let (before, pull) = (place[at], precisions.iter().zip(&*place).map(|(a, b)| a * b).sum::<f64>());
        place[at] +=
            (random.sample::<f64, _>(StandardNormal) * precisions[at].sqrt() - pull) / precisions[at];
        if hierarchy.plateau_of(person, hierarchy.random[at].axis, &self.fixed, place) != Some(end) {
            place[at] = before;
        }
    }

    /// Draws the fixed coefficients that have a twin, with everybody's points held.
    fn recentre(&mut self, hierarchy: &Hierarchy, twins: &Twins, random: &mut Stream) {
        let Twins { fixed, random: own, multiples } = twins;
        if fixed.is_empty() {
            return;
        }
        let of_people = self.population.select_rows(own);
        let precision = factored(
            hierarchy.prior.precision.select_rows(fixed).select_columns(fixed)
                + of_people.select_columns(own).component_mul(&multiples.tr_mul(multiples)),
        );
        let mut pull = hierarchy.prior.gradient(&DVector::from_column_slice(&self.fixed)).select_rows(fixed);
        for (person, multiples) in self.people.iter().zip(multiples.row_iter()) {
            pull += (&of_people * DVector::from_column_slice(&person.random))
                .component_mul(&multiples.transpose());
        }
        let steps = precision.solve(&(pull + precision.l() * normals(fixed.len(), random)));
        for (at, step) in steps.iter().enumerate() {
            self.fixed[fixed[at]] += step;
            for (person, multiple) in self.people.iter_mut().zip(&multiples.column(at)) {
                person.random[own[at]] -= step * multiple;
            }
        }
    }
}
