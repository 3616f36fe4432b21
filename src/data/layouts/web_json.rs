//! The newer web task: each game's moves by both players, in one JSON file a person or in a database's export.

use super::columns::parse_player;
use super::lab;
use super::web::{self, GameColumns, text};
use crate::cell::whole_number;
use crate::error::{DataError, Fault};
use crate::intake::{Draft, Intake};
use crate::options::MoveFrom;
use crate::sheet::Sheet;
use crate::times::TimeColumn;
use game::{Position, Rules, Square};
use serde::Deserialize;
use serde_json::Value;

pub fn recognises(sheet: &Sheet) -> bool {
    web::opens_with(sheet, "{") && !crate::params::are_in(sheet)
}

#[derive(Deserialize)]
struct Game {
    solution: Option<String>,
    player_color: Value,
    #[serde(rename = "all_move_RT")]
    times: Option<Vec<Option<f64>>>,
    #[serde(default)]
    level: Value,
    #[serde(default)]
    result: Value,
}

/// Each `free_play` at any depth, with the name of what holds it.
fn find_people<'a>(value: &'a Value, name: Option<&'a str>, people: &mut Vec<(Option<&'a str>, &'a Value)>) {
    match value.get("free_play") {
        Some(games) => people.push((name, games)),
        None => value
            .as_object()
            .into_iter()
            .flatten()
            .for_each(|(key, inner)| find_people(inner, Some(key), people)),
    }
}

/// Counted from 1. The database saves a list with gaps as an object.
fn numbered(games: &Value) -> Option<Vec<(u32, &Value)>> {
    let number = |key: &str| u32::try_from(whole_number(key)?).ok()?.checked_add(1);
    let mut games: Vec<_> = match games {
        Value::Array(games) => (1..).zip(games).collect(),
        Value::Object(games) => {
            games.iter().map(|(key, game)| Some((number(key)?, game))).collect::<Option<_>>()?
        }
        _ => games.as_null().map(|()| Vec::new())?,
    };
    games.retain(|(_, game)| !game.is_null());
    games.sort_by_key(|&(number, _)| number);
    Some(games)
}

pub fn read(sheet: &Sheet, intake: &mut Intake) -> Result<(), DataError> {
    intake.count_in("game");
    let (saved, mut people) = (web::parse(sheet)?, Vec::new());
    find_people(&saved, None, &mut people);
    let unknown = || sheet.error("it is not the web task's JSON, with a list `free_play`");
    if people.is_empty() {
        return Err(unknown());
    }
    let rules = lab::rules(intake.options).map_err(|error| sheet.error(error))?;
    let columns = GameColumns::new(intake);
    for (name, games) in people {
        let participant = name.unwrap_or_else(|| intake.participant_from_path());
        let whose = name.map(|name| format!("of {name:?} ")).unwrap_or_default();
        for (number, game) in numbered(games).ok_or_else(unknown)? {
            let game = Game::deserialize(game).map_err(Fault::from);
            let ((moves, shown), game) = match game.and_then(|game| Ok((own_moves(&game, rules)?, game))) {
                Ok(read) => read,
                Err(Fault(cause)) => {
                    intake.reject(number, Fault(whose.clone() + &cause))?;
                    continue;
                }
            };
            let mut times = game.times.unwrap_or_default();
            if !times.is_empty() && times.len() != moves.len() {
                let counts = format!("{} times for {} moves", times.len(), moves.len());
                intake.warn(format!("game {number} {whose}has {counts}, so they are left out"));
                times.clear();
            }
            let labels = columns.labels(
                Some(number.into()),
                &text(&game.level),
                shown.unwrap_or(web::result(&game.result)),
            );
            for (index, (position, square)) in moves.into_iter().enumerate() {
                let (played, participant, labels) = (Some(square), Some(participant.into()), labels.clone());
                let draft = match times.get(index).copied().flatten() {
                    Some(time @ 1e15..) => Err(Fault(format!("a response time is {time:?}"))),
                    time => Ok(Draft { position, played, time, fold: None, participant, labels }),
                };
                intake.add(number, draft)?;
            }
        }
    }
    intake.settle_times(&TimeColumn::default(), None)
}

type Moves = Vec<(Position, Square)>;

/// Replays a game, and keeps the participant's moves and the result, if the last board shows one.
/// One illegal move spoils it all.
fn own_moves(game: &Game, rules: Rules) -> Result<(Moves, Option<&'static str>), Fault> {
    let solution = game.solution.as_deref().unwrap_or_default().trim();
    if ["", "root"].contains(&solution) {
        return Ok((Vec::new(), None));
    }
    let player = parse_player(&text(&game.player_color))?.ok_or("`player_color` is missing")?;
    let mut position = Position::empty(rules);
    let mut moves = Vec::new();
    for (number, ply) in solution.split_terminator('-').zip(1..) {
        let square =
            legal_square(&position, number).map_err(|Fault(cause)| format!("at move {ply}, {cause}"))?;
        if position.mover() == player {
            moves.push((position, square));
        }
        position = position.after(square);
    }
    let decided = position.winner().map(|winner| if winner == player { "win" } else { "loss" });
    Ok((moves, decided.or(position.empty_squares().is_empty().then_some("draw"))))
}

fn legal_square(position: &Position, text: &str) -> Result<Square, Fault> {
    position.check_in_play().map_err(|_| "the game is already over")?;
    let square = lab::square_from_number(text.trim(), MoveFrom::Left)?;
    position.check_move(square).map_err(|_| format!("square {} is occupied", square.index()))?;
    Ok(square)
}
