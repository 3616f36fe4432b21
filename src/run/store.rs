//! The saved jobs of one stage. A job's file is one line of JSON, then its outcome as MessagePack,
//! which unlike JSON keeps NaN and infinity.

use super::fingerprint::Fingerprint;
use anyhow::{Context, Result};
use data::write_atomically;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, ErrorKind};
use std::path::{Path, PathBuf};

const FOLDER: &str = "jobs";
const EXTENSION: &str = ".job";

/// Which job a file holds.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Label {
    pub name: String,
    pub inputs: Fingerprint,
    /// The command, seed and settings.
    pub run: Fingerprint,
}

#[derive(Serialize, Deserialize)]
struct Header {
    #[serde(flatten)]
    label: Label,
    checksum: Fingerprint,
}

/// What a job returned, or why it failed, in its saved form.
pub struct Encoded(Vec<u8>);

impl Encoded {
    pub fn new(result: &impl Serialize) -> Result<Self> {
        Ok(Self(rmp_serde::to_vec_named(&Ok::<_, ()>(result))?))
    }

    pub fn of_failure(cause: &str) -> Self {
        Self(rmp_serde::to_vec_named(&Err::<(), _>(cause)).expect("text serialises"))
    }

    pub fn failure(&self) -> Option<String> {
        rmp_serde::from_slice::<Result<(), String>>(&self.0).ok()?.err()
    }

    pub fn is_success(&self) -> bool {
        self.failure().is_none()
    }

    pub fn decode<R: DeserializeOwned>(&self) -> Result<R> {
        let result = rmp_serde::from_slice::<Result<R, String>>(&self.0);
        let result = result.context("a saved job is not in the form that this planfit expects")?;
        result.map_err(anyhow::Error::msg)
    }
}

fn file_of(name: &str) -> String {
    format!("{}{EXTENSION}", Fingerprint::of(name))
}

/// The files of a stage at one moment, sound or not.
#[derive(Clone)]
pub struct JobFiles(HashSet<String>);

impl JobFiles {
    pub fn has(&self, name: &str) -> bool {
        self.0.contains(&file_of(name))
    }

    pub fn leave_out(&mut self, name: &str) {
        self.0.remove(&file_of(name));
    }
}

pub struct Store {
    pub folder: PathBuf,
}

impl Store {
    pub fn new(run_folder: &Path, stage: &str) -> Self {
        Self::at(run_folder.join(FOLDER).join(stage))
    }

    pub fn at(folder: PathBuf) -> Self {
        Self { folder }
    }

    /// The stages that have begun to save jobs.
    pub fn stages(run_folder: &Path) -> Result<Vec<String>> {
        visible_entries(&run_folder.join(FOLDER))
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.join(file_of(name))
    }

    /// One look at the folder. On a cluster, that is far cheaper than a look for each job.
    pub fn list(&self) -> Result<JobFiles> {
        Ok(JobFiles(
            visible_entries(&self.folder)?.into_iter().filter(|file| file.ends_with(EXTENSION)).collect(),
        ))
    }

    /// Whether the job has a file, sound or not.
    pub fn has(&self, name: &str) -> bool {
        self.path(name).exists()
    }

    /// The labels in those of the files that are legible.
    pub fn labels(&self, files: &JobFiles) -> Result<Vec<Label>> {
        let mut labels = Vec::new();
        for file in &files.0 {
            let path = self.folder.join(file);
            let mut line = Vec::new();
            File::open(&path)
                .and_then(|file| BufReader::new(file).read_until(b'\n', &mut line))
                .with_context(|| format!("cannot read {}", path.display()))?;
            labels.extend(serde_json::from_slice(&line).map(|header: Header| header.label));
        }
        labels.sort_by(|first, second| first.name.cmp(&second.name));
        Ok(labels)
    }

    /// The outcome of exactly this job, unless its file is absent or damaged.
    pub fn load(&self, label: &Label) -> Result<Option<Encoded>> {
        let path = self.path(&label.name);
        let bytes = match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            bytes => bytes.with_context(|| format!("cannot read {}", path.display()))?,
        };
        let Some(end) = bytes.iter().position(|&byte| byte == b'\n') else { return Ok(None) };
        let body = &bytes[end + 1..];
        let sound = serde_json::from_slice(&bytes[..end]).is_ok_and(|header: Header| {
            header.label == *label && header.checksum == Fingerprint::of_bytes(body)
        });
        Ok(sound.then(|| Encoded(body.to_vec())))
    }

    pub fn save(&self, label: &Label, outcome: &Encoded) -> Result<()> {
        let header = Header { label: label.clone(), checksum: Fingerprint::of_bytes(&outcome.0) };
        let mut bytes = serde_json::to_vec(&header)?;
        bytes.push(b'\n');
        bytes.extend(&outcome.0);
        fs::create_dir_all(&self.folder).with_context(|| format!("cannot make {}", self.folder.display()))?;
        Ok(write_atomically(&self.path(&label.name), &bytes)?)
    }
}

/// The names in a folder, in order, without locks and unfinished files. An absent folder has none.
pub fn visible_entries(folder: &Path) -> Result<Vec<String>> {
    let list = || -> std::io::Result<Vec<String>> {
        fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned())).collect()
    };
    let mut names = match list() {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => Vec::new(),
        names => names.with_context(|| format!("cannot read {}", folder.display()))?,
    };
    names.retain(|name| !name.starts_with('.'));
    names.sort();
    Ok(names)
}
