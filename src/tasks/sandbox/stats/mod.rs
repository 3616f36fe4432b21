//! Behavioural measures of each attempt: search size, shutter size and missed wins.

pub mod summary;

use super::log::{Attempt, Placement};
use super::policy::{Policy, Rule};
use super::shutter::{Core, Shutter};
use super::strategy::{EVEN_WEIGHT, Strategy, WIN};
use super::{heatmap::View, puzzle::Puzzle};
use game::{Player, Square};
use stats::mean;

/// One player's opportunities to win, and how many of them were missed.
#[derive(Clone, Copy, Debug, Default)]
pub struct Chances {
    pub opportunities: u64,
    pub misses: u64,
}

impl Chances {
    pub fn record(&mut self, missed: bool) {
        self.opportunities += 1;
        self.misses += u64::from(missed);
    }

    /// NaN without an opportunity.
    pub fn miss_rate(self) -> f64 {
        self.misses as f64 / self.opportunities as f64
    }
}

pub struct Measured {
    /// King steps from the shutter's core, if there is one.
    pub distance: Option<usize>,
    /// `None` if there was no opportunity to win.
    pub missed: Option<bool>,
}

impl Measured {
    /// A fork is an opportunity too, unless only `literal` wins count.
    fn new(placement: &Placement, literal: bool) -> Self {
        let board = placement.board();
        let winning = if literal {
            board.winning_squares(board.mover())
        } else {
            let policy = Policy::new(Rule::alert(Strategy::Forcing), board.k());
            let values = policy.values(&board, Shutter::NONE, EVEN_WEIGHT);
            board.empty_squares().iter().filter(|&square| values[square] >= WIN).collect()
        };
        let distance = Core::of(&board).map(|core| core.distance(placement.square));
        Self { distance, missed: (!winning.is_empty()).then(|| !winning.contains(placement.square)) }
    }
}

/// The measures of one attempt. NaN marks those that it does not have.
pub struct Record<'a> {
    pub attempt: &'a Attempt,
    pub placements: Vec<Measured>,
    /// The mean distance of X's placements.
    pub shutter_size: f64,
    /// The same for X's and O's.
    pub shutter_size_both: f64,
    /// By player.
    pub chances: [Chances; 2],
    /// The placements at the start of some board, with that board.
    at_starts: Vec<(usize, View, Square)>,
}

impl<'a> Record<'a> {
    pub fn new(attempt: &'a Attempt, puzzles: &[Puzzle], literal: bool) -> Self {
        let placements = Vec::from_iter(attempt.placements.iter().map(|own| Measured::new(own, literal)));
        let (mut distances, mut chances) = ([Vec::new(), Vec::new()], [Chances::default(); 2]);
        let mut at_starts = Vec::new();
        for (placement, measured) in attempt.placements.iter().zip(&placements) {
            let player = placement.position.mover() as usize;
            distances[player].extend(measured.distance.map(|distance| distance as f64));
            if let Some(missed) = measured.missed {
                chances[player].record(missed);
            }
            let views = View::of(placement, attempt.puzzle, puzzles).filter(|&(_, view)| view != View::All);
            at_starts.extend(views.map(|(puzzle, view)| (puzzle, view, placement.square)));
        }
        let (shutter_size, shutter_size_both) =
            (mean(&distances[Player::X as usize]), mean(&distances.concat()));
        Self { attempt, placements, shutter_size, shutter_size_both, chances, at_starts }
    }

    /// X's miss rate over O's: infinite if only X missed, and NaN if neither did.
    pub fn miss_ratio(&self) -> f64 {
        self.chances[0].miss_rate() / self.chances[1].miss_rate()
    }
}

/// The largest narrow and the largest medium shutter size.
#[derive(Clone, Copy, Debug)]
pub struct Cuts(pub [f64; 2]);

impl Cuts {
    pub const GROUPS: [&'static str; 3] = ["narrow", "medium", "wide"];

    fn tertiles(sizes: impl Iterator<Item = f64>) -> Self {
        let mut sizes: Vec<f64> = stats::known(sizes);
        sizes.sort_by(f64::total_cmp);
        let cut = |third: usize| sizes.get((third * sizes.len()).div_ceil(3).saturating_sub(1)).copied();
        Self([1, 2].map(|third| cut(third).unwrap_or(f64::NAN)))
    }

    /// Blank without a size.
    fn group(self, size: f64) -> &'static str {
        const SLACK: f64 = 1e-9;
        let cuts_below = self.0.iter().filter(|&&cut| size > cut + SLACK).count();
        if size.is_nan() { "" } else { Self::GROUPS[cuts_below] }
    }
}

/// The paper groups people by X's placements for success, and by all placements for missed wins.
#[derive(Clone, Copy, Debug)]
pub struct Grouping {
    pub success: Cuts,
    pub misses: Cuts,
}

impl Grouping {
    pub const PAPER: Self = Self { success: Cuts([0.1, 2.0 / 3.0]), misses: Cuts([1.0 / 6.0, 0.5]) };

    pub fn tertiles(people: &[Vec<Record>]) -> Self {
        let cuts = |size: fn(&Record) -> f64| Cuts::tertiles(people.iter().flatten().map(size));
        Self { success: cuts(|record| record.shutter_size), misses: cuts(|record| record.shutter_size_both) }
    }

    pub fn for_success(self, record: &Record) -> &'static str {
        self.success.group(record.shutter_size)
    }

    pub fn for_misses(self, record: &Record) -> &'static str {
        self.misses.group(record.shutter_size_both)
    }
}
