//! `params.csv`, `population.csv`, and the table of fits for people.

use crate::common::Common;
use crate::table::{name_of, print_line, print_table};
use anyhow::Result;
use data::text::counted;
use data::units::FOLD;
use data::{Cell, CsvFile};
use infer::{Fit, INTERVAL_Z, Method, NETWORK_COLUMN, Population, Prior, Warning, weights_file};
use likelihood::ibs::Nll;
use model::Model;
use run::Run;
use stats::gaussian::invert;
use stats::group_by;

pub struct FitRow<'a> {
    pub keys: Vec<String>,
    pub model: &'a Model,
    /// The one that was held out.
    pub fold: Option<u32>,
    pub fit: &'a Fit,
    /// The estimates of the held-out trials, in a cross-validation.
    pub test: Option<&'a [Nll]>,
}

pub struct FitTable<'a> {
    pub key_names: Vec<String>,
    pub method: Method,
    pub rows: Vec<FitRow<'a>>,
    pub populations: &'a [Population<'a>],
}

/// Three significant digits.
fn brief(value: f64) -> String {
    let decimals = if value == 0.0 { 0.0 } else { (2.0 - value.abs().log10().floor()).clamp(0.0, 5.0) };
    format!("{value:.*}", decimals as usize)
}

impl FitTable<'_> {
    fn optimizer_of(&self, model: &Model) -> String {
        match model {
            Model { is_network: true, .. } => "nesterov".into(),
            _ if model.searches() => name_of(self.method.optimizer),
            _ => "exact".into(),
        }
    }

    fn prior_of(&self, model: &Model) -> String {
        name_of(if model.is_network { Prior::None } else { self.method.prior })
    }

    /// Of all models, each once.
    fn parameter_names(&self) -> Vec<&str> {
        let names = self.rows.iter().flat_map(|row| &row.model.parameters).map(|parameter| &*parameter.name);
        group_by(names, |name| *name).into_iter().map(|(name, _)| name).collect()
    }

    pub fn write(&self, run: &Run) -> Result<()> {
        let names = self.parameter_names();
        let is_crossval = self.rows.iter().any(|row| row.test.is_some());
        let mut header = self.key_names.clone();
        header.extend(
            ["model"].iter().chain(&names).chain(&["n_trials", "nll", "nll_se"]).map(|&name| name.into()),
        );
        header.extend(
            ["n_test", "test_nll", "test_nll_se"].into_iter().filter(|_| is_crossval).map(String::from),
        );
        header.extend(["optimizer", "prior", "warnings"].map(String::from));
        header.extend(names.iter().flat_map(|name| [format!("{name}_lo"), format!("{name}_hi")]));
        let has_networks = self.rows.iter().any(|row| row.model.is_network);
        header.extend(has_networks.then(|| NETWORK_COLUMN.into()));
        let mut file = CsvFile::create(&run.path("params.csv"), header)?;
        for row in &self.rows {
            let FitRow { model, fit, .. } = row;
            let places = || names.iter().map(|name| model.index_of(name));
            let score = |trials: usize, score: Nll| {
                [trials.into(), Cell::rounded(score.nll), Cell::rounded(score.standard_error())]
            };
            let mut cells: Vec<Cell> = row.keys.iter().map(|key| key.as_str().into()).collect();
            cells.push(model.name.as_str().into());
            cells.extend(places().map(|place| place.map(|index| Cell::rounded(fit.values[index])).into()));
            cells.extend(score(fit.trials, fit.score));
            cells.extend(row.test.into_iter().flat_map(|test| score(test.len(), Nll::mean(test))));
            cells.extend(
                [self.optimizer_of(model), self.prior_of(model), Warning::joined(&fit.warnings)]
                    .map(Cell::from),
            );
            for interval in places().map(|place| place.and_then(|index| fit.intervals[index])) {
                cells.extend(interval.unwrap_or([f64::NAN; 2]).map(Cell::rounded));
            }
            cells.extend(has_networks.then(|| model.is_network.then(|| weights_file(row.fold)).into()));
            file.row(cells)?;
        }
        file.finish()?;
        self.write_populations(run)
    }

    fn write_populations(&self, run: &Run) -> Result<()> {
        if self.populations.is_empty() {
            return Ok(());
        }
        let mut file =
            CsvFile::create(&run.path("population.csv"), ["model", FOLD, "parameter", "median", "lo", "hi"])?;
        for Population { space, fold, prior, .. } in self.populations {
            let covariance = invert(prior.precision.clone());
            for (axis, (_, parameter)) in space.free().enumerate() {
                let reach = INTERVAL_Z * covariance[(axis, axis)].sqrt();
                let values = [0.0, -reach, reach]
                    .map(|offset| Cell::rounded(parameter.bounded_value(prior.mean[axis] + offset)));
                file.row(
                    [space.model.name.as_str().into(), Cell::from(*fold), parameter.name.as_str().into()]
                        .into_iter()
                        .chain(values),
                )?;
            }
        }
        Ok(file.finish()?)
    }

    /// One fit gets a line a parameter; several get a line each. All are of one model.
    pub fn print(&self) -> Result<()> {
        let names = self.parameter_names();
        if let [FitRow { fit, .. }] = self.rows[..] {
            let line = |(index, name): (usize, &&str)| {
                let [low, high] =
                    fit.intervals[index].map(|interval| interval.map(brief)).unwrap_or_default();
                let notes: Vec<&str> = fit
                    .warnings
                    .iter()
                    .filter(|warning| warning.concerns(name))
                    .map(|warning| warning.title())
                    .collect();
                let note = if fit.intervals[index].is_none() { "fixed".into() } else { notes.join("; ") };
                vec![name.to_string(), brief(fit.values[index]), low, high, note]
            };
            if !names.is_empty() {
                print_table(
                    &["parameter", "value", "90% from", "to", "warnings"],
                    &names.iter().enumerate().map(line).collect::<Vec<_>>(),
                )?;
            }
            let Nll { nll, variance } = fit.score;
            let moves = counted(fit.trials, "move");
            return Ok(print_line(format_args!(
                "NLL {nll:.3} +- {:.3} a move, on {moves}",
                variance.sqrt()
            ))?);
        }
        let mut header: Vec<&str> = self.key_names.iter().map(String::as_str).collect();
        header.extend(["moves", "nll"].iter().chain(&names).chain(&["warnings"]));
        let line = |row: &FitRow| {
            let mut cells = row.keys.clone();
            cells.extend([row.fit.trials.to_string(), format!("{:.2}", row.fit.score.nll)]);
            let marked = |(name, &value): (&&str, &f64)| {
                let marks: String = row
                    .fit
                    .warnings
                    .iter()
                    .filter(|warning| warning.concerns(name))
                    .map(|warning| warning.mark())
                    .collect();
                brief(value) + &marks
            };
            cells.extend(names.iter().zip(&row.fit.values).map(marked));
            let general = row.fit.warnings.iter().filter(|warning| warning.mark().is_empty());
            cells.push(general.map(|warning| warning.title()).collect::<Vec<_>>().join("; "));
            cells
        };
        print_table(&header, &self.rows.iter().map(line).collect::<Vec<_>>())?;
        if names.is_empty() {
            return Ok(());
        }
        Ok(print_line("! at a bound   ? not constrained by the data   Intervals are in params.csv.")?)
    }

    /// Says how the fits were made, and how many have each kind of warning.
    pub fn tell_warnings(&self, common: &Common) {
        let used = |choice: fn(&Self, &Model) -> String| {
            let choices = group_by(&self.rows, |row| choice(self, row.model));
            choices.into_iter().map(|(name, _)| name).collect::<Vec<_>>().join(", ")
        };
        common.note(format_args!(
            "Optimizer: {}. Prior: {}.",
            used(Self::optimizer_of),
            used(Self::prior_of)
        ));
        let warnings = self.rows.iter().flat_map(|row| &row.fit.warnings);
        for (title, warnings) in group_by(warnings, |warning| warning.title()) {
            let fits = counted(self.rows.len(), "fit");
            common.warn(format_args!("{title}, in {} of {fits}: {}", warnings.len(), warnings[0].advice()));
        }
    }
}
