//! The people to simulate, from a table such as the `participants.csv` of a fit.

use super::{Agent, InternalSearch};
use crate::sandbox::policy::{DEFAULT_EXPONENT, EVEN_WEIGHT, Parameters, Rule, Strategy};
use crate::sandbox::puzzle::{Puzzle, find_puzzle};
use data::frame::{Exact, OrBlank};
use data::{Choice, DataError, Row, Table, is_missing, quoted};
use serde::Serialize;
use std::collections::HashSet;
use std::ops::RangeInclusive;

pub const SHARES: RangeInclusive<f64> = 0.0..=1.0;
pub const SHUTTER_SIZES: RangeInclusive<f64> = 0.0..=25.0;
pub const EXPONENTS: RangeInclusive<f64> = 0.25..=4.0;
pub const MAX_PLACEMENTS: usize = 100_000;

pub enum Players {
    /// So many `people` of one kind on each board.
    Alike { agent: Agent, people: u32 },
    /// A row without a board plays them all. One with a board may give its own number of placements.
    Listed(Table),
}

data::columns! {
    /// The columns from which a person is rebuilt.
    pub struct AgentRow {
        strategy: String, lapse: Exact, shutter_size: Exact, opponent_weight: Exact,
        forced_reply: OrBlank<bool>, exponent: Exact,
    }
}

impl Agent {
    /// MCTS scores no squares, and so has only its lapse.
    pub fn row(&self) -> AgentRow {
        let scores = !matches!(self.search, Some(InternalSearch::Mcts { .. }));
        let number = |value: f64| Exact(if scores { value } else { f64::NAN });
        AgentRow {
            strategy: if scores { self.rule.strategy.name() } else { "" }.into(),
            lapse: Exact(self.parameters.lapse),
            shutter_size: number(self.parameters.shutter_size.unwrap_or(f64::NAN)),
            opponent_weight: number(self.parameters.opponent_weight),
            forced_reply: OrBlank(scores.then_some(self.rule.forced_reply)),
            exponent: number(self.rule.exponent),
        }
    }
}

/// One simulated person on one board.
#[derive(Clone, Debug, Serialize)]
pub struct Member {
    pub id: String,
    #[serde(skip)]
    pub puzzle: usize,
    pub placements: usize,
    pub agent: Agent,
}

pub struct Roster {
    /// Each counts once in the predictions for every board.
    pub agents: Vec<Agent>,
    pub members: Vec<Member>,
}

impl Roster {
    pub fn new(players: &Players, puzzles: &[Puzzle], placements: usize) -> Result<Self, DataError> {
        let (mut agent, people) = match players {
            Players::Alike { agent, people } => (*agent, *people),
            Players::Listed(table) => return Self::read(table, puzzles, placements),
        };
        agent.rule.forced_reply |= matches!(agent.search, Some(InternalSearch::AlphaBeta { .. }));
        let on_board = |(puzzle, Puzzle { name, .. }): (usize, &Puzzle)| {
            let member = |number| Member { id: format!("{name}-{number}"), puzzle, placements, agent };
            (1..=people).map(member).collect::<Vec<_>>()
        };
        Ok(Self { agents: vec![agent], members: puzzles.iter().enumerate().flat_map(on_board).collect() })
    }

    fn read(table: &Table, puzzles: &[Puzzle], placements: usize) -> Result<Self, DataError> {
        let participant = table.require("participant")?;
        let (mut roster, mut seen) = (Self { agents: Vec::new(), members: Vec::new() }, HashSet::new());
        for row in table.rows() {
            let (id, agent) = (row.id(participant)?.into_owned(), read_agent(table, row)?);
            let board = table.column("board").filter(|&column| !is_missing(row.text(column)));
            let own = board.map(|column| find_puzzle(puzzles, row, column)).transpose()?;
            let stated = board.and(table.column("n_placements")).map_or(Ok(None), |at| row.whole(at))?;
            if stated.is_some_and(|count| !(1..=MAX_PLACEMENTS).contains(&count)) {
                let cause = format!("n_placements must be 1 to {MAX_PLACEMENTS}");
                return Err(DataError::at(row.origin(), cause));
            }
            let placements = stated.unwrap_or(placements);
            for puzzle in own.map_or(0..puzzles.len(), |puzzle| puzzle..puzzle + 1) {
                if !seen.insert((id.clone(), puzzle)) {
                    let cause = "this participant has a row already; give one a person, as in a fit's participants.csv";
                    return Err(DataError::at(row.origin(), cause));
                }
                roster.members.push(Member { id: id.clone(), puzzle, placements, agent });
            }
            roster.agents.push(agent);
        }
        Ok(roster)
    }
}

fn read_agent(table: &Table, row: Row) -> Result<Agent, DataError> {
    let fault = |cause: String| DataError::at(row.origin(), cause);
    if table.column("search").is_some_and(|column| !is_missing(row.text(column))) {
        let cause = "a file can give only strategies; ask for an internal search with --search";
        return Err(fault(cause.into()));
    }
    let name = row.text(table.require("strategy")?);
    let known = Strategy::ALL.map(Strategy::name).join(", ");
    let strategy = Strategy::named(name)
        .ok_or_else(|| fault(format!("the strategy is {}; use {known}", quoted(name))))?;
    let cell = |column: &str| table.column(column).map_or(Ok(None), |at| row.number(at));
    let number = |column: &str, range: RangeInclusive<f64>| match cell(column)? {
        Some(value) if !range.contains(&value) => {
            Err(fault(format!("{column} is {value}; it must be {} to {}", range.start(), range.end())))
        }
        value => Ok(value),
    };
    let unless_absent = |column: &str, range, default| match (table.column(column), number(column, range)?) {
        (Some(_), None) => Err(fault(format!("{column} is missing; fill it in, or remove that column"))),
        (_, value) => Ok(value.unwrap_or(default)),
    };
    let forced_reply = table.column("forced_reply").map_or(Ok(None), |at| row.flag(at))?.unwrap_or(false);
    let exponent = unless_absent("exponent", EXPONENTS, DEFAULT_EXPONENT)?;
    let lapse = unless_absent("lapse", SHARES, 0.0)?;
    let shutter_size = number("shutter_size", SHUTTER_SIZES)?;
    let opponent_weight = unless_absent("opponent_weight", SHARES, EVEN_WEIGHT)?;
    let parameters = Parameters { lapse, shutter_size, opponent_weight };
    Ok(Agent { rule: Rule { strategy, exponent, forced_reply }, parameters, search: None })
}
