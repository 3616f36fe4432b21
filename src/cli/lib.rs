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
mod task;
pub mod terminal;
mod tiling;
mod trend;
mod turing;

/// Each line is a heading of `--help` and its commands. Each has a module with its `Args` and its `run`, and keeps
/// `Nothing`, a `Folder`, or a folder of `Jobs`.
macro_rules! commands {
    ($($heading:literal: $($command:ident($module:ident, $keeping:ident)),+;)*) => {
        output::subcommands! { $($($command($module::Args, $keeping) => $module::run,)+)* }

        const GROUPS: &[(&str, &[&str])] = &[$(($heading, &[$(stringify!($module)),+])),*];
    };
}

commands! {
    "Plan a study": Power(power, Jobs), Design(design, Jobs);
    "Collect data": Task(task, Nothing);
    "Prepare your data": Example(example, Nothing), Check(check, Nothing), Convert(convert, Nothing),
        Gaze(gaze, Folder);
    "Fit and compare models": Fit(fit, Jobs), Crossval(crossval, Jobs), Ceiling(ceiling, Jobs),
        Loglik(loglik, Jobs), Recover(recover, Jobs), Models(models, Nothing), Emulate(emulate, Jobs);
    "Study the results": Report(report, Nothing), Metrics(metrics, Jobs), Effects(effects, Jobs),
        Trend(trend, Folder), Reliability(reliability, Folder), Simulate(simulate, Jobs), Stats(stats, Jobs),
        Explain(explain, Nothing);
    "Play and rate games": Solve(solve, Jobs), Elo(elo, Folder), Selfplay(selfplay, Jobs),
        Ladder(ladder, Jobs), Play(play, Nothing);
    "Analyse other tasks": Turing(turing, Nothing), Memory(memory, Nothing), Sandbox(sandbox, Nothing),
        Tiling(tiling, Nothing);
}
