use super::args::{BootstrapArg, ExponentArg, LogArgs};
use crate::common::{Common, Ending, end};
use crate::output::OutputArgs;
use crate::table::{print_line, print_table};
use data::text::fixed;
use tasks::sandbox::api::fit::{Options, Variant, fit};
use tasks::sandbox::fit::Settings;

/// Fit the five scoring strategies to each person, with and without a shutter
///
/// The likelihood is exact. Writes summary.csv (mean log-likelihood a placement, AIC, and the held-out
/// log-likelihood), tests.csv (likelihood-ratio tests), strategies.csv (the share of people that each
/// strategy suits best), participants.csv (each person's best), params.csv (all fits) and moves.csv (heat maps).
#[derive(clap::Args)]
#[command(after_help = "Examples:
  planfit sandbox fit actions.csv --boards boards.csv --out fits
  planfit sandbox fit actions.csv --boards boards.csv --continuous --with-opponent-weight")]
pub struct Args {
    #[command(flatten)]
    log: LogArgs,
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
    output: OutputArgs,
}

pub fn run(args: Args, common: &Common) -> Ending {
    let Args { continuous, with_opponent_weight, forced_reply, folds, skip_after_win, .. } = args;
    let (exponent, resamples) = (args.exponent.exponent, args.bootstrap.resamples);
    let settings = Settings { exponent, forced_reply, continuous, with_opponent_weight, folds };
    let options = Options { fit: settings, skip_after_win, resamples };
    let fits = run::proceed!(fit(args.log.read(common)?, &options, &args.output.session(common)?));
    let lines = fits.summary.iter().map(|row| {
        let Variant { strategy, shutter, weighted } = &row.model;
        let share = fits.strategies.iter().find(|own| own.strategy == *strategy && *shutter && !weighted);
        let share = share.map_or(f64::NAN, |own| own.share.value);
        let [loglik, held_out, share] = [row.loglik.value, row.cv_loglik.value, share].map(|x| fixed(x, 3));
        let name = format!("{strategy}{}", if *weighted { ", weighted" } else { "" });
        vec![name, shutter.to_string(), loglik, held_out, fixed(row.aic.0, 0), share]
    });
    print_table(&["strategy", "shutter", "loglik", "cv_loglik", "aic", "share"], &Vec::from_iter(lines))?;
    let highest = fits.highest_loglik();
    print_line(format_args!("Each person's likeliest strategy, with a shutter: loglik {highest:.3}"))?;
    end(&fits.record)
}
