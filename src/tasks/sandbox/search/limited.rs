//! Alpha-beta with a shutter, noisy values, few branches and a limit on its nodes.

use super::{AlphaBeta, Proposer};
use crate::sandbox::policy::{EVEN_WEIGHT, Policy, Rule, WIN};
use crate::sandbox::shutter::{Core, Shutter};
use crate::sandbox::{board::Board, values::Values};
use game::{Player, Position, Square, SquareSet};
use rand::RngExt;
use rand_distr::StandardNormal;
use serde::{Deserialize, Serialize};
use stats::{Seed, Stream};

/// Added to every square's probability, so that there are always enough candidates.
pub const CANDIDATE_FLOOR: f64 = 1e-6;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Setting {
    pub noise: f64,
    pub branching: u32,
    pub limit: u32,
}

/// A puzzle with a known solution, and the rules of the search that no sweep varies.
#[derive(Clone, Copy)]
pub struct Task {
    pub start: Position,
    pub moves_to_win: usize,
    pub winning_moves: SquareSet,
    pub rule: Rule,
    /// Whether O tries as many candidates as X, and not only its first.
    pub opponent_branches: bool,
}

pub struct Outcome {
    pub correct: bool,
    pub computations: u64,
    pub nodes: u64,
}

/// The outcomes, and the share of each player's chances to win that were missed in all of them.
pub type Runs = (Vec<Outcome>, [f64; 2]);

impl Task {
    pub fn run(&self, setting: Setting, shutter_size: f64, runs: u32, seed: Seed) -> Runs {
        let policy = Policy::new(self.rule, self.start.rules().k());
        let proposer = Noisy {
            root_values: policy.values(&Board::new(&self.start), Shutter::NONE, EVEN_WEIGHT),
            policy,
            setting,
            shutter_size,
            opponent_branches: self.opponent_branches,
            random: seed.stream(),
            computations: 0,
            chances: [[0; 2]; 2],
        };
        let limit = setting.limit.into();
        let mut search = AlphaBeta::new(&self.start, self.moves_to_win, self.rule.exponent, limit, proposer);
        let once = |_| {
            let correct = search.best_move().is_some_and(|square| self.winning_moves.contains(square));
            let computations = std::mem::take(&mut search.proposer.computations);
            Outcome { correct, computations, nodes: search.nodes }
        };
        let outcomes = (0..runs).map(once).collect();
        (outcomes, search.proposer.chances.map(|[taken, missed]| missed as f64 / (taken + missed) as f64))
    }
}

struct Noisy {
    policy: Policy,
    root_values: Values,
    setting: Setting,
    shutter_size: f64,
    opponent_branches: bool,
    random: Stream,
    computations: u64,
    /// By player: the chances to win that were taken, and those that were missed.
    chances: [[u64; 2]; 2],
}

impl Noisy {
    fn values(&mut self, board: &Board) -> Values {
        let empty = board.empty_squares();
        if board.anchor().is_none() {
            self.computations += empty.len() as u64;
            return self.root_values.clone();
        }
        let core = Core::of(board);
        let shown = core.map_or(SquareSet::EMPTY, |core| core.draw(self.shutter_size, &mut self.random));
        self.computations += (shown & empty).len() as u64;
        self.policy.values(board, Shutter::only(shown), EVEN_WEIGHT)
    }
}

impl Proposer for Noisy {
    const IS_LIMITED: bool = true;

    fn candidates(&mut self, board: &Board) -> Vec<Square> {
        let (empty, Setting { noise, branching, .. }) = (board.empty_squares(), self.setting);
        let (mut values, mut winning) = (self.values(board), SquareSet::EMPTY);
        for square in empty.iter() {
            // No draw lifts a value by ten deviations.
            if noise > 0.0 && values[square] > -10.0 * noise {
                values[square] += noise * self.random.sample::<f64, _>(StandardNormal);
            }
            if values[square] >= WIN {
                winning = winning.with(square);
            }
        }
        values.normalise(empty);
        let count = if board.mover() == Player::X || self.opponent_branches { branching as usize } else { 1 };
        let drawn = values.draw(empty, count, CANDIDATE_FLOOR, &mut self.random);
        if !winning.is_empty() {
            self.chances[board.mover() as usize][usize::from(!winning.contains(drawn[0]))] += 1;
        }
        drawn
    }
}
