//! A table of parameters, with what a run keeps beside it: on disk, or in memory.

use super::edits::check_result;
use crate::draws::Draw;
use crate::models;
use anyhow::{Result, ensure};
use data::weights::Weights;
use data::{Frame, Input, Table, Tables, read_params};
use model::{Model, convnet};
use std::sync::Arc;

pub struct ParameterFile {
    pub table: Table,
    /// A cross-validation's trials and their folds.
    pub folds: Option<Table>,
    /// Of a run's posteriors. A file that is given by itself has none.
    pub draws: Option<Frame<Draw>>,
    /// The name of the probes of a fit's metrics, which tells its game.
    pub probes: Option<String>,
    /// A guess that was made in reading it.
    pub(super) warning: Option<String>,
    /// The lab's tools wrote it, so a few of its rows may be damaged.
    pub(super) is_from_lab: bool,
    /// Where its model and weights files are.
    home: Input,
}

fn probes_of(metrics: Table) -> Option<String> {
    Some(metrics.rows().next()?.text(metrics.column("probes")?).to_owned())
}

impl ParameterFile {
    /// `input` is a table or a run. Numbers without names are taken for those of `model`.
    pub fn read(input: &Input, model: Option<&str>) -> Result<Self> {
        check_result(input)?;
        let read = read_params(input, model)?;
        // Without its draws, a run's own table still needs its folds.
        let is_of_run = input.path().is_some_and(|path| path.ends_with("params.csv"))
            && input.home().find("run.json").is_some();
        let run = if is_of_run { input.home() } else { input.clone() };
        Ok(Self {
            warning: read.warning(),
            is_from_lab: read.is_from_lab,
            table: read.table,
            folds: run.find("folds.csv").map(Table::read).transpose()?,
            draws: Tables::load("draws", input)?,
            probes: input.find("metrics.csv").and_then(|metrics| probes_of(Table::read(metrics).ok()?)),
            home: input.home(),
        })
    }

    /// The model file that the rows of this name were fitted with.
    pub(super) fn saved_model(&self, name: &str) -> Result<Option<Arc<Model>>> {
        let Some(file) = self.home.find(&models::copy_of(name)).filter(|_| Model::is_valid_name(name)) else {
            return Ok(None);
        };
        let model = models::read(&file)?;
        ensure!(model.name == name, "{file} should define the model {name}, not {}", model.name);
        Ok(Some(model))
    }

    pub(super) fn weights(&self, name: &str) -> Result<Weights> {
        Ok(Weights::read(&convnet::DESIGN, &self.home.part(name)?)?)
    }
}
