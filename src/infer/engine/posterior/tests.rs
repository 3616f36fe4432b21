use super::*;
use crate::{FitOptions, emulators};
use game::{Observation, Position};
use model::{Model, Sampler};
use stats::Seed;
use std::sync::Arc;

/// Fits moves of `main` as moves of another model, with the emulator of `main` passed off as that model's.
fn fit_as(model: Arc<Model>) -> Fit {
    let main = Model::named("main").unwrap();
    let mut values = main.typical_values();
    values[main.index_of("stop_prob").unwrap()] = 0.2;
    let boards = include_str!("../../../../data/example.csv").lines().skip(1).take(150);
    let play = |(line, number): (&str, u64)| {
        let position = Position::parse(line.split(',').nth(1).unwrap(), 4, None).unwrap();
        let played = Sampler::at(&position, |sampler| {
            sampler.search(&main.planner(&values), Seed::new(number)).square()
        });
        Observation { position, played }
    };
    let options = FitOptions { bounds: vec![("stop_prob".into(), [0.02, 1.0])], ..Default::default() };
    let mut space = Space::of_all(&[model], &options).unwrap().remove(0);
    space.emulation = Some((Boards::new(emulators::built_in().next().unwrap()).into(), 0.015));
    let task = Task::new("1".into(), &space, boards.zip(0..).map(play).collect(), Seed::new(1));
    fit(&task, &space.weak_prior(), &options.method(Optimizer::Posterior).unwrap(), &|_| ()).0
}

#[test]
fn real_searches_expose_an_emulator_of_another_model_and_give_the_score() {
    let right = fit_as(Model::named("main").unwrap());
    let mut swapped = (*Model::named("main").unwrap()).clone();
    let [first, second] = ["w_center", "w_3"].map(|name| swapped.index_of(name).unwrap());
    swapped.parameters.swap(first, second);
    let wrong = fit_as(swapped.into());
    assert!(!right.warnings.contains(&Warning::EmulatorIsOff), "{:?}", right.warnings);
    assert!(wrong.warnings.contains(&Warning::EmulatorIsOff), "{:?}", wrong.warnings);
    assert!(wrong.score.nll > right.score.nll + 0.1);
}
