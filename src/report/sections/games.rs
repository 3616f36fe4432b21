//! The games of `selfplay`.

use crate::methods::{self, say};
use crate::source::{Run, position};
use anyhow::Result;
use draw::axis::Axis;
use draw::charts::{MARKED, WIDE, board, side};
use draw::figure::Figure;
use draw::numbers::{by_key, counted};
use draw::page::Page;
use draw::palette::BLUE;
use draw::plot::Plot;
use draw::svg::Paint;
use game::{Player, Position, Rules, Square};

const BOARDS: usize = 6;

/// As far as it has been read.
struct Game {
    id: String,
    moves: usize,
    end: Position,
    last_move: Square,
}

impl Game {
    fn outcome(&self) -> String {
        match self.end.winner() {
            Some(winner) => format!("{} wins", side(winner)),
            None if self.end.empty_squares().is_empty() => "Draw".into(),
            None => "Unfinished".into(),
        }
    }
}

pub fn fill(page: &mut Page, run: &Run) -> Result<()> {
    let (mut games, usual_k) = (Vec::<Game>::new(), Rules::FOUR_IN_A_ROW.k().to_string());
    run.scan(
        "trials.csv",
        ["game", "board", "move", "k?", "to_move?"],
        |[id, board, square, k, to_move]| {
            let position = position(board, if k.is_empty() { &usual_k } else { k }, to_move)?;
            let last_move = position.rules().parse_square(square)?;
            position.check_move(last_move)?;
            let (id, moves) = games
                .pop_if(|game| game.id == id)
                .map_or_else(|| (id.into(), 0), |game| (game.id, game.moves));
            games.push(Game { id, moves: moves + 1, end: position.after(last_move), last_move });
            Ok(())
        },
    )?;
    page.subtitle = counted(games.len(), "game");
    say(
        page,
        format!("We simulated {} with {}, lapses included.", page.subtitle, methods::model(run.settings())),
    );
    page.section("Games");
    let outcomes = by_key(games.iter().map(|game| (game.outcome(), game)));
    let lines: Vec<_> =
        outcomes.into_iter().map(|(outcome, games)| vec![outcome, games.len().to_string()]).collect();
    page.table(&["Outcome", "Games"], 1, &lines);
    let bars = by_key(games.iter().map(|game| (game.moves, game))).into_iter().map(|(moves, games)| {
        let (x, height) = (moves as f64, games.len() as f64);
        [[x - 0.4, 0.0], [x - 0.4, height], [x + 0.4, height], [x + 0.4, 0.0]]
    });
    let plot =
        Plot::new("Length of the games", Axis::whole("Moves"), Axis::whole("Games")).sized(WIDE, 130.0);
    page.figure(Figure::new(
        "game-lengths",
        vec![plot.lines(bars, Paint::fill(BLUE)).draw()],
        "How many games had each length.",
    ));
    let panel =
        |game: &Game| board(&format!("Game {}", game.id), &game.outcome(), game.end, &[], &[game.last_move]);
    let caption = format!("How the first games ended. {} is x.", side(Player::X));
    let figure = Figure::new("games", games.iter().take(BOARDS).map(panel).collect(), &caption);
    page.figure(figure.with_legend([("The last move", MARKED)]));
    Ok(())
}
