//! The result of a run: its tables, and the record of how they came about.

use crate::job::listing;
use crate::manifest::Manifest;
use anyhow::{Result, ensure};
use data::text::counted;
use data::{Tables, Tabular};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

#[derive(Clone, Debug)]
pub struct Record {
    pub manifest: Manifest,
    /// Weights and model files by their paths within the folder. A loaded run leaves them there.
    pub files: BTreeMap<String, Vec<u8>>,
    pub folder: Option<PathBuf>,
    /// The jobs that the tables lack, each with its cause.
    pub(crate) failures: Vec<String>,
}

impl Record {
    pub fn settings(&self) -> &serde_json::Value {
        &self.manifest.settings
    }

    /// For messages.
    pub fn path(&self, file: &str) -> PathBuf {
        self.folder.clone().unwrap_or_default().join(file)
    }

    /// Fails if any job did.
    pub fn check(&self) -> Result<()> {
        let kept = " and will be tried again by the same command; all other results are kept";
        ensure!(
            self.failures.is_empty(),
            "{} failed{}:{}",
            counted(self.failures.len(), "job"),
            if self.folder.is_some() { kept } else { "" },
            listing(&self.failures)
        );
        Ok(())
    }
}

/// The tables of a run, which can be read on it directly.
pub struct Finished<T> {
    pub record: Record,
    pub tables: T,
}

impl<T> std::ops::Deref for Finished<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.tables
    }
}

impl<T: Tables> Finished<T> {
    pub fn load(folder: &Path) -> Result<Self> {
        let (manifest, files, failures) = (Manifest::read(folder)?, BTreeMap::new(), Vec::new());
        let record = Record { manifest, files, folder: Some(folder.into()), failures };
        Ok(Self { record, tables: T::load("", folder)? })
    }

    /// Each with the name of its file, less `.csv`.
    pub fn list(&self) -> Vec<(&'static str, &dyn Tabular)> {
        let mut tables = Vec::new();
        self.tables.list("", &mut tables);
        tables
    }
}
