//! Anybody's table, whose columns the user names: a row a move, with the board in one string or with no board.

use super::columns::{Columns, Play, find_times, parse_player};
use super::trial_log::run_length;
use crate::Choice;
use crate::cell::{column_key, is_missing, whole_number};
use crate::error::{DataError, Fault, quoted, refuse};
use crate::ids::PARTICIPANT_NAMES;
use crate::intake::Intake;
use crate::log::Trial;
use crate::options::{OwnLayout, Role};
use crate::records::Record;
use crate::sheet::{Header, Sheet};
use crate::times::TimeUnit;
use game::{Player, Position, Rules, Square};
use std::collections::HashMap;

struct Reader<'a> {
    sheet: &'a Sheet,
    /// By role.
    places: Vec<Option<usize>>,
    size: Option<[usize; 2]>,
    count_from: u64,
    /// The players are 1 and 2, not 0 and 1.
    has_player_2: bool,
    /// Without boards: how each game stands, or `None` once a move of it could not be read.
    games: HashMap<[String; 4], Option<Position>>,
}

pub fn read(sheet: &Sheet, intake: &mut Intake) -> Result<(), DataError> {
    let layout = intake.options.own_layout.clone().unwrap_or_default();
    let first_name = layout.columns.first().map(|(_, name)| column_key(name));
    let row = first_name.and_then(|name| sheet.find_header(&[&[&name]])).or_else(|| sheet.first_full_row());
    let header = Header::new(sheet, &row.ok_or_else(|| sheet.error("it holds no table"))?)?;
    let places = find_columns(&layout, &header).map_err(|fault| sheet.error(fault))?;
    let mut reader = Reader {
        sheet,
        places,
        size: layout.size,
        count_from: 0,
        has_player_2: false,
        games: HashMap::new(),
    };
    let numbers = |at: Option<usize>| {
        let rows = at
            .map(|at| sheet.records_from(header.first_data_line).map(move |row| whole_number(row.cell(at))));
        rows.into_iter().flatten().flatten()
    };
    reader.has_player_2 = numbers(reader.place(Role::ToMove)).any(|player| player == 2);
    let ranges = [Role::Move, Role::MoveRow, Role::MoveCol].map(|role| {
        numbers(reader.place(role)).map(|number| (number, number)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
    });
    if ranges.iter().any(Option::is_some) {
        let stated = layout.count_from.map(|first| Ok(first.into()));
        reader.count_from = stated
            .unwrap_or_else(|| first_number(ranges, layout.size))
            .map_err(|fault| sheet.error(fault))?;
        intake.note(format!("moves counted from {} at the top left", reader.count_from));
    }

    if let Some(at) = reader.place(Role::Board) {
        check_empty_marks(sheet, header.first_data_line, at, layout.size)?;
    }
    for role in [Role::Game, Role::Session] {
        reader.place(role).into_iter().for_each(|at| intake.alias(&header.names[at], role.name()));
    }
    let has_sides = reader.place(Role::XPlayer).is_some();
    let opponent = intake.column("opponent");
    let [game, session, to_move] =
        [Role::Game, Role::Session, Role::ToMove].map(|role| intake.column(role.name()));
    intake.declare_levels(session, reader.place(Role::Session).and_then(|at| sheet.levels(at)));
    let namesakes = Role::ALL.iter().filter_map(|(_, names, _)| header.find(names));
    let time = [(Role::Milliseconds, TimeUnit::Milliseconds), (Role::Seconds, TimeUnit::Seconds)];
    let columns = Columns {
        header: &header,
        own: reader.places.iter().flatten().copied().chain(namesakes).collect(),
        participant: reader.place(Role::Participant).or_else(|| header.find(PARTICIPANT_NAMES)),
        needs_participant: !has_sides,
        fold: reader.place(Role::Fold),
        time: time
            .into_iter()
            .find_map(|(role, unit)| Some((reader.place(role)?, Some(unit))))
            .or_else(|| find_times(&header, false).filter(|&(at, _)| !reader.places.contains(&Some(at)))),
    };
    let k = header.find(&["k"]);
    columns.read(sheet, intake, |record, intake| {
        let mut play =
            reader.play(record, run_length(k.map_or("", |at| record.cell(at)), intake.options.k)?)?;
        play.labels =
            vec![(game, reader.key(record, Role::Game)), (session, reader.key(record, Role::Session))];
        play.labels.extend(reader.place(Role::ToMove).map(|_| (to_move, play.position.mover().to_string())));
        if has_sides {
            let [x, o] = [Role::XPlayer, Role::OPlayer].map(|role| reader.key(record, role));
            let (mover, other) = if play.position.mover() == Player::X { (x, o) } else { (o, x) };
            play.participant = Some(mover);
            play.labels.push((opponent, other));
        }
        Ok(Some(play))
    })?;
    let is_stated = reader.place(Role::ToMove).is_some();
    if is_stated { check_turns(intake).map_err(|fault| sheet.error(fault)) } else { Ok(()) }
}

/// A board without what stands between its squares.
fn squares(board: &str) -> String {
    board.replace('…', "...").replace(|mark: char| mark.is_whitespace() || "/|,;[]'\"".contains(mark), "")
}

/// Where something else marks the empty squares, `0` is a piece.
fn check_empty_marks(
    sheet: &Sheet,
    first_line: u32,
    board: usize,
    size: Option<[usize; 2]>,
) -> Result<(), DataError> {
    let (mut has_zero, mut other) = (false, None);
    for row in sheet.records_from(first_line) {
        let marks = squares(row.cell(board));
        // What is no board at all is refused with its own cause.
        if size.is_some_and(|[rows, cols]| marks.len() != rows.saturating_mul(cols))
            || !marks.chars().all(|mark| "xoXO012.-_".contains(mark))
        {
            continue;
        }
        has_zero |= marks.contains('0');
        other = other.or(marks.chars().find(|&mark| ".-_".contains(mark)));
        if let Some(other) = other.filter(|_| has_zero) {
            let cause = format!(
                "the boards hold both {other:?} and '0', and only one can be an empty square; write the first \
                 player's pieces as x, the other's as o, and empty squares as ."
            );
            return Err(DataError::at(sheet.origin(&row), cause));
        }
    }
    Ok(())
}

/// A stated mover turns off the check of the piece counts, so this looks for a column that means something else.
fn check_turns(intake: &mut Intake) -> Result<(), Fault> {
    let trials = intake.trials();
    let pieces = |trial: &Trial, player: Player| trial.position.pieces(player);
    // Of each move that the next board shows: whether its square went to the mover.
    let shown = trials.windows(2).filter_map(|pair| {
        let (mover, square) = (pair[0].position.mover(), pair[0].played?);
        let sides = [mover, mover.opponent()];
        let goes_on = sides.iter().all(|&side| pieces(&pair[1], side).contains_all(pieces(&pair[0], side)));
        sides.iter().position(|&side| goes_on && pieces(&pair[1], side).contains(square))
    });
    let [own, other] = [0, 1].map(|side| shown.clone().filter(|&taker| taker == side).count());
    if other > own + 1 {
        refuse!(
            "the next boards show the moves as the other player's; write to_move as x or o, like the mover's pieces"
        );
    }
    let is_odd = |trial: &&Trial| {
        let [own, other] =
            [trial.position.mover(), trial.position.mover().opponent()].map(|side| pieces(trial, side).len());
        !(own..=own + 1).contains(&other)
    };
    if let (odd @ 1.., all) = (trials.iter().filter(is_odd).count(), trials.len()) {
        intake.warn(format!(
            "in {odd} of {all} trials, the piece counts cannot come from taking turns; unless they are puzzles, \
             look at how the boards and to_move are written"
        ));
    }
    Ok(())
}

fn find_columns(layout: &OwnLayout, header: &Header) -> Result<Vec<Option<usize>>, Fault> {
    let mut places = vec![None; Role::ALL.len()];
    for (role, name) in &layout.columns {
        let Some(at) = header.find(&[&column_key(name)]) else {
            let known = Vec::from_iter(header.names.iter().take(30).map(|name| quoted(name))).join(", ");
            refuse!("--columns names {}, but the file has {known}", quoted(name));
        };
        places[*role as usize] = Some(at);
    }
    for &(role, names, _) in Role::ALL {
        let unclaimed = header.find(names).filter(|&at| !places.contains(&Some(at)));
        places[role as usize] = places[role as usize].or(unclaimed);
    }
    let has = |role: Role| places[role as usize].is_some();
    for (one, other) in [(Role::XPlayer, Role::OPlayer), (Role::MoveRow, Role::MoveCol)] {
        if has(one) != has(other) {
            refuse!("--columns needs {} and {} together", one.name(), other.name());
        }
    }
    if !has(Role::Board) && !has(Role::Move) && !has(Role::MoveRow) {
        refuse!("say which column holds the move, as in --columns move=NAME or move_row=NAME,move_col=NAME");
    }
    if !has(Role::Board) && layout.size.is_none() {
        refuse!("there is no column of boards; give their size, as in --board-size 3x3");
    }
    // Then a column `move` is something else, such as the move's number.
    if has(Role::MoveRow) {
        places[Role::Move as usize] = None;
    }
    Ok(places)
}

/// From the least and the greatest square, row and column that were played.
fn first_number(ranges: [Option<(u64, u64)>; 3], size: Option<[usize; 2]>) -> Result<u64, Fault> {
    let [rows, cols] = size.ok_or("the moves are numbers; give the board's size, as in --board-size 3x3")?;
    let counts = [rows.saturating_mul(cols), rows, cols];
    let has_0 = ranges.iter().flatten().any(|&(least, _)| least == 0);
    let has_last =
        ranges.iter().zip(counts).any(|(range, count)| range.is_some_and(|(_, most)| most == count as u64));
    if has_0 == has_last {
        refuse!("cannot tell whether the moves count from 0 or from 1; say which with --count-from");
    }
    Ok(has_last.into())
}

impl Reader<'_> {
    fn place(&self, role: Role) -> Option<usize> {
        self.places[role as usize]
    }

    fn cell<'r>(&self, record: &'r Record, role: Role) -> &'r str {
        self.place(role).map_or("", |at| record.cell(at))
    }

    fn key(&self, record: &Record, role: Role) -> String {
        self.sheet.decimals.key(self.cell(record, role)).into()
    }

    fn play(&mut self, record: &Record, k: usize) -> Result<Play, Fault> {
        let mover = match whole_number(self.cell(record, Role::ToMove)).filter(|_| self.has_player_2) {
            Some(1) => Some(Player::X),
            Some(2) => Some(Player::O),
            _ => parse_player(self.cell(record, Role::ToMove))?,
        };
        if self.place(Role::Board).is_some() {
            let position = self.board(self.cell(record, Role::Board), k, mover)?;
            return Ok(Play::new(position, self.square(record, position.rules())??));
        }
        let [rows, cols] = self.size.unwrap_or_default();
        let rules = Rules::new(rows, cols, k)?;
        let square = self.square(record, rules).and_then(|named| match named {
            Ok(None) => refuse!("the move is missing"),
            Ok(Some(square)) => Ok(Ok(square)),
            Err(off_board) => Ok(Err(off_board)),
        });
        let game =
            [Role::Game, Role::Session, Role::XPlayer, Role::OPlayer].map(|role| self.key(record, role));
        let state = self.games.entry(game).or_insert(Some(Position::empty(rules)));
        let position =
            state.take().ok_or("an earlier move of this game is not known, so neither is this board")?;
        if mover.is_some_and(|stated| stated != position.mover()) {
            refuse!(
                "it is {}'s turn, but the move is the other player's; is a row missing?",
                position.mover()
            );
        }
        // An illegal try changes nothing, and the player moves again.
        let square = square?;
        *state = Some(position);
        position
            .check_in_play()
            .map_err(|_| "the game is already over; name the column of games with --columns game=NAME")?;
        let square = square?;
        position.check_move(square).map_err(|_| {
            format!(
                "{} is occupied; if the player then tried again, give --skip-invalid",
                rules.square_name(square)
            )
        })?;
        *state = Some(position.after(square));
        Ok(Play::new(position, Some(square)))
    }

    /// The outer error is a cell that cannot be read, and the inner a square off the board.
    fn square(&self, record: &Record, rules: Rules) -> Result<Result<Option<Square>, Fault>, Fault> {
        let [whole, row, col] =
            [Role::Move, Role::MoveRow, Role::MoveCol].map(|role| self.cell(record, role));
        let number = |text: &str| match whole_number(text.trim_start_matches('-')) {
            Some(_) if text.starts_with('-') => Ok(-1),
            Some(number) => Ok(number.min(1 << 20) as isize - self.count_from as isize),
            None => Err(format!("the move is {}, which is not a whole number", quoted(text))),
        };
        let (row, col) = match () {
            () if [whole, row, col].iter().all(|text| is_missing(text)) => return Ok(Ok(None)),
            () if whole.starts_with(char::is_alphabetic) => return Ok(Ok(Some(rules.parse_square(whole)?))),
            () if whole.is_empty() => (number(row)?, number(col)?),
            () => (number(whole)? / rules.cols() as isize, number(whole)? % rules.cols() as isize),
        };
        Ok(rules.square_at(row, col).map(Some).ok_or_else(|| "the move is off the board".into()))
    }

    /// Row by row from the top left, whatever stands between the squares.
    fn board(&self, text: &str, k: usize, mover: Option<Player>) -> Result<Position, Fault> {
        let mark = |mark: char| match mark.to_ascii_lowercase() {
            'x' | '1' => Ok('x'),
            'o' | '2' => Ok('o'),
            '.' | '-' | '_' | '0' => Ok('.'),
            _ => Err(format!(
                "the board holds {mark:?}; use x or 1, o or 2, and one of . - _ 0 for an empty square"
            )),
        };
        let marks: Vec<char> = squares(text).chars().map(mark).collect::<Result<_, _>>()?;
        let rows = text.split('/').count();
        let shown = (rows > 1).then_some([rows, marks.len() / rows]);
        let [rows, cols] = self.size.or(shown).ok_or("give the board's size, as in --board-size 3x3")?;
        if marks.len() != Rules::new(rows, cols, k)?.square_count() {
            refuse!("the board {} has {} squares, not {rows} by {cols}", quoted(text), marks.len());
        }
        let picture = Vec::from_iter(marks.chunks(cols).map(String::from_iter)).join("/");
        Ok(Position::parse(&picture, k, mover)?)
    }
}
