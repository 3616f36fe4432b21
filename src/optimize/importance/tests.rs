use super::*;
use stats::gaussian::Gaussian;

/// Two narrow modes, of which the left holds a fifth, on the first axis; an exponential fall from the lower
/// bound on the second; and on the third a ridge that follows the first.
fn terms(points: &[DVector<f64>]) -> Vec<Vec<f32>> {
    let normal = |at: f64, mean: f64, sd: f64| (-((at - mean) / sd).powi(2) / 2.0).exp() / sd;
    let of = |point: &DVector<f64>| {
        let modes = 0.2 * normal(point[0], -2.0, 0.1) + 0.8 * normal(point[0], 2.0, 0.3);
        let parts = [(modes + 1e-300).ln(), -5.0 * point[1], -((point[2] - point[0]) / 0.2).powi(2) / 2.0];
        // As in real data, single observations pull in opposite directions, as hard as the curvature implies.
        let pulls = [point[0] / 0.2, point[1], (point[2] - point[0]) / 0.2].map(|pull| pull / 2f64.sqrt());
        let pair = |(part, pull): (f64, f64)| [part / 2.0 + pull, part / 2.0 - pull].map(|term| term as f32);
        parts.into_iter().zip(pulls).flat_map(pair).collect()
    };
    points.iter().map(of).collect()
}

#[test]
fn two_boxes_weigh_their_modes_rightly_and_chains_follow_the_weights() {
    let vector = |entries: [f64; 3]| DVector::from_row_slice(&entries);
    let flat = Gaussian::independent(vector([0.0; 3]), &vector([1e3; 3]));
    let sample = |(low, high): (f64, f64)| {
        let target = Target {
            terms: &terms,
            prior: &flat,
            lower: vector([low, 0.0, -5.0]),
            upper: vector([high, 4.0, 5.0]),
        };
        let mut sampler =
            Sampler::adapt(target, &[vector([low.midpoint(high), 1.0, 0.0])], 0, 600, Seed::new(1));
        sampler.draw(6000);
        sampler.draw_around(0, 1000);
        sampler
    };
    let sides = [(-3.0, 0.0), (0.0, 5.0)].map(sample);
    let points: Vec<_> = sides.iter().flat_map(|side| &side.points).collect();
    let weights = shares_of_logs(&sides.each_ref().map(Sampler::log_weights).concat());
    assert!(effective_count(&weights) > 3000.0, "{}", effective_count(&weights));
    let evidence = sides.each_ref().map(|side| stats::log_sum_exp(&side.log_weights()));
    let left = (evidence[0] - evidence[1]).exp();
    assert!((left - 0.25).abs() < 0.015, "{left}");

    let draws = chains(&weights, 4, 500, Seed::new(2)).concat();
    let mean =
        |of: &dyn Fn(&DVector<f64>) -> f64| draws.iter().map(|&at| of(points[at])).sum::<f64>() / 2000.0;
    assert!((mean(&|point| f64::from(point[0] < 0.0)) - 0.2).abs() < 0.03);
    assert!((mean(&|point| point[1]) - 0.2).abs() < 0.015);
    assert!((mean(&|point| (point[2] - point[0]).powi(2)) - 0.04).abs() < 0.005);
}

#[test]
fn the_weights_stay_even_in_sixteen_dimensions() {
    const SIZE: usize = 16;
    // Each coordinate follows the one before it along a parabola.
    let terms = |points: &[DVector<f64>]| {
        let of = |point: &DVector<f64>| {
            let gaps = (0..SIZE).map(|at| (point[at] - 0.3 * point[at.saturating_sub(1)].powi(2)) / 0.5);
            let pair = |gap: f64| [1.0, -1.0].map(|sign| (sign * gap / 2f64.sqrt() - gap * gap / 4.0) as f32);
            gaps.flat_map(pair).collect()
        };
        points.iter().map(of).collect()
    };
    let all = |value: f64| DVector::from_element(SIZE, value);
    let prior = Gaussian::independent(all(0.0), &all(1.0));
    let target = Target { terms: &terms, prior: &prior, lower: all(-3.0), upper: all(3.0) };
    let mut sampler = Sampler::adapt(target, &[all(-1.0), all(0.0), all(1.0)], 0, 640, Seed::new(1));
    sampler.draw(4000);
    let worth = effective_count(&shares_of_logs(&sampler.log_weights()));
    assert!(worth > 1800.0, "{worth}");
}
