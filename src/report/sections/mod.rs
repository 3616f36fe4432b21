//! What the page shows for each kind of run.

mod calibration;
pub mod comparison;
pub mod fits;
pub mod games;
mod move_number;
mod predicted_trials;
pub mod predictions;
pub mod ratings;
pub mod recovery;
mod response_times;
pub mod solved;
pub mod statistics;
mod training;
pub mod trend;
mod warnings;
mod worst_moves;

use super::methods;
use super::source::{Results, Run};
use anyhow::{Result, ensure};
use draw::numbers::{brief, p_value};
use draw::page::Page;

type Fill = fn(&mut Page, &Run) -> Result<()>;

fn kind(run: &Run) -> (&str, Fill) {
    (&run.command, summary_only)
}

pub fn compose(run: &Run) -> Result<Page> {
    const RESUME: &str = "repeat its command to resume it, or use `planfit merge` after shards";
    let (title, fill) = kind(run);
    let mut page = Page::default();
    page.title = title.into();
    if run.record["finished"] != true {
        let mut files = std::fs::read_dir(&run.folder)?.flatten();
        let has_tables = files.any(|file| file.path().extension().is_some_and(|ending| ending == "csv"));
        ensure!(has_tables, "{} has no results yet; {RESUME}", run.folder.display());
        page.warn(
            "The run is not finished.",
            &format!("Its tables may be partial or out of date; {RESUME}."),
            "",
        );
    }
    fill(&mut page, run)?;
    methods::section(&mut page, &run::Manifest::read(&run.folder)?);
    Ok(page)
}

fn summary_only(page: &mut Page, run: &Run) -> Result<()> {
    page.text("This kind of run has no figures. Its results are in the folder’s CSV files.");
    run.optional("summary.csv")?.map_or(Ok(()), |summary| copy_table(page, &summary, 1))
}

/// A table under its own column names, with numbers rounded. The first `labels` columns are text.
fn copy_table(page: &mut Page, table: &Results, labels: usize) -> Result<()> {
    let mut rows = Vec::new();
    for row in table.rows() {
        let cell = |(at, column): (usize, &String)| {
            let text = row.text(column)?;
            let is_rounded = at >= labels && (column == "p" || text.parse::<u64>().is_err());
            Ok(row
                .number(column)
                .ok()
                .filter(|_| is_rounded)
                .map_or(text.into(), if column == "p" { p_value } else { brief }))
        };
        rows.push(table.columns().iter().enumerate().map(cell).collect::<Result<_>>()?);
    }
    page.table(table.columns(), labels, &rows);
    Ok(())
}
