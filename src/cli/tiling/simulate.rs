use super::args::PuzzlesArg;
use super::performance::{Performance, RunArgs, report};
use crate::common::Common;
use crate::output::OutputArgs;
use anyhow::{Result, ensure};
use data::{Cell, CsvFile};
use run::Run;
use tasks::tiling::log;
use tasks::tiling::puzzles::Entry;

const MOST_LOGGED_ATTEMPTS: usize = 1_000_000;

/// Let agents attempt puzzles
///
/// Writes summary.csv (solve rate, score and the share of the commonest solution, by agent and type),
/// scores.csv (by puzzle) and steps.csv (the size of the piece at each step).
#[derive(clap::Args)]
#[command(after_help = "Examples:
  planfit tiling simulate --puzzles set/puzzles.csv --out heuristics
  planfit tiling simulate --puzzles set/puzzles.csv --weights net --agent network,lookahead-2,lookahead-3
  planfit tiling simulate --puzzles set/puzzles.csv --agent perimeter --lapse 0.3 --runs 20 --log --out study")]
pub struct Args {
    #[command(flatten)]
    puzzles: PuzzlesArg,
    /// Write log.csv too, in which each run of an agent is a simulated participant
    #[arg(long)]
    log: bool,
    #[command(flatten)]
    runs: RunArgs,
    #[command(flatten)]
    output: OutputArgs,
}

pub fn run(args: Args, common: &Common) -> Result<()> {
    let (entries, network) = (args.puzzles.read()?, args.runs.agents.network()?);
    let agents = args.runs.agents.agents(network.as_ref())?;
    ensure!(
        !args.log || entries.len() * agents.len() * args.runs.runs as usize <= MOST_LOGGED_ATTEMPTS,
        "--log takes at most {MOST_LOGGED_ATTEMPTS} attempts; lower --runs"
    );
    let mut settings = args.runs.settings(network.as_ref());
    settings["log"] = args.log.into();
    let run = args.output.open(common, "tiling simulate", &settings)?;
    if let Some(performances) = args.runs.perform(&run, &agents, &entries, args.log, common)? {
        if args.log {
            write_log(&run, &entries, &performances)?;
        }
        report(&run, &entries, &performances)?;
    }
    run.old_finish()
}

fn write_log(run: &Run, entries: &[Entry], performances: &[Performance]) -> Result<()> {
    let mut file = CsvFile::create(&run.path("log.csv"), log::COLUMNS.split(','))?;
    for Performance { name, attempts, .. } in performances {
        for person in 0..attempts[0].len() {
            for (entry, attempts) in entries.iter().zip(attempts) {
                for (step, &placement) in (1usize..).zip(&attempts[person]) {
                    let keys: [Cell; 3] =
                        [format!("{name}-sim{}", person + 1).into(), entry.name.as_str().into(), step.into()];
                    file.row(keys.into_iter().chain(log::cells(placement)))?;
                }
            }
        }
    }
    Ok(file.finish()?)
}
