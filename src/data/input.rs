//! What a command reads: a path, a table in memory, or an earlier result.

use crate::decode;
use crate::error::{DataError, Fault, Origin, is_standard_stream};
use crate::sheet::Sheet;
use crate::tabular::Tabular;
use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Messages call what is in memory by its `name`.
#[derive(Clone)]
pub enum Input {
    /// A file, a folder, or `-` for standard input.
    Path(PathBuf),
    Table {
        name: String,
        table: Arc<dyn Tabular + Send + Sync>,
    },
    /// Such as a result's weights, or what came through a pipe.
    Bytes {
        name: String,
        bytes: Arc<[u8]>,
    },
    /// Its parts go by the names that their files have in a run's folder.
    Result {
        name: String,
        parts: Arc<BTreeMap<String, Input>>,
    },
}

impl<P: AsRef<Path> + ?Sized> From<&P> for Input {
    fn from(path: &P) -> Self {
        Self::Path(path.as_ref().into())
    }
}

impl From<&Input> for Input {
    fn from(input: &Input) -> Self {
        input.clone()
    }
}

impl Input {
    pub fn table(name: impl Into<String>, table: impl Tabular + Send + Sync + 'static) -> Self {
        Self::Table { name: name.into(), table: Arc::new(table) }
    }

    /// Where it lies on disk.
    pub fn path(&self) -> Option<&Path> {
        if let Self::Path(path) = self { Some(path) } else { None }
    }

    /// Its path or its name, after which a person is called if the rows name nobody.
    pub(crate) fn label(&self) -> &Path {
        match self {
            Self::Path(path) => path,
            Self::Table { name, .. } | Self::Bytes { name, .. } | Self::Result { name, .. } => name.as_ref(),
        }
    }

    pub fn origin(&self) -> Origin {
        Origin::file(self.label())
    }

    /// Whether it is a folder or a result.
    pub fn has_parts(&self) -> bool {
        matches!(self, Self::Result { .. }) || self.path().is_some_and(Path::is_dir)
    }

    /// The file of this name in a folder or a result, if there is one.
    pub fn find(&self, file: &str) -> Option<Self> {
        self.part(file).ok().filter(|part| part.path().is_none_or(Path::is_file))
    }

    /// As [`Self::find`], for a file that must be there. One on disk is missed only when it is read.
    pub fn part(&self, file: &str) -> Result<Self, DataError> {
        let part = match self {
            Self::Path(folder) => Some(Self::Path(folder.join(file))),
            Self::Result { parts, .. } => parts.get(file).cloned(),
            _ => None,
        };
        part.ok_or_else(|| DataError::at(self.origin(), format!("it has no {file}; give a result that has")))
    }

    /// The input itself, or if it has parts, that one.
    pub fn or_part(&self, file: &str) -> Result<Self, DataError> {
        if self.has_parts() { self.part(file) } else { Ok(self.clone()) }
    }

    /// The folder or result that it is, or else where the files that it names are looked for.
    pub fn home(&self) -> Self {
        if self.has_parts() {
            self.clone()
        } else {
            self.path().and_then(Path::parent).unwrap_or(Path::new("")).into()
        }
    }

    /// A pipe can be read only once, so this reads it into memory.
    pub fn rereadable(&self) -> Result<Self, DataError> {
        match self.path() {
            Some(path)
                if is_standard_stream(path) || (path.exists() && !path.is_file() && !path.is_dir()) =>
            {
                Ok(Self::Bytes { name: self.to_string(), bytes: self.bytes()?.into() })
            }
            _ => Ok(self.clone()),
        }
    }

    pub fn bytes(&self) -> Result<Vec<u8>, DataError> {
        let bytes = match self {
            Self::Path(path) => decode::read_bytes(path),
            Self::Bytes { bytes, .. } => Ok(bytes.to_vec()),
            Self::Table { .. } => {
                Err(Fault::from("it is a table; give a file, or the result that holds one"))
            }
            Self::Result { .. } => Err("it is a whole result; give one of its tables".into()),
        };
        bytes.map_err(|fault| fault.at(self.origin()))
    }

    pub fn text(&self) -> Result<String, DataError> {
        let text = decode::unpack(self.bytes()?).and_then(decode::to_text);
        Ok(text.map_err(|fault| fault.at(self.origin()))?.0)
    }

    pub(crate) fn sheet(&self) -> Result<Sheet, DataError> {
        match self {
            Self::Table { table, .. } => Sheet::of_table(&**table, &self.origin()),
            _ => Sheet::parse(self.bytes()?, &self.origin()),
        }
    }
}

impl fmt::Display for Input {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.label().display().fmt(out)
    }
}

impl fmt::Debug for Input {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.label().fmt(out)
    }
}
