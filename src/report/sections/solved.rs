//! Game-theoretic values and blunders.

use super::copy_table;
use crate::methods::{self, say};
use crate::old::share;
use crate::source::{Record, Results, Run};
use analysis::prediction::piece_count;
use anyhow::Result;
use draw::axis::Axis;
use draw::charts::{MARKED, board, ranked, side};
use draw::figure::Figure;
use draw::numbers::{by_key, counted};
use draw::page::Page;
use draw::plot::Plot;
use draw::style::Style;

const BOARDS: usize = 6;
const BLUNDERS: &str = "Blunders (share of moves)";

pub fn of_count(page: &mut Page, run: &Run) -> Result<()> {
    page.section("Positions that can arise in play");
    let games = methods::shown(&run.settings()["samples"]);
    say(
        page,
        format!(
            "We estimated the number of positions that are neither won nor full from {games} random games, \
             each weighted by the choices that it had."
        ),
    );
    copy_table(page, &run.table("count.csv")?, 0)
}

pub fn of_positions(page: &mut Page, run: &Run) -> Result<()> {
    let trials = run.table("trials.csv")?;
    let rows = trials.rows();
    page.subtitle = counted(rows.len(), "position");
    let nodes = counted(run.settings()["nodes"].as_u64().unwrap_or(0) as usize, "node");
    say(
        page,
        format!(
            "We sought the game-theoretic values of {} by exact search, within {nodes} each; what was not \
             proved is unknown.",
            page.subtitle
        ),
    );
    let count = |column: &str, value: &str| rows.iter().filter(|row| row.label(column) == value).count();
    let unknown =
        rows.iter().filter(|row| [row.label("value"), row.label("blunder")].contains(&"unknown")).count();
    if unknown > 0 {
        let text = "Unknown does not mean drawn, and such positions are mostly early ones. A larger --nodes \
                    may prove them.";
        page.warn(&format!("A value is unknown in {}.", counted(unknown, "trial")), text, "");
    }
    page.section("Values");
    let line = |value: &str| {
        vec![value.into(), count("value", value).to_string(), count("move_value", value).to_string()]
    };
    page.table(
        &["For the mover", "Positions", "Played moves"],
        1,
        &["win", "draw", "loss", "unknown"].map(line),
    );
    let blunders: Vec<&Record> = rows.iter().filter(|row| row.label("blunder") == "true").collect();
    if rows.iter().any(|row| !row.label("blunder").is_empty()) {
        page.section("Blunders");
        say(page, "A blunder is a move of lower value than its position.");
        show_rates(page, &rows, run.optional("blunders.csv")?)?;
    }
    let (shown, what) =
        if blunders.is_empty() { (rows.iter().collect(), "position") } else { (blunders, "blunder") };
    let mut panels = Vec::new();
    for row in shown.into_iter().take(BOARDS) {
        let position = row.position()?;
        let played = row.square("move", &position)?;
        let title = format!("Row {}: {} to move", row.text("row")?, side(position.mover()));
        let after =
            played.map(|_| format!("; after the move: {}", row.label("move_value"))).unwrap_or_default();
        panels.push(board(
            &title,
            &format!("Value: {}{after}", row.text("value")?),
            position,
            &[],
            played.as_slice(),
        ));
    }
    let caption =
        format!("The log’s first {}. Values are for the player to move.", counted(panels.len(), what));
    let legend = (count("move", "") < rows.len()).then_some(("The move played", MARKED));
    page.figure(Figure::new("positions", panels, &caption).with_legend(legend));
    Ok(())
}

fn show_rates(page: &mut Page, rows: &[Record], people: Option<Results>) -> Result<()> {
    let mut judged = Vec::new();
    for row in rows {
        if let Ok(is_blunder) = row.label("blunder").to_lowercase().parse::<bool>() {
            judged.push((piece_count(&row.position()?), f64::from(is_blunder)));
        }
    }
    let rate =
        |(pieces, moves): (usize, Vec<f64>)| (pieces as f64, share(moves.iter().sum(), moves.len() as f64));
    let curve: Vec<_> = by_key(judged).into_iter().map(rate).collect();
    let plot = Plot::new(
        "Through the game",
        Axis::whole("Pieces on the board"),
        Axis::linear(BLUNDERS).including([0.0]),
    );
    let mut panels = vec![plot.curve(&curve, Style::ESTIMATE).draw()];
    let mut caption =
        "Blunders among the moves that could be judged. Bars through the game are 95% Wilson intervals."
            .to_owned();
    if let Some(people) = people {
        let rate = |row: &Record| {
            Ok((
                row.participant().into(),
                row.estimate("blunder_rate", "blunder_rate_min", "blunder_rate_max")?,
            ))
        };
        let rates: Vec<_> = people.rows().iter().map(rate).collect::<Result<_>>()?;
        panels.push(
            ranked("By participant", Axis::linear(BLUNDERS).including([0.0]), &rates, "participant").draw(),
        );
        caption += " A participant’s line, if any, runs from no unknown move being a blunder to all of them.";
    }
    page.figure(Figure::new("blunders", panels, &caption));
    Ok(())
}
