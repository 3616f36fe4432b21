use super::common::{Common, Ending, end};
use super::output::folder_name;
use super::table::print_line;
use anyhow::{Result, anyhow};
use draw::page::Page;
use report::Report;
use run::Finished;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

/// Draw the results of a run: one HTML page, and each figure as an SVG file
///
/// Takes the folder of any command that has --out, and writes report.html and figures/ into it. The page
/// needs no network and no other file. It puts warnings first, and ends with a methods paragraph and
/// what to cite. Every such command writes its report itself; this draws it again, or elsewhere.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  planfit report fits
  planfit report /archive/fits --out paper")]
pub struct Args {
    /// A run's folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Folder for report.html and figures/; files of the same names are replaced [default: the run's]
    #[arg(long, value_name = "DIR", value_parser = folder_name())]
    out: Option<PathBuf>,
}

pub fn run(Args { folder, out }: Args, _common: &Common) -> Result<()> {
    write(&report::of_folder(&folder)?, out.as_ref().unwrap_or(&folder))
}

fn write(page: &Page, out: &Path) -> Result<()> {
    Ok(print_line(format_args!("Report: {}", page.write(out)?.display()))?)
}

/// Whatever goes wrong in the drawing is only a warning.
pub fn draw_and_end<T>(run: &Finished<T>, common: &Common) -> Ending
where
    Finished<T>: Report,
{
    let drawn = catch_unwind(AssertUnwindSafe(|| write(&run.page()?, &run.record.path(""))));
    if let Err(error) = drawn.unwrap_or_else(|_| Err(anyhow!("a fault in planfit"))) {
        // It would show the tables of an earlier run.
        let _ = std::fs::remove_file(run.record.path(draw::page::FILE));
        let advice = "`planfit report` tries again";
        common.warn(format_args!("the tables are saved, but not the report: {error:#}; {advice}"));
    }
    end(&run.record)
}
