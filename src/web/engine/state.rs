//! Where a participant stands. It is all that a reloaded page needs to go on.

use crate::Board;
use crate::assignment::Assignment;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Serialize, Deserialize)]
pub struct Who {
    /// Random, and new for each start. Every draw of the run derives from it.
    pub run: String,
    pub participant: String,
    pub session: Option<String>,
    /// The start, in UTC.
    pub date: Option<String>,
    /// What the recruiting service added to the address.
    pub recruitment: BTreeMap<String, String>,
    pub simulated: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Win,
    Draw,
    Loss,
    Solved,
    Failed,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "stage", rename_all = "snake_case")]
pub enum Stage {
    Page {
        page: usize,
    },
    Question {
        /// The latest wrong answer, from 1.
        wrong: Option<usize>,
    },
    /// Announces a time limit.
    Ready,
    Turn,
    /// The computer's turn.
    Reply,
    /// A game or a puzzle is over.
    Over {
        outcome: Outcome,
        timed_out: bool,
    },
    /// The answer to a single position stays in view for a moment.
    Answered {
        rating: Option<usize>,
        timed_out: bool,
    },
    End,
}

/// A game, a puzzle or a single position.
#[derive(Serialize, Deserialize)]
pub struct Trial {
    pub board: Board,
    pub plays_x: bool,
    pub limit_ms: Option<u64>,
    /// Among the block's items.
    pub item: Option<usize>,
    /// Its level from 1, and its place in that level.
    pub opponent: Option<(usize, usize)>,
}

#[derive(Serialize, Deserialize)]
pub struct State {
    pub(crate) who: Who,
    pub(crate) assignment: Assignment,
    /// That of the next record.
    pub(crate) seq: u32,
    /// It grows whenever the screen changes.
    pub(crate) screens: u32,
    /// The run's clock at the latest action.
    pub(crate) at_ms: u64,
    /// A place in the assignment's order.
    pub(crate) place: usize,
    pub(crate) stage: Stage,
    /// The block's finished trials or questions.
    pub(crate) done: usize,
    /// When its first trial began.
    pub(crate) begun_ms: u64,
    pub(crate) trial: Option<Trial>,
    /// Within the block, the opponents' level.
    pub(crate) level: usize,
    /// Where the last games that counted left it.
    pub(crate) reached_level: Option<usize>,
    pub(crate) wins_in_a_row: usize,
    pub(crate) games: usize,
    pub(crate) bonus_cents: u32,
    /// On this screen.
    pub(crate) reloads: u32,
    pub(crate) away_ms: u64,
}

impl State {
    pub fn condition(&self) -> Option<&str> {
        self.assignment.condition.as_deref()
    }
}
