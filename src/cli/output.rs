//! Where results go.

use super::common::Common;
use anyhow::{Context, ensure};
use clap::builder::{PathBufValueParser, TypedValueParser};
use run::{Invocation, Role, Session, Shard, Storage};
use std::path::PathBuf;

const HEADING: &str = "Output";

/// For a command without jobs.
#[derive(clap::Args, Clone, Debug)]
pub struct FolderArg {
    /// Folder for the results; the same command resumes a run that was cut short [default: planfit-COMMAND]
    #[arg(long, value_name = "DIR", value_parser = folder_name(), help_heading = HEADING)]
    out: Option<PathBuf>,
}

impl FolderArg {
    pub fn session(&self, common: &Common) -> anyhow::Result<Session> {
        if common.host.is_some() && self.out.is_none() {
            return Ok(common.session());
        }
        let directory = std::env::current_dir().context("cannot find the working directory")?;
        let directory = directory.to_string_lossy().into_owned();
        let invocation = Invocation { directory, arguments: deciding_arguments(&common.arguments) };
        let storage = Some(Storage { folder: self.out.clone(), role: common.role.clone(), invocation });
        Ok(Session { storage, ..common.session() })
    }
}

#[derive(clap::Args, Clone, Debug)]
pub struct OutputArgs {
    #[command(flatten)]
    folder: FolderArg,
    /// Do only share I of N (counted from 1) of the jobs; `planfit merge` then writes the tables
    #[arg(long, value_name = "I/N", help_heading = HEADING)]
    shard: Option<Shard>,
    /// Do only this shard's share of the pooled stage, if the run has one; every later job needs its results
    #[arg(long, requires = "shard", hide_short_help = true, help_heading = HEADING)]
    pooled_only: bool,
}

impl OutputArgs {
    pub fn session(&self, common: &Common) -> anyhow::Result<Session> {
        let Some(shard) = self.shard else { return self.folder.session(common) };
        ensure!(matches!(common.role, Role::Whole), "leave out --shard: the job array sets it");
        let role = if self.pooled_only { Role::PooledShard(shard) } else { Role::Shard(shard) };
        self.folder.session(&Common { role, ..common.clone() })
    }
}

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
