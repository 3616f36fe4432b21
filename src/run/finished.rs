//! The result of a run: its tables, and the record of how they came about.

use crate::job::listing;
use crate::manifest::{self, Manifest};
use crate::store::visible_entries;
use anyhow::{Result, ensure};
use data::text::counted;
use data::{Input, Rows, Tables, Tabular};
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

    /// All of the result but its tables.
    pub fn files_with_manifest(&self) -> Result<BTreeMap<String, Vec<u8>>> {
        let manifest = (manifest::FILE.to_owned(), self.manifest.text()?.into());
        Ok(self.files.clone().into_iter().chain([manifest]).collect())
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

impl Manifest {
    /// Refuses the folder or result of a run that is not finished. Anything else passes.
    pub fn require_finished(input: &Input) -> Result<()> {
        ensure!(
            input.find(manifest::FILE).is_none() || Self::read(input)?.finished,
            "{input} holds a run that is not finished, so its tables may be partial or out of date; repeat its last \
             command (or `planfit merge` after shards), or give one of its tables to use that as it stands"
        );
        Ok(())
    }
}

/// The files that make up the result in a run's folder, by their paths within it.
pub fn files_in(folder: &Path) -> Vec<String> {
    const PATTERNS: [(&str, &str); 6] = [
        ("", manifest::FILE),
        ("", ".csv"),
        ("", ".weights"),
        ("", ".emulator"),
        ("models/", ".model"),
        ("clips/", ".html"),
    ];
    let matching = |(inner, ending): (&'static str, &'static str)| {
        let names = visible_entries(&folder.join(inner)).into_iter().flatten();
        names.filter(move |name| name.ends_with(ending)).map(move |name| format!("{inner}{name}"))
    };
    PATTERNS.into_iter().flat_map(matching).collect()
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
    pub fn load(folder: impl Into<Input>) -> Result<Self> {
        let folder = folder.into();
        let (manifest, files, failures) = (Manifest::read(&folder)?, BTreeMap::new(), Vec::new());
        let record = Record { manifest, files, folder: folder.path().map(Into::into), failures };
        Ok(Self { record, tables: T::load("", &folder)? })
    }

    /// A copy that another use case can read, as it would the run's folder.
    pub fn to_input(&self) -> Result<Input> {
        let (name, mut parts) = (self.record.manifest.command.clone(), BTreeMap::new());
        if let Some(folder) = &self.record.folder {
            let attached = files_in(folder).into_iter().filter(|file| !file.ends_with(".csv"));
            parts.extend(attached.map(|file| (file.clone(), Input::Path(folder.join(file)))));
        }
        for (file, bytes) in self.record.files_with_manifest()? {
            parts.insert(file.clone(), Input::Bytes { name: file, bytes: bytes.into() });
        }
        for (own, table) in self.list() {
            let rows = Rows { header: table.header(), rows: table.rows().collect() };
            parts.insert(format!("{own}.csv"), Input::table(own, rows));
        }
        Ok(Input::Result { name, parts: parts.into() })
    }

    /// Each with the name of its file, less `.csv`.
    pub fn list(&self) -> Vec<(&'static str, &dyn Tabular)> {
        let mut tables = Vec::new();
        self.tables.list("", &mut tables);
        tables
    }
}
