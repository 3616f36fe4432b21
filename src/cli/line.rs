//! A command line that another caller runs: `merge`, `slurm`, or a host such as Python.

use crate::Command;
use crate::common::{Common, Ending};
use clap::builder::{PathBufValueParser, TypedValueParser};
use clap::{Arg, CommandFactory, FromArgMatches, Parser, ValueHint};
use data::Input;
use run::Role;
use std::any::TypeId;

#[derive(Parser)]
#[command(name = "planfit")]
pub struct Line {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    pub common: Common,
}

impl Line {
    /// The `words` would follow `planfit`. Where a flag takes an input, they may name one of those `in_memory`.
    pub fn of(words: Vec<String>, in_memory: &[Input]) -> Result<Self, clap::Error> {
        let parser = taking_inputs(Self::command(), in_memory).no_binary_name(true).bin_name("planfit");
        let mut line = Self::from_arg_matches(&parser.try_get_matches_from(&words)?)?;
        line.common.arguments = words;
        Ok(line)
    }

    /// It works on the current pool of threads.
    pub fn run(self) -> Ending {
        self.command.run(&self.common)
    }

    pub(crate) fn run_within(mut self, outer: &Common, role: Role) -> Ending {
        self.common.quiet |= outer.quiet;
        self.common.role = role;
        self.run()
    }
}

/// Gives every argument of the type [`Input`] its parser.
pub(crate) fn taking_inputs(command: clap::Command, in_memory: &[Input]) -> clap::Command {
    let with_parser = |arg: Arg| {
        if arg.get_value_parser().type_id() != TypeId::of::<Input>() {
            return arg;
        }
        let in_memory = in_memory.to_vec();
        let parser = PathBufValueParser::new().map(move |word| {
            let given = in_memory.iter().find(|input| word.as_os_str() == input.to_string().as_str());
            given.cloned().unwrap_or(Input::Path(word))
        });
        arg.value_parser(parser).value_hint(ValueHint::AnyPath)
    };
    command.mut_args(with_parser).mut_subcommands(|inner| taking_inputs(inner, in_memory))
}
