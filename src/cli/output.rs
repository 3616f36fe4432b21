//! Where results go.

use super::common::Common;
use anyhow::{Context, ensure};
use clap::builder::{PathBufValueParser, TypedValueParser};
use run::{Invocation, Role, Shard, Storage};
use std::path::PathBuf;

const HEADING: &str = "Output";

/// The flags that say what a command keeps. Their structs have no doc comment, which would become its help.
pub trait Keeping {
    fn storage(&self, _: &Common) -> anyhow::Result<Option<Storage>> {
        Ok(None)
    }
}

#[derive(clap::Args)]
pub struct Nothing {}

impl Keeping for Nothing {}

#[derive(clap::Args)]
pub struct Folder {
    /// Folder for the results; the same command resumes a run that was cut short [default: planfit-COMMAND]
    #[arg(long, value_name = "DIR", value_parser = folder_name(), help_heading = HEADING)]
    out: Option<PathBuf>,
}

impl Keeping for Folder {
    fn storage(&self, common: &Common) -> anyhow::Result<Option<Storage>> {
        if common.host.is_some() && self.out.is_none() {
            return Ok(None);
        }
        let directory = std::env::current_dir().context("cannot find the working directory")?;
        let directory = directory.to_string_lossy().into_owned();
        let invocation = Invocation { directory, arguments: deciding_arguments(&common.arguments) };
        Ok(Some(Storage { folder: self.out.clone(), role: common.role.clone(), invocation }))
    }
}

#[derive(clap::Args)]
pub struct Jobs {
    #[command(flatten)]
    folder: Folder,
    /// Do only share I of N (counted from 1) of the jobs; `planfit merge` then writes the tables
    #[arg(long, value_name = "I/N", help_heading = HEADING)]
    shard: Option<Shard>,
    /// Do only this shard's share of the pooled stage, if the run has one; every later job needs its results
    #[arg(long, requires = "shard", hide_short_help = true, help_heading = HEADING)]
    pooled_only: bool,
}

impl Keeping for Jobs {
    fn storage(&self, common: &Common) -> anyhow::Result<Option<Storage>> {
        let Some(shard) = self.shard else { return self.folder.storage(common) };
        ensure!(matches!(common.role, Role::Whole), "leave out --shard: the job array sets it");
        let role = if self.pooled_only { Role::PooledShard(shard) } else { Role::Shard(shard) };
        self.folder.storage(&Common { role, ..common.clone() })
    }
}

/// Declares the enum `Command`. Each line has a command, its flags, what it keeps, and its function.
macro_rules! subcommands {
    ($($command:ident($args:ty, $keeping:ident) => $run:path,)*) => {
        #[derive(clap::Subcommand)]
        enum Command {
            $($command { #[command(flatten)] args: Box<$args>, #[command(flatten)] keeping: $crate::output::$keeping },)*
        }

        impl Command {
            fn run(self, common: &$crate::common::Common) -> $crate::common::Ending {
                let mut common = common.clone();
                match self {$(Self::$command { args, keeping } => {
                    common.storage = $crate::output::Keeping::storage(&keeping, &common)?;
                    $run(*args, &common).map(Into::into)
                })*}
            }
        }
    };
}
pub(crate) use subcommands;

/// Elsewhere `-` means standard output, which cannot take a folder.
pub fn folder_name() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(|path| match path.as_os_str() == "-" {
        true => Err("the results are several files, which cannot go to standard output; name a folder"),
        false => Ok(path),
    })
}

/// Whether a command line names standard input, or a pipe that only this process has.
pub fn reads_standard_input(arguments: &[String]) -> bool {
    let mut values =
        arguments.iter().map(|word| word.split_once('=').map_or(word.as_str(), |(_, value)| value));
    values.any(|value| matches!(value, "-" | "/dev/stdin") || value.starts_with("/dev/fd/"))
}

/// A command line without the flags that say only where and how it runs.
fn deciding_arguments(arguments: &[String]) -> Vec<String> {
    const WITH_VALUE: [&str; 3] = ["--out", "--shard", "--threads"];
    const SWITCHES: [&str; 3] = ["--pooled-only", "--quiet", "-q"];
    let mut kept = Vec::new();
    let mut rest = arguments.iter();
    while let Some(argument) = rest.next() {
        let flag = argument.split_once('=').map_or(argument.as_str(), |(flag, _)| flag);
        if argument == "--" {
            kept.push(argument.clone());
            kept.extend(rest.by_ref().cloned());
        } else if WITH_VALUE.contains(&argument.as_str()) {
            rest.next();
        } else if !WITH_VALUE.contains(&flag) && !SWITCHES.contains(&flag) {
            kept.push(argument.clone());
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_decides_results_is_recorded() {
        let line = "-q fit --out a --seed 3 --shard=1/2 --pooled-only --set a=1 --threads 2 -- --out";
        let arguments: Vec<String> = line.split(' ').map(String::from).collect();
        assert_eq!(deciding_arguments(&arguments).join(" "), "fit --seed 3 --set a=1 -- --out");
    }
}
