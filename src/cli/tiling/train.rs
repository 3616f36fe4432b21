use super::args::GeneratorArg;
use crate::common::Common;
use crate::common::choice;
use crate::networks::{save_network, train_once};
use crate::output::{OutputArgs, write_table};
use crate::table::print_line;
use anyhow::Result;
use clap::value_parser;
use data::Cell;
use serde_json::json;
use tasks::tiling::ALGORITHM_VERSION;
use tasks::tiling::board::Kind;
use tasks::tiling::training::{Checkup, Course, Outcome, Syllabus};
use tasks::tiling::values::{DESIGN, GRID};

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
    #[command(flatten)]
    output: OutputArgs,
}

pub fn run(args: Args, common: &Common) -> Result<()> {
    let Args { episodes, kind, puzzles, validation: validation_puzzles, .. } = args;
    let syllabus =
        Syllabus { generator: args.generator.generator(), kind, puzzles, validation_puzzles, episodes };
    let run = args.output.open(
        common,
        "tiling train",
        &json!({ "algorithm": ALGORITHM_VERSION, "training": syllabus }),
    )?;
    let outcome = train_once(&run, |job, progress| {
        let course = Course::new(syllabus, common.seed());
        Ok(run.in_rounds(job, progress, || course.begin(), |learner| course.advance(learner))?.outcome)
    })?;
    if let Some(Outcome { weights, checkups, kept }) = outcome {
        let row = |(index, checkup): (usize, &Checkup)| {
            let numbers = [checkup.loss, checkup.score, checkup.solved].map(Cell::rounded);
            [checkup.episodes.into()].into_iter().chain(numbers).chain([(index == kept).into()])
        };
        write_table(
            &run,
            "training.csv",
            "episodes,loss,validation_score,validation_solve_rate,kept",
            checkups.iter().enumerate().map(row),
        )?;
        let (first, best) = (checkups[0], checkups[kept]);
        print_line(format_args!(
            "After {} episodes it solves {:.1}% of the validation puzzles and scores {:.1}; untrained, {:.1}% and {:.1}.",
            best.episodes,
            100.0 * best.solved,
            best.score,
            100.0 * first.solved,
            first.score
        ))?;
        save_network(&run, &DESIGN.with_weights(GRID, weights))?;
    }
    run.old_finish()
}
