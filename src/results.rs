//! What the public functions give. The manual describes each table's columns.

use crate::error::Error;
use crate::inputs::{Model, Parameters};
use data::{Cell, Tabular};
use report::Report;
use run::Finished;
use std::path::Path;

/// One table of a result, with the columns of the CSV file of its name.
#[derive(Clone, Copy)]
pub struct Table<'a>(&'a dyn Tabular);

impl Table<'_> {
    /// Their names.
    pub fn columns(&self) -> Vec<String> {
        self.0.header()
    }

    fn cells(&self, column: &str) -> Result<impl Iterator<Item = Cell>, Error> {
        let at = self.columns().iter().position(|name| name == column);
        let at = at.ok_or_else(|| Error::new(anyhow::anyhow!("the table has no column `{column}`")))?;
        Ok(self.0.rows().map(move |mut row| row.swap_remove(at)))
    }

    /// One column, as it is written.
    pub fn texts(&self, column: &str) -> Result<Vec<String>, Error> {
        Ok(self.cells(column)?.map(|cell| cell.to_string()).collect())
    }

    /// One column of numbers, with NaN for a blank.
    pub fn numbers(&self, column: &str) -> Result<Vec<f64>, Error> {
        let number = |text: String| if text.is_empty() { Ok(f64::NAN) } else { text.parse() };
        let numbers = self.texts(column)?.into_iter().map(number).collect::<Result<_, _>>();
        numbers.map_err(|_| Error::new(anyhow::anyhow!("the column `{column}` does not hold numbers")))
    }

    /// Writes it as the command does.
    pub fn write_csv(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        data::write_table(self.0, path.as_ref()).map_err(Error::new)
    }
}

macro_rules! results {
    ($($(#[$doc:meta])* $name:ident($inner:ty) { $($table:ident: $($field:ident).+),* })*) => {$(
        $(#[$doc])*
        pub struct $name(pub(crate) Finished<$inner>);

        impl $name {
            $(#[doc = concat!("`", stringify!($table), ".csv`.")]
            pub fn $table(&self) -> Table<'_> {
                Table(&self.0.$($field).+)
            })*

            /// Any table that this run has, by the name of its file without `.csv`.
            pub fn table(&self, name: &str) -> Option<Table<'_>> {
                self.0.list().into_iter().find(|(own, _)| *own == name).map(|(_, table)| Table(table))
            }

            /// The report, as one HTML page.
            pub fn report(&self) -> Result<String, Error> {
                self.0.page().map(|page| page.html()).map_err(Error::new)
            }

            /// From the folder of such a run, by the library or by the command.
            pub fn load(folder: impl AsRef<Path>) -> Result<Self, Error> {
                Finished::load(folder.as_ref()).map(Self).map_err(Error::new)
            }
        }
    )*};
}

results! {
    /// The result of [`fit`](crate::fit). For a model that searches, it also has the table `metrics`.
    Fits(api::fit::Fits) { params: params }
    /// The result of [`crossval`](crate::crossval).
    CrossValidation(api::crossval::CrossValidation) {
        params: params, summary: scores.summary, units: scores.units, trials: scores.trials
    }
    /// The result of [`loglik`](crate::loglik).
    Likelihoods(api::scores::Likelihoods) { summary: summary, units: units, trials: trials }
    /// The result of [`simulate`](crate::simulate).
    Predictions(api::simulate::Predictions) { trials: trials.table, moves: trials, summary: summary }
    /// The result of [`metrics`](crate::metrics).
    Metrics(api::metrics::Derived) { metrics: metrics }
}

impl Fits {
    /// The fitted values, for predictions.
    pub fn parameters(&self) -> Result<Parameters, Error> {
        Parameters::of(&self.0.to_input().map_err(Error::new)?, None)
    }
}

impl CrossValidation {
    /// One model's fitted values. Each fold's predict the moves that they were not fitted to.
    pub fn parameters(&self, model: &Model) -> Result<Parameters, Error> {
        Parameters::of(&self.0.to_input().map_err(Error::new)?, Some(model))
    }
}
