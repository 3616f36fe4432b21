//! Makes computer opponents in levels of rising strength.

use crate::elo::PRIOR_SD;
use analysis::elo::ladder::{Gifts, Outcome as Played, evenly_spread, ratings, round};
use analysis::selfplay::row_names;
use anyhow::{Result, ensure};
use data::frame::{Columns, Exact, Saved, Sink};
use data::units::PARTICIPANT;
use data::{DataError, Frame};
use game::Rules;
use infer::ALGORITHM_VERSION;
use infer::parameters::{Parameters, check_memory};
use model::{Model, Name, Planner};
use run::{Fingerprint, Finished, FollowedBy, Job, Outcome, Run, Session, all_of, proceed};
use serde_json::json;
use stats::Estimate;

/// The chosen opponents play this many times the games of a candidate.
pub const FINAL_FACTOR: usize = 8;

pub struct Options {
    /// At least 2.
    pub levels: usize,
    pub per_level: usize,
    /// Of each candidate.
    pub games: usize,
    pub rules: Rules,
}

/// The parameters of the row's model, with all their digits.
#[derive(Clone, Debug, Default)]
pub struct Vector(Vec<(Name, f64)>);

impl Columns for Vector {
    fn put(&self, _: &str, out: Sink) {
        self.0.iter().for_each(|(name, value)| Exact(*value).put(name, out));
    }

    fn take(_: &str, saved: &Saved) -> Result<Self, DataError> {
        let model = Model::named(&saved.get::<String>("model")?).map_err(|error| saved.error(error))?;
        model
            .parameters
            .iter()
            .map(|own| Ok((own.name, saved.get(&own.name)?)))
            .collect::<Result<_, _>>()
            .map(Self)
    }
}

data::columns! {
    pub struct Candidate { source: String, gifts: Gifts, elo: Estimate }
    pub struct Opponent { level: usize, candidate: Candidate }
    pub struct OpponentParameters { level: usize, model: String, values: Vector }
}

data::tables! {
    pub struct Ladder { params: Frame<OpponentParameters>, ratings: Frame<Opponent>, candidates: Frame<Candidate> }
}

pub fn ladder(
    parameters: &Parameters,
    options: &Options,
    session: &Session,
) -> Result<Outcome<Finished<Ladder>>> {
    let merged = parameters.without_folds();
    let parameters = merged.as_ref().unwrap_or(parameters);
    let (&Options { levels, per_level, games, rules }, model) = (options, &parameters.model);
    ensure!(
        ["main", "horizon"].contains(&&*model.name),
        "a ladder is made from fits of the model main or horizon, not {}",
        model.name
    );
    let (names, kinds, count) = (row_names(parameters), Gifts::all(), levels * per_level);
    let vectors =
        parameters.rows.iter().flat_map(|row| kinds.iter().map(|kind| kind.given_to(model, &row.values)));
    let vectors = Vec::from_iter(vectors);
    ensure!(
        names.len() > 1 && vectors.len() >= count,
        "{count} opponents need at least {} fitted players, and there are {}; give more, or lower --levels or \
         --per-level",
        count.div_ceil(kinds.len()).max(2),
        names.len()
    );
    let planners = Vec::from_iter(vectors.iter().map(|values| model.planner(values)));
    model.check_board(rules)?;
    check_memory(planners.iter().cloned(), rules)?;
    let settings = json!({
        "algorithm": ALGORITHM_VERSION, "model": model.name, "levels": levels, "per_level": per_level,
        "games": games, "board": [rules.rows(), rules.cols(), rules.k()], "players": Fingerprint::of(&vectors),
    });
    let run = Run::open(session, "ladder", &settings)?;
    let tournament = |stage: &'static str, players: &[Planner], games: usize| {
        let job = |number: usize| {
            let task = session.seed().named(stage).nth(number as u64);
            Job { name: format!("{stage}, round {number}"), inputs: Fingerprint::of(&number), cost: 1, task }
        };
        let jobs = Vec::from_iter((1..=games.div_ceil(2)).map(job));
        let rounds: Vec<Vec<Played>> =
            all_of!(run.pooled_stage(stage, &jobs, |&seed, _| Ok(round(players, rules, seed))));
        ratings(players.len(), &rounds.concat(), PRIOR_SD.into()).map(Outcome::Done)
    };
    let first = proceed!(
        tournament("candidates", &planners, games).followed_by(&[(FINAL_FACTOR * games).div_ceil(2), 1])
    );
    let points = Vec::from_iter(first.iter().map(|rating| rating.value));
    let chosen = evenly_spread(&points, &Vec::from_iter(points.iter().copied().step_by(kinds.len())), count);
    // The games that chose an opponent would flatter the strong ones, so fresh games give the levels.
    let finalists = Vec::from_iter(chosen.iter().map(|&at| planners[at].clone()));
    let last = proceed!(tournament("opponents", &finalists, FINAL_FACTOR * games).followed_by(&[1]));
    let mut ranked = Vec::from_iter(chosen.into_iter().zip(last));
    ranked.sort_by(|a, b| a.1.value.total_cmp(&b.1.value));

    let candidate = |(at, elo): (usize, Estimate)| Candidate {
        source: names[at / kinds.len()].clone(),
        gifts: kinds[at % kinds.len()].clone(),
        elo,
    };
    let (mut params, mut ratings) = (Frame::new(&[PARTICIPANT]), Frame::new(&[PARTICIPANT]));
    for (rank, (at, elo)) in ranked.into_iter().enumerate() {
        let (id, level) = ([format!("computer-{}", rank + 1)], rank / per_level + 1);
        params.push(
            &id,
            OpponentParameters {
                level,
                model: model.name.clone(),
                values: Vector(
                    model.parameters.iter().map(|own| own.name).zip(vectors[at].clone()).collect(),
                ),
            },
        );
        ratings.push(&id, Opponent { level, candidate: candidate((at, elo)) });
    }
    run.finish(Ladder { params, ratings, candidates: first.into_iter().enumerate().map(candidate).collect() })
}
