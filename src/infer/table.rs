//! The tables of any fit: `params.csv`, and what was learnt from all units together.

use crate::space::Space;
use crate::warnings::Warning;
use data::frame::{Columns, OrBlank, Saved, Sink};
use data::{DataError, Frame};
use model::Parameter;
use stats::gaussian::{Gaussian, invert};
use stats::{Estimate, Interval, Z_90};

/// The column that names a row's weights file, from the parameter file's own folder.
pub const NETWORK_COLUMN: &str = "network";
const SHRINKAGE: &str = "_shrinkage";

#[derive(Clone, Debug, Default)]
pub struct FitRow {
    pub model: String,
    /// Those of all the table's models. NaN where this one lacks it, and for the ends of one that is fixed.
    pub parameters: Vec<(String, Interval)>,
    pub account: Account,
    pub network: Option<String>,
    pub diagnostics: Option<Diagnostics>,
    /// Beside `parameters`.
    pub shrinkage: Vec<Option<f64>>,
}

data::columns! {
    pub struct Account {
        n_trials: usize, nll: Estimate, test: Option<HeldOut>, optimizer: String, prior: String, warnings: String,
    }
    pub struct Diagnostics { r_hat: f64, ess: f64, emulator_nll: f64, checksum: Option<String> }
    pub struct HeldOut { n_test: usize, test_nll: Estimate }
    /// The median and the central 90% of a population.
    pub struct Spread {
        model: String, fold: OrBlank<u32>, parameter: String, median: f64, lo: f64, hi: f64, converged: Option<bool>,
    }
    pub struct Epoch { fold: OrBlank<u32>, epoch: usize, training_nll: f64, validation_nll: f64, kept: bool }
}

data::tables! {
    #[derive(Default)]
    pub struct Learnt { population: Option<Frame<Spread>>, training: Option<Frame<Epoch>> }
}

impl FitRow {
    pub fn warnings(&self) -> Vec<Warning> {
        Warning::parse(&self.account.warnings)
    }
}

/// The values stand first, and their intervals last.
impl Columns for FitRow {
    fn put(&self, _: &str, out: Sink) {
        self.model.put("model", out);
        self.parameters.iter().for_each(|(name, estimate)| estimate.value.put(name, out));
        self.account.put("", out);
        for (name, Interval { low, high, .. }) in &self.parameters {
            out(name, "_lo", Some((*low).into()));
            out(name, "_hi", Some((*high).into()));
        }
        self.network.put(NETWORK_COLUMN, out);
        self.diagnostics.put("", out);
        self.parameters
            .iter()
            .zip(&self.shrinkage)
            .for_each(|((name, _), share)| out(name, SHRINKAGE, share.map(Into::into)));
    }

    fn take(_: &str, saved: &Saved) -> Result<Self, DataError> {
        let names =
            saved.names.iter().filter_map(|name| Some(name.to_lowercase().strip_suffix("_lo")?.to_owned()));
        let parameters: Vec<_> =
            names.map(|name| saved.get(&name).map(|estimate| (name, estimate))).collect::<Result<_, _>>()?;
        Ok(Self {
            model: saved.get("model")?,
            shrinkage: parameters
                .iter()
                .map(|(name, _)| saved.get(&format!("{name}{SHRINKAGE}")))
                .collect::<Result<_, _>>()?,
            parameters,
            diagnostics: saved.get("")?,
            account: saved.get("")?,
            network: saved.get(NETWORK_COLUMN)?,
        })
    }

    fn round(&mut self) {
        self.parameters.iter_mut().for_each(|(_, estimate)| estimate.round());
        self.account.round();
        self.diagnostics.round();
        self.shrinkage.iter_mut().for_each(Columns::round);
    }
}

/// Whether `fit` writes a column of this name for its results.
pub fn is_result_column(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let stem = ["_lo", "_hi", SHRINKAGE].iter().find_map(|end| name.strip_suffix(end)).unwrap_or(&name);
    // Any name that begins so may be the weight of a model file's feature.
    FitRow::names().contains(&name)
        || name.starts_with("w_")
        || Parameter::built_in().any(|parameter| parameter.name == stem)
}

impl Learnt {
    pub fn add_population(&mut self, space: &Space, fold: Option<u32>, prior: &Gaussian, converged: bool) {
        let covariance = invert(prior.precision.clone());
        self.population.get_or_insert_default().extend(space.free().enumerate().map(
            |(axis, (_, parameter))| {
                let central = Interval::around(prior.mean[axis], Z_90 * covariance[(axis, axis)].sqrt());
                let [median, lo, hi] =
                    central.map(|coordinate| parameter.bounded_value(coordinate)).numbers();
                Spread {
                    model: space.model.name.clone(),
                    fold: OrBlank(fold),
                    parameter: parameter.name.to_string(),
                    median,
                    lo,
                    hi,
                    converged: Some(converged),
                }
            },
        ));
    }
}
