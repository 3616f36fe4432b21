use super::common::{Common, Ending};
use super::fitting::{FitArgs, UnitArgs};
use super::input::{Need, TrialArgs};
use anyhow::Result;
use data::text::{counted, fixed, significant};
use data::{Frame, Keyed};
use infer::Warning;
use infer::models::ModelChoice;
use infer::table::FitRow;
use run::proceed;
use std::collections::BTreeSet;

/// Fit a model to each participant's moves
///
/// Writes params.csv: a row for each participant, with the parameters, their 90% intervals, the
/// negative log-likelihood per move (NLL) and any warnings. Writes metrics.csv, with the horizon (how far
/// ahead forced wins and losses are seen), planning depth and heuristic quality. Writes tactics.csv, with how
/// often the people and the model win or avoid a loss.
///
/// It samples the whole posterior, and also writes draws.csv. For a model or board without a built-in emulator,
/// it first tunes one, which takes a minute or more and is done once.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  planfit fit moves.csv --out fits
  planfit fit moves.csv --model horizon --out horizons
  planfit fit moves.csv --by participant,session --effort quick
  planfit fit moves.csv --prior population --set lapse_rate=0.05
  planfit fit moves.csv --bound stop_prob=0.0002:1
  planfit fit moves.csv --participant 3 --preset paper")]
pub struct Args {
    #[command(flatten)]
    trials: TrialArgs,
    /// A name from `planfit models`, or a model file
    #[arg(long, value_name = "NAME", default_value = "main", help_heading = "Fitting")]
    model: ModelChoice,
    #[command(flatten)]
    units: UnitArgs,
    #[command(flatten)]
    fitting: FitArgs,
}

pub fn run(args: Args, common: &Common) -> Ending {
    let (model, by, options) = (args.model.one()?, args.units.columns(), args.fitting.options());
    let log = args.trials.read(common, Need::Moves)?;
    let fits = proceed!(api::fit::fit(&log, &model, by.as_deref(), &options, &common.session()));
    match &fits.params[..] {
        [fit] => print_one(common, fit)?,
        _ => print_several(common, &fits.params)?,
    }
    if let Some(metrics) = &fits.metrics {
        common.print_line("")?;
        super::metrics::print(common, metrics)?;
    }
    common.draw_and_end(&fits)
}

fn print_one(common: &Common, fit: &FitRow) -> Result<()> {
    let warnings = fit.warnings();
    let line = |(name, estimate): &(String, stats::Interval)| {
        let notes: Vec<&str> =
            warnings.iter().filter(|warning| warning.concerns(name)).map(Warning::title).collect();
        let note = if estimate.low.is_nan() { "fixed".into() } else { notes.join("; ") };
        [name.clone()]
            .into_iter()
            .chain(estimate.numbers().map(|number| significant(number, 3)))
            .chain([note])
            .collect()
    };
    if !fit.parameters.is_empty() {
        let lines: Vec<_> = fit.parameters.iter().map(line).collect();
        common.print_table(&["parameter", "value", "90% from", "to", "warnings"], &lines)?;
    }
    let (nll, moves) = (fit.account.nll, counted(fit.account.n_trials, "move"));
    Ok(common.print_line(format_args!("NLL {:.3} +- {:.3} a move, on {moves}", nll.value, nll.se))?)
}

fn print_several(common: &Common, fits: &Frame<FitRow>) -> Result<()> {
    let names: Vec<&str> =
        fits.iter().take(1).flat_map(|fit| &fit.parameters).map(|(name, _)| &**name).collect();
    let keys: Vec<&str> = fits.key_names().iter().map(String::as_str).collect();
    let line = |fit: &Keyed<FitRow>| {
        let (mut cells, warnings) = (fit.keys().to_vec(), fit.warnings());
        cells.extend([fit.account.n_trials.to_string(), fixed(fit.account.nll.value, 2)]);
        for (name, estimate) in &fit.parameters {
            let marks: String =
                warnings.iter().filter(|warning| warning.concerns(name)).map(Warning::mark).collect();
            cells.push(significant(estimate.value, 3) + &marks);
        }
        let general = warnings.iter().filter(|warning| warning.mark().is_empty());
        cells.push(general.map(Warning::title).collect::<Vec<_>>().join("; "));
        cells
    };
    common.print_table(
        &[&keys[..], &["moves", "nll"], &names, &["warnings"]].concat(),
        &fits.iter().map(line).collect::<Vec<_>>(),
    )?;
    if !names.is_empty() {
        let is_sampled = fits[0].diagnostics.is_some();
        let marked = fits.iter().flat_map(|fit| fit.warnings()).filter(|warning| !warning.mark().is_empty());
        let legend =
            BTreeSet::from_iter(marked.map(|warning| format!("{} {}   ", warning.mark(), warning.title())));
        let further = if is_sampled { "Intervals and shrinkage" } else { "Intervals" };
        common.print_line(format_args!("{}{further} are in params.csv.", String::from_iter(legend)))?;
    }
    Ok(())
}
