//! Trains an emulator of a model, and measures how far it is from the truth.

use anyhow::{Result, ensure};
use data::{Frame, Input};
use game::Rules;
use infer::emulators::training::{MOST_DIVERGENCE, Trained, Training};
use infer::emulators::{self, FILE};
use infer::models::identity;
use likelihood::emulated::{Coverage, Emulator, Teacher};
use model::Model;
use run::{Finished, Outcome, Run, Session, proceed};
use serde_json::json;
use stats::Estimate;
use std::sync::Arc;

pub use infer::emulators::training::Size;

pub struct Options {
    pub size: Size,
    /// Networks that are trained apart, and averaged.
    pub members: usize,
    /// An emulator to go on from; without a path, the nearest built-in one.
    pub start: Option<Option<Input>>,
}

data::columns! {
    pub struct Validation { model: String, divergence: Estimate, n_positions: usize, covered: bool }
    pub struct Epoch { epoch: usize, cross_entropy: f64 }
}

data::tables! {
    pub struct Emulation { summary: Frame<Validation>, training: Frame<Epoch> }
}

pub fn emulate(
    model: &Arc<Model>,
    rules: Rules,
    options: &Options,
    session: &Session,
) -> Result<Outcome<Finished<Emulation>>> {
    ensure!(model.searches(), "model {} has an exact likelihood, and needs no emulator", model.name);
    let Options { size, members, .. } = *options;
    ensure!(size.width.is_multiple_of(4), "--width must be a multiple of 4");
    model.check_board(rules)?;
    let (seed, format) = (session.seed(), if session.began_in_first_version("emulate") { 1 } else { 2 });
    let start: Option<Arc<Emulator>> = match &options.start {
        Some(Some(path)) => Some(emulators::read(path)?.into()),
        Some(None) => Some(emulators::nearest(model)),
        None => None,
    };
    let teacher = &match format {
        1 => Teacher::of_format_1(model.clone(), rules, seed.named("pilots")),
        _ => Teacher::new(model.clone(), rules, start.as_deref(), seed.named("pilots")),
    };
    ensure!(!teacher.region.0.is_empty(), "model {} has no parameter to emulate", model.name);
    let board = [rules.rows(), rules.cols(), rules.k()];
    let mut settings = json!({ "emulator": format, "model": identity(model), "board": board, "size": size });
    if members > 1 || start.is_some() {
        (settings["members"], settings["start"]) =
            (members.into(), json!(start.as_ref().map(|own| &own.digest)));
    }
    let run = Run::open(session, "emulate", &settings)?;

    let training = Training { teacher, size, start: start.as_deref(), members, identity: None, seed };
    let Trained { file, marks, exams, losses } = proceed!(training.run(&run));
    let row = |(Coverage { model, divergence }, covered)| Validation {
        model,
        divergence,
        n_positions: exams,
        covered,
    };
    let summary: Frame<_> = marks.into_iter().map(row).collect();
    if summary[0].divergence.value > MOST_DIVERGENCE {
        session.warn(format_args!(
            "the divergence is above {MOST_DIVERGENCE}, so fits with this emulator will be vague about depth; raise --positions"
        ));
    }
    run.attach(FILE, file);
    let training = (1..).zip(losses).map(|(epoch, cross_entropy)| Epoch { epoch, cross_entropy }).collect();
    run.finish(Emulation { summary, training })
}
