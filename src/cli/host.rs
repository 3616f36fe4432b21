//! Runs a command within another program, such as Python: files in memory go in, and come out.

use crate::{Cli, help};
use anyhow::Result;
use clap::CommandFactory;
use data::{Tabular, loan};
use draw::page::Page;
use run::{Observer, Record};
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

/// What a command leaves with its host.
#[derive(Default)]
pub struct Output {
    /// As in a run's folder, without its jobs and figures.
    pub files: BTreeMap<String, Vec<u8>>,
    pub printed: String,
}

#[derive(Clone)]
pub struct Host {
    pub observer: Arc<dyn Observer>,
    files: Arc<Mutex<BTreeMap<String, Vec<u8>>>>,
}

impl Host {
    pub fn keep(&self, name: &str, bytes: Vec<u8>) {
        self.files.lock().expect("no holder panics").insert(name.into(), bytes);
    }

    pub fn keep_table(&self, name: &str, table: &dyn Tabular) -> Result<()> {
        let (written, bytes) = loan::during(loan::Files::new(), || data::write_table(table, "-".as_ref()));
        self.keep(&format!("{name}.csv"), bytes);
        Ok(written?)
    }

    pub fn keep_run(&self, record: &Record, tables: &[(&str, &dyn Tabular)]) -> Result<()> {
        record.files.iter().for_each(|(name, bytes)| self.keep(name, bytes.clone()));
        self.keep("run.json", record.manifest.text()?.into());
        // An error would cost the caller the jobs that did not fail.
        record.check().unwrap_or_else(|failures| self.observer.warn(&failures.to_string()));
        tables.iter().try_for_each(|(name, table)| self.keep_table(name, *table))
    }

    pub fn keep_page(&self, page: &Page) {
        page.warnings().for_each(|warning| self.observer.warn(&warning));
        self.keep(draw::page::FILE, page.html().into());
    }
}

/// A command line that is well formed.
pub struct Call(Cli);

impl Call {
    /// `words` would follow `planfit`. The error is the message for bad usage.
    pub fn parse(words: Vec<String>) -> Result<Self, String> {
        Cli::from_arguments(words).map(Self).map_err(|usage| {
            let text = usage.to_string();
            let cause = text.split("\n\nUsage:").flat_map(|part| part.split("\n\nFor more")).next();
            cause.unwrap_or_default().trim_start_matches("error: ").to_owned()
        })
    }

    /// 0 stands for all cores.
    pub fn threads(&self) -> usize {
        self.0.common.threads()
    }

    /// It works on the current pool of threads, and keeps a folder only with `--out`.
    pub fn run(mut self, files: loan::Files, observer: Arc<dyn Observer>) -> Result<Output> {
        let host = Host { observer, files: Arc::default() };
        self.0.common.host = Some(host.clone());
        let (ending, printed) = loan::during(files, || crate::run(self.0));
        let printed = String::from_utf8(printed)?;
        match ending {
            Ok(_) => Ok(Output {
                files: std::mem::take(&mut host.files.lock().expect("no holder panics")),
                printed,
            }),
            // `check` prints the problems that it then counts.
            Err(error) if !printed.is_empty() => anyhow::bail!("{error:#}\n{}", printed.trim_end()),
            Err(error) => Err(error),
        }
    }
}

/// One flag or argument of a command.
pub struct Parameter {
    /// As in `--name`.
    pub name: String,
    pub is_positional: bool,
    pub is_required: bool,
    /// Whether it may be given several times.
    pub repeats: bool,
    /// What the help calls its value; empty for a switch.
    pub value_name: String,
    pub choices: Vec<String>,
    pub default: Option<String>,
    pub help: String,
}

pub struct Description {
    /// Such as `fit`, or `sandbox` and `fit`.
    pub words: Vec<String>,
    pub about: String,
    pub parameters: Vec<Parameter>,
}

fn parameter(arg: &clap::Arg) -> Parameter {
    let takes_value = arg.get_action().takes_values();
    let value_name = arg.get_value_names().filter(|_| takes_value).map(|names| names[0].to_string());
    let choices = arg.get_possible_values().into_iter().filter(|_| takes_value);
    Parameter {
        name: arg.get_long().unwrap_or(arg.get_id().as_str()).into(),
        is_positional: arg.is_positional(),
        is_required: arg.is_required_set(),
        repeats: matches!(arg.get_action(), clap::ArgAction::Append),
        value_name: value_name.unwrap_or_default(),
        choices: choices.map(|choice| choice.get_name().into()).collect(),
        default: arg
            .get_default_values()
            .first()
            .filter(|_| takes_value)
            .map(|own| own.to_string_lossy().into()),
        help: arg.get_help().map(ToString::to_string).unwrap_or_default(),
    }
}

/// The commands and flags that make sense without a terminal or a cluster.
pub fn commands() -> Vec<Description> {
    const OF_THE_SHELL: [&str; 10] =
        ["play", "merge", "slurm", "report", "completions", "help", "shard", "pooled_only", "svg", "file"];
    fn within(command: &clap::Command, words: Vec<String>) -> Vec<Description> {
        if command.has_subcommands() {
            let inner = command.get_subcommands().filter(|own| !OF_THE_SHELL.contains(&own.get_name()));
            return inner
                .flat_map(|own| within(own, [words.clone(), vec![own.get_name().into()]].concat()))
                .collect();
        }
        let shown = command.get_arguments().filter(|arg| !arg.is_hide_set());
        let parameters =
            shown.filter(|arg| !OF_THE_SHELL.contains(&arg.get_id().as_str())).map(parameter).collect();
        let about =
            command.get_long_about().or(command.get_about()).map(ToString::to_string).unwrap_or_default();
        vec![Description { words, about, parameters }]
    }
    let mut planfit = help::arranged(Cli::command());
    planfit.build();
    within(&planfit, Vec::new())
}
