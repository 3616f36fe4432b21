//! The emulators that a run can use: the built-in ones, and the user's.

use crate::space::Space;
use anyhow::{Result, anyhow, ensure};
use data::{DataError, Input};
use embedded::EMULATORS;
use game::Rules;
use likelihood::emulated::{Emulated, Emulator, Sights};
use model::Model;
use std::sync::{Arc, OnceLock};

pub const FILE: &str = "model.emulator";

/// The model's own, if it has one, or else that of `main`, which covers some lesions too.
pub fn built_in(model: &Model) -> Arc<Emulator> {
    static PARSED: [OnceLock<Arc<Emulator>>; EMULATORS.len()] = [const { OnceLock::new() }; _];
    let at = EMULATORS.iter().position(|(name, _)| *name == model.name).unwrap_or(0);
    PARSED[at].get_or_init(|| Emulator::parse(EMULATORS[at].1).expect("the tests read it").into()).clone()
}

/// `input` is an emulator's file, or the run that made it.
pub fn read(input: &Input) -> Result<Emulator> {
    run::Manifest::require_finished(input)?;
    let file = input.or_part(FILE)?;
    Ok(Emulator::parse(&file.bytes()?).map_err(|cause| DataError::at(file.origin(), cause))?)
}

/// The user's emulators, each of which must serve one of the models, and then the built-in ones.
pub(crate) fn load(paths: &[Input], models: &[Arc<Model>], rules: Rules) -> Result<Vec<Arc<Sights>>> {
    let mut emulators = Vec::new();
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
        emulators.push(Arc::new(Sights::new(emulator.into())));
    }
    let needed =
        stats::group_by(models.iter().map(|model| built_in(model)), |emulator| emulator.digest.clone());
    emulators.extend(needed.into_iter().map(|(_, same)| Sights::new(same[0].clone()).into()));
    Ok(emulators)
}

pub fn check_known(emulated: &Emulated, values: &[f64]) -> Result<()> {
    let own = emulated.emulator().own_values(&emulated.model, values);
    for axis in &emulated.emulator().region().0 {
        let ([low, high], name) = (axis.bounds, &axis.name);
        ensure!(
            (low..=high).contains(&own[axis.index]),
            "the emulator knows {name} only from {low} to {high}; for more, give `planfit emulate` a model file with those bounds"
        );
    }
    Ok(())
}

/// The first emulator that serves this fit, or why none does.
pub(crate) fn find(space: &Space, games: &[Rules], emulators: &[Arc<Sights>]) -> Result<Emulated> {
    let (model, rules) = (&space.model, games[0]);
    ensure!(games.len() == 1, "the log holds several games, and an emulator knows one; split the log");
    ensure!(space.free().next().is_some(), "model {} has nothing to sample", model.name);
    let covering =
        emulators.iter().find_map(|sights| Some((sights, sights.emulator.coverage(model, rules)?)));
    let (sights, coverage) = covering.ok_or_else(|| {
        let name = if model.text.is_some() { &model.source } else { &model.name };
        anyhow!(
            "no emulator covers model {} on this board; `planfit emulate --model {name} --board {}x{} --k {}` trains one \
             for --emulator",
            model.name, rules.rows(), rules.cols(), rules.k()
        )
    })?;
    // A small validation can come out below 0.
    let divergence = coverage.divergence.value.max(coverage.divergence.se);
    let emulated = Emulated::new(sights.clone(), model.clone(), divergence);
    space.extremes().iter().try_for_each(|values| check_known(&emulated, values))?;
    Ok(emulated)
}

#[cfg(test)]
mod tests {
    use super::*;
    use game::Position;
    use likelihood::emulated::divergence;
    use model::Sampler;
    use stats::{Estimate, Seed};

    /// They were made by an earlier build, so this also tells if the features or the search have drifted.
    #[test]
    fn the_built_in_emulators_are_close_to_real_searches_and_tell_vectors_apart() {
        let boards = include_str!("../../data/example.csv")
            .lines()
            .skip(1)
            .step_by(8)
            .map(|line| line.split(',').nth(1));
        let positions: Vec<_> =
            boards.map(|board| Position::parse(board.unwrap(), 4, None).unwrap()).collect();
        let selected = |name| Model::selected_by(name).unwrap();
        for model in ["main", "extended", "lesions"].into_iter().flat_map(selected) {
            assert!(built_in(&model).coverage(&model, Rules::FOUR_IN_A_ROW).is_some(), "{}", model.name);
        }
        for name in ["main", "no-scale", "no-tree", "extended"] {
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
