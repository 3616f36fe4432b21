//! Gathers one value a unit from tables of metrics, parameters and ratings.

use super::scale::TestScale;
use anyhow::{Context, Result, ensure};
use data::{Levels, Row, Table};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

/// A metric's value for each unit, which is named by its keys.
pub type Series = BTreeMap<Vec<String>, f64>;

type Warnings = BTreeSet<String>;

/// Gives a row's value of one key, or `None` if it has none.
type KeyReader<'a> = Box<dyn Fn(Row) -> Option<String> + 'a>;

pub struct Sources<'a> {
    /// The tables of each input.
    pub inputs: &'a [Vec<Table>],
    /// Chooses among the rows of tables that have such a column.
    pub model: Option<&'a str>,
    /// Rows are put on it before they are averaged.
    pub scale: TestScale,
}

impl Sources<'_> {
    /// Of each input, the first table with this column.
    fn holding<'a>(&'a self, column: &'a str) -> impl Iterator<Item = &'a Table> {
        let has_it = move |table: &&Table| table.column(column).is_some();
        self.inputs.iter().filter_map(move |tables| tables.iter().find(has_it))
    }

    pub fn has(&self, column: &str) -> bool {
        self.holding(column).next().is_some()
    }

    /// Those that an input declares for this column.
    pub fn levels(&self, column: &str) -> Option<&Levels> {
        self.inputs.iter().flatten().find_map(|table| table.levels(column))
    }

    /// Whether some row has a value in this column.
    pub fn has_values(&self, column: &str) -> bool {
        let is_filled = |table: &Table, at| table.rows().any(|row| !data::is_missing(row.text(at)));
        self.inputs.iter().flatten().any(|table| table.column(column).is_some_and(|at| is_filled(table, at)))
    }

    /// Whether every table that gives one of these metrics has the key too.
    pub fn have_beside(&self, metrics: &[String], key: &str) -> bool {
        metrics.iter().flat_map(|metric| self.holding(metric)).all(|table| table.column(key).is_some())
    }

    /// The mean of each unit's rows. A key that a metric's table lacks is looked up in the other tables.
    pub fn series(&self, metric: &str, keys: &[String], all_warnings: &mut Warnings) -> Result<Series> {
        self.first_holding(metric)?;
        let mut warnings = BTreeSet::new();
        let mut series = Series::new();
        for table in self.holding(metric) {
            for (unit, value) in self.means(table, metric, keys, &mut warnings)? {
                let earlier = *series.entry(unit.clone()).or_insert(value);
                ensure!(
                    (earlier - value).abs() <= 1e-5 * value.abs(),
                    "{}: `{metric}` of {} differs from that in an earlier input; give only one of them",
                    table.origin(),
                    describe(keys, &unit)
                );
            }
        }
        ensure!(!series.is_empty(), "no row has a value of `{metric}` and of {}", keys.join(", "));
        all_warnings.append(&mut warnings);
        Ok(series)
    }

    fn means(&self, table: &Table, metric: &str, keys: &[String], warnings: &mut Warnings) -> Result<Series> {
        let (column, file) = (table.require(metric)?, table.origin());
        let readers = keys.iter().map(|key| self.key_reader(table, key, keys)).collect::<Result<Vec<_>>>()?;
        let rows = self.rows_of_model(table, keys)?;
        let mut values: BTreeMap<Vec<String>, Vec<f64>> = BTreeMap::new();
        let mut folds = HashSet::new();
        let (scale, mut incomplete) = (self.scale.of(metric), 0);
        for &row in &rows {
            let unit: Option<Vec<String>> = readers.iter().map(|read| read(row)).collect();
            let Some((unit, value)) = unit.zip(row.number(column)?) else {
                incomplete += 1;
                continue;
            };
            if !folds.insert((unit.clone(), table.column("fold").map(|fold| row.key(fold)))) {
                warnings.insert(format!(
                    "{file}: rows that are not folds of one fit share their {}, and were averaged; --by keeps them apart",
                    keys.join(" and ")
                ));
            }
            let scaled = scale.map_or(value, |scale| scale.coordinate(value));
            ensure!(
                scaled.is_finite(),
                "{}: {} does not exist for {value}; choose another --scale",
                row.origin(),
                self.scale.label(metric)
            );
            values.entry(unit).or_default().push(scaled);
        }
        if incomplete > 0 {
            warnings.insert(format!(
                "{file}: left out {incomplete} of {} rows for lack of `{metric}` or of {}",
                rows.len(),
                keys.join(" or ")
            ));
        }
        let distinct = |name| distinct(table, rows.iter().copied(), name);
        let doubts = data::doubtful_ids(distinct("participant"));
        warnings.extend(doubts.iter().map(|doubt| format!("{file}: {doubt}")));
        if distinct("prior").contains("population") {
            warnings.insert(format!(
                "{file} holds partially pooled fits (prior = population). Pooling pulls every unit toward the \
                 group, which shrinks effects and makes units depend on each other; fit without it to test a trend"
            ));
        }
        if metric == "elo" && distinct("linked_group").len() > 1 {
            let text = format!("{file} rates groups that never met, so their ratings are not comparable");
            warnings.insert(text);
        }
        Ok(values.into_iter().map(|(unit, values)| (unit, stats::mean(&values))).collect())
    }

    fn rows_of_model<'a>(&self, table: &'a Table, keys: &[String]) -> Result<Vec<Row<'a>>> {
        let mut rows: Vec<Row> = table.rows().collect();
        let Some(column) = table.column("model") else { return Ok(rows) };
        let models = distinct(table, table.rows(), "model");
        if let Some(model) = self.model {
            ensure!(models.contains(model), "{} has no model {model:?}; it has {models:?}", table.origin());
            rows.retain(|row| row.key(column) == model);
        } else if !keys.iter().any(|key| key == "model") {
            let tables = self.inputs.iter().flatten();
            let all: BTreeSet<_> = tables.flat_map(|table| distinct(table, table.rows(), "model")).collect();
            ensure!(all.len() == 1, "the input holds the models {all:?}; choose one with --model");
        }
        Ok(rows)
    }

    fn key_reader<'a>(&'a self, table: &'a Table, key: &'a str, keys: &[String]) -> Result<KeyReader<'a>> {
        if let Some(column) = table.column(key) {
            return Ok(Box::new(move |row| filled(row, column)));
        }
        let other = self.first_holding(key)?;
        let shared: Vec<(usize, usize)> =
            keys.iter().filter_map(|key| table.column(key).zip(other.column(key))).collect();
        let (file, other_file) = (table.origin(), other.origin());
        ensure!(!shared.is_empty(), "{file} has no `{key}`, and shares no key with {other_file}");
        let column = other.require(key)?;
        let mut lookup: HashMap<Vec<String>, Option<String>> = HashMap::new();
        for row in other.rows() {
            let unit = shared.iter().map(|&(_, column)| row.key(column).into_owned()).collect();
            let value = filled(row, column);
            ensure!(
                *lookup.entry(unit).or_insert_with(|| value.clone()) == value,
                "{}: a second value of `{key}` matches the same rows of {file}; name all their shared keys with --by",
                row.origin()
            );
        }
        Ok(Box::new(move |row| {
            let unit: Vec<String> = shared.iter().map(|&(column, _)| row.key(column).into_owned()).collect();
            lookup.get(&unit).cloned().flatten()
        }))
    }

    fn first_holding<'a>(&'a self, column: &'a str) -> Result<&'a Table> {
        let known: BTreeSet<&String> = self.inputs.iter().flatten().flat_map(Table::columns).collect();
        let first = self.holding(column).next();
        first.with_context(|| format!("no input has a column `{column}`; there are {known:?}"))
    }
}

fn filled(row: Row, column: usize) -> Option<String> {
    // Blanks and NA are the cells that read as no number without an error.
    (!matches!(row.number(column), Ok(None))).then(|| row.key(column).into_owned())
}

fn distinct<'a>(table: &Table, rows: impl Iterator<Item = Row<'a>>, name: &str) -> BTreeSet<String> {
    let column = table.column(name);
    rows.filter_map(|row| Some(row.key(column?).into_owned())).collect()
}

fn describe(keys: &[String], unit: &[String]) -> String {
    keys.iter().zip(unit).map(|(key, value)| format!("{key} {value:?}")).collect::<Vec<_>>().join(", ")
}
