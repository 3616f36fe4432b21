//! A position that keeps count of the marks on each path. Play may go on after a win.

use game::{MAX_K, Player, Position, Rules, Square, SquareSet};
use std::collections::HashMap;
use std::sync::{LazyLock, Mutex};

/// A path is open for a player when it holds no mark of the other one.
pub struct OpenPath {
    pub squares: SquareSet,
    pub marks: usize,
}

pub struct Board {
    paths: &'static Paths,
    pieces: [SquareSet; 2],
    mover: Player,
    /// X's marks since the start, in order.
    anchors: Vec<Square>,
    /// By path and player.
    marks: Vec<[u8; 2]>,
    /// How many open paths there are, by player and number of marks.
    open: [[u16; MAX_K + 1]; 2],
}

impl Board {
    pub fn new(position: &Position) -> Self {
        let paths = Paths::of(position.rules());
        let pieces = [Player::X, Player::O].map(|player| position.pieces(player));
        let marks: Vec<[u8; 2]> =
            paths.squares.iter().map(|&path| pieces.map(|own| (own & path).len() as u8)).collect();
        let mut open = [[0; MAX_K + 1]; 2];
        for &[x, o] in &marks {
            open[0][usize::from(x)] += u16::from(o == 0);
            open[1][usize::from(o)] += u16::from(x == 0);
        }
        Self { paths, pieces, mover: position.mover(), anchors: Vec::new(), marks, open }
    }

    /// `anchor` is the move by which X came to this position.
    pub fn anchored(position: &Position, anchor: Option<Square>) -> Self {
        Self { anchors: Vec::from_iter(anchor), ..Self::new(position) }
    }

    /// X's latest mark, around which the shutter lies.
    pub fn anchor(&self) -> Option<Square> {
        self.anchors.last().copied()
    }

    pub fn paths(&self) -> &'static Paths {
        self.paths
    }

    pub fn k(&self) -> usize {
        self.paths.rules.k()
    }

    pub fn mover(&self) -> Player {
        self.mover
    }

    pub fn pieces(&self, player: Player) -> SquareSet {
        self.pieces[player as usize]
    }

    #[inline]
    pub fn empty_squares(&self) -> SquareSet {
        self.paths.rules.squares() - self.pieces[0] - self.pieces[1]
    }

    pub fn place(&mut self, square: Square) {
        debug_assert!(self.empty_squares().contains(square));
        let (own, other) = (self.mover as usize, self.mover.opponent() as usize);
        for path in self.paths.through(square) {
            let marks = &mut self.marks[path];
            let (before, opposing) = (usize::from(marks[own]), usize::from(marks[other]));
            self.open[own][before] -= u16::from(opposing == 0);
            self.open[own][before + 1] += u16::from(opposing == 0);
            self.open[other][opposing] -= u16::from(before == 0);
            marks[own] += 1;
        }
        self.pieces[own] = self.pieces[own].with(square);
        self.anchors.extend((self.mover == Player::X).then_some(square));
        self.mover = self.mover.opponent();
    }

    /// Undoes the latest [`Self::place`].
    pub fn take_back(&mut self, square: Square) {
        self.mover = self.mover.opponent();
        self.anchors.pop_if(|_| self.mover == Player::X);
        let (own, other) = (self.mover as usize, self.mover.opponent() as usize);
        for path in self.paths.through(square) {
            let marks = &mut self.marks[path];
            marks[own] -= 1;
            let (before, opposing) = (usize::from(marks[own]), usize::from(marks[other]));
            self.open[own][before] += u16::from(opposing == 0);
            self.open[own][before + 1] -= u16::from(opposing == 0);
            self.open[other][opposing] += u16::from(before == 0);
        }
        self.pieces[own] = self.pieces[own] - SquareSet::EMPTY.with(square);
    }

    /// How many of the player's open paths lack exactly this many marks.
    #[inline]
    pub fn paths_lacking(&self, player: Player, lack: usize) -> usize {
        self.k().checked_sub(lack).map_or(0, |marks| self.open[player as usize][marks].into())
    }

    pub fn has_won(&self, player: Player) -> bool {
        self.paths_lacking(player, 0) > 0
    }

    pub fn winner(&self) -> Option<Player> {
        [Player::X, Player::O].into_iter().find(|&player| self.has_won(player))
    }

    pub fn is_over(&self) -> bool {
        self.has_won(Player::X) || self.has_won(Player::O) || self.empty_squares().is_empty()
    }

    #[inline]
    fn if_open(&self, path: usize, player: Player) -> Option<OpenPath> {
        let marks = self.marks[path];
        (marks[player.opponent() as usize] == 0)
            .then(|| OpenPath { squares: self.paths.squares[path], marks: marks[player as usize].into() })
    }

    #[inline]
    pub fn open_paths(&self, player: Player) -> impl Iterator<Item = OpenPath> {
        (0..self.marks.len()).filter_map(move |path| self.if_open(path, player))
    }

    #[inline]
    pub fn open_paths_through(&self, square: Square, player: Player) -> impl Iterator<Item = OpenPath> {
        self.paths.through(square).filter_map(move |path| self.if_open(path, player))
    }

    /// The squares with which the player would fill a path.
    pub fn winning_squares(&self, player: Player) -> SquareSet {
        let mut nearly_full = [0; 2];
        nearly_full[player as usize] = self.k() as u8 - 1;
        let paths = self.marks.iter().zip(&self.paths.squares).filter(|(marks, _)| **marks == nearly_full);
        let paths = paths.take(self.paths_lacking(player, 1));
        paths.fold(SquareSet::EMPTY, |all, (_, &path)| all | path) & self.empty_squares()
    }
}

/// The geometry of one size of board. A path is `k` consecutive squares.
pub struct Paths {
    pub rules: Rules,
    pub squares: Vec<SquareSet>,
    /// For each square, the indices of the paths through it.
    through: Vec<Vec<u16>>,
    /// The leftmost and the rightmost column.
    edges: [SquareSet; 2],
}

impl Paths {
    /// Built once for each size of game.
    pub fn of(rules: Rules) -> &'static Self {
        static BUILT: LazyLock<Mutex<HashMap<Rules, &'static Paths>>> = LazyLock::new(Mutex::default);
        let mut built = BUILT.lock().expect("no holder panics");
        built.entry(rules).or_insert_with(|| Box::leak(Box::new(Self::new(rules))))
    }

    fn new(rules: Rules) -> Self {
        let squares: Vec<SquareSet> = rules.lines().iter().map(|line| line.squares).collect();
        let through_square = |square| {
            (0..squares.len() as u16).filter(|&path| squares[usize::from(path)].contains(square)).collect()
        };
        let through = rules.squares().iter().map(through_square).collect();
        let column = |col| rules.squares().iter().filter(|&at| rules.coordinates(at).1 == col).collect();
        Self { rules, squares, through, edges: [0, rules.cols() - 1].map(column) }
    }

    #[inline]
    pub fn through(&self, square: Square) -> impl Iterator<Item = usize> {
        self.through[square.index()].iter().map(|&path| path.into())
    }

    /// These squares, and all that lie one king step from one of them.
    #[inline]
    pub fn grow(&self, set: SquareSet) -> SquareSet {
        let [left, right] = self.edges;
        let wide = set.bits() | (set - left).bits() >> 1 | (set - right).bits() << 1;
        let cols = self.rules.cols();
        SquareSet::from_bits(wide | wide >> cols | wide << cols) & self.rules.squares()
    }

    /// The square, and those one king step away.
    #[inline]
    pub fn around(&self, square: Square) -> SquareSet {
        self.grow(SquareSet::EMPTY.with(square))
    }
}
