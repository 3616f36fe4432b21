//! Rebuilds games and their results from a log of single moves.

use super::record::{Game, Score, Seat};
use anyhow::{Context, Result, ensure};
use data::{Choice, ColumnId, Trial, TrialLog};
use game::{Player, Position};
use std::collections::HashMap;

/// The games of a log whose trials all have a move, in the order of their first rows.
///
/// A game that its last board does not decide takes its `result` from that column, where there is one. Else
/// a log of one side's moves never shows that side losing. `infer_losses` takes a game as lost if it
/// breaks off where the opponent can win at once; without it such a game is an error.
pub fn games_in_log(log: &TrialLog, keys: &[String], infer_losses: bool) -> Result<Vec<Game>> {
    let required = |name: &str| log.column(name).with_context(|| format!("the log has no column `{name}`"));
    let (participant, opponent) = (required("participant")?, log.column("opponent"));
    let keys = keys.iter().map(|name| required(name)).collect::<Result<_>>()?;
    let replay = Replay { log, participant, opponent, result: log.column("result"), keys, infer_losses };
    let mut records = Vec::from_iter(replay.batches().into_iter().flat_map(|batch| replay.split(batch)));
    records.sort_by_key(|moves| moves[0].row);
    records.iter().map(|moves| replay.game(moves)).collect()
}

struct Replay<'a> {
    log: &'a TrialLog,
    participant: ColumnId,
    opponent: Option<ColumnId>,
    result: Option<ColumnId>,
    keys: Vec<ColumnId>,
    infer_losses: bool,
}

impl<'a> Replay<'a> {
    fn mover(&self, trial: &Trial) -> &'a str {
        self.log.label(trial, self.participant)
    }

    fn named_opponent(&self, trial: &Trial) -> Option<&'a str> {
        self.opponent.map(|column| self.log.label(trial, column)).filter(|id| !id.is_empty())
    }

    /// The trials that agree in `game` and in the pair of players, as far as the log tells them.
    /// A batch may still hold several games, since game numbers often start again.
    fn batches(&self) -> Vec<Vec<&'a Trial>> {
        let Some(game) = self.log.column("game") else { return vec![self.log.trials().iter().collect()] };
        let mut batches: HashMap<_, Vec<&Trial>> = HashMap::new();
        for trial in self.log.trials() {
            let mover = self.mover(trial);
            let pair = self.named_opponent(trial).map(|id| (id.min(mover), id.max(mover)));
            batches.entry((self.log.label(trial, game), pair)).or_default().push(trial);
        }
        batches.into_values().collect()
    }

    /// One game if the batch's rows make one in any order; otherwise runs of consecutive rows.
    fn split(&self, batch: Vec<&'a Trial>) -> Vec<Vec<&'a Trial>> {
        let mut sorted = batch.clone();
        sorted.sort_by_key(|trial| std::cmp::Reverse(trial.position.empty_squares().len()));
        let whole = self.runs(sorted);
        if whole.len() == 1 { whole } else { self.runs(batch) }
    }

    fn runs(&self, trials: Vec<&'a Trial>) -> Vec<Vec<&'a Trial>> {
        let mut runs: Vec<Vec<&Trial>> = Vec::new();
        for trial in trials {
            match runs.last_mut() {
                Some(run) if self.continues(run, trial) => run.push(trial),
                _ => runs.push(vec![trial]),
            }
        }
        runs
    }

    /// Rows may be missing in between, but no piece may vanish and no side change hands.
    fn continues(&self, run: &[&Trial], next: &Trial) -> bool {
        let (before, now) = (after(run[run.len() - 1]), next.position);
        let same_side = run.iter().find(|trial| trial.position.mover() == now.mover());
        before.rules() == now.rules()
            && [Player::X, Player::O].iter().all(|&side| now.pieces(side).contains_all(before.pieces(side)))
            && same_side.is_none_or(|trial| self.mover(trial) == self.mover(next))
    }

    fn game(&self, moves: &[&Trial]) -> Result<Game> {
        let (first, last) = (moves[0], moves[moves.len() - 1]);
        let side = first.position.mover();
        let seat = |trial: &Trial| Seat {
            id: self.mover(trial).to_owned(),
            keys: Some(self.keys.iter().map(|&column| self.log.label(trial, column).to_owned()).collect()),
        };
        let reply = moves.iter().find(|trial| trial.position.mover() != side);
        let named = self.named_opponent(first).map(|id| Seat { id: id.to_owned(), keys: None });
        let opponent = reply.map(|trial| seat(trial)).or(named);

        let end = after(last);
        let score = match (final_score(end, side), self.stated_score(moves)) {
            (None, Some(stated)) => stated,
            (None, None) if reply.is_none() => self.score_after_unseen_reply(end, last)?,
            (shown, _) => shown,
        };
        ensure!(
            score.is_none() || opponent.is_some(),
            "{}: this game has only one side's moves, and no `opponent` names the other",
            self.log.origin(last)
        );
        let origin = self.log.origin(first);
        Ok(Game { origin, participant: seat(first), opponent, side: Some(side), score })
    }

    /// For the first mover, if the rows that have a `result` agree on it, each from its own mover's side.
    /// `Some(None)` is a game that is said to be unfinished.
    fn stated_score(&self, moves: &[&Trial]) -> Option<Option<Score>> {
        let (column, side) = (self.result?, moves[0].position.mover());
        let mut stated = moves.iter().filter_map(|trial| match self.log.label(trial, column) {
            "unfinished" => Some(None),
            text if trial.position.mover() == side => Score::named(text).map(Some),
            text => Score::named(text).map(|score| Some(score.reversed())),
        });
        stated.next().filter(|&first| stated.all(|other| other == first))
    }

    fn score_after_unseen_reply(&self, end: Position, last: &Trial) -> Result<Option<Score>> {
        let side = last.position.mover();
        let replies = Vec::from_iter(end.empty_squares().iter().map(|to| final_score(end.after(to), side)));
        if let [forced] = replies[..] {
            return Ok(forced);
        }
        if !replies.contains(&Some(Score::Loss)) {
            return Ok(None);
        }
        ensure!(
            self.infer_losses || self.named_opponent(last).is_none(),
            "{}: the log has only this side's moves, and the game breaks off where the opponent can win. \
             Leaving such games out would hide the losses. Give whole games or --results; or, if \
             opponents always took their win, --infer-losses",
            self.log.origin(last)
        );
        Ok(Some(Score::Loss))
    }
}

fn after(trial: &Trial) -> Position {
    trial.played.map_or(trial.position, |square| trial.position.after(square))
}

/// `None` while the game is in play.
fn final_score(position: Position, side: Player) -> Option<Score> {
    match position.winner() {
        Some(winner) => Some(if winner == side { Score::Win } else { Score::Loss }),
        None => position.empty_squares().is_empty().then_some(Score::Draw),
    }
}
