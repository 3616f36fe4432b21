use super::common::Common;
use super::output::folder_name;
use std::path::PathBuf;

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

pub fn run(Args { folder, out }: Args, common: &Common) -> anyhow::Result<()> {
    common.write_report(&report::of_folder(&folder)?.page()?, out.as_ref().unwrap_or(&folder))
}
