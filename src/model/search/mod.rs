//! The searches that ask an [`Evaluator`] for their values.

mod evaluator;
mod fixed_depth;
mod monte_carlo;
mod outcome;

pub use evaluator::{Appraisal, Evaluator, Memory, Question};
pub use outcome::{Expansion, Preference, Search, Tree, WIN};

use crate::Algorithm;

impl Memory {
    /// Runs a fixed-depth or Monte Carlo search.
    pub fn search(&mut self, evaluator: &mut dyn Evaluator, question: Question, search: &mut Search) {
        self.clear();
        match question.planner.algorithm {
            Algorithm::FixedDepth(depth) => fixed_depth::search(evaluator, question, depth, self, search),
            Algorithm::MonteCarlo { exploration, is_plain_uct } => {
                monte_carlo::Rule { exploration, is_plain_uct }.search(evaluator, question, self, search);
            }
            Algorithm::BestFirst | Algorithm::Direct(_) => unreachable!("these ask no evaluator"),
        }
    }
}
