//! The newer web task: both players' moves in each game or puzzle, in one JSON file a person or in a database's export.

use super::columns::parse_player;
use super::lab;
use super::web::{self, GameColumns, text};
use crate::cell::whole_number;
use crate::error::{DataError, Fault, quoted};
use crate::intake::{Draft, Intake};
use crate::options::MoveFrom;
use crate::sheet::Sheet;
use crate::table::Table;
use crate::text::{counted, some_of};
use crate::times::TimeColumn;
use game::{Player, Position, Rules, Square};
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
    #[serde(default)]
    puzzle: Value,
}

const GAMES: &str = "free_play";
const PUZZLES: &str = "puzzles";

/// Whatever holds games or puzzles, at any depth, with its name.
fn find_people<'a>(value: &'a Value, name: Option<&'a str>, people: &mut Vec<(Option<&'a str>, &'a Value)>) {
    if [GAMES, PUZZLES].iter().any(|key| value.get(key).is_some()) {
        people.push((name, value));
    } else {
        value
            .as_object()
            .into_iter()
            .flatten()
            .for_each(|(key, inner)| find_people(inner, Some(key), people));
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
    let (boards, [puzzle, to_move]) =
        (intake.options.puzzle_boards.as_ref(), ["puzzle", "to_move"].map(|name| intake.column(name)));
    tell_of_rest(&people, boards.is_some(), intake);
    for (name, person) in people {
        let games = &person[if boards.is_some() { PUZZLES } else { GAMES }];
        let participant = name.unwrap_or_else(|| intake.participant_from_path());
        let whose = name.map(|name| format!("of {name:?} ")).unwrap_or_default();
        for (number, game) in numbered(games).ok_or_else(unknown)? {
            let game = Game::deserialize(game).map_err(Fault::from);
            let ((moves, shown), game) =
                match game.and_then(|game| Ok((own_moves(&game, rules, boards)?, game))) {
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
            let labels = match boards {
                Some(_) => vec![(puzzle, text(&game.puzzle).into_owned().into())],
                None => columns.labels(
                    Some(number.into()),
                    &text(&game.level),
                    shown.unwrap_or(web::result(&game.result)),
                ),
            };
            for (index, (position, square)) in moves.into_iter().enumerate() {
                let (played, participant, mut labels) =
                    (Some(square), Some(participant.into()), labels.clone());
                let by_counts =
                    Position::new(rules, position.pieces(Player::X), position.pieces(Player::O), None);
                labels.extend(
                    (by_counts != Ok(position)).then(|| (to_move, position.mover().to_string().into())),
                );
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

/// Warns of the puzzles where games are read, and of the people who have only what is not read.
fn tell_of_rest(people: &[(Option<&str>, &Value)], reads_puzzles: bool, intake: &mut Intake) {
    let count = |person: &Value, key: &str| numbered(&person[key]).map_or(0, |games| games.len());
    let [read, other] = if reads_puzzles { [PUZZLES, GAMES] } else { [GAMES, PUZZLES] };
    let lost = people.iter().filter(|(_, person)| count(person, read) == 0 && count(person, other) > 0);
    let lost = Vec::from_iter(lost.map(|(name, _)| name.unwrap_or(&intake.file.participant)));
    let puzzles: usize = people.iter().map(|(_, person)| count(person, PUZZLES)).sum();
    if !reads_puzzles && puzzles > 0 {
        let whose =
            if lost.is_empty() { String::new() } else { format!(", and so all of {}", some_of(&lost)) };
        let advice = "to read those in place of the games, give --puzzle-boards FILE, with the columns puzzle and board";
        intake.warn(format!("left out {}{whose}; {advice}", counted(puzzles, "puzzle")));
    } else if !lost.is_empty() {
        intake.warn(format!("left out {}, who did no puzzles", some_of(&lost)));
    }
}

/// The task saves only a puzzle's number.
fn puzzle_board(game: &Game, rules: Rules, boards: &Table, player: Player) -> Result<Position, Fault> {
    let (id, [ids, pictures]) = (text(&game.puzzle), [boards.require("puzzle")?, boards.require("board")?]);
    let rows = Vec::from_iter(boards.rows().filter(|row| row.key(ids) == id));
    let [row] = rows[..] else {
        let rows = counted(rows.len(), "row");
        return Err(format!("{} has {rows} for puzzle {}; give it one", boards.origin(), quoted(&id)).into());
    };
    let position = Position::parse(&row.text(pictures).replace('…', "..."), rules.k(), Some(player));
    let position = position.map_err(|error| DataError::at(row.origin(), error))?;
    if position.rules() != rules {
        return Err(DataError::at(row.origin(), "the board must have 4 rows of 9 squares").into());
    }
    Ok(position)
}

type Moves = Vec<(Position, Square)>;

/// Replays a game, and keeps the participant's moves and the result, if the last board shows one.
/// One illegal move spoils it all.
fn own_moves(
    game: &Game,
    rules: Rules,
    boards: Option<&Table>,
) -> Result<(Moves, Option<&'static str>), Fault> {
    let solution = game.solution.as_deref().unwrap_or_default().trim();
    if ["", "root"].contains(&solution) {
        return Ok((Vec::new(), None));
    }
    let player = parse_player(&text(&game.player_color))?.ok_or("`player_color` is missing")?;
    let mut position =
        boards.map_or(Ok(Position::empty(rules)), |boards| puzzle_board(game, rules, boards, player))?;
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
