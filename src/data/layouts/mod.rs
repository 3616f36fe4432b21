//! The layouts in which labs keep trials. A new one is a file here and a line in [`LAYOUTS`].

mod bitfields;
mod named_columns;
mod psiturk;
mod strings;
mod trial_log;
mod web_json;

mod columns;
mod lab;

use super::error::{DataError, quoted};
use super::intake::Intake;
use super::sheet::Sheet;

type Recognises = fn(&Sheet) -> bool;
type Read = fn(&Sheet, &mut Intake) -> Result<(), DataError>;

/// The first that recognises a file reads it.
const LAYOUTS: [(&str, Recognises, Read); 6] = [
    ("web task JSON", web_json::recognises, web_json::read),
    ("planfit trial log", trial_log::recognises, trial_log::read),
    ("lab table with named columns", named_columns::recognises, named_columns::read),
    ("psiTurk events", psiturk::recognises, psiturk::read),
    ("lab table without a header", strings::recognises, strings::read),
    ("lab table without a header", bitfields::recognises, bitfields::read),
];

/// The layout's name and its reader.
pub fn recognise(sheet: &Sheet) -> Result<(&'static str, Read), DataError> {
    let layout = LAYOUTS.into_iter().find(|(_, recognises, _)| recognises(sheet));
    layout.map(|(name, _, read)| (name, read)).ok_or_else(|| {
        let first = sheet.first_full_row().map(|row| row.cells.join(" | ")).unwrap_or_default();
        sheet.error(format!(
            "it is in no layout that planfit knows: it starts with {}, and a trial log has the header \
             `participant,board,move`; `planfit convert --help` lists the other layouts",
            quoted(&first)
        ))
    })
}
