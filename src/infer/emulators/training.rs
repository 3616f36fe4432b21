//! The stages that make an emulator: searches, the network, its further members, and the validation.

use anyhow::Result;
use data::frame::Columns;
use likelihood::emulated::{Course, Coverage, Emulator, Exam, Learner, Lesson, Teacher, stand_in};
use rayon::prelude::*;
use run::{Fingerprint, FollowedBy, Job, JobProgress, Outcome, Run, all_of};
use serde::Serialize;
use stats::{Estimate, Seed};

/// A job has so many lessons, and one position for the validation for each of them up to `MOST_EXAMS`.
const LESSONS_A_JOB: usize = 16;
const MOST_EXAMS: usize = 320;
/// In nats per move. A lesion beyond it is not covered.
pub const MOST_DIVERGENCE: f64 = 0.025;

#[derive(Clone, Copy, Serialize)]
pub struct Size {
    pub positions: usize,
    /// In each position, each under another parameter vector.
    pub searches: usize,
    pub epochs: usize,
    /// Unless the training starts from another emulator.
    pub width: usize,
}

pub struct Training<'a> {
    pub teacher: &'a Teacher,
    pub size: Size,
    pub start: Option<&'a Emulator>,
    /// Networks that are trained apart, and averaged.
    pub members: usize,
    /// In place of its file's digest.
    pub identity: Option<String>,
    pub seed: Seed,
}

pub struct Trained {
    pub file: Vec<u8>,
    /// For the teacher's model and then its lesions, each with whether the emulator serves it.
    pub marks: Vec<(Coverage, bool)>,
    /// The positions of the validation.
    pub exams: usize,
    /// The first member's cross-entropy, by epoch.
    pub losses: Vec<f64>,
}

fn job<T>(name: String, task: T) -> Job<T> {
    Job { name, inputs: Fingerprint::of(&()), cost: 1, task }
}

impl Training<'_> {
    fn teach(&self, run: &Run) -> Result<Outcome<(Vec<Lesson>, Vec<Exam>)>> {
        let Self { teacher, size, seed, .. } = *self;
        let numbers = Vec::from_iter(0..size.positions.div_ceil(Teacher::POSITIONS_A_LESSON) as u64);
        let parts = (1..).zip(numbers.chunks(LESSONS_A_JOB));
        let jobs = Vec::from_iter(parts.map(|(part, task)| job(format!("part {part}"), task)));
        let later = Vec::from_iter([1, self.members - 1].into_iter().filter(|&count| count > 0));
        let taught = all_of!(
            run.pooled_stage("searches", &jobs, |numbers, progress| {
                let lesson = |(done, &number): (usize, &u64)| {
                    progress.set(done as f64 / numbers.len() as f64);
                    teacher.lesson(size.searches, seed.named("lessons").nth(number))
                };
                let lessons: Vec<Lesson> = numbers.iter().enumerate().map(lesson).collect();
                let examined = numbers.par_iter().filter(|&&number| number < MOST_EXAMS as u64);
                let exams: Vec<Exam> =
                    examined.map(|&number| Exam::new(teacher, seed.named("exams").nth(number))).collect();
                Ok((lessons, exams))
            })
            .followed_by(&later)
        );
        let (lessons, exams): (Vec<_>, Vec<_>) = taught.into_iter().unzip();
        Ok(Outcome::Done((lessons.into_iter().flatten().collect(), exams.into_iter().flatten().collect())))
    }

    fn course(&self, is_tuning: bool, with_player: bool) -> Course {
        /// A start is worth more than fewer positions than this, and must move less.
        const MANY_POSITIONS: f64 = 40_000.0;
        /// One that knows a feature like the new one needs little more than a nudge.
        const WITH_STAND_IN: f64 = 0.06;
        let has_stand_in =
            self.start.is_some_and(|start| stand_in(&self.teacher.model, &start.model).is_some());
        let tuned = (self.size.positions as f64 / MANY_POSITIONS).min(1.0)
            * if has_stand_in { WITH_STAND_IN } else { 1.0 };
        Course {
            is_tuning,
            with_player,
            fadings: if is_tuning { tuned } else { 6.0 },
            epochs: self.size.epochs,
        }
    }

    pub fn run(self, run: &Run) -> Result<Outcome<Trained>> {
        let Self { teacher, size: Size { width, .. }, seed, .. } = self;
        let (lessons, exams) = run::proceed!(self.teach(run));
        let (mut towers, start) = self.start.map(|own| own.start_for(teacher)).unzip();
        let towers = towers.get_or_insert_with(|| teacher.towers(width));
        let learn = |job: &Job<u64>, progress: &JobProgress, course: Course, start: Option<&Vec<f32>>| {
            let seed = if job.task == 0 { seed } else { seed.named("member").nth(job.task) };
            let begin = || Learner::new(towers, course, start.map(Vec::as_slice), seed.named("weights"));
            let advance =
                |learner: &mut Learner| learner.advance(towers, &lessons, course, seed.named("order"));
            run.in_rounds(job, progress, begin, advance)
        };

        let (jobs, course) = ([job("the network".into(), 0)], self.course(start.is_some(), true));
        let first = |_: &u64, progress: &JobProgress| {
            learn(&jobs[0], progress, course, start.as_ref()).map(|own| (own.weights, own.losses))
        };
        let (mut weights, losses) = match self.members {
            1 => all_of!(run.stage("train", &jobs, first)),
            members => all_of!(run.pooled_stage("train", &jobs, first).followed_by(&[members - 1])),
        }
        .remove(0);
        let jobs = Vec::from_iter((1..self.members as u64).map(|at| job(format!("member {}", at + 1), at)));
        if !jobs.is_empty() {
            let boards = all_of!(run.stage("members", &jobs, |&at, progress| {
                let (count, mut begun) = (towers.board.weight_count(), weights.clone());
                let own = start
                    .as_ref()
                    .and_then(|all| all[towers.first_member()..].chunks(count).nth(at as usize - 1));
                own.into_iter().for_each(|own| begun[..count].copy_from_slice(own));
                let course = self.course(own.is_some(), false);
                let learner = learn(&jobs[at as usize - 1], progress, course, Some(&begun))?;
                Ok(learner.weights[..count].to_vec())
            }));
            weights.extend(boards.concat());
        }
        towers.members = self.members;

        let by_exam = Vec::from_iter(exams.iter().map(|exam| exam.divergences(towers, &weights)));
        let mark = |(at, model): (usize, &std::sync::Arc<model::Model>)| {
            let mut divergence = Estimate::mean(by_exam.iter().map(|own| own[at]));
            // The file says what the table does.
            divergence.round();
            let is_served = at == 0 || divergence.value + divergence.se < MOST_DIVERGENCE;
            (Coverage { model: model.name.clone(), divergence }, is_served)
        };
        let marks =
            Vec::from_iter([&teacher.model].into_iter().chain(&teacher.lesions).enumerate().map(mark));
        let covers = marks.iter().filter(|(_, is_served)| *is_served).map(|(own, _)| own.clone()).collect();
        let file = Emulator::file(teacher, (*towers, &weights), covers, self.identity);
        Ok(Outcome::Done(Trained { file, marks, exams: exams.len(), losses }))
    }
}
