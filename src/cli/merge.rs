use super::common::{Common, Ending};
use super::line::Line;
use super::output::{folder_name, reads_standard_input};
use anyhow::{Context, ensure};
use run::{Manifest, Role};
use std::io::IsTerminal;
use std::path::{Path, PathBuf, absolute};

/// Write the tables of a run that was split with --shard
///
/// Repeats the command in run.json with the saved jobs, and does none itself: any that are missing are
/// named. The tables equal those of an unbroken run. The trial log must still be there, unchanged.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  planfit fit log.csv --out fits --shard 1/2
  planfit fit log.csv --out fits --shard 2/2
  planfit merge fits

  planfit merge from-laptop from-server --out fits")]
pub struct Args {
    /// The run folders of the shards
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
    /// Folder that gets all the jobs and the tables [default: the first DIR]
    #[arg(long, value_name = "DIR", value_parser = folder_name())]
    out: Option<PathBuf>,
    /// Folder from which the command's relative paths start [default: the one where it ran, if that
    /// exists, else this one]
    #[arg(long, value_name = "DIR")]
    workdir: Option<PathBuf>,
}

pub fn run(args: Args, common: &Common) -> Ending {
    let first = &args.folders[0];
    let recorded = Manifest::read(first)?.repeat;
    let sources = args.folders.iter().map(absolute).collect::<Result<_, _>>()?;
    let out = absolute(args.out.as_ref().unwrap_or(first))?;
    let out = out.to_str().with_context(|| format!("the path {} is not UTF-8", out.display()))?;
    // Only commands that keep a run folder take --out.
    let (before, after) = recorded.split_at_end_of_flags();
    let command = Line::of([before, &[format!("--out={out}")], after].concat(), &[])
        .with_context(|| format!("cannot repeat the command that {} records", first.display()))?;

    let ran_in = Some(Path::new(&recorded.directory)).filter(|directory| directory.is_dir());
    let workdir = args.workdir.as_deref().or(ran_in).unwrap_or(Path::new("."));
    std::env::set_current_dir(workdir).with_context(|| format!("cannot enter {}", workdir.display()))?;
    if reads_standard_input(&recorded.arguments) {
        let advice = "this run read standard input, so merge needs the same there: planfit merge DIR < FILE";
        ensure!(!std::io::stdin().is_terminal(), advice);
        common.note(advice);
    }
    let words = recorded.arguments.join(" ");
    common.note(format_args!("merging: repeating `{}` in {}", words.escape_debug(), workdir.display()));
    command.run_within(common, Role::Merge(sources))
}
