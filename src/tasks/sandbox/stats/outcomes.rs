//! Who solved their puzzle.

use crate::sandbox::log::Person;
use crate::sandbox::puzzle::{Puzzle, find_puzzle};
use data::{DataError, Table};
use std::collections::HashMap;
use std::path::Path;

/// For each person, the outcome of each attempt, where the file gives one.
pub fn read_outcomes(
    path: &Path,
    column: &str,
    people: &[Person],
    puzzles: &[Puzzle],
) -> Result<Vec<Vec<Option<bool>>>, DataError> {
    let table = Table::read(path)?;
    let (participant, solved) = (table.require("participant")?, table.require(column)?);
    let one_board_each = people.iter().all(|person| person.attempts.len() == 1);
    let board = if one_board_each { table.column("board") } else { Some(table.require("board")?) };
    let mut outcomes = HashMap::new();
    for row in table.rows() {
        let puzzle = board.map(|board| find_puzzle(puzzles, row, board)).transpose()?;
        if outcomes.insert((row.id(participant)?.into_owned(), puzzle), row.flag(solved)?).is_some() {
            return Err(DataError::at(
                row.origin(),
                "this participant has an outcome already; remove one row",
            ));
        }
    }
    let of_person = |person: &Person| {
        let key = |puzzle: usize| (person.id.clone(), board.map(|_| puzzle));
        person.attempts.iter().map(|attempt| outcomes.get(&key(attempt.puzzle)).copied().flatten()).collect()
    };
    Ok(people.iter().map(of_person).collect())
}
