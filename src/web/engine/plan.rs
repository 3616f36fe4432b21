//! A study, as its checked settings define it.

use crate::Board;
use anyhow::Result;
use game::Rules;
use model::{Model, Planner};
use serde::{Deserialize, Serialize};

#[derive(Default, Serialize, Deserialize)]
pub struct Plan {
    pub name: String,
    /// A hash of the design, which is the fields after `version`.
    pub design: String,
    /// A hash of the module.
    pub engine: String,
    /// Of planfit.
    pub version: String,
    pub rows: usize,
    pub cols: usize,
    pub k: usize,
    pub conditions: Vec<String>,
    /// By level, from the weakest. No level is empty.
    pub levels: Vec<Vec<Opponent>>,
    pub blocks: Vec<Block>,
    pub computer_ms: u64,
    pub bonus: Bonus,
}

impl Plan {
    pub fn rules(&self) -> Result<Rules> {
        Ok(Rules::new(self.rows, self.cols, self.k)?)
    }
}

/// In cents.
#[derive(Default, Serialize, Deserialize)]
pub struct Bonus {
    pub win: u32,
    pub draw: u32,
    pub puzzle: u32,
}

#[derive(Serialize, Deserialize)]
pub struct Opponent {
    pub id: String,
    pub model: String,
    pub values: Vec<f64>,
}

impl Opponent {
    pub(crate) fn planner(&self) -> Result<Planner> {
        Ok(Model::named(&self.model)?.planner(&self.values))
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    #[default]
    Instructions,
    Quiz,
    Games,
    Puzzles,
    Positions,
    Choices,
    Ratings,
}

/// The fields that its kind has no use for are empty.
#[derive(Default, Serialize, Deserialize)]
pub struct Block {
    pub name: String,
    pub kind: Kind,
    /// The conditions that get it; if empty, all do.
    pub only_in: Vec<String>,
    pub counterbalance: bool,
    pub practice: bool,
    /// They come before its trials.
    pub pages: Vec<Page>,
    pub questions: Vec<Question>,
    pub items: Vec<Item>,
    pub shuffle: bool,
    /// Each trial gets one of them.
    pub limits_ms: Vec<u64>,
    pub games: Option<usize>,
    pub duration_ms: Option<u64>,
    pub staircase: Staircase,
}

impl Block {
    /// `None` if only the time ends it.
    pub(crate) fn trials(&self) -> Option<usize> {
        if self.kind == Kind::Games { self.games } else { Some(self.questions.len() + self.items.len()) }
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Staircase {
    /// From 1. Without it, the level carries over from earlier games.
    pub start: Option<usize>,
    pub step: usize,
    pub wins_to_rise: usize,
}

#[derive(Serialize, Deserialize)]
pub struct Page {
    pub title: String,
    pub text: String,
    pub board: Option<Board>,
}

#[derive(Serialize, Deserialize)]
pub struct Question {
    pub text: String,
    pub board: Option<Board>,
    pub answers: Vec<String>,
    /// From 1.
    pub right: usize,
    pub hint: String,
}

#[derive(Serialize, Deserialize)]
pub struct Item {
    pub id: String,
    pub board: Board,
    pub options: Option<[String; 2]>,
}
