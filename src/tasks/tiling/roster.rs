//! The agents of a run, by name.

use super::values::{GRID, Lookahead};
use super::{ALGORITHM_VERSION, agent::Agent, board::MAX_PIECES};
use anyhow::{Context, Result};
use data::weights::Weights;
use serde_json::{Value, json};
use stats::group_by;
use std::fmt;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum AgentName {
    Random,
    SquareCounting,
    Perimeter,
    /// With its depth.
    Learned(u8),
}

impl AgentName {
    pub fn parse(text: &str) -> Result<Self, String> {
        let learned = (1..=MAX_PIECES as u8).map(Self::Learned);
        let mut all = [Self::Random, Self::SquareCounting, Self::Perimeter].into_iter().chain(learned);
        all.find(|name| name.to_string().eq_ignore_ascii_case(text.trim())).ok_or_else(|| {
            format!("choose from random, square-counting, perimeter, network, and lookahead-2 to lookahead-{MAX_PIECES}")
        })
    }
}

impl fmt::Display for AgentName {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Random => out.write_str("random"),
            Self::SquareCounting => out.write_str("square-counting"),
            Self::Perimeter => out.write_str("perimeter"),
            Self::Learned(1) => out.write_str("network"),
            Self::Learned(depth) => write!(out, "lookahead-{depth}"),
        }
    }
}

pub struct Roster {
    /// If empty: both heuristics, and the network if there are weights.
    pub names: Vec<AgentName>,
    pub weights: Option<Weights>,
    /// See [`Lookahead::width`].
    pub width: usize,
}

impl Roster {
    /// Each once, with its name.
    pub(super) fn agents(&self) -> Result<Vec<(String, Agent<'_>)>> {
        self.weights.iter().try_for_each(|weights| weights.check_grid(GRID))?;
        let (mut names, network) =
            (self.names.clone(), self.weights.as_ref().map(|weights| &*weights.network));
        if names.is_empty() {
            names = vec![AgentName::SquareCounting, AgentName::Perimeter];
            names.extend(network.map(|_| AgentName::Learned(1)));
        }
        let agent = |(name, _): (AgentName, _)| {
            let agent = match name {
                AgentName::Random => Agent::Random,
                AgentName::SquareCounting => Agent::SquareCounting,
                AgentName::Perimeter => Agent::Perimeter,
                AgentName::Learned(depth) => {
                    let advice = || format!("the agent {name} needs --weights, from `planfit tiling train`");
                    Agent::Learned(Lookahead {
                        network: network.with_context(advice)?,
                        depth,
                        width: self.width,
                    })
                }
            };
            Ok((name.to_string(), agent))
        };
        group_by(names, |name| *name).into_iter().map(agent).collect()
    }

    /// What decides a result, other than the agent's name.
    pub(super) fn settings(&self) -> Value {
        let digest = self.weights.as_ref().map(|weights| data::weights_file::digest(&weights.network));
        json!({ "algorithm": ALGORITHM_VERSION, "weights": digest, "width": self.width })
    }
}
