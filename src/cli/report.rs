use super::common::Common;
use super::table::print_line;
use anyhow::{Result, anyhow};
use run::Run;
use std::panic::catch_unwind;
use std::path::{Path, PathBuf};

/// Draw the results of a run: one HTML page, and each figure as an SVG file
///
/// Takes the folder of any command that has --out, and writes report.html and figures/ into it. The page
/// needs no network and no other file. It puts warnings first, and ends with a methods paragraph and
/// what to cite. `fit` and `crossval` write their report themselves.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  planfit report fits
  planfit simulate moves.csv --params cv --out predicted && planfit report predicted
  planfit report /archive/fits --out paper")]
pub struct Args {
    /// A run's folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Folder for report.html and figures/; files of the same names are replaced [default: the run's]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub fn run(Args { folder, out }: Args, _common: &Common) -> Result<()> {
    write(&folder, out.as_ref().unwrap_or(&folder))
}

fn write(folder: &Path, out: &Path) -> Result<()> {
    Ok(print_line(format_args!("Report: {}", report::of_folder(folder)?.write(out)?.display()))?)
}

/// Finishes a run and then draws it. Whatever goes wrong in the drawing is only a warning.
pub fn finish_and_draw(run: Run, common: &Common) -> Result<()> {
    let folder = run.path("");
    let outcome = run.old_finish();
    let drawn =
        catch_unwind(|| write(&folder, &folder)).unwrap_or_else(|_| Err(anyhow!("a fault in planfit")));
    if let Err(error) = drawn {
        common.warn(format_args!(
            "the tables are saved, but not the report: {error:#}; `planfit report` tries again"
        ));
    }
    outcome
}
