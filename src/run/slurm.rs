//! The scripts that run a command's shards as Slurm job arrays, and then merge them.

use super::manifest::Invocation;
use super::session::{Outcome, Pause, Plan};
use anyhow::{Context, Result, ensure};
use data::write_atomically;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Slurm's default `MaxArraySize` is 1001, which counts the index 0.
const DEFAULT_ARRAY_LIMIT: usize = 1000;

/// `set -eu` comes first, because sbatch looks for `#SBATCH` lines only above the first command.
const PREAMBLE: &str = "#!/bin/sh\n# Written by `planfit slurm`.\nset -eu\n";

/// Submits one step. Half a run is of no use in the queue, so a refusal takes the earlier steps back.
const SUBMIT: &str = r#"
queued=
submit() {
    script=$1
    shift
    if id=$(sbatch --parsable "$@" "$script"); then
        id=${id%%;*}
        queued="$queued $id"
        echo "submitted $script as job $id"
        return
    fi
    echo "sbatch refused $script. Each task counts against a limit on submitted jobs;" \
        "if that is the cause, repeat planfit slurm with fewer --tasks." >&2
    if [ -n "$queued" ] && scancel $queued; then
        echo "cancelled job$queued, so nothing of this run is queued" >&2
    elif [ -n "$queued" ]; then
        echo "job$queued is still queued; end it with: scancel$queued" >&2
    fi
    exit 1
}
"#;

/// Lets a plan that stops at a pooled stage see past it, so that each array gets its own size.
pub trait FollowedBy {
    /// `jobs` counts those of each later stage.
    fn followed_by(self, jobs: &[usize]) -> Self;
}

impl<T> FollowedBy for Result<Outcome<T>> {
    fn followed_by(mut self, jobs: &[usize]) -> Self {
        if let Ok(Outcome::Paused(Pause::Planned(Plan { later, .. }))) = &mut self {
            *later = jobs.to_vec();
        }
        self
    }
}

pub struct Submission {
    pub program: PathBuf,
    pub command: Invocation,
    /// The run folder, as an absolute path.
    pub folder: PathBuf,
    /// The tasks of each array. All but the last are for pooled stages.
    pub arrays: Vec<usize>,
    /// The most tasks of an array that run at once.
    pub throttle: Option<u32>,
    pub cpus: u16,
    /// Further options for sbatch. A dependency is for the first call, and all others are for every call.
    pub options: Vec<String>,
}

impl Submission {
    /// Writes the scripts, and returns the one that submits the others.
    pub fn write(&self) -> Result<PathBuf> {
        let scripts = self.folder.join("slurm");
        let logs = scripts.join("logs");
        std::fs::create_dir_all(&logs).with_context(|| format!("cannot make {}", logs.display()))?;
        let (program, folder) = (quote_path(&self.program)?, quote_path(&self.folder)?);
        let start = format!("{PREAMBLE}cd {}\nexec {program}", quote(&self.command.directory));
        let (before, after) = self.command.split_at_end_of_flags();
        let shard = |tasks: usize, more: &str| {
            let share = format!("--shard=\"$SLURM_ARRAY_TASK_ID/{tasks}\"");
            format!("{start}{} --out={folder} {share}{more}{}\n", quote_all(before), quote_all(after))
        };
        let one_task = format!("--cpus-per-task=1 {}", log_option(&logs, "%x-%j.log")?);
        let in_array = log_option(&logs, "%x-%A_%a.log")?;
        let throttle = self.throttle.map(|most| format!("%{most}")).unwrap_or_default();
        let step = |(at, &tasks): (usize, &usize)| {
            let array = format!("--array=1-{tasks}{throttle} --cpus-per-task={} {in_array}", self.cpus);
            match at + 1 {
                last if last == self.arrays.len() => ("jobs".to_owned(), shard(tasks, ""), array),
                1 => ("pooled".into(), shard(tasks, " --pooled-only"), array),
                number => (format!("pooled-{number}"), shard(tasks, " --pooled-only"), array),
            }
        };
        let mut steps = Vec::from_iter(self.arrays.iter().enumerate().map(step));
        steps.push(("merge".into(), format!("{start} merge {folder}\n"), one_task));

        let mut submit = format!("{PREAMBLE}cd {}\n{SUBMIT}", quote_path(&scripts)?);
        let (dependencies, options): (Vec<_>, Vec<_>) =
            self.options.iter().cloned().partition(|option| is_option(option, "-d", "--dep", "--dependency"));
        let (first_wait, options) = (quote_all(&dependencies), quote_all(&options));
        for (index, (name, script, resources)) in steps.into_iter().enumerate() {
            write_atomically(&scripts.join(format!("{name}.sh")), script)?;
            // After one failed task, `afterok` would leave the next step pending for ever.
            let wait = if index == 0 { &first_wait } else { " --dependency=\"afterany:$id\"" };
            submit += &format!("\nsubmit {name}.sh --job-name=planfit-{name} {resources}{wait}{options}\n");
        }
        let path = scripts.join("submit.sh");
        write_atomically(&path, submit)?;
        Ok(path)
    }
}

/// Refuses an option of sbatch that would break the run.
pub fn check_option(option: &str) -> Result<()> {
    // sbatch would take a bare word for the script to run.
    ensure!(option.starts_with('-'), "write the whole option, as in --sbatch=--account=lab");
    ensure!(
        !is_option(option, "-a", "--ar", "--array"),
        "planfit sets the array; size it with --tasks, and limit the tasks that run at once with --throttle"
    );
    Ok(())
}

/// sbatch takes any abbreviation of a long option, down to the `shortest` that is clear.
fn is_option(option: &str, short: &str, shortest: &str, long: &str) -> bool {
    let name = option.split_once('=').map_or(option, |(name, _)| name);
    option.starts_with(short) || name.starts_with(shortest) && long.starts_with(name)
}

/// Slurm reads patterns in the whole path, and a task whose log cannot be opened dies without a word.
fn log_option(logs: &Path, pattern: &str) -> Result<String> {
    let logs = logs.to_string_lossy();
    ensure!(!logs.contains('\\'), "Slurm cannot write to {logs}; give --out a path without a backslash");
    Ok(quote(&format!("--output={}/{pattern}", logs.replace('%', "%%"))))
}

/// The most tasks that an array may have on this cluster, or by default where Slurm does not answer.
pub fn array_limit() -> usize {
    let config = Command::new("scontrol").args(["show", "config"]).output().map(|answer| answer.stdout);
    limit_in(&String::from_utf8_lossy(&config.unwrap_or_default())).unwrap_or(DEFAULT_ARRAY_LIMIT)
}

fn limit_in(config: &str) -> Option<usize> {
    let number_after = |key: &str| -> Option<usize> {
        let value = config.split_once(key)?.1.trim_start_matches([' ', '=']);
        value.split(|mark: char| !mark.is_ascii_digit()).next()?.parse().ok()
    };
    let last_index = number_after("MaxArraySize")?.saturating_sub(1);
    Some(last_index.min(number_after("max_array_tasks").unwrap_or(usize::MAX)))
}

/// One word of a POSIX shell, whatever the text holds.
pub fn quote(text: &str) -> String {
    let plain = |mark: char| mark.is_ascii_alphanumeric() || "-_./=:,".contains(mark);
    if !text.is_empty() && text.chars().all(plain) {
        return text.to_owned();
    }
    format!("'{}'", text.replace('\'', r"'\''"))
}

fn quote_all(words: &[String]) -> String {
    words.iter().map(|word| format!(" {}", quote(word))).collect()
}

fn quote_path(path: &Path) -> Result<String> {
    Ok(quote(path.to_str().with_context(|| format!("the path {} is not UTF-8", path.display()))?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_array_limit_is_the_tighter_of_slurms_two() {
        let size = "MailProg = /bin/true\nMaxArraySize            = 501\nMaxJobCount = 10000\n";
        assert_eq!(limit_in(size), Some(500));
        let both = format!("{size}SchedulerParameters = defer,max_array_tasks=64,x=1\n");
        assert_eq!(limit_in(&both), Some(64));
        assert_eq!(limit_in("MaxArraySize = 0"), Some(0));
        assert_eq!(limit_in(""), None);
    }
}
