use super::GameValue::{Draw, Loss, Win};
use super::*;
use crate::{MAX_K, Rules, SquareSet};
use rand::RngExt;
use rand::seq::SliceRandom;
use seed::{Seed, Stream};

const SOLVER: Solver = Solver::new(SolverLimits::DEFAULT);

/// Plain minimax with a memory. It shares nothing with the solver.
#[derive(Default)]
struct BruteForce(HashMap<Position, GameValue>);

impl BruteForce {
    fn move_value(&mut self, position: &Position, square: Square) -> GameValue {
        let next = position.after(square);
        if let Some(&known) = self.0.get(&next) {
            return known;
        }
        if next.rules().is_win(next.pieces(position.mover())) {
            return Win;
        }
        let mut best_reply = None;
        for reply in next.empty_squares().iter() {
            best_reply = best_reply.max(Some(self.move_value(&next, reply)));
            if best_reply == Some(Win) {
                break;
            }
        }
        let value = best_reply.map_or(Draw, GameValue::for_opponent);
        self.0.insert(next, value);
        value
    }
}

/// A position whose empty squares lie together and where nobody wins at once, so that it takes search.
fn quiet_position(rules: Rules, empty: usize, random: &mut Stream) -> Position {
    loop {
        let mut squares: Vec<Square> = rules.squares().iter().collect();
        squares.shuffle(random);
        let (row, col) = rules.coordinates(squares[0]);
        squares.sort_by_cached_key(|&square| {
            let (other_row, other_col) = rules.coordinates(square);
            row.abs_diff(other_row).max(col.abs_diff(other_col)) + random.random_range(0..rules.k())
        });
        let mut pieces = [SquareSet::EMPTY; 2];
        let mut open: SquareSet = squares[..empty].iter().copied().collect();
        for &square in &squares[empty..] {
            let is_quiet = |&side: &usize| {
                let own = pieces[side].with(square);
                let mut lines = rules.lines().iter().filter(|line| line.squares.contains(square));
                lines.all(|line| (line.squares - own).len() > 1 || !open.contains_all(line.squares - own))
            };
            let first = random.random_range(0..2);
            match [first, 1 - first].into_iter().find(is_quiet) {
                Some(side) => pieces[side] = pieces[side].with(square),
                None => open = open.with(square),
            }
        }
        if open.len() <= empty + 1 {
            let mover = if random.random() { Player::X } else { Player::O };
            return Position::new(rules, pieces[0], pieces[1], Some(mover)).unwrap();
        }
    }
}

#[test]
fn every_move_agrees_with_brute_force_on_boards_of_many_sizes() {
    let mut random = Seed::new(1).stream();
    let mut seen: HashMap<GameValue, usize> = HashMap::new();
    let small = [(3, 3, 3), (3, 4, 3), (2, 9, 3), (4, 4, 3), (2, 26, 3), (4, 4, 4), (5, 5, 4), (4, 9, 4)];
    let large = [(9, 4, 4), (6, 6, 4), (6, 7, 4), (7, 7, 5), (8, 8, 6), (5, 14, 4), (10, 10, 5), (8, 16, 6)];
    for (rows, cols, k) in small.into_iter().chain(large) {
        let rules = Rules::new(rows, cols, k).unwrap();
        for case in 0..40 {
            let position = quiet_position(rules, (7 + case % 4).min(rows * cols - case % 3), &mut random);
            let mut brute_force = BruteForce::default();
            let squares = position.empty_squares().iter();
            let moves: Vec<_> = squares.map(|at| (at, Some(brute_force.move_value(&position, at)))).collect();
            let solution = SOLVER.solve(&position, true);
            assert_eq!(solution.moves, moves, "{position}, k = {k}, {} to move", position.mover());
            assert_eq!(solution.value, moves.iter().flat_map(|&(_, value)| value).max(), "{position}");
            moves.iter().flat_map(|&(_, value)| value).for_each(|value| *seen.entry(value).or_default() += 1);
        }
    }
    assert!([Loss, Draw, Win].iter().all(|value| seen[value] > 200), "{seen:?}");
}

#[test]
fn empty_boards_have_their_known_values() {
    for (rows, cols, k, value) in
        [(3, 3, 3, Draw), (3, 4, 3, Win), (4, 4, 4, Draw), (5, 5, 4, Draw), (5, 6, 4, Win), (5, 5, 5, Draw)]
    {
        let empty = Position::empty(Rules::new(rows, cols, k).unwrap());
        assert_eq!(SOLVER.value(&empty), Some(value), "{rows}x{cols}, k = {k}");
    }
}

#[test]
fn finished_games_have_a_value_and_no_moves() {
    for (board, value) in [("xxx/oo./...", Loss), ("xox/xoo/oxx", Draw)] {
        let position = Position::parse(board, 3, None).unwrap();
        assert_eq!(SOLVER.value(&position), Some(value));
        assert_eq!(SOLVER.solve(&position, true).moves, []);
    }
}

#[test]
fn tight_limits_leave_values_unknown_but_never_wrong() {
    let mut random = Seed::new(2).stream();
    let (mut proved, mut unknown) = (0, 0);
    for nodes in (1..=30).map(|step| step * step) {
        let position = quiet_position(Rules::FOUR_IN_A_ROW, 22, &mut random);
        let tight = Solver::new(SolverLimits { nodes, memory_mib: 0 }).solve(&position, true);
        assert!(tight.nodes <= 2 * nodes);
        for (found, exact) in tight.moves.into_iter().zip(SOLVER.solve(&position, true).moves) {
            assert!(found.1.is_none() || found == exact, "{position}");
            *if found.1.is_some() { &mut proved } else { &mut unknown } += 1;
        }
    }
    assert!(proved > 50 && unknown > 50, "{proved} proved, {unknown} unknown");
}

#[test]
fn a_batch_gives_what_each_position_gives_alone() {
    let mut random = Seed::new(3).stream();
    let solver = Solver::new(SolverLimits { nodes: 100, memory_mib: 1 });
    let mut positions: Vec<_> =
        (0..60).map(|_| quiet_position(Rules::FOUR_IN_A_ROW, 24, &mut random)).collect();
    positions.extend_from_within(..10);
    let alone: Vec<_> = positions.iter().map(|position| solver.value(position)).collect();
    assert!(alone.contains(&None) && alone.contains(&Some(Win)));
    assert_eq!(solver.values(&positions), alone);
}

#[test]
fn the_widest_line_set_fits_every_board() {
    let sizes =
        (2..=26).flat_map(|rows| (2..=26).flat_map(move |cols| (3..=MAX_K).map(move |k| (rows, cols, k))));
    for rules in sizes.flat_map(|(rows, cols, k)| Rules::new(rows, cols, k)) {
        assert!(rules.lines().len() <= 64 * MAX_LINE_WORDS, "{rules:?}");
    }
}
