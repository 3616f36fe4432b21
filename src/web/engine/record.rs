//! The lines that a run saves. Each says whose it is and where it stands, so none depends on another file.

use crate::state::Outcome;
use crate::{Board, Kind};
use serde::Serialize;
use std::collections::BTreeMap;

pub const FORMAT: u32 = 1;

#[derive(Serialize)]
pub struct Record<'a> {
    /// The format.
    pub planfit: u32,
    pub run: &'a str,
    pub seq: u32,
    pub participant: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub session: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub condition: Option<&'a str>,
    pub at_ms: u64,
    #[serde(flatten)]
    pub event: Event,
    #[serde(flatten)]
    pub place: Option<Place<'a>>,
}

#[derive(Serialize)]
pub struct Place<'a> {
    pub block: &'a str,
    pub kind: Kind,
    pub block_number: usize,
    pub practice: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trial: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub position: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub opponent: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub level: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub limit_ms: Option<u64>,
}

/// What the person faced, and for how long.
#[derive(Serialize)]
pub struct Turn {
    #[serde(flatten)]
    pub board: Board,
    pub k: usize,
    pub onset_ms: u64,
    pub rt_ms: u64,
    pub away_ms: u64,
    pub reloads: u32,
}

#[derive(Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Event {
    Start {
        study: String,
        design: String,
        engine: String,
        version: String,
        date: Option<String>,
        recruitment: BTreeMap<String, String>,
        simulated: bool,
        order: Vec<String>,
    },
    Next,
    Back,
    Quiz {
        answer: usize,
        correct: bool,
    },
    Move {
        r#move: String,
        #[serde(flatten)]
        turn: Turn,
    },
    Choice {
        choice: String,
        options: [String; 2],
        #[serde(flatten)]
        turn: Turn,
    },
    Rating {
        rating: usize,
        #[serde(flatten)]
        turn: Turn,
    },
    Timeout(Turn),
    /// The computer's move.
    Reply {
        reply: String,
        seed: String,
    },
    Result {
        result: Outcome,
        bonus_cents: u32,
    },
    Away {
        away_ms: u64,
    },
    Reload,
    End,
}
