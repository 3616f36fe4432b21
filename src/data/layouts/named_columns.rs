//! The lab's tables with a header, among them the paper's public `raw_data.csv`.

use super::columns::find_header;
use super::{Layout, lab};
use crate::error::DataError;
use crate::intake::{Intake, MoveFrom};
use crate::records::Record;
use crate::sheet::{Header, Sheet};

pub const LAYOUT: Layout = Layout {
    name: "lab table with named columns",
    counted_in: None,
    recognises: |sheet| header_row(sheet).is_some(),
    read,
};

fn header_row(sheet: &Sheet) -> Option<Record<'_>> {
    find_header(sheet, &[lab::BLACK, lab::WHITE])
}

fn read(sheet: &Sheet, intake: &mut Intake) -> Result<(), DataError> {
    let row = header_row(sheet).ok_or_else(|| sheet.error("it has no columns `black` and `white`"))?;
    let mut header = Header::new(sheet, &row)?;
    for (theirs, ours) in [("session_number", "session"), ("time_limit", "time_limit")] {
        if let Some(at) = header.find(&[ours, theirs]) {
            header.names[at] = ours.to_owned();
        }
    }
    lab::read(sheet, &header, MoveFrom::Right, intake)
}
