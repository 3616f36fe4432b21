//! From a path to text: standard input, gzip, encodings and line ends.

use super::error::{DataError, Fault, Origin, is_standard_stream};
use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use flate2::read::MultiGzDecoder;
use std::io::{self, Read};
use std::path::Path;

/// After decompression. It keeps every count of lines within a `u32`.
pub const MAX_FILE_BYTES: u64 = 4_000_000_000;
pub const MAX_LINE_BYTES: usize = 16_000_000;
const GZIP_MAGIC: &[u8] = b"\x1f\x8b";
const WINDOWS_REMARK: &str = "not UTF-8, so read as Windows-1252";

pub struct Text {
    pub origin: Origin,
    pub content: String,
}

pub fn read(path: &Path) -> Result<Text, DataError> {
    let origin = Origin::file(path);
    let text = read_bytes(path).and_then(unpack).and_then(to_text);
    Ok(Text { content: text.map_err(|fault| fault.at(origin.clone()))?.0, origin })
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
    const CHUNK: u64 = 1 << 20;
    let no_memory = |_| "there is not enough memory to read it";
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(expected_size + CHUNK as usize).map_err(no_memory)?;
    let mut line_start = 0;
    loop {
        let start = bytes.len();
        let chunk = source.by_ref().take(CHUNK).read_to_end(&mut bytes);
        if chunk.map_err(|error| format!("cannot read it: {error}"))? == 0 {
            return Ok(bytes);
        }
        if bytes.len() as u64 > MAX_FILE_BYTES {
            return Err(too_large());
        }
        if let Some(end) = bytes[start..].iter().rposition(|byte| matches!(byte, b'\n' | b'\r')) {
            line_start = start + end;
        } else if bytes.len() - line_start > MAX_LINE_BYTES {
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
    Ok((text.lines().flat_map(|line| line.split('\r')).flat_map(|line| [line, "\n"]).collect(), remark))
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
    match unmarked.decode(&bytes) {
        (_, used, true) if used == UTF_8 => Err("it is damaged UTF-8 text; save it again".into()),
        (_, _, true) => Err("it is damaged UTF-16 text; save it again as UTF-8".into()),
        (text, used, _) => Ok((text.into(), (used == WINDOWS_1252).then(|| WINDOWS_REMARK.into()))),
    }
}
