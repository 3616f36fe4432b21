//! The emulators that a run can use: the user's, the built-in ones, and those that it tunes for itself.

mod built_in;
pub mod training;
mod tuned;

pub use built_in::{built_in, nearest};

use crate::space::Space;
use anyhow::{Result, bail, ensure};
use data::{DataError, Input};
use game::Rules;
use likelihood::emulated::{Emulated, Emulator, Sights};
use model::{Model, Parameter};
use run::Session;
use stats::Estimate;
use std::sync::Arc;

pub const FILE: &str = "model.emulator";

/// In nats per move. An emulator that is further from its model gets a warning, and a run does not keep to one that it tuned.
pub const WORST_DIVERGENCE: f64 = 0.05;

/// `input` is an emulator's file, or the run that made it.
pub fn read(input: &Input) -> Result<Emulator> {
    run::Manifest::require_finished(input)?;
    let file = input.or_part(FILE)?;
    Ok(Emulator::parse(&file.bytes()?).map_err(|cause| DataError::at(file.origin(), cause))?)
}

pub fn check_known(emulated: &Emulated, values: &[f64]) -> Result<()> {
    let own = emulated.emulator().model.values_of(&emulated.model, values);
    for axis in &emulated.emulator().region().0 {
        let ([low, high], name) = (axis.bounds, &axis.name);
        ensure!(
            (low..=high).contains(&own[axis.index]),
            "the emulator knows {name} only from {low} to {high}; for more, use a model file with those bounds"
        );
    }
    Ok(())
}

/// Those of one run.
pub struct Emulators<'a> {
    /// The user's come first. Models that share an emulator share what it has read.
    in_use: Vec<Arc<Sights>>,
    given: usize,
    session: &'a Session,
    /// Then the run keeps the emulators of version 0.1.0, and tunes none.
    is_of_first_version: bool,
}

impl<'a> Emulators<'a> {
    /// `paths` are the user's, each of which must serve one of the models.
    pub fn new(
        paths: &[Input],
        models: &[Arc<Model>],
        rules: Rules,
        (session, command): (&'a Session, &str),
    ) -> Result<Self> {
        let mut in_use = Vec::new();
        for path in paths {
            let emulator = read(path)?;
            ensure!(
                models.iter().any(|model| emulator.coverage(model, rules).is_some()),
                "{} emulates model {}{} on a board of {}, which this run does not fit; `planfit emulate` trains another",
                path,
                emulator.model.name,
                if emulator.model.text.is_some() { ", as its file was then," } else { "" },
                emulator.board()
            );
            in_use.push(Arc::new(Sights::new(emulator.into())));
        }
        Ok(Self {
            in_use,
            given: paths.len(),
            session,
            is_of_first_version: session.began_in_first_version(command),
        })
    }

    /// An error unless it knows every value that the fit can reach.
    fn put_to(&mut self, space: &Space, emulator: Arc<Emulator>, divergence: Estimate) -> Result<Emulated> {
        let known = self.in_use.iter().position(|own| own.emulator.digest == emulator.digest);
        let at = known.unwrap_or(self.in_use.len());
        self.in_use.extend(known.is_none().then(|| Sights::new(emulator).into()));
        // A small validation can come out below 0.
        let emulated =
            Emulated::new(self.in_use[at].clone(), space.model.clone(), divergence.value.max(divergence.se));
        space.extremes().iter().try_for_each(|values| check_known(&emulated, values))?;
        Ok(emulated)
    }

    /// The one that serves this fit, or why none does. It does not depend on the run's other models.
    pub(crate) fn find(&mut self, space: &Space, games: &[Rules]) -> Result<Emulated> {
        let (model, rules) = (&space.model, games[0]);
        ensure!(games.len() == 1, "the log holds several games, and an emulator knows one; split the log");
        ensure!(space.free().next().is_some(), "model {} has nothing to sample", model.name);
        let covering =
            |emulator: Arc<Emulator>| Some((emulator.coverage(model, rules)?.divergence, emulator));
        if let Some((divergence, own)) =
            self.in_use[..self.given].iter().find_map(|own| covering(own.emulator.clone()))
        {
            return self.put_to(space, own, divergence);
        }
        if self.is_of_first_version {
            let Some((divergence, own)) = covering(built_in::released(model)) else {
                bail!("this run began before model {} had an emulator; give a new --out", model.name)
            };
            return self.put_to(space, own, divergence);
        }
        let holding = || built_in::holding(model).filter(|own| own.board() == rules.into());
        let ready = covering(built_in(model)).or_else(|| holding().map(|own| (own.divergence(), own)));
        if let Some(emulated) = ready.and_then(|(divergence, own)| self.put_to(space, own, divergence).ok()) {
            return Ok(emulated);
        }

        let emulator = tuned::tuned(&reaching(space), rules, self.session)?;
        let (divergence, name) =
            (emulator.divergence(), if model.text.is_some() { &model.source } else { &model.name });
        ensure!(
            divergence.value <= WORST_DIVERGENCE,
            "the emulator that was tuned for model {} has a divergence of {:.3}, above {WORST_DIVERGENCE}; `planfit emulate \
             --model {name} --board {}x{} --k {} --start` trains a better one for --emulator",
            model.name,
            divergence.value,
            rules.rows(),
            rules.cols(),
            rules.k()
        );
        self.put_to(space, emulator, divergence)
    }
}

/// The space's model, with bounds that also hold the values that are set.
fn reaching(space: &Space) -> Arc<Model> {
    let (mut model, [lowest, highest]) = (Model::clone(&space.model), space.extremes());
    for (Parameter { bounds, .. }, (low, high)) in
        model.parameters.iter_mut().zip(lowest.into_iter().zip(highest))
    {
        *bounds = low.min(*bounds.start())..=high.max(*bounds.end());
    }
    model.into()
}

#[cfg(test)]
mod tests {
    use super::*;
    use game::Position;
    use likelihood::emulated::divergence;
    use model::Sampler;
    use stats::{Estimate, Seed};

    #[test]
    fn a_model_starts_from_its_nearest_emulator_and_is_mirrored_only_if_symmetric() {
        for (statements, start, is_held, is_symmetric) in [
            ("main\nfix w_3 = 5\nprior w_4 = 5 to 20", "main", true, true),
            ("main\nfix w_3 = -9", "main", false, true),
            ("main\ntie w_2unconn = w_2conn", "main", false, true),
            ("main\nfeature w_new\nsquares corners", "triangle", false, true),
            ("extended\nfeature w_new\nsquares a1", "extended", false, false),
            ("no-noise\nfree opponent_scale", "no-noise", false, false),
            ("mcts\nfix exploration = 0.5", "mcts", true, true),
        ] {
            let model = Model::from_text(&format!("format 1\nname own\nbase {statements}"), "").unwrap();
            assert_eq!(nearest(&model).model.name, start, "{statements}");
            assert_eq!(built_in::holding(&model).is_some(), is_held, "{statements}");
            assert_eq!(model.is_symmetric(Rules::FOUR_IN_A_ROW), is_symmetric, "{statements}");
        }
    }

    /// They were made by an earlier build, so this also tells if the features or the search have drifted.
    #[test]
    fn the_built_in_emulators_are_close_to_real_searches_and_tell_vectors_apart() {
        let boards = include_str!("../../../data/example.csv")
            .lines()
            .skip(1)
            .step_by(8)
            .map(|line| line.split(',').nth(1));
        let positions: Vec<_> =
            boards.map(|board| Position::parse(board.unwrap(), 4, None).unwrap()).collect();
        let selected = |name| Model::selected_by(name).unwrap();
        for model in ["extended", "paper"].into_iter().flat_map(selected) {
            assert!(built_in(&model).coverage(&model, Rules::FOUR_IN_A_ROW).is_some(), "{}", model.name);
        }
        for name in ["main", "no-scale", "no-tree", "extended", "triangle", "orientation-weights"] {
            let model = Model::named(name).unwrap();
            let emulated = Emulated::new(Sights::new(built_in(&model)).into(), model.clone(), 0.0);
            let (likelihood, values) = (likelihood::with_lapses(&model, emulated), model.typical_values());
            let mean_divergence = |claimed: &[f64]| {
                let mut claimed = claimed.to_vec();
                claimed[model.index_of("lapse_rate").unwrap()] = 0.0;
                let players = likelihood.clone().players(&[model.coordinates(&claimed)]);
                let of = |position: &Position| {
                    let (planner, mut counts) = (model.planner(&values), [0; 36]);
                    Sampler::at(position, |sampler| {
                        (0..200).for_each(|seed| {
                            counts[sampler
                                .search(&planner, Seed::new(seed).named(&position.to_string()))
                                .square()
                                .index()] += 1
                        });
                    });
                    let counts =
                        Vec::from_iter(position.empty_squares().iter().map(|square| counts[square.index()]));
                    divergence(&counts, &players(&(*position, position.empty_squares())).concat(), 0.025)
                };
                Estimate::mean(positions.iter().map(of)).value
            };
            let mut other = values.clone();
            other[model.index_of("w_2conn").unwrap()] *= 2.0;
            let [right, wrong] = [&values, &other].map(|claimed| mean_divergence(claimed));
            assert!(right < 0.02 && wrong > 0.05, "{name}: {right} and {wrong}");
        }
    }
}
