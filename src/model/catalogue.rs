//! The list of built-in models.

use super::horizon::Horizon;
use super::parameter::*;
use super::policy::Policy;
use super::{Algorithm, Group, Hold, Model, Planner};
use game::Rules;
use std::sync::{Arc, LazyLock};

const PAPER_2021: &str = "van Opheusden et al. (2021)";
const PAPER_2016: &str = "van Opheusden et al. (2016)";
const PAPER_2023: &str = "Kuperwajs, Schütt and Ma (2023)";
const THESIS: &str = "Galbiati (2016)";

/// The values that maximise heuristic quality on the built-in probes, as a test of the metrics shows.
/// No probe holds a full line, so `w_4` keeps the ratio to `w_3` that the weak prior gives it.
const OPTIMAL: [(Parameter, f64); 6] = [
    (PASSIVE_SCALE, 0.449),
    (W_CENTER, 3.066),
    (W_2CONN, 9.593),
    (W_2UNCONN, 11.422),
    (W_3, 81.51),
    (W_4, 291.0),
];

/// More than any other move can gain within the bounds. The authors' 10,000 acts alike, but is too large for the kernel.
const UNPRUNED_WIN: f64 = 1000.0;

fn main_model() -> Model {
    let search = [PRUNE_THRESHOLD, STOP_PROB, DROP_RATE, LAPSE_RATE];
    let heuristic = [PASSIVE_SCALE, W_CENTER, W_2CONN, W_2UNCONN, W_3, W_4];
    Model {
        name: "main".into(),
        group: Group::Main,
        summary: "best-first search with noisy values, dropped patterns, pruning and a random stop".into(),
        source: PAPER_2021.into(),
        parameters: search.into_iter().chain(heuristic).collect(),
        held: Vec::new(),
        features: Vec::new(),
        base: |_| (),
        board: None,
        is_network: false,
        text: None,
    }
}

impl Model {
    pub fn main() -> Arc<Self> {
        Self::all()[0].clone()
    }

    pub fn all() -> &'static [Arc<Self>] {
        static ALL: LazyLock<Vec<Arc<Model>>> = LazyLock::new(|| {
            let groups = [vec![main_model()], lesions(), modifications(), extensions(), earlier(), later()];
            groups.into_iter().flatten().map(Arc::new).collect()
        });
        &ALL
    }

    pub fn named(name: &str) -> Result<Arc<Self>, UnknownModel> {
        let lower = name.to_ascii_lowercase();
        let found = Self::all().iter().find(|model| model.name == lower).cloned();
        found.or_else(|| softmax_of_size(&lower)).ok_or_else(|| UnknownModel(name.to_owned()))
    }

    /// The models of a group such as `paper`, or the one model of this name.
    pub fn selected_by(name: &str) -> Result<Vec<Arc<Self>>, UnknownModel> {
        let lower = name.to_ascii_lowercase();
        let is_member = |model: &&Arc<Self>| match lower.as_str() {
            "all" => true,
            "paper" => Group::PAPER.contains(&model.group),
            other => model.group.name() == other,
        };
        let members: Vec<_> = Self::all().iter().filter(is_member).cloned().collect();
        if members.is_empty() { Ok(vec![Self::named(name)?]) } else { Ok(members) }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("there is no model {0:?}; `planfit models` lists them")]
pub struct UnknownModel(String);

fn main_as(group: Group) -> impl Fn(&str, &str) -> Model {
    move |name, summary| Model { name: name.into(), summary: summary.into(), group, ..main_model() }
}

fn lesions() -> Vec<Model> {
    let main = main_as(Group::Lesions);
    let zero = Hold::Fixed(0.0);
    vec![
        main("no-center", "no value for central squares").holding(W_CENTER, zero),
        main("no-2conn", "no connected twos").holding(W_2CONN, zero),
        main("no-2unconn", "no unconnected twos").holding(W_2UNCONN, zero),
        main("no-3", "no threes").holding(W_3, zero),
        main("no-4", "no fours").holding(W_4, zero),
        main("no-drop", "no pattern is dropped").holding(DROP_RATE, zero),
        main("no-scale", "the waiting player's patterns count in full")
            .holding(PASSIVE_SCALE, Hold::Fixed(1.0)),
        Model { base: |planner| planner.noise = 0.0, ..main("no-noise", "values have no noise") },
        main("no-pruning", "every child is kept").without(PRUNE_THRESHOLD.name),
        treeless(main("no-tree", "one iteration, without pruning")),
    ]
}

fn treeless(model: Model) -> Model {
    model.without(PRUNE_THRESHOLD.name).without(STOP_PROB.name)
}

fn modifications() -> Vec<Model> {
    let main = main_as(Group::Modifications);
    let optimal = main("optimal-weights", "the weights of the best heuristic quality, times one multiplier");
    let hold = |model: Model, (parameter, value)| model.holding(parameter, Hold::Fixed(value));
    vec![
        main("fixed-iterations", "always the same number of iterations").replacing(STOP_PROB, ITERATIONS),
        main("fixed-depth", "minimax to a set depth").replacing(STOP_PROB, DEPTH),
        main("fixed-branching", "keeps a set number of children").replacing(PRUNE_THRESHOLD, BRANCHING),
        main("tile-drop", "overlooks squares, not patterns").replacing(DROP_RATE, TILE_DROP_RATE),
        OPTIMAL.into_iter().fold(optimal, hold).with(WEIGHT_SCALE),
        main("mcts", "Monte Carlo tree search with heuristic rollouts")
            .replacing(PRUNE_THRESHOLD, EXPLORATION),
    ]
}

fn extensions() -> Vec<Model> {
    let main = main_as(Group::Extensions);
    let own_drops = |name, summary| main(name, summary).without(DROP_RATE.name);
    vec![
        main("orientation-weights", "weights differ by direction").with_all(SCALES_BY_DIRECTION),
        own_drops("orientation-drop", "drop rates differ by direction").with_all(DROPS_BY_DIRECTION),
        own_drops("type-drop", "drop rates differ by pattern").with_all(DROPS_BY_PATTERN),
        main("triangle", "a further pattern of three pieces in a triangle").with(W_TRIANGLE),
        main("opponent-scale", "the opponent's patterns are weighted apart from one's own")
            .with(OPPONENT_SCALE),
    ]
}

fn control(name: &str, summary: &str, source: &str, base: fn(&mut Planner)) -> Model {
    Model { source: source.into(), base, parameters: Vec::new(), ..main_as(Group::Earlier)(name, summary) }
}

fn earlier() -> Vec<Model> {
    let main = main_as(Group::Earlier);
    let counting = |name, summary, source: &str| {
        Model { source: source.into(), ..main(name, summary) }.replacing(W_CENTER, W_CENTRAL)
    };
    let at_random: fn(&mut Planner) =
        |planner| planner.algorithm = Algorithm::Direct(Policy::Softmax(Vec::new()));
    let convnet =
        control("convnet", "a convolutional network, trained on everybody's moves", PAPER_2016, at_random);
    let unscaled = |name, summary| counting(name, summary, THESIS).without(PASSIVE_SCALE.name);
    vec![
        counting("main-2016", "as main, but counts pieces in the central columns", PAPER_2016),
        unscaled("thesis", "as main-2016 without the scale; also stops once one move is far ahead")
            .with(STOP_GAP),
        treeless(unscaled("no-tree-opponent-scale", "one look, with the opponent's patterns weighted apart"))
            .with(OPPONENT_SCALE),
        control("uct", "Monte Carlo tree search with random rollouts", THESIS, |planner| {
            planner.algorithm = Algorithm::MonteCarlo { exploration: 0.0, is_plain_uct: true };
        })
        .with(LAPSE_RATE)
        .with(Parameter { mode_starts: [200.0, 50.0], prior_median: 200.0, ..ITERATIONS })
        .with(EXPLORATION),
        control("optimal-random", "a perfect move, or else a random one", PAPER_2016, |planner| {
            planner.algorithm = Algorithm::Direct(Policy::Optimal);
        })
        .with(Parameter {
            mode_starts: [0.4; 2],
            prior_median: 0.4,
            prior_sd: 1.5,
            reach: 1.5,
            plausible: 0.1..=0.8,
            ..LAPSE_RATE
        }),
        softmax("softmax", Rules::FOUR_IN_A_ROW),
        control("chance", "every empty square is equally likely", THESIS, at_random),
        Model { is_network: true, ..convnet },
    ]
}

fn later() -> Vec<Model> {
    let after =
        |source: &str, name, summary| Model { source: source.into(), ..main_as(Group::Later)(name, summary) };
    let with_corners = |name, summary| {
        after(PAPER_2023, name, summary).holding(PASSIVE_SCALE, Hold::Fixed(1.0)).with_all(CORNER_WEIGHTS)
    };
    let [.., drop_4] = DROPS_BY_PATTERN;
    vec![
        after(
            "planfit",
            "extended",
            "as main, and the last moves, the pieces and open lines draw the eye to some squares",
        )
        // The biases do some of the work of these two.
        .with(Parameter { prior_median: 0.4, ..W_CENTER })
        .with(Parameter { prior_median: 0.8, ..W_2CONN })
        .with_all([W_NEAR_LAST, W_ANSWER, W_TOUCH, W_IN_LINE, W_ROOM, W_OFF_EDGE]),
        Model {
            parameters: horizon::personal(),
            held: horizon::shared().map(|own| (own.clone(), Hold::Fixed(own.prior_median))).collect(),
            base: |planner| planner.algorithm = Algorithm::Direct(Policy::Horizon(Horizon::BLANK)),
            ..after(
                "planfit",
                "horizon",
                "sees forcing lines up to some length, and otherwise follows a heuristic",
            )
        },
        after(
            "planfit",
            "defensive",
            "an extra weight on threes for the player to move; a win that is seen is never pruned",
        )
        .holding(W_4, Hold::Fixed(*W_4.bounds.end()))
        .with(W_3_MOVER),
        after(
            "planfit",
            "opening-bias",
            "a liking for the centre or the corners in each player's first move",
        )
        .with_all([W_OPENING_CENTER, W_OPENING_CORNER]),
        after("planfit", "self-only", "the opponent's patterns count for nothing")
            .holding(OPPONENT_SCALE, Hold::Fixed(0.0)),
        with_corners("corner-bias", "a weight for each corner of the empty board, and no passive scale"),
        with_corners(
            "defensive-weighting",
            "as corner-bias, with an extra weight on threes to block; a dropped four is no win",
        )
        .with(W_DEFENSIVE)
        .holding(W_4, Hold::Fixed(UNPRUNED_WIN))
        // A four is dropped by being overlooked, so that it loses its weight and its win together.
        .holding(drop_4, Hold::Fixed(0.0))
        .holding(OVERLOOK_RATE, Hold::Tied { factor: 1.0, to: DROP_RATE.name }),
        after(
            "the ninarow package",
            "myopic-self-only",
            "one iteration, in which only the patterns that a move blocks count",
        )
        .without(STOP_PROB.name)
        .holding(PASSIVE_SCALE, Hold::Fixed(0.0))
        // Whoever has a four is the waiting player, so its weight would do nothing.
        .without(W_4.name),
    ]
}

fn softmax(name: &str, rules: Rules) -> Model {
    let weight_name = |square| format!("w_{}", rules.square_name(square));
    let weight = |square| Parameter::weight_about_zero(&weight_name(square), Effect::Square(square));
    Model {
        parameters: rules.squares().iter().map(weight).collect(),
        board: Some([rules.rows(), rules.cols()]),
        ..control(name, "a preference for each square, whatever the position", THESIS, |_| ())
    }
}

/// For a name such as `softmax-6x7`.
fn softmax_of_size(name: &str) -> Option<Arc<Model>> {
    let (rows, cols) = name.strip_prefix("softmax-")?.split_once('x')?;
    let rules = Rules::new(rows.parse().ok()?, cols.parse().ok()?, 3).ok()?;
    Some(Arc::new(softmax(name, rules)))
}
