//! A position for Python.

use crate::worker::input_error;
use game::Player;
use pyo3::prelude::*;

type Last = (Option<String>, Option<String>);

/// A board and who moves on it. It draws itself in a notebook.
///
/// `board` has the rows from top to bottom, joined by `/`, with `x`, `o` and `.`. `k` is the length of the run
/// that wins. `to_move` is needed only in a puzzle whose piece counts do not tell. `last` lists the
/// opponent's last move and the mover's own before it, for a model that reads them.
#[pyclass(module = "planfit", frozen, eq, hash, from_py_object)]
#[derive(Clone, PartialEq, Hash)]
pub struct Position(pub game::Position);

#[pymethods]
impl Position {
    #[new]
    #[pyo3(signature = (board = "........./........./........./.........", k = 4, to_move = None, last = None))]
    fn new(
        board: &str,
        k: usize,
        to_move: Option<Bound<PyAny>>,
        last: Option<Vec<Option<String>>>,
    ) -> PyResult<Self> {
        let named = |mark: Bound<PyAny>| {
            Player::named(&mark.to_string())
                .ok_or_else(|| input_error(format!("to_move is {mark:?}; give x or o")))
        };
        let position =
            game::Position::parse(board, k, to_move.map(named).transpose()?).map_err(input_error)?;
        let last = Vec::from_iter(last.into_iter().flatten().map(Option::unwrap_or_default));
        api::explain::with_last_moves(position, &last).map(Self).map_err(input_error)
    }

    /// The opponent's last move, and the mover's own before it. One that is not known is None.
    #[getter]
    fn last(&self) -> Last {
        let [own, other] = self.0.last_moves().map(|last| Some(self.0.rules().square_name(last?)));
        (other, own)
    }

    /// The text of the board, as in a log.
    #[getter]
    fn board(&self) -> String {
        self.0.to_string()
    }

    /// The length of the run that wins.
    #[getter]
    fn k(&self) -> usize {
        self.0.rules().k()
    }

    /// "x" or "o".
    #[getter]
    fn to_move(&self) -> String {
        self.0.mover().to_string()
    }

    /// "x", "o" or None.
    #[getter]
    fn winner(&self) -> Option<String> {
        self.0.winner().map(|player| player.to_string())
    }

    /// The numbers of rows and columns.
    #[getter]
    fn shape(&self) -> (usize, usize) {
        (self.0.rules().rows(), self.0.rules().cols())
    }

    /// The legal moves, such as "c3", in reading order.
    #[getter]
    fn moves(&self) -> Vec<String> {
        let empty = self.0.empty_squares().iter().filter(|_| self.0.winner().is_none());
        empty.map(|square| self.0.rules().square_name(square)).collect()
    }

    /// The position after a move.
    fn after(&self, square: &str) -> PyResult<Self> {
        self.0.check_in_play().map_err(input_error)?;
        let square = self.0.rules().parse_square(square).map_err(input_error)?;
        self.0.check_move(square).map(|()| Self(self.0.after(square))).map_err(input_error)
    }

    fn _repr_svg_(&self) -> String {
        report::explanation::draw_position(self.0)
    }

    fn __repr__(&self) -> String {
        format!("Position('{}', k={}, to_move='{}')", self.0, self.k(), self.to_move())
    }

    fn __getnewargs__(&self) -> (String, usize, String, Last) {
        (self.board(), self.k(), self.to_move(), self.last())
    }
}
