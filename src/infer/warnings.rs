//! Reasons not to trust a fit.

use model::Parameter;
use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Warning {
    NoBetterThanChance,
    TooFewMoves,
    TooFewMovesForNetwork,
    NotConverged,
    RestartsDisagree,
    ChainsDisagree,
    ModeInDoubt,
    EmulatorIsOff,
    OutsideTraining,
    /// The names of the parameters.
    PiledAtBound(Vec<String>),
    AtBound(Vec<String>),
    NotConstrained(Vec<String>),
}

impl Warning {
    /// Fewer moves than this for each free parameter are too few.
    pub const MOVES_A_PARAMETER: usize = 5;
    /// A parameter is not constrained if the data leave more than this share of the weak prior's width.
    pub const UNCONSTRAINED_WIDTH: f64 = 0.75;

    pub fn title(&self) -> &'static str {
        match self {
            Self::NoBetterThanChance => "no better than chance",
            Self::TooFewMoves => "too few moves",
            Self::TooFewMovesForNetwork => "too few moves for a network",
            Self::NotConverged => "not converged",
            Self::RestartsDisagree => "restarts disagree",
            Self::ChainsDisagree => "chains disagree",
            Self::ModeInDoubt => "deep or shallow is in doubt",
            Self::EmulatorIsOff => "the emulator disagrees with real searches",
            Self::OutsideTraining => "outside the emulator's training",
            Self::PiledAtBound(_) => "piles up at a bound",
            Self::AtBound(_) => "at a bound",
            Self::NotConstrained(_) => "not constrained by the data",
        }
    }

    pub fn concerns(&self, parameter: &str) -> bool {
        matches!(self, Self::PiledAtBound(names) | Self::AtBound(names) | Self::NotConstrained(names) if names.iter().any(|name| name == parameter))
    }

    /// The cell `warnings` of a fit.
    pub fn joined(warnings: &[Self]) -> String {
        warnings.iter().map(ToString::to_string).collect::<Vec<_>>().join("; ")
    }

    /// The warnings of such a cell that this planfit knows.
    pub fn parse(cell: &str) -> Vec<Self> {
        let parse = |text: &str| {
            let (title, names) = text.split_once(": ").unwrap_or((text, ""));
            let names: Vec<String> = names.split_whitespace().map(String::from).collect();
            let whole = [
                Self::NoBetterThanChance,
                Self::TooFewMoves,
                Self::TooFewMovesForNetwork,
                Self::NotConverged,
            ];
            let sampled = [
                Self::ChainsDisagree,
                Self::ModeInDoubt,
                Self::EmulatorIsOff,
                Self::OutsideTraining,
                Self::PiledAtBound(names.clone()),
            ];
            let rest = [Self::RestartsDisagree, Self::AtBound(names.clone()), Self::NotConstrained(names)];
            whole.into_iter().chain(sampled).chain(rest).find(|warning| warning.title() == title)
        };
        cell.split("; ").filter_map(parse).collect()
    }

    /// Whether the fit has not settled how far the search goes.
    pub fn leaves_depth_open(&self) -> bool {
        match self {
            Self::NotConstrained(_) => Parameter::SEARCH_LIMITS.iter().any(|name| self.concerns(name)),
            other => *other == Self::RestartsDisagree,
        }
    }

    /// Follows a value in a table. Warnings about a whole fit have none.
    pub fn mark(&self) -> &'static str {
        match self {
            Self::PiledAtBound(_) | Self::AtBound(_) => "!",
            Self::NotConstrained(_) => "?",
            _ => "",
        }
    }

    /// What it means, and what to do.
    pub fn advice(&self) -> &'static str {
        match self {
            Self::NoBetterThanChance => {
                "the parameters mean nothing; check that the moves were read the right way up, or leave this person out"
            }
            Self::TooFewMoves => {
                "the fit is mostly prior or noise; give it more moves, or pool several units with --prior population or a coarser --by"
            }
            Self::TooFewMovesForNetwork => {
                "it learns little from under 1,000 moves; give it all your participants"
            }
            Self::NotConverged => {
                "the likelihood was still rising when the work ran out; raise --effort, with a new --out"
            }
            Self::RestartsDisagree => {
                "two starts ended far apart; go by the intervals, above all for stop_prob and planning depth"
            }
            Self::ChainsDisagree => {
                "the draws are too few to trust, and another --seed may give others; raise --effort, with a new --out"
            }
            Self::ModeInDoubt => {
                "real searches could not decide it, so another --seed may move planning depth within its interval; raise --effort, with a new --out"
            }
            Self::EmulatorIsOff | Self::OutsideTraining => {
                "the posterior may be wrong; see whether --optimizer scoring, with a new --out, gives a better nll, and do not rest a conclusion on this fit"
            }
            Self::PiledAtBound(_) => {
                "the true value may lie beyond it; report it as a limit, or fit again with a wider --bound and a new --out"
            }
            Self::AtBound(_) => "the best value may lie beyond the bound; report it as a limit",
            Self::NotConstrained(_) => {
                "these values come largely from the prior or the start; do not compare them between people"
            }
        }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::PiledAtBound(names) | Self::AtBound(names) | Self::NotConstrained(names) => {
                write!(out, "{}: {}", self.title(), names.join(" "))
            }
            _ => out.write_str(self.title()),
        }
    }
}
