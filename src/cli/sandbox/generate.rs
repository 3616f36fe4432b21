use super::tables::write_boards;
use crate::common::Common;
use crate::common::parse_size;
use crate::output::OutputArgs;
use crate::table::{print_line, print_table};
use anyhow::{Result, ensure};
use data::text::counted;
use game::{Canonical, Rules};
use run::{Fingerprint, Job};
use serde_json::json;
use std::collections::HashSet;
use tasks::sandbox::ALGORITHM_VERSION;
use tasks::sandbox::generate::Wanted;
use tasks::sandbox::puzzle::Puzzle;

/// Make new puzzles whose shortest forced win is proved, each with its truncated version
///
/// Looks through games of a careless strategy for positions in which X wins in exactly --moves. The
/// truncated version adds a winning move and O's best defence. Writes boards.csv.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  planfit sandbox generate --puzzles 5 --out puzzles
  planfit sandbox generate --board 10x10 --k 5 --moves 5 --max-solutions 1 --out large")]
pub struct Args {
    /// How many puzzles to make
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    puzzles: u32,
    /// Size of the board
    #[arg(long, value_name = "ROWSxCOLS", default_value = "6x6", value_parser = parse_size)]
    board: [usize; 2],
    /// Length of the run that wins
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = clap::value_parser!(u8).range(3..=6))]
    k: u8,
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
    #[command(flatten)]
    output: OutputArgs,
}

pub fn run(args: Args, common: &Common) -> Result<()> {
    let rules = Rules::new(args.board[0], args.board[1], args.k.into())?;
    let min_marks = args.min_marks.map_or(rules.square_count() / 4, usize::from);
    let wanted =
        Wanted { rules, moves: args.moves.into(), max_solutions: args.max_solutions.into(), min_marks };
    ensure!(
        min_marks + 2 * wanted.moves - 1 <= rules.square_count(),
        "the board has no room for {min_marks} marks and a win in {} moves; lower --min-marks or --moves",
        wanted.moves
    );
    let settings = json!({
        "algorithm": ALGORITHM_VERSION, "board": args.board, "k": args.k, "wanted": wanted, "games": args.games,
    });
    let run = args.output.open(common, "sandbox generate", &settings)?;
    let job = |number| Job {
        name: format!("puzzle {number}"),
        inputs: Fingerprint::of(&number),
        cost: 1,
        task: number,
    };
    let jobs: Vec<Job<u32>> = (1..=args.puzzles).map(job).collect();
    let results = run.old_stage("generate", &jobs, |&number, _| {
        let seed = common.seed().nth(number.into());
        Ok((0..args.games).find_map(|game| wanted.in_game(seed.nth(game.into()))))
    })?;
    let Some(results) = results.into_iter().collect::<Option<Vec<_>>>() else { return run.old_finish() };

    let (mut puzzles, mut seen) = (Vec::new(), HashSet::new());
    for found in results.iter().flatten() {
        let pair = wanted.puzzles(&format!("P{}", puzzles.len() / 2 + 1), found);
        let images = pair.each_ref().map(|puzzle| Canonical::of(&puzzle.start).image);
        if images.iter().all(|image| !seen.contains(image)) {
            seen.extend(images);
            puzzles.extend(pair);
        }
    }
    let advice =
        "with another --out, raise --games or --max-solutions, or change --moves, --min-marks or --board";
    ensure!(
        !puzzles.is_empty(),
        "found no such puzzle in {} games; {advice}",
        u64::from(args.games) * u64::from(args.puzzles)
    );
    let made = puzzles.len() / 2;
    if made < jobs.len() {
        common.warn(format_args!("found only {made} of {} distinct puzzles; {advice}", jobs.len()));
    }
    write_boards(&run, &puzzles)?;
    let line = |puzzle: &Puzzle| {
        let winning = puzzle.names(puzzle.winning_moves.unwrap_or_default());
        vec![
            puzzle.name.clone(),
            puzzle.moves_to_win.unwrap_or_default().to_string(),
            winning,
            puzzle.start.to_string(),
        ]
    };
    print_table(
        &["board", "shortest win", "starts with", "picture"],
        &puzzles.iter().map(line).collect::<Vec<_>>(),
    )?;
    print_line(format_args!("{} in {}", counted(made, "puzzle"), run.path("boards.csv").display()))?;
    run.old_finish()
}
