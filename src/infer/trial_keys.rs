//! The columns that start every table with a line a trial.

use crate::folds::Folds;
use data::frame::Columns;
use data::units::{FOLD, Keys};
use data::{Frame, Tabular, Trial, TrialLog};

/// `row`, the fold and the log's own labels.
pub struct TrialKeys<'a> {
    labels: Keys<'a>,
    folds: Option<&'a Folds>,
}

impl<'a> TrialKeys<'a> {
    /// With an empty table. A label that is named like one of the table's own `columns` gets the prefix `log_`.
    fn new<R: Columns>(log: &'a TrialLog, folds: &'a Folds, columns: Vec<String>) -> (Self, Frame<R>) {
        let names = log.label_columns().iter().filter(|name| !name.eq_ignore_ascii_case(FOLD));
        let labels = names.fold(Keys::participant(log), |keys, name| keys.and(name));
        let folds = Some(folds).filter(|folds| log.trials().iter().any(|trial| folds.of(trial).is_some()));
        let clashes =
            |name: &str| columns.iter().chain([&"row".into()]).any(|own| own.eq_ignore_ascii_case(name));
        let mut header = vec!["row".to_owned()];
        header.extend(
            labels
                .names()
                .iter()
                .map(|name| if clashes(name) { format!("log_{name}") } else { name.clone() }),
        );
        header.extend(folds.map(|_| FOLD.into()));
        (Self { labels, folds }, Frame::new(&header))
    }

    /// An empty table with these keys, whose labels avoid the columns of `like`.
    pub fn frame<R: Columns>(log: &'a TrialLog, folds: &'a Folds, like: R) -> (Self, Frame<R>) {
        Self::new(log, folds, Frame::from_iter([like]).header())
    }

    /// A table with some rows for each trial, whose labels avoid the columns that those rows fill.
    pub fn table<'t, R: Columns>(
        log: &'a TrialLog,
        folds: &'a Folds,
        trials: impl Iterator<Item = (&'t Trial, Vec<R>)> + Clone,
    ) -> Frame<R> {
        let own = Frame::from_iter(trials.clone().filter_map(|(_, rows)| rows.into_iter().next())).header();
        let (keys, mut frame) = Self::new(log, folds, own);
        for (trial, rows) in trials {
            let keys = keys.of(trial);
            rows.into_iter().for_each(|row| frame.push(&keys, row));
        }
        frame
    }

    pub fn of(&self, trial: &Trial) -> Vec<String> {
        let fold = self.folds.map(|folds| folds.of(trial).map(|fold| fold.to_string()).unwrap_or_default());
        [trial.row.to_string()]
            .into_iter()
            .chain(self.labels.of(trial).into_iter().map(String::from))
            .chain(fold)
            .collect()
    }
}
