use super::args::LogArgs;
use super::performance::{Performance, RunArgs, report};
use crate::common::Common;
use crate::output::{OutputArgs, write_table};
use crate::table::{print_line, print_table, shown};
use anyhow::Result;
use data::Cell;
use rayon::prelude::*;
use run::Run;
use stats::{correlation, ranks};
use tasks::tiling::puzzles::Entry;
use tasks::tiling::record::Record;

/// Set people beside the agents: do they find the same puzzles hard?
///
/// Runs the agents on the log's puzzles. Writes the tables of `planfit tiling simulate`, with the people as
/// the agent `human`, and correlations.csv: across puzzles, of the people's mean log score with each agent's
/// and with the log of the number of paths.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  planfit tiling compare log.csv --puzzles set/puzzles.csv --weights net --out compared")]
pub struct Args {
    #[command(flatten)]
    log: LogArgs,
    #[command(flatten)]
    runs: RunArgs,
    #[command(flatten)]
    output: OutputArgs,
}

pub fn run(args: Args, common: &Common) -> Result<()> {
    let ((entries, attempts), network) = (args.log.read(common)?, args.runs.agents.network()?);
    let agents = args.runs.agents.agents(network.as_ref())?;
    let mut by_puzzle = vec![Vec::new(); entries.len()];
    for attempt in attempts {
        by_puzzle[attempt.puzzle].push(attempt.placements);
    }
    let attempted = entries.into_iter().zip(by_puzzle).filter(|(_, attempts)| !attempts.is_empty());
    let (entries, attempts): (Vec<Entry>, Vec<_>) = attempted.unzip();
    let records: Vec<Record> =
        entries.iter().zip(&attempts).map(|(entry, attempts)| Record::of(&entry.puzzle, attempts)).collect();

    let mut settings = args.runs.settings(network.as_ref());
    // No job reads the people's moves, and yet the tables of another log must not be replaced.
    settings["log"] = run::Fingerprint::of(&attempts).to_string().into();
    let run = args.output.open(common, "tiling compare", &settings)?;
    if let Some(mut performances) = args.runs.perform(&run, &agents, &entries, false, common)? {
        performances.insert(0, Performance { name: "human".into(), records, attempts });
        report(&run, &entries, &performances)?;
        correlate(&run, &entries, &performances)?;
    }
    run.old_finish()
}

/// The people come first.
fn correlate(run: &Run, entries: &[Entry], performances: &[Performance]) -> Result<()> {
    const HEADER: &str = "predictor,n_puzzles,pearson,pearson_lo,pearson_hi,spearman";
    let log_scores =
        |own: &Performance| -> Vec<f64> { own.records.iter().map(|record| record.log_score).collect() };
    let log_paths = entries
        .par_iter()
        .map(|entry| entry.puzzle.count_paths(u64::MAX).map_or(f64::NAN, |paths| (paths as f64).ln()));
    let agents = performances[1..].iter().map(|agent| (agent.name.as_str(), log_scores(agent)));
    let (mut rows, mut lines) = (Vec::new(), Vec::new());
    for (name, values) in agents.chain([("log_paths", log_paths.collect())]) {
        let (people, values): (Vec<f64>, Vec<f64>) =
            log_scores(&performances[0]).into_iter().zip(values).filter(|(_, value)| !value.is_nan()).unzip();
        let pearson = correlation(&people, &values);
        let [low, high] = correlation_interval(pearson, people.len());
        let numbers = [pearson, low, high, correlation(&ranks(&people), &ranks(&values))];
        rows.push([name.into(), people.len().into()].into_iter().chain(numbers.map(Cell::rounded)));
        lines.push(
            [name.into(), people.len().to_string()]
                .into_iter()
                .chain(numbers.map(|number| shown(number, 2)))
                .collect(),
        );
    }
    write_table(run, "correlations.csv", HEADER, rows)?;
    print_line("\nCorrelations with the people's mean log score, across puzzles, with 95% intervals:")?;
    Ok(print_table(&HEADER.split(',').collect::<Vec<_>>(), &lines)?)
}
fn correlation_interval(r: f64, pairs: usize) -> [f64; 2] {
    let r = stats::Interval::of_correlation(r, pairs);
    [r.low, r.high]
}
