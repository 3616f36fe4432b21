//! The kernel against the plain search, on boards of every size.

use super::{Counts, Homogeneity};
use crate::game::{Position, Rules, SquareSet};
use crate::model::kernel::{Kernel, VectorPath};
use crate::model::{Limit, Model, Planner, Sampler, Search, plain};
use crate::seed::{Seed, Stream};
use rand::RngExt;

const GAMES: [(usize, usize, usize); 10] = [
    (4, 9, 4),
    (4, 4, 4),
    (3, 3, 3),
    (2, 3, 3),
    (6, 6, 4),
    (5, 5, 4),
    (6, 7, 5),
    (10, 10, 5),
    (7, 7, 6),
    (8, 16, 3),
];

fn typical() -> Planner {
    Model::MAIN.planner(&[4.0, 0.05, 0.25, 0.0, 0.7, 0.7, 1.0, 0.4, 3.2, 8.0])
}

/// A position in play after some random moves.
fn random_position(rules: Rules, stream: &mut Stream) -> Position {
    let mut position = Position::empty(rules);
    for _ in 0..stream.random_range(0..rules.square_count() * 3 / 2).saturating_sub(2) {
        let empty = position.empty_squares();
        let next = position.after(empty.iter().nth(stream.random_range(0..empty.len())).unwrap());
        if next.check_in_play().is_ok() {
            position = next;
        }
    }
    position
}

fn random_positions(per_game: usize, seed: u64) -> impl Iterator<Item = Position> {
    let mut stream = Seed::new(seed).stream();
    let games = GAMES.into_iter().map(|(rows, cols, k)| Rules::new(rows, cols, k).unwrap());
    // The plain search is slow on large boards.
    let count = move |rules: Rules| if rules.square_count() > 36 { per_game.div_ceil(8) } else { per_game };
    games
        .flat_map(move |rules| std::iter::repeat_n(rules, count(rules)))
        .map(move |rules| random_position(rules, &mut stream))
}

/// Without noise, and with weights that both versions hold exactly, ties abound and any difference
/// in values, order, pruning or bounds shows in the tree.
#[test]
fn without_chance_both_grow_the_same_tree() {
    let mut stream = Seed::new(1).stream();
    for position in random_positions(240, 2) {
        let mut eighths = |range: std::ops::Range<i32>| f64::from(stream.random_range(range)) / 8.0;
        let (threshold, scale, drop_rate) = (eighths(1..40), eighths(2..20), eighths(0..9).floor());
        let weights = [eighths(-2..16), eighths(-4..8), eighths(-4..40), eighths(-20..100)];
        let values = [[threshold, 1.0, drop_rate, 0.0, scale, 0.0].as_slice(), &weights].concat();
        let stable_stop = stream.random_bool(0.2).then_some(10);
        let planner =
            Planner { noise: 0.0, limit: Limit::Fixed(200), stable_stop, ..Model::MAIN.planner(&values) };
        let offered: Option<SquareSet> =
            stream.random_bool(0.2).then(|| position.empty_squares().iter().step_by(3).take(2).collect());
        let expected = plain::search(&position, offered, &planner, Seed::new(0));
        let found = Sampler::offering(&position, offered, |sampler| {
            (sampler.search(&planner, Seed::new(0)).clone(), sampler.tree())
        });
        assert_eq!(found, expected, "{position} {values:?}");
    }
}

#[test]
fn with_noise_and_dropping_both_choose_alike() {
    let mut test = Homogeneity::default();
    for (index, position) in random_positions(2, 3).enumerate() {
        let (mut slow, mut fast) = (Counts::new(), Counts::new());
        let planner = Planner { limit: Limit::Geometric(0.15), ..typical() };
        Sampler::at(&position, |sampler| {
            for seed in (0..1000).map(|draw| Seed::new(index as u64).nth(draw)) {
                *slow.entry(plain::search(&position, None, &planner, seed.nth(0)).0.square()).or_default() +=
                    1.0;
                *fast.entry(sampler.search(&planner, seed.nth(1)).square()).or_default() += 1.0;
            }
        });
        test.add(&slow, &fast);
    }
    assert!(test.p_value() > 0.001, "p = {}", test.p_value());
}

#[test]
fn every_vector_path_gives_the_same_bits() {
    let mut kernels: Vec<Kernel> = VectorPath::available().into_iter().map(Kernel::new).collect();
    for (index, position) in random_positions(40, 4).enumerate() {
        let seed = Seed::new(index as u64);
        let expected =
            Sampler::at(&position, |sampler| (sampler.search(&typical(), seed).clone(), sampler.tree()));
        for kernel in &mut kernels {
            let mut search = Search::default();
            kernel.set_position(&position, None);
            assert!(kernel.search(&typical(), seed, &mut search));
            assert_eq!((search, kernel.tree()), expected);
        }
    }
}

#[test]
fn one_search_tells_what_smaller_limits_and_a_stable_stop_would_do() {
    for (index, position) in random_positions(20, 5).enumerate() {
        Sampler::at(&position, |sampler| {
            let mut search = |limit, stable_stop| {
                sampler
                    .search(
                        &Planner { limit: Limit::Fixed(limit), stable_stop, ..typical() },
                        Seed::new(index as u64),
                    )
                    .clone()
            };
            let long = search(300, None);
            let early = long.preferences.iter().rfind(|preference| preference.since <= 21).unwrap();
            assert_eq!(search(21, None).square(), early.square);
            assert_eq!(search(300, Some(12)).iterations, long.effort(12));
        });
    }
}

#[test]
fn huge_weights_go_to_the_plain_search() {
    let position = Position::parse("........./..xxx..../..ooo..../.........", 4, None).unwrap();
    let planner = Model::MAIN.planner(&[5.0, 0.1, 0.0, 0.0, 1.0, 0.7, 1.0, 0.4, 3.0, 1e6]);
    let found =
        Sampler::at(&position, |sampler| (sampler.search(&planner, Seed::new(1)).clone(), sampler.tree()));
    assert_eq!(found, plain::search(&position, None, &planner, Seed::new(1)));
    assert_eq!(position.after(found.0.square()).winner(), Some(position.mover()));
}
