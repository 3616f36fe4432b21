//! Files and a standard output in memory, which a host such as Python lends to one thread. Without a loan,
//! these functions go to the disk and the terminal.

use std::cell::RefCell;
use std::collections::HashMap;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

pub type Files = HashMap<PathBuf, Arc<[u8]>>;

#[derive(Clone, Default)]
struct Printed(Arc<Mutex<Vec<u8>>>);

impl Write for Printed {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().expect("no holder panics").write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

thread_local! {
    static FILES: RefCell<Files> = RefCell::default();
    static PRINTED: RefCell<Option<Printed>> = const { RefCell::new(None) };
}

/// Also gives what `work` printed.
pub fn during<T>(files: Files, work: impl FnOnce() -> T) -> (T, Vec<u8>) {
    let printed = Printed::default();
    let before = (FILES.replace(files), PRINTED.replace(Some(printed.clone())));
    let result = work();
    FILES.set(before.0);
    PRINTED.set(before.1);
    (result, std::mem::take(&mut printed.0.lock().expect("no holder panics")))
}

pub(crate) fn lent(path: &Path) -> Option<Arc<[u8]>> {
    FILES.with_borrow(|files| files.get(path).cloned())
}

pub(crate) fn is_lent_folder(path: &Path) -> bool {
    FILES.with_borrow(|files| files.keys().any(|file| file.parent() == Some(path) && path != Path::new("")))
}

pub fn is_file(path: &Path) -> bool {
    lent(path).is_some() || path.is_file()
}

pub fn is_dir(path: &Path) -> bool {
    is_lent_folder(path) || path.is_dir()
}

/// The path itself, or if it is a folder, the file of this name in it.
pub fn file_or_within(path: &Path, name: &str) -> PathBuf {
    if is_dir(path) { path.join(name) } else { path.into() }
}

/// At most so many bytes.
pub fn read(path: &Path, most: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    match lent(path) {
        Some(lent) => lent.take(most).read_to_end(&mut bytes),
        None => std::fs::File::open(path)?.take(most).read_to_end(&mut bytes),
    }?;
    Ok(bytes)
}

pub fn stdout() -> Box<dyn Write + Send> {
    match PRINTED.with_borrow(Clone::clone) {
        Some(printed) => Box::new(printed),
        None => Box::new(io::stdout()),
    }
}
