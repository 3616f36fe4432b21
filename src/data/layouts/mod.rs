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

pub struct Layout {
    pub name: &'static str,
    /// What errors count, if not the file's lines.
    pub counted_in: Option<&'static str>,
    pub recognises: fn(&Sheet) -> bool,
    pub read: fn(&Sheet, &mut Intake) -> Result<(), DataError>,
}

/// The first that recognises a file reads it.
const LAYOUTS: [Layout; 6] = [
    web_json::LAYOUT,
    trial_log::LAYOUT,
    named_columns::LAYOUT,
    psiturk::LAYOUT,
    strings::LAYOUT,
    bitfields::LAYOUT,
];

pub fn recognise(sheet: &Sheet) -> Result<Layout, DataError> {
    LAYOUTS.into_iter().find(|layout| (layout.recognises)(sheet)).ok_or_else(|| {
        let first = sheet.first_full_row().map(|row| row.cells.join(" | ")).unwrap_or_default();
        sheet.error(format!(
            "it is in no layout that planfit knows: it starts with {}, and a trial log has the header \
             `participant,board,move`; `planfit convert --help` lists the other layouts",
            quoted(&first)
        ))
    })
}
