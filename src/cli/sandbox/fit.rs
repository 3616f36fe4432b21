mod results;

use super::args::{BootstrapArg, ExponentArg, LogArgs, name_people};
use super::tables::write_boards;
use crate::common::Common;
use crate::output::OutputArgs;
use anyhow::{Result, ensure};
use run::Job;
use serde_json::json;
use tasks::sandbox::ALGORITHM_VERSION;
use tasks::sandbox::fit::{PersonFit, Settings};
use tasks::sandbox::log::Person;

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

pub fn run(args: Args, common: &Common) -> Result<()> {
    let (puzzles, mut people) = args.log.read(common)?;
    if args.skip_after_win {
        people.iter_mut().for_each(Person::drop_placements_after_a_win);
    }
    let count = |person: &Person| person.placements().count();
    name_people(common, &people, "placed no mark and cannot be fitted", |person| count(person) == 0);
    people.retain(|person| count(person) > 0);
    ensure!(!people.is_empty(), "there is no placement to fit");
    let Args { continuous, with_opponent_weight, forced_reply, folds, .. } = args;
    let too_few =
        format!("made fewer than {folds} placements, too few to fold, so cv_loglik leaves them out");
    name_people(common, &people, &too_few, |person| count(person) < folds as usize);

    let settings =
        Settings { exponent: args.exponent.exponent, forced_reply, continuous, with_opponent_weight, folds };
    let recorded = json!({
        "algorithm": ALGORITHM_VERSION, "fit": settings, "skip_after_win": args.skip_after_win,
        "resamples": args.bootstrap.resamples,
    });
    let run = args.output.open(common, "sandbox fit", &recorded)?;
    let jobs = people.iter().map(|person| Job {
        name: format!("participant {}", person.id),
        inputs: person.fingerprint(),
        cost: count(person) as u64,
        task: person,
    });
    let fits = run.old_stage("fit", &jobs.collect::<Vec<_>>(), |person, _| {
        Ok(PersonFit::new(person, settings, common.seed()))
    })?;
    let Some(fits) = fits.into_iter().collect::<Option<Vec<_>>>() else { return run.old_finish() };

    write_boards(&run, &puzzles)?;
    let bootstrap = args.bootstrap.bootstrap(common);
    results::Results { run: &run, puzzles: &puzzles, people: &people, fits: &fits, settings, bootstrap }
        .report()?;
    run.old_finish()
}
