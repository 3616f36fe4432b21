//! The measures of each placement, and of each attempt.

use crate::sandbox::log::{Attempt, Placement};
use crate::sandbox::policy::{EVEN_WEIGHT, Policy, Rule, Strategy, WIN};
use crate::sandbox::shutter::{Core, Shutter};
use crate::sandbox::{heatmap::View, proof::Prover, puzzle::Puzzle};
use data::frame::{Exact, OrBlank};
use game::{Position, Square};
use stats::{correlation, known, mean, ranks};
use std::collections::HashMap;

/// Numbers this close are equal.
const SLACK: f64 = 1e-9;
/// For the proof of one placement.
const MOST_NODES: u64 = 200_000;
/// The longest wait before a fast placement, as in the analysis code of Amir et al. (2022).
const FAST_MS: f64 = 2500.0;

data::columns! {
    pub struct OfPlacement {
        step: usize, player: String, square: String,
        /// King steps from the shutter's core, if there is one.
        distance: OrBlank<usize>,
        /// To win. Without one, `missed` is blank.
        opportunity: bool, missed: OrBlank<bool>,
        /// Whether X's latest mark kept the forced win, if that is known.
        on_path: OrBlank<bool>,
        /// Whether no square has a higher value by the interaction strategy, with forced replies.
        best: OrBlank<bool>,
        rt_ms: Option<Exact>,
        /// The fast placements that follow, if this is a slow one.
        n_fast: Option<usize>,
    }
    pub struct OfAttempt {
        search_size: usize, n_undos: usize, n_resets: usize, solved: OrBlank<u32>,
        /// The mean distance of X's placements, by which the paper groups people for success.
        shutter_size: Exact, shutter_group: String,
        /// The same for X's and O's, by which it groups them for missed wins.
        shutter_size_both: Exact, miss_group: String,
        x_opportunities: u64, x_misses: u64, o_opportunities: u64, o_misses: u64,
        /// X's miss rate over O's: infinite if only X missed, and NaN if neither did.
        miss_ratio: Exact,
        /// In seconds.
        search_time: Option<f64>,
        /// Spearman's, of the wait before a slow placement with the number of fast ones after it.
        pause_correlation: Option<f64>,
    }
}

impl OfPlacement {
    /// A fork is an opportunity too, unless only `literal` wins count.
    fn new(placement: &Placement, literal: bool) -> Self {
        let (board, square) = (placement.board(), placement.square);
        let values_by = |strategy| {
            Policy::new(Rule::alert(strategy), board.k()).values(&board, Shutter::NONE, EVEN_WEIGHT)
        };
        let winning = if literal {
            board.winning_squares(board.mover())
        } else {
            let values = values_by(Strategy::Forcing);
            board.empty_squares().iter().filter(|&square| values[square] >= WIN).collect()
        };
        let values = values_by(Strategy::Interaction);
        let is_best = board.empty_squares().iter().all(|other| values[other] <= values[square] + SLACK);
        Self {
            step: placement.step,
            player: board.mover().to_string(),
            square: placement.position.rules().square_name(square),
            distance: OrBlank(Core::of(&board).map(|core| core.distance(square))),
            opportunity: !winning.is_empty(),
            missed: OrBlank((!winning.is_empty()).then(|| !winning.contains(square))),
            best: OrBlank(Some(is_best)),
            ..Self::default()
        }
    }
}

impl OfAttempt {
    /// Without its groups.
    fn new(attempt: &Attempt, placements: &[OfPlacement]) -> Self {
        let [x, o] = ["x", "o"].map(|player| placements.iter().filter(move |own| own.player == player));
        let distance = |own: &OfPlacement| Some(own.distance.0? as f64);
        let slow = placements.iter().filter_map(|own| Some((own.rt_ms?.0, own.n_fast? as f64)));
        let (waits, runs): (Vec<f64>, Vec<f64>) = slow.unzip();
        let mut row = Self {
            search_size: placements.len(),
            n_undos: attempt.undos,
            n_resets: attempt.resets,
            solved: OrBlank(attempt.solved.map(u32::from)),
            shutter_size: Exact(mean(&Vec::from_iter(x.clone().filter_map(distance)))),
            shutter_size_both: Exact(mean(&Vec::from_iter(placements.iter().filter_map(distance)))),
            x_opportunities: x.clone().filter(|own| own.opportunity).count() as u64,
            x_misses: x.filter(|own| own.missed.0 == Some(true)).count() as u64,
            o_opportunities: o.clone().filter(|own| own.opportunity).count() as u64,
            o_misses: o.filter(|own| own.missed.0 == Some(true)).count() as u64,
            search_time: attempt.duration_ms.map(|ms| ms / 1000.0),
            pause_correlation: Some(correlation(&ranks(&waits), &ranks(&runs))).filter(|own| !own.is_nan()),
            ..Self::default()
        };
        row.miss_ratio.0 = row.miss_rates()[0] / row.miss_rates()[1];
        row
    }

    /// By player; NaN without an opportunity.
    pub(super) fn miss_rates(&self) -> [f64; 2] {
        [
            self.x_misses as f64 / self.x_opportunities as f64,
            self.o_misses as f64 / self.o_opportunities as f64,
        ]
    }
}

pub struct Record<'a> {
    pub attempt: &'a Attempt,
    pub row: OfAttempt,
    pub placements: Vec<OfPlacement>,
    /// The placements at the start of some board, with that board.
    pub(super) at_starts: Vec<(usize, View, Square)>,
}

impl<'a> Record<'a> {
    pub fn new(attempt: &'a Attempt, puzzles: &[Puzzle], literal: bool) -> Self {
        let (on_path, runs) = (on_winning_path(attempt, &puzzles[attempt.puzzle]), fast_runs(attempt));
        let (mut placements, mut at_starts) = (Vec::new(), Vec::new());
        for (at, placement) in attempt.placements.iter().enumerate() {
            let rt_ms = attempt.duration_ms.map(|_| Exact(placement.rt_ms.unwrap_or(0.0)));
            let alone = OfPlacement::new(placement, literal);
            placements.push(OfPlacement { on_path: OrBlank(on_path[at]), rt_ms, n_fast: runs[at], ..alone });
            let views = View::of(placement, attempt.puzzle, puzzles).filter(|&(_, view)| view != View::All);
            at_starts.extend(views.map(|(puzzle, view)| (puzzle, view, placement.square)));
        }
        Self { attempt, row: OfAttempt::new(attempt, &placements), placements, at_starts }
    }
}

/// For each placement, whether X's latest mark kept a forced win within the moves that the puzzle leaves.
/// `None` without such a mark, after a win, and where there is no proof either way.
fn on_winning_path(attempt: &Attempt, puzzle: &Puzzle) -> Vec<Option<bool>> {
    let (mut proofs, mut line) = (HashMap::new(), Vec::new());
    let verdicts = attempt.with_depths().map(|(depth, placement)| {
        line.truncate(depth);
        let latest_x = line.iter().step_by(2).enumerate().next_back();
        let verdict =
            latest_x.filter(|_| placement.position.winner().is_none()).and_then(|(earlier, &mark)| {
                let (before, square): (Position, Square) = mark;
                let left = puzzle.moves_to_win?.saturating_sub(earlier);
                let prove = || Prover::new(&before, MOST_NODES).wins_with(square, left).ok();
                if left == 0 { Some(false) } else { *proofs.entry(mark).or_insert_with(prove) }
            });
        line.push((placement.position, placement.square));
        verdict
    });
    verdicts.collect()
}

/// For each slow placement, the number of fast ones that follow it. A fast one continues the line of the
/// placement before it. The first placement has no number, since its time includes reading the puzzle.
fn fast_runs(attempt: &Attempt) -> Vec<Option<usize>> {
    let mut runs = vec![None; attempt.placements.len()];
    if attempt.duration_ms.is_some() {
        let mut fast = 0;
        for (index, pair) in attempt.placements.windows(2).enumerate().rev() {
            let continues = pair[1].position == pair[0].position.after(pair[0].square);
            if continues && pair[1].rt_ms.unwrap_or(0.0) <= FAST_MS {
                fast += 1;
            } else {
                runs[index + 1] = Some(std::mem::take(&mut fast));
            }
        }
    }
    runs
}

pub(super) const GROUPS: [&str; 3] = ["narrow", "medium", "wide"];

/// Cuts the shutter sizes at the paper's tertiles, or at their own. An attempt without a size has no group.
pub fn assign_groups(people: &mut [Vec<Record>], own_tertiles: bool) {
    // The largest narrow and the largest medium size.
    let cuts = |size: fn(&Record) -> f64, published: [f64; 2]| {
        let mut sizes = known(people.iter().flatten().map(size));
        sizes.sort_by(f64::total_cmp);
        let cut = |third: usize| sizes.get((third * sizes.len()).div_ceil(3).saturating_sub(1)).copied();
        if own_tertiles { [1, 2].map(|third| cut(third).unwrap_or(f64::NAN)) } else { published }
    };
    let success = cuts(|record| record.row.shutter_size.0, [0.1, 2.0 / 3.0]);
    let misses = cuts(|record| record.row.shutter_size_both.0, [1.0 / 6.0, 0.5]);
    let group = |Exact(size), cuts: [f64; 2]| {
        let cuts_below = cuts.iter().filter(|&&cut| size > cut + SLACK).count();
        if size.is_nan() { "" } else { GROUPS[cuts_below] }
    };
    for Record { row, .. } in people.iter_mut().flatten() {
        row.shutter_group = group(row.shutter_size, success).into();
        row.miss_group = group(row.shutter_size_both, misses).into();
    }
}
