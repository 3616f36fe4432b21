//! The use cases, one for each command: puzzles, logs and options in, typed tables out.

pub mod behaviour;
pub mod contest;
pub mod export;
pub mod fit;
pub mod generate;
pub mod search;
pub mod simulate;
pub mod sweep;
pub mod train;

use anyhow::Result;
use run::{Finished, Outcome, Run, Session};

/// Raised whenever the same command would give other results, so that old jobs are not mixed with new.
const ALGORITHM_VERSION: u32 = 1;

pub type Ended<T> = Result<Outcome<Finished<T>>>;

fn open(session: &Session, command: &str, mut settings: serde_json::Value) -> Result<Run> {
    settings["algorithm"] = ALGORITHM_VERSION.into();
    Run::open(session, &format!("sandbox {command}"), &settings)
}

/// The results of a stage, of which the tables need every one.
macro_rules! all_of {
    ($run:ident.$($stage:tt)+) => {
        Option::<Vec<_>>::from_iter(run::proceed!($run.$($stage)+)).ok_or_else(|| $run.give_up())?
    };
}
use all_of;
