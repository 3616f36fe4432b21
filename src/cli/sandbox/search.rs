use super::args::{BoardArgs, ExponentArg};
use crate::common::{Common, Ending, choice, number_in};
use data::{Cell, text::counted, text::fixed};
use tasks::sandbox::api::search::{Options, search};
use tasks::sandbox::api::sweep::{Grid, Sweep, Verdicts};
use tasks::sandbox::{agent::roster::SHUTTER_SIZES, policy::Rule, policy::Strategy};

const LIMITED: &str = "Limited search";

/// Prove each board's shortest win, measure its complexity, and sweep the limited search
///
/// Always writes complexity.csv, and boards.csv with any missing solutions filled in. With --sweep or a
/// list of values, it also runs the limited, noisy alpha-beta in every combination and compares the shutter
/// sizes: sweep.csv (Pareto fronts), settings.csv, tradeoff.csv and summary.csv.
#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("limited").multiple(true)))]
#[command(after_help = "Examples:
  planfit sandbox search --boards boards.csv --out complexity
  planfit sandbox search --boards boards.csv --shutter 0,1 --noise 0.5 --runs 1000 --out front
  planfit sandbox search --boards boards.csv --sweep --out sweep")]
pub struct Args {
    #[command(flatten)]
    boards: BoardArgs,
    /// The strategy that orders the moves
    #[arg(long, value_name = "NAME", default_value = "interaction", value_parser = choice::<Strategy>())]
    strategy: Strategy,
    #[command(flatten)]
    exponent: ExponentArg,
    /// Give up a board's proof, or its complexity, at this many nodes
    #[arg(long, value_name = "N", default_value_t = 5_000_000, value_parser = clap::value_parser!(u64).range(1..))]
    max_nodes: u64,
    /// Take the paper's values for the lists not given: noise 0 to 2.5 by 0.25, branching 3,5,7,10 and limit 30,50,100,200
    #[arg(long, group = "limited", help_heading = LIMITED)]
    sweep: bool,
    /// Shutter sizes [default: 0,0.5,1,2]
    #[arg(long, group = "limited", value_name = "A,B", value_delimiter = ',', value_parser = number_in(SHUTTER_SIZES), help_heading = LIMITED)]
    shutter: Vec<f64>,
    /// Standard deviations of the noise on each square's value [default: 0.5]
    #[arg(long, group = "limited", value_name = "A,B", value_delimiter = ',', value_parser = number_in(0.0..=1000.0), help_heading = LIMITED)]
    noise: Vec<f64>,
    /// Moves that X tries in a position [default: 5]
    #[arg(long, group = "limited", value_name = "A,B", value_delimiter = ',', value_parser = clap::value_parser!(u32).range(1..=128), help_heading = LIMITED)]
    branching: Vec<u32>,
    /// Most nodes of a search, the paper's move limit [default: 30]
    #[arg(long, group = "limited", value_name = "A,B", value_delimiter = ',', value_parser = clap::value_parser!(u32).range(1..), help_heading = LIMITED)]
    limit: Vec<u32>,
    /// Searches for each combination
    #[arg(long, requires = "limited", value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(10..=1_000_000), help_heading = LIMITED)]
    runs: u32,
    /// Let O try as many moves as X, as the paper's text says, and not only its first
    #[arg(long, requires = "limited", help_heading = LIMITED)]
    opponent_branches: bool,
    /// Do not let a threat by the opponent override all values
    #[arg(long, requires = "limited", help_heading = LIMITED)]
    no_forced_reply: bool,
}

pub fn run(args: Args, common: &Common) -> Ending {
    let Args { strategy, max_nodes, runs, opponent_branches, shutter, noise, branching, limit, .. } = args;
    let rule = Rule { strategy, exponent: args.exponent.exponent, forced_reply: !args.no_forced_reply };
    let is_limited = args.sweep || [shutter.len(), noise.len(), branching.len(), limit.len()] != [0; 4];
    let grid = is_limited.then(|| Grid::new(&shutter, &noise, &branching, &limit, args.sweep));
    let options = Options { rule, max_nodes, grid, runs, opponent_branches };
    let searches = run::proceed!(search(args.boards.read()?, &options, &common.session()));
    let lines = searches.complexity.iter().map(|row| {
        let (nodes, moves) = (Cell::from(row.complexity.0), Cell::from(row.proved_moves_to_win.0));
        vec![row.board.clone(), nodes.to_string(), moves.to_string(), row.proved_winning_moves.clone()]
    });
    common.print_table(&["board", "complexity", "shortest win", "starts with"], &Vec::from_iter(lines))?;
    searches.sweep.iter().try_for_each(|sweep| print_sweep(common, sweep))?;
    common.draw_and_end(&searches)
}

fn print_sweep(common: &Common, sweep: &Sweep) -> std::io::Result<()> {
    let lines = sweep.summary.iter().map(|row| {
        let means = [row.correct, row.computations, row.on_front, row.on_front_significant];
        let labels = [row.shutter_size.0.to_string(), row.n_settings.to_string()];
        labels.into_iter().chain(means.map(|mean| fixed(mean, 3))).collect()
    });
    common.print_line("")?;
    common.print_table(&data::Tabular::header(&sweep.summary), &Vec::from_iter(lines))?;
    let Verdicts { narrow, tie, trade_off, wider } = Verdicts::of(&sweep.settings);
    let [narrow, tie, trade_off, wider] = [narrow, tie, trade_off, wider].map(|share| 100.0 * share);
    if !narrow.is_nan() {
        common.print_line(format_args!(
            "In {}, the narrowest shutter dominates in {narrow:.1}%, ties in {tie:.1}%, trades off in {trade_off:.1}% \
             and is dominated in {wider:.1}%",
            counted(sweep.settings.len(), "setting")
        ))?;
    }
    Ok(())
}
