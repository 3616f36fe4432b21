//! A log of placements: `participant`, `puzzle`, `piece`, `square`, and optionally `attempt` and `step`.

use super::puzzles::Entry;
use crate::tiling::board::{BOARD, Placement, Puzzle, State};
use data::{DataError, Row, Table, is_missing, quoted};
use stats::group_by;
use std::collections::HashMap;

/// One person's go at one puzzle. It may end while a piece still fits.
pub struct Attempt {
    pub participant: String,
    /// Index into the puzzles.
    pub puzzle: usize,
    pub placements: Vec<Placement>,
}

pub fn read_attempts(table: &Table, entries: &[Entry]) -> Result<Vec<Attempt>, DataError> {
    let [participant, puzzle, piece, square] =
        ["participant", "puzzle", "piece", "square"].map(|name| table.require(name));
    let [participant, puzzle, piece, square] = [participant?, puzzle?, piece?, square?];
    let places: HashMap<&str, usize> = entries.iter().map(|entry| entry.name.as_str()).zip(0..).collect();
    let (attempt, step) = (table.column("attempt"), table.column("step"));
    let mut keyed = Vec::new();
    for row in table.rows() {
        let name = row.id(puzzle)?;
        let index = *places.get(&*name).ok_or_else(|| {
            let advice = "add it, or correct the name";
            DataError::at(row.origin(), format!("the puzzles file has no puzzle {}; {advice}", quoted(&name)))
        })?;
        keyed.push(((row.id(participant)?, index, attempt.map(|at| row.id(at)).transpose()?), row));
    }
    let mut attempts = Vec::new();
    for ((participant, puzzle, _), rows) in group_by(keyed, |(key, _)| key.clone()) {
        let rows: Vec<Row> = rows.into_iter().map(|(_, row)| row).collect();
        let mut placements = Vec::new();
        if !matches!(rows[..], [only] if is_missing(only.text(piece)) && is_missing(only.text(square))) {
            for row in in_order(rows, step)? {
                let state = State::of(&placements);
                placements.push(read_placement(row, [piece, square], &entries[puzzle].puzzle, state)?);
            }
        }
        attempts.push(Attempt { participant: participant.into_owned(), puzzle, placements });
    }
    Ok(attempts)
}

const REPEATED: &str = "if the person tried this puzzle again, tell the tries apart in a column `attempt`";

fn in_order(rows: Vec<Row>, step: Option<usize>) -> Result<Vec<Row>, DataError> {
    let Some(step) = step else { return Ok(rows) };
    let mut numbered = Vec::new();
    for row in rows {
        let missing = || DataError::at(row.origin(), "step is missing; fill it in, or remove the column");
        numbered.push((row.whole(step)?.ok_or_else(missing)?, row));
    }
    numbered.sort_by_key(|&(step, _)| step);
    let first = numbered[0].0.min(1);
    if let Some((wanted, (step, row))) = (first..).zip(&numbered).find(|(wanted, (step, _))| wanted != step) {
        let advice = if *step < wanted { REPEATED } else { "a placement is missing before it" };
        let cause = format!("this is step {step}, where {wanted} is due; {advice}");
        return Err(DataError::at(row.origin(), cause));
    }
    Ok(numbered.into_iter().map(|(_, row)| row).collect())
}

fn read_placement(row: Row, at: [usize; 2], puzzle: &Puzzle, state: State) -> Result<Placement, DataError> {
    let [piece, square] = at;
    let fault = |cause: String| DataError::at(row.origin(), cause);
    let count = puzzle.pieces.len();
    let number = row.whole(piece)?.filter(|number| (1..=count).contains(number));
    let number = number
        .ok_or_else(|| fault(format!("piece must be 1 to {count}: its place among the puzzle's pieces")))?;
    if state.has_used(number - 1) {
        return Err(fault(format!("piece {number} is already on the board; {REPEATED}")));
    }
    let (name, shape) = (row.text(square), puzzle.pieces[number - 1]);
    let first = BOARD.parse_square(name).map_err(|error| fault(error.to_string()))?;
    let squares = shape.starting_at(first).filter(|&place| puzzle.free_squares(state).contains_all(place));
    squares.map(|squares| Placement { piece: number - 1, squares }).ok_or_else(|| {
        fault(format!(
            "piece {number} ({shape}) does not fit at {name}; give the square under the leftmost `x` of its top \
             row, with rows counted from the bottom"
        ))
    })
}
