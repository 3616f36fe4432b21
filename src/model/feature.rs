//! Features beyond the patterns of a line: pictures, and sets of squares.

use crate::Name;
use crate::bias::Cue;
use game::{Position, Rules, Square, SquareSet, Symmetry};
use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock, OnceLock};

/// The kernel counts the pieces that a placement lacks in three bits.
pub const MOST_PIECES: usize = 7;

/// Rows are joined by `/`. `x` is a piece, `+` a surrounding square, and `.` anything.
#[derive(Clone, Debug)]
pub struct Picture {
    pub rows: String,
    /// How many surrounding squares must be on the board and empty.
    pub room: usize,
}

#[derive(Debug)]
pub enum Shape {
    /// Each anywhere on the board. They are dropped and scaled like the patterns of a line.
    Pictures { pictures: Vec<Picture>, with_turns: bool },
    /// A piece on any of the named squares, or of `corners`. Like the centre term, it is neither
    /// dropped nor scaled.
    Squares(Vec<String>),
    /// A piece in the middle three columns, or two. It is scaled, and never dropped.
    CentralColumns,
    /// Only ever at the root.
    Cue(Cue),
}

#[derive(Debug)]
pub struct Feature {
    /// That of its weight.
    pub name: Name,
    shape: Shape,
    /// It counts in searches that start with at most this many pieces on the board.
    until_pieces: usize,
    /// Then it is a bias: it adds to the moves from the root, and is neither dropped nor scaled.
    pub is_root_only: bool,
    layouts: OnceLock<Arc<Layout>>,
}

/// Each feature exists once.
impl PartialEq for Feature {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

const TRIANGLES: [&str; 12] = [
    "..++/..x./+xx+/+.+.",
    "++../.x../+xx+/.+.+",
    ".+.+/+xx+/.x../++..",
    "+.+./+xx+/..x./..++",
    ".x++/++x./.x++",
    ".+./x+x/+x+/+.+",
    "+.+/+x+/x+x/.+.",
    "++x./.x++/++x.",
    "...+/++xx/.x++/+...",
    ".+.+/.+x./.x+./+x+.",
    "+x+./.x+./.+x./.+.+",
    "+.../xx++/++x./...+",
];

pub static TRIANGLE: LazyLock<Arc<Feature>> = LazyLock::new(|| {
    let pictures = TRIANGLES.map(|rows| Picture { rows: rows.into(), room: 3 }).into();
    Feature::new("w_triangle", Shape::Pictures { pictures, with_turns: false }, usize::MAX)
});
pub static CENTRAL_COLUMNS: LazyLock<Arc<Feature>> =
    LazyLock::new(|| Feature::new("w_central", Shape::CentralColumns, usize::MAX));

/// One instance of a feature.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placement {
    pub pieces: SquareSet,
    pub surround: SquareSet,
    pub room: usize,
}

impl Placement {
    #[inline(always)]
    pub fn has_room(&self, empty: SquareSet) -> bool {
        (self.surround & empty).len() >= self.room
    }
}

/// Of 64 placements: those that need a piece on a square, and those that count it as room.
#[derive(Clone, Copy, Debug)]
pub struct Around {
    pub needing: u64,
    pub surrounding: u64,
}

/// A feature on one size of board.
#[derive(Debug)]
pub struct Layout {
    rules: Rules,
    pub placements: Vec<Placement>,
    /// By square, then by 64 placements.
    around: Vec<Around>,
    /// By 64 placements: their numbers of pieces, one binary digit a word.
    pub sizes: Vec<[u64; 3]>,
    /// That of the next size that was asked for. Searches read this chain without a lock.
    next: OnceLock<Arc<Layout>>,
}

impl Layout {
    /// By 64 placements.
    #[inline(always)]
    pub fn around(&self, square: Square) -> &[Around] {
        &self.around[square.index() * self.sizes.len()..]
    }

    fn new(rules: Rules, placements: Vec<Placement>) -> Self {
        let mask = |chunk: &[Placement], test: &dyn Fn(&Placement) -> bool| -> u64 {
            chunk.iter().enumerate().map(|(bit, placement)| u64::from(test(placement)) << bit).sum()
        };
        let chunks = || placements.chunks(64);
        let of_chunk = |chunk, square| Around {
            needing: mask(chunk, &|one| one.pieces.contains(square)),
            surrounding: mask(chunk, &|one| one.surround.contains(square)),
        };
        let around = |square| chunks().map(move |chunk| of_chunk(chunk, square));
        let digits = |chunk| [0, 1, 2].map(|digit| mask(chunk, &|one| one.pieces.len() >> digit & 1 == 1));
        let around = rules.squares().iter().flat_map(around).collect();
        let sizes = chunks().map(digits).collect();
        Self { rules, placements, around, sizes, next: OnceLock::new() }
    }
}

impl Feature {
    pub fn new(name: &str, shape: Shape, until_pieces: usize) -> Arc<Self> {
        Arc::new(Self {
            name: Name::new(name),
            shape,
            until_pieces,
            is_root_only: false,
            layouts: OnceLock::new(),
        })
    }

    pub fn at_root(name: &str, shape: Shape, until_pieces: usize) -> Arc<Self> {
        Arc::new(Self {
            name: Name::new(name),
            shape,
            until_pieces,
            is_root_only: true,
            layouts: OnceLock::new(),
        })
    }

    /// Of a bias: its cue's measure of a move, or the number of placements that the move completes.
    pub fn pull(&self, root: &Position, square: Square) -> f64 {
        match self.shape {
            _ if !self.counts_from(root) => 0.0,
            Shape::Cue(cue) => cue.of(root, square),
            _ => {
                let (own, empty) =
                    (root.pieces(root.mover()).with(square), root.after(square).empty_squares());
                let is_made = |one: &&Placement| {
                    one.pieces.contains(square) && own.contains_all(one.pieces) && one.has_room(empty)
                };
                self.on(root.rules()).placements.iter().filter(is_made).count() as f64
            }
        }
    }

    /// Whether it counts alike in all mirror images of a position.
    pub(super) fn is_symmetric(&self, rules: Rules) -> bool {
        if let Shape::Cue(cue) = self.shape {
            return !matches!(cue, Cue::Corner { .. });
        }
        let all = &self.on(rules).placements;
        let image = |symmetry: Symmetry| {
            let turned = |one: &Placement| {
                (symmetry.squares(one.pieces).bits(), symmetry.squares(one.surround).bits(), one.room)
            };
            BTreeSet::from_iter(all.iter().map(turned))
        };
        Symmetry::all(rules).map(image).collect::<BTreeSet<_>>().len() == 1
    }

    pub fn reads_history(&self) -> bool {
        matches!(self.shape, Shape::Cue(cue) if cue.reads_history())
    }

    pub fn is_set_of_squares(&self) -> bool {
        !matches!(self.shape, Shape::Pictures { .. })
    }

    pub fn is_dropped(&self) -> bool {
        !self.is_set_of_squares()
    }

    pub fn is_scaled(&self) -> bool {
        !matches!(self.shape, Shape::Squares(_))
    }

    pub fn counts_from(&self, root: &Position) -> bool {
        root.rules().square_count() - root.empty_squares().len() <= self.until_pieces
    }

    pub fn on(&self, rules: Rules) -> &Arc<Layout> {
        let mut link = &self.layouts;
        loop {
            let layout = link.get_or_init(|| Arc::new(Layout::new(rules, self.placements(rules))));
            if layout.rules == rules {
                return layout;
            }
            link = &layout.next;
        }
    }

    /// Says why the feature does not suit a board.
    pub fn check(&self, rules: Rules) -> Result<(), String> {
        if let Shape::Squares(names) = &self.shape {
            for name in names.iter().filter(|&name| name != "corners") {
                rules.parse_square(name).map_err(|error| format!("in {}, {error}", self.name))?;
            }
        }
        if !matches!(self.shape, Shape::Cue(_)) && self.on(rules).placements.is_empty() {
            return Err(format!("the picture of {} fits nowhere on it", self.name));
        }
        Ok(())
    }

    fn placements(&self, rules: Rules) -> Vec<Placement> {
        let squares = || rules.squares().iter();
        let none = SquareSet::EMPTY;
        let single = |square| Placement { pieces: none.with(square), surround: none, room: 0 };
        match &self.shape {
            Shape::Cue(_) => Vec::new(),
            Shape::CentralColumns => {
                let is_central = |col: usize| (2 * col).abs_diff(rules.cols() - 1) <= 2;
                squares().filter(|&square| is_central(rules.coordinates(square).1)).map(single).collect()
            }
            Shape::Squares(names) => {
                let is_named = |&square: &Square| {
                    let (row, col) = rules.coordinates(square);
                    let is_corner = row % (rules.rows() - 1) == 0 && col % (rules.cols() - 1) == 0;
                    (is_corner && names.iter().any(|name| name == "corners"))
                        || names.iter().any(|name| rules.parse_square(name) == Ok(square))
                };
                squares().filter(is_named).map(single).collect()
            }
            Shape::Pictures { pictures, with_turns } => {
                let turns = if *with_turns { 8 } else { 1 };
                let turned = |picture| (0..turns).map(move |turn| Image::of(picture, turn));
                let images: BTreeSet<Image> = pictures.iter().flat_map(turned).collect();
                images.iter().flat_map(|image| squares().filter_map(|at| image.place(rules, at))).collect()
            }
        }
    }
}

/// A picture in one orientation, as rows down and columns right from its first piece.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Image {
    pieces: BTreeSet<(isize, isize)>,
    surround: BTreeSet<(isize, isize)>,
    room: usize,
}

impl Image {
    /// The bits of `turn` flip the rows, flip the columns and swap the two.
    fn of(picture: &Picture, turn: u8) -> Self {
        let turned = |(row, col): (isize, isize)| {
            let (row, col) = (if turn & 1 == 0 { row } else { -row }, if turn & 2 == 0 { col } else { -col });
            if turn & 4 == 0 { (row, col) } else { (col, row) }
        };
        let marked = |wanted: char| -> BTreeSet<(isize, isize)> {
            let rows = (0..).zip(picture.rows.split('/'));
            let cells = rows
                .flat_map(|(row, marks)| (0..).zip(marks.chars()).map(move |(col, mark)| ((row, col), mark)));
            cells.filter(|&(_, mark)| mark == wanted).map(|(cell, _)| turned(cell)).collect()
        };
        let first = marked('x').first().copied().unwrap_or_default();
        let from_first =
            |mark| marked(mark).iter().map(|(row, col)| (row - first.0, col - first.1)).collect();
        Self { pieces: from_first('x'), surround: from_first('+'), room: picture.room }
    }

    fn place(&self, rules: Rules, anchor: Square) -> Option<Placement> {
        let (row, col) = rules.coordinates(anchor);
        let square =
            |&(down, right): &(isize, isize)| rules.square_at(row as isize + down, col as isize + right);
        let placement = Placement {
            pieces: self.pieces.iter().map(square).collect::<Option<_>>()?,
            surround: self.surround.iter().filter_map(square).collect(),
            room: self.room,
        };
        placement.has_room(rules.squares()).then_some(placement)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const RULES: Rules = Rules::FOUR_IN_A_ROW;

    #[test]
    #[ignore = "needs the reference data"]
    fn the_triangles_are_the_authors() {
        let ours: BTreeSet<_> = (TRIANGLE.on(RULES).placements.iter())
            .map(|placement| [placement.pieces.bits(), placement.surround.bits()])
            .collect();
        assert_eq!(ours.len(), 236);
        let file = crate::reference_data::four_in_a_row("reference/triangles.csv");
        let square = |name: &str| RULES.parse_square(name).unwrap();
        let squares = |names: &str| names.split(' ').map(square).collect::<SquareSet>();
        let text = std::fs::read_to_string(file).unwrap();
        let theirs = text.lines().skip(1).map(|line| line.split_once(',').unwrap());
        let theirs = theirs.map(|(pieces, surround)| [squares(pieces), squares(surround)]);
        assert_eq!(ours, theirs.map(|sets| sets.map(SquareSet::bits)).collect());
    }

    #[test]
    fn turns_that_look_alike_count_once() {
        let count = |rows, room| {
            let pictures = vec![Picture { rows: String::from(rows), room }];
            Feature::new("w", Shape::Pictures { pictures, with_turns: true }, 0).on(RULES).placements.len()
        };
        // A block fits in 3 x 8 places, and a bend in each of them four ways.
        assert_eq!((count("xx/xx", 0), count("xx/x.", 0)), (24, 96));
        // 24 horizontal lines and 9 vertical ones.
        assert_eq!(count("+xx+", 2), 33);
    }

    #[test]
    fn sets_of_squares_follow_the_board() {
        let corners = Feature::new("w", Shape::Squares(["corners", "a1", "h2"].map(String::from).into()), 0);
        assert_eq!(corners.on(RULES).placements.len(), 5);
        assert!(corners.check(Rules::new(6, 6, 4).unwrap()).unwrap_err().contains("\"h2\" is not a square"));
        assert_eq!(CENTRAL_COLUMNS.on(RULES).placements.len(), 12);
    }
}
