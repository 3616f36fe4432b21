use super::args::GeneratorArg;
use super::count::{Counts, PUZZLES_A_JOB, report};
use crate::common::Common;
use crate::common::choice;
use crate::output::OutputArgs;
use crate::table::name_of;
use anyhow::Result;
use data::Choice;
use rayon::prelude::*;
use run::{Fingerprint, Job};
use serde_json::json;
use tasks::tiling::ALGORITHM_VERSION;
use tasks::tiling::board::{Kind, Puzzle};
use tasks::tiling::puzzles::Entry;

/// Make random puzzles of the paper's five types
///
/// Writes puzzles.csv, with each puzzle's exact number of paths and solutions.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  planfit tiling generate --puzzles 20 --out set
  planfit tiling generate --type single,multi --puzzles 1000 --out large")]
pub struct Args {
    /// How many of each unrestricted type
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    puzzles: u32,
    /// How many of each restricted type, which are slower to find [default: as --puzzles]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=100_000))]
    restricted: Option<u32>,
    /// The types [default: all]
    #[arg(long = "type", value_name = "A,B", value_delimiter = ',', value_parser = choice::<Kind>())]
    kinds: Vec<Kind>,
    #[command(flatten)]
    generator: GeneratorArg,
    #[command(flatten)]
    output: OutputArgs,
}

pub fn run(args: Args, common: &Common) -> Result<()> {
    let generator = args.generator.generator();
    let (mut jobs, mut wanted) = (Vec::new(), Vec::new());
    for &kind in Kind::ALL
        .iter()
        .map(|(kind, ..)| kind)
        .filter(|kind| args.kinds.is_empty() || args.kinds.contains(kind))
    {
        let count = args.restricted.filter(|_| !Kind::UNRESTRICTED.contains(&kind)).unwrap_or(args.puzzles);
        wanted.push((kind, count));
        for numbers in Vec::from_iter(1..=count).chunks(PUZZLES_A_JOB) {
            let name = format!("{} puzzles from {}", name_of(kind), numbers[0]);
            jobs.push(Job {
                name,
                inputs: Fingerprint::of(numbers),
                cost: numbers.len() as u64,
                task: (kind, numbers.to_vec()),
            });
        }
    }
    let settings = json!({ "algorithm": ALGORITHM_VERSION, "generator": generator, "puzzles": wanted });
    let run = args.output.open(common, "tiling generate", &settings)?;
    let results = run.old_stage("generate", &jobs, |(kind, numbers), _| {
        let make = |&number: &u32| {
            let puzzle = generator.puzzle(*kind, common.seed().named("puzzles").nth(number.into()));
            (Counts::of(&puzzle), puzzle)
        };
        Ok(numbers.par_iter().map(make).collect::<Vec<(Counts, Puzzle)>>())
    })?;
    let (mut entries, mut counts) = (Vec::new(), Vec::new());
    for (Job { task: (kind, numbers), .. }, made) in jobs.iter().zip(results) {
        for (number, (count, puzzle)) in numbers.iter().zip(made.unwrap_or_default()) {
            entries.push(Entry {
                name: format!("{}-{number}", name_of(*kind)),
                kind: name_of(*kind),
                puzzle,
            });
            counts.push(count);
        }
    }
    report(&run, &entries, &counts, common)?;
    run.old_finish()
}
