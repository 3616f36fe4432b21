//! What a model is, and how one is derived from another.

use super::feature::Feature;
use super::parameter::{Effect, Parameter, Stage};
use super::{Group, Planner};
use game::Rules;

/// A choice of parameters. What none of them sets stays as `base` leaves [`Planner::BARE`].
#[derive(Clone, Debug)]
pub struct Model {
    pub name: &'static str,
    pub group: Group,
    pub summary: &'static str,
    /// The paper, or the path of a model file.
    pub source: &'static str,
    /// Those that a fit or a parameter file gives.
    pub parameters: &'static [Parameter],
    pub held: &'static [(Parameter, Hold)],
    pub(super) base: fn(&mut Planner),
    /// The rows and columns, if no other board will do.
    pub(super) board: Option<[usize; 2]>,
    /// Then trained weights stand in for parameters, and [`Self::planner`] gives only chance.
    pub is_network: bool,
    /// The text of a model file.
    pub text: Option<&'static str>,
}

/// How a parameter that is not free gets its value.
#[derive(Clone, Copy, Debug)]
pub enum Hold {
    Fixed(f64),
    /// A multiple of a free parameter.
    Tied {
        factor: f64,
        to: &'static str,
    },
}

#[derive(Debug, thiserror::Error)]
#[error("model {model} cannot play on a board of {} by {}: {cause}", rules.rows(), rules.cols())]
pub struct WrongBoard {
    model: &'static str,
    rules: Rules,
    cause: String,
}

impl Model {
    pub fn index_of(&self, parameter: &str) -> Option<usize> {
        self.parameters.iter().position(|known| known.name == parameter)
    }

    /// `values` are in the order of [`Self::parameters`].
    pub fn planner(&self, values: &[f64]) -> Planner {
        assert_eq!(values.len(), self.parameters.len());
        let held = self.held.iter().map(|(parameter, hold)| match *hold {
            Hold::Fixed(value) => (parameter, value),
            Hold::Tied { factor, to } => {
                let value = factor * values[self.index_of(to).expect("a tie names a free parameter")];
                // A fit probes a little beyond its bounds.
                (parameter, value.clamp(*parameter.valid.start(), *parameter.valid.end()))
            }
        });
        let all = self.parameters.iter().zip(values.iter().copied()).chain(held);
        let mut planner = Planner::BARE;
        (self.base)(&mut planner);
        for stage in Stage::ALL {
            for (parameter, value) in all.clone().filter(|(parameter, _)| parameter.stage == stage) {
                parameter.effect.apply(&mut planner, value);
            }
        }
        planner
    }

    pub fn typical_values(&self) -> Vec<f64> {
        self.parameters.iter().map(|parameter| parameter.prior_median).collect()
    }

    /// False for a model that gives its probabilities outright.
    pub fn searches(&self) -> bool {
        self.planner(&self.typical_values()).searches()
    }

    /// Free and held.
    pub(super) fn all_parameters(&self) -> impl Iterator<Item = &'static Parameter> + use<> {
        self.parameters.iter().chain(self.held.iter().map(|(parameter, _)| parameter))
    }

    pub fn check_board(&self, rules: Rules) -> Result<(), WrongBoard> {
        let wrong = |cause| WrongBoard { model: self.name, rules, cause };
        if self.board.is_some_and(|board| board != [rules.rows(), rules.cols()]) {
            return Err(wrong(format!(
                "it has a weight for each square of another size; use softmax-{}x{}",
                rules.rows(),
                rules.cols()
            )));
        }
        let feature = |parameter: &Parameter| -> Option<&'static Feature> {
            if let Effect::Feature(feature) = parameter.effect { Some(feature) } else { None }
        };
        self.all_parameters().filter_map(feature).try_for_each(|feature| feature.check(rules).map_err(wrong))
    }

    /// Derived models live as long as the process, so their few lists are leaked.
    pub(super) fn without(mut self, name: &str) -> Self {
        let free = self.parameters.iter().filter(|parameter| parameter.name != name);
        self.parameters = free.cloned().collect::<Vec<_>>().leak();
        let held = self.held.iter().filter(|(parameter, _)| parameter.name != name);
        self.held = held.cloned().collect::<Vec<_>>().leak();
        self
    }

    /// A free parameter of that name keeps its place.
    pub(super) fn with(self, parameter: Parameter) -> Self {
        let place = self.index_of(parameter.name).unwrap_or(self.parameters.len());
        let model = self.without(parameter.name);
        let mut parameters = model.parameters.to_vec();
        parameters.insert(place, parameter);
        Self { parameters: parameters.leak(), ..model }
    }

    pub(super) fn holding(self, parameter: Parameter, hold: Hold) -> Self {
        let model = self.without(parameter.name);
        Self { held: [model.held, &[(parameter, hold)]].concat().leak(), ..model }
    }
}
