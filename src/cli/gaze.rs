use super::common::{Common, Ending, number_in};
use super::input::{Need, TrialArgs};
use data::text::{counted, fixed};
use data::{Input, Table};
use tasks::gaze::align::align;

/// Turn an eye tracker's fixations into squares and trials
///
/// Takes a calibration in which each person looked at every square and pressed a key. From it, finds the offset
/// between the two computers' clocks and the map from pixels to the board. The log needs `onset_ms` (when the
/// position appeared, on the experiment's clock) and `rt_ms`. Writes fixations.csv, which `simulate --fixations`
/// takes, calibration.csv and presses.csv.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  planfit gaze moves.csv --fixations tracker.csv --calibration presses.csv --out gaze
  planfit simulate moves.csv --params fits --fixations gaze/fixations.csv --out attention")]
pub struct Args {
    /// A table of participant, start_ms, end_ms (on the tracker's clock), x and y (in pixels)
    #[arg(long, value_name = "FILE")]
    fixations: Input,
    /// A table of participant, square and time_ms (of the key press, on the experiment's clock)
    #[arg(long, value_name = "FILE")]
    calibration: Input,
    /// The tracker's clock minus the experiment's; 0 if they are one [default: found for each person]
    #[arg(long, value_name = "MS", allow_negative_numbers = true, value_parser = number_in(-1e14..=1e14))]
    offset: Option<f64>,
    #[command(flatten)]
    trials: TrialArgs,
}

pub fn run(args: Args, common: &Common) -> Ending {
    let log = args.trials.read(common, Need::Boards)?;
    let (fixations, presses) = (Table::read(&args.fixations)?, Table::read(&args.calibration)?);
    let gaze = run::proceed!(align(&log, &fixations, &presses, args.offset, &common.session()));
    let columns =
        ["participant", "offset_ms", "offset_ms_lo", "offset_ms_hi", "error", "n_trials", "on_board"];
    common.print_columns(&gaze.calibration, &columns, |number| {
        fixed(number, if number.abs() < 2.0 { 2 } else { 0 })
    })?;
    let path = gaze.record.path("fixations.csv");
    common.print_line(format_args!("{} in {}", counted(gaze.fixations.len(), "fixation"), path.display()))?;
    common.draw_and_end(&gaze)
}
