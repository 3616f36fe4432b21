//! The tables of `sandbox match`.

use crate::output::write_table;
use crate::table::{print_line, print_table};
use anyhow::Result;
use data::Cell;
use run::Run;
use stats::group_by;
use tasks::sandbox::zero::contest::Tally;

pub struct Pairing<'a> {
    pub board: &'a str,
    pub is_puzzle: bool,
    pub simulations: u32,
    /// Without the shutter, and with it.
    pub tallies: [Tally; 2],
}

fn win_rate(tally: Tally) -> [f64; 3] {
    share_interval(tally.wins.into(), tally.games().into())
}

pub fn report(run: &Run, pairings: &[Pairing]) -> Result<()> {
    let rows = pairings.iter().flat_map(|pairing| {
        [false, true].into_iter().zip(pairing.tallies).map(|(shutter, tally)| {
            let keys: [Cell; 3] = [pairing.board.into(), pairing.simulations.into(), shutter.into()];
            let counts = [tally.games(), tally.wins, tally.draws, tally.losses].map(Cell::from);
            keys.into_iter().chain(counts).chain(win_rate(tally).map(Cell::rounded))
        })
    });
    write_table(
        run,
        "games.csv",
        "board,simulations,shutter,n_games,wins,draws,losses,win_rate,win_rate_lo,win_rate_hi",
        rows,
    )?;

    let (mut rows, mut lines) = (Vec::new(), Vec::new());
    for ((is_puzzle, simulations), members) in
        group_by(pairings, |pairing| (pairing.is_puzzle, pairing.simulations))
    {
        let tallies = [0, 1].map(|which| {
            members.iter().fold(Tally::default(), |sum, pairing| sum.plus(pairing.tallies[which]))
        });
        let ([without, with], start) = (tallies.map(win_rate), if is_puzzle { "puzzles" } else { "empty" });
        let estimates = [without, with, difference_interval(with, without)];
        let keys: [Cell; 4] =
            [start.into(), simulations.into(), members.len().into(), tallies[0].games().into()];
        rows.push(keys.into_iter().chain(estimates.into_iter().flatten().map(Cell::rounded)));
        let texts = estimates.map(|[value, low, high]| format!("{value:5.2} ({low:.2} to {high:.2})"));
        lines.push([start.into(), simulations.to_string()].into_iter().chain(texts).collect());
    }
    let header = "start,simulations,n_boards,n_games,without,without_lo,without_hi,with,with_lo,with_hi,effect,effect_lo,effect_hi";
    write_table(run, "summary.csv", header, rows)?;
    print_table(&["start", "simulations", "without shutter", "with shutter", "effect"], &lines)?;
    Ok(print_line(
        "The network's share of wins, with 95% intervals. They hold for these boards and these weights.",
    )?)
}
fn share_interval(hits: f64, count: f64) -> [f64; 3] {
    stats::Interval::of_share(hits, count).numbers()
}
fn difference_interval(a: [f64; 3], b: [f64; 3]) -> [f64; 3] {
    stats::Interval::new(a[0], [a[1], a[2]]).minus(stats::Interval::new(b[0], [b[1], b[2]])).numbers()
}
