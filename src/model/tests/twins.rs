//! The kernel against the plain search, on boards of every size.

use super::{Homogeneity, counts, every_model, random_positions, typical_planner};
use crate::kernel::Kernel;
use crate::{Algorithm, Group, Limit, Model, Planner, Sampler, Search, plain};
use game::{Position, SquareSet};
use rand::RngExt;
use seed::{Seed, Stream};
use simd::VectorPath;
use std::sync::LazyLock;

fn typical() -> Planner {
    Model::main().planner(&[4.0, 0.05, 0.25, 0.0, 0.7, 0.7, 1.0, 0.4, 3.2, 8.0])
}

/// Gives a planner some of the variants' settings, none of which needs chance.
fn vary(planner: &mut Planner, stream: &mut Stream) {
    static DRAWN: LazyLock<Planner> = LazyLock::new(|| {
        let text = "format 1\nname drawn\nbase main-2016\nfree w_triangle\nfeature w_bend\npicture xx+/x+.\nempty 1\n\
                    feature w_long\npicture xx.xx\nfeature w_corner\nsquares corners\nuntil 9 pieces";
        typical_planner(&Model::from_text(text, "").unwrap())
    });
    planner.limit = Limit::Fixed(40);
    planner.heuristic.opponent_scale = [1.0, 3.0, 7.0, 0.0][stream.random_range(0..4)];
    planner.branching = stream.random_bool(0.3).then(|| f64::from(stream.random_range(1..6)));
    planner.stop_gap = stream.random_bool(0.3).then(|| f64::from(stream.random_range(0..40)) / 8.0);
    planner.tile_drop_rate = f64::from(stream.random_bool(0.03));
    for (feature, _) in &DRAWN.heuristic.features {
        if stream.random_bool(0.3) {
            planner.heuristic.features.push((feature.clone(), f64::from(stream.random_range(-4..4)) / 8.0));
        }
    }
    planner.algorithm = match stream.random_range(0..10) {
        0 => Algorithm::FixedDepth(f64::from(stream.random_range(1..3))),
        1 => {
            planner.limit = Limit::Fixed(8);
            Algorithm::MonteCarlo { exploration: 0.25, is_plain_uct: stream.random() }
        }
        _ => Algorithm::BestFirst,
    };
}

/// Without noise, and with weights that both versions hold exactly, ties abound and any difference
/// in values, order, pruning or bounds shows in the tree.
#[test]
fn without_chance_both_grow_the_same_tree() {
    let mut stream = Seed::new(1).stream();
    for (index, position) in random_positions(400, 2).enumerate() {
        let mut eighths = |range: std::ops::Range<i32>| f64::from(stream.random_range(range)) / 8.0;
        let (threshold, scale, drop_rate) = (eighths(1..40), eighths(2..20), eighths(0..9).floor());
        let weights = [eighths(-2..16), eighths(-4..8), eighths(-4..40), eighths(-20..100)];
        let values = [[threshold, 1.0, drop_rate, 0.0, scale, 0.0].as_slice(), &weights].concat();
        let stable_stop = stream.random_bool(0.2).then_some(10);
        let mut planner =
            Planner { noise: 0.0, limit: Limit::Fixed(200), stable_stop, ..Model::main().planner(&values) };
        if index % 2 == 1 {
            vary(&mut planner, &mut stream);
        }
        let offered: Option<SquareSet> =
            stream.random_bool(0.2).then(|| position.empty_squares().iter().step_by(3).take(2).collect());
        let expected = plain::search(&position, offered, &planner, Seed::new(0));
        let found = Sampler::offering(&position, offered, |sampler| {
            (sampler.search(&planner, Seed::new(0)).clone(), sampler.tree())
        });
        assert_eq!(found, expected, "{position} {planner:?}");
    }
}

/// Adds 1,000 moves of each version to the test.
fn compare(test: &mut Homogeneity, position: &Position, planner: &Planner, nth_seed: impl Fn(u64) -> Seed) {
    let seeds = |version| (0..1000).map(&nth_seed).map(move |seed: Seed| seed.nth(version));
    let slow = counts(seeds(0).map(|seed| plain::search(position, None, planner, seed).0.square()));
    let fast = |sampler: &mut Sampler| counts(seeds(1).map(|seed| sampler.search(planner, seed).square()));
    test.add(&slow, &Sampler::at(position, fast));
}

#[test]
fn with_noise_and_dropping_both_choose_alike() {
    let mut test = Homogeneity::default();
    for (index, position) in random_positions(2, 3).enumerate() {
        let planner = Planner { limit: Limit::Geometric(0.15), ..typical() };
        compare(&mut test, &position, &planner, |draw| Seed::new(index as u64).nth(draw));
    }
    assert!(test.p_value() > 0.001, "p = {}", test.p_value());
}

/// The authors' program has no sample of these.
#[test]
fn the_earlier_models_choose_alike_in_both() {
    let position = Position::parse("..o../.xxo./..ox./.....", 4, None).unwrap();
    let is_earlier = |model: &Model| matches!(model.group, Group::Earlier | Group::Own);
    for model in every_model().into_iter().filter(|model| model.searches() && is_earlier(model)) {
        let planner = typical_planner(&model).with_limit(Limit::Geometric(0.1));
        let mut test = Homogeneity::default();
        compare(&mut test, &position, &planner, Seed::new);
        assert!(test.p_value() > 0.001, "{}: p = {}", model.name, test.p_value());
    }
}

#[test]
fn every_vector_path_gives_the_same_bits() {
    let mut kernels: Vec<Kernel> = VectorPath::available().into_iter().map(Kernel::new).collect();
    for (index, position) in random_positions(40, 4).enumerate() {
        let seed = Seed::new(index as u64);
        let variant = ["main", "main", "triangle", "tile-drop", "fixed-branching"][index % 5];
        let planner = typical_planner(&Model::named(variant).unwrap());
        let expected =
            Sampler::at(&position, |sampler| (sampler.search(&planner, seed).clone(), sampler.tree()));
        for kernel in &mut kernels {
            let mut search = Search::default();
            kernel.set_position(&position, None);
            assert!(kernel.search(&planner, seed, &mut search));
            assert_eq!((search, kernel.tree()), expected);
        }
    }
}

#[test]
fn one_search_tells_what_smaller_limits_and_a_stable_stop_would_do() {
    for (index, position) in random_positions(20, 5).enumerate() {
        Sampler::at(&position, |sampler| {
            let mut search = |limit, stable_stop| {
                let planner = Planner { limit: Limit::Fixed(limit), stable_stop, ..typical() };
                sampler.search(&planner, Seed::new(index as u64)).clone()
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
    let planner = Model::main().planner(&[5.0, 0.1, 0.0, 0.0, 1.0, 0.7, 1.0, 0.4, 3.0, 1e6]);
    let found =
        Sampler::at(&position, |sampler| (sampler.search(&planner, Seed::new(1)).clone(), sampler.tree()));
    assert_eq!(found, plain::search(&position, None, &planner, Seed::new(1)));
    assert_eq!(position.after(found.0.square()).winner(), Some(position.mover()));
}
