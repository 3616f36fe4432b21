//! All that the fast path needs of a position, whoever plays.

use super::FURTHEST;
use super::candidates::Candidates;
use super::settings::Horizon;
use game::{Position, Square, SquareSet};

pub const LANES: usize = 16;

/// A number for each of [`LANES`] choices.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Lanes(pub [f32; LANES]);

/// Why a player chooses among some moves.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reason {
    QuickestWin,
    AnyWin,
    Defence,
}

/// The moves that horizons of `from` up to, but not with, `until` leave.
#[derive(Clone, Copy)]
pub struct Shortlist {
    /// A bit for each row.
    pub rows: [u16; game::MAX_SQUARES / LANES],
    pub reason: Reason,
    pub from: u8,
    pub until: u8,
}

impl Shortlist {
    /// One for the quickest wins, one for each horizon that sees a win, and one for each in defence.
    pub const MOST: usize = 2 * FURTHEST + 2;

    #[inline(always)]
    pub fn has(&self, row: usize) -> bool {
        self.rows[row / LANES] >> (row % LANES) & 1 == 1
    }
}

/// Each choice has a row, in reading order.
pub struct Situation {
    choices: SquareSet,
    /// For every [`LANES`] rows: the two states' logits from the fixed weights, then what each other weight
    /// multiplies.
    pub(super) columns: Box<[Lanes]>,
    pub(super) blocks: usize,
    pub(super) shortlists: Box<[Shortlist]>,
    /// The least horizon that sees a win; beyond [`FURTHEST`] if there is none.
    pub(super) first_win: usize,
}

impl Situation {
    /// For players who weigh the same things as this one, however much.
    pub(crate) fn for_any_weights(horizon: &Horizon, position: &Position, choices: SquareSet) -> Self {
        Self::with_varying(horizon, &vec![true; horizon.weights.len()], position, choices)
    }

    pub(super) fn with_varying(
        horizon: &Horizon,
        is_varying: &[bool],
        position: &Position,
        choices: SquareSet,
    ) -> Self {
        let (blocks, width) =
            (choices.len().div_ceil(LANES), 2 + is_varying.iter().filter(|&&is| is).count());
        let mut columns = vec![Lanes([0.0; LANES]); blocks * width];
        let mut measures = horizon.measures(position, choices).into_iter();
        for row in 0..choices.len() {
            let (logits, others) = columns[row / LANES * width..][..width].split_at_mut(2);
            let mut others = others.iter_mut();
            for (((weighed, weight), &is_varying), measure) in
                horizon.weights.iter().zip(is_varying).zip(&mut measures)
            {
                if is_varying {
                    others.next().expect("they were counted").0[row % LANES] = measure as f32;
                } else {
                    for (logits, gain) in logits.iter_mut().zip(weighed.purpose().gains()) {
                        logits.0[row % LANES] += (gain * weight * measure) as f32;
                    }
                }
            }
        }
        let candidates = Candidates::of(position, choices);
        let first_win = candidates.wins.iter().take_while(|moves| moves.is_empty()).count();
        Self {
            choices,
            columns: columns.into(),
            blocks,
            shortlists: shortlists(&candidates, choices),
            first_win,
        }
    }

    pub fn choices(&self) -> SquareSet {
        self.choices
    }

    /// That of one of the choices.
    pub fn row(&self, square: Square) -> usize {
        (self.choices.bits() & ((1 << square.index()) - 1)).count_ones() as usize
    }
}

/// Horizons that leave the same moves share a list.
fn shortlists(candidates: &Candidates, choices: SquareSet) -> Box<[Shortlist]> {
    let quickest = candidates.wins.map(|wins| wins & candidates.quickest_wins);
    let by_reason = [
        (Reason::QuickestWin, quickest),
        (Reason::AnyWin, candidates.wins),
        (Reason::Defence, candidates.defences),
    ];
    let mut lists = Vec::new();
    for (reason, by_horizon) in by_reason {
        let mut from = 0;
        for same in by_horizon.chunk_by(PartialEq::eq) {
            let mut list = Shortlist { rows: [0; _], reason, from, until: from + same.len() as u8 };
            for (row, square) in choices.iter().enumerate() {
                list.rows[row / LANES] |= u16::from(same[0].contains(square)) << (row % LANES);
            }
            lists.extend((!same[0].is_empty()).then_some(list));
            from = list.until;
        }
    }
    lists.into()
}
