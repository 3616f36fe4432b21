//! Appends records to a file, and says so only once they are on disk.

use anyhow::{Context, Result};
use hyper::body::Bytes;
use run::Session;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::mpsc;
use std::time::SystemTime;
use tokio::sync::oneshot;

/// In the whole folder. It is about 10,000 sessions of half an hour.
const MOST_BYTES: u64 = 2_000_000_000;

/// Whole lines, and who waits to hear whether they are saved.
type Entry = (Bytes, oneshot::Sender<bool>);

pub struct Journal(mpsc::Sender<Entry>);

impl Journal {
    pub fn open(folder: PathBuf, session: Session) -> Result<Self> {
        let is_writable = fs::create_dir_all(&folder).and_then(|()| tempfile::tempfile_in(&folder));
        is_writable
            .and_then(|file| file.sync_data())
            .with_context(|| format!("cannot write to {}", folder.display()))?;
        let (entries, waiting) = mpsc::channel();
        std::thread::spawn(move || Writer { folder, file: None }.work(&waiting, &session));
        Ok(Self(entries))
    }

    pub async fn append(&self, lines: Bytes) -> bool {
        let (answer, answered) = oneshot::channel();
        self.0.send((lines, answer)).is_ok() && answered.await.unwrap_or(false)
    }
}

struct Writer {
    folder: PathBuf,
    /// Each start of the server has its own, so a line that a crash cut short is the last of its file.
    file: Option<PathBuf>,
}

impl Writer {
    /// All who came during one wait for the disk share the next.
    fn work(mut self, waiting: &mpsc::Receiver<Entry>, session: &Session) {
        let mut was_saved = true;
        while let Ok(first) = waiting.recv() {
            let (lines, answers): (Vec<_>, Vec<_>) = [first].into_iter().chain(waiting.try_iter()).unzip();
            let saved = self.write(&lines.concat());
            if let Some(error) = saved.as_ref().err().filter(|_| was_saved) {
                let folder = self.folder.display();
                session.warn_only(format_args!("cannot save to {folder}: {error}; the pages will try again"));
            }
            was_saved = saved.is_ok();
            answers.into_iter().for_each(|answer| _ = answer.send(was_saved));
        }
    }

    /// The file is opened anew each time: if somebody has moved or deleted it, an open one would swallow the data.
    fn write(&mut self, lines: &[u8]) -> io::Result<()> {
        fs::create_dir_all(&self.folder)?;
        let sizes = fs::read_dir(&self.folder)?.flatten().filter_map(|entry| entry.metadata().ok());
        if sizes.map(|file| file.len()).sum::<u64>() > MOST_BYTES {
            return Err(io::Error::other("it holds more than the limit of 2 GB; move some files out of it"));
        }
        let path = self.file.take().unwrap_or_else(|| {
            let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros();
            self.folder.join(format!("records-{now}.jsonl"))
        });
        let mut file = File::options().create(true).append(true).open(&path)?;
        let length = file.metadata()?.len();
        if let Err(error) = file.write_all(lines).and_then(|()| file.sync_data()) {
            // Takes back the half line that a full disk leaves. In case that fails too, a new file follows.
            let _ = if length == 0 { fs::remove_file(path) } else { file.set_len(length) };
            return Err(error);
        }
        if length == 0 {
            // Makes the new name last through a power cut, where the system can sync a folder.
            let _ = File::open(&self.folder).and_then(|folder| folder.sync_all());
        }
        self.file = Some(path);
        Ok(())
    }
}
