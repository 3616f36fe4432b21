//! Tells logs from the other files that users have.

use super::decode::peek;
use super::error::Origin;
use super::sheet::Sheet;
use super::{layouts, params, sandbox_log};
use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    Trials,
    Parameters,
    /// As the sandbox's web task saves them.
    SandboxEvents,
}

impl Content {
    /// What cannot be told counts as trials, whose reader then says what is wrong.
    pub fn of(path: &Path) -> Self {
        const LARGEST: usize = 10_000_000;
        if super::loan::is_dir(path) {
            return if params::are_in_folder(path) { Self::Parameters } else { Self::Trials };
        }
        match peek(path, LARGEST).and_then(|bytes| Sheet::parse(bytes, &Origin::file(path)).ok()) {
            Some(sheet) if sheet.find_header(sandbox_log::EVENT_COLUMNS).is_some() => Self::SandboxEvents,
            Some(sheet) if layouts::recognise(&sheet).is_err() && params::are_in(&sheet) => Self::Parameters,
            _ => Self::Trials,
        }
    }
}
