//! What comes before a use case: choosing trials, and finding tables.

use anyhow::{Result, ensure};
use data::text::counted;
use data::{Loaded, People, Table, TrialLog, loan};
use run::Session;
use std::path::Path;

/// Says what was recognised in the input of this `name`, and filters. The log has at least one trial.
pub fn chosen_trials(loaded: Loaded, name: &str, people: &People, session: &Session) -> Result<TrialLog> {
    let Loaded { mut log, recognised, warnings } = loaded;
    warnings.iter().for_each(|warning| session.warn(warning));
    ensure!(!log.trials().is_empty(), "{name}: there is no valid trial");
    let count = log.column("participant").map(|column| log.distinct(column).len());
    let whose = count.map(|count| format!(" of {}", counted(count, "participant"))).unwrap_or_default();
    session.note(format!("Read {}{whose} from {name}: {recognised}", counted(log.trials().len(), "trial")));
    people.filter(&mut log)?;
    data::computer_players(&log).into_iter().for_each(|warning| session.warn(warning));
    Ok(log)
}

/// One input of [`crate::trend`]: a file, or the tables of a run's folder.
pub fn read_measures(path: &Path) -> Result<Vec<Table>> {
    const FILES: [&str; 3] = ["metrics.csv", "params.csv", "ratings.csv"];
    if !loan::is_dir(path) {
        return Ok(vec![Table::read(path)?]);
    }
    let files: Vec<_> = FILES.iter().map(|name| path.join(name)).filter(|file| loan::is_file(file)).collect();
    ensure!(!files.is_empty(), "{} holds none of {}", path.display(), FILES.join(", "));
    files.iter().map(|file| Ok(Table::read(file)?)).collect()
}
