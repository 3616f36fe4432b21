//! The commands, as one function.

use crate::worker::{UsageError, Worker, input_error};
use cli::host::{Call, Description, Output, Parameter};
use data::loan::Files;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use std::collections::{BTreeMap, HashMap};
use std::ffi::OsString;
use std::path::PathBuf;

pub type Lent = HashMap<PathBuf, PyBackedBytes>;

pub fn copied(files: Lent) -> Files {
    files.into_iter().map(|(path, bytes)| (path, bytes[..].into())).collect()
}

/// Gives the files of the result, and what the command printed.
#[pyfunction]
pub fn call(
    words: Vec<String>,
    files: Lent,
    mut worker: Worker,
) -> PyResult<(BTreeMap<String, Vec<u8>>, String)> {
    let (call, files) = (Call::parse(words).map_err(UsageError::new_err)?, copied(files));
    worker.threads = call.threads();
    let Output { files, printed } = worker.run(|session| call.run(files, session.observer.clone()))?;
    Ok((files, printed))
}

/// The fields of Python's `Flag`.
type Flag = (String, bool, bool, bool, String, Vec<String>, Option<String>, String);

/// For each command, its words, its help and its flags.
#[pyfunction]
pub fn commands() -> Vec<(Vec<String>, String, Vec<Flag>)> {
    let flag =
        |Parameter { name, is_positional, is_required, repeats, value_name, choices, default, help }| {
            (name, is_positional, is_required, repeats, value_name, choices, default, help)
        };
    let command = |Description { words, about, parameters }| {
        (words, about, Vec::from_iter(parameters.into_iter().map(flag)))
    };
    cli::host::commands().into_iter().map(command).collect()
}

/// The page of a run's folder.
#[pyfunction(name = "report")]
pub fn report(py: Python, folder: PathBuf) -> PyResult<String> {
    py.detach(|| ::report::of_folder(&folder).map(|page| page.html())).map_err(input_error)
}

/// The `planfit` command, which is the file `program`. Gives its exit status.
#[pyfunction]
pub fn main(py: Python, program: PathBuf, arguments: Vec<OsString>) -> u8 {
    py.detach(|| cli::main_of(Some(program), arguments))
}
