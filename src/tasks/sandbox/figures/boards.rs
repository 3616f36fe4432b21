//! Puzzles, bare or under the heat maps of people and models.

use crate::sandbox::puzzle::{Boards, Puzzle};
use crate::sandbox::{api::generate::Generated, heatmap::Heat};
use anyhow::{Context, Result};
use draw::charts::{MARKED, board};
use draw::{figure::Figure, numbers::counted, page::Page, svg::Svg};

const MOST_PUZZLES: usize = 200;
const BOARDS_A_FIGURE: usize = 12;

/// The name in `moves.csv`, and what it counts.
const VIEWS: [(&str, &str); 3] = [
    ("first", "Placements at a board’s start"),
    ("continued", "Placements at a truncated board’s start, reached from the full board"),
    ("all", "All placements, by both sides"),
];

pub fn fill(page: &mut Page, run: &run::Finished<Generated>) -> Result<()> {
    let count = counted(run.boards.0.len(), "puzzle");
    page.say(format!(
        "We generated {count} with a forced win for the player to move, proved by exhaustive search."
    ));
    page.subtitle = count;
    puzzles(page, &run.boards);
    Ok(())
}

/// Opens a section, and gives the puzzles for which it has room.
fn section<'a>(page: &mut Page, title: &str, Boards(puzzles): &'a Boards) -> &'a [Puzzle] {
    page.section(title);
    if puzzles.len() > MOST_PUZZLES {
        page.note(&format!("These are the first {MOST_PUZZLES} of {}.", counted(puzzles.len(), "board")));
    }
    &puzzles[..puzzles.len().min(MOST_PUZZLES)]
}

/// As many figures as it takes for each to fit a printed page.
fn show(page: &mut Page, name: &str, panels: &[Svg], caption: &str, in_pairs: bool, is_marked: bool) {
    let legend = is_marked.then_some(("A winning first move", MARKED));
    for (at, sheet) in panels.chunks(if in_pairs { 4 } else { BOARDS_A_FIGURE }).enumerate() {
        let figure = Figure::new(&format!("{name}-{}", at + 1), sheet.to_vec(), caption);
        page.figure(Figure { in_pairs, ..figure }.with_legend(legend));
    }
}

pub(super) fn puzzles(page: &mut Page, boards: &Boards) {
    let panel = |puzzle: &Puzzle| {
        let winning = puzzle.winning_moves.unwrap_or_default();
        let win = puzzle.moves_to_win.map_or("no win is known".into(), |n| format!("Black wins in {n}"));
        let note = format!("{} in a row; {win}", puzzle.rules().k());
        board(&puzzle.name, &note, puzzle.start, &[], &puzzle.sorted(winning))
    };
    let panels: Vec<_> = section(page, "Puzzles", boards).iter().map(panel).collect();
    show(page, "puzzles", &panels, "Black is X, and moves first.", false, true);
}

pub(super) fn heat_maps(page: &mut Page, boards: &Boards, moves: &data::Frame<Heat>) -> Result<()> {
    if moves.is_empty() {
        return Ok(());
    }
    let puzzles = section(page, "Heat maps", boards);
    let maps = moves.groups(|row| [&*row.view, &row.board, &row.source]);
    let in_pairs = moves.groups(|row| &row.source).len() == 2;
    let model =
        if in_pairs { " The model is each person’s best strategy, on the same placements." } else { "" };
    for (view, meaning) in VIEWS {
        let (mut panels, mut is_marked) = (Vec::new(), false);
        for puzzle in puzzles {
            let marked = puzzle.sorted(puzzle.winning_moves.filter(|_| view != "all").unwrap_or_default());
            for ([.., source], rows) in maps.iter().filter(|(keys, _)| keys[..2] == [view, &puzzle.name]) {
                let (mut heat, place) = (Vec::new(), || format!("moves.csv, board {}", puzzle.name));
                for row in rows {
                    let square = puzzle.rules().parse_square(&row.square).with_context(place)?;
                    heat.push((square, row.probability.0));
                }
                let people = format!("People, {}", counted(rows[0].n.0.unwrap_or(0), "placement"));
                let note = if *source == "human" { &people } else { "Model" };
                is_marked |= !marked.is_empty();
                panels.push(board(&puzzle.name, note, puzzle.start, &heat, &marked));
            }
        }
        let caption = format!("{meaning}, in percent. Black is X, and moves first.{model}");
        let draw =
            |page: &mut Page| show(page, &format!("heat-{view}"), &panels, &caption, in_pairs, is_marked);
        if view == VIEWS[0].0 || panels.is_empty() { draw(page) } else { page.folded(meaning, draw) }
    }
    Ok(())
}
