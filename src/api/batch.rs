//! The small questions from which people build analyses of their own, each for many positions or vectors.
//!
//! A cancelled call unwinds with [`Cancelled`], as a job does.

use analysis::metrics::{Probes, depth::mean_depth};
use anyhow::{Context, Result, ensure};
use data::TrialLog;
use data::units::observations;
use game::{ForcingLines, Observation, Position, Rules, Solution, Solver, SolverLimits};
use infer::Space;
use infer::parameters::check_memory;
use likelihood::ibs::LEAST_LAPSE_RATE;
use likelihood::{Moves, Replay};
use model::{Model, Planner, Sampler, Search, Tree};
use rayon::prelude::*;
use run::{Cancelled, Session};
use stats::Estimate;
use std::sync::{Arc, OnceLock};

/// So many moves, searches or vectors go between two chances to cancel.
const STRETCH: usize = 256;

fn stop_if_cancelled(session: &Session) {
    if session.observer.is_cancelled() {
        std::panic::resume_unwind(Box::new(Cancelled));
    }
}

fn check_vector(model: &Model, values: &[f64]) -> Result<()> {
    let (name, wanted) = (&model.name, model.parameters.len());
    ensure!(!model.is_network, "{name} has weights and no vector; use `simulate` or `loglik` on its fit");
    ensure!(values.len() == wanted, "model {name} has {wanted} parameters, not {}", values.len());
    model.parameters.iter().zip(values).try_for_each(|(own, &value)| own.check(value).map(drop))
}

fn planner<'a>(
    model: &Model,
    values: &[f64],
    positions: impl Iterator<Item = &'a Position>,
) -> Result<Planner> {
    check_vector(model, values)?;
    let (planner, mut checked) = (model.planner(values), None);
    for position in positions {
        position.check_in_play().with_context(|| format!("cannot move on {position}"))?;
        if checked.replace(position.rules()) != Some(position.rules()) {
            model.check_board(position.rules())?;
            check_memory(std::iter::once(planner.clone()), position.rules())?;
        }
    }
    Ok(planner)
}

/// By position, then by square, with lapses.
pub fn move_probabilities(
    model: &Model,
    values: &[f64],
    positions: &[Position],
    searches: usize,
    session: &Session,
) -> Result<Vec<Vec<f64>>> {
    ensure!(searches > 0, "it takes at least 1 search");
    let planner = planner(model, values, positions.iter())?;
    let sampled = |at: usize, position: &Position| {
        let (mut shares, empty) = (vec![0.0; position.rules().square_count()], position.empty_squares());
        empty.iter().for_each(|square| shares[square.index()] = planner.lapse_rate / empty.len() as f64);
        let (seed, share) = (session.seed().nth(at as u64), (1.0 - planner.lapse_rate) / searches as f64);
        Sampler::at(position, |sampler| {
            for search in 0..searches {
                stop_if_cancelled(session);
                shares[sampler.search(&planner, seed.nth(search as u64)).square().index()] += share;
            }
        });
        shares
    };
    let of =
        |(at, position)| planner.exact_probabilities(position, None).unwrap_or_else(|| sampled(at, position));
    Ok(positions.par_iter().enumerate().with_max_len(1).map(of).collect())
}

/// One search, without the chance of a lapse.
pub fn search(
    model: &Model,
    values: &[f64],
    position: &Position,
    session: &Session,
) -> Result<(Search, Tree)> {
    let planner = planner(model, values, [position].into_iter())?;
    ensure!(planner.searches(), "model {} does not search", model.name);
    Ok(Sampler::at(position, |sampler| (sampler.search(&planner, session.seed()).clone(), sampler.tree())))
}

/// The planning depth of each vector; without `positions`, on the built-in probes of the 4 by 9 board.
pub fn depths(
    model: &Model,
    vectors: &[Vec<f64>],
    positions: Option<&[Position]>,
    searches: usize,
    session: &Session,
) -> Result<Vec<Estimate>> {
    static BUILT_IN: OnceLock<Probes> = OnceLock::new();
    let positions = positions
        .unwrap_or_else(|| BUILT_IN.get_or_init(|| Probes::built_in(Rules::FOUR_IN_A_ROW)).positions());
    ensure!(searches > 1 && !positions.is_empty(), "it takes at least 2 searches and 1 position");
    let depth = |(at, values): (usize, &Vec<f64>)| {
        stop_if_cancelled(session);
        let planner = planner(model, values, positions.iter())?;
        Ok(mean_depth(positions, &[planner], searches, session.seed().nth(at as u64)))
    };
    vectors.iter().enumerate().map(depth).collect()
}

/// For each position, the value of each move to the player who makes it, unless `nodes` did not prove it.
pub fn move_values(positions: &[Position], nodes: Option<u64>, session: &Session) -> Result<Vec<Solution>> {
    let solver = Solver::new(SolverLimits {
        nodes: nodes.unwrap_or(SolverLimits::DEFAULT.nodes),
        ..SolverLimits::DEFAULT
    });
    let of = |position: &Position| {
        stop_if_cancelled(session);
        position.check_in_play().with_context(|| format!("cannot move on {position}"))?;
        Ok(solver.solve(position, true))
    };
    positions.par_iter().with_max_len(1).map(of).collect()
}

/// By position, then by square: the length of the line that the move wins by, or else loses by. NaN if there is none.
pub fn forcing_lines(positions: &[Position], of_wins: bool, session: &Session) -> Result<Vec<Vec<f64>>> {
    let of = |position: &Position| {
        stop_if_cancelled(session);
        position.check_in_play().with_context(|| format!("cannot move on {position}"))?;
        let lines = ForcingLines::of(position);
        let length = |square| if of_wins { lines.win_in(square) } else { lines.loss_in(square) };
        Ok(position
            .rules()
            .squares()
            .iter()
            .map(|square| length(square).map_or(f64::NAN, |own| own as f64))
            .collect())
    };
    positions.par_iter().map(of).collect()
}

/// The log-likelihood of all of a log's moves, as a function of one model's values.
pub struct Likelihood {
    model: Arc<Model>,
    observations: Vec<Observation>,
    emulators: Vec<data::Input>,
    emulated: OnceLock<(Space, Box<dyn Moves>)>,
}

impl Likelihood {
    /// Without `emulators`, the built-in ones serve.
    pub fn new(log: &TrialLog, model: Arc<Model>, emulators: Vec<data::Input>) -> Result<Self> {
        infer::models::check_boards(log, |rules| model.check_board(rules))?;
        Ok(Self { model, observations: observations(log.trials()), emulators, emulated: OnceLock::new() })
    }

    pub fn moves(&self) -> usize {
        self.observations.len()
    }

    /// By inverse binomial sampling of real searches, or exactly for a model that does not search.
    pub fn sampled(&self, vectors: &[Vec<f64>], repeats: u32, session: &Session) -> Result<Vec<Estimate>> {
        ensure!(repeats > 0, "repeats must be at least 1");
        let of = |(at, values): (usize, &Vec<f64>)| {
            let planners =
                &[planner(&self.model, values, self.observations.iter().map(|own| &own.position))?];
            ensure!(
                !planners[0].needs_lapses() || planners[0].lapse_rate >= LEAST_LAPSE_RATE,
                "the likelihood needs a lapse_rate of at least {LEAST_LAPSE_RATE}"
            );
            let terms = self.observations.chunks(STRETCH).zip(0..).flat_map(|(observations, stretch)| {
                stop_if_cancelled(session);
                Replay { observations, planners }
                    .score(repeats.into(), session.seed().nth(at as u64).nth(stretch))
            });
            let (nll, variance) =
                terms.fold((0.0, 0.0), |sums, own| (sums.0 + own.nll, sums.1 + own.variance));
            Ok(Estimate { value: -nll, se: f64::sqrt(variance) })
        };
        vectors.iter().enumerate().map(of).collect()
    }

    /// The first call prepares the positions, which takes some milliseconds each.
    pub fn emulated(&self, vectors: &[Vec<f64>], session: &Session) -> Result<Vec<f64>> {
        let (model, rules) = (&self.model, self.observations[0].position.rules());
        if self.emulated.get().is_none() {
            let is_one_game = self.observations.iter().all(|own| own.position.rules() == rules);
            ensure!(is_one_game, "the log holds several games, and an emulator knows one; split the log");
            let space = Space::with_likelihoods(
                std::slice::from_ref(model),
                rules,
                &self.emulators,
                (session, "loglik"),
            )?
            .remove(0);
            let moves = space.likelihood()?.moves(&self.observations, &|_| stop_if_cancelled(session));
            self.emulated.get_or_init(|| (space, moves));
        }
        let ((space, moves), mut is_outside) = (self.emulated.get().expect("it is prepared"), false);
        for values in vectors {
            check_vector(model, values)?;
            if let Some(emulated) = space.emulated() {
                infer::emulators::check_known(emulated, values)?;
                is_outside |= emulated.is_outside(values);
            }
        }
        if is_outside {
            session.warn(
                "a vector lies outside the emulator's training; check the result by the sampled likelihood",
            );
        }
        let totals = |vectors: &[Vec<f64>]| {
            stop_if_cancelled(session);
            moves.log_likelihoods(&Vec::from_iter(vectors.iter().map(|values| model.coordinates(values))))
        };
        Ok(vectors.par_chunks(STRETCH).flat_map_iter(totals).collect())
    }
}
