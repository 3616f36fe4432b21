//! How a run ends: with its report, and with its result in the hands of a host.

use crate::common::{Common, Ending};
use anyhow::{Result, anyhow};
use draw::page::{FILE, Page};
use report::Report;
use run::{Finished, Outcome, Record};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

impl Common {
    pub fn draw_and_end<T>(&self, run: &Finished<T>) -> Ending
    where
        Finished<T>: Report,
    {
        self.draw(&run.record, run);
        let Some(host) = &self.host else { return run.record.check().map(Outcome::Done) };
        // An error would cost the caller the jobs that did not fail.
        run.record.check().unwrap_or_else(|failures| self.warn(failures));
        run.record.files_with_manifest()?.into_iter().for_each(|(file, bytes)| host.keep(&file, bytes));
        run.tables().into_iter().for_each(|(name, table)| host.keep_table(&format!("{name}.csv"), table));
        Ok(Outcome::Done(()))
    }

    pub fn write_report(&self, page: &Page, out: &Path) -> Result<()> {
        Ok(self.print_line(format_args!("Report: {}", page.write(out)?.display()))?)
    }

    /// Whatever goes wrong in the drawing is only a warning.
    fn draw(&self, record: &Record, result: &dyn Report) {
        let draw = || {
            let page = result.page()?;
            if let Some(host) = &self.host {
                // A script may never look at the page.
                page.own_warnings.iter().for_each(|warning| self.warn(warning));
                host.keep(FILE, page.html().into());
            }
            record.folder.iter().try_for_each(|folder| self.write_report(&page, folder))
        };
        if let Err(error) =
            catch_unwind(AssertUnwindSafe(draw)).unwrap_or_else(|_| Err(anyhow!("a fault in planfit")))
        {
            // It would show the tables of an earlier run.
            let _ = record.folder.as_ref().map(|folder| std::fs::remove_file(folder.join(FILE)));
            let advice = "`planfit report` tries again";
            self.warn(format_args!("the tables are saved, but not the report: {error:#}; {advice}"));
        }
    }
}
