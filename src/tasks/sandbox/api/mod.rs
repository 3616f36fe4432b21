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

use crate::{Ended, all_of};
use run::{Run, Session};

/// Raised whenever the same command would give other results, so that old jobs are not mixed with new.
const ALGORITHM_VERSION: u32 = 1;

fn open(session: &Session, command: &str, mut settings: serde_json::Value) -> anyhow::Result<Run> {
    settings["algorithm"] = ALGORITHM_VERSION.into();
    Run::open(session, &format!("sandbox {command}"), &settings)
}
