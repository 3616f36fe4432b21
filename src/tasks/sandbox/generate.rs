//! Finds new puzzles in games that a careless strategy plays against itself.

use super::policy::{Parameters, Policy, Rule, Strategy};
use super::proof::{OutOfNodes, Prover, Solution};
use super::{board::Board, puzzle::Puzzle};
use game::{Player, Position, Rules, Square};
use serde::{Deserialize, Serialize};
use stats::Seed;

/// Most positions are no puzzle, and showing that is dear, so a first look gives up early.
const SCREENING_NODES: u64 = 20_000;
const PROOF_NODES: u64 = 5_000_000;

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Wanted {
    #[serde(skip)]
    pub rules: Rules,
    /// The length of the shortest win on the full board; at least 2.
    pub moves: usize,
    pub max_solutions: usize,
    pub min_marks: usize,
}

/// A full board and its truncated version. Squares are given by index.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Found {
    /// The moves from the empty board to the truncated one.
    game: Vec<usize>,
    /// Of the full board and of the truncated one.
    winning_moves: [Vec<usize>; 2],
}

impl Wanted {
    /// The first puzzle in one game, if it holds any.
    pub fn in_game(self, seed: Seed) -> Option<Found> {
        let policy = Policy::new(Rule::alert(Strategy::NonLinear), self.rules.k());
        let (mut position, mut random) = (Position::empty(self.rules), seed.stream());
        let (mut board, mut game) = (Board::new(&position), Vec::new());
        while !board.is_over() {
            if board.mover() == Player::X
                && game.len() >= self.min_marks
                && let Ok(Some(found)) = self.examine(&position)
            {
                return Some(Found { game: [game, found.game].concat(), ..found });
            }
            let probabilities = policy.probabilities(&board, Parameters::PLAIN);
            let square = probabilities.draw(board.empty_squares(), 1, 0.0, &mut random)[0];
            board.place(square);
            position = position.after(square);
            game.push(square.index());
        }
        None
    }

    /// If this is a puzzle: its solutions, and as its game only the two moves that truncate it.
    fn examine(self, full: &Position) -> Result<Option<Found>, OutOfNodes> {
        let Some(solution) = self.solution(full, self.moves)? else { return Ok(None) };
        let policy = Policy::new(Rule::alert(Strategy::Interaction), self.rules.k());
        for attack in solution.first_moves.iter() {
            // O's most natural reply among those that hold out longest.
            for reply in policy.ranking(&Board::new(&full.after(attack))) {
                let truncated = full.after(attack).after(reply);
                if !Prover::new(&truncated, PROOF_NODES).wins_within(self.moves - 2)? {
                    let Some(shorter) = self.solution(&truncated, self.moves - 1)? else { return Ok(None) };
                    let winning_moves = [solution, shorter].map(Solution::first_indices);
                    return Ok(Some(Found { game: vec![attack.index(), reply.index()], winning_moves }));
                }
            }
        }
        Ok(None)
    }

    /// The shortest win, if it takes exactly `moves`, has few enough first moves, and X's is not forced.
    fn solution(self, position: &Position, moves: usize) -> Result<Option<Solution>, OutOfNodes> {
        let mut screen = Prover::new(position, SCREENING_NODES);
        let must_block = Board::new(position).paths_lacking(Player::O, 1) > 0;
        if must_block || screen.wins_within(moves - 1)? || !screen.wins_within(moves)? {
            return Ok(None);
        }
        let solution = Prover::new(position, PROOF_NODES).shortest_win(moves)?;
        Ok(solution.filter(|solution| solution.first_moves.len() <= self.max_solutions))
    }

    pub fn puzzles(self, name: &str, found: &Found) -> [Puzzle; 2] {
        let game: Vec<Square> = found.game.iter().map(|&index| Square::new(index)).collect();
        [("full", 0), ("truncated", 1)].map(|(version, revealed)| {
            let played = &game[..game.len() - 2 + 2 * revealed];
            let start = played.iter().copied().fold(Position::empty(self.rules), Position::after);
            let (name, moves_to_win) = (format!("{name}-{version}"), Some(self.moves - revealed));
            let winning_moves =
                Some(found.winning_moves[revealed].iter().copied().map(Square::new).collect());
            let last_moves = game.last_chunk().copied().filter(|_| revealed > 0);
            Puzzle { name, start, moves_to_win, winning_moves, last_moves, paper_complexity: None }
        })
    }
}
