//! Claims a folder for a run, and keeps other processes out of it.

use super::finished::Record;
use super::manifest::{self, Manifest};
use super::progress::Observer;
use super::store::{Store, visible_entries};
use anyhow::{Context, Result, bail, ensure};
use data::{Tabular, write_atomically, write_table};
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// Held for the whole run: shared by shards, otherwise exclusive.
const RUN_LOCK: &str = ".run.lock";
/// Held while `run.json` is compared and written, since shards start at the same moment.
const MANIFEST_LOCK: &str = ".manifest.lock";

pub struct Folder {
    path: PathBuf,
    /// The system releases it however the process ends, so no lock is ever stale.
    _lock: File,
}

impl Folder {
    pub fn open(path: &Path, wanted: &Manifest, shared: bool, observer: &dyn Observer) -> Result<Self> {
        let name = path.display();
        fs::create_dir_all(path).with_context(|| format!("cannot make the folder {name}"))?;
        // `run.json` is the first visible file of a run, so this holds while another shard starts too.
        if !visible_entries(path)?.is_empty() {
            ensure!(
                path.join(manifest::FILE).exists(),
                "{name} is not empty and is not a run folder; give --out a new or empty folder"
            );
            Manifest::read(path)?;
        }

        let lock = lock_file(&path.join(RUN_LOCK))?;
        let alone = match if shared { lock.try_lock_shared() } else { lock.try_lock() } {
            Ok(()) => !shared,
            Err(TryLockError::WouldBlock) => {
                bail!("{name} is in use by another planfit; wait for it to end, or give another --out")
            }
            // Some cluster file systems have no locks. Each saved job still names its run and data.
            Err(TryLockError::Error(error)) => {
                observer.warn(&format!("cannot lock {name} ({error}); run only one command in it"));
                false
            }
        };
        let folder = Self { path: path.to_owned(), _lock: lock };
        folder.claim(wanted, alone)?;
        if alone {
            remove_unfinished_files(path);
            for stage in Store::stages(path)? {
                remove_unfinished_files(&Store::new(path, &stage).folder);
            }
        }
        Ok(folder)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    fn claim(&self, wanted: &Manifest, alone: bool) -> Result<()> {
        let _turn = self.wait_for_manifest()?;
        let entries = visible_entries(&self.path)?;
        // A run that ended before it saved anything leaves nothing to protect.
        if entries.is_empty() || (alone && entries.len() == 1) {
            return wanted.write(&self.path);
        }
        let Some(difference) = Manifest::read(&self.path)?.difference(wanted) else { return Ok(()) };
        let name = self.path.display();
        bail!("{name} holds another run: {difference}. Its results are untouched; give another --out")
    }

    /// Brings `run.json` up to date, once the data are known to belong here.
    pub fn record(&self, manifest: &Manifest, finished: bool) -> Result<()> {
        let _turn = self.wait_for_manifest()?;
        let mut manifest = manifest.clone();
        manifest.finished = finished;
        if Manifest::read(&self.path)? != manifest {
            manifest.write(&self.path)?;
        }
        Ok(())
    }

    pub fn write(&self, tables: &[(&str, &dyn Tabular)], record: &Record) -> Result<()> {
        for (name, bytes) in &record.files {
            let path = self.path.join(name);
            let folder = path.parent().expect("it lies in the run's folder");
            fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
            write_atomically(&path, bytes)?;
        }
        for &(name, table) in tables {
            write_table(table, &self.path.join(format!("{name}.csv")))?;
        }
        self.record(&record.manifest, record.manifest.finished)
    }

    fn wait_for_manifest(&self) -> Result<File> {
        let file = lock_file(&self.path.join(MANIFEST_LOCK))?;
        // `open` has warned of a file system without locks.
        let _ = file.lock();
        Ok(file)
    }
}

fn lock_file(path: &Path) -> Result<File> {
    // NFS wants read access for a shared lock and write access for an exclusive one.
    let file = File::options().read(true).write(true).create(true).truncate(false).open(path);
    file.with_context(|| format!("cannot write {}", path.display()))
}

/// Clears what a killed process was writing. Left there, it would only take up room.
fn remove_unfinished_files(folder: &Path) {
    /// Where locks hold only within a node, as on Lustre with `localflock`, a newer file may still be in use.
    const ABANDONED_AFTER: Duration = Duration::from_secs(24 * 3600);
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let age = || entry.metadata().ok()?.modified().ok()?.elapsed().ok();
        if name.to_str().is_some_and(|name| name.starts_with(".planfit-") && name.ends_with(".tmp"))
            && age().is_some_and(|age| age > ABANDONED_AFTER)
        {
            let _ = fs::remove_file(entry.path());
        }
    }
}
