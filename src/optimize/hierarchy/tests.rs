use super::*;
use nalgebra::{DMatrix, DVector};
use stats::gaussian::Gaussian;
use stats::{Seed, effective_sample_size, mean, r_hat, standard_deviation};

const STRETCH_SD: f64 = 0.35;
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
        stretch_sds: vec![STRETCH_SD],
        plateaus: vec![[f64::MIN, f64::MAX]],
        windows,
    }
}

fn sample_for(
    hierarchy: &Hierarchy,
    likelihood: Likelihood,
    count: u64,
    [warmup, draws]: [usize; 2],
) -> Vec<Chain> {
    let seed = Seed::new(1);
    let mut chains = Vec::from_iter((0..count).map(|number| Chain::new(hierarchy, seed.nth(number))));
    while chains[0].share_done(warmup, draws) < 1.0 {
        Chain::advance_all(&mut chains, hierarchy, likelihood, warmup, seed);
    }
    chains
}

fn sample(hierarchy: &Hierarchy, likelihood: Likelihood) -> Chain {
    sample_for(hierarchy, likelihood, 1, [100, 24_000]).remove(0)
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
        let by_person = |person| Vec::from_iter(steps(120, 0.1).map(|own| (own, of_cells(person, own))));
        let people = Vec::from_iter((0..hierarchy.rows.len()).map(by_person));
        for (intercept, &deviation) in
            steps(12, 0.3).flat_map(|at| deviations.iter().map(move |own| (at, own)))
        {
            let normal = |own: f64| (-((own - intercept) / deviation).powi(2) / 2.0).exp() / deviation;
            let of_people: f64 = people
                .iter()
                .map(|own| own.iter().map(|(at, height)| height * normal(*at)).sum::<f64>())
                .product();
            let under_stretch = |stretch: f64| {
                let (scale, people) = (stretch.exp() / deviation, hierarchy.prior_people);
                scale.powf(people + 2.0)
                    * (-people * scale * scale - (stretch / STRETCH_SD).powi(2) / 2.0).exp()
            };
            let of_deviation = steps(15, 0.1).map(under_stretch).sum::<f64>() / deviation;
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
    let deviations = Vec::from_iter((1..45).map(|at| f64::from(at) / 5.0));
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
    let deviations = Vec::from_iter((1..55).map(|at| f64::from(at) / 5.0));
    assert_matches(&sample(&hierarchy, &likelihood), &exact(&hierarchy, &likelihood, &deviations));
}

/// The first looks are shown the upper mode in a wrong place, so far off that no jump to there succeeds.
#[test]
fn chains_learn_a_jump_that_the_warm_up_got_wrong() {
    let with_upper_mode_at = |place: f64| {
        move |_, _, point: &[f64], gradient: &mut [f64]| {
            let mode = if point[0] < 0.0 { [-2.0, -2.0] } else { [2.0, place] };
            let gaps = [0, 1].map(|axis| (point[axis] - mode[axis]) / 0.2);
            (gradient[0], gradient[1]) = (-gaps[0] / 0.2, -gaps[1] / 0.2);
            -(gaps[0].powi(2) + gaps[1].powi(2)) / 2.0
        }
    };
    let intercepts = vec![INTERCEPT, Coefficient { axis: 1, column: 0 }];
    let hierarchy = Hierarchy {
        fixed: intercepts.clone(),
        random: intercepts,
        expected_covariance: DMatrix::identity(2, 2) * 16.0,
        stretch_sds: Vec::new(),
        blocks: vec![vec![0, 1]],
        spread: vec![1.5; 2],
        plateaus: vec![[f64::MIN, f64::MAX]; 2],
        ..hierarchy(3, 1e6, Windows { axes: vec![(0, 0.8)], centres: vec![vec![-2.0], vec![2.0]] })
    };
    let seed = Seed::new(1);
    // Enough of them that everybody starts in each mode at least once.
    let mut chains = Vec::from_iter((0..8).map(|number| Chain::new(&hierarchy, seed.nth(number))));
    for iteration in 0..600 {
        let place = if iteration < warm_up::FIRST_LOOKS { 0.5 } else { 2.0 };
        Chain::advance_all(&mut chains, &hierarchy, &with_upper_mode_at(place), 0, seed);
    }
    for (chain, person) in chains.iter().flat_map(|chain| (0..3).map(move |person| (chain, person))) {
        let jumps =
            chain.snapshots.windows(2).filter(|pair| pair[0].windows[person] != pair[1].windows[person]);
        let jumps = jumps.count();
        assert!(jumps > 20, "person {person} jumped {jumps} times");
    }
}

/// The likelihood is flat below -1, as beyond a bound, and three people lie near there.
#[test]
fn people_cross_a_plateau_in_the_right_proportion() {
    let likelihood = |person: usize, _, point: &[f64], gradient: &mut [f64]| {
        let gap = point[0].max(-1.0) - [-1.0, -0.8, -1.2, 0.5, 1.0][person];
        gradient[0] = if point[0] > -1.0 { -16.0 * gap } else { 0.0 };
        -8.0 * gap * gap
    };
    let hierarchy = Hierarchy {
        plateaus: vec![[-1.0, f64::MAX]],
        ..hierarchy(5, 30.0, Windows { axes: Vec::new(), centres: vec![Vec::new()] })
    };
    let deviations = Vec::from_iter((1..35).map(|at| f64::from(at) / 5.0));
    assert_matches(&sample(&hierarchy, &likelihood), &exact(&hierarchy, &likelihood, &deviations));
}

/// The slope is one between people, so that a person's own intercept can make up for it.
#[test]
fn a_slope_between_people_gets_its_exact_posterior() {
    let (data, ages) = ([0.3, -2.0, 2.5, 0.9], [-0.5, -1.0, 1.5, 0.5]);
    let likelihood = |person: usize, _, point: &[f64], gradient: &mut [f64]| {
        gradient[0] = 4.0 * (data[person] - point[0]);
        -gradient[0].powi(2) / 8.0
    };
    let hierarchy = Hierarchy {
        rows: ages.iter().map(|&age| vec![vec![1.0, age]]).collect(),
        stretch_sds: Vec::new(),
        ..hierarchy(4, 1e6, Windows { axes: Vec::new(), centres: vec![Vec::new()] })
    };
    // People's variance is held at 2, and the likelihood adds a quarter.
    let design = DMatrix::from_fn(4, 2, |person, column| [1.0, ages[person]][column]);
    let covariance = (design.tr_mul(&design) / 2.25 + DMatrix::identity(2, 2)).try_inverse().unwrap();
    let means = &covariance * design.tr_mul(&DVector::from_column_slice(&data)) / 2.25;
    assert_matches(
        &sample(&hierarchy, &likelihood),
        &[0, 1].map(|at| [means[at], covariance[(at, at)].sqrt()]),
    );
}

/// Thirty people with 16 axes and random slopes. On the first axis a third lie high, a third low, and a third have both
/// modes, so that by symmetry its intercept is 0. The second axis is flat below 0, and the data say nothing of the third.
#[test]
fn a_study_of_real_size_converges_in_the_default_number_of_draws() {
    const AXES: usize = 16;
    const SLOPE: f64 = 0.3;
    let likelihood = |person: usize, cell: usize, point: &[f64], gradient: &mut [f64]| {
        let odds = [[1.0, 0.0], [0.0, 1.0], [1.0, 1.0]][person % 3];
        let logs = [-2.0, 2.0].map(|mode: f64| -(point[0] - mode).powi(2) / 0.4);
        let shares = stats::shares_of_logs(&[logs[0] + f64::ln(odds[0]), logs[1] + f64::ln(odds[1])]);
        let mut value = stats::log_sum_exp(&[logs[0] + f64::ln(odds[0]), logs[1] + f64::ln(odds[1])]);
        gradient[0] = (2.0 * (shares[1] - shares[0]) - point[0]) / 0.2;
        let above = point[1].max(0.0) - f64::from(person.is_multiple_of(5));
        (value, gradient[1], gradient[2]) =
            (value - 4.0 * above * above, -8.0 * above * f64::from(point[1] > 0.0), 0.0);
        for axis in 3..AXES {
            let level = Seed::new(axis as u64).nth(person as u64).uniform() - 0.5;
            let gap = point[axis] - level - SLOPE * (cell as f64 - 0.5);
            (value, gradient[axis]) = (value - 10.0 * gap * gap, -20.0 * gap);
        }
        value
    };
    let all = Vec::from_iter((0..AXES).flat_map(|axis| [0, 1].map(|column| Coefficient { axis, column })));
    let expected = |at: usize, _| if at == 0 { 4.0 } else { [0.2, 0.05][at % 2] };
    let hierarchy = Hierarchy {
        fixed: all.clone(),
        random: all,
        prior: Gaussian::independent(DVector::zeros(2 * AXES), &DVector::repeat(2 * AXES, 1.0)),
        expected_covariance: DMatrix::from_diagonal(&DVector::from_fn(2 * AXES, expected)),
        stretch_sds: vec![STRETCH_SD; 2 * AXES],
        blocks: vec![(0..2 * AXES).collect()],
        spread: vec![1.0; AXES],
        plateaus: (0..AXES).map(|axis| [if axis == 1 { 0.0 } else { f64::MIN }, f64::MAX]).collect(),
        ..hierarchy(30, 30.0, Windows { axes: vec![(0, 1.0)], centres: vec![vec![-2.0], vec![2.0]] })
    };
    let chains = sample_for(&hierarchy, &likelihood, 4, [80, 400]);
    for at in 0..2 * AXES {
        let traces = Vec::from_iter(
            chains.iter().map(|own| Vec::from_iter(own.draws.iter().map(|draw| draw.fixed[at]))),
        );
        let (all, diagnostics) = (traces.concat(), [r_hat(&traces), effective_sample_size(&traces)]);
        assert!(diagnostics[0] < 1.02 && diagnostics[1] > 400.0, "coefficient {at}: {diagnostics:?}");
        let (middle, spread) = (mean(&all), standard_deviation(&all));
        match at {
            0 => assert!(middle.abs() < 0.15 * spread, "{middle} {spread}"),
            4 | 5 => assert!(middle.abs() < 0.15 && (spread - 1.0).abs() < 0.1, "{middle} {spread}"),
            6.. if at % 2 == 1 => assert!((middle - SLOPE).abs() < 0.2 * spread, "{middle} {spread}"),
            _ => {}
        }
    }
}
