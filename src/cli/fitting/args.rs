//! The flags that say what is fitted, and how.

use crate::common::choice;
use crate::parameters::parse_setting;
use anyhow::{Result, ensure};
use data::TrialLog;
use data::units::Keys;
use infer::assignment::{Setting, is_result_column};
use infer::{ALGORITHM_VERSION, Effort, McsBudget, Method, Optimizer, Prior, Space};
use model::Model;
use serde::Serialize;
use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum Preset {
    /// As published: multilevel coordinate search with up to 4,000 evaluations, and no prior
    Paper,
}

#[derive(clap::Args, Clone, Debug)]
#[command(next_help_heading = "Fitting")]
pub struct FitArgs {
    /// How much work each fit gets
    #[arg(long, default_value = "standard", value_parser = choice::<Effort>())]
    effort: Effort,
    /// What is assumed before the moves are seen
    #[arg(long, default_value = "weak", value_parser = choice::<Prior>())]
    prior: Prior,
    /// Hold one parameter fixed; repeat for more
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_setting)]
    set: Vec<Setting>,
    /// How the best parameters are searched for
    #[arg(long, default_value = "scoring", value_parser = choice::<Optimizer>())]
    optimizer: Optimizer,
    /// A whole method, in place of --optimizer, --prior and --effort
    #[arg(long, conflicts_with_all = ["optimizer", "prior", "effort"])]
    preset: Option<Preset>,
    /// Start one parameter here, to check that the result does not depend on it (scoring only)
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_setting, hide_short_help = true)]
    start: Vec<Setting>,
    /// The most likelihood evaluations of multilevel coordinate search [default: by effort]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000), hide_short_help = true)]
    evaluations: Option<u32>,
}

/// What decides a fit, as `run.json` records it.
#[derive(Serialize)]
pub struct Recorded<'a> {
    algorithm: u32,
    #[serde(flatten)]
    method: Method,
    set: BTreeMap<&'a str, f64>,
    start: BTreeMap<&'a str, f64>,
}

impl FitArgs {
    pub fn method(&self) -> Result<Method> {
        let Self { optimizer, effort, prior, .. } = *self;
        let mut method = Method { optimizer, effort, prior, mcs: effort.mcs(), repeats: effort.repeats() };
        if self.preset == Some(Preset::Paper) {
            method =
                Method { optimizer: Optimizer::Mcs, prior: Prior::None, mcs: McsBudget::PUBLISHED, ..method };
        }
        let is_mcs = method.optimizer == Optimizer::Mcs;
        ensure!(
            is_mcs || self.evaluations.is_none(),
            "--evaluations is for --optimizer mcs; --effort sets the work of the default"
        );
        ensure!(
            !is_mcs || self.start.is_empty(),
            "--start is for --optimizer scoring; mcs starts from the published list"
        );
        method.mcs.evaluations = self.evaluations.map_or(method.mcs.evaluations, |count| count as usize);
        Ok(method)
    }

    pub fn spaces(&self, models: &[Arc<Model>]) -> Result<Vec<Space>> {
        models.iter().map(|model| Space::new(model.clone(), models, &self.set, &self.start)).collect()
    }

    pub fn recorded(&self, method: Method) -> Recorded<'_> {
        fn by_name(settings: &[Setting]) -> BTreeMap<&str, f64> {
            settings.iter().map(|setting| (setting.name.as_str(), setting.value)).collect()
        }
        Recorded {
            algorithm: ALGORITHM_VERSION,
            method,
            set: by_name(&self.set),
            start: by_name(&self.start),
        }
    }
}

#[derive(clap::Args, Clone, Debug)]
#[command(next_help_heading = "Fitting")]
pub struct UnitArgs {
    /// The columns that get one fit for each combination, or `none` for one pooled fit [default: participant]
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',', num_args = 0..=1, default_missing_value = "none")]
    by: Vec<String>,
}

impl UnitArgs {
    pub fn keys<'a>(&self, log: &'a TrialLog) -> Result<Keys<'a>> {
        if self.by.is_empty() {
            return Ok(Keys::participant(log));
        }
        let names: Vec<&str> =
            self.by.iter().map(|name| name.trim()).filter(|name| !["", "none"].contains(name)).collect();
        for name in &names {
            ensure!(
                !is_result_column(name),
                "--by: params.csv has a column `{name}` of its own; rename the log's"
            );
        }
        Keys::new(log, &names)
    }
}
