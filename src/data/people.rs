//! Chooses participants by their ids.

use crate::TrialLog;
use crate::ids::composed;
use crate::text::printable;
use anyhow::{Context, Result, bail, ensure};
use std::collections::HashSet;

/// Each entry is an id or a range of numbers, or several with commas between. The default is everyone.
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

/// The flags that leave out these of the `known` people, as a shell takes them.
pub fn exclusion(ids: &[&str], known: &[&str]) -> String {
    let numbers: Option<Vec<u64>> = ids.iter().map(|id| id.parse().ok()).collect();
    let range = numbers.and_then(|all| Some(format!("{}..{}", all.iter().min()?, all.iter().max()?)));
    let is_exact = |range: &String| {
        ids.len() > 1 && known.iter().filter(|id| is_in_range(id, range)).count() == ids.len()
    };
    // An id that holds a comma needs a flag of its own.
    let (alone, together): (Vec<&str>, Vec<&str>) = ids.iter().partition(|id| id.contains(','));
    let list = range.filter(is_exact).unwrap_or_else(|| together.join(","));
    let flag = |list: &str| {
        let between = if list.starts_with('-') { '=' } else { ' ' };
        match list.chars().all(|mark| mark.is_alphanumeric() || "-_.,:/".contains(mark)) {
            true => format!("--exclude{between}{list}"),
            false => format!("--exclude{between}'{}'", printable(list).replace('\'', r"'\''")),
        }
    };
    Vec::from_iter([&*list].into_iter().chain(alone).filter(|list| !list.is_empty()).map(flag)).join(" ")
}

fn known_ids<'a>(flag: &str, lists: &[String], known: &[&'a str]) -> Result<HashSet<&'a str>> {
    const SHOWN: usize = 10;
    let mut ids = HashSet::new();
    for list in lists.iter().map(|list| composed(list)) {
        // An id may itself hold a comma.
        let entries =
            if known.contains(&&*list) { vec![&*list] } else { list.split(',').map(str::trim).collect() };
        for entry in entries {
            let mut meant = known.iter().filter(|&&id| id == entry || is_in_range(id, entry)).peekable();
            if meant.peek().is_none() {
                let shown: Vec<String> = known.iter().take(SHOWN).map(|id| format!("{id:?}")).collect();
                let more = known.len().saturating_sub(SHOWN);
                let more = if more > 0 { format!(" and {more} more") } else { String::new() };
                bail!("{flag}: the log has no participant {entry:?}; it has {}{more}", shown.join(", "));
            }
            ids.extend(meant);
        }
    }
    Ok(ids)
}

/// Such as `1000..1029`, with both its ends.
fn is_in_range(id: &str, range: &str) -> bool {
    let numbers = range.split_once("..").map(|(first, last)| [first, id, last].map(str::parse::<u64>));
    matches!(numbers, Some([Ok(first), Ok(id), Ok(last)]) if (first..=last).contains(&id))
}
