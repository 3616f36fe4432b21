//! Each board's proof and complexity, and then any sweep of the limited search.

use super::sweep::{Grid, Sweep};
use super::{Ended, all_of, open};
use crate::sandbox::policy::Rule;
use crate::sandbox::proof::{OutOfNodes, Prover};
use crate::sandbox::puzzle::{Boards, Puzzle};
use crate::sandbox::search::{complexity, limited::Task, pareto::compare};
use data::frame::{Exact, Frame, OrBlank};
use game::{Square, SquareSet};
use rayon::prelude::*;
use run::{Job, JobProgress, Session};
use serde::{Deserialize, Serialize};

/// The longest win that is looked for, unless the file states a longer one.
const LONGEST_WIN: usize = 12;

#[derive(Serialize)]
pub struct Options {
    pub rule: Rule,
    pub max_nodes: u64,
    pub grid: Option<Grid>,
    pub runs: u32,
    pub opponent_branches: bool,
}

data::columns! {
    pub struct Complexity {
        board: String, complexity: OrBlank<u64>, paper_complexity: Exact, x_moves_to_win: OrBlank<usize>,
        winning_moves: String, proved_moves_to_win: OrBlank<usize>, proved_winning_moves: String,
    }
}

data::tables! { pub struct Searches { complexity: Frame<Complexity>, sweep: Option<Sweep>, boards: Boards } }

pub fn search(mut puzzles: Vec<Puzzle>, options: &Options, session: &Session) -> Ended<Searches> {
    let Options { rule, max_nodes, ref grid, runs, opponent_branches } = *options;
    let run = open(session, "search", serde_json::json!(options))?;
    let jobs: Vec<_> = puzzles.iter().map(|puzzle| puzzle.job(puzzle)).collect();
    let work = |puzzle: &&Puzzle, _: &JobProgress| Ok(Analysis::new(puzzle, rule, max_nodes));
    let analyses = match grid {
        Some(_) => all_of!(run.pooled_stage("boards", &jobs, work)),
        None => all_of!(run.stage("boards", &jobs, work)),
    };
    let complexity: Frame<_> =
        puzzles.iter_mut().zip(analyses).map(|(puzzle, own)| own.reconcile(puzzle, session)).collect();
    let Some(grid) = grid else {
        return run.finish(Searches { complexity, sweep: None, boards: Boards(puzzles) });
    };

    let mut jobs = Vec::new();
    for (puzzle, board) in puzzles.iter().zip(complexity.iter()) {
        let (Some(moves_to_win), Some(winning_moves)) = (puzzle.moves_to_win, puzzle.winning_moves) else {
            anyhow::bail!(
                "board {} has no known solution; give its x_moves_to_win and winning_moves, raise --max-nodes, \
                 or choose other boards with --only",
                data::quoted(&puzzle.name)
            );
        };
        let task = Task { start: puzzle.start, moves_to_win, winning_moves, rule, opponent_branches };
        let name = |noise| format!("board {}, noise {noise}", puzzle.name);
        let job = |&noise: &f64| Job { name: name(noise), ..puzzle.job((board, task, noise)) };
        jobs.extend(grid.noise.iter().map(job));
    }
    let results = all_of!(run.stage("sweep", &jobs, |(board, task, noise), _| {
        let seed = session.seed().named(&board.board);
        let in_setting = |setting| compare(task, setting, &grid.shutter, runs, seed);
        Ok(grid.settings(*noise).into_par_iter().map(in_setting).collect::<Vec<_>>())
    }));
    let boards: Vec<_> = jobs.iter().map(|job| (&*job.task.0.board, job.task.0.complexity)).collect();
    let sweep = Some(Sweep::new(&boards, &results, runs));
    run.finish(Searches { complexity, sweep, boards: Boards(puzzles) })
}

/// The first moves are given by index.
#[derive(Serialize, Deserialize)]
enum Proof {
    Win { moves: usize, first_moves: Vec<usize> },
    NoWin { within: usize },
    Unfinished,
}

#[derive(Serialize, Deserialize)]
struct Analysis {
    proof: Proof,
    complexity: Option<u64>,
}

impl Analysis {
    fn new(puzzle: &Puzzle, rule: Rule, max_nodes: u64) -> Self {
        let within = puzzle.moves_to_win.unwrap_or(0).max(LONGEST_WIN);
        let found = Prover::new(&puzzle.start, max_nodes).shortest_win(within);
        let moves = puzzle.moves_to_win.or(found.ok().flatten().map(|solution| solution.moves));
        let proof = match found {
            Ok(Some(win)) => Proof::Win { moves: win.moves, first_moves: win.first_indices() },
            Ok(None) => Proof::NoWin { within },
            Err(OutOfNodes) => Proof::Unfinished,
        };
        Self { proof, complexity: moves.and_then(|moves| complexity(&puzzle.start, moves, rule, max_nodes)) }
    }

    /// Fills in what the file leaves blank, and warns where it is wrong. What it states stays.
    fn reconcile(self, puzzle: &mut Puzzle, session: &Session) -> Complexity {
        let (name, mut row) = (data::quoted(&puzzle.name), Complexity::default());
        let warn = |problem: &str| session.warn(format_args!("board {name}: {problem}"));
        match self.proof {
            Proof::Win { moves, first_moves } => {
                let first: SquareSet = first_moves.into_iter().map(Square::new).collect();
                (row.proved_moves_to_win.0, row.proved_winning_moves) = (Some(moves), puzzle.names(first));
                let stated = *puzzle.moves_to_win.get_or_insert(moves);
                let stated_first = *puzzle.winning_moves.get_or_insert(first);
                if (stated, stated_first) != (moves, first) {
                    let [first, stated_first] = [first, stated_first].map(|squares| puzzle.names(squares));
                    warn(&format!(
                        "the shortest win takes {moves} moves and starts with {first}, but the file says {stated} \
                         and {stated_first}; the file's values are used"
                    ));
                }
            }
            Proof::NoWin { within } => warn(&format!("X cannot force a win within {within} moves")),
            Proof::Unfinished => warn("no win was proved within --max-nodes"),
        }
        if puzzle.moves_to_win.is_some() && self.complexity.is_none() {
            warn("its complexity is --max-nodes or more, and is left blank");
        }
        (row.board, row.complexity.0) = (puzzle.name.clone(), self.complexity);
        row.paper_complexity.0 = puzzle.paper_complexity.unwrap_or(f64::NAN);
        row.x_moves_to_win.0 = puzzle.moves_to_win;
        row.winning_moves = puzzle.names(puzzle.winning_moves.unwrap_or_default());
        row
    }
}
