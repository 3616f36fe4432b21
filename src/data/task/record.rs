//! One line of a run.

use crate::cell::is_missing_id;
use crate::error::quoted;
use serde::Deserialize;
use serde_json::Value;
use std::collections::BTreeMap;

const FORMAT: u64 = 1;

/// Its `event` decides which of the optional fields it has.
#[derive(Deserialize, PartialEq)]
pub struct Record {
    pub run: String,
    pub seq: u32,
    pub participant: String,
    pub session: Option<String>,
    pub condition: Option<String>,
    pub at_ms: u64,
    pub event: String,

    pub design: Option<String>,
    pub date: Option<String>,
    #[serde(default)]
    pub simulated: bool,
    #[serde(default)]
    pub recruitment: BTreeMap<String, String>,

    pub block: Option<String>,
    pub kind: Option<String>,
    pub block_number: Option<u32>,
    #[serde(default)]
    pub practice: bool,
    pub trial: Option<u32>,
    pub position: Option<String>,
    pub opponent: Option<String>,
    pub level: Option<u32>,
    pub limit_ms: Option<u32>,

    pub board: Option<String>,
    pub k: Option<usize>,
    pub to_move: Option<String>,
    pub last_x: Option<String>,
    pub last_o: Option<String>,
    pub r#move: Option<String>,
    pub options: Option<[String; 2]>,
    pub choice: Option<String>,
    pub rating: Option<u8>,
    pub rt_ms: Option<u64>,
    pub away_ms: Option<u64>,
    pub reloads: Option<u32>,

    pub correct: Option<bool>,
    pub result: Option<String>,
    pub bonus_cents: Option<u32>,
}

impl Record {
    pub fn of(value: &Value) -> Result<Self, String> {
        match value["planfit"].as_u64() {
            Some(FORMAT) => {}
            Some(later @ 2..) => {
                return Err(format!("the record has format {later}; upgrade planfit to read it"));
            }
            _ => return Err("it is no record of the browser task".into()),
        }
        let record = Self::deserialize(value).map_err(|error| format!("the record is damaged: {error}"))?;
        if is_missing_id(&record.participant) || record.participant.contains(char::is_control) {
            return Err(format!("the participant is {}, which is no id", quoted(&record.participant)));
        }
        Ok(record)
    }

    /// Whether the person made a move, a choice or a rating.
    pub fn is_answer(&self) -> bool {
        ["move", "choice", "rating"].contains(&&*self.event)
    }
}
