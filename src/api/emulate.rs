//! Trains an emulator of a model, and measures how far it is from the truth.

use anyhow::{Result, ensure};
use data::Frame;
use game::Rules;
use infer::emulators::FILE;
use infer::models::identity;
use likelihood::emulated::{Coverage, Emulator, Exam, Learner, Lesson, Teacher};
use model::Model;
use rayon::prelude::*;
use run::{Fingerprint, Finished, FollowedBy, Job, Outcome, Run, Session, all_of};
use serde::Serialize;
use serde_json::json;
use stats::Estimate;
use std::sync::Arc;

/// Raised whenever the same settings would give another emulator.
const VERSION: u32 = 1;
/// A job has so many lessons, and one position for the validation for each of them up to `MOST_EXAMS`.
const LESSONS_A_JOB: usize = 16;
const MOST_EXAMS: usize = 320;
/// In nats per move. A lesion beyond it is not covered, and a model gets a warning.
const MOST_DIVERGENCE: f64 = 0.025;

#[derive(Serialize)]
pub struct Options {
    pub positions: usize,
    /// In each position, each under another parameter vector.
    pub searches: usize,
    pub epochs: usize,
    pub width: usize,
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
    ensure!(options.width.is_multiple_of(4), "--width must be a multiple of 4");
    model.check_board(rules)?;
    let seed = session.seed();
    let teacher = Teacher::new(model.clone(), rules, seed.named("pilots"));
    ensure!(!teacher.region.0.is_empty(), "model {} has no parameter to emulate", model.name);
    let (board, positions, searches) =
        ([rules.rows(), rules.cols(), rules.k()], options.positions, options.searches);
    let settings = json!({ "emulator": VERSION, "model": identity(model), "board": board, "size": options });
    let run = Run::open(session, "emulate", &settings)?;

    let numbers = Vec::from_iter(0..positions.div_ceil(Teacher::POSITIONS_A_LESSON) as u64);
    let job = |(part, task)| Job {
        name: format!("part {}", part + 1),
        inputs: Fingerprint::of(&()),
        cost: 1,
        task,
    };
    let jobs: Vec<Job<&[u64]>> = numbers.chunks(LESSONS_A_JOB).enumerate().map(job).collect();
    let taught = all_of!(
        run.pooled_stage("searches", &jobs, |numbers, progress| {
            let lesson = |(done, &number): (usize, &u64)| {
                progress.set(done as f64 / numbers.len() as f64);
                teacher.lesson(searches, seed.named("lessons").nth(number))
            };
            let lessons: Vec<Lesson> = numbers.iter().enumerate().map(lesson).collect();
            let examined = numbers.par_iter().filter(|&&number| number < MOST_EXAMS as u64);
            Ok((
                lessons,
                examined
                    .map(|&number| Exam::new(&teacher, seed.named("exams").nth(number)))
                    .collect::<Vec<_>>(),
            ))
        })
        .followed_by(&[1])
    );
    let (mut lessons, mut exams) = (Vec::new(), Vec::new());
    for (own_lessons, own_exams) in taught {
        lessons.extend(own_lessons);
        exams.extend(own_exams);
    }

    let towers = teacher.towers(options.width);
    let jobs = [Job { name: "the network".into(), inputs: Fingerprint::of(&()), cost: 1, task: () }];
    let (weights, losses) = all_of!(run.stage("train", &jobs, |(), progress| {
        let advance =
            |learner: &mut Learner| learner.advance(&towers, &lessons, options.epochs, seed.named("order"));
        let learner =
            run.in_rounds(&jobs[0], progress, || Learner::new(&towers, seed.named("weights")), advance)?;
        Ok((learner.weights, learner.losses))
    }))
    .remove(0);

    let marks: Vec<Vec<f64>> = exams.iter().map(|exam| exam.divergences(&towers, &weights)).collect();
    let validate = |(at, model): (usize, &Arc<Model>)| {
        let divergence = Estimate::mean(marks.iter().map(|own| own[at]));
        let covered = at == 0 || divergence.value + divergence.se < MOST_DIVERGENCE;
        Validation { model: model.name.clone(), divergence, n_positions: marks.len(), covered }
    };
    let summary: Frame<_> = [model].into_iter().chain(&teacher.lesions).enumerate().map(validate).collect();
    if summary[0].divergence.value > MOST_DIVERGENCE {
        session.warn(format_args!(
            "the divergence is above {MOST_DIVERGENCE}, so fits with this emulator will be vague about depth; raise --positions"
        ));
    }
    let covers = summary
        .iter()
        .filter(|row| row.covered)
        .map(|row| Coverage { model: row.model.clone(), divergence: row.divergence });
    run.attach(FILE, Emulator::file(&teacher, towers, &weights, covers.collect()));
    let training = (1..).zip(losses).map(|(epoch, cross_entropy)| Epoch { epoch, cross_entropy }).collect();
    run.finish(Emulation { summary, training })
}
