use super::*;
use stats::Seed;
use std::collections::{BTreeSet, HashMap};

const GENERATOR: Generator = Generator { stop_prob: DEFAULT_STOP_PROB };

impl Puzzle {
    /// `top` is the first rows of the board, and the rest is wall.
    pub(crate) fn drawn(top: &str, pieces: &str) -> Self {
        let walls =
            parse_walls(&(top.to_owned() + &"/#######".repeat(SIDE - top.split('/').count()))).unwrap();
        Self { walls, pieces: pieces.split(' ').map(|piece| Piece::parse(piece).unwrap()).collect() }
    }
}

#[test]
fn a_worked_example() {
    let puzzle = Puzzle::drawn("####.../####...", "xx/xx x/x x/x");
    assert_eq!(puzzle.placements(State::default()).len(), 2 + 3 + 3);
    // The square with a bar beside it: 2 x 2 arrangements. Two bars that leave the square no room: 6.
    assert_eq!((puzzle.count_paths(u64::MAX), puzzle.count_solutions()), (Some(20), Some(2)));
    assert_eq!(puzzle.count_paths(19), None);
    let square = puzzle.placements(State::default())[0];
    assert_eq!([State::default(), State::of(&[square])].map(|state| puzzle.reward(state)), [1.5625, 25.0]);
    assert_eq!(contact(square.squares, puzzle.free_squares(State::default())), 6);
}

#[test]
fn a_piece_is_its_picture_and_never_wraps_around() {
    let piece = Piece::parse("..../..X./.xx.").unwrap();
    assert_eq!((piece.to_string().as_str(), piece.places(BOARD.squares()).count()), (".x/xx", 36));
    let at = |name| piece.starting_at(BOARD.parse_square(name).unwrap());
    assert_eq!(draw(at("b7").unwrap(), 'x', [2, 3]), ".x./xx.");
    assert_eq!([at("a7"), at("c1")], [None; 2]);
    for bad in ["", "../..", "xx/x", "xo", "xxxxxxxx"] {
        assert!(Piece::parse(bad).is_err(), "{bad}");
    }
}

/// Follows every path.
fn plain_count(
    puzzle: &Puzzle,
    path: &mut Vec<Placement>,
    solutions: &mut BTreeSet<BTreeSet<u128>>,
    dead_ends: &mut HashMap<State, u64>,
) -> u64 {
    let state = State::of(path);
    if let Some(&paths) = dead_ends.get(&state) {
        return paths;
    }
    let (mut paths, mut may_be_solved) = (0, puzzle.free_squares(state).is_empty());
    if may_be_solved {
        solutions.insert(path.iter().map(|placement| placement.squares.bits()).collect());
    }
    for placement in puzzle.placements(state) {
        path.push(placement);
        paths += plain_count(puzzle, path, solutions, dead_ends);
        may_be_solved |= !dead_ends.contains_key(&State::of(path));
        path.pop();
    }
    if !may_be_solved {
        dead_ends.insert(state, paths.max(1));
    }
    paths.max(1)
}

#[test]
fn generated_puzzles_are_of_their_kind_and_the_counts_are_those_of_a_plain_search() {
    use Kind::*;
    for (kind, pieces, fewest_solutions) in
        [(Single, 5, 1), (Multi, 7, 2), (Extra, 7, 1), (MultiRestricted, 7, 2), (ExtraRestricted, 7, 1)]
    {
        for seed in 0..6 {
            let puzzle = GENERATOR.puzzle(kind, Seed::new(seed));
            let mut solutions = BTreeSet::new();
            let paths = plain_count(&puzzle, &mut Vec::new(), &mut solutions, &mut HashMap::new());
            assert_eq!(puzzle.count_paths(u64::MAX), Some(paths));
            assert_eq!(puzzle.count_solutions(), Some(solutions.len() as u64));
            assert!(puzzle.pieces.len() == pieces && solutions.len() >= fewest_solutions, "{kind:?} {seed}");
            assert!(Kind::UNRESTRICTED.contains(&kind) || paths <= 5000);
        }
    }
}
