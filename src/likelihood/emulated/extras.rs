//! What the network reads of a square for models that differ from `main`.

use super::features::verdict;
use super::region::Region;
use game::{Player, Position, Rules, Square};
use model::{Algorithm, Effect, Limit, Model, Parameter, Planner, Sampler};
use serde::{Deserialize, Serialize};
use stats::Seed;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Extras {
    /// The square's row and column, for a model that tells mirror images apart.
    places: bool,
    /// Further parameters that change the values of moves, each with a low and a high value.
    contrasts: Vec<(String, [f64; 2])>,
}

/// Whether it weighs a pattern or a cue that people may seek or avoid.
pub(super) fn is_open_weight(parameter: &Parameter) -> bool {
    matches!(parameter.effect, Effect::Feature(_) | Effect::OwnFeature(_)) && parameter.prior_median == 0.0
}

/// One look without chance, where one parameter is moved from the `centre`.
fn looker(model: &Model, centre: &[f64], name: &str, value: f64) -> Planner {
    let mut values = centre.to_vec();
    values[model.index_of(name).expect("it is the model's")] = value;
    let planner = model.planner(&values).on_average().with_limit(Limit::Fixed(1));
    Planner { algorithm: Algorithm::BestFirst, ..planner }
}

impl Extras {
    pub fn of(model: &Model, rules: Rules, region: &Region, centre: &[f64]) -> Self {
        let further = region.0.iter().filter(|axis| Model::main().index_of(&axis.name).is_none());
        let mut contrasts = Vec::from_iter(further.map(|axis| {
            let parameter = &model.parameters[axis.index];
            (axis.name.clone(), [-1.0, 1.0].map(|side| parameter.bounded_value(axis.coordinate(side))))
        }));
        contrasts.retain(|(name, ends)| {
            let [low, high] = ends.map(|value| looker(model, centre, name, value).heuristic);
            low != high || model.parameters.iter().any(|own| own.name == &**name && is_open_weight(own))
        });
        Self { places: !model.is_symmetric(rules), contrasts }
    }

    /// One for each number that a square gets.
    pub fn names(&self) -> impl Iterator<Item = String> {
        let places = ["row", "column"].into_iter().filter(|_| self.places).map(String::from);
        let each = self.contrasts.iter();
        places
            .chain(each.flat_map(|(name, _)| ["own", "other", "reply"].map(|part| format!("{name} {part}"))))
    }

    pub fn reader(&self, model: &Model, centre: &[f64]) -> Reader {
        let pair = |(name, ends): &(String, [f64; 2])| ends.map(|value| looker(model, centre, name, value));
        Reader { places: self.places, contrasts: self.contrasts.iter().map(pair).collect() }
    }
}

/// [`Extras`] ready to read.
pub struct Reader {
    places: bool,
    contrasts: Vec<[Planner; 2]>,
}

impl Reader {
    /// For each of [`Extras::names`], a number for each empty square.
    pub fn columns(&self, position: &Position) -> Vec<Vec<f64>> {
        let (rules, squares, mut columns) = (position.rules(), position.empty_squares(), Vec::new());
        if self.places {
            let (rows, cols): (Vec<_>, Vec<_>) = squares.iter().map(|own| rules.coordinates(own)).unzip();
            for (places, all) in [(rows, rules.rows()), (cols, rules.cols())] {
                columns.push(places.iter().map(|&at| 4.0 * (at as f64 + 0.5) / all as f64 - 2.0).collect());
            }
        }
        for pair in &self.contrasts {
            let change = |square| {
                let [low, high] = pair.each_ref().map(|own| outlook(own, position, square));
                [0, 1, 2].map(|part| high[part] - low[part])
            };
            let changes = Vec::from_iter(squares.iter().map(change));
            for part in 0..3 {
                // Only differences between squares decide a move.
                let mean = changes.iter().map(|own| own[part]).sum::<f64>() / changes.len() as f64;
                columns.push(changes.iter().map(|own| (own[part] - mean).asinh()).collect());
            }
        }
        columns
    }
}

/// After a move, as the opponent sees them: the worth of the mover's patterns, that of the opponent's, and the value after the best reply.
fn outlook(planner: &Planner, root: &Position, square: Square) -> [f64; 3] {
    let (after, bias) = (&root.after(square), planner.bias(root, square));
    // A search does not expect its opponent to be biased.
    let opponent = &Planner { biases: Vec::new(), ..planner.clone() };
    let (heuristic, scales) = (&planner.heuristic, planner.heuristic.side_scales());
    let worth = |side: usize| {
        let scale =
            |player: Player| if usize::from(player != root.mover()) == side { scales[side] } else { 0.0 };
        heuristic.value_keeping(after, scale, |instance| heuristic.counts_from(root, instance))
    };
    let reply = after.check_in_play().map_or(0.0, |()| {
        Sampler::at(after, |sampler| 8.0 * verdict(sampler.search(opponent, Seed::new(0)))[2])
    });
    [worth(0) - bias, worth(1), reply - bias]
}
