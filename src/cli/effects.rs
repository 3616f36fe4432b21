use super::common::{Common, Ending, choice};
use super::input::{Need, TrialArgs};
use super::parameters::{parse_range, parse_setting};
use anyhow::Context;
use api::effects::{Options, Question, effects};
use data::text::{fixed, printable, significant};
use data::{Frame, Input, Table};
use infer::models::ModelChoice;
use infer::{Effort, FitOptions, Setting};
use run::proceed;

/// Test whether planning differs with a condition, practice, age or the like
///
/// Fits one hierarchical model to everybody's moves, in which each parameter follows a formula. Says how the
/// horizon and planning depth change. Writes effects.csv: the effect of each term on those and on each
/// parameter, with its 95% interval and any warnings. Writes draws.csv and a report too.
///
/// Formulas are those of lme4: + for several predictors, * for an interaction, factor(x) for numbers that
/// name conditions, and poly(x, 2) or ns(x, 3) for a curve. Add (1 + x | participant) for a predictor that varies
/// within people, and (1 | participant) otherwise. Before the ~ stands `all`, or the names of parameters. Prefer
/// `all`: a parameter that may change alone takes up the changes of the others.
///
/// The chains run on until the effects have converged. That takes minutes.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  planfit effects moves.csv --differs-by phase --reference phase=pre --model horizon
  planfit effects moves.csv --formula 'all ~ session + (1 + session | participant)'
  planfit effects moves.csv --formula 'all ~ poly(age, 2) + group + (1 | participant)' --covariates people.csv
  planfit effects moves.csv --differs-by condition --model main,extended,horizon")]
pub struct Args {
    /// Such as 'all ~ session + (1 + session | participant)'; repeat for other parameters. One without any varies by person only
    #[arg(long, value_name = "FORMULA", required_unless_present = "differs_by")]
    formula: Vec<String>,
    /// In place of a formula: let all parameters differ between the conditions in this column
    #[arg(long, value_name = "COLUMN", conflicts_with = "formula")]
    differs_by: Option<String>,
    /// A table of further predictors, with a row for each participant, or each participant and session
    #[arg(long, value_name = "FILE")]
    covariates: Option<Input>,
    /// The column of that table that holds the participants' ids [default: participant]
    #[arg(long, value_name = "COLUMN", requires = "covariates")]
    id_column: Option<String>,
    /// The condition that the others are compared with, such as phase=pre; repeat for more [default: the first in order]
    #[arg(long, value_name = "COLUMN=LEVEL", allow_negative_numbers = true)]
    reference: Vec<String>,
    /// Another formula to fit, and to compare on left-out moves; repeat for more. Join its parts with ;
    #[arg(long, value_name = "FORMULA")]
    versus: Vec<String>,

    /// A name from `planfit models`, or a model file; with several, the effects under each
    #[arg(long, value_name = "A,B", default_value = "main", value_delimiter = ',', help_heading = HEADING)]
    model: Vec<ModelChoice>,
    /// How precise the effects must be
    #[arg(long, default_value = "standard", value_parser = choice::<Effort>(), help_heading = HEADING)]
    effort: Effort,
    /// Hold one parameter fixed; repeat for more
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_setting, help_heading = HEADING)]
    set: Vec<Setting>,
    /// Move one parameter's bounds, such as stop_prob=0.0002:1; repeat for more
    #[arg(long, value_name = "NAME=LOW:HIGH", value_parser = parse_range, help_heading = HEADING)]
    bound: Vec<(String, [f64; 2])>,
    /// A file or folder from `planfit emulate`, in place of the built-in or tuned emulator; repeat for more
    #[arg(long, value_name = "FILE", help_heading = HEADING)]
    emulator: Vec<Input>,
    #[command(flatten)]
    trials: TrialArgs,
}

const HEADING: &str = "Fitting";

pub fn run(args: Args, common: &Common) -> Ending {
    let Args { formula, differs_by, versus, effort, set, bound: bounds, emulator, .. } = args;
    let references = args.reference.iter().map(|text| {
        let (column, level) =
            text.split_once('=').or(differs_by.as_deref().map(|column| (column, &**text)))?;
        Some((column.trim().into(), data::label(level)))
    });
    let references =
        references.collect::<Option<_>>().context("write --reference as COLUMN=LEVEL, such as phase=pre")?;
    let mut covariates = args.covariates.map(Table::read).transpose()?;
    covariates.iter_mut().zip(&args.id_column).try_for_each(|(table, ids)| table.take_ids_from(ids))?;
    let options = Options {
        question: differs_by.map_or_else(|| Question::Formulas(formula.join("; ")), Question::DiffersBy),
        versus,
        covariates,
        references,
        fit: FitOptions { effort, set, bounds, emulators: emulator, ..FitOptions::default() },
    };
    let (models, log) = (ModelChoice::all(&args.model)?, args.trials.read(common, Need::Moves)?);
    let found = proceed!(effects(&log, &models, &options, &common.session()));

    let has_slopes = found.effects.iter().any(|row| row.is_slope());
    let shown: Frame<_> =
        found.effects.iter().filter(|row| row.is_slope() == has_slopes).map(|row| (**row).clone()).collect();
    let columns = [
        "model",
        "parameter",
        "term",
        "estimate",
        "lo",
        "hi",
        "wide_lo",
        "wide_hi",
        "p_sign",
        "r_hat",
        "ess",
        "warnings",
    ];
    common.print_line(&found.formulas[0].formula)?;
    common.print_columns(&shown, &columns, |number| significant(number, 3))?;
    if found.formulas.len() > 1 {
        common.print_line("\nLog-likelihood of left-out moves, minus that under the first formula:")?;
        common.print_columns(&found.formulas, &["formula", "gain", "gain_se"], |number| {
            significant(number, 3)
        })?;
    }
    if let Some(scores) = found.models.as_ref().filter(|own| own.len() > 1) {
        common.print_line("\nNLL per left-out move; lower is better:")?;
        common.print_columns(scores, &["model", "held_out_nll", "nll_diff", "nll_diff_se"], |number| {
            fixed(number, 3)
        })?;
    }
    found
        .answer()
        .iter()
        .try_for_each(|paragraph| common.print_line(format_args!("\n{}", printable(paragraph))))?;
    common.draw_and_end(&found)
}
