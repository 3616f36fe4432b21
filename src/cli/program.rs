//! The `planfit` program: its help, and its exit status.

use crate::common::Common;
use crate::line::taking_inputs;
use crate::{GROUPS, completions, help, merge, slurm, terminal};
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use run::Outcome;
use std::ffi::OsString;
use std::process::ExitCode;

/// Fit models of human planning to game logs.
#[derive(Parser)]
#[command(name = "planfit", version, max_term_width = 100)]
#[command(after_help = "Examples:
  planfit example > example.csv
  planfit fit example.csv --out fits
  planfit fit -h")]
struct Program {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    common: Common,
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Work(crate::Command),
    Merge(merge::Args),
    Slurm(slurm::Args),
    Completions(completions::Args),
}

const OWN_GROUPS: &[help::Group] = &[("Long runs and help", &["slurm", "merge", "help", "completions"])];

fn parser(is_brief: bool) -> clap::Command {
    help::grouped(taking_inputs(Program::command(), &[]), &[GROUPS, OWN_GROUPS].concat(), is_brief)
}

/// Runs the `planfit` command on this process's arguments.
pub fn main() -> ExitCode {
    main_of(None, std::env::args_os().skip(1).collect()).into()
}

/// Gives the exit status. `program` is the file that starts planfit, unless that is this process's own.
pub fn main_of(program: Option<std::path::PathBuf>, arguments: Vec<OsString>) -> u8 {
    let is_brief = arguments.iter().any(|word| word == "-h");
    let matches = parser(is_brief).get_matches_from(["planfit".into()].iter().chain(&arguments));
    let Program { command, mut common } =
        Program::from_arg_matches(&matches).unwrap_or_else(|usage| usage.exit());
    common.arguments = arguments.iter().map(|word| word.to_string_lossy().into_owned()).collect();
    let threads = rayon::ThreadPoolBuilder::new().num_threads(common.threads()).build_global();
    let ending = threads.map_err(Into::into).and_then(|()| match command {
        Command::Work(command) => command.run(&common),
        Command::Merge(args) => merge::run(args, &common),
        Command::Slurm(args) => slurm::run(args, program, &common).map(Outcome::Done),
        Command::Completions(args) => completions::run(args, parser(false), &common).map(Outcome::Done),
    });
    match ending {
        Ok(Outcome::Done(())) => 0,
        Ok(Outcome::Paused(_)) => {
            common.note("this shard is done; when all are, `planfit merge` writes the tables");
            0
        }
        Err(error) => {
            terminal::tell(format_args!("error: {error:#}"));
            1
        }
    }
}
