//! The record of one game, and how a table of results gives it.

use anyhow::{Result, bail, ensure};
use data::{Origin, Row, Table, is_missing, is_missing_label};
use game::Player;
use std::collections::HashMap;

data::choice! {
    pub enum Score { Win = "win", Draw = "draw", Loss = "loss", }
}

impl Score {
    pub(super) fn reversed(self) -> Self {
        match self {
            Self::Win => Self::Loss,
            Self::Draw => Self::Draw,
            Self::Loss => Self::Win,
        }
    }
}

/// Who sat at one side of a game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Seat {
    pub id: String,
    /// The values of the further key columns, such as `session`. An opponent who is only named has none.
    pub keys: Option<Vec<String>>,
}

/// One game, from the participant's point of view.
#[derive(Clone, Debug)]
pub struct Game {
    pub origin: Origin,
    pub participant: Seat,
    /// Without one, the game is not rated.
    pub opponent: Option<Seat>,
    pub side: Option<Player>,
    /// `None` if the game is unfinished.
    pub score: Option<Score>,
}

impl Game {
    pub fn seats(&self) -> impl Iterator<Item = &Seat> {
        [&self.participant].into_iter().chain(&self.opponent)
    }
}

/// An opponent's keys stand in `opponent_KEY` columns, where the table has them. A game that both players
/// list, under one `game` id and in one session, counts once.
pub fn games_in_table(table: &Table, keys: &[String]) -> Result<Vec<Game>> {
    let (participant, opponent) = (table.require("participant")?, table.require("opponent")?);
    let (result, side, game_id) = (table.require("result")?, table.column("side"), table.column("game"));
    let own_keys: Vec<usize> = keys.iter().map(|key| table.require(key)).collect::<Result<_, _>>()?;
    let opponent_keys: Option<Vec<usize>> =
        keys.iter().map(|key| table.column(&format!("opponent_{key}"))).collect();

    let mut games: Vec<Game> = Vec::new();
    let mut listed_once: HashMap<[String; 5], usize> = HashMap::new();
    // Game ids often start again in each session.
    let session = table.column("session");
    let opponent_session = table.column("opponent_session");
    for row in table.rows() {
        let cell =
            |column| Some(row.key(column)).filter(|key| !is_missing(key)).unwrap_or_default().into_owned();
        let label = |&column: &usize| Some(row.key(column)).filter(|key| !is_missing_label(key));
        let cells =
            |columns: &[usize]| columns.iter().map(|at| label(at).unwrap_or_default().into()).collect();
        let own = Seat { id: cell(participant), keys: Some(cells(&own_keys)) };
        let stated = |keys: &Vec<String>| keys.iter().any(|key| !key.is_empty());
        let other_keys = opponent_keys.as_deref().map(cells).filter(stated);
        let other = Seat { id: cell(opponent), keys: other_keys };
        let (origin, score) = (row.origin(), parse_score(row, result)?);
        let side = side.map_or(Ok(None), |column| parse_side(row, column))?;
        ensure!(!own.id.is_empty(), "{origin}: a game needs a participant");
        if let Some(id) = game_id.map(cell).filter(|id| !id.is_empty() && own.id != other.id) {
            let [ours, theirs] =
                [session, opponent_session.or(session)].map(|at| at.map(cell).unwrap_or_default());
            let mirrored = [&id, &other.id, &theirs, &own.id, &ours].map(String::clone);
            if let Some(index) = listed_once.remove(&mirrored) {
                let first = &mut games[index];
                ensure!(
                    first.score == score.map(Score::reversed) && (side.is_none() || first.side != side),
                    "{origin}: game {id:?} contradicts the other player's row ({}); if these are two games, give them different ids",
                    first.origin
                );
                first.opponent = Some(own);
                continue;
            }
            listed_once.insert([id, own.id.clone(), ours, other.id.clone(), theirs], games.len());
        }
        let opponent = (!other.id.is_empty()).then_some(other);
        games.push(Game { origin, participant: own, opponent, side, score });
    }
    Ok(games)
}

fn parse_score(row: Row, column: usize) -> Result<Option<Score>> {
    const ADVICE: &str = "write win, draw, loss or unfinished (or 1, 0.5 or 0)";
    Ok(match (row.text(column).to_lowercase().as_str(), row.number(column)) {
        ("win", _) | (_, Ok(Some(1.0))) => Some(Score::Win),
        ("draw", _) | (_, Ok(Some(0.5))) => Some(Score::Draw),
        ("loss", _) | (_, Ok(Some(0.0))) => Some(Score::Loss),
        ("unfinished", _) | (_, Ok(None)) => None,
        (text, _) => bail!("{}: the result is {text:?}; {ADVICE}", row.origin()),
    })
}

fn parse_side(row: Row, column: usize) -> Result<Option<Player>> {
    const ADVICE: &str = "write x (who moves first) or o, or leave it blank";
    Ok(match row.text(column).to_lowercase().as_str() {
        "x" | "black" => Some(Player::X),
        "o" | "white" => Some(Player::O),
        "" | "na" => None,
        text => bail!("{}: the side is {text:?}; {ADVICE}", row.origin()),
    })
}
