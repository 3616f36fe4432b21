//! Files that appear whole or not at all, and CSV that is safe to open in a spreadsheet.

use super::error::{DataError, Origin, is_standard_stream};
use super::tabular::{Cell, Tabular};
use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

enum Destination {
    /// A temporary file, and the path that it will take.
    Staged(NamedTempFile, PathBuf),
    /// Standard output, a pipe or a device, which a rename must not replace.
    Stream(Box<dyn Write + Send>),
}

impl Destination {
    fn open(path: &Path) -> io::Result<Self> {
        if is_standard_stream(path) {
            return Ok(Self::Stream(Box::new(io::stdout())));
        }
        if fs::metadata(path).is_ok_and(|existing| !existing.is_file()) {
            return Ok(Self::Stream(Box::new(File::options().write(true).open(path)?)));
        }
        // Write through a symbolic link.
        let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let folder = path.parent().unwrap_or(&path);
        // `tempfile`'s own files are private to their owner.
        let create = |path: &Path| File::create_new(path);
        let file = tempfile::Builder::new().prefix(".planfit-").suffix(".tmp").make_in(folder, create)?;
        Ok(Self::Staged(file, path))
    }

    fn commit(mut self) -> io::Result<()> {
        self.flush()?;
        if let Self::Staged(file, path) = self {
            unless_unsupported(file.as_file().sync_all())?;
            file.persist(&path)?;
            // Makes the rename last through a power cut, where the system can sync a folder.
            let _ = File::open(path.parent().unwrap_or(&path)).and_then(|folder| folder.sync_all());
        }
        Ok(())
    }
}

/// Some network shares cannot sync a file. Any other failure, such as a full disk, means that bytes were lost.
fn unless_unsupported(synced: io::Result<()>) -> io::Result<()> {
    /// ENOTTY and ENOTSUP, for which Rust has no kind.
    const ON_A_MAC: [i32; 2] = [25, 45];
    let is_unsupported = |error: &io::Error| {
        matches!(error.kind(), ErrorKind::Unsupported | ErrorKind::InvalidInput)
            || cfg!(target_os = "macos") && error.raw_os_error().is_some_and(|code| ON_A_MAC.contains(&code))
    };
    synced.or_else(|error| if is_unsupported(&error) { Ok(()) } else { Err(error) })
}

/// A reader that has left, such as `head`, is no error.
fn unless_reader_left<T>(result: io::Result<T>, instead: T) -> io::Result<T> {
    result.or_else(|error| if error.kind() == ErrorKind::BrokenPipe { Ok(instead) } else { Err(error) })
}

impl Write for Destination {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Staged(file, _) => file.as_file_mut().write(bytes),
            Self::Stream(stream) => unless_reader_left(stream.write(bytes), bytes.len()),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        match self {
            Self::Staged(..) => Ok(()),
            Self::Stream(stream) => unless_reader_left(stream.flush(), ()),
        }
    }
}

fn cannot_write(path: &Path, error: impl Display) -> DataError {
    let path = if is_standard_stream(path) { Path::new("standard output") } else { path };
    DataError::at(Origin::file(path), format!("cannot write it: {error}"))
}

pub fn write_atomically(path: &Path, bytes: impl AsRef<[u8]>) -> Result<(), DataError> {
    let write = || {
        let mut destination = Destination::open(path)?;
        destination.write_all(bytes.as_ref())?;
        destination.commit()
    };
    write().map_err(|error| cannot_write(path, error))
}

/// Nothing appears at the path before [`Self::finish`]. The path `-` is standard output.
pub struct CsvFile {
    writer: csv::Writer<Destination>,
    path: PathBuf,
}

impl CsvFile {
    pub fn create(path: &Path, header: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self, DataError> {
        let mut file = Self::without_header(path, b',')?;
        file.row(header.into_iter().map(|name| name.as_ref().into()))?;
        Ok(file)
    }

    pub(super) fn without_header(path: &Path, delimiter: u8) -> Result<Self, DataError> {
        let destination = Destination::open(path).map_err(|error| cannot_write(path, error))?;
        let writer =
            csv::WriterBuilder::new().delimiter(delimiter).buffer_capacity(1 << 16).from_writer(destination);
        Ok(Self { writer, path: path.to_owned() })
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = Cell>) -> Result<(), DataError> {
        let written = self.writer.write_record(cells.into_iter().map(Cell::into_csv));
        written.map_err(|error| cannot_write(&self.path, error))
    }

    pub fn finish(self) -> Result<(), DataError> {
        let destination = self.writer.into_inner().map_err(|error| error.into_error());
        destination.and_then(Destination::commit).map_err(|error| cannot_write(&self.path, error))
    }
}

/// The path `-` is standard output.
pub fn write_table(table: &dyn Tabular, path: &Path) -> Result<(), DataError> {
    let mut file = CsvFile::create(path, table.header())?;
    table.rows().try_for_each(|row| file.row(row))?;
    file.finish()
}

/// What [`write_table`] would write.
pub fn csv_bytes(table: &dyn Tabular) -> Vec<u8> {
    let (mut writer, header) = (csv::Writer::from_writer(Vec::new()), table.header());
    for row in [header.into_iter().map(Cell::Text).collect()].into_iter().chain(table.rows()) {
        writer.write_record(row.into_iter().map(Cell::into_csv)).expect("its rows are equally long");
    }
    writer.into_inner().expect("it is in memory")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_share_that_cannot_sync_is_no_error_but_a_full_disk_is() {
        assert!(unless_unsupported(Err(ErrorKind::Unsupported.into())).is_ok());
        assert!(unless_unsupported(Err(ErrorKind::StorageFull.into())).is_err());
    }
}
