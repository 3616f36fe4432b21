//! Trials and parameters in other layouts. A [`TrialLog`] is already a table in ours.

use analysis::games::earlier_games;
use anyhow::{Context, Result, bail, ensure};
use data::text::counted;
use data::{Cell, Input, LabForm, ParameterTable, Rows, Table, Tabular, TrialLog};
use run::Session;

/// A column to add to rows of parameters.
#[derive(Clone)]
pub struct Key {
    pub name: String,
    pub values: Vec<String>,
}

/// A log with columns that count each person's games.
pub struct Counted<'a> {
    log: &'a TrialLog,
    /// Each has a value for every trial.
    added: Vec<(&'static str, Vec<usize>)>,
}

/// `block` counts so many games at a time. `half` takes the games in the order 1, 2, 2, 1, so that neither
/// alternating colours nor practice favours one.
pub fn counted_games(log: &TrialLog, block: Option<usize>, with_halves: bool) -> Result<Counted<'_>> {
    let earlier = if block.is_some() || with_halves { earlier_games(log)? } else { Vec::new() };
    let blocks = block.map(|size| ("block", earlier.iter().map(|games| games / size + 1).collect()));
    let halves = with_halves.then(|| ("half", earlier.iter().map(|games| [1, 2, 2, 1][games % 4]).collect()));
    let added = Vec::from_iter(blocks.into_iter().chain(halves));
    for (name, _) in &added {
        ensure!(log.column(name).is_none(), "the log has a column `{name}` already; rename it, or use it");
    }
    Ok(Counted { log, added })
}

impl Tabular for Counted<'_> {
    fn header(&self) -> Vec<String> {
        self.log.header().into_iter().chain(self.added.iter().map(|&(name, _)| name.into())).collect()
    }

    fn rows(&self) -> Box<dyn Iterator<Item = Vec<Cell>> + '_> {
        Box::new(self.log.rows().enumerate().map(|(at, mut cells)| {
            cells.extend(self.added.iter().map(|(_, values)| Cell::from(values[at])));
            cells
        }))
    }
}

pub fn lab_log(log: &TrialLog, session: &Session) -> Result<impl Iterator<Item = Vec<Cell>>> {
    let rows = data::lab_log(log)?;
    let columns = log.label_columns().iter().map(String::as_str);
    let lost: Vec<&str> =
        columns.filter(|name| !["participant", "fold", "k", "to_move"].contains(name)).collect();
    if !lost.is_empty() {
        session.warn(format_args!("the lab's layout has no place for the columns {lost:?}"));
    }
    let untimed = log.trials().iter().filter(|trial| trial.rt_ms.is_none()).count();
    if untimed > 0 {
        session.warn(format_args!("wrote 0 for {}", counted(untimed, "missing response time")));
    }
    let ids = log.column("participant").map(|column| log.distinct(column)).unwrap_or_default();
    if let Some(id) = ids.iter().find(|id| id.parse::<u32>().is_err()) {
        session.warn(format_args!("the lab's tools may need numbers as ids, unlike {id:?}"));
    }
    Ok(rows)
}

/// Reads each, and gives it the column `model` if that is stated.
pub fn read_params(inputs: &[Input], model: Option<&str>, session: &Session) -> Result<Vec<Table>> {
    let files = inputs.iter().map(|input| data::read_params(input, model)).collect::<Result<Vec<_>, _>>()?;
    files.iter().find_map(ParameterTable::warning).into_iter().for_each(|warning| session.warn(warning));
    let mut tables = Vec::from_iter(files.into_iter().map(|file| file.table));
    for (table, model) in tables.iter_mut().filter_map(|table| Some((table, model?))) {
        table.add_key("model", model);
        let column = table.require("model")?;
        if let Some(row) = table.rows().find(|row| !row.text(column).eq_ignore_ascii_case(model)) {
            bail!("{}: this row is of the model {:?}; leave out --model", row.origin(), row.text(column));
        }
    }
    Ok(tables)
}

/// Sandbox logs in our layout.
pub fn actions(inputs: &[Input], session: &Session) -> Result<Rows> {
    let tables = inputs.iter().map(data::read_actions).collect::<Result<Vec<_>, _>>()?;
    let all = Table::join(tables.first().context("give a sandbox log")?.origin(), &tables);
    session.note(format_args!("Read {} of a sandbox log", counted(all.rows().len(), "action")));
    Ok(Rows::of_texts(
        all.columns(),
        all.rows().map(|row| (0..all.columns().len()).map(move |at| row.text(at))),
    ))
}

/// The rows of all tables, under each combination of the keys. The last key changes fastest.
pub fn params(tables: &[Table], keys: &[Key], session: &Session) -> Result<Rows> {
    let first = tables.first().context("give a table of parameters")?;
    let first = &Table::join(first.origin(), tables);
    for (index, Key { name, .. }) in keys.iter().enumerate() {
        let is_new = first.column(name).is_none() && keys[..index].iter().all(|key| key.name != *name);
        ensure!(is_new, "--key {name}: there is a column of that name already");
    }
    let rows: Vec<_> = first.rows().collect();
    let combinations = keys.iter().fold(1_usize, |count, key| count.saturating_mul(key.values.len()));
    ensure!(
        keys.is_empty() || combinations == rows.len(),
        "--key gives {}, but there are {} of parameters",
        counted(combinations, "combination"),
        counted(rows.len(), "row")
    );
    let mut table = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        let mut span = combinations;
        let added = keys.iter().map(|key| {
            span /= key.values.len();
            key.values[index / span % key.values.len()].as_str().into()
        });
        let own = (0..first.columns().len()).map(|at| row.key(at));
        table.push(Vec::from_iter(added.chain(own)));
    }
    session.note(format_args!("Read {} of parameters", counted(rows.len(), "row")));
    let ids = first.column("participant").map(|at| data::doubtful_ids(rows.iter().map(|row| row.key(at))));
    ids.into_iter().flatten().for_each(|doubt| session.warn(doubt));
    if rows.len() > 1 && keys.is_empty() && first.column("participant").is_none() {
        let example = "--key participant=1..40 --key fold=1..5";
        session.warn(format_args!("the rows do not say whose they are; add that as in {example}"));
    }
    Ok(Rows::of_texts(keys.iter().map(|key| &key.name).chain(first.columns()), table))
}

pub fn lab_params(tables: &[Table], form: LabForm, session: &Session) -> Result<Vec<Vec<Cell>>> {
    let rows =
        tables.iter().map(|table| data::lab_params(table, form)).collect::<Result<Vec<_>, _>>()?.concat();
    if let left_out @ 1.. = tables.iter().flat_map(Table::rows).count() - rows.len() {
        session.warn(format_args!("left out {} of models other than `main`", counted(left_out, "row")));
    }
    session.note("This form has no keys: its rows stand in the order of the input");
    Ok(rows)
}
