//! The paper's alpha-beta search for X's forced win, and a board's complexity as its node count.

pub mod limited;
pub mod pareto;

use super::board::Board;
use super::policy::{Policy, Rule, Strategy};
use game::{Player, Position, Square, SquareSet};

const WON: f64 = 100_000.0;
/// Beyond the value of any position.
pub(super) const UNBOUNDED: f64 = 1_000_000.0;

/// Says which moves a node tries.
trait Proposer {
    /// Whether X's first candidate is tried even when hopeless, and the root stops at a win.
    const IS_LIMITED: bool;

    fn candidates(&mut self, board: &Board) -> Vec<Square>;
}

struct AlphaBeta<P> {
    board: Board,
    evaluator: Evaluator,
    proposer: P,
    root_plies: usize,
    limit: u64,
    /// Leaves do not count.
    nodes: u64,
}

impl<P: Proposer> AlphaBeta<P> {
    fn new(start: &Position, moves_to_win: usize, exponent: f64, limit: u64, proposer: P) -> Self {
        let evaluator = Evaluator::new(exponent, start.rules().k());
        Self { board: Board::new(start), evaluator, proposer, root_plies: 2 * moves_to_win, limit, nodes: 0 }
    }

    fn best_move(&mut self) -> Option<Square> {
        self.nodes = 0;
        self.visit(self.root_plies, -UNBOUNDED, UNBOUNDED).1
    }

    fn visit(&mut self, plies: usize, mut alpha: f64, mut beta: f64) -> (f64, Option<Square>) {
        let is_settled = plies + 2 == self.root_plies && alpha == WON;
        if plies == 0 || is_settled || self.nodes >= self.limit || self.board.is_over() {
            return (self.evaluator.value(&self.board), None);
        }
        self.nodes += 1;
        let mover = self.board.mover();
        let (mut best, mut best_move) = (if mover == Player::X { -UNBOUNDED } else { UNBOUNDED }, None);
        for (index, square) in self.proposer.candidates(&self.board).into_iter().enumerate() {
            self.board.place(square);
            let may_skip = mover == Player::X && !(P::IS_LIMITED && index == 0);
            let is_skipped =
                may_skip && (0..=plies / 2).all(|lack| self.board.paths_lacking(mover, lack) == 0);
            let value = (!is_skipped).then(|| self.visit(plies - 1, alpha, beta).0);
            self.board.take_back(square);
            let Some(value) = value else { continue };
            let is_better = if mover == Player::X { value > best } else { value < best };
            if is_better {
                (best, best_move) = (value, Some(square));
            }
            let is_cut_off = if mover == Player::X {
                alpha = alpha.max(best);
                best >= beta || (P::IS_LIMITED && plies == self.root_plies && best == WON)
            } else {
                beta = beta.min(best);
                best <= alpha
            };
            if is_cut_off {
                break;
            }
        }
        (best, best_move)
    }
}

/// A win or else a block if there is one, and otherwise every square by falling value.
struct Exhaustive(Policy);

impl Proposer for Exhaustive {
    const IS_LIMITED: bool = false;

    fn candidates(&mut self, board: &Board) -> Vec<Square> {
        let players = [board.mover(), board.mover().opponent()];
        let urgent = players.into_iter().find_map(|player| board.winning_squares(player).iter().next());
        urgent.map_or_else(|| self.0.ranking(board), |square| vec![square])
    }
}

/// The nodes that the search visits with no shutter, noise or branching limit; `None` from `limit` on.
pub fn complexity(start: &Position, moves_to_win: usize, rule: Rule, limit: u64) -> Option<u64> {
    let proposer = Exhaustive(Policy::new(rule, start.rules().k()));
    let mut search = AlphaBeta::new(start, moves_to_win, rule.exponent, limit, proposer);
    search.best_move();
    Some(search.nodes).filter(|&nodes| nodes < limit)
}

/// The value of a position at which a search stops, seen from X's side.
pub(super) struct Evaluator {
    terms: Policy,
    /// The empty squares and the marks of the paths met so far; kept to save allocations.
    met: Vec<(SquareSet, usize)>,
}

impl Evaluator {
    pub fn new(exponent: f64, k: usize) -> Self {
        let rule = Rule { exponent, ..Rule::alert(Strategy::Interaction) };
        Self { terms: Policy::new(rule, k), met: Vec::new() }
    }

    pub fn value(&mut self, board: &Board) -> f64 {
        if board.has_won(Player::X) {
            return WON;
        }
        // A fork makes a total infinite. O's counts first, whoever moves.
        let o = if board.has_won(Player::O) { f64::INFINITY } else { self.total(board, Player::O) };
        if o.is_infinite() { -WON } else { (self.total(board, Player::X) - o).min(WON) }
    }

    fn total(&mut self, board: &Board, player: Player) -> f64 {
        self.met.clear();
        let (empty, mut total) = (board.empty_squares(), 0.0);
        for path in board.open_paths(player).filter(|path| path.marks > 0) {
            let (gap, terms) = (path.squares & empty, &self.terms.pair[path.marks]);
            let pair = |&(other, marks): &(SquareSet, usize)| {
                if (gap & other).is_empty() { terms[marks] } else { 0.0 }
            };
            total += self.terms.single[path.marks] + self.met.iter().map(pair).sum::<f64>();
            self.met.push((gap, path.marks));
        }
        total
    }
}
