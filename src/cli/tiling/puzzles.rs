use super::args::{GeneratorArg, PuzzlesArg};
use crate::common::{Common, Ending, choice};
use data::{Cell, Frame, text::counted};
use run::{Record, proceed};
use tasks::tiling::board::{Generator, Kind};
use tasks::tiling::count::{self, CountedPuzzle, Options};

/// Make random puzzles of the paper's five types
///
/// Writes puzzles.csv, with each puzzle's exact number of paths and solutions.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  planfit tiling generate --puzzles 20 --out set
  planfit tiling generate --type single,multi --puzzles 1000 --out large")]
pub struct GenerateArgs {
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
}

pub fn generate(args: GenerateArgs, common: &Common) -> Ending {
    let GenerateArgs { puzzles, restricted, kinds, generator } = args;
    let options =
        Options { generator: Generator { stop_prob: generator.stop_prob }, kinds, puzzles, restricted };
    let made = proceed!(count::generate(&options, &common.session()));
    print(common, &made.puzzles, &made.record)?;
    common.draw_and_end(&made)
}

/// Count the paths and the solutions of your own puzzles
///
/// A path is a sequence of placements that goes on until no piece fits. Writes puzzles.csv.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  planfit tiling count --puzzles mine.csv --out counted")]
pub struct CountArgs {
    #[command(flatten)]
    puzzles: PuzzlesArg,
}

pub fn count(args: CountArgs, common: &Common) -> Ending {
    let given = proceed!(count::count(&args.puzzles.read()?, &common.session()));
    print(common, &given.puzzles, &given.record)?;
    common.draw_and_end(&given)
}

fn print(common: &Common, puzzles: &Frame<CountedPuzzle>, record: &Record) -> anyhow::Result<()> {
    let lines = Vec::from_iter(puzzles.groups(|row| &row.r#type).into_iter().map(|(kind, rows)| {
        let mut paths: Vec<_> = rows.iter().map(|row| row.n_paths.0).collect();
        paths.sort_unstable_by_key(|paths| paths.unwrap_or(u64::MAX));
        let median = Cell::from(paths[paths.len() / 2]).to_string();
        let solutions = || rows.iter().filter_map(|row| row.n_solutions.0);
        let unsolvable = solutions().filter(|&count| count == 0).count().to_string();
        let ambiguous = solutions().filter(|&count| count > 1).count().to_string();
        vec![kind.clone(), rows.len().to_string(), median, unsolvable, ambiguous]
    }));
    common.print_table(&["type", "puzzles", "median paths", "no solution", "several solutions"], &lines)?;
    common.print_line(format!(
        "{} in {}",
        counted(puzzles.len(), "puzzle"),
        record.path("puzzles.csv").display()
    ))?;
    Ok(())
}
