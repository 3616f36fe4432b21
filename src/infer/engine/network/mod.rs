//! The engine of `convnet`: one network for each fold, trained on the moves of all units.

mod training;

use super::{Engine, Plan};
use crate::table::{Epoch, Learnt};
use crate::{Fit, Method, Prior, Space, Task, Warning};
use anyhow::{Context, Result, ensure};
use data::frame::OrBlank;
use game::Observation;
use likelihood::ibs::Nll;
use likelihood::{Replay, chance_nll};
use model::Planner;
use model::convnet::DESIGN;
use run::{Fingerprint, Job, Outcome, Run, fingerprint, proceed};
use stats::group_by;
use training::Course;

/// One move in this many decides when to stop, where no fold does.
const VALIDATION_STRIDE: usize = 5;
/// Galbiati (2016) found it no better than chance on one person's 137 moves.
const ENOUGH_MOVES: usize = 1000;

pub struct Training;

impl Engine for Training {
    fn suits(&self, space: &Space) -> bool {
        space.model.is_network
    }

    fn prepare<'a>(
        &self,
        run: &Run,
        tasks: &[&'a Task],
        _: &'a Method,
        learnt: &mut Learnt,
    ) -> Result<Outcome<Vec<Plan<'a>>>> {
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
                inputs: Fingerprint::of(&(
                    &members[0].name,
                    fingerprint(&training),
                    fingerprint(&validation),
                )),
                cost: training.len() as u64,
                task: index,
            });
            moves.push((training, validation, members[0].seed.named("network")));
        }
        // Each is a pool of its own, so that a run of other models can gain them.
        let indices: Vec<usize> = (0..jobs.len()).collect();

        let alone: Vec<_> = indices.chunks(1).collect();
        let trained = proceed!(run.stage_of_pools("network", &jobs, &alone, |&index, progress| {
            let (training, validation, seed) = &moves[index];
            let course = Course::new(training, validation, *seed);
            Ok(run
                .in_rounds(&jobs[index], progress, || course.begin(), |learner| course.advance(learner))?
                .outcome)
        }));

        let file = |fold: Option<u32>| {
            fold.map_or("convnet.weights".into(), |fold| format!("convnet-fold-{fold}.weights"))
        };
        let (epochs, mut planners) = (learnt.training.insert(Default::default()), Vec::new());
        for ((&(fold, _), (training, ..)), trained) in pools.iter().zip(&moves).zip(trained) {
            planners.push(trained.map(|trained| {
                epochs.extend((1..).zip(trained.epochs).map(|(epoch, [training_nll, validation_nll])| {
                    Epoch {
                        fold: OrBlank(fold),
                        epoch,
                        training_nll,
                        validation_nll,
                        kept: epoch == trained.best_epoch,
                    }
                }));
                let network = DESIGN.with_weights(training[0].position.rules().into(), trained.weights);
                run.attach(&file(fold), data::weights_file::bytes(&network));
                Planner::of_network(network.into())
            }));
        }
        let plan = |&task: &&'a Task| {
            let pool = pools.partition_point(|&(fold, _)| fold < task.fold);
            let (planner, seen) = (planners[pool].clone(), moves[pool].0.len() + moves[pool].1.len());
            Plan {
                fit: Box::new(move |_| {
                    Ok(score(task, planner.clone().context("its network could not be trained")?, seen))
                }),
                pooled: Some(jobs[pool].inputs.clone()),
                optimizer: "nesterov",
                prior: Prior::None,
                weights_file: Some(file(task.fold)),
            }
        };
        Ok(Outcome::Done(tasks.iter().map(plan).collect()))
    }
}

/// A network that has seen so many moves, as one unit's fit.
fn score(Task { observations, seed, .. }: &Task, planner: Planner, seen: usize) -> (Fit, Vec<Planner>) {
    let planners = vec![planner];
    let score = Nll::mean(&Replay { observations, planners: &planners }.score(1.0, *seed));
    let warnings = [
        (score.nll >= chance_nll(observations)).then_some(Warning::NoBetterThanChance),
        (seen < ENOUGH_MOVES).then_some(Warning::TooFewMovesForNetwork),
    ];
    let warnings = warnings.into_iter().flatten().collect();
    (Fit { trials: observations.len(), score, warnings, ..Fit::default() }, planners)
}

/// The training moves, and the validation moves.
fn split(tasks: &[&Task]) -> [Vec<Observation>; 2] {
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
