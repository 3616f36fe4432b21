//! The list of models.

use super::Planner;
use super::parameter::*;

/// A choice of parameters. What none of them sets stays as in [`Planner::BARE`].
#[derive(Debug)]
pub struct Model {
    pub name: &'static str,
    pub parameters: &'static [Parameter],
}

impl Model {
    pub const MAIN: &Self = &Self {
        name: "main",
        parameters: &[
            PRUNE_THRESHOLD,
            STOP_PROB,
            DROP_RATE,
            LAPSE_RATE,
            PASSIVE_SCALE,
            W_CENTER,
            W_2CONN,
            W_2UNCONN,
            W_3,
            W_4,
        ],
    };

    const NO_TREE: &Self = &Self {
        name: "no-tree",
        parameters: &[DROP_RATE, LAPSE_RATE, PASSIVE_SCALE, W_CENTER, W_2CONN, W_2UNCONN, W_3, W_4],
    };

    pub const ALL: &[&Self] = &[Self::MAIN, Self::NO_TREE];

    pub fn named(name: &str) -> Result<&'static Self, UnknownModel> {
        let found = Self::ALL.iter().find(|model| model.name.eq_ignore_ascii_case(name));
        found.copied().ok_or_else(|| UnknownModel(name.to_owned()))
    }

    pub fn index_of(&self, parameter: &str) -> Option<usize> {
        self.parameters.iter().position(|known| known.name == parameter)
    }

    /// `values` are in the order of [`Self::parameters`].
    pub fn planner(&self, values: &[f64]) -> Planner {
        assert_eq!(values.len(), self.parameters.len());
        let mut planner = Planner::BARE;
        for (parameter, &value) in self.parameters.iter().zip(values) {
            (parameter.apply)(&mut planner, value);
        }
        planner
    }
}

#[derive(Debug, thiserror::Error)]
#[error("there is no model {0:?}; the models are {names}", names = Model::ALL.iter().map(|model| model.name).collect::<Vec<_>>().join(", "))]
pub struct UnknownModel(String);
