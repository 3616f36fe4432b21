//! A table of parameters, with what a run keeps beside it: on disk, or in memory.

use crate::draws::Draw;
use crate::models;
use anyhow::{Context, Result, ensure};
use data::weights::Weights;
use data::{Frame, Origin, Table, Tables, loan, read_params};
use model::{Model, convnet};
use run::Finished;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub struct ParameterFile {
    pub table: Table,
    /// Those that a cross-validation drew.
    pub folds: Option<Table>,
    /// Of a run's posteriors. A file that is given by itself has none.
    pub draws: Option<Frame<Draw>>,
    /// The name of the probes of a fit's metrics, which tells its game.
    pub probes: Option<String>,
    /// A guess that was made in reading it.
    pub(super) warning: Option<String>,
    /// The lab's tools wrote it, so a few of its rows may be damaged.
    pub(super) is_from_lab: bool,
    /// Model and weights files are looked for here first, and then in the folder.
    files: BTreeMap<String, Vec<u8>>,
    folder: Option<PathBuf>,
}

fn probes_of(metrics: Table) -> Option<String> {
    Some(metrics.rows().next()?.text(metrics.column("probes")?).to_owned())
}

impl ParameterFile {
    pub fn new(table: Table) -> Self {
        Self {
            table,
            folds: None,
            draws: None,
            probes: None,
            warning: None,
            is_from_lab: false,
            files: BTreeMap::new(),
            folder: None,
        }
    }

    /// `path` is a file or a folder. Numbers without names are taken for those of `model`.
    pub fn read(path: &Path, model: Option<&str>) -> Result<Self> {
        let (read, folds) = (read_params(path, model)?, path.join("folds.csv"));
        Ok(Self {
            warning: read.warning(),
            is_from_lab: read.is_from_lab,
            folds: loan::is_file(&folds).then(|| Table::read(&folds)).transpose()?,
            draws: Tables::load("draws", path)?,
            probes: Table::read(&path.join("metrics.csv")).ok().and_then(probes_of),
            folder: Some(if loan::is_dir(path) { path } else { path.parent().unwrap_or(path) }.into()),
            ..Self::new(read.table)
        })
    }

    /// Of a fit or a cross-validation.
    pub fn of_run(run: &Finished<impl Tables>, draws: Option<Frame<Draw>>) -> Result<Self> {
        let table = |wanted: &str| {
            let (_, table) = run.list().into_iter().find(|(name, _)| *name == wanted)?;
            let rows = table.rows().map(|row| row.iter().map(ToString::to_string).collect::<Vec<_>>());
            Some(Table::from_rows(wanted, table.header(), rows))
        };
        Ok(Self {
            table: table("params").context("this run has no parameters")??,
            folds: table("folds").transpose()?,
            probes: table("metrics").transpose()?.and_then(probes_of),
            draws,
            warning: None,
            is_from_lab: false,
            files: run.record.files.clone(),
            folder: run.record.folder.clone(),
        })
    }

    /// The model file that the rows of this name were fitted with.
    pub(super) fn saved_model(&self, name: &str) -> Result<Option<Arc<Model>>> {
        let file = models::copy_of(name);
        if let Some(bytes) = self.files.get(&file) {
            return Ok(Some(Model::from_text(str::from_utf8(bytes)?, &file)?));
        }
        let path = self.folder.as_ref().map(|folder| folder.join(file));
        let Some(path) = path.filter(|path| Model::is_valid_name(name) && loan::is_file(path)) else {
            return Ok(None);
        };
        let model = models::read(&path)?;
        ensure!(model.name == name, "{} should define the model {name}, not {}", path.display(), model.name);
        Ok(Some(model))
    }

    pub(super) fn weights(&self, name: &str) -> Result<Weights> {
        Ok(match (self.files.get(name), &self.folder) {
            (Some(bytes), _) => Weights::parse(&convnet::DESIGN, bytes, Origin::named(name))?,
            (None, folder) => {
                Weights::read(&convnet::DESIGN, &folder.clone().unwrap_or_default().join(name))?
            }
        })
    }
}
