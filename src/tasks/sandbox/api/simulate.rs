//! The moves that agents are expected to make, and logs of their attempts.

use super::{Ended, all_of, open};
use crate::sandbox::agent::roster::{AgentRow, Member, Players, Roster};
use crate::sandbox::agent::{Play, Prediction};
use crate::sandbox::heatmap::{self, Heat, View};
use crate::sandbox::puzzle::{Boards, Puzzle};
use data::frame::OrBlank;
use data::{Cell, Frame, Tables, Tabular};
use game::Square;
use rayon::prelude::*;
use run::{Fingerprint, Job, Session};
use serde_json::json;
use stats::{Estimate, mean};

/// The log is held in memory until it is written.
const MAX_LOG: usize = 5_000_000;

pub struct Options {
    pub players: Players,
    /// Of each person, where their table gives none.
    pub placements: u32,
    pub samples: u32,
}

data::columns! {
    pub struct Player { n_placements: usize, agent: AgentRow, search: String, answer: String, solved: OrBlank<u32> }
    /// At a truncated board's start, for those who began on each version. A blank board is the mean.
    pub struct Entropy { board: String, condition: String, entropy: Estimate }
}

data::tables! {
    pub struct Simulation {
        participants: Frame<Player>, actions: Actions, summary: Frame<Entropy>, moves: Frame<Heat>,
        boards: Boards,
    }
}

/// Each person's id, puzzle and play. It may have millions of rows, so a loaded run leaves it in its file.
pub struct Actions(Vec<(String, Puzzle, Play)>);

impl Tabular for Actions {
    fn header(&self) -> Vec<String> {
        ["participant", "board", "step", "action", "player", "square"].map(String::from).into()
    }

    fn rows(&self) -> Box<dyn Iterator<Item = Vec<Cell>> + '_> {
        Box::new(self.0.iter().flat_map(|(id, puzzle, play)| {
            let marks = play.lines.iter().flat_map(|line| {
                [None].into_iter().chain(line.iter().zip(["x", "o"].into_iter().cycle()).map(Some))
            });
            marks.enumerate().skip(1).map(|(step, mark)| {
                let (square, player) = mark.unzip();
                let square = square.map(|&index| puzzle.rules().square_name(Square::new(index)));
                let (id, board, action) = (&**id, &*puzzle.name, mark.map_or("reset", |_| "place"));
                vec![id.into(), board.into(), step.into(), action.into(), player.into(), square.into()]
            })
        }))
    }
}

impl Tables for Actions {
    fn list<'a>(&'a self, name: &'static str, tables: &mut Vec<(&'static str, &'a dyn Tabular)>) {
        tables.push((name, self));
    }

    fn load(_: &str, _: &data::Input) -> Result<Self, data::DataError> {
        Ok(Self(Vec::new()))
    }
}

#[derive(serde::Serialize, serde::Deserialize)]
struct Simulated {
    first: Prediction,
    continued: Option<Prediction>,
    sessions: Vec<Play>,
}

pub fn simulate(puzzles: Vec<Puzzle>, options: &Options, session: &Session) -> Ended<Simulation> {
    let Options { ref players, placements, samples } = *options;
    let Roster { agents, members } = Roster::new(players, &puzzles, placements as usize)?;
    let total: usize = members.iter().map(|member| member.placements).sum();
    anyhow::ensure!(total <= MAX_LOG, "that makes {total} placements, and one run makes at most {MAX_LOG}");
    let alike = match players {
        Players::Alike { people, .. } => json!({ "agent": agents[0], "people": people }),
        Players::Listed(_) => json!(null),
    };
    let settings = json!({ "alike": alike, "placements": placements, "samples": samples });
    let run = open(session, "simulate", settings)?;
    let jobs = Vec::from_iter(puzzles.iter().enumerate().map(|(index, puzzle)| {
        let own: Vec<&Member> = members.iter().filter(|member| member.puzzle == index).collect();
        Job { inputs: Fingerprint::of(&(puzzle.fingerprint(), &agents, &own)), ..puzzle.job((puzzle, own)) }
    }));
    let results = all_of!(run.stage("simulate", &jobs, |(puzzle, own), _| {
        let seed = session.seed().named(&puzzle.name);
        let predict =
            |start, moves: &[_], name| Prediction::after(&agents, &start, moves, samples, seed.named(name));
        let first = predict(puzzle.start, &[], "first");
        let truncation = puzzle.full_start().zip(puzzle.last_moves);
        let continued = truncation.map(|(start, moves)| predict(start, &moves, "continued"));
        let log = seed.named("log");
        let attempt = |one: &&Member| one.agent.attempt(puzzle, one.placements, log.named(&one.id));
        Ok(Simulated { first, continued, sessions: own.par_iter().map(attempt).collect() })
    }));

    let mut participants = Frame::new(&["participant", "board"]);
    let (mut actions, mut moves, mut entropies) = (Vec::new(), Vec::new(), Vec::new());
    for (job, Simulated { first, continued, sessions }) in jobs.iter().zip(results) {
        let (puzzle, own) = &job.task;
        for (&&Member { ref id, placements: n_placements, agent, .. }, play) in own.iter().zip(sessions) {
            let square = Square::new(play.answer);
            let search = agent.search.map_or("", |search| search.name()).into();
            let solved = OrBlank(puzzle.winning_moves.map(|moves| moves.contains(square).into()));
            let (agent, answer) = (agent.row(), puzzle.rules().square_name(square));
            participants.push(&[id, &puzzle.name], Player { n_placements, agent, search, answer, solved });
            actions.push((id.clone(), (*puzzle).clone(), play));
        }
        let heat =
            |view, own: &Prediction| heatmap::rows(puzzle, view, "model", &own.probabilities, own.samples);
        moves.extend(heat(View::First, &first));
        if let Some(continued) = continued {
            moves.extend(heat(View::Continued, &continued));
            entropies.push((puzzle.name.as_str(), [continued.entropy(), first.entropy()]));
        }
    }
    let (actions, summary, moves) = (Actions(actions), summary(entropies), Frame::from_iter(moves));
    run.finish(Simulation { participants, actions, summary, moves, boards: Boards(puzzles) })
}

fn summary(mut boards: Vec<(&str, [Estimate; 2])>) -> Frame<Entropy> {
    let overall = [0, 1].map(|condition| {
        let (values, variances): (Vec<f64>, Vec<f64>) =
            boards.iter().map(|(_, both)| (both[condition].value, both[condition].se.powi(2))).unzip();
        Estimate { value: mean(&values), se: (mean(&variances) / values.len() as f64).sqrt() }
    });
    boards.extend((!boards.is_empty()).then_some(("", overall)));
    let rows = boards.into_iter().flat_map(|(board, both)| {
        let conditions = ["full", "truncated"].map(String::from).into_iter().zip(both);
        conditions.map(|(condition, entropy)| Entropy { board: board.into(), condition, entropy })
    });
    rows.collect()
}
