//! Games as a trial log. It keeps a byte a move, since a run may have millions of games.

use super::roster::Roster;
use data::frame::{Board, REWRITE, SquareName, scan};
use data::units::PARTICIPANT;
use data::{Cell, DataError, Frame, Tables, Tabular};
use game::{Player, Position, Rules, Square};
use infer::parameters::Parameters;
use std::collections::{BTreeSet, HashMap};

/// Those from `start_row` on are written only where they tell something, and `rt_ms` never.
const COLUMNS: [&str; 11] = [
    PARTICIPANT,
    "board",
    "move",
    "game",
    "opponent",
    "start_row",
    "k",
    "to_move",
    "last_x",
    "last_o",
    "rt_ms",
];

data::columns! {
    pub struct Tally { moves: usize, wins: usize, draws: usize, losses: usize, unfinished: usize }
}

/// A position from which games are played.
#[derive(Clone, Copy)]
pub struct Start {
    pub position: Position,
    /// Of the log that it came from.
    pub row: Option<usize>,
}

pub struct Game {
    pub number: usize,
    /// The players' rows: the one who moves first, then the other.
    pub sides: [usize; 2],
    pub start: Start,
    /// At least one.
    pub moves: Vec<Square>,
}

impl Game {
    pub fn end(&self) -> Position {
        self.moves.iter().fold(self.start.position, |position, &square| position.after(square))
    }
}

#[derive(Default)]
pub struct GameLog {
    /// The columns that are carried over from the parameters.
    labels: Vec<String>,
    /// Each one's id, and its cells under `labels`.
    players: Vec<(String, Vec<String>)>,
    pub games: Vec<Game>,
}

fn is_carried(label: &str) -> bool {
    !COLUMNS.contains(&label.to_ascii_lowercase().replace(' ', "_").as_str())
}

fn counts_tell_mover(position: Position) -> bool {
    let [x, o] = [Player::X, Player::O].map(|player| position.pieces(player));
    Position::new(position.rules(), x, o, None) == Ok(position)
}

impl GameLog {
    /// Without games. The roster must still have every row.
    pub fn new(parameters: &Parameters, roster: &Roster) -> Self {
        let carried = |cells: &[String]| {
            let cells = cells.iter().zip(&parameters.labels).filter(|(_, label)| is_carried(label));
            cells.map(|(cell, _)| cell.clone()).collect()
        };
        let players = roster.0.iter().map(|own| (own.id.clone(), carried(&parameters.rows[own.row].labels)));
        Self { labels: carried(&parameters.labels), players: players.collect(), games: Vec::new() }
    }

    /// By participant. A game against oneself counts for both sides.
    pub fn tallies(&self) -> Frame<Tally> {
        let mut by_id: HashMap<&String, Tally> = HashMap::new();
        for game in &self.games {
            let (end, moves) = (game.end(), game.moves.len());
            for (turn, side) in game.sides.into_iter().enumerate() {
                let tally = by_id.entry(&self.players[side].0).or_default();
                tally.moves += (moves + 1 - turn) / 2;
                match end.winner() {
                    Some(_) if (moves + turn) % 2 == 1 => tally.wins += 1,
                    Some(_) => tally.losses += 1,
                    None if end.empty_squares().is_empty() => tally.draws += 1,
                    None => tally.unfinished += 1,
                }
            }
        }
        let mut tallies = Frame::new(&[PARTICIPANT]);
        for side in self.games.iter().flat_map(|game| game.sides).collect::<BTreeSet<_>>() {
            let id = &self.players[side].0;
            by_id.remove(id).into_iter().for_each(|tally| tallies.push(&[id], tally));
        }
        tallies
    }

    /// Those of [`COLUMNS`] that are written.
    fn columns(&self) -> Vec<&'static str> {
        let any = |test: fn(Start) -> bool| self.games.iter().any(|game| test(game.start));
        let is_written = |&name: &&str| match name {
            "start_row" => any(|start| start.row.is_some()),
            "k" => any(|start| start.position.rules().k() != Rules::FOUR_IN_A_ROW.k()),
            "to_move" => any(|start| !counts_tell_mover(start.position)),
            "last_x" | "last_o" => any(|start| start.position.last_moves() != [None; 2]),
            _ => name != "rt_ms",
        };
        COLUMNS.into_iter().filter(is_written).collect()
    }
}

impl Tabular for GameLog {
    fn header(&self) -> Vec<String> {
        self.columns().into_iter().map(String::from).chain(self.labels.clone()).collect()
    }

    fn rows(&self) -> Box<dyn Iterator<Item = Vec<Cell>> + '_> {
        let columns = self.columns();
        Box::new(self.games.iter().flat_map(move |game| {
            let (mut rows, mut position) = (Vec::new(), game.start.position);
            for (turn, &square) in game.moves.iter().enumerate() {
                let player = |turn: usize| &self.players[game.sides[turn % 2]];
                let ((id, labels), (opponent, _)) = (player(turn), player(turn + 1));
                let last_move =
                    |player| position.last_move(player).map(|own| position.rules().square_name(own)).into();
                let cell = |&name: &&str| match name {
                    PARTICIPANT => id.clone().into(),
                    "board" => position.to_string().into(),
                    "move" => position.rules().square_name(square).into(),
                    "game" => game.number.into(),
                    "opponent" => opponent.clone().into(),
                    "start_row" => game.start.row.into(),
                    "k" => position.rules().k().into(),
                    "last_x" => last_move(Player::X),
                    "last_o" => last_move(Player::O),
                    _ => position.mover().to_string().into(),
                };
                rows.push(columns.iter().map(cell).chain(labels.iter().cloned().map(Cell::Text)).collect());
                position = position.after(square);
            }
            rows
        }))
    }
}

impl Tables for GameLog {
    fn list<'a>(&'a self, name: &'static str, tables: &mut Vec<(&'static str, &'a dyn Tabular)>) {
        tables.push((name, self));
    }

    fn load(name: &str, folder: &data::Input) -> Result<Self, DataError> {
        let (mut log, mut places) = (Self::default(), HashMap::new());
        scan(&folder.part(&format!("{name}.csv"))?, &mut |saved| {
            if log.games.is_empty() {
                log.labels = saved.names.iter().filter(|name| is_carried(name)).cloned().collect();
            }
            let mut place = |player: (String, Vec<String>)| {
                *places.entry(player).or_insert_with_key(|player| {
                    log.players.push(player.clone());
                    log.players.len() - 1
                })
            };
            let labels = log.labels.iter().map(|label| saved.get(label)).collect::<Result<_, _>>()?;
            let mover = place((saved.get(PARTICIPANT)?, labels));
            let (number, Board(position)) = (saved.get("game")?, saved.get("board")?);
            let square =
                saved.get::<SquareName>("move")?.on(&position).map_err(|error| saved.error(error))?;
            let Some(game) = log.games.last_mut().filter(|game| game.number == number) else {
                // The opponent's labels come with its own first move.
                let sides = [mover, place((saved.get("opponent")?, Vec::new()))];
                let start = Start { position, row: saved.get("start_row")? };
                log.games.push(Game { number, sides, start, moves: vec![square] });
                return Ok(());
            };
            if game.end() != position {
                let cause = format!("this board does not follow from the move before; {REWRITE}");
                return Err(saved.error(cause));
            }
            game.sides[game.moves.len() % 2] = mover;
            game.moves.push(square);
            Ok(())
        })?;
        Ok(log)
    }
}
