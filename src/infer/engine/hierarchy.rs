//! The engine that fits everybody at once: Markov chains for a [`Regression`], on any likelihood with a gradient.

use super::length::{Length, Watch, Watched};
use crate::fit::CHAINS;
use crate::population::design::Cell;
use crate::population::regression::Regression;
use crate::space::Space;
use anyhow::Result;
use game::{Observation, Position, Square, View};
use likelihood::emulated::Emulated;
use likelihood::{Moves, Question, Situations};
use model::Sampler;
use optimize::hierarchy::{Chain, Snapshot};
use rayon::prelude::*;
use run::{Fingerprint, Job, Outcome, Run, all_of, fingerprint, fingerprint_with_history, proceed};
use serde::Serialize;
use serde::de::DeserializeOwned;
use stats::{Seed, group_by};
use std::sync::Arc;

/// Questions, as the likelihood of a space sees them.
pub struct Prepared {
    situations: Box<dyn Situations>,
    /// By question, its situation. Equal questions share one.
    places: Vec<usize>,
}

impl Prepared {
    /// By space. What emulators read of the questions is worked out in saved jobs, which all chains share.
    pub fn all(run: &Run, spaces: &[&Space], questions: &[Question]) -> Result<Outcome<Vec<Self>>> {
        let emulators =
            group_by(spaces.iter().filter_map(|own| own.emulated()), |own| Arc::as_ptr(&own.sights));
        if !emulators.is_empty() {
            proceed!(read_in_jobs(
                run,
                &Vec::from_iter(emulators.iter().map(|(_, same)| same[0])),
                questions
            ));
        }
        spaces.iter().map(|space| Self::new(space, questions)).collect::<Result<_>>().map(Outcome::Done)
    }

    fn new(space: &Space, questions: &[Question]) -> Result<Self> {
        let (likelihood, reads_history) = (space.likelihood()?, space.model.reads_history());
        let same = group_by(0..questions.len(), |&at| {
            (questions[at], reads_history.then(|| questions[at].0.last_moves()))
        });
        let mut places = vec![0; questions.len()];
        for (place, (_, members)) in same.iter().enumerate() {
            members.iter().for_each(|&at| places[at] = place);
        }
        let distinct = Vec::from_iter(same.iter().map(|((question, _), _)| *question));
        Ok(Self { situations: likelihood.situations(&distinct, &|_| ()), places })
    }

    /// Each is the index of a question, and the square that answers it.
    pub fn moves(&self, played: impl Iterator<Item = (usize, Square)>) -> Box<dyn Moves> {
        self.situations.moves(&mut played.map(|(question, square)| (self.places[question], square)))
    }
}

fn read_in_jobs(run: &Run, emulators: &[&Emulated], questions: &[Question]) -> Result<Outcome<()>> {
    const POSITIONS_A_JOB: usize = 1000;
    let mut jobs = Vec::new();
    for (at, &Emulated { sights, model, .. }) in emulators.iter().enumerate() {
        let views =
            group_by(questions, |(position, _)| sights.view(position)).into_iter().map(|(view, _)| view);
        let whose = if at == 0 { String::new() } else { format!(" for {}", model.name) };
        let job = |(part, views): (usize, &[View])| {
            let mut inputs = Fingerprint::builder();
            views.iter().for_each(|(image, _)| _ = inputs.position(image));
            views
                .iter()
                .filter(|_| model.reads_history())
                .for_each(|(image, _)| _ = inputs.last_moves(image));
            let (name, cost) = (format!("positions{whose}, part {}", part + 1), views.len() as u64);
            Job { name, inputs: inputs.finish(), cost, task: (sights, views.to_vec()) }
        };
        jobs.extend(Vec::from_iter(views).chunks(POSITIONS_A_JOB).enumerate().map(job));
    }
    let features = all_of!(run.pooled_stage("positions", &jobs, |(sights, views), progress| {
        let mut features = Vec::new();
        for batch in views.chunks(100) {
            features.par_extend(batch.par_iter().map(|view| sights.features(view).to_vec()));
            progress.set(features.len() as f64 / views.len() as f64);
        }
        Ok(features)
    }));
    for (Job { task: (sights, views), .. }, features) in jobs.into_iter().zip(features) {
        sights.keep(views.into_iter().zip(features));
    }
    Ok(Outcome::Done(()))
}

/// By trial: the true model's move, at the linear predictors of the trial's cell.
pub fn played(
    regression: &Regression,
    question: impl Fn(usize) -> Question + Sync,
    point: impl Fn(&Cell) -> Vec<f64> + Sync,
    seed: Seed,
) -> Vec<Square> {
    let of_cell = |cell: &Cell| {
        let planner = regression.planner(point(cell));
        let choose = |&trial: &usize| {
            let (position, choices): (Position, _) = question(trial);
            let offered = Some(choices).filter(|&own| own != position.empty_squares());
            (
                trial,
                Sampler::offering(&position, offered, |own| own.choose(&planner, seed.nth(trial as u64)).0),
            )
        };
        Vec::from_iter(cell.trials.iter().map(choose))
    };
    let mut all: Vec<_> = regression.design.cells.par_iter().flat_map_iter(of_cell).collect();
    all.sort_by_key(|&(trial, _)| trial);
    all.into_iter().map(|(_, square)| square).collect()
}

/// The moves of a study, by the cells of its regression.
pub struct Study<'a> {
    pub regression: &'a Regression<'a>,
    /// By person, then by cell.
    cells: Vec<Vec<Box<dyn Moves>>>,
}

impl<'a> Study<'a> {
    /// `answer` gives a trial's question and the square that was played.
    pub fn new(
        regression: &'a Regression,
        prepared: &Prepared,
        answer: impl Fn(usize) -> (usize, Square),
    ) -> Self {
        let of_cell = |cell: &Cell| prepared.moves(cell.trials.iter().map(|&trial| answer(trial)));
        let cells = regression.design.cells_by_person().map(|own| own.iter().map(of_cell).collect());
        Self { regression, cells: cells.collect() }
    }

    /// Of a person, a cell and its linear predictors. It also writes the gradient.
    pub fn log_likelihood(&self) -> impl Fn(usize, usize, &[f64], &mut [f64]) -> f64 + Sync {
        |person, cell, point, gradient| {
            stats::total(&self.regression.evaluate(&*self.cells[person][cell], point, gradient))
        }
    }

    /// By trial.
    pub fn probabilities(&self, at: &Snapshot) -> Vec<f64> {
        let cells = &self.regression.design.cells;
        let mut all = vec![0.0; self.regression.design.moves()];
        for (cell, moves) in cells.iter().zip(self.cells.iter().flatten()) {
            let logs = self.regression.evaluate(&**moves, &self.regression.point(cell, at), &mut []);
            cell.trials.iter().zip(logs).for_each(|(&trial, log)| all[trial] = f64::from(log).exp());
        }
        all
    }
}

/// A study, and how it is sampled.
pub struct Sampled<'a> {
    /// The start of its jobs' names.
    pub name: String,
    pub study: Study<'a>,
    pub length: Length,
    pub watched: Box<Watched<'a>>,
    pub seed: Seed,
}

/// Runs [`CHAINS`] for each study of these moves. Within the same job, `then` gets the study's index, the chain's
/// number, the chain and its seed. `sequel` is of what that reads.
pub fn run_chains<R: Serialize + DeserializeOwned + Send>(
    run: &Run,
    (studies, observations): (&[Sampled], &[Observation]),
    sequel: &Fingerprint,
    then: impl Fn(usize, usize, Chain, Seed) -> R + Sync,
) -> Result<Outcome<Vec<R>>> {
    let [plain, whole] = [fingerprint, fingerprint_with_history].map(|of| of(observations));
    let job = |name: String, study: usize, task: usize| {
        let regression = studies[study].study.regression;
        let cells = regression.design.cells.iter().map(|cell| (cell.person, &cell.trials, &cell.raw));
        // The jobs of an emulator's positions answer for their last moves.
        let (moves, cost) = if regression.space.emulated().is_some() { (&plain, 4) } else { (&whole, 1) };
        Job { name, inputs: Fingerprint::of(&(moves, Vec::from_iter(cells), sequel)), cost, task }
    };
    let seed = |study: usize, chain: usize| studies[study].seed.nth(chain as u64);
    let begin =
        |study: usize, chain| Chain::new(&studies[study].study.regression.hierarchy, seed(study, chain));

    if studies.iter().any(|own| own.length.jobs() == CHAINS) {
        let name = |at: usize| format!("{}, chain {}", studies[at / CHAINS].name, at % CHAINS + 1);
        let jobs = Vec::from_iter((0..studies.len() * CHAINS).map(|at| job(name(at), at / CHAINS, at)));
        return Ok(Outcome::Done(all_of!(run.stage("chains", &jobs, |&task, progress| {
            let (at, number) = (task / CHAINS, task % CHAINS);
            let Sampled { study, length, .. } = &studies[at];
            let advance = |chain: &mut Chain| {
                chain.advance(
                    &study.regression.hierarchy,
                    &study.log_likelihood(),
                    length.warmup,
                    seed(at, number),
                );
                chain.share_done(length.warmup, length.draws)
            };
            let chain = run.in_rounds(&jobs[task], progress, || begin(at, number), advance)?;
            Ok(then(at, number, chain, seed(at, number)))
        }))));
    }
    let jobs = Vec::from_iter(studies.iter().enumerate().map(|(at, own)| job(own.name.clone(), at, at)));
    let results = all_of!(run.stage("chains", &jobs, |&at, progress| {
        let Sampled { study, length, watched, .. } = &studies[at];
        let mut watch = Watch::new(*length, watched).expect("these chains run on");
        let advance = |chains: &mut Vec<Chain>| {
            let (hierarchy, likelihood) = (&study.regression.hierarchy, study.log_likelihood());
            Chain::advance_all(chains, hierarchy, &likelihood, length.warmup, studies[at].seed);
            watch.progress(chains)
        };
        let begin = || (0..CHAINS).map(|number| begin(at, number)).collect();
        let chains = run.in_rounds(&jobs[at], progress, begin, advance)?.into_par_iter().enumerate();
        Ok(chains.map(|(number, chain)| then(at, number, chain, seed(at, number))).collect::<Vec<_>>())
    }));
    Ok(Outcome::Done(results.into_iter().flatten().collect()))
}
