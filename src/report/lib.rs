//! Figures and the HTML page, made from a run folder's tables alone.
//!
//! A report holds no date and no folder name, so equal runs have equal reports.

pub mod explanation;
mod methods;
mod sections;
mod source;

use anyhow::{Context, Result};
use data::write_atomically;
use draw::page::FIGURES;
use std::path::{Path, PathBuf};

const PAGE: &str = "report.html";

/// Writes the page and the figures of the run in `folder` into `out`, and gives the page's path.
pub fn write(folder: &Path, out: &Path) -> Result<PathBuf> {
    let page = sections::compose(&source::Run::open(folder)?)?;
    let figures = out.join(FIGURES);
    let needed = if page.files().is_empty() { out } else { &figures };
    std::fs::create_dir_all(needed)
        .with_context(|| format!("cannot make the folder {}; --out takes another", needed.display()))?;
    for (name, svg) in page.files() {
        write_atomically(&figures.join(name), svg)?;
    }
    let path = out.join(PAGE);
    write_atomically(&path, page.html())?;
    Ok(path)
}
