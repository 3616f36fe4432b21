//! The commands, as one function.

use crate::tables::{Column, Content, Named};
use crate::worker::{UsageError, Worker, input_error};
use clap::CommandFactory;
use cli::host::Host;
use cli::line::Line;
use data::{Cell, Input, Tabular};
use pyo3::prelude::*;
use run::Observer;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard};

#[derive(Default, IntoPyObject)]
pub struct Output {
    parts: BTreeMap<String, Content>,
    printed: String,
}

struct Keeper {
    observer: Arc<dyn Observer>,
    output: Mutex<Output>,
}

impl Keeper {
    fn output(&self) -> MutexGuard<'_, Output> {
        self.output.lock().expect("no holder panics")
    }
}

impl Host for Keeper {
    fn observer(&self) -> Arc<dyn Observer> {
        self.observer.clone()
    }

    fn print_line(&self, text: &str) {
        self.output().printed.extend([text, "\n"]);
    }

    fn keep(&self, file: &str, bytes: Vec<u8>) {
        self.output().parts.insert(file.into(), Content::Bytes(bytes));
    }

    fn keep_table(&self, file: &str, table: &dyn Tabular) {
        self.output().parts.insert(file.into(), Content::Table(Column::all_of(table)));
    }
}

/// Without the advice on the command line's help.
fn usage_error(usage: clap::Error) -> PyErr {
    let text = usage.to_string();
    let cause = text.split("\n\nUsage:").flat_map(|part| part.split("\n\nFor more")).next();
    UsageError::new_err(cause.unwrap_or_default().trim_start_matches("error: ").to_owned())
}

/// The `words` would follow `planfit`.
#[pyfunction]
pub fn call(words: Vec<String>, in_memory: Vec<Named>, mut worker: Worker) -> PyResult<Output> {
    let in_memory = Vec::from_iter(in_memory.into_iter().map(Input::from));
    let mut line = Line::of(words, &in_memory).map_err(usage_error)?;
    worker.threads = line.common.threads();
    worker.run(|session| {
        let keeper = Arc::new(Keeper { observer: session.observer.clone(), output: Mutex::default() });
        line.common.host = Some(keeper.clone());
        match (line.run(), std::mem::take(&mut *keeper.output())) {
            // `check` prints the problems that it then counts.
            (Err(error), Output { printed, .. }) if !printed.is_empty() => {
                anyhow::bail!("{error:#}\n{}", printed.trim_end())
            }
            (ending, output) => ending.map(|_| output),
        }
    })
}

/// It has the fields of Python's `Flag`.
#[derive(IntoPyObject)]
pub struct Flag {
    name: String,
    is_positional: bool,
    is_required: bool,
    repeats: bool,
    form: String,
    choices: Vec<String>,
    default: Option<String>,
    help: String,
}

fn flag(arg: &clap::Arg) -> Flag {
    let takes_value = arg.get_action().takes_values();
    let choices = arg.get_possible_values().into_iter().filter(|_| takes_value);
    Flag {
        name: arg.get_long().unwrap_or(arg.get_id().as_str()).into(),
        is_positional: arg.is_positional(),
        is_required: arg.is_required_set(),
        repeats: matches!(arg.get_action(), clap::ArgAction::Append),
        form: arg
            .get_value_names()
            .filter(|_| takes_value)
            .map(|names| names[0].to_string())
            .unwrap_or_default(),
        choices: choices.map(|choice| choice.get_name().into()).collect(),
        default: arg
            .get_default_values()
            .iter()
            .find(|_| takes_value)
            .map(|own| own.to_string_lossy().into()),
        help: arg.get_help().map(ToString::to_string).unwrap_or_default(),
    }
}

/// A command's words, its help and its flags.
type Description = (Vec<String>, String, Vec<Flag>);

/// The commands and flags that make sense without a terminal or a cluster.
#[pyfunction]
pub fn commands() -> Vec<Description> {
    const OF_THE_SHELL: [&str; 8] =
        ["play", "serve", "report", "help", "shard", "pooled_only", "svg", "file"];
    fn within(command: &clap::Command, words: &[String]) -> Vec<Description> {
        let inner = command.get_subcommands().filter(|own| !OF_THE_SHELL.contains(&own.get_name()));
        let inner = inner.flat_map(|own| within(own, &[words, &[own.get_name().into()]].concat()));
        if command.is_subcommand_required_set() {
            return inner.collect();
        }
        let flags = command.get_arguments().filter(|arg| !OF_THE_SHELL.contains(&arg.get_id().as_str()));
        let about = command.get_long_about().or(command.get_about()).map(ToString::to_string);
        [(words.into(), about.unwrap_or_default(), flags.map(flag).collect())]
            .into_iter()
            .chain(inner)
            .collect()
    }
    let mut planfit = Line::command();
    planfit.build();
    within(&planfit, &[])
}

/// Each file of a run's result, with the columns in it that hold floats.
type SavedFiles = BTreeMap<String, Vec<String>>;

/// The page of a run's folder, and its files.
#[pyfunction]
pub fn open_run(py: Python, folder: PathBuf) -> PyResult<(String, SavedFiles)> {
    let open = || {
        infer::parameters::check_result(&folder.as_path().into())?;
        let result = report::of_folder(&folder)?;
        let mut files =
            SavedFiles::from_iter(run::files_in(&folder).into_iter().map(|file| (file, Vec::new())));
        for (name, table) in result.tables() {
            let first = table.header().into_iter().zip(table.rows().next().unwrap_or_default());
            let floats = first.filter_map(|(column, cell)| matches!(cell, Cell::Number(_)).then_some(column));
            files.entry(format!("{name}.csv")).and_modify(|columns| columns.extend(floats));
        }
        anyhow::Ok((result.page()?.html(), files))
    };
    py.detach(open).map_err(input_error)
}

/// The `planfit` command, which is the file `program`. Gives its exit status.
#[pyfunction]
pub fn main(py: Python, program: PathBuf, arguments: Vec<OsString>) -> u8 {
    py.detach(|| cli::program::main_of(Some(program), arguments))
}
