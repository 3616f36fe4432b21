use super::*;
use crate::emulators;
use game::{Observation, Position};
use likelihood::emulated::{Emulated, Sights};
use model::{Model, Sampler};
use stats::Seed;
use std::sync::Arc;

fn moves_of_main() -> Vec<Observation> {
    let main = Model::named("main").unwrap();
    let mut values = main.typical_values();
    values[main.index_of("stop_prob").unwrap()] = 0.2;
    let boards = include_str!("../../../../data/example.csv").lines().skip(1).take(150);
    let play = |(line, number): (&str, u64)| {
        let position = Position::parse(line.split(',').nth(1).unwrap(), 4, None).unwrap();
        let played = Sampler::at(&position, |sampler| {
            sampler.search(&main.planner(&values), Seed::new(number)).square()
        });
        Observation { position, played, offered: None }
    };
    boards.zip(0..).map(play).collect()
}

/// Fits moves of `main` as moves of another model, with the emulator of `main` passed off as that model's.
fn fit_as(model: Arc<Model>) -> Fit {
    let options = FitOptions { bounds: vec![("stop_prob".into(), [0.02, 1.0])], ..Default::default() };
    let mut space = Space::of_all(&[model], &options).unwrap().remove(0);
    let emulated =
        Emulated::new(Sights::new(emulators::built_in(&Model::main())).into(), Model::main(), 0.015);
    space.likelihood = Some(likelihood::with_lapses(&Model::main(), emulated));
    let task = Task::new("1".into(), &space, moves_of_main(), Seed::new(1));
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

#[test]
fn the_likelihood_of_one_vector_is_that_of_a_batch_and_has_the_right_gradient() {
    let observations = &moves_of_main()[..40];
    for name in ["main", "no-scale", "softmax"] {
        let model = Model::named(name).unwrap();
        let likelihood = match model.searches() {
            true => Space::with_likelihoods(
                std::slice::from_ref(&model),
                game::Rules::FOUR_IN_A_ROW,
                &[],
                (&run::Session::new(1), "fit"),
            )
            .unwrap()[0]
                .likelihood()
                .unwrap(),
            false => likelihood::exactly(&model),
        };
        let vector = DVector::from_vec(model.coordinates(&model.typical_values())).add_scalar(0.2);
        let moves = likelihood.moves(observations, &|_| ());
        let (logs, gradient) = moves.with_gradient(vector.as_slice());
        let at = |vector: DVector<f64>| moves.log_likelihoods(&[vector.data.into()])[0];
        assert!((stats::total(&logs) - at(vector.clone())).abs() < 1e-3, "{name}");
        for (axis, slope) in gradient.into_iter().enumerate() {
            let nudge = DVector::from_fn(vector.len(), |own, _| f64::from(own == axis) * 0.002);
            // A rectified unit may put a kink on one side.
            let sides =
                [1.0, -1.0].map(|side| side * (at(&vector + &nudge * side) - at(vector.clone())) / 0.002);
            let is_close = |expected: &f64| (slope - expected).abs() < 0.05 + 0.03 * expected.abs();
            let central = sides[0].midpoint(sides[1]);
            assert!(
                is_close(&central) || sides.iter().any(is_close),
                "{name}, axis {axis}: {slope} against {sides:?}"
            );
        }
    }
}
