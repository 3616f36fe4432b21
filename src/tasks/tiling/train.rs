//! The training of the network, as a run.

use super::ALGORITHM_VERSION;
use super::training::{Course, Syllabus};
use super::values::{DESIGN, GRID};
use crate::network::{WEIGHTS_FILE, train_once};
use anyhow::Result;
use data::Frame;
use run::{Finished, Outcome, Run, Session, proceed};
use serde_json::json;

data::columns! {
    pub struct Validation { episodes: u32, loss: f64, validation_score: f64, validation_solve_rate: f64, kept: bool }
}

data::tables! { pub struct Trained { training: Frame<Validation> } }

/// The weights are the record's file [`WEIGHTS_FILE`].
pub fn train(syllabus: Syllabus, session: &Session) -> Result<Outcome<Finished<Trained>>> {
    let settings = json!({ "algorithm": ALGORITHM_VERSION, "training": syllabus });
    let run = Run::open(session, "tiling train", &settings)?;
    let outcome = proceed!(train_once(&run, |job, progress| {
        let course = Course::new(syllabus, session.seed());
        Ok(run.in_rounds(job, progress, || course.begin(), |learner| course.advance(learner))?.outcome)
    }));
    run.attach(WEIGHTS_FILE, DESIGN.with_weights(GRID, outcome.weights).to_file_bytes());
    let rows = outcome.checkups.iter().enumerate().map(|(at, checkup)| Validation {
        episodes: checkup.episodes,
        loss: checkup.loss,
        validation_score: checkup.score,
        validation_solve_rate: checkup.solved,
        kept: at == outcome.kept,
    });
    run.finish(Trained { training: rows.collect() })
}
