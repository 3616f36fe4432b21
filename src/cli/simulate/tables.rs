//! The tables of `simulate`.

use crate::table::print_table;
use analysis::prediction::measures::{Measure, Summary, summarise};
use analysis::prediction::{Case, oracle, piece_count};
use anyhow::Result;
use data::units::PARTICIPANT;
use data::{Cell, CsvFile, TrialLog};
use game::Square;
use infer::assignment::Assignment;
use infer::trial_keys::TrialKeys;
use run::Run;

pub struct Tables<'a> {
    pub run: &'a Run,
    pub log: &'a TrialLog,
    pub assignment: &'a Assignment<'a>,
    /// In the log's order.
    pub cases: &'a [Case<'a>],
}

fn name(case: &Case, square: Square) -> String {
    case.trial.position.rules().square_name(square)
}

fn favourite(case: &Case) -> Square {
    case.prediction.favourites(case.offered()).iter().next().expect("a position in play has a move")
}

/// A number for people.
pub fn shown(number: f64) -> String {
    if number.is_nan() { String::new() } else { format!("{number:.3}") }
}

impl Tables<'_> {
    fn create(&self, file: &str, columns: &[&str]) -> Result<(CsvFile, TrialKeys<'_>)> {
        let keys = TrialKeys::new(self.log, &self.assignment.folds, columns);
        Ok((CsvFile::create(&self.run.path(file), keys.header())?, keys))
    }

    pub fn write_moves(&self) -> Result<()> {
        let with_attention = self.cases.iter().any(|case| case.attention.is_some());
        let columns = ["square", "probability", "attention"];
        let (mut file, keys) = self.create("moves.csv", &columns[..2 + usize::from(with_attention)])?;
        for case in self.cases {
            let (labels, offered) = (keys.row(case.trial, []), case.offered());
            for (at, square) in case.trial.position.empty_squares().iter().enumerate() {
                let probability =
                    if offered.contains(square) { case.prediction.probability(square) } else { 0.0 };
                let attention =
                    with_attention.then(|| case.attention.map(|shares| Cell::rounded(shares[at])).into());
                let own = [name(case, square).into(), probability.into()];
                file.row(labels.iter().cloned().chain(own).chain(attention))?;
            }
        }
        Ok(file.finish()?)
    }

    /// A column that no trial has a value for is left out.
    pub fn write_trials(&self, predicted_ms: &[Option<f64>]) -> Result<()> {
        type Column<'a> = (&'static str, &'a dyn Fn(usize, &Case) -> Option<Cell>);
        let columns: [Column; 15] = [
            ("board", &|_, case| Some(case.trial.position.to_string().into())),
            ("k", &|_, case| Some(case.trial.position.rules().k().into())),
            ("to_move", &|_, case| Some(case.trial.position.mover().to_string().into())),
            ("n_pieces", &|_, case| Some(piece_count(&case.trial.position).into())),
            ("mean_iterations", &|_, case| Some(Cell::rounded(case.prediction.mean_iterations))),
            ("effort", &|_, case| Some(Cell::rounded(case.prediction.effort))),
            ("predicted_move", &|_, case| Some(name(case, favourite(case)).into())),
            ("move", &|_, case| case.task.response.map(|square| name(case, square).into())),
            ("move_probability", &|_, case| {
                case.task.response.map(|square| case.prediction.probability(square).into())
            }),
            ("correct", &|_, case| case.credit().map(Cell::rounded)),
            ("oracle_correct", &|_, case| oracle::credit(case.task).map(Cell::from)),
            ("predicted_rating", &|_, case| {
                case.task.options.is_none().then(|| Cell::rounded(case.prediction.rating))
            }),
            ("oracle_rating", &|_, case| oracle::rating(case.task).map(Cell::from)),
            ("rt_ms", &|_, case| case.trial.rt_ms.map(Cell::from)),
            ("predicted_rt_ms", &|at, _| predicted_ms[at].map(Cell::rounded)),
        ];
        let cases = || self.cases.iter().enumerate();
        let is_filled = |(_, cell): &Column| cases().any(|(at, case)| cell(at, case).is_some());
        let (names, cells): (Vec<_>, Vec<_>) = columns.into_iter().filter(is_filled).unzip();
        let (mut file, keys) = self.create("trials.csv", &names)?;
        for (at, case) in cases() {
            file.row(keys.row(case.trial, cells.iter().map(|cell| cell(at, case).into())))?;
        }
        Ok(file.finish()?)
    }

    pub fn write_visits(&self) -> Result<()> {
        let (mut file, keys) = self.create("visits.csv", &["depth", "square", "visits", "share"])?;
        for case in self.cases {
            for (depth, level) in (1u32..).zip(case.prediction.visits_by_depth()) {
                let total: f64 = level.iter().map(|(_, visits)| visits).sum();
                for (square, visits) in level {
                    let own = [
                        depth.into(),
                        name(case, square).into(),
                        Cell::rounded(visits),
                        Cell::rounded(visits / total),
                    ];
                    file.row(keys.row(case.trial, own))?;
                }
            }
        }
        Ok(file.finish()?)
    }

    /// Writes `units.csv` and `summary.csv`, and prints the latter.
    pub fn report_measures(&self, by_unit: &[Vec<Measure>]) -> Result<()> {
        let Assignment { keys, units, .. } = self.assignment;
        let header = keys.names().iter().map(String::as_str).chain(["measure", "n_trials", "value"]);
        let mut file = CsvFile::create(&self.run.path("units.csv"), header)?;
        let mut by_person = Vec::new();
        for (unit, measures) in units.iter().zip(by_unit) {
            let person =
                self.log.column(PARTICIPANT).map_or("", |column| self.log.label(unit.trials[0], column));
            for measure in measures {
                let own = [measure.name.as_str().into(), measure.trials.into(), Cell::rounded(measure.value)];
                file.row(unit.keys.iter().copied().map(Cell::from).chain(own))?;
                by_person.push((person, measure));
            }
        }
        file.finish()?;

        let header = ["measure", "n_units", "n_trials", "value", "sem"];
        let mut file = CsvFile::create(&self.run.path("summary.csv"), header)?;
        let mut lines = Vec::new();
        for Summary { measure: Measure { name, trials, value }, units, sem } in summarise(by_person) {
            file.row([
                name.as_str().into(),
                units.into(),
                trials.into(),
                Cell::rounded(value),
                Cell::rounded(sem),
            ])?;
            lines.push(vec![name, units.to_string(), trials.to_string(), shown(value), shown(sem)]);
        }
        file.finish()?;
        if lines.is_empty() { self.print_predictions() } else { Ok(print_table(&header, &lines)?) }
    }

    /// For a log that holds nothing to compare with.
    fn print_predictions(&self) -> Result<()> {
        let line = |case: &Case| {
            let square = favourite(case);
            let numbers = [case.prediction.probability(square), case.prediction.effort].map(shown);
            [case.trial.row.to_string(), name(case, square)].into_iter().chain(numbers).collect()
        };
        let lines: Vec<Vec<String>> = self.cases.iter().map(line).collect();
        Ok(print_table(&["row", "predicted_move", "probability", "effort"], &lines)?)
    }
}
