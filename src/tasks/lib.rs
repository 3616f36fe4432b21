//! The side experiments, each whole: rules, models, logs, use cases and figures.

pub mod network;
pub mod sandbox;
pub mod tiling;

pub type Ended<T> = anyhow::Result<run::Outcome<run::Finished<T>>>;

/// The results of a stage, of which the tables need every one.
macro_rules! all_of {
    ($run:ident.$($stage:tt)+) => {
        Option::<Vec<_>>::from_iter(run::proceed!($run.$($stage)+)).ok_or_else(|| $run.give_up())?
    };
}
use all_of;

#[cfg(test)]
#[path = "../../tests/reference_data.rs"]
#[expect(dead_code)]
mod reference_data;
