use super::common::Common;
use super::player::{PlayerArgs, draw_board};
use analysis::explanation::{Branch, HeldPattern, Reasoning, Shown, Sight};
use anyhow::{Result, ensure};
use api::explain::{Options, explain};
use data::text::counted;
use data::write_atomically;
use game::{Player, Position, SquareSet};
use std::path::{Path, PathBuf};

/// Show what a model sees and plays in one position
///
/// Prints the move probabilities, the patterns present with their weights, and one sampled search:
/// what it dropped, its principal variation and its tree. Another --seed samples another search. For a
/// model with a horizon, it prints the forcing lines and how far the player sees.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  planfit explain ........./...xo..../...xo..../......... --params fits --participant 3
  planfit explain ........./...xo..../...xo..../......... --params cv --participant 3 --where fold=1 --svg why.svg")]
pub struct Args {
    /// The rows from top to bottom, joined by `/`, with `x`, `o` and `.`
    board: String,
    /// Length of the run that wins
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = clap::value_parser!(u8).range(3..=6))]
    k: u8,
    /// Who moves, in a puzzle whose piece counts do not tell
    #[arg(long, value_name = "PLAYER", value_parser = ["x", "o"])]
    to_move: Option<String>,
    /// The opponent's last move, and the mover's own before it, for a model that reads them
    #[arg(long, value_name = "SQUARE,SQUARE", value_delimiter = ',')]
    last: Vec<String>,
    /// Searches behind the move probabilities
    #[arg(long, value_name = "N", default_value_t = 10_000, value_parser = clap::value_parser!(u32).range(1..=10_000_000))]
    samples: u32,
    /// The most nodes of the tree to show
    #[arg(long, value_name = "N", default_value_t = 25, value_parser = clap::value_parser!(u16).range(0..=2000))]
    nodes: u16,
    /// How many moves deep to show it
    #[arg(long, value_name = "N", default_value_t = 8)]
    plies: u8,
    /// Also draw it all into this SVG file, which replaces only an earlier such picture; with -, only onto standard output
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    player: PlayerArgs,
}

pub fn run(args: Args, common: &Common) -> Result<()> {
    args.svg.as_deref().map_or(Ok(()), check_replaceable)?;
    let options = Options {
        k: args.k.into(),
        to_move: args.to_move.as_deref().and_then(Player::named),
        last_moves: args.last.clone(),
        conditions: args.player.conditions(),
        samples: args.samples,
        shown: Shown { nodes: args.nodes.into(), plies: args.plies.into() },
        seed: common.seed(),
    };
    let parameters = args.player.parameters.read(common)?;
    let (title, explanation) = explain(&args.board, &parameters, &options)?;
    if parameters.model.reads_history() && args.last.is_empty() {
        common.warn(format_args!(
            "model {} reads the last moves; give them with --last",
            parameters.model.name
        ));
    }
    if let Some(host) = &common.host {
        host.keep("explanation.svg", report::explanation::draw(&explanation, &title).into());
    }
    if let Some(path) = &args.svg {
        write_atomically(path, report::explanation::draw(&explanation, &title))?;
        if path == Path::new("-") {
            return Ok(());
        }
        common.note(format_args!("The picture is in {}.", path.display()));
    }
    common.print_line(format_args!("{title}\n\nMove probabilities, in percent (. is below 0.5):"))?;
    let found = |square| {
        explanation.probabilities.iter().find(|(other, _)| *other == square).map_or(0.0, |own| own.1)
    };
    common.print_line(draw_board(&explanation.position, None, |square| percent(found(square))))?;
    match (&explanation.reasoning, &explanation.sight) {
        (Some(reasoning), _) => print_reasoning(common, &explanation.position, reasoning),
        (_, Some(sight)) => print_sight(common, &explanation.position, sight),
        _ => Ok(common.print_line("\nThis model does not search.")?),
    }
}

fn print_sight(common: &Common, position: &Position, sight: &Sight) -> Result<()> {
    common.print_line(
        "\nForcing lines (W2 wins in 2 of the mover's moves, and L1 loses in 1 of the opponent's):",
    )?;
    common.print_line(draw_board(position, None, |square| sight.label(square).unwrap_or(".".into())))?;
    let [one, two, three, more] = sight.measures.sees.map(|chance| format!("{:.0}%", 100.0 * chance));
    common.print_line(format_args!(
        "\nThis player has a horizon of {:.2}, and sees lines of 1, 2, 3 and more moves with chances of {one}, {two}, \
         {three} and {more}.\n\nMove probabilities if no line is seen:",
        sight.measures.horizon
    ))?;
    Ok(common.print_line(draw_board(position, None, |square| percent(sight.by_heuristic[square.index()])))?)
}

fn percent(probability: f64) -> String {
    if probability > 0.005 { format!("{:.0}", 100.0 * probability) } else { ".".into() }
}

fn check_replaceable(path: &Path) -> Result<()> {
    let is_replaceable = |text: String| text.is_empty() || report::explanation::is_picture(&text);
    ensure!(
        path == Path::new("-") || !path.is_file() || std::fs::read_to_string(path).is_ok_and(is_replaceable),
        "{} exists already, and is not a picture from `planfit explain`; give --svg another name",
        path.display()
    );
    Ok(())
}

fn print_reasoning(common: &Common, position: &Position, reasoning: &Reasoning) -> Result<()> {
    let name = |square| position.rules().square_name(square);
    let names = |squares: SquareSet| squares.iter().map(name).collect::<Vec<_>>().join(" ");
    let mover = position.mover();
    common.print_line(format_args!("\nThe position is worth {:.2} to {mover}:", reasoning.value))?;
    let line = |HeldPattern { player, present, adds, is_dropped }: &HeldPattern| {
        let numbers = [present.for_mover, *adds].map(|number| format!("{number:.2}"));
        let words =
            [player.to_string(), present.name.to_string(), names(present.pieces), names(present.room)];
        words.into_iter().chain(numbers).chain([if *is_dropped { "dropped" } else { "" }.into()]).collect()
    };
    let centre = ["", "w_center", "", "", "", &format!("{:.2}", reasoning.centre), ""].map(String::from);
    let lines = Vec::from_iter([centre.to_vec()].into_iter().chain(reasoning.patterns.iter().map(line)));
    common.print_table(
        &["player", "pattern", "pieces", "empty", "weight", "adds", "in the search below"],
        &lines,
    )?;

    if !reasoning.biases.is_empty() {
        common.print_line("\nWhat the biases add to each move:")?;
        let bias =
            |square| reasoning.biases.iter().find(|(other, _)| *other == square).map_or(0.0, |own| own.1);
        common.print_line(draw_board(position, None, |square| format!("{:.1}", bias(square))))?;
    }

    let Reasoning { search, tree, .. } = reasoning;
    let (planning_depth, expanded) = (tree.planning_depth, tree.expansions.len());
    common.print_line(format_args!(
        "\nOne sampled search plays {} after {}, with a value of {:.2} and a planning depth of {planning_depth}.",
        name(search.square()),
        counted(search.iterations as usize, "iteration"),
        search.value
    ))?;
    let players = [mover, mover.opponent()].into_iter().cycle();
    let moves = Vec::from_iter(players.zip(&reasoning.line).map(|(by, &to)| format!("{by} {}", name(to))));
    let line = if moves.is_empty() { "none".into() } else { moves.join(", ") };
    common.print_line(format_args!("Principal variation: {line}"))?;
    for HeldPattern { player, present, .. } in &reasoning.overlooked {
        let (pattern, pieces) = (&present.name, names(present.pieces));
        common.print_line(format_args!("  Dropped along it: {player}'s {pattern} on {pieces}"))?;
    }
    if !reasoning.branches.is_empty() {
        common.print_line(format!(
            "\nIts largest branches, of {expanded} nodes (* is the principal variation):"
        ))?;
    }
    for &Branch { depth, player, square, size, is_principal } in &reasoning.branches {
        let (indent, mark) = ("| ".repeat(depth - 1), if is_principal { " *" } else { "" });
        common.print_line(format_args!("  {indent}{player} {} ({size}){mark}", name(square)))?;
    }
    Ok(())
}
