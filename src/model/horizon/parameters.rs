//! From a model's parameters to the fast path, and from its slopes back to them.

use super::FURTHEST;
use super::kernel::{Kernel, Slopes};
use super::player::Player;
use super::settings::Setting;
use super::situation::Situation;
use crate::parameter::{Effect, Parameter};
use crate::{Hold, Model};
use game::{Position, SquareSet};
use simd::{VectorPath, on_path};

impl Situation {
    /// For the [`Player`]s of this model, which must have a horizon. `choices` are empty squares.
    pub fn new(model: &Model, position: &Position, choices: SquareSet) -> Self {
        let planner = model.planner(&model.typical_values());
        let horizon = planner.horizon().expect("the model has a horizon");
        Self::with_varying(horizon, &varying_weights(model), position, choices)
    }
}

impl Player {
    /// `values` are in the order of the model's parameters. It must have a horizon.
    pub fn new(model: &Model, values: &[f64]) -> Self {
        Self::with_varying(
            model.planner(values).horizon().expect("the model has a horizon"),
            varying_weights(model),
        )
    }
}

/// The gradient, by `values`, of a weighted sum of the moves' log-probabilities without lapses. `weigh` hears each
/// move's probability and number of choices in turn, and answers its weight.
pub fn gradient<'a>(
    path: VectorPath,
    model: &Model,
    values: &[f64],
    moves: impl Iterator<Item = (&'a Situation, usize)>,
    mut weigh: impl FnMut(f32, usize) -> f32,
) -> Vec<f64> {
    let planner = model.planner(values);
    let horizon = planner.horizon().expect("the model has a horizon");
    let player = Player::with_varying(horizon, varying_weights(model));
    let mut slopes = Slopes::new(&player);
    on_path!(path, true, |simd| {
        let mut kernel = Kernel::new(simd);
        for (situation, row) in moves {
            let probability = kernel.one_move(&player, situation, row);
            let weight = weigh(probability, situation.choices().len());
            kernel.add_slopes(&player, situation, row, weight / probability, &mut slopes);
        }
    });

    // A step's odds move the chance of seeing every line that needs it.
    let (steps, sees) = (horizon.steps(), horizon.sees());
    let [attack, defence]: [[f64; FURTHEST]; 2] = [0, 1].map(|side| {
        let beyond =
            |step| (step + 1..=FURTHEST).map(|at| slopes.by_sees[side][at] * sees[side][at]).sum::<f64>();
        std::array::from_fn(|step| (1.0 - steps[side][step]) * beyond(step))
    });
    let total = |by_log_odds: &[f64]| by_log_odds.iter().sum::<f64>();
    let mut by_weight =
        slopes.by_weight.iter().map(|lanes| lanes.0.iter().copied().map(f64::from).sum::<f64>());
    let mut gradient = vec![0.0; values.len()];
    for (parameter, leader) in leaders(model) {
        let Some((index, factor)) = leader else { continue };
        let slope = match parameter.effect {
            Effect::Horizon(Setting::NoticeOdds) => (total(&attack) + total(&defence)) / horizon.notice_odds,
            Effect::Horizon(Setting::GoOnRatio) => {
                (total(&attack[1..]) + total(&defence[1..])) / horizon.go_on_ratio
            }
            Effect::Horizon(Setting::AttackRatio) => {
                (total(&attack) - total(&defence)) / (2.0 * horizon.attack_ratio)
            }
            Effect::Horizon(Setting::DawdleOdds) => {
                slopes.by_dawdle_chance / (1.0 + horizon.dawdle_odds).powi(2)
            }
            Effect::Horizon(Setting::AttackShare) => slopes.by_attack_share,
            _ if is_weight(parameter) => by_weight.next().expect("each weight that varies has a column"),
            _ => 0.0,
        };
        gradient[index] += factor * slope;
    }
    gradient
}

/// Each parameter, free or held. Unless it is fixed, with the index of the value that it is a multiple of, and
/// the factor.
fn leaders(model: &Model) -> impl Iterator<Item = (&Parameter, Option<(usize, f64)>)> {
    let free = model.parameters.iter().enumerate().map(|(index, parameter)| (parameter, Some((index, 1.0))));
    free.chain(model.held.iter().map(|(parameter, hold)| match *hold {
        Hold::Fixed(_) => (parameter, None),
        Hold::Tied { factor, to } => (parameter, model.index_of(&to).map(|index| (index, factor))),
    }))
}

fn is_weight(parameter: &Parameter) -> bool {
    matches!(
        parameter.effect,
        Effect::Horizon(Setting::Weight(_)) | Effect::Feature(_) | Effect::OwnFeature(_)
    )
}

/// For each of a horizon's weights, whether it differs between the model's players.
fn varying_weights(model: &Model) -> Vec<bool> {
    leaders(model).filter(|(parameter, _)| is_weight(parameter)).map(|(_, leader)| leader.is_some()).collect()
}
