//! What the heuristic weighs in a move.
//!
//! Names are for k = 4. At any k, a three is an open line that lacks one piece, and a two lacks two. No term
//! rewards completing a line, blocking a three or making two threats at once: those belong to the horizon.

use crate::bias::Cue;
use crate::pattern::{Pattern, centrality, occupancy};
use game::{Position, Square, SquareSet};

/// Of a term for attack, the part that still counts for a player who is intent on defence.
const ATTACK_IN_DEFENCE: f64 = 0.47;
/// Terms for the early game have fallen to half once this share of the board is full.
const HALF_LIFE: f64 = 1.0 / 9.0;

/// The states in which a term counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Attack,
    Defence,
    Either,
}

impl Purpose {
    pub const ALL: [Self; 3] = [Self::Attack, Self::Defence, Self::Either];

    /// What multiplies a weight while the player is intent on attack, and on defence.
    pub const fn gains(self) -> [f64; 2] {
        match self {
            Self::Attack => [1.0, ATTACK_IN_DEFENCE],
            Self::Defence => [0.0, 1.0],
            Self::Either => [1.0, 1.0],
        }
    }
}

/// [`Prospect::measure`] defines each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Term {
    MakeThree,
    MakeTwo,
    PrepareFork,
    LineUp,
    StayNear,
    BlockTwo,
    BlockNewTwo,
    Follow,
    BesideOpponent,
    BlockPair,
    StopRun,
    ThreeAndBlock,
    Adjacent,
    Middle,
    VeryMiddle,
    Inside,
    Diagonal,
    MakeRun,
    EarlyBlock,
    EarlyCorner,
    LastingMiddle,
    DeadSquare,
}

impl Term {
    pub(super) const fn purpose(self) -> Purpose {
        use Term::*;
        match self {
            MakeThree | MakeTwo | PrepareFork | LineUp | StayNear => Purpose::Attack,
            BlockTwo | BlockNewTwo | Follow | BesideOpponent | BlockPair | StopRun | ThreeAndBlock => {
                Purpose::Defence
            }
            Adjacent | Middle | VeryMiddle | Inside | Diagonal | MakeRun | EarlyBlock | EarlyCorner
            | LastingMiddle | DeadSquare => Purpose::Either,
        }
    }
}

/// A move, and what it does to the lines through it.
pub struct Prospect<'a> {
    position: &'a Position,
    square: Square,
    own: SquareSet,
    theirs: SquareSet,
    /// Whether either player can still fill a line through it.
    is_alive: bool,
    wins: bool,
    makes_three: bool,
    /// For each two that it makes, the squares that this then lacks.
    twos_made: Vec<SquareSet>,
    twos_blocked: u32,
    /// Of those, the ones that hold the opponent's last move, and the ones without a gap.
    new_twos_blocked: u32,
    pairs_blocked: u32,
}

impl<'a> Prospect<'a> {
    pub fn of(position: &'a Position, square: Square) -> Self {
        let (rules, [_, last]) = (position.rules(), position.last_moves());
        let [own, theirs] = [position.mover(), position.mover().opponent()].map(|at| position.pieces(at));
        let mut prospect = Self {
            position,
            square,
            own,
            theirs,
            is_alive: false,
            wins: false,
            makes_three: false,
            twos_made: Vec::new(),
            twos_blocked: 0,
            new_twos_blocked: 0,
            pairs_blocked: 0,
        };
        for line in &rules.lines_by_square()[square.index()] {
            let [is_mine, is_theirs] = [theirs, own].map(|blockers| (line.squares & blockers).is_empty());
            prospect.is_alive |= is_mine || is_theirs;
            let lacking = line.squares - own.with(square);
            match is_mine.then(|| lacking.len()) {
                Some(0) => prospect.wins = true,
                Some(1) => prospect.makes_three = true,
                Some(2) => prospect.twos_made.push(lacking),
                _ => {}
            }
            if is_theirs && (line.squares - theirs).len() == 2 {
                let pattern = Pattern::of(occupancy(line, theirs), rules.k());
                prospect.twos_blocked += 1;
                prospect.new_twos_blocked += u32::from(last.is_some_and(|last| line.squares.contains(last)));
                prospect.pairs_blocked += u32::from(pattern == Some(Pattern::ConnectedTwo));
            }
        }
        // A move counts as the most that it makes.
        if prospect.wins || prospect.makes_three {
            prospect.twos_made.clear();
        }
        prospect.makes_three &= !prospect.wins;
        prospect
    }

    pub fn measure(&self, term: Term) -> f64 {
        let Self { position, square, own, theirs, .. } = *self;
        let rules = position.rules();
        let early = (1.0 + (own | theirs).len() as f64 / (HALF_LIFE * rules.square_count() as f64)).recip();
        let (row, col) = rules.coordinates(square);
        let edges = [(row, rules.rows()), (col, rules.cols())].map(|(at, size)| at == 0 || at + 1 == size);
        match term {
            Term::MakeThree => self.makes_three.into(),
            Term::MakeTwo => (self.twos_made.len() as f64).sqrt(),
            Term::PrepareFork => early * f64::from(self.prepares_fork()),
            Term::LineUp => Cue::InLine.of(position, square),
            Term::StayNear => Cue::NearOwnLast.of(position, square),
            Term::BlockTwo => f64::from(self.twos_blocked).sqrt(),
            Term::BlockNewTwo => f64::from(self.new_twos_blocked).sqrt(),
            Term::Follow => Cue::NearLast.of(position, square),
            Term::BesideOpponent => self.neighbours(theirs, SIDES),
            Term::BlockPair => early * f64::from(self.pairs_blocked),
            Term::StopRun => self.completes_run(theirs).into(),
            Term::ThreeAndBlock => (self.makes_three && self.twos_blocked > 0).into(),
            Term::Adjacent => Cue::Touch.of(position, square),
            Term::Middle => {
                let [down, across] = [(row, rules.rows()), (col, rules.cols())]
                    .map(|(at, size)| at as f64 - (size - 1) as f64 / 2.0);
                -early * (down * down + across * across).sqrt()
            }
            Term::VeryMiddle => early * centrality(rules, square),
            Term::Inside => early * f64::from(edges == [false; 2]),
            Term::Diagonal => early * self.neighbours(own, CORNERS),
            Term::MakeRun => early * f64::from(!self.wins && self.completes_run(own)),
            Term::EarlyBlock => early * f64::from(self.twos_blocked),
            Term::EarlyCorner => early * f64::from(edges == [true; 2]),
            Term::LastingMiddle => centrality(rules, square),
            Term::DeadSquare => (!self.is_alive).into(),
        }
    }

    /// Whether a next move could make a three of one of the new twos, and a second threat with it.
    fn prepares_fork(&self) -> bool {
        let own = self.own.with(self.square);
        let is_fork = |next: Square| {
            let lines = self.position.rules().lines_by_square()[next.index()].iter();
            let lacking = lines.map(|line| line.squares - own.with(next)).filter(|gap| gap.len() == 1);
            (lacking.fold(SquareSet::EMPTY, |all, gap| all | gap) - self.theirs).len() >= 2
        };
        self.twos_made.iter().fold(SquareSet::EMPTY, |all, &lacking| all | lacking).iter().any(is_fork)
    }

    /// How many of these pieces lie next to the square without a gap, in one direction.
    fn arm(&self, pieces: SquareSet, (down, right): (isize, isize)) -> usize {
        let rules = self.position.rules();
        let (row, col) = rules.coordinates(self.square);
        let at = |step: isize| rules.square_at(row as isize + step * down, col as isize + step * right);
        (1..).take_while(|&step| at(step).is_some_and(|square| pieces.contains(square))).count()
    }

    fn neighbours(&self, pieces: SquareSet, axes: [(isize, isize); 2]) -> f64 {
        let directions = axes.into_iter().flat_map(|(down, right)| [(down, right), (-down, -right)]);
        directions.filter(|&direction| self.arm(pieces, direction) > 0).count() as f64
    }

    /// Whether the square would make just k - 1 of these pieces in a row, with or without room for another.
    fn completes_run(&self, pieces: SquareSet) -> bool {
        let length = |(down, right)| 1 + self.arm(pieces, (down, right)) + self.arm(pieces, (-down, -right));
        SIDES.into_iter().chain(CORNERS).any(|axis| length(axis) == self.position.rules().k() - 1)
    }
}

/// Steps down and to the right.
const SIDES: [(isize, isize); 2] = [(0, 1), (1, 0)];
const CORNERS: [(isize, isize); 2] = [(1, 1), (1, -1)];
