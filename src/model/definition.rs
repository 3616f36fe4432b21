//! What a model is, and how one is derived from another.

use super::feature::Feature;
use super::parameter::{Parameter, Stage};
use super::{Name, Planner};
use anyhow::{Result, anyhow};
use game::Rules;
use std::sync::Arc;

/// A choice of parameters. What none of them sets stays as `base` leaves [`Planner::BARE`].
#[derive(Clone, Debug)]
pub struct Model {
    pub name: String,
    pub group: Group,
    pub summary: String,
    /// The paper, or the path of a model file.
    pub source: String,
    /// Those that a fit or a parameter file gives.
    pub parameters: Vec<Parameter>,
    pub held: Vec<(Parameter, Hold)>,
    /// Those of a model file.
    pub(super) features: Vec<Arc<Feature>>,
    pub(super) base: fn(&mut Planner),
    /// The rows and columns, if no other board will do.
    pub(super) board: Option<[usize; 2]>,
    /// Then trained weights stand in for parameters, and [`Self::planner`] gives only chance.
    pub is_network: bool,
    /// The text of a model file.
    pub text: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    Main,
    Lesions,
    Modifications,
    Extensions,
    Earlier,
    /// Those that came after the five papers.
    Later,
    /// From a model file.
    Own,
}

impl Group {
    pub(super) const PAPER: [Self; 4] = [Self::Main, Self::Lesions, Self::Modifications, Self::Extensions];

    pub fn name(self) -> &'static str {
        match self {
            Self::Main => "main",
            Self::Lesions => "lesions",
            Self::Modifications => "modifications",
            Self::Extensions => "extensions",
            Self::Earlier => "earlier",
            Self::Later => "later",
            Self::Own => "own",
        }
    }
}

/// How a parameter that is not free gets its value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hold {
    /// The same in every fit.
    Fixed(f64),
    /// A multiple of a free parameter.
    Tied { factor: f64, to: Name },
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
                let value = factor * values[self.index_of(&to).expect("a tie names a free parameter")];
                // A fit looks a little beyond its bounds.
                (parameter, value.clamp(*parameter.valid.start(), *parameter.valid.end()))
            }
        });
        let all = self.parameters.iter().zip(values.iter().copied()).chain(held);
        let mut planner = Planner::BARE;
        (self.base)(&mut planner);
        for stage in Stage::ALL {
            for (parameter, value) in all.clone().filter(|(parameter, _)| parameter.stage == stage) {
                parameter.effect.apply(&mut planner, value, &self.features);
            }
        }
        planner
    }

    /// The values, each on the scale on which it is fitted.
    pub fn coordinates(&self, values: &[f64]) -> Vec<f64> {
        self.parameters.iter().zip(values).map(|(own, &value)| own.scale.coordinate(value)).collect()
    }

    pub fn values(&self, coordinates: &[f64]) -> Vec<f64> {
        self.parameters
            .iter()
            .zip(coordinates)
            .map(|(own, &coordinate)| own.scale.value(coordinate))
            .collect()
    }

    pub fn typical_values(&self) -> Vec<f64> {
        self.parameters.iter().map(|parameter| parameter.prior_median).collect()
    }

    /// Values at which no two parameters are equal, and none is neutral.
    fn telling_values(&self) -> Vec<f64> {
        let each = (1..).zip(&self.parameters);
        each.map(|(at, own)| own.scale.value(own.scale.coordinate(own.prior_median) + 0.013 * f64::from(at)))
            .collect()
    }

    /// Whether it treats all mirror images of a position alike.
    pub fn is_symmetric(&self, rules: Rules) -> bool {
        self.planner(&self.telling_values()).is_symmetric(rules)
    }

    /// The `values` of the `other` model, as those of this one. What that neither fits nor fixes is typical.
    pub fn values_of(&self, other: &Self, values: &[f64]) -> Vec<f64> {
        let value = |own: &Parameter| match other.held.iter().find(|(held, _)| held.name == own.name) {
            Some((_, Hold::Fixed(value))) => *value,
            _ => other.index_of(&own.name).map_or(own.prior_median, |at| values[at]),
        };
        self.parameters.iter().map(value).collect()
    }

    /// Whether it plays as the `wider` model does, where some of that one's parameters are fixed.
    pub fn is_within(&self, wider: &Self) -> bool {
        let values = self.telling_values();
        self.planner(&values) == wider.planner(&wider.values_of(self, &values))
    }

    /// False for a model that gives its probabilities outright.
    pub fn searches(&self) -> bool {
        self.planner(&self.typical_values()).searches()
    }

    /// Whether it is `horizon`, or derived from it.
    pub fn has_horizon(&self) -> bool {
        self.planner(&self.typical_values()).horizon().is_some()
    }

    /// Whether its moves depend on the last moves, and not on the board alone.
    pub fn reads_history(&self) -> bool {
        let mut features = self.all_parameters().filter_map(|own| own.effect.feature(&self.features));
        self.has_horizon() || features.any(|feature| feature.reads_history())
    }

    /// Free and held.
    pub(super) fn all_parameters(&self) -> impl Iterator<Item = &Parameter> {
        self.parameters.iter().chain(self.held.iter().map(|(parameter, _)| parameter))
    }

    pub fn check_board(&self, rules: Rules) -> Result<()> {
        let (name, rows, cols) = (&self.name, rules.rows(), rules.cols());
        let wrong = |cause| anyhow!("model {name} cannot play on a board of {rows} by {cols}: {cause}");
        if self.board.is_some_and(|board| board != [rows, cols]) {
            let advice = format!("use softmax-{rows}x{cols}");
            return Err(wrong(format!("it has a weight for each square of another size; {advice}")));
        }
        let mut features = self.all_parameters().filter_map(|known| known.effect.feature(&self.features));
        features.try_for_each(|feature| feature.check(rules).map_err(wrong))
    }

    pub(super) fn without(mut self, name: Name) -> Self {
        self.parameters.retain(|parameter| parameter.name != name);
        self.held.retain(|(parameter, _)| parameter.name != name);
        self
    }

    /// A free parameter of that name keeps its place.
    pub(super) fn with(self, parameter: Parameter) -> Self {
        let place = self.index_of(&parameter.name).unwrap_or(self.parameters.len());
        let mut model = self.without(parameter.name);
        model.parameters.insert(place, parameter);
        model
    }

    /// The new one comes last.
    pub(super) fn replacing(self, old: Parameter, new: Parameter) -> Self {
        self.without(old.name).with(new)
    }

    pub(super) fn with_all(self, parameters: impl IntoIterator<Item = Parameter>) -> Self {
        parameters.into_iter().fold(self, Self::with)
    }

    pub(super) fn holding(self, parameter: Parameter, hold: Hold) -> Self {
        let mut model = self.without(parameter.name);
        model.held.push((parameter, hold));
        model
    }
}
