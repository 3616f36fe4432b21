use super::*;
use nalgebra::{DMatrix, DVector};
use stats::gaussian::Gaussian;
use stats::{Seed, mean, standard_deviation};

const INTERCEPT: Coefficient = Coefficient { axis: 0, column: 0 };

/// One axis with a slope and a random intercept, and two cells for each person.
fn hierarchy(people: usize, prior_people: f64, windows: Windows) -> Hierarchy {
    Hierarchy {
        rows: vec![vec![vec![1.0, -0.5], vec![1.0, 0.5]]; people],
        fixed: vec![INTERCEPT, Coefficient { axis: 0, column: 1 }],
        random: vec![INTERCEPT],
        prior: Gaussian::independent(DVector::zeros(2), &DVector::repeat(2, 1.0)),
        expected_covariance: DMatrix::identity(1, 1) * 2.0,
        prior_people,
        blocks: vec![vec![0]],
        spread: vec![1.5],
        dwells_on_outliers: windows.axes.is_empty(),
        windows,
    }
}

fn sample(hierarchy: &Hierarchy, likelihood: Likelihood) -> Chain {
    let (mut chain, length) = (Chain::new(hierarchy, Seed::new(1)), Length { warmup: 100, draws: 24_000 });
    while chain.advance(hierarchy, likelihood, length, Seed::new(1)) < 1.0 {}
    chain
}

/// The means and deviations of the intercept, the slope and the people's deviation, by sums over a grid.
fn exact(hierarchy: &Hierarchy, likelihood: Likelihood, deviations: &[f64]) -> [[f64; 2]; 3] {
    let steps = |count: i32, step: f64| (-count..=count).map(move |at| f64::from(at) * step);
    let mut sums = [[0.0; 3]; 3];
    for slope in steps(24, 0.1) {
        let of_cells = |person, own: f64| {
            [-0.5, 0.5]
                .iter()
                .enumerate()
                .map(|(cell, x)| likelihood(person, cell, &[own + x * slope], &mut [0.0]))
                .sum::<f64>()
                .exp()
        };
        let by_person = |person| Vec::from_iter(steps(60, 0.1).map(|own| (own, of_cells(person, own))));
        let people = Vec::from_iter((0..hierarchy.rows.len()).map(by_person));
        for (intercept, &deviation) in
            steps(12, 0.3).flat_map(|at| deviations.iter().map(move |own| (at, own)))
        {
            let normal = |own: f64| (-((own - intercept) / deviation).powi(2) / 2.0).exp() / deviation;
            let of_people: f64 = people
                .iter()
                .map(|own| own.iter().map(|(at, height)| height * normal(*at)).sum::<f64>())
                .product();
            let of_deviation = deviation.powf(-hierarchy.prior_people - 3.0)
                * (-hierarchy.prior_people / deviation.powi(2)).exp();
            let weight = of_people * of_deviation * (-(intercept * intercept + slope * slope) / 2.0).exp();
            for (sums, value) in sums.iter_mut().zip([intercept, slope, deviation]) {
                *sums = [sums[0] + weight, sums[1] + weight * value, sums[2] + weight * value * value];
            }
        }
    }
    sums.map(|[whole, first, second]| {
        [first / whole, (second / whole - (first / whole).powi(2)).max(0.0).sqrt()]
    })
}

#[track_caller]
fn assert_matches(chain: &Chain, expected: &[[f64; 2]]) {
    let fields: [fn(&Draw) -> f64; 3] = [|draw| draw.fixed[0], |draw| draw.fixed[1], |draw| draw.root[0]];
    for (field, [middle, spread]) in fields.into_iter().zip(expected) {
        let draws = Vec::from_iter(chain.draws.iter().map(field));
        let ours = [mean(&draws), standard_deviation(&draws)];
        assert!(
            (ours[0] - middle).abs() < 0.08 * spread && (ours[1] / spread - 1.0).abs() < 0.08,
            "{ours:?} in {expected:?}"
        );
    }
}

#[test]
fn a_normal_mixed_model_gets_its_exact_posterior() {
    let data = [[0.3, 1.2], [-2.0, -1.1], [2.5, 2.4], [0.9, 2.0], [-0.4, 0.5]];
    let likelihood = |person: usize, cell: usize, point: &[f64], gradient: &mut [f64]| {
        gradient[0] = 4.0 * (data[person][cell] - point[0]);
        -gradient[0].powi(2) / 8.0
    };
    let hierarchy = hierarchy(data.len(), 4.0, Windows { axes: Vec::new(), centres: vec![Vec::new()] });
    let deviations = Vec::from_iter((4..60).map(|at| f64::from(at) / 10.0));
    assert_matches(&sample(&hierarchy, &likelihood), &exact(&hierarchy, &likelihood, &deviations));
}

/// The valley between them is over 20 nats deep, and each mode has a width and a slope of its own.
#[test]
fn people_jump_between_their_modes_in_the_right_proportion() {
    let likelihood = |person: usize, cell: usize, point: &[f64], gradient: &mut [f64]| {
        let modes = [(-2.2 + 0.4 * cell as f64, 0.3, 0.3 * person as f64), (2.0, 0.5, 0.0)];
        let each = modes.map(|(at, width, lift): (f64, f64, f64)| {
            ((lift - ((point[0] - at) / width).powi(2) / 2.0).exp(), (at - point[0]) / width.powi(2))
        });
        let height = each[0].0 + each[1].0 + 1e-300;
        gradient[0] = (each[0].0 * each[0].1 + each[1].0 * each[1].1) / height;
        height.ln()
    };
    let windows = Windows { axes: vec![(0, 0.8)], centres: vec![vec![-2.0], vec![0.0], vec![2.5]] };
    let hierarchy = hierarchy(3, 4.0, windows);
    let deviations = Vec::from_iter((4..80).map(|at| f64::from(at) / 10.0));
    assert_matches(&sample(&hierarchy, &likelihood), &exact(&hierarchy, &likelihood, &deviations));
}
