//! Who plays, and against whom.

use anyhow::{Result, bail, ensure};
use data::People;
use data::units::PARTICIPANT;
use infer::parameters::{ParameterRow, Parameters};
use model::Planner;
use stats::group_by;
use std::collections::HashMap;

/// One row of a parameter file.
pub struct Contestant {
    /// Index into [`Parameters::rows`].
    pub row: usize,
    /// The row's `participant`, or else its number. Several rows may share one.
    pub id: String,
    /// Unlike that of any other row.
    pub name: String,
    pub planner: Planner,
}

/// Names from which jobs and random streams derive, such as "participant 7, fold 2".
/// Rows that their labels do not tell apart are counted.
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

/// In the order of the file.
pub struct Roster(pub Vec<Contestant>);

impl Roster {
    pub fn new(parameters: &Parameters) -> Result<Self> {
        let participant = parameters.labels.iter().position(|label| label.eq_ignore_ascii_case(PARTICIPANT));
        let contestant = |(row, name): (usize, String)| {
            let given = participant.map(|at| parameters.rows[row].labels[at].clone());
            let id = given.unwrap_or_else(|| (row + 1).to_string());
            ensure!(!id.is_empty(), "row {} of the parameters has no participant; give it an id", row + 1);
            Ok(Contestant { row, id, name, planner: parameters.planner(row) })
        };
        let contestants = row_names(parameters).into_iter().enumerate().map(contestant);
        Ok(Self(contestants.collect::<Result<_>>()?))
    }

    fn with_id(&self, id: &str) -> Result<Vec<&Contestant>> {
        const SHOWN: usize = 10;
        let found: Vec<&Contestant> = self.0.iter().filter(|contestant| contestant.id == id).collect();
        if found.is_empty() {
            let ids = group_by(&self.0, |contestant| contestant.id.as_str());
            let shown: Vec<String> = ids.iter().take(SHOWN).map(|(id, _)| format!("{id:?}")).collect();
            let more = if ids.len() > SHOWN { " and more" } else { "" };
            bail!("the parameters have no participant {id:?}; they have {}{more}", shown.join(", "));
        }
        Ok(found)
    }

    pub fn retain(&mut self, people: &People) -> Result<()> {
        let rows = |lists: &[String]| -> Result<Vec<usize>> {
            let ids = lists.iter().flat_map(|list| list.split(',')).map(|id| self.with_id(id.trim()));
            Ok(ids.collect::<Result<Vec<_>>>()?.concat().iter().map(|contestant| contestant.row).collect())
        };
        let (wanted, unwanted) = (rows(&people.wanted)?, rows(&people.unwanted)?);
        let is_chosen = |row| (wanted.is_empty() || wanted.contains(&row)) && !unwanted.contains(&row);
        self.0.retain(|contestant| is_chosen(contestant.row));
        ensure!(!self.0.is_empty(), "--exclude leaves no participant");
        Ok(())
    }

    /// Every two rows of different participants.
    pub fn round_robin(&self) -> Result<Vec<[&Contestant; 2]>> {
        let mut pairs = Vec::new();
        for (place, first) in self.0.iter().enumerate() {
            for (gap, second) in self.0[place + 1..].iter().enumerate() {
                // With an odd number of games, this shares the extra first moves evenly.
                pairs.push(if gap % 2 == 0 { [first, second] } else { [second, first] });
            }
        }
        pairs.retain(|[first, second]| first.id != second.id);
        ensure!(!pairs.is_empty(), "--round-robin needs the parameters of at least two participants");
        Ok(pairs)
    }

    /// Each row of one participant against each row of the other.
    pub fn named(&self, named: &[[String; 2]]) -> Result<Vec<[&Contestant; 2]>> {
        let mut pairs = Vec::new();
        for (place, [first, second]) in named.iter().enumerate() {
            let is_new = !named[..place].contains(&named[place]);
            ensure!(is_new, "--pair {first},{second} is given twice; ask for more with --games");
            let seconds = self.with_id(second)?;
            for first in self.with_id(first)? {
                pairs.extend(seconds.iter().map(|&second| [first, second]));
            }
        }
        Ok(pairs)
    }
}
