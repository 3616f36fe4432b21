//! Picks the one row of parameters that is to play, or to be explained.

use analysis::selfplay::row_names;
use anyhow::{Context, Result, bail, ensure};
use data::text::printable;
use game::Rules;
use infer::parameters::Parameters;
use model::Planner;

const SHOWN: usize = 5;

pub struct ModelPlayer {
    /// Such as "model main, participant 3".
    pub name: String,
    pub planner: Planner,
    /// Its model is known to suit them.
    pub(crate) rules: Rules,
}

impl ModelPlayer {
    /// Each condition is a key column and its value.
    pub fn pick(parameters: &Parameters, conditions: &[(String, String)], rules: Rules) -> Result<Self> {
        parameters.check_board(rules)?;
        let names: Vec<String> = row_names(parameters).iter().map(|name| printable(name)).collect();
        let listed = |rows: &[usize]| {
            let more = if rows.len() > SHOWN { "; and more" } else { "" };
            rows.iter().take(SHOWN).map(|&row| names[row].as_str()).collect::<Vec<_>>().join("; ") + more
        };
        let mut rows: Vec<usize> = (0..parameters.rows.len()).collect();
        for (column, value) in conditions {
            let at = parameters.labels.iter().position(|label| label.eq_ignore_ascii_case(column));
            let at = at.with_context(|| format!("the parameters have no key column {column:?}"))?;
            let before = listed(&rows);
            rows.retain(|&row| parameters.rows[row].labels[at] == *value);
            ensure!(!rows.is_empty(), "no row of the parameters has {column} {value:?}; there are: {before}");
        }
        let [row] = rows[..] else {
            let (count, names) = (rows.len(), listed(&rows));
            bail!("{count} rows of the parameters apply; pick one with --participant or --where: {names}");
        };
        let whose = if parameters.labels.is_empty() { String::new() } else { format!(", {}", names[row]) };
        let name = format!("model {}{whose}", parameters.model.name);
        Ok(Self { name, planner: parameters.planner(row), rules })
    }
}
