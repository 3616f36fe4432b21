use super::args::LogArgs;
use crate::common::Common;
use tasks::sandbox::api::export::export;

/// Write the placements as a trial log on standard output, for `planfit crossval` and the other commands
///
/// Placements made after a win are left out. With the same --seed and --folds, the moves and folds are
/// those of `sandbox fit --skip-after-win`, so its cv_loglik compares with minus the nll of `crossval`.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  planfit sandbox export actions.csv --boards boards.csv > trials.csv
  planfit crossval trials.csv --effort quick --out best-first
  planfit sandbox fit actions.csv --boards boards.csv --skip-after-win --out strategies")]
pub struct Args {
    #[command(flatten)]
    log: LogArgs,
    /// Folds to draw; people with fewer placements are left out
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u32).range(2..=1000))]
    folds: u32,
    /// Write no folds, and keep everyone
    #[arg(long, conflicts_with = "folds")]
    no_folds: bool,
}

pub fn run(args: Args, common: &Common) -> anyhow::Result<()> {
    let trials = export(args.log.read(common)?, (!args.no_folds).then_some(args.folds), &common.session())?;
    Ok(data::write_table(&trials, "-".as_ref())?)
}
