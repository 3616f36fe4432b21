//! Game-theoretic values and blunders.

use anyhow::Result;
use api::solve::{GameSize, Proved, Solved, SolvedTrial};
use data::Keyed;
use draw::axis::Axis;
use draw::charts::{MARKED, board, ranked, side};
use draw::figure::Figure;
use draw::numbers::{by_key, counted, shown};
use draw::page::Page;
use draw::plot::Plot;
use draw::style::Style;
use draw::svg::Svg;
use game::{MIN_K, Player, Position};
use run::Finished;
use stats::Interval;

const BOARDS: usize = 6;

pub fn of_count(page: &mut Page, run: &Finished<GameSize>) -> Result<()> {
    page.section("Positions that can arise in play");
    let samples = shown(&run.record.settings()["samples"]);
    page.say(format!(
        "We estimated the number of positions that are neither won nor full from {samples} random games, \
         each weighted by the choices that it had."
    ));
    page.frame(&run.count, 0);
    Ok(())
}

pub fn of_positions(page: &mut Page, run: &Finished<Solved>) -> Result<()> {
    page.subtitle = counted(run.trials.len(), "position");
    let nodes = counted(run.record.settings()["nodes"].as_u64().unwrap_or(0) as usize, "node");
    page.say(format!(
        "We sought the game-theoretic values of {} by exact search, within {nodes} each; what was not \
         proved is unknown.",
        page.subtitle
    ));
    let unknown =
        run.trials.iter().filter(|row| row.value.0.is_none() || row.blunder.0 == Some(Proved(None)));
    if let unknown @ 1.. = unknown.count() {
        let text = "Unknown does not mean drawn, and such positions are mostly early ones. A larger --nodes \
                    may prove them.";
        page.warn(&format!("A value is unknown in {}.", counted(unknown, "trial")), text, "");
    }
    page.section("Values");
    let [positions, played, _] = run.values().map(|own| [own.win, own.draw, own.loss, own.unknown]);
    let line =
        |(at, value): (usize, &str)| vec![value.into(), positions[at].to_string(), played[at].to_string()];
    let lines: Vec<_> = ["win", "draw", "loss", "unknown"].into_iter().enumerate().map(line).collect();
    page.table(&["For the mover", "Positions", "Played moves"], 1, &lines);
    let has_moves = played != [0; 4];
    if has_moves {
        show_blunders(page, run);
    }
    let blunders: Vec<_> =
        run.trials.iter().filter(|row| row.blunder.0 == Some(Proved(Some(true)))).collect();
    let (rows, what) =
        if blunders.is_empty() { (run.trials.iter().collect(), "position") } else { (blunders, "blunder") };
    let panels: Vec<_> = rows.into_iter().take(BOARDS).map(panel).collect::<Result<_>>()?;
    let caption =
        format!("The log’s first {}. Values are for the player to move.", counted(panels.len(), what));
    let legend = has_moves.then_some(("The move played", MARKED));
    page.figure(Figure::new("positions", panels, &caption).with_legend(legend));
    Ok(())
}

fn panel(row: &Keyed<SolvedTrial>) -> Result<Svg> {
    // Any k will do for a drawing.
    let position = Position::parse(&row.board, MIN_K, Player::named(&row.to_move))?;
    let played = row.r#move.0.map(|name| name.on(&position)).transpose()?;
    let title = format!("Row {}: {} to move", row.key("row"), side(position.mover()));
    let after = row.move_value.0.map(|value| format!("; after the move: {value}")).unwrap_or_default();
    Ok(board(&title, &format!("Value: {}{after}", row.value), position, &[], played.as_slice()))
}

fn show_blunders(page: &mut Page, Solved { trials, blunders, .. }: &Solved) {
    page.section("Blunders");
    page.say("A blunder is a move of lower value than its position.");
    let pieces = |row: &SolvedTrial| row.board.matches(char::is_alphabetic).count();
    let judged = by_key(trials.iter().filter_map(|row| Some((pieces(row), f64::from(row.blunder.0?.0?)))));
    let rate = |moves: Vec<f64>| Interval::of_share(moves.iter().sum(), moves.len() as f64);
    let curve: Vec<_> = judged.into_iter().map(|(pieces, moves)| (pieces as f64, rate(moves))).collect();
    let axis = || Axis::linear("Blunders (share of moves)").including([0.0]);
    let plot = Plot::new("Through the game", Axis::whole("Pieces on the board"), axis());
    let mut panels = vec![plot.curve(&curve, Style::ESTIMATE).draw()];
    let mut caption = "Blunders among the moves that could be judged.".to_owned();
    caption += " Bars through the game are 95% Wilson intervals.";
    if let Some(people) = blunders {
        let rates = Vec::from_iter(people.iter().map(|row| {
            let ends = [row.blunder_rate_min, row.blunder_rate_max];
            (row.participant().into(), Interval::new(row.blunder_rate, ends))
        }));
        panels.push(ranked("By participant", axis(), &rates, "participant").draw());
        caption += " A participant’s line, if any, runs from no unknown move being a blunder to all of them.";
    }
    page.figure(Figure::new("blunders", panels, &caption));
}
