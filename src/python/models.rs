//! The batched calls, on lists. The Python classes of the same names turn those into arrays.

use crate::position::Position;
use crate::tables::Named;
use crate::worker::{Worker, input_error};
use api::batch;
use data::{Input, Need, People, ReadOptions, TrialLog};
use game::GameValue;
use infer::models::ModelChoice;
use pyo3::prelude::*;
use run::Session;
use stats::Estimate;
use std::sync::Arc;

type Vectors = Vec<Vec<f64>>;
/// The parent's place in the list, the move from it, and the children that were not pruned.
type Node = (Option<usize>, Option<String>, usize);

fn inner(positions: Vec<Position>) -> Vec<game::Position> {
    positions.into_iter().map(|own| own.0).collect()
}

fn pairs(estimates: Vec<Estimate>) -> Vec<[f64; 2]> {
    estimates.into_iter().map(|own| [own.value, own.se]).collect()
}

#[pyclass(module = "planfit._native", frozen)]
pub struct Model(Arc<model::Model>);

#[pymethods]
impl Model {
    #[new]
    fn new(name: &str) -> PyResult<Self> {
        name.parse::<ModelChoice>().map_err(input_error)?.one().map(Self).map_err(input_error)
    }

    /// As the column `model` has it.
    fn name(&self) -> &str {
        &self.0.name
    }

    /// Those of every built-in model.
    #[staticmethod]
    fn all_parameters() -> Vec<String> {
        model::Parameter::built_in().map(|own| own.name.to_string()).collect()
    }

    /// For each, its name, its bounds and its prior's median.
    fn parameters(&self) -> Vec<(String, f64, f64, f64)> {
        let row = |own: &model::Parameter| {
            (own.name.to_string(), *own.bounds.start(), *own.bounds.end(), own.prior_median)
        };
        self.0.parameters.iter().map(row).collect()
    }

    fn move_probabilities(
        &self,
        positions: Vec<Position>,
        values: Vec<f64>,
        searches: usize,
        worker: Worker,
    ) -> PyResult<Vectors> {
        let model = self.0.clone();
        worker.run(move |session| {
            batch::move_probabilities(&model, &values, &inner(positions), searches, session)
        })
    }

    /// The move, the value, the iterations, the planning depth and the tree.
    fn search(
        &self,
        position: Position,
        values: Vec<f64>,
        worker: Worker,
    ) -> PyResult<(String, f64, u32, usize, Vec<Node>)> {
        let (model, rules) = (self.0.clone(), position.0.rules());
        let (search, tree) =
            worker.run(move |session| batch::search(&model, &values, &position.0, session))?;
        let nodes = tree.expansions.iter().map(|node| {
            let (parent, square) = node.parent.unzip();
            (parent, square.map(|square| rules.square_name(square)), node.children)
        });
        Ok((
            rules.square_name(search.square()),
            search.value,
            search.iterations,
            tree.planning_depth,
            nodes.collect(),
        ))
    }

    fn depths(
        &self,
        vectors: Vectors,
        positions: Option<Vec<Position>>,
        searches: usize,
        worker: Worker,
    ) -> PyResult<Vec<[f64; 2]>> {
        let (model, positions) = (self.0.clone(), positions.map(inner));
        worker
            .run(move |session| batch::depths(&model, &vectors, positions.as_deref(), searches, session))
            .map(pairs)
    }
}

/// By position, then by square: 1, 0, -1, or NaN where there is no proved move.
#[pyfunction]
pub fn move_values(positions: Vec<Position>, nodes: Option<u64>, worker: Worker) -> PyResult<Vectors> {
    let sizes = Vec::from_iter(positions.iter().map(|own| own.0.rules().square_count()));
    let found = worker.run(move |session| batch::move_values(&inner(positions), nodes, session))?;
    let by_square = |(solution, size): (game::Solution, usize)| {
        let mut numbers = vec![f64::NAN; size];
        for (square, value) in solution.moves {
            numbers[square.index()] =
                value.map_or(f64::NAN, |value| f64::from(value.cmp(&GameValue::Draw) as i8));
        }
        numbers
    };
    Ok(found.into_iter().zip(sizes).map(by_square).collect())
}

/// By position, then by square: the length of the forcing line that the move wins or loses by, or NaN.
#[pyfunction]
pub fn forcing_lines(positions: Vec<Position>, of_wins: bool, worker: Worker) -> PyResult<Vectors> {
    worker.run(move |session| batch::forcing_lines(&inner(positions), of_wins, session))
}

fn read_log(trials: Named, need: Need, session: &Session) -> anyhow::Result<TrialLog> {
    let inputs = [Input::from(trials)];
    let loaded = data::read_trials(&inputs, &ReadOptions { need, ..ReadOptions::default() }, &mut Err)?;
    api::input::chosen_trials(loaded, &inputs[0].to_string(), &People::default(), session)
}

/// Those of a log, with their last moves.
#[pyfunction]
pub fn positions(trials: Named, worker: Worker) -> PyResult<Vec<Position>> {
    let log = worker.run(|session| read_log(trials, Need::Boards, session))?;
    Ok(log.trials().iter().map(|trial| Position(trial.position)).collect())
}

#[pyclass(module = "planfit._native", frozen)]
pub struct Likelihood(Arc<batch::Likelihood>);

#[pymethods]
impl Likelihood {
    #[new]
    fn new(trials: Named, model: &Model, emulators: Vec<Named>, worker: Worker) -> PyResult<Self> {
        let (model, emulators) = (model.0.clone(), emulators.into_iter().map(Input::from).collect());
        worker.run(move |session| {
            let log = read_log(trials, Need::Moves, session)?;
            Ok(Self(batch::Likelihood::new(&log, model, emulators)?.into()))
        })
    }

    fn moves(&self) -> usize {
        self.0.moves()
    }

    fn sampled(&self, vectors: Vectors, repeats: u32, worker: Worker) -> PyResult<Vec<[f64; 2]>> {
        let inner = self.0.clone();
        worker.run(move |session| inner.sampled(&vectors, repeats, session)).map(pairs)
    }

    fn emulated(&self, vectors: Vectors, worker: Worker) -> PyResult<Vec<f64>> {
        let inner = self.0.clone();
        worker.run(move |session| inner.emulated(&vectors, session))
    }
}
