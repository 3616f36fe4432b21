//! The newer web task: one JSON file a person, with each game's moves by both players.

use super::columns::parse_player;
use super::lab;
use crate::cell::trim;
use crate::error::{DataError, Fault};
use crate::intake::{Draft, Intake, MoveFrom};
use crate::sheet::Sheet;
use crate::times::TimeColumn;
use game::{Position, Rules, Square};
use serde::Deserialize;
use serde_json::Value;

pub fn recognises(sheet: &Sheet) -> bool {
    trim(sheet.text()).starts_with('{')
}

#[derive(Deserialize)]
struct Saved {
    free_play: Vec<Value>,
}

#[derive(Deserialize)]
struct Game {
    solution: Option<String>,
    player_color: Value,
    #[serde(rename = "all_move_RT")]
    times: Option<Vec<Option<f64>>>,
}

pub fn read(sheet: &Sheet, intake: &mut Intake) -> Result<(), DataError> {
    intake.count_in("game");
    let saved: Saved = serde_json::from_str(trim(sheet.text())).map_err(|error| {
        sheet.error(format!("it is not the web task's JSON, with a list `free_play`: {error}"))
    })?;
    let rules = lab::rules(intake.options).map_err(|error| sheet.error(error))?;
    let participant = intake.participant_from_path();
    let game_column = intake.column("game");
    for (game, number) in saved.free_play.iter().zip(1..).filter(|(game, _)| !game.is_null()) {
        let game = Game::deserialize(game).map_err(Fault::from);
        let (moves, mut times) = match game.and_then(|game| Ok((own_moves(&game, rules)?, game.times))) {
            Ok((moves, times)) => (moves, times.unwrap_or_default()),
            Err(fault) => {
                intake.reject(number, fault)?;
                continue;
            }
        };
        if !times.is_empty() && times.len() != moves.len() {
            let counts = format!("{} times for {} moves", times.len(), moves.len());
            intake.warn(format!("game {number} has {counts}, so they are left out"));
            times.clear();
        }
        for (index, (position, square)) in moves.into_iter().enumerate() {
            let time = times.get(index).copied().flatten();
            let (played, participant) = (Some(square), Some(participant.into()));
            let labels = vec![(game_column, number.to_string().into())];
            let draft = match time {
                Some(time) if !(0.0..1e15).contains(&time) => {
                    Err(Fault(format!("a response time is {time:?}")))
                }
                _ => Ok(Draft { position, played, time, fold: None, participant, labels }),
            };
            intake.add(number, draft)?;
        }
    }
    intake.settle_times(&TimeColumn::default(), None)
}

/// Replays a game, and keeps the participant's moves. One illegal move spoils it all.
fn own_moves(game: &Game, rules: Rules) -> Result<Vec<(Position, Square)>, Fault> {
    let solution = game.solution.as_deref().unwrap_or_default().trim();
    if solution.is_empty() {
        return Ok(Vec::new());
    }
    let colour =
        game.player_color.as_str().map_or_else(|| game.player_color.to_string(), |name| name.trim().into());
    let player = parse_player(&colour)?.ok_or("`player_color` is missing")?;
    let mut position = Position::empty(rules);
    let mut moves = Vec::new();
    for (text, ply) in solution.split_terminator('-').zip(1..) {
        let square =
            legal_square(&position, text).map_err(|Fault(cause)| format!("at move {ply}, {cause}"))?;
        if position.mover() == player {
            moves.push((position, square));
        }
        position = position.after(square);
    }
    Ok(moves)
}

fn legal_square(position: &Position, text: &str) -> Result<Square, Fault> {
    position.check_in_play().map_err(|_| "the game is already over")?;
    let square = lab::square_from_number(text.trim(), MoveFrom::Left)?;
    position.check_move(square).map_err(|_| format!("square {} is occupied", square.index()))?;
    Ok(square)
}
