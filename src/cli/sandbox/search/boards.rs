//! Each board's proof and complexity.

use crate::common::Common;
use crate::output::write_table;
use crate::table::print_table;
use anyhow::Result;
use data::{Cell, quoted};
use game::{Square, SquareSet};
use run::{Job, JobProgress, Run};
use serde::{Deserialize, Serialize};
use tasks::sandbox::policy::Rule;
use tasks::sandbox::proof::{OutOfNodes, Prover};
use tasks::sandbox::puzzle::Puzzle;
use tasks::sandbox::search::complexity;

/// The longest win that is looked for, unless the file states a longer one.
const LONGEST_WIN: usize = 12;

#[derive(Serialize, Deserialize)]
enum Proof {
    /// The first moves are given by index.
    Win {
        moves: usize,
        first_moves: Vec<usize>,
    },
    NoWin {
        within: usize,
    },
    Unfinished,
}

#[derive(Serialize, Deserialize)]
pub struct Analysis {
    proof: Proof,
    pub complexity: Option<u64>,
}

impl Analysis {
    fn new(puzzle: &Puzzle, rule: Rule, max_nodes: u64) -> Self {
        let within = puzzle.moves_to_win.unwrap_or(0).max(LONGEST_WIN);
        let found = Prover::new(&puzzle.start, max_nodes).shortest_win(within);
        let moves = puzzle.moves_to_win.or(found.ok().flatten().map(|solution| solution.moves));
        let proof = match found {
            Ok(Some(win)) => Proof::Win {
                moves: win.moves,
                first_moves: win.first_moves.iter().map(Square::index).collect(),
            },
            Ok(None) => Proof::NoWin { within },
            Err(OutOfNodes) => Proof::Unfinished,
        };
        Self { proof, complexity: moves.and_then(|moves| complexity(&puzzle.start, moves, rule, max_nodes)) }
    }

    fn win(&self) -> Option<(usize, SquareSet)> {
        let Proof::Win { moves, first_moves } = &self.proof else { return None };
        Some((*moves, first_moves.iter().map(|&index| Square::new(index)).collect()))
    }
}

/// `None` if a job failed.
pub fn analyse(
    run: &Run,
    puzzles: &[Puzzle],
    rule: Rule,
    max_nodes: u64,
    sweep_follows: bool,
) -> Result<Option<Vec<Analysis>>> {
    let jobs = puzzles.iter().map(|puzzle| Job {
        name: format!("board {}", puzzle.name),
        inputs: puzzle.fingerprint(),
        cost: puzzle.start.empty_squares().len() as u64,
        task: puzzle,
    });
    let jobs: Vec<_> = jobs.collect();
    let work = |puzzle: &&Puzzle, _: &JobProgress| Ok(Analysis::new(puzzle, rule, max_nodes));
    let results = if sweep_follows {
        run.old_pooled_stage("boards", &jobs, work)
    } else {
        run.old_stage("boards", &jobs, work)
    };
    Ok(results?.into_iter().collect())
}

/// Fills in what the file leaves blank, and warns where it is wrong. What it states stays.
pub fn reconcile(puzzles: &mut [Puzzle], analyses: &[Analysis], common: &Common) {
    for (puzzle, analysis) in puzzles.iter_mut().zip(analyses) {
        let name = quoted(&puzzle.name);
        if let Some((moves, first_moves)) = analysis.win() {
            let stated =
                (*puzzle.moves_to_win.get_or_insert(moves), *puzzle.winning_moves.get_or_insert(first_moves));
            if stated != (moves, first_moves) {
                common.warn(format_args!(
                    "board {name}: the shortest win takes {moves} moves and starts with {}, but the file says {} and {}; \
                     the file's values are used",
                    puzzle.names(first_moves),
                    stated.0,
                    puzzle.names(stated.1)
                ));
            }
        }
        match analysis.proof {
            Proof::NoWin { within } => {
                common.warn(format_args!("board {name}: X cannot force a win within {within} moves"))
            }
            Proof::Unfinished => {
                common.warn(format_args!("board {name}: no win was proved within --max-nodes"))
            }
            Proof::Win { .. } => {}
        }
        if puzzle.moves_to_win.is_some() && analysis.complexity.is_none() {
            common
                .warn(format_args!("board {name}: its complexity is --max-nodes or more, and is left blank"));
        }
    }
}

pub fn report(run: &Run, puzzles: &[Puzzle], analyses: &[Analysis]) -> Result<()> {
    let (mut rows, mut lines) = (Vec::new(), Vec::new());
    for (puzzle, analysis) in puzzles.iter().zip(analyses) {
        let (moves, first_moves) = analysis.win().map(|(moves, first)| (moves, puzzle.names(first))).unzip();
        lines.push(vec![
            puzzle.name.clone(),
            analysis.complexity.map(|nodes| nodes.to_string()).unwrap_or_default(),
            moves.map(|moves| moves.to_string()).unwrap_or_default(),
            first_moves.clone().unwrap_or_default(),
        ]);
        rows.push([
            Cell::from(puzzle.name.as_str()),
            analysis.complexity.into(),
            puzzle.paper_complexity.into(),
            puzzle.moves_to_win.into(),
            puzzle.winning_moves.map(|squares| puzzle.names(squares)).into(),
            moves.into(),
            first_moves.into(),
        ]);
    }
    let header = "board,complexity,paper_complexity,x_moves_to_win,winning_moves,proved_moves_to_win,proved_winning_moves";
    write_table(run, "complexity.csv", header, rows)?;
    Ok(print_table(&["board", "complexity", "shortest win", "starts with"], &lines)?)
}
