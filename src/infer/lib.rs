//! Inference: what is fitted, the engines that fit it, and the parameter files that result.

pub mod draws;
pub mod emulators;
pub mod engine;
mod fit;
pub mod folds;
pub mod models;
pub mod parameters;
pub mod population;
mod settings;
mod settle;
mod space;
mod stages;
pub mod table;
pub mod trial_keys;
mod warnings;

pub use fit::{CHAINS, Fit, Posterior, Task};
pub use settings::{ALGORITHM_VERSION, Effort, FitOptions, Method, Optimizer, Prior, Setting};
pub use space::Space;
pub use stages::{Done, Fitted, fit_all};
pub use warnings::Warning;
