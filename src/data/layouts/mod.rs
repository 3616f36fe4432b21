//! The layouts in which labs keep trials. A new one is a file here and a line in [`LAYOUTS`].

mod bitfields;
mod named_columns;
mod own;
mod psiturk;
mod site_games;
mod strings;
mod trial_log;
mod web_json;

mod columns;
mod lab;
mod web;

use super::error::{DataError, quoted};
use super::intake::Intake;
use super::sheet::Sheet;
use super::{params, sandbox_log};

type Recognises = fn(&Sheet) -> bool;
type Read = fn(&Sheet, &mut Intake) -> Result<(), DataError>;

pub const WEB_TASK: &str = "web task JSON";

/// The first that recognises a file reads it.
const LAYOUTS: [(&str, Recognises, Read); 8] = [
    (WEB_TASK, web_json::recognises, web_json::read),
    ("web experiment events", psiturk::recognises_list, psiturk::read_list),
    ("web site games", site_games::recognises, site_games::read),
    ("planfit trial log", trial_log::recognises, trial_log::read),
    ("lab table with named columns", named_columns::recognises, named_columns::read),
    ("psiTurk events", psiturk::recognises, psiturk::read),
    ("lab table without a header", strings::recognises, strings::read),
    ("lab table without a header", bitfields::recognises, bitfields::read),
];

/// For a file whose columns the user has named.
pub const OWN: (&str, Read) = ("table with the columns named", own::read);

const SANDBOX: &str = "it is a sandbox log, not a trial log; `planfit sandbox stats FILE --boards BOARDS` checks it, \
                       and `planfit sandbox export` makes a trial log of it";
/// The columns of files that other commands read, and what to do with them.
const NO_TRIALS: [(&[&[&str]], &str); 4] = [
    (&[&["board"], &["action"], &["square"]], SANDBOX),
    (sandbox_log::EVENT_COLUMNS, SANDBOX),
    (
        &[&["board"], &["x_cells"]],
        "it holds sandbox puzzles, not trials; give it to `planfit sandbox` as --boards",
    ),
    (
        &[&["puzzle"], &["piece"], &["square"]],
        "it is a tiling log, not a trial log; `planfit tiling` reads it",
    ),
];

/// The layout's name and its reader.
pub fn recognise(sheet: &Sheet) -> Result<(&'static str, Read), DataError> {
    let lacks_moves =
        |columns| sheet.find_header(columns).is_some_and(|row| !row.filled().any(|name| name == "move"));
    if let Some((_, advice)) = NO_TRIALS.into_iter().find(|(columns, _)| lacks_moves(columns)) {
        return Err(sheet.error(advice));
    }
    let layout = LAYOUTS.into_iter().find(|(_, recognises, _)| recognises(sheet));
    layout.map(|(name, _, read)| (name, read)).ok_or_else(|| {
        if params::are_in(sheet) {
            return sheet.error("it seems to hold parameters, not trials; `planfit convert` and --params read those");
        }
        if sheet.find_header(&[&["opponent"], &["result"]]).is_some() || sheet.text().contains("[Result \"") {
            return sheet.error("it seems to hold the results of games, not trials; `planfit elo --results FILE` reads those");
        }
        let first = sheet.first_full_row().map(|row| row.cells.join(" | ")).unwrap_or_default();
        sheet.error(format!(
            "it is in no layout that planfit knows: it starts with {}, and a trial log has the header \
             `participant,board,move`; `planfit convert --help` lists the other layouts, and how to name your own columns",
            quoted(&first)
        ))
    })
}
