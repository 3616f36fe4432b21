//! What is derived from a parameter vector: planning depth, heuristic quality and their kin.

mod budget;
pub mod depth;
mod entropy;
mod probes;
pub mod standing;

pub use probes::Probes;

use budget::Budget;
use infer::{Effort, Fit, Space};
use model::{Limit, Planner, Sampler};
use serde::{Deserialize, Serialize};
use stats::{Estimate, Seed};

/// Raised whenever the same settings would give other metrics, so that a run is never resumed across it.
pub const METRICS_VERSION: u32 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Metrics {
    pub planning_depth: Estimate,
    /// As the authors' depth tool counts: with a fixed limit in place of the random one, and less 1.
    pub depth_as_published: Estimate,
    /// The central 90% under a fit's uncertainty.
    pub depth_interval: Option<[f64; 2]>,
    pub heuristic_quality: Option<f64>,
    /// Over a posterior.
    #[serde(default)]
    pub quality_sd: Option<f64>,
    pub tree_size: Estimate,
    pub mean_leaf_depth: Estimate,
    pub move_entropy: Estimate,
}

impl Metrics {
    const DEEP: f64 = 4.0;
    const USELESS: f64 = 0.25;
    /// Each is a title, and what to do.
    pub const WARNINGS: [[&str; 2]; 3] = [
        [
            "depth is uncertain",
            "these moves suit a deep and a shallow search about equally, and another --seed can give a very \
             different depth; do not report it for single people",
        ],
        [
            "deep search with a useless heuristic",
            "a depth of 4 or more with a heuristic quality below 0.25 mostly follows noise; do not read it as \
             planning, and check that results hold without these rows",
        ],
        crate::lookahead::TOO_FEW_FORCING,
    ];

    /// Of one planner, or the means over a posterior's, whose depth also gets an interval.
    pub fn measure(probes: &Probes, planners: &[Planner], effort: Effort, seed: Seed) -> Self {
        const MOST_HEURISTICS: usize = 25;
        let (budget, positions) = (Budget::new(effort, probes), probes.positions());
        let shapes =
            depth::sample(positions, planners, budget.trees(planners), seed.named("trees"), Shape::of);
        let mean = |field: fn(&Shape) -> f64| Estimate::of_strata(shapes.iter().map(field));
        let entropies =
            entropy::sample(positions, planners, budget.entropies(planners), seed.named("entropy"));
        let as_published = |planner: &Planner| match planner.limit {
            Limit::Geometric(stop_prob) => planner.with_limit(Limit::Fixed(stop_prob.recip() as u32 + 1)),
            Limit::Fixed(_) => planner.clone(),
        };
        let (fixed, less_one) = (Vec::from_iter(planners.iter().map(as_published)), |sampler: &Sampler| {
            sampler.planning_depth() as f64 - 1.0
        });
        let published =
            depth::sample(positions, &fixed, budget.trees(planners) / 2, seed.named("published"), less_one);
        let judged = planners.iter().step_by(planners.len().div_ceil(MOST_HEURISTICS));
        let qualities = probes.heuristic_qualities(judged);
        let metrics = Self {
            depth_as_published: Estimate::of_strata(published),
            planning_depth: mean(|shape| shape.planning_depth),
            depth_interval: None,
            quality_sd: qualities.as_deref().filter(|own| own.len() > 1).map(stats::standard_deviation),
            heuristic_quality: qualities.map(|qualities| stats::mean(&qualities)),
            tree_size: mean(|shape| shape.nodes),
            mean_leaf_depth: mean(|shape| shape.mean_leaf_depth),
            move_entropy: Estimate::of_strata(entropies),
        };
        if planners.len() > 1 {
            metrics.with_interval(probes, &depth::spread_draws(planners), effort, seed)
        } else {
            metrics
        }
    }

    /// `planners` predict the fit's moves. A point estimate's depth gets an interval if the effort pays for one.
    pub fn of_fit(
        probes: &Probes,
        space: &Space,
        fit: &Fit,
        planners: &[Planner],
        effort: Effort,
        seed: Seed,
    ) -> Self {
        let metrics = Self::measure(probes, planners, effort, seed);
        if fit.posterior.is_some() || effort == Effort::Quick {
            return metrics;
        }
        metrics.with_interval(
            probes,
            &depth::draws_of_fit(space, fit, planners, seed.named("interval")),
            effort,
            seed,
        )
    }

    fn with_interval(self, probes: &Probes, draws: &[Planner], effort: Effort, seed: Seed) -> Self {
        let (budget, depth) = (Budget::new(effort, probes), self.planning_depth.value);
        let spread = depth::Spread::of(
            probes.positions(),
            draws,
            |planner| budget.each_draw(planner),
            seed.named("interval"),
        );
        let [low, high] = spread.interval();
        Self { depth_interval: Some([low.min(depth), high.max(depth)]), ..self }
    }

    /// Such a search follows noise, so its depth is no sign of planning.
    pub fn is_deep_but_blind(&self) -> bool {
        self.planning_depth.value >= Self::DEEP
            && self.heuristic_quality.is_some_and(|quality| quality < Self::USELESS)
    }
}

/// Of one search's tree.
#[derive(Debug, PartialEq)]
struct Shape {
    planning_depth: f64,
    /// The root, and every child that was not pruned.
    nodes: f64,
    mean_leaf_depth: f64,
}

impl Shape {
    fn of(sampler: &Sampler) -> Self {
        let tree = sampler.tree();
        let mut depths: Vec<usize> = Vec::with_capacity(tree.expansions.len());
        let (mut nodes, mut summed_leaf_depth) = (1, 0);
        for expansion in &tree.expansions {
            let depth = expansion.parent.map_or(0, |(parent, _)| depths[parent] + 1);
            depths.push(depth);
            nodes += expansion.children;
            // One leaf gives way to its children.
            summed_leaf_depth = summed_leaf_depth + expansion.children * (depth + 1) - depth;
        }
        Self {
            planning_depth: sampler.planning_depth() as f64,
            nodes: nodes as f64,
            mean_leaf_depth: summed_leaf_depth as f64 / (nodes - tree.expansions.len()) as f64,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use game::{Position, Rules};
    use model::Model;
    use stats::{covariance, mean, standard_error};

    #[test]
    fn a_second_iteration_turns_one_leaf_into_its_children() {
        let planner = Planner { limit: Limit::Fixed(2), ..Planner::BARE };
        let shape = Sampler::at(&Position::empty(Rules::FOUR_IN_A_ROW), |sampler| {
            sampler.search(&planner, Seed::new(1));
            Shape::of(sampler)
        });
        assert_eq!((shape.nodes, shape.mean_leaf_depth), (1.0 + 36.0 + 35.0, 1.5));
    }

    #[test]
    fn depth_agrees_with_plain_sampling_and_errors_match_the_spread_over_seeds() {
        let planner = Model::main().planner(&[4.0, 0.01, 0.2, 0.05, 1.0, 0.7, 1.0, 0.4, 3.0, 10.0]);
        let probes = Probes::built_in(Rules::FOUR_IN_A_ROW);
        let runs: Vec<Metrics> = (0..40)
            .map(|seed| {
                Metrics::measure(&probes, std::slice::from_ref(&planner), Effort::Quick, Seed::new(seed))
            })
            .collect();
        let fields: [fn(&Metrics) -> Estimate; 4] = [
            |run| run.planning_depth,
            |run| run.tree_size,
            |run| run.mean_leaf_depth,
            |run| run.move_entropy,
        ];
        for field in fields {
            let (means, errors): (Vec<f64>, Vec<f64>) =
                runs.iter().map(field).map(|sampled| (sampled.value, sampled.se)).unzip();
            let ratio = mean(&errors) / covariance(&means, &means).sqrt();
            assert!((0.7..1.4).contains(&ratio), "{ratio}");
        }
        let search = |(index, position)| {
            Sampler::at(position, |sampler| {
                sampler.search(&planner, Seed::new(99).nth(index));
                sampler.planning_depth() as f64
            })
        };
        let plain: Vec<f64> = (0..).zip(&probes.positions().repeat(10)).map(search).collect();
        let stratified: Vec<f64> = runs.iter().map(|run| run.planning_depth.value).collect();
        let error = standard_error(&plain).hypot(standard_error(&stratified));
        assert!((mean(&plain) - mean(&stratified)).abs() < 3.5 * error);
    }
}
