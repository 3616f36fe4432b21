//! The pooled stage of `convnet`: one network for each fold, trained on the moves of all units.

mod training;

use super::{Fit, Task, Warning};
use anyhow::{Context, Result, ensure};
use data::units::FOLD;
use data::{Cell, CsvFile};
use game::Observation;
use likelihood::ibs::Nll;
use likelihood::{Replay, chance_nll};
use model::Planner;
use model::convnet::DESIGN;
use run::fingerprint;
use run::{Fingerprint, Job, Run};
use stats::group_by;
use std::sync::Arc;
use training::{Course, Outcome};

/// The column of `params.csv` that names a row's weights file, from that file's own folder.
pub const NETWORK_COLUMN: &str = "network";

/// One move in this many decides when to stop, where no fold does.
const VALIDATION_STRIDE: usize = 5;
/// Galbiati (2016) found it no better than chance on one person's 137 moves.
const ENOUGH_MOVES: usize = 1000;

pub fn weights_file(fold: Option<u32>) -> String {
    fold.map_or("convnet.weights".into(), |fold| format!("convnet-fold-{fold}.weights"))
}

pub struct Trained {
    pub fold: Option<u32>,
    /// Of the moves that it was trained on.
    pub source: Fingerprint,
    /// With whether it saw too few moves. `None` if the training failed.
    network: Option<(Planner, bool)>,
}

impl Trained {
    /// The network as one unit's fit.
    pub fn fit<T>(&self, task: &Task<T>) -> Result<(Fit, Planner)> {
        let (planner, is_starved) = self.network.clone().context("its network could not be trained")?;
        let observations = &task.observations;
        let score = Nll::mean(
            &Replay { observations, planners: std::slice::from_ref(&planner) }.score(1.0, task.seed),
        );
        let is_poor = score.nll >= chance_nll(observations);
        let warnings = is_poor
            .then_some(Warning::NoBetterThanChance)
            .into_iter()
            .chain(is_starved.then_some(Warning::TooFewMovesForNetwork))
            .collect();
        let (values, intervals, covariance) = Default::default();
        Ok((Fit { values, intervals, covariance, trials: observations.len(), score, warnings }, planner))
    }
}

/// The training moves, and the validation moves.
fn split<T>(tasks: &[&Task<T>]) -> [Vec<Observation>; 2] {
    let flagged = tasks.iter().flat_map(|task| {
        let flags = task.is_validation.iter().copied().chain(std::iter::repeat(false));
        let seeds = (0..).map(|index| task.seed.named("validation").nth(index));
        task.observations.iter().copied().zip(flags.zip(seeds))
    });
    let mut moves: Vec<_> = flagged.collect();
    if moves.iter().all(|(_, (flag, _))| *flag == moves[0].1.0) {
        moves.sort_by_key(|(_, (_, seed))| seed.bits());
        moves
            .iter_mut()
            .enumerate()
            .for_each(|(index, (_, (flag, _)))| *flag = index % VALIDATION_STRIDE == 0);
    }
    [false, true].map(|wanted| {
        moves.iter().filter(|(_, (flag, _))| *flag == wanted).map(|&(observation, _)| observation).collect()
    })
}

/// Also writes the weights files and `training.csv`.
pub fn train_all<T>(run: &Run, tasks: &[&Task<T>]) -> Result<Vec<Trained>> {
    let mut pools = group_by(tasks.iter().copied(), |task| task.fold);
    pools.sort_by_key(|&(fold, _)| fold);
    let (mut jobs, mut moves) = (Vec::new(), Vec::new());
    for (index, (fold, members)) in pools.iter_mut().enumerate() {
        // The order of the log's units must not matter.
        members.sort_by_key(|task| &task.name);
        let [training, validation] = split(members);
        ensure!(
            !training.is_empty(),
            "convnet needs at least two moves to train on, and learns little from under {ENOUGH_MOVES}"
        );
        jobs.push(Job {
            name: fold.map_or("the network".into(), |fold| format!("the network of fold {fold}")),
            inputs: Fingerprint::of(&(&members[0].name, fingerprint(&training), fingerprint(&validation))),
            cost: training.len() as u64,
            task: index,
        });
        moves.push((training, validation, members[0].seed.named("network")));
    }
    // Each is a pool of its own, so that a run of other models can gain them.
    let indices: Vec<usize> = (0..jobs.len()).collect();
    let outcomes: Vec<Option<Outcome>> = run.old_stage_of_pools(
        "network",
        &jobs,
        &indices.chunks(1).collect::<Vec<_>>(),
        |&index, progress| {
            let (training, validation, seed) = &moves[index];
            let course = Course::new(training, validation, *seed);
            Ok(run
                .in_rounds(&jobs[index], progress, || course.begin(), |learner| course.advance(learner))?
                .outcome)
        },
    )?;

    let mut file = CsvFile::create(
        &run.path("training.csv"),
        [FOLD, "epoch", "training_nll", "validation_nll", "kept"],
    )?;
    let mut trained = Vec::new();
    for (Job { inputs, task: index, .. }, outcome) in jobs.into_iter().zip(outcomes) {
        let (fold, (training, validation, _)) = (pools[index].0, &moves[index]);
        let mut keep = |outcome: Outcome| -> Result<_> {
            for (epoch, &[training, validation]) in (1..).zip(&outcome.epochs) {
                file.row([
                    fold.into(),
                    Cell::from(epoch),
                    Cell::rounded(training),
                    Cell::rounded(validation),
                    (epoch == outcome.best_epoch).into(),
                ])?;
            }
            let network = DESIGN.with_weights(training[0].position.rules().into(), outcome.weights);
            data::write_atomically(&run.path(&weights_file(fold)), network.to_file_bytes())?;
            Ok((Planner::of_network(Arc::new(network)), training.len() + validation.len() < ENOUGH_MOVES))
        };
        trained.push(Trained { fold, source: inputs, network: outcome.map(&mut keep).transpose()? });
    }
    file.finish()?;
    Ok(trained)
}
