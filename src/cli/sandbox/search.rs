mod boards;
mod results;

use super::args::{BoardArgs, ExponentArg};
use super::tables::write_boards;
use crate::common::choice;
use crate::common::{Common, number_in};
use crate::output::OutputArgs;
use anyhow::{Result, bail};
use data::quoted;
use rayon::prelude::*;
use run::Job;
use serde::Serialize;
use serde_json::json;
use tasks::sandbox::ALGORITHM_VERSION;
use tasks::sandbox::agent::roster::SHUTTER_SIZES;
use tasks::sandbox::policy::Rule;
use tasks::sandbox::search::limited::{Setting, Task};
use tasks::sandbox::search::pareto::{Comparison, compare};
use tasks::sandbox::strategy::Strategy;

const LIMITED: &str = "Limited search";

/// Prove each board's shortest win, measure its complexity, and sweep the limited search
///
/// Always writes complexity.csv, and boards.csv with any missing solutions filled in. With --sweep or a
/// list of values, it also runs the limited, noisy alpha-beta in every combination and compares the shutter
/// sizes: sweep.csv (Pareto fronts), settings.csv, tradeoff.csv and summary.csv.
#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("limited").multiple(true)))]
#[command(after_help = "Examples:
  planfit sandbox search --boards boards.csv --out complexity
  planfit sandbox search --boards boards.csv --shutter 0,1 --noise 0.5 --runs 1000 --out front
  planfit sandbox search --boards boards.csv --sweep --out sweep")]
pub struct Args {
    #[command(flatten)]
    boards: BoardArgs,
    /// The strategy that orders the moves
    #[arg(long, value_name = "NAME", default_value = "interaction", value_parser = choice::<Strategy>())]
    strategy: Strategy,
    #[command(flatten)]
    exponent: ExponentArg,
    /// Give up a board's proof, or its complexity, at this many nodes
    #[arg(long, value_name = "N", default_value_t = 5_000_000, value_parser = clap::value_parser!(u64).range(1..))]
    max_nodes: u64,
    /// Take the paper's values for the lists not given: noise 0 to 2.5 by 0.25, branching 3,5,7,10 and limit 30,50,100,200
    #[arg(long, group = "limited", help_heading = LIMITED)]
    sweep: bool,
    /// Shutter sizes [default: 0,0.5,1,2]
    #[arg(long, group = "limited", value_name = "A,B", value_delimiter = ',', value_parser = number_in(SHUTTER_SIZES), help_heading = LIMITED)]
    shutter: Vec<f64>,
    /// Standard deviations of the noise on each square's value [default: 0.5]
    #[arg(long, group = "limited", value_name = "A,B", value_delimiter = ',', value_parser = number_in(0.0..=1000.0), help_heading = LIMITED)]
    noise: Vec<f64>,
    /// Moves that X tries in a position [default: 5]
    #[arg(long, group = "limited", value_name = "A,B", value_delimiter = ',', value_parser = clap::value_parser!(u32).range(1..=128), help_heading = LIMITED)]
    branching: Vec<u32>,
    /// Most nodes of a search, the paper's move limit [default: 30]
    #[arg(long, group = "limited", value_name = "A,B", value_delimiter = ',', value_parser = clap::value_parser!(u32).range(1..), help_heading = LIMITED)]
    limit: Vec<u32>,
    /// Searches for each combination
    #[arg(long, requires = "limited", value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(10..=1_000_000), help_heading = LIMITED)]
    runs: u32,
    /// Let O try as many moves as X, as the paper's text says, and not only its first
    #[arg(long, requires = "limited", help_heading = LIMITED)]
    opponent_branches: bool,
    /// Do not let a threat by the opponent override all values
    #[arg(long, requires = "limited", help_heading = LIMITED)]
    no_forced_reply: bool,
    #[command(flatten)]
    output: OutputArgs,
}

#[derive(Serialize)]
struct Grid {
    shutter: Vec<f64>,
    noise: Vec<f64>,
    branching: Vec<u32>,
    limit: Vec<u32>,
}

impl Args {
    fn grid(&self) -> Option<Grid> {
        let lengths = [self.shutter.len(), self.noise.len(), self.branching.len(), self.limit.len()];
        let noises: Vec<f64> = (0..=10).map(|quarters| f64::from(quarters) / 4.0).collect();
        (self.sweep || lengths != [0; 4]).then(|| Grid {
            shutter: rising(&self.shutter, &[0.0, 0.5, 1.0, 2.0]),
            noise: rising(&self.noise, if self.sweep { &noises } else { &[0.5] }),
            branching: rising(&self.branching, if self.sweep { &[3, 5, 7, 10] } else { &[5] }),
            limit: rising(&self.limit, if self.sweep { &[30, 50, 100, 200] } else { &[30] }),
        })
    }
}

fn rising<T: Copy + Into<f64> + PartialEq>(given: &[T], default: &[T]) -> Vec<T> {
    let mut values = if given.is_empty() { default } else { given }.to_vec();
    values.sort_by(|&a, &b| a.into().total_cmp(&b.into()));
    values.dedup();
    values
}

pub fn run(args: Args, common: &Common) -> Result<()> {
    let (mut puzzles, grid) = (args.boards.read()?, args.grid());
    let rule = Rule {
        strategy: args.strategy,
        exponent: args.exponent.exponent,
        forced_reply: !args.no_forced_reply,
    };
    let settings = json!({
        "algorithm": ALGORITHM_VERSION, "rule": rule, "max_nodes": args.max_nodes, "grid": grid, "runs": args.runs,
        "opponent_branches": args.opponent_branches,
    });
    let run = args.output.open(common, "sandbox search", &settings)?;
    let Some(analyses) = boards::analyse(&run, &puzzles, rule, args.max_nodes, grid.is_some())? else {
        return run.old_finish();
    };
    boards::reconcile(&mut puzzles, &analyses, common);

    if let Some(grid) = &grid {
        let mut jobs = Vec::new();
        for (index, puzzle) in puzzles.iter().enumerate() {
            let (Some(moves_to_win), Some(winning_moves)) = (puzzle.moves_to_win, puzzle.winning_moves)
            else {
                bail!(
                    "board {} has no known solution; give its x_moves_to_win and winning_moves, raise --max-nodes, \
                     or choose other boards with --only",
                    quoted(&puzzle.name)
                );
            };
            let task = Task {
                start: puzzle.start,
                moves_to_win,
                winning_moves,
                rule,
                opponent_branches: args.opponent_branches,
            };
            jobs.extend(grid.noise.iter().map(|&noise| Job {
                name: format!("board {}, noise {noise}", puzzle.name),
                inputs: puzzle.fingerprint(),
                cost: puzzle.start.empty_squares().len() as u64,
                task: (index, task, noise),
            }));
        }
        let results = run.old_stage("sweep", &jobs, |&(index, ref task, noise), _| {
            let at_branching =
                |&branching: &u32| grid.limit.iter().map(move |&limit| Setting { noise, branching, limit });
            let settings: Vec<Setting> = grid.branching.iter().flat_map(at_branching).collect();
            let seed = common.seed().named(&puzzles[index].name);
            let in_setting = |setting| compare(task, setting, &grid.shutter, args.runs, seed);
            Ok(settings.into_par_iter().map(in_setting).collect::<Vec<Comparison>>())
        })?;
        let cell = |(job, comparisons): (&Job<(usize, Task, f64)>, Option<_>)| {
            let (index, _, noise) = job.task;
            let complexity = analyses[index].complexity;
            Some(results::MapCell {
                board: &puzzles[index].name,
                complexity,
                noise,
                comparisons: comparisons?,
            })
        };
        let Some(cells) = jobs.iter().zip(results).map(cell).collect::<Option<Vec<_>>>() else {
            return run.old_finish();
        };
        boards::report(&run, &puzzles, &analyses)?;
        results::report(&run, &cells, args.runs)?;
    } else {
        boards::report(&run, &puzzles, &analyses)?;
    }
    write_boards(&run, &puzzles)?;
    run.old_finish()
}
