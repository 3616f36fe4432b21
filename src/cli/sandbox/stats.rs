use super::args::{BootstrapArg, LogArgs};
use crate::common::{Common, Ending, end};
use crate::{output::OutputArgs, table::print_table};
use data::{Cell, Table, text::fixed};
use std::path::PathBuf;
use tasks::sandbox::api::behaviour::{Options, measure};

/// Measure search size, entropy, shutter size, success and missed wins, with bootstrap intervals
///
/// Writes summary.csv (each measure overall, by board and by shutter group), participants.csv,
/// placements.csv and moves.csv (heat maps).
#[derive(clap::Args)]
#[command(after_help = "Examples:
  planfit sandbox stats actions.csv --boards boards.csv --outcomes participants.csv --out stats
  planfit sandbox stats actions.csv --boards boards.csv --literal-wins --own-tertiles")]
pub struct Args {
    #[command(flatten)]
    log: LogArgs,
    /// Who solved their puzzle: participant, solved (1 or 0), and board if anyone saw several
    #[arg(long, value_name = "FILE")]
    outcomes: Option<PathBuf>,
    /// The column of --outcomes that tells success
    #[arg(long, value_name = "NAME", default_value = "solved", requires = "outcomes")]
    solved_column: String,
    /// Count only immediate wins as opportunities, and no forks
    #[arg(long)]
    literal_wins: bool,
    /// Cut the shutter groups at this sample's tertiles, not at the paper's
    #[arg(long)]
    own_tertiles: bool,
    #[command(flatten)]
    bootstrap: BootstrapArg,
    #[command(flatten)]
    output: OutputArgs,
}

pub fn run(args: Args, common: &Common) -> Ending {
    let mut log = args.log.read(common)?;
    if let Some(path) = &args.outcomes {
        log.add_outcomes(&Table::read(path)?, &args.solved_column, &common.session())?;
    }
    let Args { literal_wins, own_tertiles, bootstrap: BootstrapArg { resamples }, .. } = args;
    let options = Options { literal_wins, own_tertiles, resamples };
    let measured = run::proceed!(measure(log, &options, &args.output.session(common)?));
    let lines = measured.summary.iter().filter(|row| row.board.is_empty()).map(|row| {
        let [estimate, lo, hi] = [row.estimate, row.lo, row.hi].map(|number| fixed(number, 3));
        vec![row.measure.clone(), row.group.clone(), Cell::from(row.n.0).to_string(), estimate, lo, hi]
    });
    print_table(&["measure", "group", "n", "estimate", "lo", "hi"], &Vec::from_iter(lines))?;
    end(&measured.record)
}
