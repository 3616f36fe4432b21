//! The arguments that the tiling commands share.

use crate::common::{Common, number_in};
use crate::input::PeopleArgs;
use crate::networks::read_network;
use anyhow::{Context, Result};
use data::Origin;
use data::text::counted;
use nn::Network;
use serde_json::{Value, json};
use stats::group_by;
use std::fmt;
use std::path::PathBuf;
use tasks::tiling::agent::Agent;
use tasks::tiling::board::{DEFAULT_STOP_PROB, Generator, MAX_PIECES};
use tasks::tiling::log::{Attempt, read_attempts};
use tasks::tiling::puzzles::{Entry, read_puzzles};
use tasks::tiling::values::{DESIGN, GRID, Lookahead};

#[derive(clap::Args)]
pub struct GeneratorArg {
    /// The chance that the random walk which draws a piece ends after each square; the paper gives none
    #[arg(long, value_name = "P", default_value_t = DEFAULT_STOP_PROB, value_parser = number_in(0.0..=0.2))]
    stop_prob: f64,
}

impl GeneratorArg {
    pub fn generator(&self) -> Generator {
        Generator { stop_prob: self.stop_prob }
    }
}

#[derive(clap::Args)]
pub struct PuzzlesArg {
    /// The puzzles: puzzle, board, pieces, and optionally type; `planfit tiling generate` writes such a file
    #[arg(long, value_name = "FILE")]
    puzzles: PathBuf,
}

impl PuzzlesArg {
    pub fn read(&self) -> Result<Vec<Entry>> {
        let path = if self.puzzles.is_dir() { &self.puzzles.join("puzzles.csv") } else { &self.puzzles };
        Ok(read_puzzles(path)?)
    }
}

#[derive(clap::Args)]
pub struct LogArgs {
    /// A row for each placement: participant, puzzle, piece (its number), square (under the leftmost `x` of
    /// its top row), and optionally attempt and step
    #[arg(value_name = "LOG")]
    log: PathBuf,
    #[command(flatten)]
    puzzles: PuzzlesArg,
    #[command(flatten)]
    people: PeopleArgs,
}

impl LogArgs {
    /// There is at least one attempt.
    pub fn read(&self, common: &Common) -> Result<(Vec<Entry>, Vec<Attempt>)> {
        let entries = self.puzzles.read()?;
        let mut attempts = read_attempts(&self.log, &entries)?;
        let known: Vec<&str> = group_by(&attempts, |attempt| attempt.participant.as_str())
            .into_iter()
            .map(|(id, _)| id)
            .collect();
        common.note(format_args!(
            "Read {} of {} from {}",
            counted(attempts.len(), "attempt"),
            counted(known.len(), "participant"),
            Origin::file(&self.log)
        ));
        let chosen = self.people.choose(&known)?;
        attempts.retain(|attempt| chosen.contains(&attempt.participant));
        Ok((entries, attempts))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum AgentName {
    Random,
    SquareCounting,
    Perimeter,
    /// With its depth.
    Learned(u8),
}

impl AgentName {
    fn parse(text: &str) -> Result<Self, String> {
        let mut all = [Self::Random, Self::SquareCounting, Self::Perimeter]
            .into_iter()
            .chain((1..=MAX_PIECES as u8).map(Self::Learned));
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

#[derive(clap::Args)]
#[command(next_help_heading = "Agents")]
pub struct AgentArgs {
    /// Any of random, square-counting, perimeter, network, and lookahead-N, which plans N placements with the
    /// network's values [default: square-counting, perimeter and, with --weights, network]
    #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = AgentName::parse)]
    agent: Vec<AgentName>,
    /// The folder of `planfit tiling train`, or its weights file
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
    /// How many of the best-looking placements a look-ahead follows at each step
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = clap::value_parser!(u16).range(1..=1000))]
    width: u16,
}

impl AgentArgs {
    pub fn network(&self) -> Result<Option<Network>> {
        self.weights.as_ref().map(|path| read_network(&DESIGN, path, Some(GRID))).transpose()
    }

    /// Each once, with its name.
    pub fn agents<'a>(&self, network: Option<&'a Network>) -> Result<Vec<(String, Agent<'a>)>> {
        let mut names = self.agent.clone();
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
                    let network = network.with_context(|| {
                        format!("the agent {name} needs --weights, from `planfit tiling train`")
                    })?;
                    Agent::Learned(Lookahead { network, depth, width: self.width.into() })
                }
            };
            Ok((name.to_string(), agent))
        };
        group_by(names, |name| *name).into_iter().map(agent).collect()
    }

    /// What decides a result, other than the agent's name.
    pub fn settings(&self, network: Option<&Network>) -> Value {
        json!({ "algorithm": tasks::tiling::ALGORITHM_VERSION, "weights": network.map(Network::digest), "width": self.width })
    }
}
