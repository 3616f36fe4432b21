//! How well a network that learns from the moves can predict them, and where it differs from a model.

use crate::crossval::CrossValidation;
use anyhow::{Context, Result, ensure};
use data::units::observations;
use data::{Frame, Trial, TrialLog};
use game::Canonical;
use infer::Space;
use infer::folds::require_same_trials;
use infer::parameters::{Assignment, Group, Parameters};
use infer::trial_keys::TrialKeys;
use likelihood::emulated::Person;
use likelihood::{Habits, chance_nll, with_lapses};
use rayon::prelude::*;
use run::{Fingerprint, Finished, Job, Outcome, Run, Session, all_of, fingerprint_with_history};
use serde_json::json;
use stats::{Estimate, group_by, mean};
use std::collections::{HashMap, HashSet};

pub const EPOCHS: u32 = 4;
/// What `summary.csv` calls the network.
pub const NETWORK: &str = "ceiling";
const BOARDS_SHOWN: usize = 12;

pub struct Options<'a> {
    /// That of a cross-validation, from which the parameters were read.
    pub folder: &'a data::Input,
    pub emulators: &'a [data::Input],
    pub epochs: u32,
}

data::columns! {
    pub struct Share { model: String, nll: f64, chance_nll: f64, above_ceiling: f64, above_ceiling_sem: f64, share: f64 }
    pub struct TrialFit { network_nll: f64, model_nll: f64, divergence: f64, network_nll_with_habits: Option<f64> }
    pub struct Disagreement {
        board: String, k: usize, to_move: String, last_move: String, played: String, square: String,
        model_probability: f64, network_probability: f64,
    }
}

data::tables! {
    pub struct Ceiling { summary: Frame<Share>, trials: Frame<TrialFit>, disagreements: Frame<Disagreement> }
}

/// A held-out trial, with the probability of each empty square by the model's emulator and by the network.
struct Predicted<'a> {
    trial: &'a Trial,
    unit: usize,
    probabilities: [Vec<f32>; 2],
    /// Its person's, if the cross-validation had habits.
    habits: Option<&'a Habits>,
}

impl Predicted<'_> {
    fn fit(&self) -> TrialFit {
        let [model, network] = &self.probabilities;
        let played =
            self.trial.position.empty_squares().iter().position(|square| Some(square) == self.trial.played);
        let nll = |own: &[f32]| -f64::from(own[played.expect("the move is legal")]).ln();
        let divergence =
            network.iter().zip(model).map(|(own, other)| f64::from(own * (own / other).ln())).sum();
        let network_nll = nll(network);
        let mixed = |habits: &Habits| -habits.mixed(&self.trial.observation(), (-network_nll).exp()).ln();
        TrialFit {
            network_nll,
            model_nll: nll(model),
            divergence,
            network_nll_with_habits: self.habits.map(mixed),
        }
    }
}

pub fn ceiling(
    log: &TrialLog,
    parameters: &Parameters,
    options: &Options,
    session: &Session,
) -> Result<Outcome<Finished<Ceiling>>> {
    let advice = || format!("{} is not the folder of a finished `planfit crossval`", options.folder);
    let compared = Finished::<CrossValidation>::load(options.folder).with_context(advice)?;
    ensure!(compared.record.manifest.command == "crossval", advice());
    log.require_memory(4000)?;
    require_same_trials(options.folder, log, session)?;
    log.require_free_moves("the network")?;
    let (assignment, model, rules) =
        (parameters.assign(log, false)?, &parameters.model, log.trials()[0].position.rules());
    infer::models::check_boards(log, |own| {
        ensure!(
            own == rules,
            "the network learns one game, and this trial differs from the first in its board or k"
        );
        Ok(())
    })?;
    let scores = unit_scores(&compared, &assignment)?;
    let space =
        Space::with_likelihoods(std::slice::from_ref(model), rules, options.emulators, (session, "ceiling"))?
            .remove(0);
    let untuned = space
        .emulated()
        .with_context(|| {
            format!(
                "the network starts from an emulator, and model {} has none; cross-validate one that searches too, and give it as --model",
                model.name
            )
        })?
        .widened();
    let settings = json!({ "model": parameters.model_identity(), "emulator": space.emulator(), "epochs": options.epochs });
    let run = Run::open(session, "ceiling", &settings)?;

    let groups = &assignment.groups;
    let draws = |group: &Group| {
        let row = &parameters.rows[group.rows[0]];
        let all = if row.draws.is_empty() { std::slice::from_ref(&row.values) } else { &row.draws[..] };
        Vec::from_iter(all.iter().map(|values| model.coordinates(values)))
    };
    let inputs = Fingerprint::of(&Vec::from_iter(groups.iter().map(|group| {
        (
            fingerprint_with_history(&observations(group.trials.iter().copied())),
            parameters.fingerprint_with_draws(group.rows[0]),
        )
    })));
    let folds = group_by(0..groups.len(), |&at| &groups[at].fold);
    let job = |(fold, held_out): &(&String, Vec<usize>)| Job {
        name: format!("fold {fold}"),
        inputs: inputs.clone(),
        cost: 1,
        task: held_out.clone(),
    };
    // The fit without this fold stands for its person, so nothing that is held out reaches the network.
    let training = |&at: &usize| {
        let others = (0..groups.len()).filter(|&other| other != at && groups[other].unit == groups[at].unit);
        let trials = others.flat_map(|other| groups[other].trials.iter().copied());
        Person { draws: draws(&groups[at]), observations: observations(trials) }
    };
    let results = all_of!(run.stage("tune", &Vec::from_iter(folds.iter().map(job)), |held_out, progress| {
        let (mut tuned, seed) = (untuned.clone(), session.seed().named(&groups[held_out[0]].fold));
        let people = Vec::from_iter(held_out.iter().map(training));
        tuned.learn(&people, options.epochs as usize, seed, &|share| progress.set(share));
        let both = [untuned.clone(), tuned].map(|own| with_lapses(model, own));
        let test = |&at: &usize| {
            let players = both.each_ref().map(|own| own.clone().players(&draws(&groups[at])));
            let mean = |each: Vec<f32>| each.iter().sum::<f32>() / each.len() as f32;
            let of = |trial: &&Trial| {
                players
                    .each_ref()
                    .map(|own| Vec::from_iter(own(&trial.observation().question()).into_iter().map(mean)))
            };
            groups[at].trials.par_iter().map(of).collect::<Vec<_>>()
        };
        Ok(Vec::from_iter(held_out.iter().flat_map(test)))
    }));
    // If the models were scored with habits, the network must be too.
    let likelihood = with_lapses(model, untuned.clone());
    let habits_of = |at: usize| {
        let Person { draws, observations } = training(&at);
        Habits::beside(&observations, |_, position| {
            let (empty, mut by_square) = (position.empty_squares(), vec![0.0; rules.square_count()]);
            for (square, each) in empty.iter().zip(likelihood.clone().players(&draws)(&(*position, empty))) {
                by_square[square.index()] = f64::from(each.iter().sum::<f32>()) / each.len() as f64;
            }
            by_square
        })
    };
    let has_habits = compared.record.settings()["habits"] == true;
    let habits: Vec<Habits> =
        (0..groups.len()).into_par_iter().filter(|_| has_habits).map(habits_of).collect();
    let held_out = folds
        .iter()
        .flat_map(|(_, own)| own)
        .flat_map(|&at| groups[at].trials.iter().map(move |&trial| (trial, at)));
    let predicted = held_out.zip(results.into_iter().flatten());
    let mut predicted = Vec::from_iter(predicted.map(|((trial, at), probabilities)| Predicted {
        trial,
        unit: groups[at].unit,
        probabilities,
        habits: habits.get(at),
    }));
    predicted.sort_by_key(|own| own.trial.row);
    let trials =
        TrialKeys::table(log, &assignment.folds, predicted.iter().map(|own| (own.trial, vec![own.fit()])));
    let disagreements = TrialKeys::table(log, &assignment.folds, disagreements(&predicted).into_iter());
    run.finish(Ceiling { summary: shares(scores, &predicted, &assignment), trials, disagreements })
}

/// By model of the cross-validation, and by unit: the held-out NLL. Its own units may hold several people.
fn unit_scores(compared: &CrossValidation, assignment: &Assignment) -> Result<Vec<(String, Vec<f64>)>> {
    let of_model = |(model, rows): (String, Vec<&data::Keyed<crate::scores::TrialScore>>)| {
        let units =
            group_by(rows, |row| Vec::from_iter(assignment.keys.names().iter().map(|name| row.key(name))));
        let by_keys: HashMap<_, _> = units.into_iter().collect();
        let nll = |unit: &data::units::Unit| {
            let rows = by_keys.get(&unit.keys).filter(|rows| rows.len() == unit.trials.len());
            rows.map(|rows| mean(&Vec::from_iter(rows.iter().map(|row| row.nll.value)))).with_context(|| {
                format!("the cross-validation scored other moves of {} under model {model}; give the log that it was run on", unit.name)
            })
        };
        let scores = assignment.units.iter().map(nll).collect::<Result<_>>()?;
        Ok((model, scores))
    };
    compared.scores.trials.groups(|row| row.model.clone()).into_iter().map(of_model).collect()
}

fn shares(
    mut scores: Vec<(String, Vec<f64>)>,
    predicted: &[Predicted],
    assignment: &Assignment,
) -> Frame<Share> {
    let mut network = vec![0.0; assignment.units.len()];
    for own in predicted {
        let fit = own.fit();
        network[own.unit] += fit.network_nll_with_habits.unwrap_or(fit.network_nll)
            / assignment.units[own.unit].trials.len() as f64;
    }
    let chance_nll = mean(&Vec::from_iter(
        assignment.units.iter().map(|unit| chance_nll(&observations(unit.trials.iter().copied()))),
    ));
    scores.push((NETWORK.into(), network.clone()));
    scores.sort_by(|a, b| mean(&a.1).total_cmp(&mean(&b.1)));
    let share = |(model, nlls): (String, Vec<f64>)| {
        // The participant is the first key.
        let above = (0..nlls.len()).map(|unit| (assignment.units[unit].keys[0], nlls[unit] - network[unit]));
        let Estimate { value: above_ceiling, se: above_ceiling_sem } = Estimate::across_people(above).0;
        Share {
            model,
            nll: mean(&nlls),
            chance_nll,
            above_ceiling,
            above_ceiling_sem,
            share: (chance_nll - mean(&nlls)) / (chance_nll - mean(&network)),
        }
    };
    scores.into_iter().map(share).collect()
}

/// The boards with the largest divergence, each once, with a row for each empty square.
fn disagreements<'a>(predicted: &[Predicted<'a>]) -> Vec<(&'a Trial, Vec<Disagreement>)> {
    let (mut ranked, mut seen) =
        (Vec::from_iter(predicted.iter().map(|own| (own.fit().divergence, own))), HashSet::new());
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    let rows = |&Predicted { trial, probabilities: [ref model, ref network], .. }: &Predicted<'a>| {
        let (position, rules) = (trial.position, trial.position.rules());
        let name = |square: Option<_>| square.map(|square| rules.square_name(square)).unwrap_or_default();
        let row = |(at, square): (usize, _)| Disagreement {
            board: position.to_string(),
            k: rules.k(),
            to_move: position.mover().to_string(),
            last_move: name(position.last_moves()[1]),
            played: name(trial.played),
            square: rules.square_name(square),
            model_probability: model[at].into(),
            network_probability: network[at].into(),
        };
        (trial, position.empty_squares().iter().enumerate().map(row).collect())
    };
    let distinct = ranked
        .into_iter()
        .map(|(_, own)| own)
        .filter(|own| seen.insert(Canonical::of(&own.trial.position).image));
    distinct.take(BOARDS_SHOWN).map(rows).collect()
}
