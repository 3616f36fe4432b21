//! The lab's tables with a header, among them the paper's public `raw_data.csv`.

use super::lab;
use crate::error::DataError;
use crate::intake::Intake;
use crate::options::MoveFrom;
use crate::sheet::{Header, Sheet};

const REQUIRED: &[&[&str]] = &[lab::BLACK, lab::WHITE];

pub fn recognises(sheet: &Sheet) -> bool {
    sheet.find_header(REQUIRED).is_some()
}

pub fn read(sheet: &Sheet, intake: &mut Intake) -> Result<(), DataError> {
    let row =
        sheet.find_header(REQUIRED).ok_or_else(|| sheet.error("it has no columns `black` and `white`"))?;
    let mut header = Header::new(sheet, &row)?;
    for (theirs, ours) in [("session_number", "session"), ("time_limit", "time_limit")] {
        if let Some(at) = header.find(&[ours, theirs]) {
            header.names[at] = ours.to_owned();
        }
    }
    // The paper's release counts from the right, and the older tables with `response` from the left.
    let usual = if header.find(&["move", "response"]).is_some_and(|at| Some(at) == header.find(&["response"]))
    {
        MoveFrom::Left
    } else {
        MoveFrom::Right
    };
    lab::read(sheet, &header, usual, intake)
}
