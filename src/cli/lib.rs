//! The command line: one thin file a subcommand.

mod ceiling;
mod check;
pub mod common;
mod completions;
mod convert;
mod crossval;
mod design;
mod effects;
mod elo;
mod emulate;
mod ending;
mod example;
mod explain;
mod fit;
mod fitting;
mod gaze;
pub mod host;
mod input;
mod ladder;
pub mod line;
mod loglik;
mod memory;
mod merge;
mod metrics;
mod models;
mod output;
mod parameters;
mod play;
mod player;
mod power;
pub mod program;
mod recover;
mod reliability;
mod report;
mod sandbox;
mod selfplay;
mod simulate;
mod slurm;
mod solve;
mod stats;
mod table;
pub mod terminal;
mod tiling;
mod trend;
mod turing;

/// Each line is a heading of `--help` and its commands. A command's module has its `Args` and its `run`.
macro_rules! commands {
    ($($heading:literal: $($command:ident($module:ident)),+;)*) => {
        #[derive(clap::Subcommand)]
        enum Command { $($($command($module::Args),)+)* }

        const GROUPS: &[(&str, &[&str])] = &[$(($heading, &[$(stringify!($module)),+])),*];

        impl Command {
            fn run(self, common: &common::Common) -> common::Ending {
                match self { $($(Self::$command(args) => $module::run(args, common).map(Into::into),)+)* }
            }
        }
    };
}

commands! {
    "Plan a study": Power(power), Design(design);
    "Prepare your data": Example(example), Check(check), Convert(convert), Gaze(gaze);
    "Fit and compare models": Fit(fit), Crossval(crossval), Ceiling(ceiling), Loglik(loglik), Recover(recover),
        Models(models), Emulate(emulate);
    "Study the results": Report(report), Metrics(metrics), Effects(effects), Trend(trend),
        Reliability(reliability), Simulate(simulate), Stats(stats), Explain(explain);
    "Play and rate games": Solve(solve), Elo(elo), Selfplay(selfplay), Ladder(ladder), Play(play);
    "Analyse other tasks": Turing(turing), Memory(memory), Sandbox(sandbox), Tiling(tiling);
}
