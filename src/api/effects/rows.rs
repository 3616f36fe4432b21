//! The tables of `effects`. Folders of planfit 0.1.0 lack whatever is optional.

use analysis::effects::doubts::Doubt;
use analysis::individuals::{Individual, Link};
use data::Frame;
use infer::draws::{Numbers, Vector};
use infer::population::people::Spread;
use stats::{Estimate, Interval};

data::columns! {
    /// The posterior mean, and the central 95%.
    pub struct Range { estimate: f64, lo: f64, hi: f64 }
    /// The interval that allows for a random slope which the formula lacks.
    pub struct Widened { wide_lo: f64, wide_hi: f64 }
    pub struct Effect {
        parameter: String, term: String, range: Range, p_sign: f64, r_hat: f64, ess: f64, emulator_shift: Estimate,
        warnings: String, model: Option<String>, converged: Option<bool>, widened: Option<Widened>,
    }
    pub struct Coefficient {
        parameter: String, scale: String, term: String, range: Range, people_sd: f64, model: Option<String>,
    }
    /// `value` is that of a level which is a number.
    pub struct Level { predictor: String, level: String, value: f64 }
    pub struct Mean { parameter: String, level: Level, range: Range, model: Option<String> }
    pub struct Check { statistic: String, level: Level, observed: f64, predicted: Interval, model: Option<String> }
    /// `gain` is the log-likelihood of left-out moves, minus that under the first formula.
    pub struct Comparison {
        formula: String, n_trials: usize, gain: Estimate, nll: Estimate, emulator_nll: f64, r_hat: f64, ess: f64,
    }
    /// Per left-out move. `nll_diff` is minus that of the first model. `draws` are those of one chain.
    pub struct Score { model: String, held_out_nll: Estimate, nll_diff: Estimate, draws: usize }
    pub struct Warning { warning: String, concerns: String, advice: String }
}

data::tables! {
    pub struct Effects {
        effects: Frame<Effect>, coefficients: Frame<Coefficient>, population: Frame<Mean>, people: Frame<Mean>,
        checks: Frame<Check>, formulas: Frame<Comparison>, warnings: Frame<Warning>, draws: Frame<Vector<Numbers>>,
        models: Option<Frame<Score>>, individuals: Option<Frame<Individual>>, correlations: Option<Frame<Link>>,
        spread: Option<Frame<Spread>>,
    }
}

impl From<Interval> for Range {
    fn from(Interval { value, low, high }: Interval) -> Self {
        Self { estimate: value, lo: low, hi: high }
    }
}

impl From<&infer::population::levels::Level> for Level {
    fn from(own: &infer::population::levels::Level) -> Self {
        let value = own.label.parse().ok().filter(|_| own.is_number).unwrap_or(f64::NAN);
        Self { predictor: own.predictor.clone(), level: own.label.clone(), value }
    }
}

impl Range {
    pub fn interval(&self) -> Interval {
        Interval::new(self.estimate, [self.lo, self.hi])
    }
}

impl Effect {
    pub fn is_slope(&self) -> bool {
        self.term != infer::population::design::INTERCEPT
    }

    pub fn has_converged(&self) -> bool {
        !self.warnings.contains(Doubt::ChainsDisagree.words()[0])
    }

    /// The widened one, if there is one.
    pub fn interval(&self) -> Interval {
        let ends =
            self.widened.as_ref().map_or([self.range.lo, self.range.hi], |own| [own.wide_lo, own.wide_hi]);
        Interval::new(self.range.estimate, ends)
    }
}
