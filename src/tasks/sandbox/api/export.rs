//! The placements as a trial log, for the models of four in a row.

use crate::sandbox::log::{Log, Placement};
use anyhow::{Result, ensure};
use data::{Frame, frame::Exact, text::counted};
use run::Session;

/// People pause for longer than this at some point.
const IMPLAUSIBLE_MS: f64 = 1000.0;

data::columns! {
    pub struct Trial {
        board: String, r#move: String, rt_ms: Exact, k: usize, to_move: String, puzzle: String, step: usize,
        fold: Option<u32>,
    }
}

pub fn export(mut log: Log, folds: Option<u32>, session: &Session) -> Result<Frame<Trial>> {
    let before = log.count();
    log.drop_placements_after_a_win();
    session.note(format_args!("Left out {} made after a win", counted(before - log.count(), "placement")));
    if let Some(folds) = folds {
        let too_few = format!(
            "made fewer than {folds} placements, too few to fold, so the log leaves them out (see --no-folds)"
        );
        log.warn_of(session, &too_few, &|person| person.count() < folds as usize);
        log.people.retain(|person| person.count() >= folds as usize);
    }
    let mut trials = Frame::new(&["participant"]);
    for person in &log.people {
        let mut folds = folds.and_then(|count| person.folds(count, session.seed())).into_iter().flatten();
        for attempt in &person.attempts {
            for &Placement { step, position, square, rt_ms, .. } in &attempt.placements {
                let (board, to_move) = (position.to_string(), position.mover().to_string());
                let (k, r#move) = (position.rules().k(), position.rules().square_name(square));
                let puzzle = log.puzzles[attempt.puzzle].name.clone();
                let rt_ms = Exact(rt_ms.unwrap_or(f64::NAN));
                let trial = Trial { board, r#move, rt_ms, k, to_move, puzzle, step, fold: folds.next() };
                trials.push(&[&person.id], trial);
            }
        }
    }
    ensure!(!trials.is_empty(), "there is no placement to write");
    if trials.iter().map(|trial| trial.rt_ms.0).fold(f64::NAN, f64::max) < IMPLAUSIBLE_MS {
        session.warn(format_args!(
            "every placement took less than {IMPLAUSIBLE_MS} ms; is time_ms in seconds, or written with thousands \
             separators?"
        ));
    }
    Ok(trials)
}
