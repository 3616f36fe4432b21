//! Who would play under which value of the predictor.

use infer::Space;
use infer::population::design::Design;
use infer::population::formula::Formulas;
use infer::population::predictors::{Variable, moments};
use infer::population::regression::Regression;
use likelihood::Question;
use rand::seq::SliceRandom;
use stats::Seed;

const CONDITIONS: [&str; 2] = ["A", "B"];

#[derive(Clone, PartialEq)]
pub enum Predictor {
    /// Two of them.
    Conditions,
    /// A number, such as the session or the age.
    Values(Vec<f64>),
    /// A normal covariate of people, in standard scores.
    Normal,
}

#[derive(Clone)]
pub struct Plan {
    pub predictor: Predictor,
    /// Whether each person has just one value.
    pub is_between: bool,
    /// Whether an earlier release began the run. Its people all changed alike.
    pub is_of_version_1: bool,
}

#[derive(Clone, Copy)]
pub struct Size {
    pub people: usize,
    /// Of one person under one value.
    pub moves: usize,
}

impl Plan {
    pub fn formula(&self) -> &'static str {
        match self.is_between || self.is_of_version_1 {
            true => "all ~ condition + (1 | participant)",
            false => "all ~ condition + (1 + condition | participant)",
        }
    }

    pub fn cells_a_person(&self) -> usize {
        match &self.predictor {
            Predictor::Values(values) if !self.is_between => values.len(),
            _ => 2 - usize::from(self.is_between),
        }
    }

    /// By cell, person after person.
    pub fn values(&self, people: usize) -> Vec<f64> {
        let cells = 0..people * self.cells_a_person();
        match &self.predictor {
            Predictor::Conditions => cells.map(|at| (at % 2) as f64).collect(),
            Predictor::Values(all) if !self.is_between => cells.map(|at| all[at % all.len()]).collect(),
            Predictor::Values(all) => cells.map(|at| all[(2 * at + 1) * all.len() / (2 * people)]).collect(),
            Predictor::Normal => {
                let scores =
                    Vec::from_iter(cells.map(|at| optimize::probit((at as f64 + 0.5) / people as f64)));
                let [_, spread] = moments(&scores);
                scores.into_iter().map(|own| data::text::rounded(own / spread, 6)).collect()
            }
        }
    }

    /// A value as it stands in a log.
    pub fn label(&self, value: f64) -> String {
        if self.predictor == Predictor::Conditions {
            CONDITIONS[value as usize].into()
        } else {
            value.to_string()
        }
    }

    /// A size whose design has the rows that any larger one has.
    pub fn smallest(&self) -> Size {
        let cells = if self.predictor == Predictor::Conditions { 4 } else { 60_usize };
        Size { people: cells.div_ceil(self.cells_a_person()), moves: 1 }
    }

    pub fn regression<'a>(&self, Size { people, moves }: Size, space: &'a Space) -> Regression<'a> {
        let (formulas, values) =
            (Formulas::parse(self.formula(), space).expect("it is sound"), self.values(people));
        let of_trial =
            |trial: usize| ((trial / moves / self.cells_a_person() + 1).to_string(), values[trial / moves]);
        let (people, values): (Vec<_>, _) = (0..values.len() * moves).map(of_trial).unzip();
        let categories = CONDITIONS.iter().filter(|_| self.predictor == Predictor::Conditions);
        let variable = Variable {
            predictor: formulas.predictors().remove(0),
            categories: categories.map(|&own| own.into()).collect(),
            values,
        };
        let design = Design::new(&formulas, &people, vec![variable]).expect("it is sound");
        let regression = Regression::new(space, design);
        if self.is_of_version_1 { regression.of_version_1() } else { regression }
    }
}

/// Enough of these questions to stand for them all, in random order.
pub fn boards(mut positions: Vec<Question>, seed: Seed) -> Vec<Question> {
    const MOST: usize = 2000;
    positions.shuffle(&mut seed.named("boards").stream());
    positions.truncate(MOST);
    positions
}
