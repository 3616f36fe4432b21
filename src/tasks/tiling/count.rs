//! Sets of puzzles, generated or given, with their numbers of paths and solutions.

use super::ALGORITHM_VERSION;
use super::board::{Generator, Kind, Puzzle, SIDE, draw};
use super::puzzles::{Entry, PUZZLES_PER_JOB, jobs};
use anyhow::Result;
use data::frame::OrBlank;
use data::text::counted;
use data::{Choice, Frame};
use rayon::prelude::*;
use run::{Fingerprint, Finished, Job, Outcome, Run, Session, proceed};
use serde::{Deserialize, Serialize};
use serde_json::json;

data::columns! {
    /// A count is blank where there are too many to count.
    pub struct CountedPuzzle {
        puzzle: String, r#type: String, board: String, pieces: String, n_paths: OrBlank<u64>,
        n_solutions: OrBlank<u64>,
    }
    pub struct TypeSummary {
        r#type: String, n_puzzles: usize, median_paths: OrBlank<u64>, n_unsolvable: usize, n_ambiguous: usize,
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
        CountedPuzzle {
            puzzle: name,
            r#type: kind.into(),
            board: draw(puzzle.walls, '#', [SIDE; 2]),
            pieces: Vec::from_iter(puzzle.pieces.iter().map(ToString::to_string)).join(" "),
            n_paths: OrBlank(self.paths),
            n_solutions: OrBlank(self.solutions),
        }
    }
}

pub fn generate(options: &Options, session: &Session) -> Result<Outcome<Finished<Generated>>> {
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
        let puzzle =
            |&number: &u32| generator.puzzle(*kind, session.seed().named("puzzles").nth(number.into()));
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

pub fn count(entries: &[Entry], session: &Session) -> Result<Outcome<Finished<Counted>>> {
    let run = Run::open(session, "tiling count", &json!({ "algorithm": ALGORITHM_VERSION }))?;
    let results = proceed!(run.stage("count", &jobs("puzzles", entries, ()), |((), part), _| {
        Ok(part.par_iter().map(|entry| Counts::of(&entry.puzzle)).collect::<Vec<_>>())
    }));
    let counts = results.into_iter().collect::<Option<Vec<_>>>().ok_or_else(|| run.give_up())?;
    let row = |(counts, entry): (Counts, &Entry)| counts.row(entry.name.clone(), &entry.kind, &entry.puzzle);
    run.finish(Counted {
        puzzles: checked(counts.into_iter().flatten().zip(entries).map(row).collect(), session),
    })
}

fn checked(puzzles: Frame<CountedPuzzle>, session: &Session) -> Frame<CountedPuzzle> {
    let blank = puzzles.iter().filter(|row| row.n_paths.0.is_none() || row.n_solutions.0.is_none()).count();
    if blank > 0 {
        session
            .warn(format!("too many ways to count in {}; those cells are blank", counted(blank, "puzzle")));
    }
    puzzles
}

pub fn by_type(puzzles: &Frame<CountedPuzzle>) -> Frame<TypeSummary> {
    let summaries = puzzles.groups(|row| &row.r#type).into_iter().map(|(kind, rows)| {
        let mut paths: Vec<_> = rows.iter().map(|row| row.n_paths).collect();
        paths.sort_unstable_by_key(|paths| paths.0.unwrap_or(u64::MAX));
        let solutions = || rows.iter().filter_map(|row| row.n_solutions.0);
        TypeSummary {
            r#type: kind.clone(),
            n_puzzles: rows.len(),
            median_paths: paths[paths.len() / 2],
            n_unsolvable: solutions().filter(|&count| count == 0).count(),
            n_ambiguous: solutions().filter(|&count| count > 1).count(),
        }
    });
    summaries.collect()
}
