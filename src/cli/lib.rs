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
mod help;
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

        const GROUPS: &[help::Group] = &[$(($heading, &[$(stringify!($module)),+])),*];
    };
}

commands! {
    "A study, step by step": Power(power, Jobs), Task(task, Nothing), Check(check, Nothing), Fit(fit, Jobs),
        Effects(effects, Jobs);
    "Prepare a study or its data": Design(design, Jobs), Recover(recover, Jobs), Example(example, Nothing),
        Convert(convert, Nothing);
    "Compare models": Crossval(crossval, Jobs), Models(models, Nothing), Loglik(loglik, Jobs),
        Ceiling(ceiling, Jobs), Emulate(emulate, Jobs);
    "Study the fits": Trend(trend, Folder), Reliability(reliability, Folder), Metrics(metrics, Jobs),
        Simulate(simulate, Jobs), Stats(stats, Jobs), Explain(explain, Nothing), Report(report, Nothing);
    "Play and rate games": Solve(solve, Jobs), Elo(elo, Folder), Selfplay(selfplay, Jobs),
        Ladder(ladder, Jobs), Play(play, Nothing);
    "Other tasks of the papers": Gaze(gaze, Folder), Turing(turing, Nothing), Memory(memory, Nothing),
        Sandbox(sandbox, Nothing), Tiling(tiling, Nothing);
}
