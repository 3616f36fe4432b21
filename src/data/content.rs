//! Tells logs from the other files that users have.

use super::input::Input;
use super::{layouts, params, sandbox_log};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    Trials,
    Parameters,
    /// As the sandbox's web task saves them.
    SandboxEvents,
}

impl Content {
    /// What cannot be told counts as trials, whose reader then says what is wrong. A pipe must have been
    /// made [`Input::rereadable`].
    pub fn of(input: &Input) -> Self {
        const LARGEST: u64 = 10_000_000;
        if input.has_parts() {
            return if params::are_in_folder(input) { Self::Parameters } else { Self::Trials };
        }
        let is_large = match input {
            Input::Path(path) => path.metadata().is_ok_and(|file| file.len() > LARGEST),
            Input::Bytes { bytes, .. } => bytes.len() as u64 > LARGEST,
            _ => false,
        };
        match (!is_large).then(|| input.sheet().ok()).flatten() {
            Some(sheet) if sheet.find_header(sandbox_log::EVENT_COLUMNS).is_some() => Self::SandboxEvents,
            Some(sheet) if layouts::recognise(&sheet).is_err() && params::are_in(&sheet) => Self::Parameters,
            _ => Self::Trials,
        }
    }
}
