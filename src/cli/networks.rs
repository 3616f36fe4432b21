//! What the commands that train or use one network share.

use super::table::print_line;
use anyhow::Result;
use nn::{Design, Grid, Network};
use run::{Fingerprint, Job, JobProgress, Run};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::path::{Path, PathBuf};

const FILE: &str = "network.weights";

/// `path` is a weights file, or the folder of the run that trained it.
pub fn weights_path(path: &Path) -> PathBuf {
    if path.is_dir() { path.join(FILE) } else { path.into() }
}

pub fn read_network(design: &Design, path: &Path, grid: Option<Grid>) -> Result<Network> {
    let path = weights_path(path);
    let weights = data::weights::Weights::read(design, &path)?;
    grid.map_or(Ok(()), |grid| weights.check_grid(grid))?;
    Ok((*weights.network).clone())
}

pub fn save_network(run: &Run, network: &Network) -> Result<()> {
    data::write_atomically(&run.path(FILE), network.to_file_bytes())?;
    Ok(print_line(format_args!("Weights: {}", run.path(FILE).display()))?)
}

/// A run's only job, which its settings decide. `None` if it failed.
pub fn train_once<R: Serialize + DeserializeOwned + Send>(
    run: &Run,
    train: impl Fn(&Job<()>, &JobProgress) -> Result<R> + Sync,
) -> Result<Option<R>> {
    let jobs = [Job { name: "the network".into(), inputs: Fingerprint::of(&()), cost: 1, task: () }];
    Ok(run.old_stage("train", &jobs, |(), progress| train(&jobs[0], progress))?.remove(0))
}
