//! From a path to text: standard input, gzip, encodings and line ends.

use super::error::{Fault, is_standard_stream};
use super::memory;
use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use flate2::read::MultiGzDecoder;
use std::io::{self, Read};
use std::path::Path;

/// After decompression. It keeps every count of lines within a `u32`.
pub const MAX_FILE_BYTES: u64 = 4_000_000_000;
pub const MAX_LINE_BYTES: usize = 16_000_000;
/// Beyond those that space the rows out. A spreadsheet has half as many rows.
const MAX_BLANK_LINES: usize = 2_000_000;
const GZIP_MAGIC: &[u8] = b"\x1f\x8b";
const WINDOWS_REMARK: &str = "not UTF-8, so read as Windows-1252";

pub fn require_memory(bytes: usize) -> Result<(), Fault> {
    Ok(memory::require(bytes)
        .map_err(|shortage| format!("it needs {shortage}; split it, or allow more memory"))?)
}

pub fn read_bytes(path: &Path) -> Result<Vec<u8>, Fault> {
    if is_standard_stream(path) {
        return read_within_limits(io::stdin().lock(), 0);
    }
    let file = std::fs::File::open(path).map_err(|error| format!("cannot open it: {error}"))?;
    let metadata = file.metadata()?;
    if metadata.is_dir() {
        return Err("it is a folder; name a file in it".into());
    }
    if metadata.len() > MAX_FILE_BYTES {
        return Err(too_large());
    }
    read_within_limits(file, metadata.len() as usize)
}

pub fn too_large() -> Fault {
    format!("it is larger than the limit of {} GB; split it", MAX_FILE_BYTES / 1_000_000_000).into()
}

/// Checks the limits as the bytes arrive, so that an endless stream is refused early.
fn read_within_limits(mut source: impl Read, expected_size: usize) -> Result<Vec<u8>, Fault> {
    const CHUNK: usize = 1 << 20;
    let (mut bytes, mut line_start) = (Vec::new(), 0);
    loop {
        let start = bytes.len();
        if bytes.capacity() - start < CHUNK {
            let more = expected_size.saturating_sub(start).max(start / 4) + 2 * CHUNK;
            require_memory(more)?;
            bytes.try_reserve_exact(more).map_err(|_| "there is not enough memory to read it")?;
        }
        let chunk = source.by_ref().take(CHUNK as u64).read_to_end(&mut bytes);
        if chunk.map_err(|error| format!("cannot read it: {error}"))? == 0 {
            bytes.shrink_to_fit();
            return Ok(bytes);
        }
        if bytes.len() as u64 > MAX_FILE_BYTES {
            return Err(too_large());
        }
        if let Some(end) = bytes[start..].iter().rposition(|byte| matches!(byte, b'\n' | b'\r')) {
            line_start = start + end;
        } else if bytes.len() - line_start > MAX_LINE_BYTES
            && !bytes.starts_with(b"{")
            && !bytes.starts_with(b"[")
        {
            // JSON often comes in one line.
            return Err(line_too_long());
        }
    }
}

pub fn line_too_long() -> Fault {
    format!("a line is longer than the limit of {} MB", MAX_LINE_BYTES / 1_000_000).into()
}

pub fn unpack(bytes: Vec<u8>) -> Result<Vec<u8>, Fault> {
    if !bytes.starts_with(GZIP_MAGIC) {
        return Ok(bytes);
    }
    read_within_limits(MultiGzDecoder::new(&bytes[..]), 0)
        .map_err(|Fault(cause)| format!("in this gzip file, {cause}").into())
}

/// UTF-8 with `\n` for line ends, and a remark if the encoding was a guess.
pub fn to_text(bytes: Vec<u8>) -> Result<(String, Option<String>), Fault> {
    let (text, remark) = to_unicode(bytes)?;
    if text.contains('\0') {
        return Err("it is not text; planfit reads CSV, TSV, JSON and .xlsx, plain or gzipped".into());
    }
    if !text.contains('\r') {
        return Ok((text, remark));
    }
    // In place, since the text may fill most of the memory.
    let (mut bytes, mut previous) = (text.into_bytes(), 0);
    bytes.retain_mut(|byte| {
        let ends_pair = (std::mem::replace(&mut previous, *byte), *byte) == (b'\r', b'\n');
        *byte = if *byte == b'\r' { b'\n' } else { *byte };
        !ends_pair
    });
    Ok((String::from_utf8(bytes)?, remark))
}

/// `decode` follows a byte-order mark. Without one the choice is made here, because encoding detectors
/// miss UTF-16, and misread ids: Loïc in Windows-1252 becomes Loīc.
fn to_unicode(bytes: Vec<u8>) -> Result<(String, Option<String>), Fault> {
    let (bytes, unmarked) = match bytes[..] {
        [1..=255, 0, _, 0, ..] => (bytes, UTF_16LE),
        [0, 1..=255, 0, _, ..] => (bytes, UTF_16BE),
        _ => match String::from_utf8(bytes) {
            Ok(text) => return Ok((text, None)),
            Err(error) => (error.into_bytes(), WINDOWS_1252),
        },
    };
    require_memory(3 * bytes.len())?;
    match unmarked.decode(&bytes) {
        (_, used, true) if used == UTF_8 => Err("it is damaged UTF-8 text; save it again".into()),
        (_, _, true) => Err("it is damaged UTF-16 text; save it again as UTF-8".into()),
        (text, used, _) => Ok((text.into(), (used == WINDOWS_1252).then(|| WINDOWS_REMARK.into()))),
    }
}

/// Cuts off the blank lines at the end, and counts the lines that are not blank.
pub fn count_filled_lines(text: &mut String) -> Result<usize, Fault> {
    let is_filled = |byte: u8| !matches!(byte, b'\n' | b' ' | b'\t' | b',' | b';' | b'|');
    let last = text.bytes().rposition(is_filled).map_or(0, |last| last + 1);
    text.truncate(text[last..].find('\n').map_or(text.len(), |end| last + end + 1));
    let (mut filled, mut blank) = (0, 0);
    for line in text.split_terminator('\n') {
        *if line.bytes().any(is_filled) { &mut filled } else { &mut blank } += 1;
        if blank > MAX_BLANK_LINES + 3 * filled {
            return Err(
                format!("it has more than the limit of {MAX_BLANK_LINES} blank lines; remove them").into()
            );
        }
    }
    Ok(filled)
}
