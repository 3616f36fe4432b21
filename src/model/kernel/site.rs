//! A position, compiled once for the many searches that start from it.
//!
//! Only empty squares get a vector *lane*, and only lines that someone can still fill get a number.
//! *Side* 0 is the player to move here.

use crate::Planner;
use crate::feature::Feature;
use crate::pattern::{Occupancy, Pattern, centrality, occupancy};
use game::{Direction, MAX_K, MAX_SQUARES, Position, Rules, Square, SquareSet};
use std::sync::Arc;

/// A line's occupancy, with a flag in the top two bits for each side that has a piece on it.
pub type LineState = u8;

/// A bit for each line. It means nothing if there are more than [`FEW_LINES`].
pub type LineSet = u64;
pub const FEW_LINES: usize = LineSet::BITS as usize;

const OCCUPANCY_BITS: LineState = (1 << MAX_K) - 1;

#[inline(always)]
pub const fn held_by(side: usize) -> LineState {
    1 << (MAX_K + side)
}

/// A square of a line.
#[derive(Clone, Copy, Debug, Default)]
pub struct Spot {
    pub lane: u8,
    pub bit: Occupancy,
}

#[derive(Clone, Copy, Debug)]
pub struct OpenLine {
    pub direction: Direction,
    pub state: LineState,
    /// Its empty squares come first.
    spots: [Spot; MAX_K],
    empty: usize,
}

impl OpenLine {
    /// Of a line with a piece.
    #[inline(always)]
    pub fn owner(&self) -> usize {
        usize::from(self.state & held_by(1) != 0)
    }

    #[inline(always)]
    pub fn occupancy(&self) -> usize {
        usize::from(self.state & OCCUPANCY_BITS)
    }

    pub fn empty_spots(&self) -> &[Spot] {
        &self.spots[..self.empty]
    }
}

/// A line as seen from one of its empty squares.
#[derive(Clone, Copy, Debug)]
#[repr(align(16))]
pub struct Crossing {
    pub line: u16,
    pub bit: Occupancy,
    /// The other empty squares. The square itself pads the list, so that its length is fixed: once
    /// played, its gains mean nothing.
    pub others: [Spot; MAX_K - 1],
}

#[derive(Debug)]
pub struct Site {
    pub position: Position,
    pub k: usize,
    /// By pattern and occupancy: all ones where that occupancy makes it.
    pub patterns: [[i32; 1 << MAX_K]; Pattern::ALL.len()],
    pub board_squares: usize,
    /// By lane, in reading order.
    pub squares: Vec<Square>,
    /// By square. That of an occupied square means nothing.
    pub lanes: [u8; MAX_SQUARES],
    /// By lane.
    pub centrality: Vec<f64>,
    /// Side 0's summed centrality, less side 1's.
    pub central_lead: f64,
    /// Of the whole board.
    pub total_centrality: f64,
    /// Those with a piece come first.
    pub lines: Vec<OpenLine>,
    pub lines_with_pieces: usize,
    /// By lane. Entries past the last lane keep their memory for the next position.
    pub crossings: Vec<Vec<Crossing>>,
    /// By lane: the lines of its crossings.
    pub through: [LineSet; MAX_SQUARES],
    pub most_crossings: usize,
    pub offered: Option<SquareSet>,
    /// By lane, for the latest planner. Empty if it has none.
    pub biases: Vec<f64>,
    /// By lane, for each feature that a planner has had as a bias here.
    pulls: Vec<(Arc<Feature>, Vec<f64>)>,
}

impl Site {
    pub fn new() -> Self {
        Self {
            position: Position::empty(Rules::FOUR_IN_A_ROW),
            k: 0,
            patterns: [[0; _]; _],
            board_squares: 0,
            squares: Vec::new(),
            lanes: [0; MAX_SQUARES],
            centrality: Vec::new(),
            central_lead: 0.0,
            total_centrality: 0.0,
            lines: Vec::new(),
            lines_with_pieces: 0,
            crossings: Vec::new(),
            through: [0; MAX_SQUARES],
            most_crossings: 0,
            offered: None,
            biases: Vec::new(),
            pulls: Vec::new(),
        }
    }

    pub fn set(&mut self, position: &Position, offered: Option<SquareSet>) {
        let rules = position.rules();
        let pieces = [position.mover(), position.mover().opponent()].map(|player| position.pieces(player));
        let central =
            |squares: SquareSet| squares.iter().map(|square| centrality(rules, square)).sum::<f64>();
        self.position = *position;
        if self.k != rules.k() {
            self.k = rules.k();
            let makes =
                |pattern, held| held < 1 << self.k && Pattern::of(held as u8, self.k) == Some(pattern);
            self.patterns =
                Pattern::ALL.map(|pattern| std::array::from_fn(|held| -i32::from(makes(pattern, held))));
        }
        self.board_squares = rules.square_count();
        self.offered = offered;
        self.pulls.clear();
        self.squares.clear();
        self.squares.extend(position.empty_squares().iter());
        self.centrality.clear();
        self.centrality.extend(self.squares.iter().map(|&square| centrality(rules, square)));
        let [own, other] = pieces.map(central);
        self.central_lead = own - other;
        self.total_centrality = own + other + self.centrality.iter().sum::<f64>();
        self.set_lines(position, pieces);
        self.set_crossings();
    }

    pub fn set_biases(&mut self, planner: &Planner) {
        self.biases.clear();
        for (feature, weight) in &planner.biases {
            let known = self.pulls.iter().position(|(known, _)| known == feature).unwrap_or_else(|| {
                let pulls = self.squares.iter().map(|&square| feature.pull(&self.position, square)).collect();
                self.pulls.push((feature.clone(), pulls));
                self.pulls.len() - 1
            });
            self.biases.resize(self.squares.len(), 0.0);
            self.biases.iter_mut().zip(&self.pulls[known].1).for_each(|(bias, pull)| *bias += weight * pull);
        }
    }

    /// The crossings of a lane with these lines, or all of them if `LINES` are too many for a set.
    #[inline(always)]
    pub fn crossings_among<const LINES: usize>(
        &self,
        lane: usize,
        lines: LineSet,
    ) -> impl Iterator<Item = &Crossing> {
        let (through, crossings) = (self.through[lane], &self.crossings[lane][..]);
        let mut rest = if LINES > FEW_LINES { (1 << crossings.len()) - 1 } else { through & lines };
        std::iter::from_fn(move || {
            if rest == 0 {
                return None;
            }
            let earlier = rest.wrapping_sub(1) & !rest;
            rest &= rest.wrapping_sub(1);
            Some(
                &crossings[if LINES > FEW_LINES { earlier } else { through & earlier }.count_ones() as usize],
            )
        })
    }

    /// Puts `side`'s piece on a lane's lines, and tells whether it fills one.
    #[inline(always)]
    pub fn mark(&self, lines: &mut [LineState], side: usize, lane: usize) -> bool {
        let (full, mut wins) = (((1 << self.k) - 1) | held_by(side), false);
        for crossing in &self.crossings[lane] {
            let state = &mut lines[usize::from(crossing.line)];
            *state |= crossing.bit | held_by(side);
            wins |= *state == full;
        }
        wins
    }

    fn set_lines(&mut self, position: &Position, pieces: [SquareSet; 2]) {
        let empty = position.empty_squares();
        for (lane, square) in self.squares.iter().enumerate() {
            self.lanes[square.index()] = lane as u8;
        }
        self.lines.clear();
        self.lines_with_pieces = 0;
        for line in position.rules().lines() {
            let state = match pieces.map(|pieces| (line.squares & pieces).is_empty()) {
                [true, true] => 0,
                [false, true] => occupancy(line, pieces[0]) | held_by(0),
                [true, false] => occupancy(line, pieces[1]) | held_by(1),
                [false, false] => continue,
            };
            let mut open = OpenLine { direction: line.direction, state, spots: Default::default(), empty: 0 };
            for (index, square) in line.squares.iter().enumerate() {
                if empty.contains(square) {
                    open.spots[open.empty] = Spot { lane: self.lanes[square.index()], bit: 1 << index };
                    open.empty += 1;
                }
            }
            self.lines.push(open);
            if state != 0 {
                let last = self.lines.len() - 1;
                self.lines.swap(self.lines_with_pieces, last);
                self.lines_with_pieces += 1;
            }
        }
    }

    fn set_crossings(&mut self) {
        self.crossings.resize_with(MAX_SQUARES, Vec::new);
        self.crossings.iter_mut().for_each(Vec::clear);
        self.through.fill(0);
        for (number, line) in self.lines.iter().enumerate() {
            for &spot in line.empty_spots() {
                self.through[usize::from(spot.lane)] |= LineSet::wrapping_shl(1, number as u32);
                let mut others = [spot; MAX_K - 1];
                let rest = line.empty_spots().iter().filter(|other| other.lane != spot.lane);
                others.iter_mut().zip(rest).for_each(|(slot, other)| *slot = *other);
                self.crossings[usize::from(spot.lane)].push(Crossing {
                    line: number as u16,
                    bit: spot.bit,
                    others,
                });
            }
        }
        self.most_crossings = self.crossings.iter().map(Vec::len).max().unwrap_or(0);
    }
}
