use super::common::{Common, Ending, count, parse_size};
use super::input::{Need, TrialArgs};
use api::design::{Options, design};
use data::text::{counted, fixed};
use data::{Frame, Input};
use infer::models::ModelChoice;
use run::proceed;

/// Choose the positions that tell most about the horizon, planning depth, a parameter or the model
///
/// Picks positions for an experiment in which everybody makes one move on each board. They come from
/// simulated games, or from TRIALS, and no two are alike. Writes positions.csv, a log that `recover`, `power` and
/// `simulate` take; gain.csv, which compares them with ordinary positions; and a report with the boards.
/// The defaults take about a CPU-minute.
#[derive(clap::Args)]
#[command(
    mut_arg("trials", |arg| arg.required(false).help("Trial logs whose positions are the candidates [default: simulated games]")),
    after_help = "Examples:
  planfit design --model horizon --positions 30 --out puzzles
  planfit design --positions 60 --out depth
  planfit recover depth/positions.csv --people 100 --effort quick
  planfit design moves.csv --positions 40 --target drop_rate --out attention
  planfit design --positions 80 --model main,no-tree --choices --out tree"
)]
pub struct Args {
    /// How many positions to choose
    #[arg(long, value_name = "N", default_value_t = 60, value_parser = count(1..=300))]
    positions: usize,
    /// What to measure: horizon, planning_depth, or one of the model's parameters [default: the model's own of the first two]
    #[arg(long, value_name = "NAME")]
    target: Option<String>,
    /// The model, or two to tell apart: names from `planfit models`, or model files
    #[arg(long, value_name = "A,B", default_value = "main", value_delimiter = ',')]
    model: Vec<ModelChoice>,
    /// Offer two moves on each board, in the columns option_1 and option_2
    #[arg(long)]
    choices: bool,
    /// The most positions to try; the time grows with them. With --choices, the default is 3000
    #[arg(long, value_name = "N", default_value_t = 8000, default_value_if("choices", "true", "3000"), value_parser = count(1..=1_000_000))]
    candidates: usize,
    /// Simulated people for whom the positions are chosen; half as many others test them
    #[arg(long, value_name = "N", default_value_t = 2000, value_parser = count(100..=10_000), hide_short_help = true)]
    people: usize,
    /// Size of the board in simulated games
    #[arg(long, value_name = "ROWSxCOLS", default_value = "4x9", value_parser = parse_size, conflicts_with = "trials")]
    board: [usize; 2],
    /// A file or folder from `planfit emulate`, in place of the built-in or tuned emulator; repeatable
    #[arg(long, value_name = "FILE")]
    emulator: Vec<Input>,
    #[command(flatten)]
    trials: TrialArgs,
}

pub fn run(args: Args, common: &Common) -> Ending {
    const ROWS_SHOWN: usize = 4;
    let Args { positions, target, choices, candidates, people, emulator: emulators, trials, .. } = args;
    let filters = [&trials.people.participant, &trials.people.exclude];
    anyhow::ensure!(
        trials.is_given() || filters.iter().all(|ids| ids.is_empty()),
        "--participant and --exclude choose from a log; give TRIALS, or leave them out"
    );
    let (models, rules) = (ModelChoice::all(&args.model)?, trials.rules(args.board)?);
    let log = trials.is_given().then(|| trials.read(common, Need::Boards)).transpose()?;
    let options = Options { models, target, positions, choices, candidates, people, rules, emulators };
    let designed = proceed!(design(log.as_ref(), &options, &common.session()));
    let some = designed.gain.iter().rev().step_by(positions.div_ceil(ROWS_SHOWN)).rev();
    common.print_line("How well a linear rule recovers the truth from new simulated people's answers:")?;
    common.print_columns(&some.map(|row| (**row).clone()).collect::<Frame<_>>(), &[], |number| {
        fixed(number, 2)
    })?;
    let path = designed.record.path("positions.csv");
    common.print_line(format_args!("{} in {}", counted(positions, "position"), path.display()))?;
    common.draw_and_end(&designed)
}
