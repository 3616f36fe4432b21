use super::args::PuzzlesArg;
use crate::common::Common;
use crate::output::{OutputArgs, write_table};
use crate::table::{print_line, print_table};
use anyhow::Result;
use data::Cell;
use data::text::counted;
use rayon::prelude::*;
use run::{Fingerprint, Job, Run};
use serde::{Deserialize, Serialize};
use serde_json::json;
use stats::group_by;
use tasks::tiling::ALGORITHM_VERSION;
use tasks::tiling::board::{Puzzle, SIDE, draw};
use tasks::tiling::puzzles::Entry;

pub const PUZZLES_A_JOB: usize = 50;

/// Count the paths and the solutions of your own puzzles
///
/// A path is a sequence of placements that goes on until no piece fits. Writes puzzles.csv.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  planfit tiling count --puzzles mine.csv --out counted")]
pub struct Args {
    #[command(flatten)]
    puzzles: PuzzlesArg,
    #[command(flatten)]
    output: OutputArgs,
}

/// `None` where there are too many to count.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Counts {
    pub paths: Option<u64>,
    pub solutions: Option<u64>,
}

impl Counts {
    pub fn of(puzzle: &Puzzle) -> Self {
        Self { paths: puzzle.count_paths(u64::MAX), solutions: puzzle.count_solutions() }
    }
}

/// One of the jobs that a list of puzzles is cut into.
pub fn job<T>(label: &str, entries: &[Entry], task: T) -> Job<T> {
    let content: Vec<_> = entries.iter().map(|entry| (&entry.name, &entry.puzzle)).collect();
    Job {
        name: format!("{label} from {}", entries[0].name),
        inputs: Fingerprint::of(&content),
        cost: entries.len() as u64,
        task,
    }
}

pub fn run(args: Args, common: &Common) -> Result<()> {
    let entries = args.puzzles.read()?;
    let run = args.output.open(common, "tiling count", &json!({ "algorithm": ALGORITHM_VERSION }))?;
    let jobs: Vec<_> = entries.chunks(PUZZLES_A_JOB).map(|part| job("puzzles", part, part)).collect();
    let results = run.old_stage("count", &jobs, |part, _| {
        Ok(part.par_iter().map(|entry| Counts::of(&entry.puzzle)).collect::<Vec<_>>())
    })?;
    if let Some(counts) = results.into_iter().collect::<Option<Vec<_>>>() {
        report(&run, &entries, &counts.concat(), common)?;
    }
    run.old_finish()
}

/// Writes `puzzles.csv`, and prints a line for each type.
pub fn report(run: &Run, entries: &[Entry], counts: &[Counts], common: &Common) -> Result<()> {
    let row = |(Entry { name, kind, puzzle }, counts): (&Entry, &Counts)| {
        let pieces: Vec<String> = puzzle.pieces.iter().map(ToString::to_string).collect();
        let texts = [name.clone(), kind.clone(), draw(puzzle.walls, '#', [SIDE; 2]), pieces.join(" ")];
        texts.map(Cell::from).into_iter().chain([counts.paths, counts.solutions].map(Cell::from))
    };
    write_table(
        run,
        "puzzles.csv",
        "puzzle,type,board,pieces,n_paths,n_solutions",
        entries.iter().zip(counts).map(row),
    )?;
    let line = |(kind, members): (&str, Vec<(&Entry, &Counts)>)| {
        let mut paths: Vec<u64> =
            members.iter().map(|(_, counts)| counts.paths.unwrap_or(u64::MAX)).collect();
        paths.sort_unstable();
        let median =
            Some(paths[paths.len() / 2]).filter(|&paths| paths < u64::MAX).map(|paths| paths.to_string());
        let with = |test: fn(u64) -> bool| {
            members.iter().filter(|(_, counts)| counts.solutions.is_some_and(test)).count().to_string()
        };
        vec![
            kind.into(),
            members.len().to_string(),
            median.unwrap_or_default(),
            with(|count| count == 0),
            with(|count| count > 1),
        ]
    };
    let lines: Vec<_> = group_by(entries.iter().zip(counts), |(entry, _)| entry.kind.as_str())
        .into_iter()
        .map(line)
        .collect();
    print_table(&["type", "puzzles", "median paths", "no solution", "several solutions"], &lines)?;
    let uncounted =
        counts.iter().filter(|counts| counts.paths.is_none() || counts.solutions.is_none()).count();
    if uncounted > 0 {
        common.warn(format_args!(
            "too many ways to count in {}; those cells are blank",
            counted(uncounted, "puzzle")
        ));
    }
    Ok(print_line(format_args!(
        "{} in {}",
        counted(entries.len(), "puzzle"),
        run.path("puzzles.csv").display()
    ))?)
}
