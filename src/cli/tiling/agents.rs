use super::args::{AgentArgs, LogArgs, PuzzlesArg};
use crate::common::{Common, Ending, number_in};
use anyhow::Result;
use data::{Tabular, text::fixed, text::significant};
use run::proceed;
use tasks::tiling::fit;
use tasks::tiling::performance::{self, Options, Performance};

#[derive(clap::Args)]
#[group(id = "runs_of_agents")]
struct RunArgs {
    #[command(flatten)]
    agents: AgentArgs,
    /// Attempts of each agent at each puzzle
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    runs: u32,
    /// The share of random placements [default: as in the paper, 0.1 with the network's values and else 0]
    #[arg(long, value_name = "P", value_parser = number_in(0.0..=1.0))]
    lapse: Option<f64>,
}

impl RunArgs {
    fn read(self) -> Result<Options> {
        Ok(Options { roster: self.agents.read()?, runs: self.runs, lapse: self.lapse })
    }
}

/// Let agents attempt puzzles
///
/// Writes summary.csv (solve rate, score and the share of the commonest solution, by agent and type),
/// scores.csv (by puzzle) and steps.csv (the size of the piece at each step).
#[derive(clap::Args)]
#[command(after_help = "Examples:
  planfit tiling simulate --puzzles set/puzzles.csv --out heuristics
  planfit tiling simulate --puzzles set/puzzles.csv --weights net --agent network,lookahead-2,lookahead-3
  planfit tiling simulate --puzzles set/puzzles.csv --agent perimeter --lapse 0.3 --runs 20 --log --out study")]
pub struct SimulateArgs {
    #[command(flatten)]
    puzzles: PuzzlesArg,
    /// Write log.csv too, in which each run of an agent is a simulated participant
    #[arg(long)]
    log: bool,
    #[command(flatten)]
    runs: RunArgs,
}

pub fn simulate(args: SimulateArgs, common: &Common) -> Ending {
    let (entries, options) = (args.puzzles.read()?, args.runs.read()?);
    let run = proceed!(performance::simulate(&entries, &options, args.log, &common.session()));
    print(common, &run.performance)?;
    common.draw_and_end(&run)
}

/// Set people beside the agents: do they find the same puzzles hard?
///
/// Runs the agents on the log's puzzles. Writes the tables of `planfit tiling simulate`, with the people as
/// the agent `human`, and correlations.csv: across puzzles, of the people's mean log score with each agent's
/// and with the log of the number of paths. tests.csv is the paper's analysis of variance of restriction by type.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  planfit tiling compare log.csv --puzzles set/puzzles.csv --weights net --out compared")]
pub struct CompareArgs {
    #[command(flatten)]
    log: LogArgs,
    #[command(flatten)]
    runs: RunArgs,
}

pub fn compare(args: CompareArgs, common: &Common) -> Ending {
    let ((entries, attempts), options) = (args.log.read(common)?, args.runs.read()?);
    let run = proceed!(performance::compare(&entries, &attempts, &options, &common.session()));
    print(common, &run.performance)?;
    common
        .print_line("\nCorrelations with the people's mean log score, across puzzles, with 95% intervals:")?;
    common.print_columns(&run.correlations, &[], |number| fixed(number, 2))?;
    if let Some(tests) = run.tests.as_ref().filter(|tests| !tests.is_empty()) {
        common
            .print_line("\nRestricted minus unrestricted puzzles, and multi minus extra, within people:")?;
        common.print_columns(tests, &["outcome", "effect", "difference", "f", "df", "p"], |number| {
            significant(number, 3)
        })?;
    }
    common.draw_and_end(&run)
}

fn print(common: &Common, Performance { summary, .. }: &Performance) -> std::io::Result<()> {
    let lines = summary.iter().map(|row| {
        let labels = [row.group.agent.clone(), row.group.r#type.clone(), row.n_puzzles.to_string()];
        let numbers = [row.solve_rate, row.solve_rate_sem, row.score, row.score_sem, row.commonest_share];
        let numbers = numbers.into_iter().zip([3, 3, 1, 1, 2]).map(|(number, digits)| fixed(number, digits));
        labels.into_iter().chain(numbers).collect()
    });
    common.print_table(&summary.header(), &Vec::from_iter(lines))
}

/// Fit each agent's lapse rate to people's placements
///
/// A lapse is a random piece in a random place, and the likelihood is exact. Writes params.csv (by
/// participant and agent, with 90% intervals) and summary.csv (one rate for everybody).
#[derive(clap::Args)]
#[command(after_help = "Examples:
  planfit tiling fit log.csv --puzzles set/puzzles.csv --out fits
  planfit tiling fit log.csv --puzzles set/puzzles.csv --weights net --agent perimeter,network,lookahead-2")]
pub struct FitArgs {
    #[command(flatten)]
    log: LogArgs,
    #[command(flatten)]
    agents: AgentArgs,
}

pub fn fit(args: FitArgs, common: &Common) -> Ending {
    let ((entries, attempts), roster) = (args.log.read(common)?, args.agents.read()?);
    let lapses = proceed!(fit::fit(&entries, &attempts, &roster, &common.session()));
    common.print_columns(&lapses.summary, &[], |number| fixed(number, 3))?;
    common.print_line(
        "One rate for everybody, with its 90% interval. Each person's is in params.csv, and decides share_best.",
    )?;
    common.draw_and_end(&lapses)
}
