//! Names for the rows of a parameter file, from which their jobs and random streams derive.

use crate::study::assignment::{ParameterRow, Parameters};
use std::collections::HashMap;

/// Such as "participant 7, fold 2". Rows that their labels do not tell apart are counted.
pub fn row_names(parameters: &Parameters) -> Vec<String> {
    let mut seen: HashMap<String, usize> = HashMap::new();
    let name = |row: &ParameterRow| {
        let cells = parameters.labels.iter().zip(&row.labels);
        let mut parts: Vec<String> =
            cells.map(|(label, cell)| format!("{label} {}", cell.replace(',', ",,"))).collect();
        let count = seen.entry(parts.join(", ")).or_default();
        *count += 1;
        if parts.is_empty() || *count > 1 {
            parts.push(format!("row {count}"));
        }
        parts.join(", ")
    };
    parameters.rows.iter().map(name).collect()
}
