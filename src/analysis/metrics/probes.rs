//! The positions over which metrics are averaged, and their game-theoretic values.

use crate::selfplay::play;
use anyhow::Result;
use data::{DataError, Trial, TrialLog};
use game::{Canonical, GameValue, Position, Rules, Solver};
use model::{Heuristic, Model, Planner};
use rayon::prelude::*;
use run::{Fingerprint, Job, Outcome, Run, proceed};
use stats::{Seed, correlation, group_by};
use std::cmp::Reverse;
use std::collections::HashMap;

/// Published metrics depend on these positions: another set needs another name.
static PROVED: &str = embedded::PROBES;
const PROVED_NAME: &str = "built-in-1";

/// The player whose games give the probes of other boards: `sim3` of the example.
const PROBE_PLAYER: [f64; 10] = [5.0, 0.008, 0.18, 0.03, 0.8, 0.9, 0.9, 0.3, 4.0, 12.0];
const SIMULATED_GAMES: u64 = 100;

pub struct Probes {
    pub name: String,
    /// Emptiest first.
    positions: Vec<Position>,
    /// For the mover; `None` where it is not known.
    values: Vec<Option<GameValue>>,
}

impl Probes {
    /// How the name of a set for another board begins.
    pub const SIMULATED: &str = "simulated-1";

    fn new(name: String, mut probes: Vec<(Position, Option<GameValue>)>) -> Self {
        probes.sort_by_key(|(position, _)| Reverse(position.empty_squares().len()));
        let (positions, values) = probes.into_iter().unzip();
        Self { name, positions, values }
    }

    /// The same for every log and seed. Only those of the standard game have values.
    pub fn built_in(rules: Rules) -> Self {
        if rules != Rules::FOUR_IN_A_ROW {
            return Self::simulated(rules);
        }
        let parse = |line: &str| {
            let (board, value) = line.split_once(',')?;
            Some((Position::parse(board, rules.k(), None).ok()?, parse_value(value)?))
        };
        let probes = PROVED.lines().skip(1).map(|line| parse(line).expect("the tests read every probe"));
        // They stand game after game, and so tell their last moves.
        let followed = |before: &mut Position, (position, value): (Position, _)| {
            let played = (before.empty_squares() - position.empty_squares()).iter().next();
            *before = played
                .map(|square| before.after(square))
                .filter(|after| *after == position)
                .unwrap_or(position);
            Some((*before, value))
        };
        Self::new(PROVED_NAME.into(), probes.scan(Position::empty(rules), followed).collect())
    }

    fn simulated(rules: Rules) -> Self {
        let (planner, empty) = (Model::main().planner(&PROBE_PLAYER), Position::empty(rules));
        let game = |game: u64| {
            let moves = play([&planner; 2], empty, usize::MAX, Seed::new(game));
            let before =
                |position: &mut Position, square| Some(std::mem::replace(position, position.after(square)));
            moves.into_iter().scan(empty, before).map(|position| (position, None))
        };
        let name = format!("{}-{}x{}-k{}", Self::SIMULATED, rules.rows(), rules.cols(), rules.k());
        Self::new(name, (0..SIMULATED_GAMES).into_par_iter().flat_map_iter(game).collect())
    }

    /// Every trial's position, with the log's `value` if it has that column.
    pub fn of_log(name: String, log: &TrialLog) -> Result<Self, DataError> {
        let column = log.column("value");
        let probe = |trial: &Trial| {
            let text = column.map_or("", |column| log.label(trial, column));
            let value = parse_value(text).ok_or_else(|| {
                let cause = format!(
                    "`value` is {text:?}; it must be win, draw or loss for the player to move, or unknown. \
                     Without that column, planfit proves the values itself"
                );
                DataError::at(log.origin(trial), cause)
            })?;
            Ok((trial.position, value))
        };
        Ok(Self::new(name, log.trials().iter().map(probe).collect::<Result<_, _>>()?))
    }

    /// Replaces the values with the solver's, in saved jobs.
    pub fn prove(&mut self, run: &Run, solver: Solver) -> Result<Outcome<()>> {
        const MAX_JOBS: usize = 64;
        let images: Vec<Position> =
            self.positions.iter().map(|position| Canonical::of(position).image).collect();
        let distinct: Vec<Position> =
            group_by(&images, |&&image| image).into_iter().map(|(image, _)| image).collect();
        // Dealt in turn, the hard early positions spread over the jobs.
        let job = |number: usize| {
            let task: Vec<Position> = distinct.iter().skip(number).step_by(MAX_JOBS).copied().collect();
            Job { name: format!("probes, part {}", number + 1), inputs: digest(&task, &[]), cost: 1, task }
        };
        let jobs: Vec<_> = (0..distinct.len().min(MAX_JOBS)).map(job).collect();
        let results =
            proceed!(run.pooled_stage("values", &jobs, |positions, _| Ok(solver.values(positions))));
        let proved: HashMap<&Position, Option<GameValue>> = (jobs.iter().zip(results))
            .flat_map(|(job, values)| job.task.iter().zip(values.unwrap_or_default()))
            .collect();
        self.values = images.iter().map(|image| proved.get(image).copied().flatten()).collect();
        Ok(Outcome::Done(()))
    }

    pub fn positions(&self) -> &[Position] {
        &self.positions
    }

    /// How many positions have a value.
    pub fn valued(&self) -> usize {
        self.values.iter().flatten().count()
    }

    pub fn digest(&self) -> Fingerprint {
        digest(&self.positions, &self.values)
    }

    /// Of all that this model sees of them.
    pub fn digest_for(&self, model: &Model) -> Fingerprint {
        let mut whole = Fingerprint::builder();
        self.positions.iter().for_each(|position| _ = whole.last_moves(position));
        if model.reads_history() { whole.value(&self.digest()).finish() } else { self.digest() }
    }

    /// `None` if the known values do not vary. A heuristic that does not vary tells nothing, and gets 0.
    pub fn heuristic_quality(&self, planner: &Planner) -> Option<f64> {
        Some(self.heuristic_qualities([planner])?[0])
    }

    /// That of each planner.
    pub fn heuristic_qualities<'a>(
        &self,
        planners: impl IntoIterator<Item = &'a Planner>,
    ) -> Option<Vec<f64>> {
        const SQUASH: f64 = 20.0;
        let heuristics = Vec::from_iter(planners.into_iter().map(|own| &own.heuristic));
        let (mut guesses, mut truths) = (vec![Vec::new(); heuristics.len()], Vec::new());
        for (position, value) in self.positions.iter().zip(&self.values) {
            truths.push(match value {
                Some(GameValue::Loss) => -1.0,
                Some(GameValue::Draw) => 0.0,
                Some(GameValue::Win) => 1.0,
                None => continue,
            });
            let each = guesses.iter_mut().zip(Heuristic::values(&heuristics, position));
            each.for_each(|(own, value)| own.push((value / SQUASH).tanh()));
        }
        let varies = |values: &[f64]| values.windows(2).any(|pair| pair[0] != pair[1]);
        let quality = |own: &Vec<f64>| if varies(own) { correlation(own, &truths) } else { 0.0 };
        varies(&truths).then(|| guesses.iter().map(quality).collect())
    }
}

fn digest(positions: &[Position], values: &[Option<GameValue>]) -> Fingerprint {
    let mut builder = Fingerprint::builder();
    for position in positions {
        builder.position(position);
    }
    builder.value(values).finish()
}

/// The outer `None` is text that is no value at all.
fn parse_value(text: &str) -> Option<Option<GameValue>> {
    match text.to_ascii_lowercase().as_str() {
        "win" => Some(Some(GameValue::Win)),
        "draw" => Some(Some(GameValue::Draw)),
        "loss" => Some(Some(GameValue::Loss)),
        "unknown" | "na" | "" => Some(None),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use game::SolverLimits;

    #[test]
    fn the_optimal_weights_have_the_best_heuristic_quality() {
        let (probes, optimal) =
            (Probes::built_in(Rules::FOUR_IN_A_ROW), Model::named("optimal-weights").unwrap());
        let mut values = PROBE_PLAYER;
        for &(ref parameter, hold) in &optimal.held {
            let model::Hold::Fixed(value) = hold else { panic!("{} is tied", parameter.name) };
            values[Model::main().index_of(&parameter.name).unwrap()] = value;
        }
        let quality = |values: &[f64]| probes.heuristic_quality(&Model::main().planner(values)).unwrap();
        for name in ["passive_scale", "w_center", "w_2conn", "w_2unconn", "w_3"] {
            for factor in [0.5, 0.98, 1.02, 2.0] {
                let mut other = values;
                other[Model::main().index_of(name).unwrap()] *= factor;
                assert!(quality(&other) < quality(&values), "{name} times {factor}");
            }
        }
    }

    #[test]
    fn every_built_in_probe_knows_its_last_moves() {
        for position in Probes::built_in(Rules::FOUR_IN_A_ROW).positions() {
            for player in [game::Player::X, game::Player::O] {
                let pieces = position.pieces(player);
                assert!(
                    position.last_move(player).map_or(pieces.is_empty(), |last| pieces.contains(last)),
                    "{position}"
                );
            }
        }
    }

    #[test]
    fn the_built_in_values_are_the_solvers() {
        let probes = Probes::built_in(Rules::FOUR_IN_A_ROW);
        assert_eq!(probes.valued(), probes.positions.len());
        let first_late = probes.positions.partition_point(|position| position.empty_squares().len() > 26);
        let late = &probes.positions[first_late..];
        assert!(late.len() > 1000);
        assert_eq!(Solver::new(SolverLimits::DEFAULT).values(late), probes.values[first_late..]);
    }
}
