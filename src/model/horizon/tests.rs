use super::terms::Prospect;
use super::*;
use crate::tests::random_positions;
use crate::{Model, Planner, Sampler};
use game::{Position, Square, SquareSet};
use seed::Seed;
use simd::VectorPath;
use statrs::distribution::{ChiSquared, ContinuousCDF};
use std::sync::Arc;

fn derived(body: &str) -> Result<Arc<Model>, String> {
    let text = format!("format 1\nname mine\nbase horizon\n{body}");
    Model::from_text(&text, "").map_err(|error| error.to_string())
}

/// The built-in model, and one that uses all that a model file can do.
fn models() -> [Arc<Model>; 2] {
    let body = "feature w_bend\npicture xx/x.\nfeature w_near\ncue near-any\nfeature w_held\nsquares corners\n\
                fix w_held = 0.7\nfix w_make_two = 1\nfree w_dead_square\nfree w_room\n\
                tie w_follow = -0.5 * w_bend\ntie dawdle_odds = 3 * go_on_ratio";
    [Model::named("horizon").unwrap(), derived(body).unwrap()]
}

/// Up to `spread` standard deviations from the prior's medians.
fn random_values(model: &Model, spread: f64, seed: Seed) -> Vec<f64> {
    let value = |(own, at): (&crate::Parameter, u64)| {
        let shift = spread * own.prior_sd * (2.0 * seed.nth(at).uniform() - 1.0);
        own.bounded_value(own.scale.coordinate(own.prior_median) + shift)
    };
    model.parameters.iter().zip(0..).map(value).collect()
}

/// Positions on boards of many sizes from the model's own games, and from random ones. Every third offers few squares.
fn questions() -> Vec<(Position, SquareSet)> {
    let model = Model::named("horizon").unwrap();
    let planner = model.planner(&model.typical_values());
    let mut positions: Vec<Position> = random_positions(8, 1).collect();
    for (game, (rows, cols, k)) in (0..).zip([(4, 9, 4); 8].into_iter().chain([(6, 6, 4), (10, 10, 5)])) {
        let mut position = Position::empty(game::Rules::new(rows, cols, k).unwrap());
        while position.check_in_play().is_ok() {
            positions.push(position);
            let seed = Seed::new(game).nth(positions.len() as u64);
            position = position.after(Sampler::at(&position, |sampler| sampler.choose(&planner, seed).0));
        }
    }
    let question = |(at, position): (usize, Position)| {
        let step = if at % 3 == 0 { 7 } else { 1 };
        (position, position.empty_squares().iter().step_by(step).collect())
    };
    positions.into_iter().enumerate().map(question).collect()
}

fn plain(model: &Model, values: &[f64], &(position, choices): &(Position, SquareSet)) -> Vec<f64> {
    Planner { lapse_rate: 0.0, ..model.planner(values) }
        .exact_probabilities(&position, Some(choices))
        .unwrap()
}

#[test]
fn the_fast_path_gives_the_plain_probabilities_and_the_same_bits_on_every_vector_path() {
    for model in &models() {
        for (question @ (position, choices), at) in questions().iter().zip(0..) {
            let values = random_values(model, if at % 4 == 0 { 8.0 } else { 2.0 }, Seed::new(at));
            let (situation, players) =
                (Situation::new(model, position, *choices), [Player::new(model, &values)]);
            let fast = |path| {
                let moves = (0..choices.len()).map(|row| (&situation, row));
                [
                    Player::probabilities(path, &players, &situation),
                    Player::played_probabilities(path, &players, moves),
                ]
            };
            let (expected, found) = (plain(model, &values, question), fast(VectorPath::fastest()));
            assert!((expected.iter().sum::<f64>() - 1.0).abs() < 1e-12);
            for square in choices.iter() {
                for found in &found {
                    let (found, expected) =
                        (f64::from(found[situation.row(square)]), expected[square.index()]);
                    assert!(
                        (found - expected).abs() < 1e-7 + 2e-4 * expected,
                        "{position}: {found} {expected}"
                    );
                }
            }
            assert!(VectorPath::available().into_iter().all(|path| fast(path) == found), "{position}");
        }
    }
}

#[test]
fn the_gradient_is_that_of_differences() {
    let questions = questions();
    for (model, seed) in models().iter().zip([1, 2].map(Seed::new)) {
        let values = random_values(model, 1.5, seed);
        let planner = model.planner(&values);
        let play = |((position, choices), at): (&(Position, SquareSet), u64)| {
            let square =
                Sampler::offering(position, Some(*choices), |own| own.choose(&planner, seed.nth(at)).0);
            (Situation::new(model, position, *choices), square)
        };
        let moves: Vec<(Situation, Square)> = questions.iter().zip(100..).map(play).collect();
        // The slope of log(p + 0.01) is that of log p, times this.
        let weigh = |probability: f32, _| probability / (probability + 0.01);
        let on =
            |path| gradient(path, model, &values, moves.iter().map(|(own, at)| (own, own.row(*at))), weigh);
        let found = on(VectorPath::fastest());
        assert!(VectorPath::available().into_iter().all(|path| on(path) == found));
        for (axis, parameter) in model.parameters.iter().enumerate() {
            let coordinate = parameter.scale.coordinate(values[axis]);
            let [above, below] = [1e-4, -1e-4].map(|nudge| {
                let mut values = values.clone();
                values[axis] = parameter.scale.value(coordinate + nudge);
                let each = questions.iter().zip(&moves);
                each.map(|(own, (_, at))| (plain(model, &values, own)[at.index()] + 0.01).ln()).sum::<f64>()
            });
            let (found, expected) = (found[axis] * parameter.scale.slope(coordinate), (above - below) / 2e-4);
            assert!((found - expected).abs() < 2e-4, "{}: {found} {expected}", parameter.name);
            assert_eq!(expected.abs() < 2e-3, parameter.name == "lapse_rate", "{}", parameter.name);
        }
    }
}

#[test]
fn sampled_moves_and_the_mean_of_planners_follow_the_exact_probabilities() {
    const DRAWS: u64 = 2000;
    let planners = models()
        .map(|model| Planner { lapse_rate: 0.1, ..model.planner(&random_values(&model, 2.0, Seed::new(3))) });
    let (mut statistic, mut freedom) = (0.0, 0.0);
    for ((position, choices), at) in questions().iter().step_by(5).zip(0..) {
        let exact = planners.each_ref().map(|own| own.exact_probabilities(position, Some(*choices)).unwrap());
        let means = Planner::mean_probabilities(&planners, position, Some(*choices)).unwrap();
        assert!((0..means.len()).all(|at| (means[at] - exact[0][at].midpoint(exact[1][at])).abs() < 1e-5));
        let mut counts = vec![0.0; means.len()];
        Sampler::offering(position, Some(*choices), |sampler| {
            for draw in 0..2 * DRAWS {
                counts[sampler
                    .choose(&planners[(draw / DRAWS) as usize], Seed::new(at).nth(draw))
                    .0
                    .index()] += 1.0;
            }
        });
        for square in choices.iter() {
            let expected = 2.0 * DRAWS as f64 * means[square.index()];
            statistic += (counts[square.index()] - expected).powi(2) / expected;
        }
        freedom += choices.len() as f64 - 1.0;
    }
    assert!(ChiSquared::new(freedom).unwrap().sf(statistic) > 0.001, "{statistic} on {freedom}");
}

fn board(picture: &str) -> Position {
    Position::parse(picture, 4, Some(game::Player::X)).unwrap()
}

fn names(position: &Position, squares: impl Iterator<Item = Square>) -> String {
    Vec::from_iter(squares.map(|square| position.rules().square_name(square))).join(" ")
}

const WIN_IN_1_OR_2: &str = "........./........./.....xx../oxxx.....";
const WIN_IN_2: &str = "........./........./........./o..xx...o";
const LOSS_IN_2: &str = "........./........./........./x..oo...x";
const LOST: &str = "........./........./........./x..ooo..x";

#[test]
fn a_horizon_leaves_the_wins_that_it_sees_or_else_the_best_defences() {
    // With equal weights of 0, each candidate is as likely as any other.
    let candidates = |picture, [notice_odds, go_on_ratio, dawdle_odds]: [f64; 3]| {
        let (position, horizon) =
            (board(picture), Horizon { notice_odds, go_on_ratio, dawdle_odds, ..Horizon::BLANK });
        let probabilities = horizon.probabilities(&position, position.empty_squares());
        let likely =
            Vec::from_iter(position.empty_squares().iter().filter(|at| probabilities[at.index()] > 0.01));
        if likely.len() > 10 { "any".into() } else { names(&position, likely.into_iter()) }
    };
    let (blind, near, far, dawdling) = ([0.0; 3], [1e9, 0.0, 0.0], [1e9, 1.0, 0.0], [1e9, 1.0, 1e9]);
    assert_eq!([blind, near, far].map(|own| candidates(WIN_IN_1_OR_2, own)), ["any", "e1", "e1"]);
    // Here every move keeps the win.
    assert_eq!(candidates(WIN_IN_1_OR_2, dawdling), "any");
    assert_eq!([near, far].map(|own| candidates(WIN_IN_2, own)), ["any", "c1 f1"]);
    assert_eq!([near, far].map(|own| candidates(LOSS_IN_2, own)), ["any", "c1 f1"]);
    assert_eq!([blind, near, far].map(|own| candidates(LOST, own)), ["any", "c1 g1", "c1 g1"]);
}

#[test]
fn positions_are_classed_by_their_shortest_line() {
    let class = |picture, offered: Option<[usize; 2]>| {
        let (position, offered) =
            (board(picture), offered.map(|own| own.map(Square::new).into_iter().collect()));
        let Tactic { kind, length, right } = Tactic::of(&position, offered)?;
        Some(format!("{} {length}: {}", kind.name(), names(&position, right.iter())))
    };
    assert_eq!(class(WIN_IN_2, None).unwrap(), "win 2: c1 f1");
    assert_eq!(class(LOSS_IN_2, None).unwrap(), "avoid 2: c1 f1");
    assert!(class(WIN_IN_1_OR_2, None).is_some_and(|own| own.starts_with("win 1") && own.contains("h2")));
    assert_eq!(class(LOSS_IN_2, Some([0, 29])).unwrap(), "avoid 2: c1");
    assert_eq!(
        [class(LOST, None), class(WIN_IN_2, Some([0, 1])), class(LOSS_IN_2, Some([0, 1]))],
        [None, None, None]
    );
}

#[test]
fn each_term_measures_what_it_says() {
    use Term::*;
    let start = board("........./.....o.../..x....../..xx.....");
    let square = |name| start.rules().parse_square(name).unwrap();
    let position = start.after(square("i4")).after(square("g3"));
    // Six pieces have been played.
    let (early, root) = (0.4, f64::sqrt);
    for (term, names, expected) in [
        (MakeThree, ["e1", "c4", "d2"], [1.0, 1.0, 0.0]),
        (MakeTwo, ["d2", "e1", "a3"], [root(5.0), 0.0, 0.0]),
        (PrepareFork, ["d2", "e1", "h4"], [early, 0.0, 0.0]),
        (BlockTwo, ["e3", "i3", "f2"], [2.0, 1.0, 0.0].map(root)),
        (BlockNewTwo, ["e3", "i3", "c3"], [2.0, 1.0, 0.0].map(root)),
        (BlockPair, ["e3", "d3", "c3"], [2.0 * early, early, 0.0]),
        (EarlyBlock, ["h3", "d3", "c3"], [2.0 * early, early, 0.0]),
        (BesideOpponent, ["f2", "e2", "h3"], [1.0, 0.0, 1.0]),
        (StopRun, ["e3", "h3", "d3"], [1.0, 1.0, 0.0]),
        (MakeRun, ["e1", "c3", "f1"], [early, early, 0.0]),
        (Diagonal, ["d2", "b1", "e1"], [early, early, 0.0]),
        (Middle, ["e2", "e1", "c4"], [0.5, 1.5, 2.5].map(|distance| -early * distance)),
        (VeryMiddle, ["e2", "e1", "c4"], [0.5, 1.5, 2.5].map(|distance| early / distance)),
        (Inside, ["b2", "a2", "e4"], [early, 0.0, 0.0]),
        (EarlyCorner, ["a1", "a2", "e4"], [early, 0.0, 0.0]),
    ] {
        let found = names.map(|name| Prospect::of(&position, square(name)).measure(term));
        assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-12), "{term:?}: {found:?}");
    }
    let crowded = board(".xo....../xx......./o.o..x.../..o..xxx.");
    let measure = |name, term| Prospect::of(&crowded, square(name)).measure(term);
    assert_eq!(["a4", "a1"].map(|name| measure(name, DeadSquare)), [1.0, 0.0]);
    assert_eq!(["e1", "f3"].map(|name| measure(name, MakeThree)), [0.0, 1.0], "a win is no three");
    let both = board("........./...oo..../.....x.../.....x...");
    assert_eq!(["f3", "f4"].map(|name| Prospect::of(&both, square(name)).measure(ThreeAndBlock)), [1.0, 0.0]);
}

#[test]
fn the_measures_are_those_of_the_steps() {
    let model = derived("fix notice_odds = 2\nfix go_on_ratio = 0.25\nfix attack_ratio = 4").unwrap();
    let planner = model.planner(&model.typical_values());
    // The odds are 4, 1, 0.212 and 0.16 in attack, and 1, 0.29, 0.0485 and 1.41 in defence.
    let Measures { horizon, noticing, going_on, sees, attack, defence } = Measures::of(&planner).unwrap();
    let found = [attack, defence, horizon, noticing, going_on, sees[2]];
    let expected = [1.2796, 0.6206, 0.9501, 0.65, 0.3942, 0.0376];
    assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-4), "{found:?}");
    assert_eq!(
        Measures::of(&planner.without_horizon()).map(|own| [own.horizon, own.going_on]),
        Some([0.0; 2])
    );
    assert_eq!(Measures::of(&Planner::BARE), None);
}

#[test]
fn a_model_file_adds_to_the_heuristic_and_cannot_mix_a_search_with_a_horizon() {
    let [built_in, model] =
        [derived("").unwrap(), derived("feature w_new\nsquares a1\nfix w_new = 30").unwrap()];
    let position = board("........./....o..../....x..../.........");
    let of_a1 =
        |model: &Model| plain(model, &model.typical_values(), &(position, position.empty_squares()))[27];
    assert!(of_a1(&built_in) < 0.01 && of_a1(&model) > 0.99);
    assert!(
        model.reads_history() && model.has_horizon() && !model.searches() && model.parameters.len() == 20
    );
    for statement in ["free stop_prob", "free w_center", "free depth", "fix depth = 2", "fix drop_rate = 0.2"]
    {
        assert!(derived(statement).unwrap_err().contains("would have no effect"), "{statement}");
    }
    let with_search = Model::from_text("format 1\nname mine\nbase main\nfree notice_odds", "");
    assert!(with_search.unwrap_err().cause.contains("notice_odds would have no effect"));
}
