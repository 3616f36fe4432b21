//! The files of one release, and a copy of them to work in.

use serde_json::Value;
use std::fs;
use std::path::{Path, PathBuf};
use tempfile::TempDir;

/// Later jobs rest on these, so a run that was cut never lacks one of them alone.
const POOLED_STAGES: [&str; 11] = [
    "boards",
    "candidates",
    "forecast",
    "network",
    "people",
    "population",
    "positions",
    "searches",
    "selection",
    "solve",
    "values",
];

/// A temporary copy, under the same name. Commands start in its root, as they did when they were recorded.
pub struct Release {
    root: PathBuf,
    _parent: TempDir,
}

impl Release {
    /// The folder of each release, which no test may change.
    pub fn originals() -> Vec<PathBuf> {
        let mut folders = entries(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/release"));
        folders.retain(|path| path.is_dir());
        assert!(!folders.is_empty());
        folders
    }

    pub fn all() -> impl Iterator<Item = Self> {
        Self::originals().into_iter().map(|original| {
            let parent = TempDir::with_prefix("planfit-").unwrap();
            let release = Self { root: parent.path().join(name(&original)), _parent: parent };
            copy(&original, release.root());
            release.runs().iter().for_each(|run| restore_weights(run));
            release.unfinished().iter().for_each(|run| release.restore_jobs(run));
            release
        })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.root().join(file)).unwrap()
    }

    pub fn runs(&self) -> Vec<PathBuf> {
        let runs = entries(&self.root().join("runs"));
        assert!(!runs.is_empty());
        runs
    }

    pub fn unfinished(&self) -> Vec<PathBuf> {
        let runs = entries(&self.root().join("unfinished"));
        assert!(!runs.is_empty());
        runs
    }

    /// The run that the release finished with the same command.
    pub fn finished_like(&self, unfinished: &Path) -> PathBuf {
        let is_alike = |run: &PathBuf| manifest(run)["repeat"] == manifest(unfinished)["repeat"];
        self.runs().into_iter().find(is_alike).unwrap()
    }

    /// To save room, a job that the finished run has too may be stored as an empty file.
    fn restore_jobs(&self, run: &Path) {
        let finished = self.finished_like(run);
        for job in saved_jobs(run).iter().filter(|job| fs::metadata(job).unwrap().len() == 0) {
            fs::copy(finished.join(job.strip_prefix(run).unwrap()), job).unwrap();
        }
    }

    /// Copies a run to a folder of the same name in the root, since other runs read the original.
    pub fn spare(&self, run: &Path) -> PathBuf {
        let spare = self.root().join(name(run));
        copy(run, &spare);
        spare
    }

    /// The command that `run` records, with its results going to `out`.
    pub fn command_of(&self, run: &Path, out: &Path) -> assert_cmd::Command {
        let manifest = manifest(run);
        let words = manifest["repeat"]["arguments"].as_array().unwrap();
        let mut command = crate::planfit(self.root(), "");
        command.args(words.iter().map(|word| word.as_str().unwrap())).arg("--out").arg(out);
        command
    }

    /// Runs that command, and gives its standard error.
    #[track_caller]
    pub fn repeat(&self, run: &Path, out: &Path) -> String {
        let assert = self.command_of(run, out).assert().success();
        String::from_utf8_lossy(&assert.get_output().stderr).into_owned()
    }
}

pub fn manifest(run: &Path) -> Value {
    serde_json::from_slice(&fs::read(run.join("run.json")).unwrap()).unwrap()
}

/// Those of the last stage come last.
pub fn saved_jobs(run: &Path) -> Vec<PathBuf> {
    let mut stages = entries(&run.join("jobs"));
    stages.sort_by_key(|stage| !POOLED_STAGES.contains(&name(stage)));
    stages.iter().flat_map(|stage| entries(stage)).collect()
}

pub fn name(path: &Path) -> &str {
    path.file_name().unwrap().to_str().unwrap()
}

/// In order. An absent folder has none.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

pub fn files_of_type(folder: &Path, extension: &str) -> Vec<PathBuf> {
    entries(folder).into_iter().filter(|path| path.extension().is_some_and(|own| own == extension)).collect()
}

fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for path in entries(from) {
        if path.is_dir() {
            copy(&path, &to.join(name(&path)));
        } else {
            fs::copy(&path, to.join(name(&path))).unwrap();
        }
    }
}

/// To save room, a large weights file is stored as its first line, whose checksum vouches for the rest.
fn restore_weights(run: &Path) {
    // In MessagePack: the key, and the mark of an array with a length of 16 or of 32 bits.
    const KEY: &[u8] = b"\xa7weights";
    const LONG_ARRAY: u8 = 0xdd;
    let Ok(mut file) = fs::read(run.join("network.weights.head")) else { return };
    let job = fs::read(&entries(&run.join("jobs/train"))[0]).unwrap();
    let array = &job[job.windows(KEY.len()).position(|bytes| bytes == KEY).unwrap() + KEY.len()..];
    let (length, floats) = array[1..].split_at(if array[0] == LONG_ARRAY { 4 } else { 2 });
    let length = length.iter().fold(0, |length, &byte| length << 8 | usize::from(byte));
    // Each is a mark and four bytes, big-endian.
    file.extend(floats.chunks(5).take(length).flat_map(|float| float[1..].iter().rev()));
    fs::write(run.join("network.weights"), file).unwrap();
}
