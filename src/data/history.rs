//! Works out the two moves before each trial, unless the log gives them.
//!
//! Logs are often unordered, or split by fold. So a trial is matched to the same person's earlier one:
//! that which left this board, less one piece of the opponent.

use crate::frame::{LAST_MOVES, with_last_move};
use crate::{DataError, OnInvalid, Trial, TrialLog};
use game::{Position, Square, SquareSet};
use std::collections::HashMap;

/// The mover's pieces and the opponent's.
type Pieces = [SquareSet; 2];

fn pieces(position: &Position) -> Pieces {
    [position.mover(), position.mover().opponent()].map(|player| position.pieces(player))
}

fn only(squares: SquareSet) -> Option<Square> {
    squares.iter().next().filter(|_| squares.len() == 1)
}

impl TrialLog {
    /// With a `game` column, matches stay within a game. A move that could be either of two stays unknown.
    pub(super) fn recall_last_moves(&mut self, on_invalid: OnInvalid) -> Result<(), DataError> {
        let columns = ["participant", "game"].map(|name| self.column(name));
        let scope = |trial: &Trial| columns.map(|column| column.map(|column| self.code(trial, column)));
        let mut order = Vec::from_iter(0..self.trials.len() as u32);
        order.sort_by_key(|&at| scope(&self.trials[at as usize]));
        let is_together = |&one: &u32, &other: &u32| {
            scope(&self.trials[one as usize]) == scope(&self.trials[other as usize])
        };
        let scopes = Vec::from_iter(order.chunk_by(is_together));
        for together in scopes {
            // By the board that a move left: the moves that did so.
            let mut left_by: HashMap<Pieces, SquareSet> = HashMap::new();
            for &at in together {
                let Trial { position, played: Some(played), .. } = self.trials[at as usize] else { continue };
                let [own, other] = pieces(&position);
                let moves = left_by.entry([own.with(played), other]).or_default();
                *moves = moves.with(played);
            }
            for &at in together {
                let position = &mut self.trials[at as usize].position;
                let (held, mut candidates) = (pieces(position), [SquareSet::EMPTY; 2]);
                for reply in held[1].iter() {
                    if let Some(&moves) = left_by.get(&[held[0], held[1] - SquareSet::EMPTY.with(reply)]) {
                        candidates = [candidates[0] | moves, candidates[1].with(reply)];
                    }
                }
                *position =
                    position.with_last_moves([0, 1].map(|side| only(candidates[side]).or(only(held[side]))));
            }
        }
        let stated = LAST_MOVES.map(|own| Some((own, self.column(own.0)?)));
        self.revise(on_invalid, |log, trial| {
            let position = stated.iter().flatten().try_fold(trial.position, |position, &(own, column)| {
                with_last_move(position, own, log.label(trial, column))
            })?;
            Ok(Trial { position, ..*trial })
        })
    }

    /// The trials with both last moves. A player who has not moved yet lacks none.
    pub fn known_histories(&self) -> usize {
        let is_known = |Trial { position, .. }: &&Trial| {
            (position.last_moves().iter().zip(pieces(position)))
                .all(|(last, held)| last.is_some() || held.is_empty())
        };
        self.trials.iter().filter(is_known).count()
    }
}

#[cfg(test)]
mod tests {
    use crate::{Input, ReadOptions, Rows, read_trials};

    /// For rows of participant, game, board and move.
    fn last_moves(game_column: &str, rows: &[[&str; 4]]) -> Vec<String> {
        let options = ReadOptions { k: Some(3), ..ReadOptions::default() };
        let columns = ["participant", game_column, "board", "move"];
        let log = read_trials(&[Input::table("log", Rows::of_texts(columns, rows))], &options, &mut Err)
            .unwrap()
            .log;
        let named = |position: game::Position| {
            position
                .last_moves()
                .map(|last| last.map_or("?".into(), |last| position.rules().square_name(last)))
                .join(" ")
        };
        log.trials().iter().map(|trial| named(trial.position)).collect()
    }

    #[test]
    fn unordered_trials_are_matched_within_a_person_and_a_game_settles_a_doubt() {
        let rows = [
            ["a", "1", "xo./.x./..o", "a1"],
            ["a", "1", "xo./.../...", "b2"],
            ["b", "1", "xo./.x./..o", "a1"],
            ["c", "1", "xo./.x./..o", "a1"],
            ["c", "1", "xo./.../...", "b2"],
            ["c", "2", ".o./.x./...", "a3"],
        ];
        assert_eq!(last_moves("note", &rows)[..4], ["b2 c1", "a3 b3", "? ?", "? c1"]);
        assert_eq!(last_moves("game", &rows)[3], "b2 c1");
    }

    #[test]
    fn a_stated_last_move_counts_and_must_hold_a_piece() {
        assert_eq!(
            last_moves("Last O", &[["a", "c1", "xo./.x./..o", "a1"], ["a", "", "xo./.x./o..", "c1"]]),
            ["? c1", "? ?"]
        );
        let rows = [["xo./.x./..o", "b2"]];
        let options = ReadOptions { k: Some(3), ..ReadOptions::default() };
        let refusal = read_trials(
            &[Input::table("log", Rows::of_texts(["board", "last_o"], rows))],
            &options,
            &mut Err,
        )
        .err()
        .unwrap();
        assert!(refusal.to_string().contains("o has no piece there"), "{refusal}");
    }
}
