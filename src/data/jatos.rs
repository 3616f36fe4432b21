//! The results that JATOS exports: `study_result_N/comp-result_M/data.txt`, in a zip archive or unpacked.

use crate::decode::{MAX_FILE_BYTES, require_memory, too_large};
use crate::error::{DataError, Fault};
use crate::files::extension;
use crate::input::Input;
use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};
use zip::ZipArchive;

fn has_name_from(path: &Path, start: &str) -> bool {
    path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(start))
}

/// Whether it is what one component saved.
pub fn is_result(file: &Path) -> bool {
    file.ends_with("data.txt") && file.parent().is_some_and(|folder| has_name_from(folder, "comp-result_"))
}

/// Whether it is JATOS's own list of the results.
pub fn is_metadata(file: &Path, folders_beside: &[PathBuf]) -> bool {
    file.ends_with("metadata.json")
        && folders_beside.iter().any(|folder| has_name_from(folder, "study_result_"))
}

/// None, unless the input is such an archive.
pub fn results_in(input: &Input) -> Result<Vec<Input>, DataError> {
    if !["zip", "jrzip"].contains(&&*extension(input.label())) {
        return Ok(Vec::new());
    }
    unpack(input, input.bytes()?).map_err(|fault| fault.at(input.origin()))
}

fn unpack(input: &Input, bytes: Vec<u8>) -> Result<Vec<Input>, Fault> {
    let damaged = |error: &dyn std::fmt::Display| format!("the zip archive is damaged: {error}");
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(|error| damaged(&error))?;
    let (mut results, mut total) = (Vec::new(), 0_u64);
    for at in 0..archive.len() {
        let entry = archive.by_index(at).map_err(|error| damaged(&error))?;
        let size = entry.size();
        let Some(path) = entry.enclosed_name().filter(|path| is_result(path) && size > 0) else { continue };
        total = total.saturating_add(size);
        if total > MAX_FILE_BYTES {
            return Err(too_large());
        }
        require_memory(2 * size as usize)?;
        let mut bytes = Vec::new();
        // One byte more lets the reader reach the end, where it compares the checksum.
        entry.take(size + 1).read_to_end(&mut bytes).map_err(|error| damaged(&error))?;
        results
            .push(Input::Bytes { name: input.label().join(path).display().to_string(), bytes: bytes.into() });
    }
    Ok(results)
}
