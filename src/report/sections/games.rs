//! The games of `selfplay`.

use crate::methods;
use analysis::selfplay::Game;
use anyhow::Result;
use api::selfplay::Games;
use draw::axis::Axis;
use draw::charts::{MARKED, WIDE, board, side};
use draw::figure::Figure;
use draw::numbers::{by_key, counted};
use draw::page::Page;
use draw::palette::BLUE;
use draw::plot::Plot;
use draw::svg::Paint;
use game::Player;
use run::Finished;

const BOARDS: usize = 6;

fn outcome(game: &Game) -> String {
    let end = game.end();
    match end.winner() {
        Some(winner) => format!("{} wins", side(winner)),
        None if end.empty_squares().is_empty() => "Draw".into(),
        None => "Unfinished".into(),
    }
}

pub fn fill(page: &mut Page, run: &Finished<Games>) -> Result<()> {
    let (games, model) = (&run.trials.games, methods::model(run.record.settings()));
    page.subtitle = counted(games.len(), "game");
    page.say(format!("We simulated {} with {model}, lapses included.", page.subtitle));
    page.section("Games");
    let outcomes = by_key(games.iter().map(|game| (outcome(game), ()))).into_iter();
    let lines: Vec<_> = outcomes.map(|(outcome, games)| vec![outcome, games.len().to_string()]).collect();
    page.table(&["Outcome", "Games"], 1, &lines);
    let bars = by_key(games.iter().map(|game| (game.moves.len(), ()))).into_iter().map(|(moves, games)| {
        let (x, height) = (moves as f64, games.len() as f64);
        [[x - 0.4, 0.0], [x - 0.4, height], [x + 0.4, height], [x + 0.4, 0.0]]
    });
    let plot = Plot::new("Length of the games", Axis::whole("Moves"), Axis::whole("Games"));
    let lengths = plot.sized(WIDE, 130.0).lines(bars, Paint::fill(BLUE)).draw();
    page.figure(Figure::new("game-lengths", vec![lengths], "How many games had each length."));
    let panel = |game: &Game| {
        let last = game.moves.last().copied();
        board(&format!("Game {}", game.number), &outcome(game), game.end(), &[], last.as_slice())
    };
    let caption = format!("How the first games ended. {} is x.", side(Player::X));
    let figure = Figure::new("games", games.iter().take(BOARDS).map(panel).collect(), &caption);
    page.figure(figure.with_legend([("The last move", MARKED)]));
    Ok(())
}
