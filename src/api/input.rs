//! What comes before a use case: choosing trials, and finding tables.

use anyhow::{Result, ensure};
use data::text::counted;
use data::{Cell, Input, Loaded, People, Rows, Table, TrialLog};
use run::Session;
use stats::group_by;

/// Says what was recognised in the input of this `name`, and filters. The log has at least one trial.
pub fn chosen_trials(loaded: Loaded, name: &str, people: &People, session: &Session) -> Result<TrialLog> {
    let log = chosen_players(loaded, name, people, session)?;
    data::computer_players(&log).into_iter().for_each(|warning| session.warn(warning));
    Ok(log)
}

/// The same, where computers belong among the players.
pub fn chosen_players(loaded: Loaded, name: &str, people: &People, session: &Session) -> Result<TrialLog> {
    let Loaded { mut log, recognised, warnings } = loaded;
    warnings.iter().for_each(|warning| session.warn(warning));
    ensure!(!log.trials().is_empty(), "{name}: there is no valid trial");
    let count = log.column("participant").map(|column| log.distinct(column).len());
    let whose = count.map(|count| format!(" of {}", counted(count, "participant"))).unwrap_or_default();
    session.note(format!("Read {}{whose} from {name}: {recognised}", counted(log.trials().len(), "trial")));
    people.filter(&mut log)?;
    Ok(log)
}

/// The inputs of [`crate::trend`]. In any table that has the column `ids`, that names the participants.
pub fn read_measures(inputs: &[Input], ids: Option<&str>) -> Result<Vec<Vec<Table>>> {
    let mut inputs = inputs.iter().map(tables_of).collect::<Result<Vec<_>>>()?;
    if let Some(ids) = ids {
        let mut tables = inputs.iter_mut().flatten().filter(|table| table.column(ids).is_some()).peekable();
        ensure!(tables.peek().is_some(), "--id-column: no input has a column `{ids}`");
        tables.try_for_each(|table| table.take_ids_from(ids))?;
    }
    Ok(inputs)
}

/// A table, or the tables of a run.
fn tables_of(input: &Input) -> Result<Vec<Table>> {
    const FILES: [&str; 3] = ["metrics.csv", "params.csv", "ratings.csv"];
    run::Manifest::require_finished(input)?;
    if !input.has_parts() {
        let table = Table::read(input)?;
        let wide = widened(&table)?;
        return Ok([table].into_iter().chain(wide).collect());
    }
    let files: Vec<_> = FILES.iter().filter_map(|name| input.find(name)).collect();
    ensure!(!files.is_empty(), "{input} holds none of {}; name one of its tables", FILES.join(", "));
    files.iter().map(|file| Ok(Table::read(file)?)).collect()
}

/// The `units.csv` of `simulate` has a row for each measure. This gives each a column.
fn widened(table: &Table) -> Result<Option<Table>> {
    let own = ["measure", "n_trials", "value"].map(|name| table.column(name));
    let [Some(measure), Some(_), Some(value)] = own else { return Ok(None) };
    let keys = Vec::from_iter((0..table.columns().len()).filter(|&at| !own.contains(&Some(at))));
    let names = group_by(table.rows(), |row| row.text(measure)).into_iter().map(|(name, _)| name);
    let (names, mut rows) = (Vec::from_iter(names), Vec::new());
    for (mut cells, unit) in group_by(table.rows(), |row| Vec::from_iter(keys.iter().map(|&at| row.key(at))))
    {
        for name in &names {
            let found = unit.iter().find(|row| row.text(measure) == *name).map(|row| row.number(value));
            cells.push(Cell::from(found.transpose()?.flatten()).to_string().into());
        }
        rows.push(cells);
    }
    let header = Vec::from_iter(keys.iter().map(|&at| table.columns()[at].as_str()).chain(names));
    Ok(Some(table.reshaped(&Rows::of_texts(header, rows))?))
}
