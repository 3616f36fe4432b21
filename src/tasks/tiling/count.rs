//! Sets of puzzles, generated or given, with their numbers of paths and solutions.

use super::ALGORITHM_VERSION;
use super::board::{Generator, Kind, Puzzle, SIDE, draw};
use super::puzzles::{Entry, PUZZLES_PER_JOB, jobs};
use crate::{Ended, all_of};
use data::{Choice, Frame, frame::OrBlank, text::counted};
use rayon::prelude::*;
use run::{Fingerprint, Job, Run, Session, proceed};
use serde::{Deserialize, Serialize};
use serde_json::json;

data::columns! {
    /// A count is blank where there are too many to count.
    pub struct CountedPuzzle {
        puzzle: String, r#type: String, board: String, pieces: String, n_paths: OrBlank<u64>,
        n_solutions: OrBlank<u64>,
    }
}

data::tables! {
    pub struct Generated { puzzles: Frame<CountedPuzzle> }
    pub struct Counted { puzzles: Frame<CountedPuzzle> }
}

pub struct Options {
    pub generator: Generator,
    /// If empty, all.
    pub kinds: Vec<Kind>,
    /// How many of each kind, unless it is restricted and `restricted` is given.
    pub puzzles: u32,
    pub restricted: Option<u32>,
}

#[derive(Serialize, Deserialize)]
struct Counts {
    paths: Option<u64>,
    solutions: Option<u64>,
}

impl Counts {
    fn of(puzzle: &Puzzle) -> Self {
        Self { paths: puzzle.count_paths(u64::MAX), solutions: puzzle.count_solutions() }
    }

    fn row(self, name: String, kind: &str, puzzle: &Puzzle) -> CountedPuzzle {
        let board = draw(puzzle.walls, '#', [SIDE; 2]);
        let pieces = Vec::from_iter(puzzle.pieces.iter().map(ToString::to_string)).join(" ");
        let [n_paths, n_solutions] = [self.paths, self.solutions].map(OrBlank);
        CountedPuzzle { puzzle: name, r#type: kind.into(), board, pieces, n_paths, n_solutions }
    }
}

pub fn generate(options: &Options, session: &Session) -> Ended<Generated> {
    let Options { generator, kinds, puzzles, restricted } = options;
    let (mut jobs, mut wanted) = (Vec::new(), Vec::new());
    for &(kind, ..) in Kind::ALL.iter().filter(|(kind, ..)| kinds.is_empty() || kinds.contains(kind)) {
        let count = restricted.filter(|_| !Kind::UNRESTRICTED.contains(&kind)).unwrap_or(*puzzles);
        wanted.push((kind, count));
        jobs.extend(Vec::from_iter(1..=count).chunks(PUZZLES_PER_JOB).map(|numbers| Job {
            name: format!("{} puzzles from {}", kind.name(), numbers[0]),
            inputs: Fingerprint::of(numbers),
            cost: numbers.len() as u64,
            task: (kind, numbers.to_vec()),
        }));
    }
    let settings = json!({ "algorithm": ALGORITHM_VERSION, "generator": generator, "puzzles": wanted });
    let run = Run::open(session, "tiling generate", &settings)?;
    let results = proceed!(run.stage("generate", &jobs, |(kind, numbers), _| {
        let puzzle = |&at: &u32| generator.puzzle(*kind, session.seed().named("puzzles").nth(at.into()));
        Ok(numbers.par_iter().map(puzzle).map(|puzzle| (Counts::of(&puzzle), puzzle)).collect::<Vec<_>>())
    }));
    let mut rows = Vec::new();
    for (Job { task: (kind, numbers), .. }, made) in jobs.iter().zip(results) {
        for (number, (counts, puzzle)) in numbers.iter().zip(made.unwrap_or_default()) {
            rows.push(counts.row(format!("{}-{number}", kind.name()), kind.name(), &puzzle));
        }
    }
    run.finish(Generated { puzzles: checked(rows.into_iter().collect(), session) })
}

pub fn count(entries: &[Entry], session: &Session) -> Ended<Counted> {
    let run = Run::open(session, "tiling count", &json!({ "algorithm": ALGORITHM_VERSION }))?;
    let counts = all_of!(run.stage("count", &jobs("puzzles", entries, ()), |((), part), _| {
        Ok(part.par_iter().map(|entry| Counts::of(&entry.puzzle)).collect::<Vec<_>>())
    }));
    let row = |(counts, entry): (Counts, &Entry)| counts.row(entry.name.clone(), &entry.kind, &entry.puzzle);
    let puzzles = checked(counts.into_iter().flatten().zip(entries).map(row).collect(), session);
    run.finish(Counted { puzzles })
}

fn checked(puzzles: Frame<CountedPuzzle>, session: &Session) -> Frame<CountedPuzzle> {
    let blank = puzzles.iter().filter(|row| row.n_paths.0.is_none() || row.n_solutions.0.is_none()).count();
    if blank > 0 {
        session
            .warn(format!("too many ways to count in {}; those cells are blank", counted(blank, "puzzle")));
    }
    puzzles
}
