//! Reads what each trial asked for: a free move, a choice between two, or a rating.

use anyhow::{Context, Result, bail, ensure};
use data::{ColumnId, DataError, Trial, TrialLog};
use game::{GameValue, Player, Square, SquareSet};

#[derive(Clone, Copy, Debug, Default)]
pub struct Task {
    pub options: Option<[Square; 2]>,
    /// The move played, or the option chosen.
    pub response: Option<Square>,
    /// From 1 to 7.
    pub rating: Option<f64>,
    /// Of each option, for the player who takes it.
    pub option_values: [Option<GameValue>; 2],
    /// Of a rated position, for the mover.
    pub value: Option<GameValue>,
    /// Of a free move's position, and of the move itself.
    pub move_values: [Option<GameValue>; 2],
}

impl Task {
    /// Of the two options with the better first, of a rated position, or of a position and its move.
    pub fn values(&self) -> Option<Vec<GameValue>> {
        let [first, second] = self.option_values;
        match (self.options, self.rating) {
            (Some(_), _) => Some(vec![first?.max(second?), first?.min(second?)]),
            (None, Some(_)) => Some(vec![self.value?]),
            (None, None) => self.move_values.into_iter().collect(),
        }
    }

    pub fn offered(&self) -> Option<SquareSet> {
        self.options.map(SquareSet::from_iter)
    }
}

data::choice! {
    /// Whose win a log's game-theoretic values mean.
    pub enum Side { Mover = "mover", X = "x", }
}

/// A column that the log may lack.
#[derive(Clone, Copy)]
struct Column<'a> {
    log: &'a TrialLog,
    name: &'static str,
    id: Option<ColumnId>,
}

impl<'a> Column<'a> {
    fn text(self, trial: &Trial) -> Option<&'a str> {
        let text = self.log.label(trial, self.id?);
        (!data::is_missing(text)).then_some(text)
    }

    fn rating(self, trial: &Trial) -> Result<Option<f64>> {
        let Some(text) = self.text(trial) else { return Ok(None) };
        let rating = text.parse().ok().filter(|rating| (1.0..=7.0).contains(rating));
        rating.map(Some).with_context(|| format!("rating is {text:?}; it must be from 1 (loss) to 7 (win)"))
    }

    /// Whether this cell is a signed number whose meaning depends on the [`Side`].
    fn is_ambiguous(self, trial: &Trial) -> bool {
        trial.position.mover() == Player::O && matches!(self.text(trial), Some("1" | "+1" | "-1"))
    }

    /// For the mover.
    fn value(self, trial: &Trial, side: Option<Side>) -> Result<Option<GameValue>> {
        let value = match self.text(trial).map(str::to_ascii_lowercase).as_deref() {
            None | Some("unknown") => None,
            Some("win" | "1" | "+1") => Some(GameValue::Win),
            Some("draw" | "0" | "-0") => Some(GameValue::Draw),
            Some("loss" | "-1") => Some(GameValue::Loss),
            Some(text) => bail!("{} is {text:?}; write win, draw or loss, or 1, 0 or -1", self.name),
        };
        let is_opponents = side == Some(Side::X) && trial.position.mover() == Player::O;
        Ok(value.map(|value| if is_opponents { value.for_opponent() } else { value }))
    }
}

/// A task for each trial, in the log's order.
pub fn read_tasks(log: &TrialLog, side: Option<Side>, warn: impl Fn(&str)) -> Result<Vec<Task>, DataError> {
    let names = ["option_1", "rating", "value", "value_1", "value_2"];
    let [option_1, mut rating, mut value, mut value_1, mut value_2] =
        names.map(|name| Column { log, name, id: log.column(name) });
    // Logs of games may carry each player's Elo rating under this name.
    if rating.id.is_some() && !log.trials().iter().any(|trial| matches!(rating.rating(trial), Ok(Some(_)))) {
        warn("the column `rating` holds no number from 1 to 7, so it is not compared with the model's");
        rating.id = None;
    }
    for (task, values) in [(rating, vec![&mut value]), (option_1, vec![&mut value_1, &mut value_2])] {
        let is_ambiguous =
            |trial| task.text(trial).is_some() && values.iter().any(|own| own.is_ambiguous(trial));
        if side.is_none() && log.trials().iter().any(is_ambiguous) {
            warn(
                "the oracle is not scored, since a value of 1 could be a win for the mover or for x; say which \
                 with --values-for (van Opheusden et al. give them for x), or use --solve",
            );
            values.into_iter().for_each(|column| column.id = None);
        }
    }
    let as_solved = ["value", "move_value"].map(|name| log.column(name));
    let read = |trial: &Trial| -> Result<Task> {
        let mut task = Task { response: trial.played, rating: rating.rating(trial)?, ..Task::default() };
        task.move_values = as_solved.map(|column| log.label(trial, column?).to_lowercase().parse().ok());
        if task.rating.is_some() {
            task.value = value.value(trial, side)?;
        }
        let (Some(options), response) = log.choice(trial)? else { return Ok(task) };
        ensure!(task.rating.is_none(), "this trial has both options and a rating; give each its own line");
        let option_values = [value_1.value(trial, side)?, value_2.value(trial, side)?];
        Ok(Task { options: Some(options), response, option_values, ..task })
    };
    let located = |trial| read(trial).map_err(|error| DataError::at(log.origin(trial), format!("{error:#}")));
    log.trials().iter().map(located).collect()
}
