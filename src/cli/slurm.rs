use super::common::Common;
use super::line::Line;
use super::output::reads_standard_input;
use anyhow::{Context, ensure};
use data::text::counted;
use run::slurm::{Submission, array_limit, check_option, quote};
use run::{Manifest, Outcome, Pause, Role};
use std::path::{PathBuf, absolute};
use std::process::Command;

/// Clusters count each task against a user's limit on submitted jobs, which is often a few hundred.
const USUAL_TASKS: usize = 100;

/// Spread a command over a Slurm cluster
///
/// Checks the input, then writes scripts into the folder `slurm` of the command's --out: a job array, a
/// merge that waits for it, and an array before it for each pooled stage. Submit them again to resume.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  planfit slurm --time 2:00:00 --submit fit log.csv --out fits
  planfit slurm --tasks 50 --cpus 4 --sbatch=--account=lab crossval log.csv --out cv
  sh cv/slurm/submit.sh")]
pub struct Args {
    /// Submit the scripts too
    #[arg(long)]
    submit: bool,
    /// Most tasks in an array [default: one a job, up to 100]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    tasks: Option<u32>,
    /// Most tasks that run at once [default: as many as the cluster allows]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    throttle: Option<u32>,
    /// Cores for each task [default: --threads, or 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    cpus: Option<u16>,
    /// Time limit of each task, such as 2:00:00 [default: the cluster's]
    #[arg(long, value_name = "TIME")]
    time: Option<String>,
    /// Memory of each task, such as 1G [default: the cluster's]
    #[arg(long, value_name = "SIZE")]
    mem: Option<String>,
    /// Partition to run in [default: the cluster's]
    #[arg(long, value_name = "NAME")]
    partition: Option<String>,
    /// Any other option of sbatch, such as --sbatch=--account=lab (repeatable)
    #[arg(long, value_name = "OPTION", allow_hyphen_values = true, value_parser = sbatch_option)]
    sbatch: Vec<String>,
    /// The command, as you would write it after `planfit`
    #[arg(value_name = "COMMAND", required = true, trailing_var_arg = true)]
    command: Vec<String>,
}

fn sbatch_option(text: &str) -> anyhow::Result<String> {
    check_option(text).map(|()| text.into())
}

/// `program` is the file that starts planfit, unless that is this process's own.
pub fn run(args: Args, program: Option<PathBuf>, common: &Common) -> anyhow::Result<()> {
    let own_arguments = &common.arguments[..common.arguments.len() - args.command.len()];
    let seed_given = own_arguments.iter().any(|word| word.split('=').next() == Some("--seed"));
    let seed = seed_given.then(|| format!("--seed={}", common.seed));
    let words = args.command.strip_prefix(&["planfit".to_owned()]).unwrap_or(&args.command);
    let is_nested = words.first().is_some_and(|first| first == "merge" || first == "slurm");
    ensure!(!is_nested, "`merge` and `slurm` work on commands such as `fit`, not on each other");
    let command = Line::of(seed.into_iter().chain(words.iter().cloned()).collect(), &[])
        .unwrap_or_else(|usage| usage.exit());
    ensure!(
        !reads_standard_input(words),
        "the cluster's nodes cannot read this standard input; save the log to a file that they can see"
    );
    let cpus = args.cpus.or(command.common.threads).or(common.threads).unwrap_or(1);

    let Outcome::Paused(Pause::Planned(plan)) = command.run_within(common, Role::Plan)? else {
        common.warn("this command has no jobs to spread, so it was run here and nothing was submitted");
        return Ok(());
    };

    let limit = array_limit();
    ensure!(limit > 0, "this cluster allows no job arrays; submit the command as one job, or with --shard");
    let (most, mut stages) =
        (args.tasks.map(|tasks| tasks as usize), [&[plan.jobs], &plan.later[..]].concat());
    if plan.pooled && plan.later.is_empty() {
        // What follows cannot be counted yet.
        stages.push(most.unwrap_or(plan.jobs));
    }
    let asked = stages.iter().map(|&jobs| jobs.clamp(1, most.unwrap_or(USUAL_TASKS)));
    if asked.clone().any(|tasks| tasks > limit) {
        common.note(format_args!("an array may have {limit} tasks here, so each takes several jobs"));
    }
    let arrays = Vec::from_iter(asked.map(|tasks| tasks.min(limit)));
    common.note(format_args!(
        "{}, and then the merge; Slurm counts {} submitted jobs",
        Vec::from_iter(arrays.iter().map(|&tasks| counted(tasks, "task"))).join(", then "),
        arrays.iter().sum::<usize>() + 1
    ));
    let named = [("time", args.time), ("mem", args.mem), ("partition", args.partition)];
    let named = named.into_iter().filter_map(|(name, value)| Some(format!("--{name}={}", value?)));
    let submission = Submission {
        program: program.map_or_else(std::env::current_exe, Ok).context("cannot find the planfit program")?,
        command: Manifest::read(&plan.folder)?.repeat,
        folder: absolute(&plan.folder)?,
        arrays,
        throttle: args.throttle,
        cpus,
        options: named.chain(args.sbatch).collect(),
    };
    let script = submission.write()?;
    if !args.submit {
        let script = quote(&script.to_string_lossy());
        return Ok(common.print_line(format_args!("wrote the scripts; submit them with: sh {script}"))?);
    }
    let status = Command::new("/bin/sh").arg(&script).status().context("cannot start /bin/sh")?;
    let script = script.display();
    ensure!(status.success(), "sbatch failed, as said above; the script that called it is {script}");
    Ok(())
}
