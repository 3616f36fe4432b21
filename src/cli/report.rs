use super::common::{Common, Ending};
use super::output::folder_name;
use super::table::print_line;
use anyhow::{Result, anyhow};
use data::Tabular;
use draw::page::Page;
use report::Report;
use run::{Finished, Outcome, Record};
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
pub fn draw_and_end<T: data::Tables>(run: &Finished<T>, common: &Common) -> Ending
where
    Finished<T>: Report,
{
    end(&run.record, &run.list(), &|| run.page(), common)
}

fn end(
    record: &Record,
    tables: &[(&str, &dyn Tabular)],
    page: &dyn Fn() -> Result<Page>,
    common: &Common,
) -> Ending {
    let draw = || {
        let page = page()?;
        common.host.iter().for_each(|host| host.keep_page(&page));
        record.folder.iter().try_for_each(|folder| write(&page, folder))
    };
    if let Err(error) =
        catch_unwind(AssertUnwindSafe(draw)).unwrap_or_else(|_| Err(anyhow!("a fault in planfit")))
    {
        // It would show the tables of an earlier run.
        let _ = record.folder.as_ref().map(|folder| std::fs::remove_file(folder.join(draw::page::FILE)));
        let advice = "`planfit report` tries again";
        common.warn(format_args!("the tables are saved, but not the report: {error:#}; {advice}"));
    }
    common
        .host
        .as_ref()
        .map_or_else(|| record.check(), |host| host.keep_run(record, tables))
        .map(Outcome::Done)
}
