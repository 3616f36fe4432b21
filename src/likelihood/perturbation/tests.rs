use super::*;
use game::{Position, Rules};
use model::{Model, Planner, Sampler};

const TRUTH: [f64; 10] = [3.0, 0.15, 0.2, 0.05, 0.9, 0.7, 0.9, 0.45, 3.2, 12.0];

fn planner(point: &[f64]) -> Planner {
    let model = Model::main();
    let values = model.parameters.iter().zip(point).map(|(parameter, &at)| parameter.scale.value(at));
    model.planner(&values.collect::<Vec<_>>())
}

fn truth() -> DVector<f64> {
    DVector::from_fn(TRUTH.len(), |axis, _| Model::main().parameters[axis].scale.coordinate(TRUTH[axis]))
}

/// The true player's games against itself.
fn observations(count: u64) -> Vec<Observation> {
    let start = Position::empty(Rules::FOUR_IN_A_ROW);
    let mut next = start;
    let observe = |index| {
        let position = if next.check_in_play().is_ok() { next } else { start };
        let played = Sampler::at(&position, |sampler| {
            sampler.choose(&Model::main().planner(&TRUTH), Seed::new(index)).0
        });
        next = position.after(played);
        Observation { position, played, offered: None }
    };
    (0..count).map(observe).collect()
}

fn score_at(observations: &[Observation], point: &DVector<f64>) -> Score {
    let family = Family { planner: &planner, reach: DVector::repeat(TRUTH.len(), 0.5) };
    let mut perturbation = Perturbation::new(observations, &family);
    for round in 0..3 {
        perturbation.explore(point, 4000.0, 1.0 / (round + 1) as f64, Seed::new(round));
    }
    perturbation.score
}

#[test]
fn the_gradient_vanishes_at_the_truth_and_points_back_to_it_from_elsewhere() {
    let observations = observations(2000);
    let distance = |score: &Score, gradient: DVector<f64>| {
        gradient.dot(&(invert(score.information(1.0) + &score.gradient_noise) * &gradient))
    };
    // The 99.9% point of a chi-square with ten degrees of freedom.
    const BY_CHANCE: f64 = 29.6;
    let at_truth = score_at(&observations, &truth());
    assert!(distance(&at_truth, at_truth.gradient.clone()) < BY_CHANCE, "{}", at_truth.gradient);

    // One parameter for each way of taking a derivative, moved so far that the gradient dwarfs its noise.
    for (name, offset) in [("stop_prob", 1.5), ("lapse_rate", 1.2), ("w_center", 0.6)] {
        let axis = Model::main().index_of(name).unwrap();
        let mut point = truth();
        point[axis] += offset;
        let score = score_at(&observations, &point);
        let step = score.gradient[axis] / score.information(1.0)[(axis, axis)];
        assert!((0.45..1.6).contains(&(-step / offset)), "{name}: a step of {step}, an offset of {offset}");
        assert!(distance(&score, score.gradient.clone()) > BY_CHANCE, "{name}");
    }
}

#[test]
fn no_two_of_many_axes_are_shifted_alike() {
    let sign = |draw: usize, axis| perturbed::random_sign(Seed::new(draw as u64), axis);
    let signs = DMatrix::from_fn(400, 140, sign);
    let correlations = signs.tr_mul(&signs) / 400.0 - DMatrix::identity(140, 140);
    assert!(correlations.amax() < 0.3, "{}", correlations.amax());
}
