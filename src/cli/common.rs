//! The flags that every subcommand takes.

use crate::host::Host;
use crate::terminal::Terminal;
use clap::builder::{PossibleValue, PossibleValuesParser, RangedU64ValueParser, TypedValueParser};
use data::Choice;
use game::Rules;
use run::{Role, Session, Storage, Warnings};
use stats::Seed;
use std::fmt::Display;
use std::num::NonZero;
use std::ops::RangeInclusive;
use std::sync::Arc;

#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Common options")]
pub struct Common {
    /// Seed of all random draws; one seed gives the same results at any thread count
    #[arg(long, global = true, default_value_t = 1, value_name = "N")]
    pub seed: u64,
    /// Threads to use [default: all cores, or those that Slurm has allocated]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4096))]
    pub threads: Option<u16>,
    /// Show no progress and no notes; warnings and errors still appear
    #[arg(long, short, global = true)]
    pub quiet: bool,
    /// The command line after `planfit`, for `run.json`.
    #[arg(skip)]
    pub arguments: Vec<String>,
    /// Set by `merge` and `slurm` for the command that they run.
    #[arg(skip)]
    pub role: Role,
    /// Set for a command that keeps a folder.
    #[arg(skip)]
    pub storage: Option<Storage>,
    /// The program within which the command runs, if any.
    #[arg(skip)]
    pub host: Option<Arc<dyn Host>>,
    /// Shared by the command's sessions.
    #[arg(skip)]
    pub warnings: Warnings,
}

impl Common {
    pub fn seed(&self) -> Seed {
        Seed::new(self.seed)
    }

    /// 0 stands for all cores.
    pub fn threads(&self) -> usize {
        threads_or_allocated(self.threads.map_or(0, usize::from))
    }

    pub fn session(&self) -> Session {
        let observer = match &self.host {
            Some(host) => host.observer(),
            None => Arc::new(Terminal::new(self.quiet)),
        };
        Session {
            seed: self.seed,
            observer,
            storage: self.storage.clone(),
            warnings: Some(self.warnings.clone()),
        }
    }

    pub fn note(&self, text: impl Display) {
        self.session().note(text);
    }

    pub fn warn(&self, text: impl Display) {
        self.session().warn(text);
    }
}

/// How a command that keeps a run folder ends.
pub type Ending = anyhow::Result<run::Outcome<()>>;

#[derive(clap::Args)]
pub struct RulesArgs {
    /// Size of the board
    #[arg(long, value_name = "ROWSxCOLS", default_value = "4x9", value_parser = parse_size)]
    board: [usize; 2],
    /// Length of the run that wins
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = clap::value_parser!(u8).range(3..=6))]
    k: u8,
}

impl RulesArgs {
    pub fn rules(&self) -> anyhow::Result<Rules> {
        Ok(Rules::new(self.board[0], self.board[1], self.k.into())?)
    }
}

pub fn parse_size(text: &str) -> Result<[usize; 2], &'static str> {
    let sides =
        text.split_once(['x', 'X']).and_then(|(rows, cols)| Some([rows.parse().ok()?, cols.parse().ok()?]));
    sides.ok_or("write it as ROWSxCOLS, such as 4x9")
}

/// 0 stands for all cores.
pub fn threads_or_allocated(threads: usize) -> usize {
    if threads > 0 { threads } else { allocated_cores().unwrap_or(0) }
}

/// A Slurm task may see every core of its node, though only some are its own.
fn allocated_cores() -> Option<usize> {
    let read = |variable| std::env::var(variable).ok()?.parse::<NonZero<usize>>().ok();
    let allocated = read("SLURM_CPUS_PER_TASK").or_else(|| read("SLURM_CPUS_ON_NODE"))?;
    Some(std::thread::available_parallelism().map_or(allocated, |visible| visible.min(allocated)).get())
}

pub fn count(range: RangeInclusive<u64>) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(range)
}

pub fn number_in(range: RangeInclusive<f64>) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        // Adding 0 turns -0 into 0.
        let number =
            text.trim().parse().ok().filter(|number| range.contains(number)).map(|number: f64| number + 0.0);
        number.ok_or_else(|| format!("give a number from {} to {}", range.start(), range.end()))
    }
}

/// Parses a [`Choice`], and lists its values in the help.
pub fn choice<T: Choice>() -> impl TypedValueParser<Value = T> {
    let value = |(_, names, help): &(T, &[&'static str], &'static str)| {
        let help = Some(help.trim()).filter(|help| !help.is_empty());
        PossibleValue::new(names[0]).aliases(&names[1..]).help(help)
    };
    PossibleValuesParser::new(T::ALL.iter().map(value)).map(|name| T::named(&name).expect("it is listed"))
}
