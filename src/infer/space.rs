//! A model's free parameters, as real coordinates.

use crate::settings::{FitOptions, Prior, Setting};
use anyhow::{Context, Result, ensure};
use likelihood::emulated::Emulated;
use likelihood::ibs::LEAST_LAPSE_RATE;
use likelihood::{Family, Likelihood};
use model::{Model, Parameter, Planner};
use nalgebra::DVector;
use optimize::scoring::Problem;
use stats::gaussian::{Gaussian, invert};
use std::sync::Arc;

pub struct Space {
    pub model: Arc<Model>,
    /// By parameter of the model.
    fixed: Vec<Option<f64>>,
    given_starts: Vec<Option<f64>>,
    /// If its posterior is sampled.
    pub(crate) likelihood: Option<Arc<dyn Likelihood>>,
}

/// The priors stay where they are.
fn with_bounds(model: &Model, models: &[Arc<Model>], bounds: &[(String, [f64; 2])]) -> Result<Arc<Model>> {
    let mut model = model.clone();
    for (name, [low, high]) in bounds {
        let is_known = models.iter().any(|other| other.index_of(name).is_some());
        ensure!(is_known, "--bound: model {} has no parameter `{name}`", model.name);
        let Some(parameter) = model.index_of(name).map(|index| &mut model.parameters[index]) else {
            continue;
        };
        let (old, ends) = (parameter.clone(), [*low, *high]);
        ends.into_iter().try_for_each(|end| old.check(end).map(drop)).context("--bound")?;
        ensure!(low < high, "--bound: the lower bound of {name} comes first; for one value, use --set");
        ensure!(
            old.scale.coordinate(*low).is_finite(),
            "--bound: {name} is fitted on a logarithmic scale, so its bounds must be above 0"
        );
        *parameter = Parameter {
            prior_median: old.prior_median,
            mode_starts: old.mode_starts,
            ..old.within(*low, *high)
        };
    }
    Ok(model.into())
}

impl Space {
    /// Each setting must belong to one of the models.
    pub fn of_all(models: &[Arc<Model>], options: &FitOptions) -> Result<Vec<Self>> {
        models
            .iter()
            .map(|model| Self::new(with_bounds(model, models, &options.bounds)?, models, options))
            .collect()
    }

    fn new(
        model: Arc<Model>,
        models: &[Arc<Model>],
        FitOptions { set, start, .. }: &FitOptions,
    ) -> Result<Self> {
        let fixed = Setting::values(set, &model, models).context("--set")?;
        let given_starts = Setting::values(start, &model, models).context("--start")?;
        for (Parameter { name, bounds, .. }, start) in model.parameters.iter().zip(&given_starts) {
            ensure!(
                start.is_none_or(|start| bounds.contains(&start)),
                "--start: {name} must lie within the bounds of the fit, {} to {}",
                bounds.start(),
                bounds.end()
            );
        }
        let lowest =
            |(parameter, fixed): (&Parameter, &Option<f64>)| fixed.unwrap_or(*parameter.bounds.start());
        let planner = model.planner(&model.parameters.iter().zip(&fixed).map(lowest).collect::<Vec<_>>());
        ensure!(
            !planner.needs_lapses() || planner.lapse_rate >= LEAST_LAPSE_RATE,
            "the likelihood of model {} needs a lapse_rate of at least {LEAST_LAPSE_RATE}; raise what fixes or bounds it",
            model.name
        );
        ensure!(
            fixed.is_empty() || fixed.contains(&None) || models.len() > 1,
            "--set leaves model {} nothing to fit; `planfit loglik` scores given values",
            model.name
        );
        Ok(Self { model, fixed, given_starts, likelihood: None })
    }

    pub fn likelihood(&self) -> Result<Arc<dyn Likelihood>> {
        let name = &self.model.name;
        self.likelihood
            .clone()
            .with_context(|| format!("model {name} has no posterior to sample; choose another"))
    }

    /// `None` unless its posterior is sampled on an emulator.
    pub fn emulated(&self) -> Option<&Emulated> {
        self.likelihood.as_ref()?.emulated()
    }

    /// The digest of that emulator.
    pub fn emulator(&self) -> Option<&str> {
        Some(&self.emulated()?.emulator().digest)
    }

    /// Each free parameter, with its index in the model.
    pub fn free(&self) -> impl Iterator<Item = (usize, &Parameter)> {
        self.model.parameters.iter().enumerate().filter(|&(index, _)| self.fixed[index].is_none())
    }

    /// The free parameter that says how far the search goes, with its axis.
    pub fn limit(&self) -> Option<(usize, &Parameter)> {
        let parameters = self.free().map(|(_, parameter)| parameter).enumerate();
        parameters.into_iter().find(|(_, parameter)| Parameter::SEARCH_LIMITS.contains(&&*parameter.name))
    }

    /// The axis that says how many lines the search keeps.
    pub fn pruning(&self) -> Option<usize> {
        self.free().position(|(_, parameter)| parameter.name == "prune_threshold")
    }

    /// The lowest and the highest value that a fit can give each of the model's parameters.
    pub(crate) fn extremes(&self) -> [Vec<f64>; 2] {
        [f64::MIN, f64::MAX].map(|end| self.values(&vec![end; self.fixed.len()]))
    }

    pub fn vector(&self, entry: impl Fn(&Parameter) -> f64) -> DVector<f64> {
        DVector::from_vec(self.free().map(|(_, parameter)| entry(parameter)).collect())
    }

    fn values_by(&self, point: &[f64], value: impl Fn(&Parameter, f64) -> f64) -> Vec<f64> {
        let mut values: Vec<f64> = self.fixed.iter().map(|fixed| fixed.unwrap_or(f64::NAN)).collect();
        for ((index, parameter), &coordinate) in self.free().zip(point) {
            values[index] = value(parameter, coordinate);
        }
        values
    }

    /// All of the model's parameters, the free ones held within their bounds.
    pub fn values(&self, point: &[f64]) -> Vec<f64> {
        self.values_by(point, Parameter::bounded_value)
    }

    /// The coordinates of all of the model's parameters, as a likelihood takes them.
    pub fn vector_at(&self, point: &[f64]) -> Vec<f64> {
        let (mut free, each) = (point.iter(), self.model.parameters.iter().zip(&self.fixed));
        let next = |(own, fixed): (&Parameter, &Option<f64>)| {
            fixed.map_or_else(|| *free.next().expect("each is free"), |value| own.scale.coordinate(value))
        };
        each.map(next).collect()
    }

    /// Also a little beyond the bounds, where gradients are estimated.
    pub fn planner(&self, point: &[f64]) -> Planner {
        self.model.planner(&self.values_by(point, |parameter, coordinate| parameter.scale.value(coordinate)))
    }

    pub fn with_family<T>(&self, work: impl FnOnce(&Family) -> T) -> T {
        work(&Family {
            planner: &|point| self.planner(point),
            reach: self.vector(|parameter| parameter.reach),
        })
    }

    fn spread(&self) -> DVector<f64> {
        self.vector(|parameter| parameter.prior_sd)
    }

    pub fn weak_prior(&self) -> Gaussian {
        // A less noisy player has larger weights all round.
        const VALUE_CORRELATION: f64 = 0.5;
        let spread = self.spread();
        let shared = self.vector(|parameter| f64::from(parameter.shares_scale) * parameter.prior_sd);
        let mut covariance = &shared * shared.transpose() * VALUE_CORRELATION;
        covariance.set_diagonal(&spread.component_mul(&spread));
        Gaussian {
            mean: self.vector(|parameter| parameter.scale.coordinate(parameter.prior_median)),
            precision: invert(covariance),
        }
    }

    /// The prior that needs no other units: flat, or else the weak one.
    pub fn own_prior(&self, prior: Prior) -> Gaussian {
        let weak = self.weak_prior();
        if prior == Prior::None { Gaussian { precision: weak.precision * 0.0, ..weak } } else { weak }
    }

    pub fn problem(&self, prior: Gaussian) -> Problem {
        Problem {
            lower: self.vector(|parameter| parameter.scale.coordinate(*parameter.bounds.start())),
            upper: self.vector(|parameter| parameter.scale.coordinate(*parameter.bounds.end())),
            spread: self.spread(),
            prior,
            late_axis: self.limit().map(|(axis, _)| axis),
        }
    }

    /// The deep mode, the shallow mode, and the published start vector, as far as `count` goes.
    pub fn starts(&self, count: usize) -> Vec<DVector<f64>> {
        let start = |number: usize| {
            let coordinate = |(index, parameter): (usize, &Parameter)| {
                let usual = parameter.mode_starts.get(number).unwrap_or(&parameter.initial[1]);
                parameter.scale.coordinate(self.given_starts[index].unwrap_or(*usual))
            };
            DVector::from_vec(self.free().map(coordinate).collect())
        };
        (0..count).map(start).collect()
    }
}
