use super::args::{AgentArgs, LogArgs};
use crate::common::{Common, Ending, end};
use crate::output::OutputArgs;
use crate::table::{print_columns, print_line};
use data::text::fixed;
use run::proceed;
use tasks::tiling::fit::fit;

/// Fit each agent's lapse rate to people's placements
///
/// A lapse is a random piece in a random place, and the likelihood is exact. Writes params.csv (by
/// participant and agent, with 90% intervals) and summary.csv (one rate for everybody).
#[derive(clap::Args)]
#[command(after_help = "Examples:
  planfit tiling fit log.csv --puzzles set/puzzles.csv --out fits
  planfit tiling fit log.csv --puzzles set/puzzles.csv --weights net --agent perimeter,network,lookahead-2")]
pub struct Args {
    #[command(flatten)]
    log: LogArgs,
    #[command(flatten)]
    agents: AgentArgs,
    #[command(flatten)]
    output: OutputArgs,
}

pub fn run(args: Args, common: &Common) -> Ending {
    let ((entries, attempts), roster) = (args.log.read(common)?, args.agents.read()?);
    let lapses = proceed!(fit(&entries, &attempts, &roster, &args.output.session(common)?));
    print_columns(&lapses.summary, &[], |number| fixed(number, 3))?;
    print_line(
        "One rate for everybody, with its 90% interval. Each person's is in params.csv, and decides share_best.",
    )?;
    end(&lapses.record)
}
