//! The emulator's view of each distinct position, worked out in saved jobs that all chains share.

use anyhow::Result;
use game::{Canonical, Observation, Position, View};
use likelihood::emulated::{EmulatedMove, EmulatedPosition, Emulator};
use rayon::prelude::*;
use run::{Fingerprint, Job, Outcome, Run, proceed};
use stats::group_by;
use std::collections::HashMap;

pub struct Positions {
    reads_history: bool,
    by_view: HashMap<View, EmulatedPosition>,
}

impl Positions {
    pub fn prepare(
        run: &Run,
        emulator: &Emulator,
        all: impl Iterator<Item = Position>,
    ) -> Result<Outcome<Self>> {
        const POSITIONS_A_JOB: usize = 1000;
        let reads_history = emulator.model.reads_history();
        let views = group_by(all.map(|position| Canonical::of(&position).view(reads_history)), |&view| view);
        let views = Vec::from_iter(views.into_iter().map(|(view, _)| view));
        let images = Vec::from_iter(views.iter().map(|&(image, _)| image));
        let job = |(part, task): (usize, &[Position])| {
            let mut inputs = Fingerprint::builder();
            task.iter().for_each(|position| _ = inputs.position(position));
            task.iter().filter(|_| reads_history).for_each(|position| _ = inputs.last_moves(position));
            Job {
                name: format!("positions, part {}", part + 1),
                inputs: inputs.finish(),
                cost: task.len() as u64,
                task: part,
            }
        };
        let parts = Vec::from_iter(images.chunks(POSITIONS_A_JOB));
        let jobs = Vec::from_iter(parts.iter().copied().enumerate().map(job));
        let features = proceed!(run.pooled_stage("positions", &jobs, |&part, progress| {
            let mut features = Vec::new();
            for batch in parts[part].chunks(100) {
                features
                    .par_extend(batch.par_iter().map(|image| EmulatedPosition::features(emulator, image)));
                progress.set(features.len() as f64 / parts[part].len() as f64);
            }
            Ok(features)
        }));
        let features = features.into_iter().collect::<Option<Vec<_>>>().ok_or_else(|| run.give_up())?;
        let each = Vec::from_iter(views.into_iter().zip(features.into_iter().flatten()));
        let by_view =
            each.into_par_iter().map(|(view, own)| (view, EmulatedPosition::new(emulator, &own))).collect();
        Ok(Outcome::Done(Self { reads_history, by_view }))
    }

    pub fn emulated(&self, observation: &Observation) -> EmulatedMove {
        self.by_view[&Canonical::of(&observation.position).view(self.reads_history)].with_move(observation)
    }
}
