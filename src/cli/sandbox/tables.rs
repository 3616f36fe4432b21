//! The tables that several sandbox commands write.

use crate::output::write_table;
use anyhow::Result;
use data::Cell;
use run::Run;
use tasks::sandbox::heatmap::Heatmap;
use tasks::sandbox::policy::{Parameters, Rule};
use tasks::sandbox::puzzle::{Puzzle, write_puzzles};

pub fn write_boards(run: &Run, puzzles: &[Puzzle]) -> Result<()> {
    Ok(write_puzzles(&run.path("boards.csv"), puzzles)?)
}

pub fn write_moves(run: &Run, puzzles: &[Puzzle], sources: &[(&str, Vec<Heatmap>)]) -> Result<()> {
    let mut rows = Vec::new();
    for (source, maps) in sources {
        for map in maps {
            let puzzle = &puzzles[map.puzzle];
            for (square, &probability) in puzzle.start.empty_squares().iter().zip(&map.probabilities) {
                let labels = [&puzzle.name, map.view.name(), source, &puzzle.rules().square_name(square)];
                rows.push(labels.map(Cell::from).into_iter().chain([probability.into(), map.count.into()]));
            }
        }
    }
    write_table(run, "moves.csv", "board,view,source,square,probability,n", rows)
}

/// The columns from which `simulate --params` rebuilds a person.
pub const AGENT_COLUMNS: &str = "strategy,lapse,shutter_size,opponent_weight,forced_reply,exponent";

pub fn agent_cells(rule: Rule, parameters: Parameters) -> [Cell; 6] {
    [
        rule.strategy.name().into(),
        parameters.lapse.into(),
        parameters.shutter_size.into(),
        parameters.opponent_weight.into(),
        rule.forced_reply.into(),
        rule.exponent.into(),
    ]
}
