use super::common::{Common, Ending, choice};
use super::fitting::{FitArgs, UnitArgs};
use super::input::{Need, TrialArgs};
use api::crossval::{Options, crossval};
use data::Frame;
use data::text::{fixed, listed};
use infer::folds::Copies;
use infer::models::ModelChoice;
use run::proceed;

/// Fit without each fold in turn, and score the moves that were held out
///
/// Uses the log's `fold` column, or else draws folds and saves them. Writes summary.csv (held-out
/// negative log-likelihood a move, accuracy, paired differences between the models, and ties), units.csv,
/// trials.csv and params.csv. Repeat the command with a further model, and only that one is fitted.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  planfit crossval moves.csv --out cv
  planfit crossval moves.csv --model main,no-tree --effort quick
  planfit crossval moves.csv --model main,lesions,mine.model --effort quick
  planfit crossval moves.csv --prior population")]
pub struct Args {
    #[command(flatten)]
    trials: TrialArgs,
    /// The models, all on the same folds: names or groups from `planfit models`, or model files
    #[arg(long, value_name = "A,B", default_value = "main", value_delimiter = ',', help_heading = "Fitting")]
    model: Vec<ModelChoice>,
    /// The name of the model that the others are compared with [default: main, or else the first]
    #[arg(long, value_name = "NAME", help_heading = "Fitting")]
    reference: Option<String>,
    /// How many folds to draw, if the log has none [default: 5]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(2..=1000), help_heading = "Fitting")]
    folds: Option<u32>,
    /// Let people repeat the moves that they made on the same board in the training folds
    #[arg(long, help_heading = "Fitting")]
    habits: bool,
    /// What to do with trials that the log holds twice [default: refuse the log]
    #[arg(long, value_name = "HOW", value_parser = choice::<Copies>(), help_heading = "Fitting")]
    copies: Option<Copies>,
    #[command(flatten)]
    units: UnitArgs,
    #[command(flatten)]
    fitting: FitArgs,
}

pub fn run(args: Args, common: &Common) -> Ending {
    let (models, by, fit) = (ModelChoice::all(&args.model)?, args.units.columns(), args.fitting.options());
    let options = Options {
        models,
        reference: args.reference,
        folds: args.folds,
        by,
        fit,
        habits: args.habits,
        copies: args.copies,
    };
    let log = args.trials.read(common, Need::Moves)?;
    let result = proceed!(crossval(&log, &options, &common.session()));

    let mut ranked: Vec<_> = result.scores.summary.iter().map(|row| (**row).clone()).collect();
    ranked.sort_by(|a, b| a.nll.value.total_cmp(&b.nll.value));
    let shown = match ranked.len() {
        1 => ["model", "n_units", "n_trials", "nll", "nll_se", "nll_sem", "chance_nll", "accuracy"],
        _ => {
            ["model", "nll", "accuracy", "nll_diff", "nll_diff_se", "nll_diff_sem", "n_best", "n_unconverged"]
        }
    };
    common.print_columns(&Frame::from_iter(ranked.clone()), &shown, |number| fixed(number, 3))?;
    let reference =
        ranked.iter().find(|row| row.standing.as_ref().is_some_and(|own| own.reference == row.model));
    if let Some(reference) = reference.filter(|_| ranked.len() > 1) {
        common.print_line(format_args!(
            "nll_diff is paired by participant, against {}; below 0 is better. Chance scores {:.3}.",
            reference.model, reference.chance_nll
        ))?;
        for (model, others) in api::scores::ties(&result.scores) {
            common.print_line(format_args!("{model} is tied with {}.", listed(&others)))?;
        }
    }
    common.draw_and_end(&result)
}
