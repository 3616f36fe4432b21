use super::*;
use rand_distr::{Distribution, StandardNormal};
use stats::Seed;
use std::f64::consts::PI;

fn branin(x: &[f64]) -> f64 {
    (x[1] - 5.1 / (4.0 * PI * PI) * x[0] * x[0] + 5.0 / PI * x[0] - 6.0).powi(2)
        + 10.0 * (1.0 - 1.0 / (8.0 * PI)) * x[0].cos()
        + 10.0
}

fn six_hump_camel(x: &[f64]) -> f64 {
    let (a, b) = (x[0], x[1]);
    (4.0 - 2.1 * a * a + a.powi(4) / 3.0) * a * a + a * b + (4.0 * b * b - 4.0) * b * b
}

fn goldstein_price(x: &[f64]) -> f64 {
    let (a, b) = (x[0], x[1]);
    let first = 19.0 - 14.0 * a + 3.0 * a * a - 14.0 * b + 6.0 * a * b + 3.0 * b * b;
    let second = 18.0 - 32.0 * a + 12.0 * a * a + 48.0 * b - 36.0 * a * b + 27.0 * b * b;
    (1.0 + (a + b + 1.0).powi(2) * first) * (30.0 + (2.0 * a - 3.0 * b).powi(2) * second)
}

fn shubert(x: &[f64]) -> f64 {
    x.iter().map(|x| (1..=5).map(f64::from).map(|j| j * ((j + 1.0) * x + j).cos()).sum::<f64>()).product()
}

fn hartman<const N: usize>(x: &[f64], widths: [[f64; N]; 4], centers: [[f64; N]; 4]) -> f64 {
    let exponent = |i: usize| (0..N).map(|j| widths[i][j] * (x[j] - centers[i][j]).powi(2)).sum::<f64>();
    -[1.0, 1.2, 3.0, 3.2].iter().enumerate().map(|(i, depth)| depth * (-exponent(i)).exp()).sum::<f64>()
}

fn hartman_3(x: &[f64]) -> f64 {
    let widths = [[3.0, 10.0, 30.0], [0.1, 10.0, 35.0], [3.0, 10.0, 30.0], [0.1, 10.0, 35.0]];
    let centers = [
        [0.3689, 0.117, 0.2673],
        [0.4699, 0.4387, 0.747],
        [0.1091, 0.8732, 0.5547],
        [0.03815, 0.5743, 0.8828],
    ];
    hartman(x, widths, centers)
}

fn hartman_6(x: &[f64]) -> f64 {
    let widths = [
        [10.0, 3.0, 17.0, 3.5, 1.7, 8.0],
        [0.05, 10.0, 17.0, 0.1, 8.0, 14.0],
        [3.0, 3.5, 1.7, 10.0, 17.0, 8.0],
        [17.0, 8.0, 0.05, 10.0, 0.1, 14.0],
    ];
    let centers = [
        [0.1312, 0.1696, 0.5569, 0.0124, 0.8283, 0.5886],
        [0.2329, 0.4135, 0.8307, 0.3736, 0.1004, 0.9991],
        [0.2348, 0.1451, 0.3522, 0.2883, 0.3047, 0.665],
        [0.4047, 0.8828, 0.8732, 0.5743, 0.1091, 0.0381],
    ];
    hartman(x, widths, centers)
}

fn shekel<const WELLS: usize>(x: &[f64]) -> f64 {
    let wells = [
        ([4.0, 4.0, 4.0, 4.0], 0.1),
        ([1.0, 1.0, 1.0, 1.0], 0.2),
        ([8.0, 8.0, 8.0, 8.0], 0.2),
        ([6.0, 6.0, 6.0, 6.0], 0.4),
        ([3.0, 7.0, 3.0, 7.0], 0.4),
        ([2.0, 9.0, 2.0, 9.0], 0.6),
        ([5.0, 5.0, 3.0, 3.0], 0.3),
        ([8.0, 1.0, 8.0, 1.0], 0.7),
        ([6.0, 2.0, 6.0, 2.0], 0.5),
        ([7.0, 3.6, 7.0, 3.6], 0.5),
    ];
    let distance = |center: &[f64; 4]| x.iter().zip(center).map(|(x, c)| (x - c).powi(2)).sum::<f64>();
    -wells[..WELLS].iter().map(|(center, width)| 1.0 / (distance(center) + width)).sum::<f64>()
}

fn spanning(lower: f64, upper: f64) -> Axis {
    Axis { lower, upper, initial: [lower, 0.5 * (lower + upper), upper] }
}

struct Problem {
    name: &'static str,
    function: fn(&[f64]) -> f64,
    axes: Vec<Axis>,
    minimum: f64,
}

impl Problem {
    /// The evaluation that first came within 0.01% of the minimum, and the search's outcome.
    fn solve(&self) -> (Option<usize>, Outcome) {
        let options = Options { max_evaluations: 1000, ..Options::for_dimension(self.axes.len()) };
        let mut values = Vec::new();
        let outcome = checked_minimize(&self.axes, &options, |x| {
            values.push((self.function)(x));
            values[values.len() - 1]
        });
        let hit = values.iter().position(|value| ((value - self.minimum) / self.minimum).abs() < 1e-4);
        (hit.map(|index| index + 1), outcome)
    }
}

fn standard_problems() -> [Problem; 9] {
    let camel_axes = vec![spanning(-3.0, 3.0), spanning(-2.0, 2.0)];
    let problem = |name, function, axes, minimum| Problem { name, function, axes, minimum };
    [
        problem("Branin", branin, vec![spanning(-5.0, 10.0), spanning(0.0, 15.0)], 0.397_887_358),
        problem("Six-hump camel", six_hump_camel, camel_axes, -1.031_628_453),
        problem("Goldstein-Price", goldstein_price, vec![spanning(-2.0, 2.0); 2], 3.0),
        problem("Shubert", shubert, vec![spanning(-10.0, 10.0); 2], -186.730_908_8),
        problem("Hartman 3", hartman_3, vec![spanning(0.0, 1.0); 3], -3.862_782_148),
        problem("Hartman 6", hartman_6, vec![spanning(0.0, 1.0); 6], -3.322_368_011),
        problem("Shekel 5", shekel::<5>, vec![spanning(0.0, 10.0); 4], -10.153_199_68),
        problem("Shekel 7", shekel::<7>, vec![spanning(0.0, 10.0); 4], -10.402_940_57),
        problem("Shekel 10", shekel::<10>, vec![spanning(0.0, 10.0); 4], -10.536_409_82),
    ]
}

/// `minimize`, with everything checked that it promises for any objective.
fn checked_minimize(axes: &[Axis], options: &Options, mut objective: impl FnMut(&[f64]) -> f64) -> Outcome {
    let (mut calls, mut lowest) = (0, f64::INFINITY);
    let inside = |x: &[f64]| {
        x.iter().zip(axes).all(|(x, axis)| x.is_finite() && (axis.lower..=axis.upper).contains(x))
    };
    let outcome = minimize(axes, options, |x| {
        assert!(inside(x), "{x:?} is outside the box");
        calls += 1;
        let value = objective(x);
        lowest = lowest.min(value);
        value
    });
    assert!(calls <= options.max_evaluations && inside(&outcome.best));
    assert_eq!((outcome.evaluations, outcome.value), (calls, lowest));
    outcome
}

#[test]
fn finds_the_standard_minima_within_a_thousand_evaluations() {
    let mut missed = Vec::new();
    for problem in standard_problems() {
        let (hit, outcome) = problem.solve();
        println!("{}: reached at {hit:?}, ended at {}", problem.name, outcome.evaluations);
        if ((outcome.value - problem.minimum) / problem.minimum).abs() >= 1e-4 {
            missed.push((problem.name, outcome.value));
        }
    }
    assert_eq!(missed, []);
}

#[test]
fn finds_most_standard_minima_in_boxes_moved_at_random() {
    let mut found = 0;
    for mut problem in standard_problems() {
        let standard = problem.axes.clone();
        let mut hits = 0;
        for seed in (0..20).map(Seed::new) {
            let widened = standard.iter().zip(0..).map(|(axis, index)| {
                let margin = |end: &str| 0.25 * axis.scale() * seed.nth(index).named(end).uniform();
                spanning(axis.lower - margin("lower"), axis.upper + margin("upper"))
            });
            problem.axes = widened.collect();
            hits += usize::from(problem.solve().0.is_some());
        }
        println!("{}: {hits} of 20", problem.name);
        found += hits;
    }
    assert!(found >= 135, "{found} of 180");
}

#[test]
fn splitting_alone_finds_the_right_valley() {
    let options = Options { local_steps: 0, levels: 50, ..Options::for_dimension(2) };
    let outcome = checked_minimize(&[spanning(-2.0, 2.0); 2], &options, goldstein_price);
    assert!(outcome.value < 3.01, "{outcome:?}");
}

#[test]
fn follows_a_curved_valley_that_no_coordinate_runs_along() {
    let rosenbrock =
        |x: &[f64]| x.windows(2).map(|w| 100.0 * (w[1] - w[0] * w[0]).powi(2) + (1.0 - w[0]).powi(2)).sum();
    let outcome = checked_minimize(&[spanning(-5.0, 3.0); 4], &Options::for_dimension(4), rosenbrock);
    assert!(outcome.value < 1e-8, "{outcome:?}");
}

#[test]
fn works_in_one_dimension_on_a_bound_and_without_bounds() {
    let options = Options::for_dimension(1);
    let wavy = checked_minimize(&[spanning(2.7, 7.5)], &options, |x| x[0].sin() + (10.0 * x[0] / 3.0).sin());
    assert!((wavy.best[0] - 5.145_735).abs() < 1e-4, "{wavy:?}");
    let inner = Axis { lower: -4.0, upper: 9.0, initial: [0.0, 1.0, 2.0] };
    assert_eq!(checked_minimize(&[inner], &options, |x| x[0]).best, [-4.0]);
    let unbounded = Axis { lower: f64::NEG_INFINITY, upper: f64::INFINITY, ..inner };
    let far = checked_minimize(&[unbounded], &options, |x| (x[0] - 700.0).powi(2));
    assert!((far.best[0] - 700.0).abs() < 1e-4, "{far:?}");
}

/// Ten axes as unlike in scale as the planning model's, with the minimum of [`likelihood`] on each.
const LIKELIHOOD_AXES: [(f64, f64, [f64; 3], f64); 10] = [
    (0.1, 10.0, [3.0, 5.0, 7.0], 2.5),
    (0.001, 1.0, [0.005, 0.01, 0.02], 0.003),
    (0.0, 1.0, [0.1, 0.2, 0.3], 0.35),
    (0.01, 1.0, [0.01, 0.02, 0.03], 0.04),
    (0.25, 4.0, [0.5, 1.0, 2.0], 0.6),
    (-100.0, 100.0, [0.4, 0.8, 1.0], 0.2),
    (-100.0, 100.0, [0.8, 1.0, 1.5], 0.6),
    (-100.0, 100.0, [0.0, 0.3, 0.5], 0.8),
    (-100.0, 100.0, [1.5, 2.5, 3.5], 4.5),
    (-100.0, 100.0, [10.0, 15.0, 20.0], 12.0),
];

fn likelihood_axes() -> [Axis; 10] {
    LIKELIHOOD_AXES.map(|(lower, upper, initial, _)| Axis { lower, upper, initial })
}

/// A coupled bowl with its floor at 2, which ignores its last coordinate and levels off at 3.5.
fn likelihood(x: &[f64]) -> f64 {
    let offsets = x.iter().zip(LIKELIHOOD_AXES).map(|(x, (.., list, best))| (x - best) / (list[2] - list[0]));
    let offsets: Vec<f64> = offsets.collect();
    let bowl: f64 = offsets[..9].windows(2).map(|w| w[0] * w[0] + (w[0] + w[1]).powi(2)).sum();
    (2.0 + 0.08 * bowl).min(3.5)
}

fn minimize_noisy_likelihood(seed: u64, max_evaluations: usize, noise: f64) -> Outcome {
    let mut stream = Seed::new(seed).stream();
    let options = Options { levels: 15, max_evaluations, noise, ..Options::for_dimension(10) };
    checked_minimize(&likelihood_axes(), &options, |x| {
        let draw: f64 = StandardNormal.sample(&mut stream);
        let value = likelihood(x);
        if value < 3.5 { value + 0.03 * draw } else { value }
    })
}

#[test]
fn descends_a_noisy_likelihood_and_further_when_told_of_the_noise() {
    let start = likelihood(&likelihood_axes().map(|axis| axis.initial[1])) - 2.0;
    for budget in [50, 200, 1000, 4000] {
        let [untold, told] = [0.0, 0.03].map(|noise| {
            let outcomes: Vec<Outcome> =
                (0..20).map(|seed| minimize_noisy_likelihood(seed, budget, noise)).collect();
            let excess = outcomes.iter().map(|outcome| likelihood(&outcome.best) - 2.0).sum::<f64>() / 20.0;
            let used = outcomes.iter().map(|outcome| outcome.evaluations).sum::<usize>() / 20;
            println!("budget {budget}, noise {noise}: {excess:.3} from {start:.3}, in {used} evaluations");
            excess
        });
        assert!(untold < 0.5 * start && told < 0.5 * start);
        assert!(budget < 200 || told < untold);
    }
}

#[test]
fn the_same_values_give_the_same_search() {
    assert_eq!(minimize_noisy_likelihood(1, 700, 0.03), minimize_noisy_likelihood(1, 700, 0.03));
}

#[test]
fn keeps_any_budget_even_within_the_initialisation() {
    for budget in 0..120 {
        assert_eq!(minimize_noisy_likelihood(2, budget, 0.0).evaluations, budget);
    }
}

#[test]
fn a_plateau_ends_the_search_at_its_start() {
    let options = Options { levels: 15, max_evaluations: usize::MAX, ..Options::for_dimension(10) };
    let outcome = checked_minimize(&likelihood_axes(), &options, |_| 3.5);
    assert_eq!(outcome.best, likelihood_axes().map(|axis| axis.initial[1]));
}

#[test]
fn survives_undefined_infinite_and_purely_random_values() {
    for seed in 0..200 {
        let dimension = 1 + seed as usize % 10;
        let odd = [f64::NAN, f64::INFINITY, f64::MAX, 0.5, f64::NEG_INFINITY][seed as usize / 10 % 5];
        let noise = [0.0, 0.03][seed as usize / 100];
        let levels = seed as usize % 23;
        let options = Options { levels, max_evaluations: 400, noise, ..Options::for_dimension(dimension) };
        let mut draws = (0..).map(|index| Seed::new(seed).nth(index).uniform());
        let outcome = checked_minimize(&likelihood_axes()[..dimension], &options, |_| {
            draws.next().filter(|&draw| draw < 0.7).unwrap_or(odd)
        });
        assert!(!outcome.value.is_nan());
    }
    let partly_undefined = |x: &[f64]| if x[0] > 4.0 { f64::NAN } else { branin(x) };
    let outcome =
        checked_minimize(&standard_problems()[0].axes, &Options::for_dimension(2), partly_undefined);
    assert!(outcome.value < 0.398, "{outcome:?}");
}
