use super::args::GeneratorArg;
use crate::common::{Common, Ending, choice};
use clap::value_parser;
use run::proceed;
use tasks::network::WEIGHTS_FILE;
use tasks::tiling::{board::Generator, board::Kind, train::Syllabus, train::train};

/// Teach a network the value of a placement, by deep Q-learning on generated puzzles
///
/// Keeps the weights that score best on validation puzzles. Neither set is among those of
/// `planfit tiling generate`. Writes network.weights and training.csv. The same command resumes from a checkpoint.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  planfit tiling train --out net
  planfit tiling train --puzzles 50000 --episodes 50000 --out better")]
pub struct Args {
    /// Attempts to learn from, rounded up to a hundred
    #[arg(long, value_name = "N", default_value_t = 10_000, value_parser = value_parser!(u32).range(0..=100_000_000))]
    episodes: u32,
    /// The type of the training puzzles
    #[arg(long = "type", value_name = "TYPE", default_value = "single", value_parser = choice::<Kind>())]
    kind: Kind,
    /// Training puzzles
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = value_parser!(u32).range(1..=1_000_000))]
    puzzles: u32,
    /// Validation puzzles of each unrestricted type
    #[arg(long, value_name = "N", default_value_t = 300, value_parser = value_parser!(u32).range(1..=100_000))]
    validation: u32,
    #[command(flatten)]
    generator: GeneratorArg,
}

pub fn run(args: Args, common: &Common) -> Ending {
    let Args { episodes, kind, puzzles, validation: validation_puzzles, generator } = args;
    let generator = Generator { stop_prob: generator.stop_prob };
    let syllabus = Syllabus { generator, kind, puzzles, validation_puzzles, episodes };
    let run = proceed!(train(syllabus, &common.session()));
    let first = &run.training[0];
    let best = run.training.iter().find(|row| row.kept).unwrap_or(first);
    let [trained, untrained] = [best, first].map(|row| 100.0 * row.validation_solve_rate);
    common.print_line(format_args!(
        "After {} episodes it solves {trained:.1}% of the validation puzzles and scores {:.1}; untrained, \
         {untrained:.1}% and {:.1}.",
        best.episodes, best.validation_score, first.validation_score
    ))?;
    common.print_line(format_args!("Weights: {}", run.record.path(WEIGHTS_FILE).display()))?;
    common.draw_and_end(&run)
}
