//! A program within which commands run, such as Python.

use data::Tabular;
use run::Observer;
use std::sync::Arc;

/// The file under which a host keeps the table that a command would print whole.
pub const PRINTED_TABLE: &str = "printed.csv";

/// It gets a result's parts under the names of their files. A folder is kept only with `--out`.
pub trait Host: Send + Sync {
    fn observer(&self) -> Arc<dyn Observer>;

    fn print_line(&self, text: &str);

    fn keep(&self, file: &str, bytes: Vec<u8>);

    fn keep_table(&self, file: &str, table: &dyn Tabular);
}
