//! The flags that say what is fitted, and how.

use crate::common::choice;
use crate::parameters::{parse_range, parse_setting};
use data::Input;
use infer::{Effort, FitOptions, Optimizer, Prior, Setting};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
enum Preset {
    /// The published budget: our multilevel coordinate search with up to 4,000 evaluations, and no prior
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
    /// Move one parameter's bounds, such as stop_prob=0.0002:1; repeat for more
    #[arg(long, value_name = "NAME=LOW:HIGH", value_parser = parse_range)]
    bound: Vec<(String, [f64; 2])>,

    /// How the parameters are found [default: posterior, unless no emulator is close enough]
    #[arg(long, value_parser = choice::<Optimizer>())]
    optimizer: Option<Optimizer>,

    /// A file or folder from `planfit emulate`, in place of the built-in or tuned emulator; repeatable
    #[arg(long, value_name = "FILE")]
    emulator: Vec<Input>,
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

impl FitArgs {
    pub fn options(self) -> FitOptions {
        let Self {
            effort,
            prior,
            set,
            bound: bounds,
            optimizer,
            emulator: emulators,
            preset,
            start,
            evaluations,
        } = self;
        FitOptions {
            effort,
            prior,
            optimizer,
            as_published: preset == Some(Preset::Paper),
            set,
            bounds,
            emulators,
            start,
            evaluations,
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
    pub fn columns(&self) -> Option<Vec<String>> {
        let names = self.by.iter().map(|name| name.trim()).filter(|name| !["", "none"].contains(name));
        (!self.by.is_empty()).then(|| names.map(String::from).collect())
    }
}
