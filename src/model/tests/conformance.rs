//! What every model must do.

use super::{counts, random_positions, typical_planner};
use crate::{Group, Model, Planner, Sampler};
use game::{Position, Rules, SquareSet};
use seed::Seed;

#[test]
fn the_groups_hold_the_papers_models() {
    let counts = ["paper", "lesions", "modifications", "extensions", "earlier", "later", "all", "Main"];
    assert_eq!(counts.map(|name| Model::selected_by(name).unwrap().len()), [22, 10, 6, 5, 8, 8, 38, 1]);
    assert_eq!(Model::named("softmax-6x7").unwrap().parameters.len(), 42);
    assert!(Model::named("softmax").unwrap().check_board(Rules::new(6, 7, 4).unwrap()).is_err());
}

#[test]
fn every_model_plays_legal_moves_and_repeats_itself_under_one_seed() {
    let positions: Vec<Position> = random_positions(4, 1).collect();
    for model in super::every_model() {
        let planner = typical_planner(&model);
        for (index, position) in positions.iter().enumerate() {
            if model.check_board(position.rules()).is_err() {
                continue;
            }
            let offered: Option<SquareSet> =
                (index % 2 == 1).then(|| position.empty_squares().iter().take(2).collect());
            let choices = offered.unwrap_or(position.empty_squares());
            let run = |seeds: &mut dyn Iterator<Item = u64>| -> Vec<_> {
                Sampler::offering(position, offered, |sampler| {
                    let search = |seed| (sampler.search(&planner, Seed::new(seed)).clone(), sampler.tree());
                    seeds.map(search).collect()
                })
            };
            let (forwards, mut backwards) = (run(&mut (0..6)), run(&mut (0..6).rev()));
            backwards.reverse();
            assert_eq!(forwards, backwards, "{} {position}", model.name);
            for (search, tree) in forwards {
                assert!(choices.contains(search.square()), "{} {position}", model.name);
                assert!(search.value.is_finite(), "{} {position}", model.name);
                assert!(tree.planning_depth <= position.empty_squares().len());
            }
            if let Some(probabilities) = planner.exact_probabilities(position, offered) {
                let total: f64 = choices.iter().map(|square| probabilities[square.index()]).sum();
                assert!((total - 1.0).abs() < 1e-9, "{} {position}", model.name);
            }
        }
    }
}

/// Of the main model, with a limit of one iteration where `stop_prob` is 1.
const VALUES: [(&str, f64); 10] = [
    ("prune_threshold", 4.0),
    ("stop_prob", 0.05),
    ("drop_rate", 0.25),
    ("lapse_rate", 0.0),
    ("passive_scale", 0.75),
    ("w_center", 0.7),
    ("w_2conn", 1.0),
    ("w_2unconn", 0.4),
    ("w_3", 3.2),
    ("w_4", 8.0),
];

fn planner(name: &str, settings: &str) -> Planner {
    let given = settings.split_whitespace().map(|setting| setting.split_once('=').unwrap());
    let values: Vec<(&str, f64)> =
        given.map(|(name, value)| (name, value.parse().unwrap())).chain(VALUES).collect();
    let model = super::every_model().into_iter().find(|model| model.name == name).unwrap();
    let value = |name| values.iter().find(|(known, _)| *known == name).unwrap().1;
    model
        .planner(&model.parameters.iter().map(|parameter| value(parameter.name.as_str())).collect::<Vec<_>>())
}

/// For each model, settings under which it and the main model are one.
const NEUTRAL: [(&str, &str); 26] = [
    ("no-center", "w_center=0"),
    ("no-2conn", "w_2conn=0"),
    ("no-2unconn", "w_2unconn=0"),
    ("no-3", "w_3=0"),
    ("no-4", "w_4=0"),
    ("no-drop", "drop_rate=0"),
    ("no-scale", "passive_scale=1"),
    ("no-pruning", "prune_threshold=1e9"),
    ("no-tree", "prune_threshold=1e9 stop_prob=1"),
    ("fixed-iterations", "iterations=1 stop_prob=1"),
    ("fixed-depth", "depth=1 stop_prob=1"),
    ("fixed-branching", "branching=200 prune_threshold=1e9"),
    ("tile-drop", "tile_drop_rate=0 drop_rate=0"),
    (
        "optimal-weights",
        "weight_scale=0.1 passive_scale=0.449 w_center=0.3066 w_2conn=0.9593 w_2unconn=1.1422 w_3=8.151 w_4=29.1",
    ),
    ("orientation-weights", "vertical_scale=1 diagonal_scale=1"),
    ("orientation-drop", "drop_horizontal=0.25 drop_vertical=0.25 drop_diagonal=0.25"),
    ("type-drop", "drop_2conn=0.25 drop_2unconn=0.25 drop_3=0.25 drop_4=0.25"),
    ("triangle", "w_triangle=0"),
    ("opponent-scale", "opponent_scale=1.000001"),
    ("main-2016", "w_central=0 w_center=0"),
    ("thesis", "w_central=0 w_center=0 passive_scale=1 stop_gap=1e9 prune_threshold=1e9"),
    ("extended", "w_near_last=0 w_answer=0 w_touch=0 w_in_line=0 w_room=0 w_off_edge=0"),
    ("defensive", "w_3_mover=0 w_4=100"),
    ("opening-bias", "w_opening_center=0 w_opening_corner=0"),
    ("corner-bias", "passive_scale=1 w_top_left=5 w_top_right=5 w_bottom_left=5 w_bottom_right=5"),
    ("corners", "w_corner=0"),
];

#[test]
fn at_neutral_settings_each_variant_is_the_main_model() {
    // These have no neutral setting: their noise or their search is another.
    let unlike = ["no-noise", "mcts"];
    let of_paper =
        Model::selected_by("paper").unwrap().into_iter().filter(|model| model.group != Group::Main);
    for model in of_paper {
        let name = model.name.as_str();
        assert!(unlike.contains(&name) || NEUTRAL.iter().any(|(listed, _)| *listed == name), "{name}");
    }
    // No move wins at once here, since a fixed depth breaks ties between wins in its own way.
    let boards = ["........./...ox..../....x..../.........", "..o....../..xxo..../...ox.x../....o...."];
    for (name, settings) in NEUTRAL {
        let mut test = super::Homogeneity::default();
        for board in boards {
            let position = Position::parse(board, 4, None).unwrap();
            let [main, variant] = ["main", name].map(|model| {
                let planner = planner(model, settings);
                let seeds = (0..3000).map(|draw| Seed::new(draw).named(model));
                Sampler::at(&position, |sampler| {
                    counts(seeds.map(|seed| sampler.search(&planner, seed).square()))
                })
            });
            test.add(&main, &variant);
        }
        assert!(test.p_value() > 0.001, "{name}: p = {}", test.p_value());
    }
}

#[test]
fn plain_uct_finds_a_win_and_a_block() {
    let planner = Model::named("uct").unwrap().planner(&[0.0, 2000.0, 1.0]);
    for (board, best) in [("xx./oo./...", "c3"), ("xx./.o./...", "c3")] {
        let position = Position::parse(board, 3, None).unwrap();
        let square = Sampler::at(&position, |sampler| sampler.search(&planner, Seed::new(1)).square());
        assert_eq!(position.rules().square_name(square), best);
    }
}
