//! Gathers one value a unit from tables of metrics, parameters and ratings.

use super::scale::TestScale;
use anyhow::{Context, Result, anyhow, ensure};
use data::predictor::{Objection, misread};
use data::text::some_of;
use data::units::PARTICIPANT;
use data::{Levels, Row, Table, is_missing_label, quoted};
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

    /// Refuses numbers in this column that mean something else.
    pub fn check_numbers(&self, column: &str) -> Result<()> {
        self.holding(column).try_for_each(|table| check_numbers(table, column))
    }

    /// The table in which a key is looked up, if the metric's own lacks it.
    pub fn lender<'a>(&'a self, metric: &str, key: &'a str) -> Option<&'a Table> {
        self.holding(key).next().filter(|_| !self.have_beside(&[metric.into()], key))
    }

    /// The model of the rows that give a metric, if they have just one.
    pub fn model_of(&self, metric: &str) -> Option<String> {
        let mut models = BTreeSet::from_iter(
            self.holding(metric).flat_map(|table| distinct(table, table.rows(), "model")),
        );
        self.model.map(String::from).or(models.pop_first().filter(|_| models.is_empty()))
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
        let readers =
            keys.iter().map(|key| self.key_reader(table, key, keys, warnings)).collect::<Result<Vec<_>>>()?;
        let rows = self.rows_of_model(table, keys)?;
        check_numbers(table, metric)?;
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

    fn key_reader<'a>(
        &'a self,
        table: &'a Table,
        key: &'a str,
        keys: &[String],
        warnings: &mut Warnings,
    ) -> Result<KeyReader<'a>> {
        const IDS: &str = "name the column of ids with --id-column";
        if let Some(column) = table.column(key) {
            return Ok(Box::new(move |row| filled(row, key, column)));
        }
        ensure!(key != PARTICIPANT, "{} has no column `{key}`; {IDS}", table.origin());
        let other = self.first_holding(key)?;
        let shared: Vec<(usize, usize)> =
            keys.iter().filter_map(|key| table.column(key).zip(other.column(key))).collect();
        let (file, other_file) = (table.origin(), other.origin());
        ensure!(!shared.is_empty(), "{file} has no `{key}`, and shares no key with {other_file}; {IDS}");
        let [known, listed] = [table, other].map(|table| distinct(table, table.rows(), PARTICIPANT));
        if let ids @ [_, ..] = &Vec::from_iter(listed.difference(&known))[..] {
            warnings
                .insert(format!("{other_file}: left out the rows of {}, whom {file} lacks", some_of(ids)));
        }
        let column = other.require(key)?;
        let mut lookup: HashMap<Vec<String>, Option<String>> = HashMap::new();
        for row in other.rows() {
            let unit = shared.iter().map(|&(_, column)| row.key(column).into_owned()).collect();
            let value = filled(row, key, column);
            ensure!(
                *lookup.entry(unit).or_insert_with(|| value.clone()) == value,
                "{}: a second value of `{key}` matches the same rows of {file}; keep one of them, or name the column that tells them apart with --by",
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

fn filled(row: Row, key: &str, column: usize) -> Option<String> {
    let (text, is_missing): (_, fn(&str) -> bool) = if key == PARTICIPANT {
        (row.key(column), data::is_missing)
    } else {
        (row.value(column), is_missing_label)
    };
    (!is_missing(&text)).then(|| text.into_owned())
}

fn check_numbers(table: &Table, name: &str) -> Result<()> {
    let column = table.require(name)?;
    let cells = table.rows().map(|row| (row, row.value(column)));
    let numbers =
        Vec::from_iter(cells.filter_map(|(row, text)| {
            Some((row, text.parse().ok().filter(|own: &f64| own.is_finite())?, text))
        }));
    let refusal = |(at, cause): Objection| {
        anyhow!("{}: {name} is {}, {cause}", numbers[at].0.origin(), quoted(numbers[at].0.text(column)))
    };
    misread(
        &Vec::from_iter(numbers.iter().map(|(_, number, text)| (&**text, *number))),
        table.hides_decimal_mark(),
    )
    .map(refusal)
    .map_or(Ok(()), Err)
}

fn distinct<'a>(table: &Table, rows: impl Iterator<Item = Row<'a>>, name: &str) -> BTreeSet<String> {
    let column = table.column(name);
    rows.filter_map(|row| Some(row.key(column?).into_owned())).collect()
}

fn describe(keys: &[String], unit: &[String]) -> String {
    keys.iter().zip(unit).map(|(key, value)| format!("{key} {value:?}")).collect::<Vec<_>>().join(", ")
}
