//! The agents of a run, by name.

use super::values::{GRID, Lookahead};
use super::{ALGORITHM_VERSION, agent::Agent, board::MAX_PIECES};
use anyhow::{Context, Result};
use data::weights::Weights;
use serde_json::{Value, json};
use stats::group_by;

const HEURISTICS: [(&str, Agent); 3] =
    [("random", Agent::Random), ("square-counting", Agent::SquareCounting), ("perimeter", Agent::Perimeter)];

/// The names of the agents that use the network, and their depths.
fn learned() -> impl Iterator<Item = (String, u8)> {
    let deeper = (2..=MAX_PIECES as u8).map(|depth| (format!("lookahead-{depth}"), depth));
    [("network".into(), 1)].into_iter().chain(deeper)
}

/// An agent's name as the tables spell it.
pub fn known_name(text: &str) -> Result<String, String> {
    let mut all = HEURISTICS.iter().map(|(name, _)| name.to_string()).chain(learned().map(|(name, _)| name));
    all.find(|name| name.eq_ignore_ascii_case(text.trim())).ok_or_else(|| {
        format!("choose from random, square-counting, perimeter, network, and lookahead-2 to lookahead-{MAX_PIECES}")
    })
}

pub struct Roster {
    /// From [`known_name`]. If empty: both heuristics, and the network if there are weights.
    pub names: Vec<String>,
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
            names = vec!["square-counting".into(), "perimeter".into()];
            names.extend(network.map(|_| "network".into()));
        }
        let agent = |(name, _): (String, _)| {
            if let Some(&(_, agent)) = HEURISTICS.iter().find(|(own, _)| *own == name) {
                return Ok((name, agent));
            }
            let (_, depth) = learned().find(|(own, _)| *own == name).expect("the name is known");
            let advice = || format!("the agent {name} needs --weights, from `planfit tiling train`");
            let network = network.with_context(advice)?;
            Ok((name, Agent::Learned(Lookahead { network, depth, width: self.width })))
        };
        group_by(names, String::clone).into_iter().map(agent).collect()
    }

    /// What decides a result, other than the agent's name.
    pub(super) fn settings(&self) -> Value {
        let digest = self.weights.as_ref().map(|weights| data::weights_file::digest(&weights.network));
        json!({ "algorithm": ALGORITHM_VERSION, "weights": digest, "width": self.width })
    }
}
