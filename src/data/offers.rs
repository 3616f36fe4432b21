//! Trials that offer a choice between two moves.

use crate::cell::is_missing;
use crate::error::{DataError, OnInvalid};
use crate::log::{Trial, TrialLog};
use crate::options::Need;
use anyhow::{Context, Result, bail, ensure};
use game::Square;

impl TrialLog {
    /// From the columns `option_1`, `option_2` and `choice`. Where moves are needed, the choice is the move.
    pub(super) fn read_options(&mut self, need: Need, on_invalid: OnInvalid) -> Result<(), DataError> {
        let has_options = ["option_1", "option_2"].iter().any(|name| self.column(name).is_some());
        self.revise(on_invalid, |log, trial| {
            let read = if has_options { log.choice(trial) } else { Ok((None, trial.played)) };
            let (options, chosen) = read.map_err(|error| format!("{error:#}"))?;
            if need == Need::Moves && chosen.is_none() {
                return Err("the move or the choice is missing; fill it in, or remove the row".into());
            }
            Ok(Trial { options, played: if need == Need::Moves { chosen } else { trial.played }, ..*trial })
        })
    }

    /// The trial's options if it has any, and the square that was chosen or played.
    pub fn choice(&self, trial: &Trial) -> Result<(Option<[Square; 2]>, Option<Square>)> {
        let text = |name| Some(self.label(trial, self.column(name)?)).filter(|text| !is_missing(text));
        let square = |name: &'static str| {
            let read = |text| {
                let square = trial.position.rules().parse_square(text)?;
                trial.position.check_move(square).map(|()| square)
            };
            text(name).map(read).transpose().context(name)
        };
        let options = match (square("option_1")?, square("option_2")?) {
            (None, None) => return Ok((None, trial.played)),
            (Some(first), Some(second)) if first != second => [first, second],
            _ => bail!("option_1 and option_2 must be two different squares, or both be blank"),
        };
        let chosen = match text("choice") {
            Some("1") => Some(options[0]),
            Some("2") => Some(options[1]),
            _ => square("choice")?,
        };
        ensure!(chosen.zip(trial.played).is_none_or(|(a, b)| a == b), "the choice and the move differ");
        let response = chosen.or(trial.played);
        let was_offered = response.is_none_or(|square| options.contains(&square));
        ensure!(was_offered, "the square chosen is neither option_1 nor option_2");
        Ok((Some(options), response))
    }

    /// For `what` cannot take a choice between two moves, and must not take it for a free move.
    pub fn require_free_moves(&self, what: &str) -> Result<(), DataError> {
        let Some(trial) = self.trials.iter().find(|trial| trial.options.is_some()) else { return Ok(()) };
        let cause = format!(
            "this is a choice between two moves, and {what} takes only free moves; leave out such trials, or fit \
             them with --model horizon"
        );
        Err(DataError::at(self.origin(trial), cause))
    }
}
