//! The tables of `sandbox simulate`.

use super::Simulated;
use crate::output::write_table;
use crate::sandbox::tables::{AGENT_COLUMNS, agent_cells, write_moves};
use crate::table::{print_table, shown};
use anyhow::Result;
use data::{Cell, CsvFile};
use game::Square;
use run::Run;
use stats::mean;
use tasks::sandbox::agent::roster::Member;
use tasks::sandbox::agent::{InternalSearch, Session};
use tasks::sandbox::heatmap::{Heatmap, View};
use tasks::sandbox::puzzle::Puzzle;

pub fn write_log<'a>(
    run: &Run,
    puzzles: &[Puzzle],
    sessions: impl Iterator<Item = (&'a Member, &'a Session)>,
) -> Result<()> {
    let mut actions = CsvFile::create(
        &run.path("actions.csv"),
        ["participant", "board", "step", "action", "player", "square"],
    )?;
    let mut people = Vec::new();
    for (Member { id, puzzle, placements, agent }, session) in sessions {
        let puzzle = &puzzles[*puzzle];
        let keys = [id.as_str(), &puzzle.name].map(Cell::from);
        let name = |index: usize| Cell::from(puzzle.rules().square_name(Square::new(index)));
        let events = session.lines.iter().flat_map(|line| {
            let place = |(&square, player): (&usize, &&str)| ["place".into(), (*player).into(), name(square)];
            let reset = ["reset", "", ""].map(Cell::from);
            [reset].into_iter().chain(line.iter().zip(["x", "o"].iter().cycle()).map(place))
        });
        for (step, event) in events.enumerate().skip(1) {
            actions.row(keys.clone().into_iter().chain([step.into()]).chain(event))?;
        }
        let mut described = agent_cells(agent.rule, agent.parameters);
        let search = agent.search.map(|search| match search {
            InternalSearch::AlphaBeta { .. } => "alpha-beta",
            InternalSearch::Mcts { .. } => {
                described = Default::default();
                described[1] = agent.parameters.lapse.into();
                "mcts"
            }
        });
        let solved = puzzle.winning_moves.map(|moves| u32::from(moves.contains(Square::new(session.answer))));
        let rest = [search.into(), name(session.answer), solved.into()];
        people.push(keys.into_iter().chain([(*placements).into()]).chain(described).chain(rest));
    }
    actions.finish()?;
    write_table(
        run,
        "participants.csv",
        &format!("participant,board,n_placements,{AGENT_COLUMNS},search,answer,solved"),
        people,
    )
}

pub fn report_predictions(run: &Run, puzzles: &[Puzzle], results: &[Simulated]) -> Result<()> {
    let (mut maps, mut entropies) = (Vec::new(), Vec::new());
    for (puzzle, Simulated { first, continued, .. }) in results.iter().enumerate() {
        let views =
            [(View::First, first)].into_iter().chain(continued.iter().map(|own| (View::Continued, own)));
        maps.extend(views.map(|(view, own)| Heatmap {
            puzzle,
            view,
            probabilities: own.probabilities.clone(),
            count: own.samples,
        }));
        entropies.extend(
            continued.iter().map(|own| (puzzles[puzzle].name.as_str(), [own.entropy(), first.entropy()])),
        );
    }
    write_moves(run, puzzles, &[("model", maps)])?;
    if !entropies.is_empty() {
        let overall = [0, 1].map(|condition| {
            let (values, variances): (Vec<f64>, Vec<f64>) =
                entropies.iter().map(|(_, both)| (both[condition][0], both[condition][1].powi(2))).unzip();
            [mean(&values), (mean(&variances) / values.len() as f64).sqrt()]
        });
        entropies.push(("", overall));
        let line = |(board, both): &(&str, [[f64; 2]; 2])| {
            vec![
                if board.is_empty() { "mean" } else { board }.to_owned(),
                shown(both[0][0], 3),
                shown(both[1][0], 3),
            ]
        };
        print_table(
            &["entropy at", "from full", "from truncated"],
            &entropies.iter().map(line).collect::<Vec<_>>(),
        )?;
    }
    let rows = entropies.into_iter().flat_map(|(board, both)| {
        let row = move |(condition, [entropy, error]): (&str, [f64; 2])| {
            [board.into(), condition.into(), Cell::rounded(entropy), Cell::rounded(error)]
        };
        ["full", "truncated"].into_iter().zip(both).map(row)
    });
    write_table(run, "summary.csv", "board,condition,entropy,entropy_se", rows)
}
