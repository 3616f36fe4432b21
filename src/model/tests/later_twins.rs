//! The kernel against the plain search, with biases, weights for the mover, and overlooked wins.

use super::{Homogeneity, counts, random_positions, typical_planner};
use crate::{Limit, Model, Planner, Sampler, plain};
use game::{Position, SquareSet};
use rand::RngExt;
use seed::Seed;

fn model(body: &str) -> std::sync::Arc<Model> {
    Model::from_text(&format!("format 1\nname mine\nbase main\n{body}"), "").unwrap()
}

/// These cues and weights are held exactly by both versions.
#[test]
fn without_chance_both_grow_the_same_tree() {
    let model = model(
        "fix w_center = 0\nfix drop_rate = 0\nfree w_touch\nfree w_opening_corner\n\
         free w_2conn_mover\nfree w_2unconn_mover\nfree w_3_mover\nfeature w_pair\npicture xx+\nroot-only",
    );
    let mut stream = Seed::new(1).stream();
    for position in random_positions(120, 6) {
        let values =
            Vec::from_iter(model.parameters.iter().map(|_| f64::from(stream.random_range(1..24)) / 8.0));
        let overlook_rate = f64::from(stream.random_bool(0.3));
        let planner =
            Planner { noise: 0.0, limit: Limit::Fixed(40), overlook_rate, ..model.planner(&values) };
        let offered: Option<SquareSet> =
            stream.random_bool(0.2).then(|| position.empty_squares().iter().step_by(2).take(3).collect());
        let found = Sampler::offering(&position, offered, |sampler| {
            (sampler.search(&planner, Seed::new(0)).clone(), sampler.tree())
        });
        assert_eq!(found, plain::search(&position, offered, &planner, Seed::new(0)), "{position} {values:?}");
    }
}

#[test]
fn with_chance_both_choose_alike_and_unlike_the_main_model() {
    let before = Position::parse("..o../.xx../..o../.....", 4, None).unwrap();
    let position = ["d3", "d2"]
        .map(|name| before.rules().parse_square(name).unwrap())
        .into_iter()
        .fold(before, Position::after);
    assert_twins(position, [Model::named("extended").unwrap(), model("fix overlook_rate = 0.5")]);
}

#[test]
fn both_miss_a_win_alike() {
    let position = Position::parse("o..../oxxx./...../o....", 4, None).unwrap();
    assert_twins(
        position,
        ["defensive-weighting", "myopic-self-only"].map(|name| Model::named(name).unwrap()),
    );
}

fn assert_twins(position: Position, models: [std::sync::Arc<Model>; 2]) {
    let short = |model: &Model| Planner {
        prune_threshold: 4.0,
        ..typical_planner(model).with_limit(Limit::Geometric(0.2))
    };
    let seeds = |name| (0..1500).map(move |draw| Seed::new(draw).named(name));
    let fast = |planner: &Planner, name| {
        Sampler::at(&position, |sampler| {
            counts(seeds(name).map(|seed| sampler.search(planner, seed).square()))
        })
    };
    for model in models {
        let planner = short(&model);
        let slow =
            counts(seeds("plain").map(|seed| plain::search(&position, None, &planner, seed).0.square()));
        let [twin, main] = [fast(&planner, "kernel"), fast(&short(&Model::main()), "main")].map(|other| {
            let mut test = Homogeneity::default();
            test.add(&slow, &other);
            test.p_value()
        });
        assert!(twin > 0.001 && main < 0.001, "{}: p = {twin}, and against main {main}", model.name);
    }
}
