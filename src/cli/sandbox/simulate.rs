use super::args::{BoardArgs, ExponentArg, SearchArgs};
use crate::common::{Common, Ending, choice, number_in};
use anyhow::ensure;
use data::Input;
use data::text::{counted, fixed};
use tasks::sandbox::agent::roster::{MAX_PLACEMENTS, Players, SHARES, SHUTTER_SIZES};
use tasks::sandbox::agent::{Agent, InternalSearch};
use tasks::sandbox::api::simulate::{Options, simulate};
use tasks::sandbox::policy::{EVEN_WEIGHT, Parameters, Rule, Strategy};

/// Predict moves and write synthetic logs, from a strategy or from a search in the head
///
/// Writes moves.csv (move probabilities at each board's start), summary.csv (their entropy at the truncated
/// starts, and in the same positions when reached from the full boards), and actions.csv with
/// participants.csv, which `fit` and `stats` read.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  planfit sandbox simulate --boards boards.csv --strategy interaction --shutter 0 --out shutter
  planfit sandbox simulate --boards boards.csv --params fits --out lookalikes
  planfit sandbox simulate --boards boards.csv --search alpha-beta --depth 2 --out alpha-beta
  planfit sandbox simulate --boards boards.csv --search mcts --simulations 200 --out mcts")]
pub struct Args {
    #[command(flatten)]
    boards: BoardArgs,
    /// Simulate the people of a fit's folder, or of a table like its participants.csv
    #[arg(long, value_name = "FILE", conflicts_with_all = [
        "strategy", "shutter", "lapse", "opponent_weight", "forced_reply", "exponent", "search", "people", "only"
    ])]
    params: Option<Input>,
    /// How squares are scored [default: interaction]
    #[arg(long, value_name = "NAME", value_parser = choice::<Strategy>())]
    strategy: Option<Strategy>,
    /// Size of the shutter [default: no shutter]
    #[arg(long, value_name = "SIZE", value_parser = number_in(SHUTTER_SIZES))]
    shutter: Option<f64>,
    /// Share of placements made at random
    #[arg(long, value_name = "P", default_value_t = 0.0, value_parser = number_in(SHARES))]
    lapse: f64,
    /// Weight of O's paths, from 0 (ignored) to 1 [default: 0.5, the same as X's]
    #[arg(long, value_name = "W", value_parser = number_in(SHARES))]
    opponent_weight: Option<f64>,
    /// Let a threat by the opponent override all values; alpha-beta always does
    #[arg(long)]
    forced_reply: bool,
    #[command(flatten)]
    exponent: ExponentArg,
    /// People to simulate on each board
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u32).range(0..=10_000))]
    people: u32,
    /// Placements of each person, where --params gives none
    #[arg(long, value_name = "N", default_value_t = 30, value_parser = clap::value_parser!(u32).range(1..=MAX_PLACEMENTS as i64))]
    placements: u32,
    #[command(flatten)]
    search: SearchArgs,
}

impl Args {
    fn players(&self) -> anyhow::Result<Players> {
        let search = self.search.read()?;
        let scores =
            self.strategy.is_some() || self.shutter.or(self.opponent_weight).is_some() || self.forced_reply;
        ensure!(
            !(matches!(search, Some(InternalSearch::Mcts { .. })) && scores),
            "MCTS scores no squares; leave out --strategy, --shutter, --opponent-weight and --forced-reply"
        );
        if let Some(path) = &self.params {
            return Ok(Players::Listed(data::Table::read_or_part(path, "participants.csv")?));
        }
        let strategy = self.strategy.unwrap_or(Strategy::Interaction);
        let rule = Rule { strategy, exponent: self.exponent.exponent, forced_reply: self.forced_reply };
        let opponent_weight = self.opponent_weight.unwrap_or(EVEN_WEIGHT);
        let parameters = Parameters { lapse: self.lapse, shutter_size: self.shutter, opponent_weight };
        Ok(Players::Alike { agent: Agent { rule, parameters, search }, people: self.people })
    }
}

pub fn run(args: Args, common: &Common) -> Ending {
    let puzzles = args.boards.read()?;
    let options =
        Options { players: args.players()?, placements: args.placements, samples: args.search.samples };
    let made = run::proceed!(simulate(puzzles, &options, &common.session()));
    let lines = Vec::from_iter(made.summary.as_chunks().0.iter().map(|[full, truncated]| {
        let board = if full.board.is_empty() { "mean" } else { &full.board };
        vec![board.into(), fixed(full.entropy.value, 3), fixed(truncated.entropy.value, 3)]
    }));
    if !lines.is_empty() {
        common.print_table(&["entropy at", "from full", "from truncated"], &lines)?;
    }
    let placements = counted(made.participants.iter().map(|row| row.n_placements).sum(), "placement");
    common.print_line(format_args!("{placements} in {}", made.record.path("actions.csv").display()))?;
    common.draw_and_end(&made)
}
