use super::common::{Common, Ending, RulesArgs, count};
use api::emulate::{Options, Size, emulate};
use data::text::fixed;
use infer::models::ModelChoice;
use run::proceed;

/// Train a closer emulator than the one that `fit` would tune by itself
///
/// An emulator is a small network that gives a model's move probabilities without searching. It learns
/// from the model's own searches, and needs no data. Those for the paper's models and `extended` on 4 by 9 are built
/// in. Writes model.emulator, and summary.csv with its divergence from the true model in nats per move.
/// The defaults take about 10 CPU-minutes for a model like `main`.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  planfit emulate --model mine.model --start --out mine-emulator
  planfit fit moves.csv --model mine.model --emulator mine-emulator
  planfit emulate --board 6x7 --k 5 --positions 64000 --out large")]
pub struct Args {
    /// A name from `planfit models`, or a model file
    #[arg(long, value_name = "NAME", default_value = "main")]
    model: ModelChoice,

    #[command(flatten)]
    game: RulesArgs,

    /// Simulated positions to learn from; the time grows with them, and the error falls
    #[arg(long, value_name = "N", default_value_t = 24_000, value_parser = count(256..=10_000_000))]
    positions: usize,

    /// Go on from this emulator, or from the nearest built-in one, and keep its width
    #[arg(long, value_name = "EMULATOR", conflicts_with = "width")]
    start: Option<Option<data::Input>>,

    /// Networks to train and average; their errors partly cancel
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = count(1..=16), hide_short_help = true)]
    members: usize,

    /// Searches in each position
    #[arg(long, value_name = "N", default_value_t = 256, value_parser = count(1..=4096), hide_short_help = true)]
    searches: usize,

    /// Passes of the training through all positions
    #[arg(long, value_name = "N", default_value_t = 16, value_parser = count(1..=1000), hide_short_help = true)]
    epochs: usize,

    /// Units in each layer of the network
    #[arg(long, value_name = "N", default_value_t = 128, value_parser = count(8..=512), hide_short_help = true)]
    width: usize,
}

pub fn run(
    Args { model, game, positions, start, members, searches, epochs, width }: Args,
    common: &Common,
) -> Ending {
    let (rules, options) =
        (game.rules()?, Options { size: Size { positions, searches, epochs, width }, members, start });
    let emulation = proceed!(emulate(&model.one()?, rules, &options, &common.session()));
    common.print_columns(&emulation.summary, &[], |number| fixed(number, 4))?;
    common
        .print_line(format_args!("Emulator: {}", emulation.record.path(infer::emulators::FILE).display()))?;
    common.draw_and_end(&emulation)
}
