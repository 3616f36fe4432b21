use crate::common::{Common, Ending, RulesArgs};
use tasks::sandbox::{api::generate::generate, generate::Wanted};

/// Make new puzzles whose shortest forced win is proved, each with its truncated version
///
/// Looks through games of a careless strategy for positions in which X wins in exactly --moves. The
/// truncated version adds a winning move and O's best defence. Writes boards.csv.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  planfit sandbox generate --puzzles 5 --out puzzles
  planfit sandbox generate --board 10x10 --k 5 --moves 5 --max-solutions 1 --out large")]
#[command(mut_arg("board", |arg| arg.default_value("6x6")))]
pub struct Args {
    /// How many puzzles to make
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    puzzles: u32,
    #[command(flatten)]
    rules: RulesArgs,
    /// X's moves in the shortest win on the full board, the last one included
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = clap::value_parser!(u8).range(2..=8))]
    moves: u8,
    /// Most first moves that may win so soon, on either version
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = clap::value_parser!(u8).range(1..))]
    max_solutions: u8,
    /// Fewest marks on the full board [default: a quarter of its squares]
    #[arg(long, value_name = "N")]
    min_marks: Option<u8>,
    /// Games to look through for each puzzle before giving up
    #[arg(long, value_name = "N", default_value_t = 2000, value_parser = clap::value_parser!(u32).range(1..))]
    games: u32,
}

pub fn run(args: Args, common: &Common) -> Ending {
    let rules = args.rules.rules()?;
    let min_marks = args.min_marks.map_or(rules.square_count() / 4, usize::from);
    let wanted =
        Wanted { rules, moves: args.moves.into(), max_solutions: args.max_solutions.into(), min_marks };
    let made = run::proceed!(generate(wanted, args.puzzles, args.games, &common.session()));
    let lines = Vec::from_iter(made.boards.0.iter().map(|puzzle| {
        let moves = puzzle.moves_to_win.unwrap_or_default().to_string();
        let winning = puzzle.names(puzzle.winning_moves.unwrap_or_default());
        vec![puzzle.name.clone(), moves, winning, puzzle.start.to_string()]
    }));
    common.print_table(&["board", "shortest win", "starts with", "picture"], &lines)?;
    let count = data::text::counted(lines.len() / 2, "puzzle");
    common.print_line(format_args!("{count} in {}", made.record.path("boards.csv").display()))?;
    common.draw_and_end(&made)
}
