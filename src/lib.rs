//! Fit models of human planning to game logs.
//!
//! Each function does what the command of its name does, and gives the same tables at the same seed.
//! Nothing touches the disk unless you ask for it. Messages name options as the command's flags.
//!
//! ```
//! use planfit::{Effort, Model, Options, Trials};
//!
//! let moves = [
//!     ["ann", "........./........./........./.........", "e2"],
//!     ["ann", "........./....o..../....x..../.........", "d2"],
//!     ["ann", "........./...oo..../...xx..../.........", "f2"],
//! ];
//! let trials = Trials::from_rows(["participant", "board", "move"], moves)?;
//! let options = Options::new().seed(7).effort(Effort::Quick);
//! let fits = planfit::fit(&trials, &Model::named("no-tree")?, &options)?;
//! assert_eq!(fits.params().texts("participant")?, ["ann"]);
//! assert!(fits.params().texts("warnings")?[0].contains("too few moves"));
//!
//! let scores = planfit::loglik(&trials, &fits.parameters()?, &options)?;
//! assert_eq!(scores.trials().numbers("nll")?.len(), 3);
//! let predictions = planfit::simulate(&trials, &fits.parameters()?, &options.samples(50))?;
//! assert_eq!(predictions.moves().texts("square")?.len(), 36 + 34 + 32);
//! assert!(fits.report()?.starts_with("<!DOCTYPE html>"));
//! # Ok::<(), planfit::Error>(())
//! ```
//!
//! This crate is the whole public interface. The crates named `planfit-*` are its parts, and may change.

#![warn(missing_docs)]

mod error;
mod inputs;
mod options;
mod results;

pub use cli::program::main;
pub use error::Error;
pub use infer::{Effort, Optimizer, Prior};
pub use inputs::{Model, Parameters, Trials};
pub use options::Options;
pub use results::{CrossValidation, Fits, Likelihoods, Metrics, Predictions, Table};
pub use run::{Observer, Progress};

/// Fits a model to each participant's moves.
pub fn fit(trials: &Trials, model: &Model, options: &Options) -> Result<Fits, Error> {
    let (log, by) = (trials.with_moves()?, options.by.as_deref());
    options.run(|session| api::fit::fit(log, &model.0, by, &options.fit, session)).map(Fits)
}

/// Fits each model without each fold in turn, and scores the moves that were held out.
pub fn crossval(trials: &Trials, models: &[Model], options: &Options) -> Result<CrossValidation, Error> {
    let (log, models) = (trials.with_moves()?, models.iter().map(|model| model.0.clone()).collect());
    let (folds, by, fit) = (options.folds, options.by.clone(), options.fit.clone());
    let wanted =
        api::crossval::Options { models, reference: None, folds, by, fit, habits: false, copies: None };
    options.run(|session| api::crossval::crossval(log, &wanted, session)).map(CrossValidation)
}

/// Scores moves under given parameters.
pub fn loglik(trials: &Trials, parameters: &Parameters, options: &Options) -> Result<Likelihoods, Error> {
    let (log, Options { average, repeats, .. }) = (trials.with_moves()?, options);
    options
        .run(|session| api::loglik::loglik(log, &parameters.0, *average, *repeats, session))
        .map(Likelihoods)
}

/// Predicts the moves and the search effort in each position.
pub fn simulate(trials: &Trials, parameters: &Parameters, options: &Options) -> Result<Predictions, Error> {
    let mut wanted = api::simulate::Options { average: options.average, ..Default::default() };
    wanted.sampling.samples = options.samples.unwrap_or(wanted.sampling.samples);
    options
        .run(|session| api::simulate::simulate(&trials.loaded.log, &parameters.0, &wanted, session))
        .map(Predictions)
}

/// Derives planning depth and the other metrics of each row of parameters, on the 4 by 9 board.
pub fn metrics(parameters: &Parameters, options: &Options) -> Result<Metrics, Error> {
    let probes = api::metrics::ProbeSet::BuiltIn(game::Rules::FOUR_IN_A_ROW);
    options
        .run(|session| api::metrics::metrics(&parameters.0, &probes, options.fit.effort, session))
        .map(Metrics)
}
