//! The puzzles file: `puzzle`, `board`, `pieces`, and optionally `type`.

use crate::tiling::board::{MAX_PIECES, Piece, Puzzle, State, parse_walls};
use data::{DataError, Row, Table, is_missing, quoted};
use run::{Fingerprint, Job};
use std::collections::HashSet;

pub(super) const PUZZLES_PER_JOB: usize = 50;

#[derive(Clone)]
pub struct Entry {
    pub name: String,
    /// Summaries go by it. It may be blank.
    pub kind: String,
    pub puzzle: Puzzle,
}

/// Cuts a list of puzzles into jobs.
pub(super) fn jobs<'a, T: Copy>(label: &str, entries: &'a [Entry], task: T) -> Vec<Job<(T, &'a [Entry])>> {
    let job = |part: &'a [Entry]| Job {
        name: format!("{label} from {}", part[0].name),
        inputs: Fingerprint::of(&Vec::from_iter(part.iter().map(|entry| (&entry.name, &entry.puzzle)))),
        cost: part.len() as u64,
        task: (task, part),
    };
    entries.chunks(PUZZLES_PER_JOB).map(job).collect()
}

pub fn read_puzzles(table: &Table) -> Result<Vec<Entry>, DataError> {
    let (mut entries, mut names) = (Vec::new(), HashSet::new());
    for row in table.rows() {
        let name = row.id(table.require("puzzle")?)?.into_owned();
        if !names.insert(name.clone()) {
            let cause = format!("a second puzzle is called {}; rename one", quoted(&name));
            return Err(DataError::at(row.origin(), cause));
        }
        let kind = table.column("type").map(|at| row.key(at)).filter(|kind| !is_missing(kind));
        let kind = kind.unwrap_or_default().into_owned();
        entries.push(Entry { name, kind, puzzle: read_puzzle(table, row)? });
    }
    Ok(entries)
}

fn read_puzzle(table: &Table, row: Row) -> Result<Puzzle, DataError> {
    let fault = |cause: String| DataError::at(row.origin(), cause);
    let walls = parse_walls(row.text(table.require("board")?))
        .map_err(|cause| fault(format!("the board: {cause}")))?;
    let piece = |(number, picture): (usize, &str)| {
        Piece::parse(picture).map_err(|cause| fault(format!("piece {number}: {cause}")))
    };
    let pictures = row.text(table.require("pieces")?).split_whitespace();
    let puzzle = Puzzle { walls, pieces: (1..).zip(pictures).map(piece).collect::<Result<_, _>>()? };
    let count = puzzle.pieces.len();
    if !(1..=MAX_PIECES).contains(&count) {
        return Err(fault(format!("it has {count} pieces; give 1 to {MAX_PIECES}, with spaces between")));
    }
    if puzzle.placements(State::default()).is_empty() {
        return Err(fault("no piece fits; on the board, `#` is a wall and `.` a free square".into()));
    }
    Ok(puzzle)
}
