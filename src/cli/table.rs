//! What a command prints: mostly a short table for people.

use crate::common::Common;
use crate::host::PRINTED_TABLE;
use data::text::printable;
use data::{Cell, DataError, Tabular};
use std::io::{ErrorKind, Write};

/// Longer results are for the CSV files.
const MAX_ROWS: usize = 50;

impl Common {
    /// Prints a line to standard output. A reader that has left, such as `head`, is no error.
    pub fn print_line(&self, text: impl std::fmt::Display) -> std::io::Result<()> {
        if let Some(host) = &self.host {
            host.print_line(&text.to_string());
            return Ok(());
        }
        match writeln!(std::io::stdout(), "{text}") {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
            result => result,
        }
    }

    /// Prints aligned columns: numbers to the right, text to the left.
    pub fn print_table(&self, header: &[impl AsRef<str>], rows: &[Vec<String>]) -> std::io::Result<()> {
        self.print_line(render(header, rows))
    }

    /// Prints these columns of a result, in its own order; all of them if none is named.
    pub fn print_columns(
        &self,
        table: &dyn Tabular,
        names: &[&str],
        number: impl Fn(f64) -> String,
    ) -> std::io::Result<()> {
        let header = table.header();
        let shown: Vec<usize> =
            (0..header.len()).filter(|&at| names.is_empty() || names.contains(&&*header[at])).collect();
        let text =
            |cell: &Cell| if let Cell::Number(value) = *cell { number(value) } else { cell.to_string() };
        let rows: Vec<_> = table.rows().map(|row| shown.iter().map(|&at| text(&row[at])).collect()).collect();
        self.print_table(&shown.iter().map(|&at| &header[at]).collect::<Vec<_>>(), &rows)
    }

    /// Prints the whole table as CSV. A host gets the table itself.
    pub fn print_csv(&self, table: &dyn Tabular) -> Result<(), DataError> {
        let Some(host) = &self.host else { return data::write_table(table, "-".as_ref()) };
        host.keep_table(PRINTED_TABLE, table);
        Ok(())
    }
}

fn render(header: &[impl AsRef<str>], rows: &[Vec<String>]) -> String {
    let mut lines: Vec<Vec<String>> = vec![header.iter().map(|cell| printable(cell.as_ref())).collect()];
    lines.extend(rows.iter().take(MAX_ROWS).map(|row| row.iter().map(|cell| printable(cell)).collect()));
    for column in 0..header.len() {
        let width = lines.iter().map(|line| line[column].chars().count()).max().unwrap_or(0);
        let numeric =
            lines[1..].iter().all(|line| line[column].is_empty() || line[column].parse::<f64>().is_ok());
        for line in &mut lines {
            let cell = &line[column];
            line[column] = if numeric { format!("{cell:>width$}") } else { format!("{cell:<width$}") };
        }
    }
    let mut text: Vec<String> = lines.iter().map(|line| line.join("  ").trim_end().to_owned()).collect();
    if rows.len() > MAX_ROWS {
        text.push(format!("... and {} more rows", rows.len() - MAX_ROWS));
    }
    text.join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_align_right_and_text_left() {
        let rows = [vec!["Zoë".into(), "2.5".into()], vec!["a\u{1b}".into(), "10.25".into()]];
        assert_eq!(render(&["id", "nll"], &rows), "id     nll\nZoë    2.5\na    10.25");
    }
}
