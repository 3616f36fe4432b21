//! The flags that every subcommand takes.

use crate::seed::Seed;
use std::fmt::Display;

#[derive(clap::Args, Clone, Debug)]
#[command(next_help_heading = "Common options")]
pub struct Common {
    /// Seed of all random draws; one seed gives the same results at any thread count
    #[arg(long, global = true, default_value_t = 1, value_name = "N")]
    pub seed: u64,
    /// Threads to use [default: all cores]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4096))]
    pub threads: Option<u16>,
    /// Show no progress and no notes; warnings and errors still appear
    #[arg(long, short, global = true)]
    pub quiet: bool,
}

impl Common {
    pub fn seed(&self) -> Seed {
        Seed::new(self.seed)
    }

    pub fn start_threads(&self) -> anyhow::Result<()> {
        let threads = self.threads.map_or(0, usize::from);
        Ok(rayon::ThreadPoolBuilder::new().num_threads(threads).build_global()?)
    }

    pub fn note(&self, text: impl Display) {
        if !self.quiet {
            eprintln!("{text}");
        }
    }

    pub fn warn(&self, text: impl Display) {
        eprintln!("warning: {text}");
    }
}
