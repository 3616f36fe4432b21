use crate::pattern::Pattern;
use crate::{Model, Sampler};
use game::{Direction, Position, Rules};
use proptest::prelude::*;
use seed::Seed;
use std::sync::Arc;

fn model(body: &str) -> Result<Arc<Model>, String> {
    let text = format!("format 1\nname mine\nbase main\n{body}");
    Model::from_text(&text, "").map_err(|error| error.to_string())
}

#[test]
fn parameters_are_fixed_freed_bounded_and_tied() {
    let body = "fix lapse_rate=0.04 # as in a pilot\n\nFREE vertical_scale\nbound w_3 = 5 to 6\ntie w_2unconn = 0.5*w_2conn";
    let model = model(body).unwrap();
    let names: Vec<&str> = model.parameters.iter().map(|parameter| &*parameter.name).collect();
    assert_eq!(
        names.join(" "),
        "prune_threshold stop_prob drop_rate passive_scale w_center w_2conn w_3 w_4 vertical_scale"
    );
    let w_3 = &model.parameters[6];
    assert_eq!((w_3.bounds.clone(), w_3.mode_starts), (5.0..=6.0, [5.0, 6.0]));
    let planner = model.planner(&[5.0, 0.1, 0.2, 1.0, 0.7, 1.5, 5.0, 9.0, 3.0]);
    let weights =
        Direction::ALL.map(|direction| planner.heuristic.weights.get(direction, Pattern::UnconnectedTwo));
    assert_eq!((planner.lapse_rate, weights), (0.04, [0.75, 2.25, 0.75, 0.75]));
}

#[test]
fn a_feature_counts_where_and_when_it_is_told_to() {
    let value = |feature: &str, board: &str| {
        let model = model(&format!("feature w_new\n{feature}")).unwrap();
        let planner = model.planner(&[5.0, 0.1, 0.0, 0.0, 0.5, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0]);
        planner.heuristic.value(&Position::parse(board, 4, None).unwrap())
    };
    let board = "o.......x/o.....x../o.....x../.........";
    assert_eq!(value("squares corners, a2 a3", board), 1.0 - 3.0);
    assert_eq!(value("squares a2\nuntil 6 pieces", board), -1.0);
    assert_eq!(value("squares a2\nuntil 5 pieces", board), 0.0);
    // x has one upright pair; o has two, scaled, and only the lower has room below it.
    assert_eq!(value("picture xx", board), 1.0 - 0.5 * 2.0);
    assert_eq!(value("picture xx\nas-drawn", board), 0.0);
    assert_eq!(value("picture\n  x .\n  x .\n  + .\nas-drawn", board), 1.0 - 0.5);
    assert_eq!(value("picture +xx+", board), 1.0);
    assert_eq!(value("picture +xx+\nempty 1", board), 1.0 - 0.5);
}

#[test]
fn a_model_from_a_file_is_freed_and_its_features_last_as_long_as_its_planners() {
    let model = model("feature w_new\npicture xx").unwrap();
    let (planner, feature) = (model.planner(&model.typical_values()), Arc::downgrade(&model.features[0]));
    Sampler::at(&Position::empty(Rules::FOUR_IN_A_ROW), |sampler| {
        sampler.search(&planner, Seed::new(1)).square()
    });
    assert!(Arc::into_inner(model).is_some());
    assert_eq!(feature.strong_count(), 1);
    drop(planner);
    assert_eq!(feature.strong_count(), 0);
}

#[test]
fn a_prior_is_given_by_its_central_ninety_percent() {
    let model = model("prior stop_prob = 0.01 to 1").unwrap();
    let parameter = &model.parameters[model.index_of("stop_prob").unwrap()];
    assert!((parameter.prior_median - 0.1).abs() < 1e-12 && (parameter.prior_sd - 1.3999).abs() < 1e-4);
}

#[test]
fn a_bias_moves_the_choice_but_is_no_part_of_a_positions_value() {
    let model = model("feature w_new\nsquares a1\nroot-only\nfeature w_near\ncue near any").unwrap();
    let planner = model.planner(&[5.0, 0.1, 0.0, 0.0, 0.5, 0.0, 0.0, 0.0, 0.0, 0.0, 8.0, 1.0]);
    let position = Position::parse("........./........./........./..xo.....", 4, None).unwrap();
    let corner = position.rules().parse_square("a1").unwrap();
    assert_eq!(
        (planner.bias(&position, corner), planner.heuristic.value(&position.after(corner))),
        (8.0 - 2f64.ln(), 0.0)
    );
    assert_eq!(Sampler::at(&position, |sampler| sampler.search(&planner, Seed::new(1)).square()), corner);
    assert!(!model.reads_history() && Model::named("extended").unwrap().reads_history());
}

#[test]
fn names_that_were_free_in_the_first_release_still_are() {
    let text = "format 1\nname opening-bias\nbase main\nfeature w_answer\nsquares corners\nfix w_answer = 2";
    let model = Model::from_text(text, "").unwrap();
    let planner = model.planner(&model.typical_values());
    assert_eq!((planner.heuristic.features.len(), planner.biases.len()), (1, 0));
}

#[test]
fn errors_name_the_line_and_the_cause() {
    for (body, message) in [
        ("\nfixx w_3 = 1", "line 5: cannot read \"fixx w_3 = 1\""),
        ("fix w_5 = 1", "line 4: there is no parameter \"w_5\""),
        ("fix drop_rate = 1.5", "line 4: drop_rate is 1.5, out of range"),
        ("fix drop_rate = 0,5", "line 4: \"0,5\" is not a number"),
        ("fix w_3 = 1\nbound w_3 = 0 to 1", "line 5: line 4 has already set w_3"),
        ("fix w_3 = 1\nfree w_3", "line 5: line 4 has already set w_3"),
        ("bound w_3 = 2 to 1", "line 4: the lower bound comes first"),
        ("bound passive_scale = 0 to 1", "line 4: passive_scale is fitted on a logarithmic scale"),
        ("bound branching = 1 to 2", "line 4: branching is not free here"),
        ("tie w_3 = w_3", "line 4: tie w_3 to another parameter"),
        ("tie drop_rate = w_3", "line 4: w_3 is fitted from -30 to 30, which would take drop_rate outside"),
        ("tie w_3 = w_4\nfix w_4 = 1", "line 5: w_3 is tied to w_4"),
        ("free iterations", "line 4: stop_prob would have no effect"),
        ("free exploration", "line 4: prune_threshold would have no effect"),
        ("squares a1", "line 4: `squares` belongs under"),
        ("feature corner", "line 4: name a feature by its weight"),
        ("feature w_3\nsquares a1", "line 4: there is a parameter w_3 already"),
        ("feature w_a\nfix w_3 = 1", "line 4: w_a needs either"),
        ("feature w_a\nsquares 1a", "line 5: list squares by"),
        ("feature w_a\npicture\nxo\nxx", "line 5: the picture holds 'o'"),
        ("feature w_a\npicture xx/x", "line 5: the picture's rows differ"),
        ("feature w_a\npicture ++", "line 5: a picture needs 1 to 7 pieces"),
        ("feature w_a\npicture x+\nempty 2", "line 4: w_a asks for `empty 2`"),
        ("feature w_a\ncue far", "line 5: there is no cue \"far\"; the cues are near-last"),
        ("feature w_a\ncue answer\nsquares a1", "line 4: w_a needs either"),
        ("root-only", "line 4: `root-only` belongs under"),
        ("prior w_3 = 0 to 40", "line 4: give the lower end of the prior first, and keep both within"),
        ("feature w_a\npicture x+\nuntil 4", "line 6: write these as"),
    ] {
        let error = model(body).unwrap_err();
        assert!(error.starts_with(message), "{body}: {error}");
    }
    for (text, message) in [
        ("", "line 1: expected `format 1`"),
        ("format 2", "line 1: the format is \"2\""),
        ("format 1\nname ../up", "line 2: a name has"),
        ("format 1\nname paper", "line 2: `paper` is a built-in"),
        ("format 1\nname a\nbase mcts\nfree w_answer", "line 4: w_answer would have no effect"),
        ("format 1\nname a\nbase b", "line 3: there is no model \"b\""),
        ("format 1\nname a\nbase chance\nfix w_3 = 1", "line 4: w_3 would have no effect"),
    ] {
        let error = Model::from_text(text, "").unwrap_err().to_string();
        assert!(error.starts_with(message), "{text}: {error}");
    }
    let wide = model("feature w_a\npicture x++++++++++").unwrap();
    assert!(wide.check_board(Rules::FOUR_IN_A_ROW).unwrap_err().to_string().contains("w_a fits nowhere"));
}

#[test]
fn any_words_give_a_model_or_an_error() {
    let words = "fix free bound prior tie cue answer root-only feature picture squares empty until pieces = = * to w_3 w_a drop_rate depth 0 1 -2 \
                 1e300 x+ x/x é \n \n \n \n";
    let text = prop::collection::vec(prop::sample::select(words.split(' ').collect::<Vec<_>>()), 0..14);
    let mut runner = proptest::test_runner::TestRunner::deterministic();
    let check = |words: Vec<&str>| {
        match model(&words.join(" ")) {
            Ok(model) => assert!(model.planner(&model.typical_values()).lapse_rate <= 1.0),
            Err(error) => assert!(error.starts_with("line ")),
        }
        Ok(())
    };
    runner.run(&text, check).unwrap();
}
