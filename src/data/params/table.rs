//! Parameters as they were read.

use crate::table::Table;

pub struct ParameterTable {
    /// In our names.
    pub table: Table,
    /// Its numbers had no names, and were taken for those of `main`.
    pub assumes_main: bool,
    /// The lab's tools wrote it.
    pub is_from_lab: bool,
}

impl ParameterTable {
    pub fn warning(&self) -> Option<String> {
        let advice = "if they are another model's, name it with --model";
        let doubt = "its numbers have no names, so they are taken for those of the model `main`";
        self.assumes_main.then(|| format!("{}: {doubt}; {advice}", self.table.origin()))
    }
}
