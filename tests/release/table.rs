//! Compares a table with a released one, by column name, so that columns may be added.

use std::fs;
use std::path::Path;

pub struct Table {
    name: String,
    header: csv::StringRecord,
    rows: Vec<csv::StringRecord>,
}

impl Table {
    pub fn parse(name: &str, text: &str) -> Self {
        let mut reader = csv::Reader::from_reader(text.as_bytes());
        let header = reader.headers().unwrap().clone();
        Self { name: name.to_owned(), header, rows: reader.records().map(Result::unwrap).collect() }
    }

    pub fn read(file: &Path) -> Self {
        let name = file.display().to_string();
        Self::parse(&name, &fs::read_to_string(file).unwrap_or_else(|error| panic!("{name}: {error}")))
    }

    fn place(&self, name: &str) -> Option<usize> {
        self.header.iter().position(|header| header == name)
    }

    fn column(&self, name: &str) -> Vec<&str> {
        let index = self.place(name).unwrap_or_else(|| panic!("{} has no column {name}", self.name));
        self.rows.iter().map(|row| &row[index]).collect()
    }

    /// Overwrites each row that agrees with a row of the `corrections` in the `keys`.
    pub fn correct(&mut self, keys: &[&str], corrections: &Self) {
        for from in 0..corrections.rows.len() {
            let agrees =
                |&at: &usize| keys.iter().all(|key| self.column(key)[at] == corrections.column(key)[from]);
            let at = (0..self.rows.len()).find(agrees).expect("a correction has its row");
            let cell =
                |(name, own)| corrections.place(name).map_or(own, |place| &corrections.rows[from][place]);
            self.rows[at] = self.header.iter().zip(&self.rows[at]).map(cell).collect();
        }
    }

    pub fn assert_has_columns_of(&self, released: &Self) {
        for name in &released.header {
            assert!(!self.column(name).is_empty() || released.rows.is_empty(), "{} is empty", self.name);
        }
    }

    pub fn assert_has_shape_of(&self, released: &Self) {
        self.assert_has_columns_of(released);
        assert_eq!(self.rows.len(), released.rows.len(), "the rows of {}", self.name);
    }

    /// Numbers may differ in their last printed digit.
    pub fn assert_has_values_of(&self, released: &Self) {
        for name in &released.header {
            self.assert_column_near(released, name, |value| 1e-5 * value.abs().max(0.2));
        }
    }

    pub fn assert_column_near(&self, released: &Self, name: &str, tolerance: impl Fn(f64) -> f64) {
        let (found, expected) = (self.column(name), released.column(name));
        assert_eq!(found.len(), expected.len(), "the rows of {}", self.name);
        for (row, (found, expected)) in (1..).zip(found.into_iter().zip(expected)) {
            let numbers = found.parse::<f64>().ok().zip(expected.parse::<f64>().ok());
            let is_near = numbers.is_some_and(|(new, old)| (new - old).abs() <= tolerance(old));
            assert!(
                found == expected || is_near,
                "{}, row {row}: {name} is {found:?}, and was {expected:?}",
                self.name
            );
        }
    }
}
