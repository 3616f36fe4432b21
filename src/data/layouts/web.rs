//! What the lab's web tasks share: JSON, and games against a computer of some level.

use crate::cell::trim;
use crate::error::DataError;
use crate::intake::Intake;
use crate::log::ColumnId;
use crate::sheet::Sheet;
use serde_json::Value;
use std::borrow::Cow;

/// Whether the text opens with these marks, whatever space stands between them.
pub fn opens_with(sheet: &Sheet, marks: &str) -> bool {
    trim(sheet.text()).chars().filter(|mark| !mark.is_whitespace()).take(marks.len()).eq(marks.chars())
}

pub fn parse(sheet: &Sheet) -> Result<Value, DataError> {
    /// Parsed JSON is so much larger than its text.
    const GROWTH: usize = 16;
    sheet.require_memory(GROWTH * sheet.text().len() / sheet.row_count.max(1))?;
    serde_json::from_str(trim(sheet.text()))
        .map_err(|error| sheet.error(format!("it is not valid JSON: {error}")))
}

/// A value that the experiment writes now as a number, now as a string.
pub fn text(value: &Value) -> Cow<'_, str> {
    match value {
        Value::Null => "".into(),
        Value::String(text) => text.trim().into(),
        other => other.to_string().into(),
    }
}

/// For the participant, in the words that `elo` reads.
pub fn result(stated: &Value) -> &'static str {
    match text(stated).to_lowercase().replace(['-', '_'], " ").as_str() {
        "win" | "user win" => "win",
        "draw" | "tie" => "draw",
        "loss" | "lose" | "opponent win" => "loss",
        late if late.contains("time") => "loss",
        _ => "unfinished",
    }
}

pub struct GameColumns {
    game: ColumnId,
    opponent: ColumnId,
    level: ColumnId,
    pub result: ColumnId,
}

impl GameColumns {
    pub fn new(intake: &mut Intake) -> Self {
        let [game, opponent, level, result] =
            ["game", "opponent", "level", "result"].map(|name| intake.column(name));
        Self { game, opponent, level, result }
    }

    /// Each level is one opponent, whose id no participant's number can equal.
    pub fn labels(
        &self,
        game: Option<u64>,
        level: &str,
        result: &'static str,
    ) -> Vec<(ColumnId, Cow<'static, str>)> {
        let mut labels = Vec::from_iter(game.map(|game| (self.game, game.to_string().into())));
        if !level.is_empty() {
            labels.push((self.opponent, format!("level-{level}").into()));
            labels.extend([(self.level, level.to_owned().into()), (self.result, result.into())]);
        }
        labels
    }
}
