//! The picture of `explain`.

use analysis::explanation::{Branch, Explanation, HeldPattern, Reasoning};
use draw::board::Board;
use draw::palette::{BLUE, GREY, INK, ORANGE, VERMILION, WHITE};
use draw::svg::{Anchor, Font, Paint, Point, Svg};
use draw::text;
use game::{Player, Position, SquareSet};
use model::horizon::{Tactic, TacticKind};

const FIRST_CAPTION: &str = "Move probabilities (%)";
const SIDE: f64 = 32.0;
const LINE: f64 = 18.0;
const GAP: f64 = 24.0;
const LEFT: Font = Font::new(12.0, Anchor::Start);

pub fn draw(explanation: &Explanation, title: &str) -> String {
    let Explanation { position, probabilities, reasoning, sight } = explanation;
    let heat = Board { position: *position, heat: probabilities, marked: &[], side: SIDE }.draw();
    let mut rows = vec![vec![captioned(FIRST_CAPTION, &heat)]];
    if let Some(sight) = sight {
        let heat =
            Vec::from_iter(position.empty_squares().iter().map(|own| (own, sight.by_heuristic[own.index()])));
        let board = |heat: &[_], marked: &[_]| Board { position: *position, heat, marked, side: SIDE }.draw();
        rows[0].push(captioned("If no forcing line is seen (%)", &board(&heat, &[])));
        if let Some(tactic) = Tactic::of(position, None) {
            let aim = if tactic.kind == TacticKind::Win { "win" } else { "avoid a loss" };
            let caption = format!("The moves that {aim}; the shortest line has {}", tactic.length);
            rows.push(vec![captioned(&caption, &board(&[], &Vec::from_iter(tactic.right.iter())))]);
        }
    }
    if let Some(reasoning) = reasoning {
        rows[0].push(captioned("One search: its principal variation", &variation(position, reasoning)));
        let present = patterns(position, &reasoning.patterns);
        let value = format!("Value for {}: {:.2}", position.mover(), reasoning.value);
        rows.push(vec![
            captioned("Patterns present (dashed: dropped in that search)", &present),
            captioned(&value, &values(position, reasoning)),
        ]);
        let nodes = reasoning.tree.expansions.len();
        let caption = format!("That search's largest branches, of {nodes} nodes (nodes under each move)");
        rows.push(vec![captioned(&caption, &tree(position, &reasoning.branches))]);
    }
    let heading = Font::new(14.0, Anchor::Start).bold();
    let mut svg = Svg::new(GAP + text::width(title, 15.0), GAP);
    svg.text([GAP / 2.0, GAP * 0.75], title, heading);
    let column = rows.iter().take(2).map(|row| row[0].width).fold(0.0, f64::max) + GAP;
    for row in rows {
        let top = svg.height + GAP / 2.0;
        for (index, panel) in row.iter().enumerate() {
            svg.place([GAP / 2.0 + index as f64 * column, top], panel);
        }
    }
    (svg.width, svg.height) = (svg.width + GAP / 2.0, svg.height + GAP / 2.0);
    svg.finish(title)
}

/// Whether a file's text came from [`draw`]. A drawing program that saves it again changes its first tag.
pub fn is_picture(text: &str) -> bool {
    text.starts_with("<svg xmlns=\"http://www.w3.org/2000/svg\" width=") && text.contains(FIRST_CAPTION)
}

fn captioned(caption: &str, picture: &Svg) -> Svg {
    let mut svg = Svg::new(text::width(caption, 13.0), LINE);
    svg.text([0.0, LINE / 2.0], caption, LEFT.bold());
    svg.place([0.0, LINE + 4.0], picture);
    svg
}

fn piece(svg: &mut Svg, centre: Point, radius: f64, player: Player, label: &str, rim: Paint) {
    let (fill, ink) = if player == Player::X { (INK, WHITE) } else { (WHITE, INK) };
    svg.circles([centre], radius, Paint { fill: Some(fill), ..rim });
    svg.text(centre, label, Font::new(11.0, Anchor::Middle).colored(ink));
}

fn variation(position: &Position, reasoning: &Reasoning) -> Svg {
    let first = reasoning.line.first().copied();
    let board = Board { position: *position, heat: &[], marked: first.as_slice(), side: SIDE };
    let (mut svg, mut player) = (board.draw(), position.mover());
    let rim = Paint::stroke(GREY, 1.0);
    for (number, &square) in (1..).zip(&reasoning.line) {
        piece(&mut svg, board.centre(square), 0.3 * SIDE, player, &number.to_string(), rim);
        player = player.opponent();
    }
    svg
}

fn patterns(position: &Position, patterns: &[HeldPattern]) -> Svg {
    let board = Board { position: *position, heat: &[], marked: &[], side: SIDE };
    let mut svg = board.draw();
    for (index, HeldPattern { player, present, is_dropped, .. }) in patterns.iter().enumerate() {
        let squares = if present.is_in_line() { present.pieces | present.room } else { present.pieces };
        // Patterns that share a row must not hide each other.
        let offset = 3.5 * ((index % 3) as f64 - 1.0);
        let centres =
            squares.iter().map(|square| board.centre(square)).map(|[x, y]| [x + offset, y - offset * 0.6]);
        let paint = Paint::stroke(if *player == Player::X { BLUE } else { ORANGE }, 2.2);
        let paint = if *is_dropped { paint.dashed() } else { paint };
        if squares.len() == 1 {
            svg.circles(centres, 4.0, paint);
        } else {
            svg.lines([centres], paint);
        }
    }
    svg
}

fn values(position: &Position, reasoning: &Reasoning) -> Svg {
    let name = |square| position.rules().square_name(square);
    let names = |squares: SquareSet| squares.iter().map(name).collect::<Vec<_>>().join(" ");
    let mut lines = vec![["", "centre", "", &format!("{:+.2}", reasoning.centre), ""].map(String::from)];
    for HeldPattern { player, present, adds, is_dropped } in &reasoning.patterns {
        let (adds, note) = (format!("{adds:+.2}"), if *is_dropped { "dropped" } else { "" });
        lines.push([player.to_string(), present.name.to_string(), names(present.pieces), adds, note.into()]);
    }
    let mut svg = Svg::new(0.0, LINE * lines.len() as f64);
    for column in 0..5 {
        for (row, line) in lines.iter().enumerate() {
            svg.text([svg.width, LINE * (row as f64 + 0.5)], &line[column], LEFT);
        }
        svg.width +=
            12.0 + lines.iter().map(|line| text::width(&line[column], LEFT.size)).fold(0.0, f64::max);
    }
    svg
}

/// From left to right; a node's first child stands in its own row.
fn tree(position: &Position, branches: &[Branch]) -> Svg {
    const STEP: [f64; 2] = [62.0, 30.0];
    const RADIUS: f64 = 12.0;
    let mut path: Vec<Point> = vec![[4.0, STEP[1] / 2.0]];
    let (mut row, mut centres) = (0.5, Vec::<Point>::new());
    let mut svg = Svg::new(STEP[0], STEP[1]);
    svg.circles([path[0]], 3.0, Paint::fill(GREY));
    for branch in branches {
        row += f64::from(branch.depth < path.len());
        path.truncate(branch.depth);
        let ([x, y], centre) = (path[branch.depth - 1], [branch.depth as f64 * STEP[0], row * STEP[1]]);
        let (colour, width) = if branch.is_principal { (VERMILION, 2.4) } else { (GREY, 1.0) };
        let bend = x + RADIUS + 5.0;
        svg.lines([[[x, y], [bend, y], [bend, centre[1]], centre]], Paint::stroke(colour, width));
        path.push(centre);
        centres.push(centre);
        (svg.width, svg.height) = (svg.width.max(centre[0] + RADIUS + 2.0), centre[1] + STEP[1] / 2.0);
    }
    let small = Font::new(10.0, Anchor::End).colored(GREY);
    for (branch, &[x, y]) in branches.iter().zip(&centres) {
        let name = position.rules().square_name(branch.square);
        piece(&mut svg, [x, y], RADIUS, branch.player, &name, Paint::stroke(INK, 1.0));
        svg.text([x - RADIUS - 3.0, y - 8.0], &branch.size.to_string(), small);
    }
    svg
}

/// The board alone, as SVG.
pub fn draw_position(position: game::Position) -> String {
    let title = format!("{position}, {} to move", position.mover());
    Board { position, heat: &[], marked: &[], side: 28.0 }.draw().finish(&title)
}
