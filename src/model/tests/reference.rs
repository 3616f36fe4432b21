//! Move counts sampled from the authors' program.

use super::{Counts, Homogeneity};
use crate::pattern::Pattern;
use crate::{Limit, Model, Planner, Sampler, plain};
use game::Position;
use rayon::prelude::*;
use seed::Seed;
use statrs::distribution::{ChiSquared, ContinuousCDF};
use stats::mean;
use std::collections::BTreeMap;

const LEVEL: f64 = 0.001;

#[derive(serde::Deserialize)]
struct Case {
    model: String,
    params: BTreeMap<String, f64>,
    samples: u64,
    stable_stop: Option<u32>,
    positions: Vec<Sampled>,
}

#[derive(serde::Deserialize)]
struct Sampled {
    board: String,
    /// Missing for a model whose program did not count them.
    mean_iterations: Option<f64>,
    counts: BTreeMap<String, f64>,
}

#[derive(Clone, Copy)]
enum Version {
    Plain,
    Kernel,
}

/// Every case, with its planner.
fn cases() -> Vec<(Case, Planner)> {
    let text =
        std::fs::read_to_string(crate::reference_data::four_in_a_row("reference/move-counts.jsonl")).unwrap();
    let with_planner = |case: Case| {
        let model = Model::named(&case.model).unwrap();
        let values: Vec<f64> =
            model.parameters.iter().map(|parameter| case.params[&*parameter.name]).collect();
        let planner = Planner { stable_stop: case.stable_stop, ..model.planner(&values) };
        (case, planner)
    };
    let cases: Vec<_> =
        text.lines().map(|line| serde_json::from_str(line).unwrap()).map(with_planner).collect();
    assert!(cases.len() >= 18);
    cases
}

/// Counts by square, and each move's iterations.
fn sample(
    version: Version,
    position: &Position,
    planner: &Planner,
    samples: u64,
    seed: Seed,
) -> (Counts, Vec<f64>) {
    let mut counts = Counts::new();
    let mut iterations = Vec::new();
    Sampler::at(position, |sampler| {
        for seed in (0..samples).map(|index| seed.nth(index)) {
            let (square, taken) = match (sampler.choose(planner, seed), version) {
                ((square, None), _) => (square, 0),
                ((square, Some(search)), Version::Kernel) => (square, search.iterations),
                (_, Version::Plain) => {
                    let (search, _) = plain::search(position, None, planner, seed.named("plain"));
                    (search.square(), search.iterations)
                }
            };
            *counts.entry(square).or_default() += 1.0;
            iterations.push(f64::from(taken));
        }
    });
    (counts, iterations)
}

fn variance(values: &[f64]) -> f64 {
    let centre = mean(values);
    mean(&values.iter().map(|value| (value - centre).powi(2)).collect::<Vec<_>>())
}

/// The p-values of the moves and of the mean iterations.
fn compare(version: Version, case: &Case, planner: &Planner, samples: u64) -> (f64, f64) {
    let ours: Vec<_> = (case.positions.par_iter())
        .map(|theirs| {
            let position = Position::parse(&theirs.board, 4, None).unwrap();
            let seed = Seed::new(1).named(&theirs.board);
            let (counts, iterations) = sample(version, &position, planner, samples, seed);
            // Where nearly every search settles at once, a small sample misses the rare long ones.
            let spread = if samples < case.samples {
                variance(&sample(Version::Kernel, &position, planner, case.samples, seed.named("spread")).1)
            } else {
                variance(&iterations)
            };
            (position.rules(), counts, mean(&iterations), spread)
        })
        .collect();
    let mut moves = Homogeneity::default();
    let mut iteration_statistic = 0.0;
    for (theirs, (rules, counts, mean, variance)) in case.positions.iter().zip(ours) {
        let their_counts =
            theirs.counts.iter().map(|(name, &count)| (rules.parse_square(name).unwrap(), count));
        moves.add(&counts, &their_counts.collect());
        // Their means are rounded to two decimals.
        let rounding = 0.01_f64.powi(2) / 12.0;
        let error_variance = variance / samples as f64 + variance / case.samples as f64 + rounding;
        iteration_statistic +=
            theirs.mean_iterations.map_or(0.0, |theirs| (mean - theirs).powi(2) / error_variance);
    }
    (moves.p_value(), ChiSquared::new(case.positions.len() as f64).unwrap().sf(iteration_statistic))
}

fn assert_matches(version: Version, sample_ratio: fn(&str) -> f64) {
    let mut failed = Vec::new();
    for (case, planner) in cases() {
        let samples = case.samples as f64 * sample_ratio(&case.model);
        let (moves, iterations) = compare(version, &case, &planner, samples as u64);
        let (model, limit) = (&case.model, planner.limit);
        println!("{model} {limit:?}: p = {moves:.3} for moves, {iterations:.3} for iterations");
        failed.extend((moves <= LEVEL || iterations <= LEVEL).then_some(case.model));
    }
    assert!(failed.is_empty(), "{failed:?}");
}

#[test]
#[ignore = "needs the reference data"]
fn the_kernel_matches_the_authors_program() {
    assert_matches(Version::Kernel, |model| if model == "mcts" { 1.0 } else { 4.0 });
}

#[test]
#[ignore = "needs the reference data"]
fn the_plain_search_matches_the_authors_program() {
    // Tests of identical trees hold the variants' plain versions to the kernel too.
    assert_matches(Version::Plain, |model| match model {
        "main" | "no-tree" => 0.25,
        "mcts" => 0.02,
        _ => 0.1,
    });
}

/// The error must show in every case that it touches, even with the smaller of the two samples.
fn assert_caught(mistake: impl Fn(Planner) -> Planner) {
    let cases = cases();
    let mut touched = 0;
    let cases = cases.iter().filter(|(case, _)| ["main", "no-tree"].contains(&case.model.as_str()));
    for (case, planner) in cases.filter(|(_, planner)| mistake(planner.clone()) != *planner) {
        let (moves, iterations) = compare(Version::Kernel, case, &mistake(planner.clone()), case.samples / 4);
        let (model, limit) = (&case.model, planner.limit);
        println!("{model} {limit:?}: p = {moves:.1e} for moves, {iterations:.1e} for iterations");
        assert!(moves < LEVEL || iterations < LEVEL);
        touched += 1;
    }
    assert!(touched >= 3);
}

#[test]
#[ignore = "needs the reference data"]
fn the_scale_on_the_wrong_player_is_caught() {
    assert_caught(|mut planner| {
        let heuristic = &mut planner.heuristic;
        for pattern in Pattern::ALL {
            let weight = heuristic.weights.get(game::Direction::Horizontal, pattern);
            heuristic.weights.set_pattern(pattern, weight * heuristic.passive_scale);
        }
        heuristic.passive_scale = heuristic.passive_scale.recip();
        planner
    });
}

#[test]
#[ignore = "needs the reference data"]
fn a_fixed_iteration_limit_is_caught() {
    assert_caught(|planner| match planner.limit {
        Limit::Geometric(stop_prob) => {
            Planner { limit: Limit::Fixed(stop_prob.recip() as u32 + 1), ..planner }
        }
        Limit::Fixed(_) => planner,
    });
}
