//! The geometry of one size of board. A path is `k` consecutive squares.

use game::{Rules, Square, SquareSet};
use std::collections::HashMap;
use std::sync::{LazyLock, Mutex};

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
