//! Puzzles, and the boards file that holds them.

use data::{Cell, DataError, Row, Table, Tables, Tabular, is_missing, quoted};
use game::{Player, Position, Rules, Square, SquareSet};
use run::{Fingerprint, Job};

/// A position in which X is to move and to force a win.
#[derive(Clone, Debug)]
pub struct Puzzle {
    pub name: String,
    pub start: Position,
    pub moves_to_win: Option<usize>,
    pub winning_moves: Option<SquareSet>,
    /// On a truncated board, X's and O's moves that lead to it from the full one.
    pub last_moves: Option<[Square; 2]>,
    pub paper_complexity: Option<f64>,
}

impl Puzzle {
    pub fn rules(&self) -> Rules {
        self.start.rules()
    }

    /// The start of the full board, if this is a truncated one.
    pub fn full_start(&self) -> Option<Position> {
        let last: SquareSet = self.last_moves?.into_iter().collect();
        let [x, o] = [Player::X, Player::O].map(|player| self.start.pieces(player) - last);
        Position::new(self.rules(), x, o, Some(Player::X)).ok()
    }

    /// Whether this is the full version of that one.
    pub fn leads_to(&self, truncated: &Self) -> bool {
        truncated.full_start() == Some(self.start)
    }

    /// In the order of their names.
    pub fn sorted(&self, squares: SquareSet) -> Vec<Square> {
        let place = |(row, col)| (col, std::cmp::Reverse(row));
        let mut squares: Vec<Square> = squares.iter().collect();
        squares.sort_by_key(|&square| place(self.rules().coordinates(square)));
        squares
    }

    pub fn names(&self, squares: SquareSet) -> String {
        Vec::from_iter(self.sorted(squares).into_iter().map(|square| self.rules().square_name(square)))
            .join(" ")
    }

    pub fn fingerprint(&self) -> Fingerprint {
        let winning = self.winning_moves.map(|squares| self.names(squares));
        let last = self.last_moves.map(|moves| moves.map(Square::index));
        let facts = (&self.name, self.moves_to_win, winning, last, self.paper_complexity);
        Fingerprint::builder().position(&self.start).value(&facts).finish()
    }

    pub(super) fn job<T>(&self, task: T) -> Job<T> {
        let cost = self.start.empty_squares().len() as u64;
        Job { name: format!("board {}", self.name), inputs: self.fingerprint(), cost, task }
    }
}

pub fn read_puzzles(table: &Table) -> Result<Vec<Puzzle>, DataError> {
    let mut puzzles: Vec<Puzzle> = Vec::new();
    for row in table.rows() {
        let puzzle = read_puzzle(table, row)?;
        if puzzles.iter().any(|earlier| earlier.name == puzzle.name) {
            let cause = format!("a second board is called {}; rename one", quoted(&puzzle.name));
            return Err(DataError::at(row.origin(), cause));
        }
        puzzles.push(puzzle);
    }
    Ok(puzzles)
}

fn read_puzzle(table: &Table, row: Row) -> Result<Puzzle, DataError> {
    let fault = |cause: String| DataError::at(row.origin(), cause);
    let name = row.id(table.require("board")?)?.into_owned();
    let size = |name| row.whole(table.require(name)?)?.ok_or_else(|| fault(format!("{name} is missing")));
    let rules = Rules::new(size("rows")?, size("cols")?, size("k")?)
        .map_err(|error| fault(format!("{}; check rows, cols and k", first_clause(&error))))?;

    let squares = |column: &str| -> Result<SquareSet, DataError> {
        let text = table.column(column).map(|at| row.text(at)).filter(|text| !is_missing(text));
        let names = text.unwrap_or("").split(|mark: char| mark.is_whitespace() || ",;".contains(mark));
        let square = |name| rules.parse_square(name).map_err(|error| fault(format!("{column}: {error}")));
        names.filter(|name| !name.is_empty()).map(square).collect()
    };
    let marks = |column| table.require(column).and_then(|_| squares(column));
    let start = Position::new(rules, marks("x_cells")?, marks("o_cells")?, Some(Player::X))
        .and_then(|start| start.check_in_play().map(|()| start))
        .map_err(|error| fault(format!("{}; check x_cells and o_cells", first_clause(&error))))?;

    let moves_to_win = table.column("x_moves_to_win").map_or(Ok(None), |at| row.whole(at))?;
    let most_moves = start.empty_squares().len().div_ceil(2);
    if moves_to_win.is_some_and(|moves| !(1..=most_moves).contains(&moves)) {
        return Err(fault(format!("x_moves_to_win must be 1 to {most_moves} on this board, or blank")));
    }
    let winning_moves = Some(squares("winning_moves")?).filter(|squares| !squares.is_empty());
    if winning_moves.is_some_and(|squares| !start.empty_squares().contains_all(squares)) {
        return Err(fault("winning_moves names an occupied square".into()));
    }
    let only_mark = |set: SquareSet, player| {
        set.iter().next().filter(|&square| set.len() == 1 && start.pieces(player).contains(square))
    };
    let (last_x, last_o) = (squares("last_x")?, squares("last_o")?);
    let last_moves = only_mark(last_x, Player::X).zip(only_mark(last_o, Player::O)).map(<[Square; 2]>::from);
    if last_moves.is_none() && !(last_x | last_o).is_empty() {
        return Err(fault("last_x must be one of x_cells and last_o one of o_cells, or both blank".into()));
    }
    let paper_complexity = table.column("paper_complexity").map_or(Ok(None), |at| row.number(at))?;
    Ok(Puzzle { name, start, moves_to_win, winning_moves, last_moves, paper_complexity })
}

/// Without the advice, which is meant for trial logs.
pub(super) fn first_clause(error: &impl ToString) -> String {
    let text = error.to_string().replace(" (joined by `/`)", "");
    text.split("; give").next().unwrap_or_default().to_owned()
}

/// Puzzles as a table in the form that [`read_puzzles`] reads, with a picture of each board.
pub struct Boards(pub Vec<Puzzle>);

impl Tabular for Boards {
    fn header(&self) -> Vec<String> {
        let header = "board,rows,cols,k,x_cells,o_cells,x_moves_to_win,winning_moves,last_x,last_o,\
                      paper_complexity,picture";
        header.split(',').map(String::from).collect()
    }

    fn rows(&self) -> Box<dyn Iterator<Item = Vec<Cell>> + '_> {
        Box::new(self.0.iter().map(|puzzle @ Puzzle { name, start, .. }| {
            let (rules, mut row) = (puzzle.rules(), vec![name.as_str().into()]);
            row.extend([rules.rows(), rules.cols(), rules.k()].map(Cell::from));
            row.extend([Player::X, Player::O].map(|player| puzzle.names(start.pieces(player)).into()));
            let winning_moves = puzzle.winning_moves.map(|own| puzzle.names(own));
            row.extend([puzzle.moves_to_win.into(), winning_moves.into()]);
            row.extend([0, 1].map(|turn| puzzle.last_moves.map(|last| rules.square_name(last[turn])).into()));
            row.extend([puzzle.paper_complexity.into(), start.to_string().into()]);
            row
        }))
    }
}

impl Tables for Boards {
    fn list<'a>(&'a self, name: &'static str, tables: &mut Vec<(&'static str, &'a dyn Tabular)>) {
        tables.push((name, self));
    }

    fn load(name: &str, folder: &data::Input) -> Result<Self, DataError> {
        read_puzzles(&Table::read(folder.part(&format!("{name}.csv"))?)?).map(Self)
    }
}

/// All of them, if `only` is empty.
pub fn choose(mut puzzles: Vec<Puzzle>, only: &[String]) -> anyhow::Result<Vec<Puzzle>> {
    if let Some(unknown) = only.iter().find(|&name| puzzles.iter().all(|puzzle| puzzle.name != *name)) {
        anyhow::bail!("--only: there is no board {}; the file has {}", quoted(unknown), list_names(&puzzles));
    }
    puzzles.retain(|puzzle| only.is_empty() || only.contains(&puzzle.name));
    Ok(puzzles)
}

/// The index of the board that a row of another file names.
pub fn find_puzzle(puzzles: &[Puzzle], row: Row, column: usize) -> Result<usize, DataError> {
    let name = row.id(column)?;
    puzzles.iter().position(|puzzle| puzzle.name == name).ok_or_else(|| {
        let cause = format!("unknown board {}; the boards file has {}", quoted(&name), list_names(puzzles));
        DataError::at(row.origin(), cause)
    })
}

fn list_names(puzzles: &[Puzzle]) -> String {
    const SHOWN: usize = 12;
    let names: Vec<String> = puzzles.iter().take(SHOWN).map(|puzzle| quoted(&puzzle.name)).collect();
    names.join(", ") + if puzzles.len() > SHOWN { " and more" } else { "" }
}
