//! Compares a table with a released one, by column name, so that columns and quantities may be added.

use std::fs;
use std::path::Path;

/// The columns that say what a row is about. A later release may add rows about something else.
const LABELS: [&str; 5] = ["measure", "metric", "parameter", "statistic", "warning"];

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

    fn index(&self, name: &str) -> usize {
        self.place(name).unwrap_or_else(|| panic!("{} has no column {name}", self.name))
    }

    pub fn column(&self, name: &str) -> Vec<&str> {
        let index = self.index(name);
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

    /// Without the rows about a quantity that the `released` table does not know.
    fn without_additions(&self, released: &Self) -> Self {
        let mut rows = self.rows.clone();
        for label in LABELS.into_iter().filter(|label| released.place(label).is_some()) {
            let (known, place) = (released.column(label), self.index(label));
            rows.retain(|row| known.contains(&&row[place]));
        }
        Self { name: self.name.clone(), header: self.header.clone(), rows }
    }

    pub fn assert_has_shape_of(&self, released: &Self) {
        self.assert_has_columns_of(released);
        assert_eq!(
            self.without_additions(released).rows.len(),
            released.rows.len(),
            "the rows of {}",
            self.name
        );
    }

    /// Numbers may differ in their last printed digit.
    pub fn assert_has_values_of(&self, released: &Self) {
        for name in &released.header {
            self.assert_column_near(released, name, |_, value| 1e-5 * value.abs().max(0.2));
        }
    }

    /// Each `estimate`, `lo` and `hi` may move by this `share` of its interval.
    pub fn assert_has_intervals_of(&self, released: &Self, share: f64) {
        self.assert_has_shape_of(released);
        let ends = ["lo", "hi"].map(|end| released.column(end));
        let width = |row: usize| ends[1][row].parse::<f64>().unwrap() - ends[0][row].parse::<f64>().unwrap();
        for name in ["estimate", "lo", "hi"] {
            self.assert_column_near(released, name, |row, _| share * width(row));
        }
        for name in released.header.iter().take_while(|&name| name != "estimate") {
            self.assert_column_near(released, name, |_, _| 0.0);
        }
    }

    /// The `tolerance` goes by a released cell's row, from 0, and its value.
    pub fn assert_column_near(&self, released: &Self, name: &str, tolerance: impl Fn(usize, f64) -> f64) {
        let known = self.without_additions(released);
        let (found, expected) = (known.column(name), released.column(name));
        assert_eq!(found.len(), expected.len(), "the rows of {}", self.name);
        for (row, (found, expected)) in found.into_iter().zip(expected).enumerate() {
            let numbers = found.parse::<f64>().ok().zip(expected.parse::<f64>().ok());
            let is_near = numbers.is_some_and(|(new, old)| (new - old).abs() <= tolerance(row, old));
            let warns_of_more = name == "warnings" && expected.split("; ").all(|old| found.contains(old));
            assert!(
                found == expected || is_near || warns_of_more,
                "{}, row {}: {name} is {found:?}, and was {expected:?}",
                self.name,
                row + 1
            );
        }
    }
}

#[test]
fn a_table_may_gain_columns_quantities_and_warnings_but_lose_and_change_nothing() {
    let released = Table::parse("released", "parameter,estimate,lo,hi,warnings\na,1,0,2,few\nb,2,1,3,");
    let passes = |compare: &dyn Fn(&Table), rows: &str| {
        let today = Table::parse("today", &format!("model,parameter,estimate,lo,hi,warnings\n{rows}"));
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| compare(&today))).is_ok()
    };
    let verdicts = |rows: &str| {
        [
            passes(&|today| today.assert_has_values_of(&released), rows),
            passes(&|today| today.assert_has_intervals_of(&released, 0.05), rows),
            passes(&|today| today.assert_has_shape_of(&released), rows),
        ]
    };
    assert_eq!(verdicts("m,a,1,0,2,odd; few\nm,new,9,8,10,\nm,b,2,1,3,"), [true, true, true]);
    assert_eq!(verdicts("m,a,1,0,2,\nm,b,2,1,3,"), [false, true, true]);
    assert_eq!(verdicts("m,a,1.05,0,2,few\nm,b,2,1,3,"), [false, true, true]);
    assert_eq!(verdicts("m,a,1.2,0,2,few\nm,b,2,1,3,"), [false, false, true]);
    assert_eq!(verdicts("m,a,1,0,2,few\nm,renamed,2,1,3,"), [false, false, false]);
    assert_eq!(verdicts("m,a,1,0,2,few\nm,b,2,1,3,\nm,b,2,1,3,"), [false, false, false]);
}
