//! Puzzles, bare or under the heat maps of people and models.

use crate::source::{Record, Results, Run, position};
use anyhow::Result;
use draw::charts::{MARKED, board};
use draw::figure::Figure;
use draw::numbers::counted;
use draw::page::Page;
use draw::svg::Svg;
use game::{Position, Square};
use stats::group_by;

const MOST_PUZZLES: usize = 200;
const BOARDS_A_FIGURE: usize = 12;

/// The name in `moves.csv`, and what it counts.
const VIEWS: [(&str, &str); 3] = [
    ("first", "Placements at a board’s start"),
    ("continued", "Placements at a truncated board’s start, reached from the full board"),
    ("all", "All placements, by both sides"),
];

struct Puzzle<'a> {
    name: &'a str,
    start: Position,
    winning: Vec<Square>,
    moves_to_win: &'a str,
}

fn read<'a>(page: &mut Page, table: &'a Results) -> Result<Vec<Puzzle<'a>>> {
    let puzzle = |row: &Record<'a>| -> Result<_> {
        let start = position(row.text("picture")?, row.text("k")?, "x").map_err(|error| row.error(error))?;
        let squares =
            row.label("winning_moves").split_whitespace().map(|name| start.rules().parse_square(name));
        let winning = squares.collect::<Result<_, _>>().map_err(|error| row.error(error))?;
        Ok(Puzzle { name: row.text("board")?, start, winning, moves_to_win: row.label("x_moves_to_win") })
    };
    let rows = table.rows();
    if rows.len() > MOST_PUZZLES {
        page.note(&format!("These are the first {MOST_PUZZLES} of {}.", counted(rows.len(), "board")));
    }
    rows.iter().take(MOST_PUZZLES).map(puzzle).collect()
}

/// As many figures as it takes for each to fit a printed page.
fn show(page: &mut Page, name: &str, panels: &[Svg], caption: &str, in_pairs: bool, is_marked: bool) {
    for (at, sheet) in panels.chunks(if in_pairs { 4 } else { BOARDS_A_FIGURE }).enumerate() {
        let figure = Figure::new(&format!("{name}-{}", at + 1), sheet.to_vec(), caption);
        page.figure(
            Figure { in_pairs, ..figure }.with_legend(is_marked.then_some(("A winning first move", MARKED))),
        );
    }
}

pub fn puzzles(page: &mut Page, run: &Run) -> Result<()> {
    let table = run.table("boards.csv")?;
    page.section("Puzzles");
    let puzzles = read(page, &table)?;
    let panel = |puzzle: &Puzzle| {
        let k = puzzle.start.rules().k();
        let note = match puzzle.moves_to_win {
            "" => format!("{k} in a row; no win is known"),
            moves => format!("{k} in a row; Black wins in {moves}"),
        };
        board(puzzle.name, &note, puzzle.start, &[], &puzzle.winning)
    };
    show(
        page,
        "puzzles",
        &puzzles.iter().map(panel).collect::<Vec<_>>(),
        "Black is X, and moves first.",
        false,
        true,
    );
    Ok(())
}

pub fn heat_maps(page: &mut Page, run: &Run) -> Result<()> {
    let (table, Some(moves)) = (run.table("boards.csv")?, run.optional("moves.csv")?) else { return Ok(()) };
    page.section("Heat maps");
    let puzzles = read(page, &table)?;
    let maps = group_by(moves.rows(), |row| ["view", "board", "source"].map(|key| row.label(key)));
    let in_pairs = moves.groups("source")?.len() == 2;
    for (view, meaning) in VIEWS {
        let (mut panels, mut is_marked) = (Vec::new(), false);
        for puzzle in &puzzles {
            let marked = if view == "all" { &[][..] } else { &puzzle.winning };
            for ([.., source], rows) in maps.iter().filter(|(keys, _)| keys[..2] == [view, puzzle.name]) {
                let mut heat = Vec::new();
                for row in rows {
                    heat.extend(row.square("square", &puzzle.start)?.zip(Some(row.number("probability")?)));
                }
                let note = match (*source, rows[0].optional_number("n")? as usize) {
                    ("human", count) => format!("People, {}", counted(count, "placement")),
                    _ => "Model".into(),
                };
                is_marked |= !marked.is_empty();
                panels.push(board(puzzle.name, &note, puzzle.start, &heat, marked));
            }
        }
        let model = if in_pairs {
            " The model is each person’s best strategy, on the same placements."
        } else {
            ""
        };
        let caption = format!("{meaning}, in percent. Black is X, and moves first.{model}");
        let draw =
            |page: &mut Page| show(page, &format!("heat-{view}"), &panels, &caption, in_pairs, is_marked);
        if view == VIEWS[0].0 || panels.is_empty() { draw(page) } else { page.folded(meaning, draw) }
    }
    Ok(())
}
