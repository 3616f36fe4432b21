//! Inputs and results as Python holds them.

use crate::worker::input_error;
use data::units::PARTICIPANT;
use data::{Cell, Input, Tabular};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyFloat, PyInt};
use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

/// A bool, an int, a float or a str.
struct Value(Cell);

impl<'a, 'py> FromPyObject<'a, 'py> for Value {
    type Error = PyErr;

    fn extract(value: Borrowed<'a, 'py, PyAny>) -> PyResult<Self> {
        let typed = if value.is_instance_of::<PyBool>() {
            Some(Cell::Flag(value.extract()?))
        } else if value.is_instance_of::<PyInt>() {
            value.extract().ok().map(Cell::Whole)
        } else if value.is_instance_of::<PyFloat>() {
            // A larger one has lost digits, as an id may. The readers know that by its spelling, such as 1e+17.
            Some(value.extract::<f64>()?).filter(|number| number.abs() < 1e16).map(Cell::Number)
        } else {
            None
        };
        typed.map_or_else(|| Ok(Cell::Text(value.str()?.extract()?)), Ok).map(Self)
    }
}

impl<'py> IntoPyObject<'py> for Value {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        match self.0 {
            Cell::Blank => py.None().into_bound_py_any(py),
            Cell::Text(text) => text.into_bound_py_any(py),
            Cell::Whole(number) => number.into_bound_py_any(py),
            Cell::Number(number) => number.into_bound_py_any(py),
            Cell::Flag(truth) => truth.into_bound_py_any(py),
        }
    }
}

/// It has the fields of Python's `Column`. Keys repeat in millions of rows, so each text is held once.
#[derive(FromPyObject, IntoPyObject)]
pub struct Column {
    name: String,
    values: Vec<Value>,
    /// For each row an `i32`: the place of its value, or [`MISSING`].
    codes: Vec<u8>,
    levels: Option<Vec<Value>>,
}

const MISSING: i32 = -1;

impl Column {
    fn codes(&self) -> &[[u8; 4]] {
        self.codes.as_chunks().0
    }

    fn cell(&self, row: usize) -> Cell {
        let place = self.codes().get(row).and_then(|&code| usize::try_from(i32::from_ne_bytes(code)).ok());
        place.and_then(|at| self.values.get(at)).map_or(Cell::Blank, |value| value.0.clone())
    }

    pub fn all_of(table: &dyn Tabular) -> Vec<Self> {
        let empty =
            |name| (Self { name, values: Vec::new(), codes: Vec::new(), levels: None }, HashMap::new());
        let mut columns = Vec::from_iter(table.header().into_iter().map(empty));
        for row in table.rows() {
            for ((column, known), cell) in columns.iter_mut().zip(row) {
                let next = column.values.len() as i32;
                let code = match &cell {
                    Cell::Blank => MISSING,
                    Cell::Text(text) if text.is_empty() => MISSING,
                    Cell::Text(text) => *known.entry(text.clone()).or_insert(next),
                    _ => next,
                };
                column.values.extend((code == next).then_some(Value(cell)));
                column.codes.extend(code.to_ne_bytes());
            }
        }
        columns.into_iter().map(|(column, _)| column).collect()
    }
}

struct Columns(Vec<Column>);

impl Tabular for Columns {
    fn header(&self) -> Vec<String> {
        self.0.iter().map(|column| column.name.clone()).collect()
    }

    fn rows(&self) -> Box<dyn Iterator<Item = Vec<Cell>> + '_> {
        let count = self.0.first().map_or(0, |first| first.codes().len());
        Box::new((0..count).map(|row| self.0.iter().map(|column| column.cell(row)).collect()))
    }

    fn levels(&self, column: usize) -> Option<Vec<Cell>> {
        Some(self.0[column].levels.as_ref()?.iter().map(|level| level.0.clone()).collect())
    }
}

/// An [`Input`] without its name.
#[derive(FromPyObject, IntoPyObject)]
pub enum Content {
    Bytes(Vec<u8>),
    Table(Vec<Column>),
    Result(BTreeMap<String, Content>),
    Path(PathBuf),
}

/// With what messages call it.
#[derive(FromPyObject)]
pub struct Named(String, Content);

impl From<Named> for Input {
    fn from(Named(name, content): Named) -> Self {
        match content {
            Content::Table(columns) => Self::table(name, Columns(columns)),
            Content::Bytes(bytes) => Self::Bytes { name, bytes: bytes.into() },
            Content::Path(path) => Self::Path(path),
            Content::Result(parts) => {
                let part =
                    |(file, content)| (String::clone(&file), Named(format!("{name}/{file}"), content).into());
                Self::Result { parts: BTreeMap::from_iter(parts.into_iter().map(part)).into(), name }
            }
        }
    }
}

/// The texts of a table that planfit wrote.
#[pyfunction]
pub fn read_table(file: Named) -> PyResult<Vec<Column>> {
    Ok(Column::all_of(&data::frame::read_plain(&file.into()).map_err(input_error)?))
}

#[pyfunction]
pub fn write_table(columns: Vec<Column>, path: PathBuf) -> PyResult<()> {
    data::write_table(&Columns(columns), &path).map_err(input_error)
}

/// How results spell the values of this column.
#[pyfunction]
pub fn labels(column: Column) -> Vec<String> {
    column.values.iter().map(|value| data::label(&value.0.to_string())).collect()
}

/// The same for all names that the readers take for one column.
#[pyfunction]
pub fn column_key(name: &str) -> String {
    Some(data::column_key(name))
        .filter(|key| !data::PARTICIPANT_NAMES.contains(&&**key))
        .unwrap_or(PARTICIPANT.into())
}
