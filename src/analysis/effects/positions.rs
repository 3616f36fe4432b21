//! The emulator's view of each distinct position, worked out in saved jobs that all chains share.

use anyhow::Result;
use game::{Canonical, Observation, Position};
use likelihood::emulated::{EmulatedMove, EmulatedPosition, Emulator};
use rayon::prelude::*;
use run::{Fingerprint, Job, Outcome, Run, proceed};
use stats::group_by;
use std::collections::HashMap;

/// By canonical image.
pub struct Positions(HashMap<Position, EmulatedPosition>);

impl Positions {
    pub fn prepare(
        run: &Run,
        emulator: &Emulator,
        all: impl Iterator<Item = Position>,
    ) -> Result<Outcome<Self>> {
        const POSITIONS_A_JOB: usize = 1000;
        let images = group_by(all.map(|position| Canonical::of(&position).image), |&image| image);
        let images = Vec::from_iter(images.into_iter().map(|(image, _)| image));
        let job = |(part, task): (usize, &[Position])| {
            let mut inputs = Fingerprint::builder();
            task.iter().for_each(|position| _ = inputs.position(position));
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
        let each = Vec::from_iter(images.into_iter().zip(features.into_iter().flatten()));
        Ok(Outcome::Done(Self(
            each.into_par_iter().map(|(image, own)| (image, EmulatedPosition::new(emulator, &own))).collect(),
        )))
    }

    pub fn emulated(&self, observation: &Observation) -> EmulatedMove {
        self.0[&Canonical::of(&observation.position).image].with_move(observation)
    }
}
