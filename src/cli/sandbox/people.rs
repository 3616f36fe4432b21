//! The commands that read a log of people's actions.

use super::args::{BootstrapArg, ExponentArg, LogArgs, OutcomeArgs, SearchArgs};
use crate::common::{Common, Ending};
use data::{Cell, text::fixed};
use tasks::sandbox::api::{behaviour, export, fit};
use tasks::sandbox::fit::{Rival, Settings};

/// Fit the five scoring strategies to each person, with and without a shutter
///
/// The likelihood is exact. Writes summary.csv (mean log-likelihood a placement, AIC, and the held-out
/// log-likelihood), tests.csv (likelihood-ratio tests), strategies.csv (the share of people that each
/// strategy suits best), groups.csv (the same by outcome, version and board), participants.csv (each person's
/// best), params.csv (all fits), selection.csv (the control for selection bias) and moves.csv (heat maps).
/// With --search, an internal search is fitted too; its likelihood is sampled, which takes far longer.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  planfit sandbox fit actions.csv --boards boards.csv --out fits
  planfit sandbox fit actions.csv --boards boards.csv --continuous --with-opponent-weight
  planfit sandbox fit actions.csv --boards boards.csv --search alpha-beta --depth 1 --out rival")]
pub struct FitArgs {
    #[command(flatten)]
    log: LogArgs,
    #[command(flatten)]
    outcomes: OutcomeArgs,
    /// Fit any lapse, shutter size and opponent weight, not only those of the paper's grid
    #[arg(long)]
    continuous: bool,
    /// Also fit models in which O's paths weigh more or less than X's
    #[arg(long)]
    with_opponent_weight: bool,
    /// Let a threat by the opponent override all values, as the authors' released code does
    #[arg(long)]
    forced_reply: bool,
    #[command(flatten)]
    exponent: ExponentArg,
    /// Leave out placements made after a win, as `export` does
    #[arg(long)]
    skip_after_win: bool,
    /// Folds of the cross-validation
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u32).range(2..=1000))]
    folds: u32,
    #[command(flatten)]
    bootstrap: BootstrapArg,
    #[command(flatten)]
    search: SearchArgs,
}

pub fn fit(args: FitArgs, common: &Common) -> Ending {
    let FitArgs { continuous, with_opponent_weight, forced_reply, folds, skip_after_win, .. } = args;
    let (exponent, resamples) = (args.exponent.exponent, args.bootstrap.resamples);
    let rival = args.search.read()?.map(|search| Rival { search, samples: args.search.samples });
    let settings = Settings { exponent, forced_reply, continuous, with_opponent_weight, folds, rival };
    let options = fit::Options { fit: settings, skip_after_win, resamples };
    let log = args.outcomes.add_to(args.log.read(common)?, common)?;
    let fits = run::proceed!(fit::fit(log, &options, &common.session()));
    let lines = fits.summary.iter().map(|row| {
        let fit::Variant { strategy, shutter, weighted } = &row.model;
        let share = fits.strategies.iter().find(|own| own.strategy == *strategy && *shutter && !weighted);
        let share = share.map_or(f64::NAN, |own| own.share.value);
        let [loglik, held_out, share] = [row.loglik.value, row.cv_loglik.value, share].map(|x| fixed(x, 3));
        let name = format!("{strategy}{}", if *weighted { ", weighted" } else { "" });
        vec![name, shutter.to_string(), loglik, held_out, fixed(row.aic.0, 0), share]
    });
    common.print_table(
        &["strategy", "shutter", "loglik", "cv_loglik", "aic", "share"],
        &Vec::from_iter(lines),
    )?;
    let highest = stats::Estimate::mean(fits.participants.iter().map(|person| person.highest_loglik.0)).value;
    common
        .print_line(format_args!("Each person's likeliest strategy, with a shutter: loglik {highest:.3}"))?;
    common.draw_and_end(&fits)
}

/// Measure search size, entropy, shutter size, success, missed wins and timing, with bootstrap intervals
///
/// Writes summary.csv (each measure overall, by board and by shutter group), timing.csv (from time_ms),
/// controls.csv (entropy by success, and the shutter off the winning path), participants.csv, placements.csv
/// and moves.csv (heat maps).
#[derive(clap::Args)]
#[command(after_help = "Examples:
  planfit sandbox stats actions.csv --boards boards.csv --outcomes participants.csv --out stats
  planfit sandbox stats actions.csv --boards boards.csv --literal-wins --own-tertiles")]
pub struct StatsArgs {
    #[command(flatten)]
    log: LogArgs,
    #[command(flatten)]
    outcomes: OutcomeArgs,
    /// Count only immediate wins as opportunities, and no forks
    #[arg(long)]
    literal_wins: bool,
    /// Cut the shutter groups at this sample's tertiles, not at the paper's
    #[arg(long)]
    own_tertiles: bool,
    #[command(flatten)]
    bootstrap: BootstrapArg,
}

pub fn stats(args: StatsArgs, common: &Common) -> Ending {
    let log = args.outcomes.add_to(args.log.read(common)?, common)?;
    let StatsArgs { literal_wins, own_tertiles, bootstrap: BootstrapArg { resamples }, .. } = args;
    let options = behaviour::Options { literal_wins, own_tertiles, resamples };
    let measured = run::proceed!(behaviour::measure(log, &options, &common.session()));
    let tables = [&measured.summary].into_iter().chain(&measured.timing).chain(&measured.controls);
    let lines = tables.flat_map(|table| table.iter()).filter(|row| row.board.is_empty()).map(|row| {
        let [estimate, lo, hi] = [row.estimate, row.lo, row.hi].map(|number| fixed(number, 3));
        vec![row.measure.clone(), row.group.clone(), Cell::from(row.n.0).to_string(), estimate, lo, hi]
    });
    common.print_table(&["measure", "group", "n", "estimate", "lo", "hi"], &Vec::from_iter(lines))?;
    common.draw_and_end(&measured)
}

/// Write the placements as a trial log on standard output, for `planfit crossval` and the other commands
///
/// Placements made after a win are left out. With the same --seed and --folds, the moves and folds are
/// those of `sandbox fit --skip-after-win`, so its cv_loglik compares with minus the nll of `crossval`.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  planfit sandbox export actions.csv --boards boards.csv > trials.csv
  planfit crossval trials.csv --effort quick --out best-first
  planfit sandbox fit actions.csv --boards boards.csv --skip-after-win --out strategies")]
pub struct ExportArgs {
    #[command(flatten)]
    log: LogArgs,
    /// Folds to draw; people with fewer placements are left out
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u32).range(2..=1000))]
    folds: u32,
    /// Write no folds, and keep everyone
    #[arg(long, conflicts_with = "folds")]
    no_folds: bool,
}

pub fn export(args: ExportArgs, common: &Common) -> anyhow::Result<()> {
    let folds = (!args.no_folds).then_some(args.folds);
    let trials = export::export(args.log.read(common)?, folds, &common.session())?;
    Ok(common.print_csv(&trials)?)
}
