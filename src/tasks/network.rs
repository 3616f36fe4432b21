//! What the tasks that train or use one network share.

use anyhow::Result;
use data::{DataError, Input, weights::Weights};
use nn::Design;
use run::{Fingerprint, Job, JobProgress, Outcome, Run, proceed};
use serde::{Serialize, de::DeserializeOwned};

/// The name under which a training attaches its network to the run.
pub const WEIGHTS_FILE: &str = "network.weights";

/// `input` is a weights file, or the run that trained it.
pub fn read_weights(design: &Design, input: &Input) -> Result<Weights, DataError> {
    Weights::read(design, &input.or_part(WEIGHTS_FILE)?)
}

/// A run's only job, which its settings decide. Its failure is the run's.
pub fn train_once<R: Serialize + DeserializeOwned>(
    run: &Run,
    train: impl Fn(&Job<()>, &JobProgress) -> Result<R> + Sync,
) -> Result<Outcome<R>> {
    let jobs = [Job { name: "the network".into(), inputs: Fingerprint::of(&()), cost: 1, task: () }];
    let trained = proceed!(run.stage("train", &jobs, |(), progress| train(&jobs[0], progress))).remove(0);
    trained.map(Outcome::Done).ok_or_else(|| run.give_up())
}
