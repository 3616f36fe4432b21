//! Chooses participants by their ids.

use crate::TrialLog;
use anyhow::{Context, Result, bail, ensure};
use std::collections::HashSet;

/// Each entry is an id, or several with commas between. The default is everyone.
#[derive(Clone, Debug, Default)]
pub struct People {
    pub wanted: Vec<String>,
    pub unwanted: Vec<String>,
}

impl People {
    /// At least one of the `known` ids.
    pub fn choose(&self, known: &[&str]) -> Result<HashSet<String>> {
        let wanted = known_ids("--participant", &self.wanted, known)?;
        let unwanted = known_ids("--exclude", &self.unwanted, known)?;
        let chosen =
            known.iter().filter(|&id| (wanted.is_empty() || wanted.contains(id)) && !unwanted.contains(id));
        let chosen: HashSet<String> = chosen.map(|&id| id.into()).collect();
        ensure!(!chosen.is_empty(), "--exclude leaves no participant");
        Ok(chosen)
    }

    pub fn are_all(&self) -> bool {
        self.wanted.is_empty() && self.unwanted.is_empty()
    }

    pub fn filter(&self, log: &mut TrialLog) -> Result<()> {
        if self.are_all() {
            return Ok(());
        }
        let column = log.column("participant").context("the log has no column `participant` to choose by")?;
        let chosen = self.choose(&log.distinct(column))?;
        log.retain(column, |id| chosen.contains(id));
        Ok(())
    }
}

fn known_ids<'a>(flag: &str, lists: &'a [String], known: &[&str]) -> Result<HashSet<&'a str>> {
    const SHOWN: usize = 10;
    // An id may itself hold a comma.
    let split = |list: &'a String| match known.contains(&list.as_str()) {
        true => vec![list.as_str()],
        false => list.split(',').map(str::trim).collect(),
    };
    let ids: Vec<&str> = lists.iter().flat_map(split).collect();
    if let Some(unknown) = ids.iter().find(|id| !known.contains(id)) {
        let shown: Vec<String> = known.iter().take(SHOWN).map(|id| format!("{id:?}")).collect();
        let more =
            if known.len() > SHOWN { format!(" and {} more", known.len() - SHOWN) } else { String::new() };
        bail!("{flag}: the log has no participant {unknown:?}; it has {}{more}", shown.join(", "));
    }
    Ok(ids.into_iter().collect())
}
