//! The words of the page.

use super::fields::{Fields, text};
use anyhow::{Context, Result};
use data::text::listed;
use serde::Serialize;
use std::collections::BTreeMap;

#[derive(Serialize)]
pub struct Wording(BTreeMap<String, String>);

impl Wording {
    pub fn read(own: Fields, built_in: Fields) -> Result<Self> {
        let usual = built_in.table("text")?.context("the built-in settings have no text")?;
        let own = own.table("text")?.unwrap_or(usual);
        own.allow("[text]", &Vec::from_iter(usual.keys()))?;
        let entry = |key: &str| {
            let usual = usual.require(key, text)?;
            let Some(given) = own.get(key, text)? else { return Ok((key.to_owned(), usual)) };
            let known = Vec::from_iter(blanks(&usual));
            if let Some(unknown) = blanks(&given).find(|blank| !known.contains(blank)) {
                let advice =
                    if known.is_empty() { "nothing".into() } else { format!("only {}", listed(&known)) };
                return Err(
                    own.error(key, format!("`{key}` has {unknown}, but the page fills in {advice} there"))
                );
            }
            Ok((key.to_owned(), given))
        };
        usual.keys().map(entry).collect::<Result<_>>().map(Self)
    }

    pub fn get(&self, key: &str) -> Option<String> {
        self.0.get(key).cloned()
    }
}

/// Such as `{seconds}`.
fn blanks(text: &str) -> impl Iterator<Item = &str> {
    text.match_indices('{').filter_map(|(start, _)| Some(&text[start..=start + text[start..].find('}')?]))
}
