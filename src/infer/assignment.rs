//! Rows of a parameter file, and which trials they apply to.

use super::folds::Folds;
use super::models::{self, ModelChoice};
use crate::{NETWORK_COLUMN, RESULT_COLUMNS};
use anyhow::{Context, Result, bail, ensure};
use data::units::{FOLD, Keys, Unit};
use data::weights::Weights;
use data::{DataError, Origin, Row, Table, Trial, TrialLog, read_params};
use game::Rules;
use model::{Model, Parameter, Planner, convnet};
use run::Fingerprint;
use stats::group_by;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A parameter's value from the command line.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Setting {
    pub name: String,
    pub value: f64,
}

impl Setting {
    /// The values for `model`, by parameter. Each name must belong to one of `models`.
    pub fn values(settings: &[Self], model: &Model, models: &[Arc<Model>]) -> Result<Vec<Option<f64>>> {
        let mut values = vec![None; model.parameters.len()];
        for Self { name, value } in settings {
            if let Some(index) = model.index_of(name) {
                ensure!(values[index].is_none(), "{name} is given twice");
                values[index] = Some(model.parameters[index].check(*value)?);
            } else if models.iter().all(|other| other.index_of(name).is_none()) {
                let names: Vec<&str> = model.parameters.iter().map(|parameter| &*parameter.name).collect();
                bail!("model {} has no parameter `{name}`; it has {}", model.name, names.join(", "));
            }
        }
        Ok(values)
    }
}

pub struct ParameterRow {
    /// The cells under [`Parameters::labels`].
    pub labels: Vec<String>,
    pub values: Vec<f64>,
    /// Index into the networks, for a model that is one.
    network: Option<usize>,
    /// `None` if all values came from the command line.
    pub origin: Option<Origin>,
}

/// The checked rows of one model.
pub struct Parameters {
    pub model: Arc<Model>,
    /// The columns that are neither parameters nor results of a fit. Any of them may be a key.
    pub labels: Vec<String>,
    pub rows: Vec<ParameterRow>,
    networks: Vec<NetworkFile>,
    /// The whole file, and the path that was given.
    pub source: Option<(Table, PathBuf)>,
}

/// Whether `fit` writes a column of this name for its results.
pub fn is_result_column(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let stem = name.strip_suffix("_lo").or(name.strip_suffix("_hi")).unwrap_or(&name);
    // Any name that begins so may be the weight of a model file's feature.
    RESULT_COLUMNS.contains(&name.as_str())
        || name.starts_with("w_")
        || Model::all().iter().any(|model| model.index_of(stem).is_some())
}

impl Parameters {
    pub fn read(path: Option<&Path>, wanted: Option<&ModelChoice>, settings: &[Setting]) -> Result<Self> {
        let Some(path) = path else {
            let model = wanted.map_or(Ok(Model::main()), ModelChoice::one)?;
            ensure!(
                !model.is_network,
                "{} needs its weights; give the folder of its fit as --params",
                model.name
            );
            let given = Setting::values(settings, &model, &[])?.into_iter().zip(&model.parameters);
            let values = given.map(|(value, Parameter { name, .. })| {
                value.with_context(|| {
                    format!("{name} has no value; give --params FILE, or --set {name}=VALUE")
                })
            });
            let row = ParameterRow {
                labels: Vec::new(),
                values: values.collect::<Result<_>>()?,
                network: None,
                origin: None,
            };
            return Ok(Self {
                model,
                labels: Vec::new(),
                rows: vec![row],
                networks: Vec::new(),
                source: None,
            });
        };
        let table = read_params(path)?;
        let (model, rows) = rows_of_model(&table, path, wanted)?;
        let overrides = Setting::values(settings, &model, &[])?;
        let labels: Vec<usize> =
            (0..table.columns().len()).filter(|&at| !is_result_column(&table.columns()[at])).collect();
        let mut networks = Vec::new();
        let read_row = |row: Row| -> Result<ParameterRow> {
            let value = |(parameter, given): (&Parameter, &Option<f64>)| {
                given.map_or_else(|| read_value(&table, row, parameter), Ok)
            };
            Ok(ParameterRow {
                labels: labels.iter().map(|&at| row.key(at).into_owned()).collect(),
                values: model.parameters.iter().zip(&overrides).map(value).collect::<Result<_, _>>()?,
                network: model
                    .is_network
                    .then(|| read_network(&table, row, path, &mut networks))
                    .transpose()?,
                origin: Some(row.origin()),
            })
        };
        let rows = rows.into_iter().map(read_row).collect::<Result<_>>()?;
        let labels = labels.iter().map(|&at| table.columns()[at].clone()).collect();
        Ok(Self { model, labels, rows, networks, source: Some((table, path.to_owned())) })
    }

    /// For a run's settings.
    pub fn model_identity(&self) -> String {
        models::identity(&self.model)
    }

    pub fn planner(&self, row: usize) -> Planner {
        let ParameterRow { values, network, .. } = &self.rows[row];
        network.map_or_else(
            || self.model.planner(values),
            |at| Planner::of_network(self.networks[at].weights.network.clone()),
        )
    }

    /// Of all that decides a row's planner, other than the model.
    pub fn fingerprint(&self, row: usize) -> Fingerprint {
        let ParameterRow { values, network, .. } = &self.rows[row];
        Fingerprint::of(&(values, network.map(|at| &self.networks[at].digest)))
    }

    pub fn check_board(&self, rules: Rules) -> Result<()> {
        self.model.check_board(rules)?;
        Ok(self.networks.iter().try_for_each(|file| file.weights.check_grid(rules.into()))?)
    }

    /// Gives each trial its row, or with `average` all rows that match it.
    pub fn assign<'a>(&self, log: &'a TrialLog, average: bool) -> Result<Assignment<'a>> {
        models::check_boards(log, |rules| self.check_board(rules))?;
        let fold_label = self.labels.iter().position(|label| label.eq_ignore_ascii_case(FOLD));
        let folds = match &self.source {
            Some((_, path)) if path.is_dir() && fold_label.is_some() && !average => Folds::of_run(path, log)?,
            _ => Folds::Logged,
        };
        let fold_label = fold_label.filter(|_| log.trials().iter().any(|trial| folds.of(trial).is_some()));
        let is_key = |&at: &usize| {
            !self.labels[at].eq_ignore_ascii_case(FOLD) && log.column(&self.labels[at]).is_some()
        };
        let shared: Vec<usize> = (0..self.labels.len()).filter(is_key).collect();
        let shared_keys = Keys::new(log, &shared.iter().map(|&at| &self.labels[at]).collect::<Vec<_>>())?;
        let row_key = |&row: &usize| {
            let cell = |at: usize| self.rows[row].labels[at].as_str();
            (shared.iter().map(|&at| cell(at)).collect::<Vec<_>>(), fold_label.map(|at| cell(at).to_owned()))
        };
        let rows_by_key: HashMap<_, _> = group_by(0..self.rows.len(), row_key).into_iter().collect();

        let keys = shared_keys.names().iter().fold(Keys::participant(log), |keys, name| keys.and(name));
        let units = keys.units();
        let mut groups = Vec::new();
        for (index, unit) in units.iter().enumerate() {
            let fold_of = |trial: &&Trial| {
                fold_label.map(|_| folds.of(trial).map(|fold| fold.to_string()).unwrap_or_default())
            };
            for (fold, trials) in group_by(unit.trials.iter().copied(), fold_of) {
                let name = unit.name.clone()
                    + &fold.as_ref().map(|fold| format!(", fold {fold}")).unwrap_or_default();
                let rows =
                    rows_by_key.get(&(shared_keys.of(trials[0]), fold.clone())).cloned().unwrap_or_default();
                if rows.is_empty() || (rows.len() > 1 && !average) {
                    return Err(DataError::at(log.origin(trials[0]), self.mismatch(&name, &rows)).into());
                }
                groups.push(Group { unit: index, name, fold: fold.unwrap_or_default(), trials, rows });
            }
        }
        Ok(Assignment { keys, units, groups, folds })
    }

    fn mismatch(&self, name: &str, rows: &[usize]) -> String {
        let file = self.source.as_ref().map(|(table, _)| table.origin().to_string()).unwrap_or_default();
        match rows.len() {
            0 => format!(
                "{file} has no row for {name}; add one, or choose trials with --participant or --exclude"
            ),
            count => format!(
                "{count} rows of {file} apply to {name}; give the log the column that tells them apart, pass a \
                 cross-validation's whole folder as --params, or average their predictions with --average"
            ),
        }
    }
}

fn rows_of_model<'t>(
    table: &'t Table,
    path: &Path,
    wanted: Option<&ModelChoice>,
) -> Result<(Arc<Model>, Vec<Row<'t>>)> {
    let wanted = wanted.map(ModelChoice::one).transpose()?;
    let Some(column) = table.column("model") else {
        return Ok((wanted.unwrap_or(Model::main()), table.rows().collect()));
    };
    let mut models = group_by(table.rows(), |row| row.text(column).to_ascii_lowercase());
    let names = models.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>().join(", ");
    let place = match wanted {
        None if models.len() == 1 => Some(0),
        _ => wanted.as_ref().and_then(|wanted| models.iter().position(|(name, _)| *name == wanted.name)),
    };
    let place = place.ok_or_else(|| {
        DataError::at(
            table.origin(),
            format!(
                "it holds the models {names}; pick one of them with --model, a model of your own by its file"
            ),
        )
    })?;
    let (name, rows) = models.swap_remove(place);
    // The saved file comes first: a later planfit may have a built-in model of its name.
    let saved = models::saved_beside(path, &name)?;
    if let Some((wanted, saved)) = wanted.as_ref().zip(saved.as_ref()) {
        ensure!(
            wanted.statements() == saved.statements(),
            "these parameters were fitted with {}, which differs from {}; give that file as --model",
            saved.source,
            wanted.source
        );
    }
    let unknown = |error| {
        DataError::at(rows[0].origin(), format!("{error}; if it is your own, give its file as --model"))
    };
    Ok((wanted.or(saved).map_or_else(|| Model::named(&name).map_err(unknown), Ok)?, rows))
}

struct NetworkFile {
    path: PathBuf,
    weights: Weights,
    /// Kept, since every job of every row asks for it.
    digest: String,
}

/// Gives the place among `networks` of the one that this row names, which is read if it is new.
fn read_network(table: &Table, row: Row, params: &Path, networks: &mut Vec<NetworkFile>) -> Result<usize> {
    let name = row.text(table.require(NETWORK_COLUMN)?);
    ensure!(
        !name.is_empty(),
        DataError::at(row.origin(), format!("{NETWORK_COLUMN} is blank; give the name of a weights file"))
    );
    let path = models::folder_of(params).join(name);
    if let Some(place) = networks.iter().position(|known| known.path == path) {
        return Ok(place);
    }
    let weights = Weights::read(&convnet::DESIGN, &path)?;
    networks.push(NetworkFile { path, digest: weights.network.digest(), weights });
    Ok(networks.len() - 1)
}

fn read_value(table: &Table, row: Row, parameter: &Parameter) -> Result<f64, DataError> {
    let name = parameter.name.as_str();
    let value = table.column(name).map(|column| row.number(column)).transpose()?.flatten();
    let value = value.ok_or_else(|| {
        DataError::at(row.origin(), format!("{name} has no value; add it, or --set {name}=VALUE"))
    })?;
    parameter.check(value).map_err(|error| DataError::at(row.origin(), error))
}

/// Trials of one unit that share their parameter rows.
pub struct Group<'a> {
    /// Index into [`Assignment::units`].
    pub unit: usize,
    pub name: String,
    /// Blank unless the rows go by fold.
    pub fold: String,
    pub trials: Vec<&'a Trial>,
    /// Indices into [`Parameters::rows`].
    pub rows: Vec<usize>,
}

pub struct Assignment<'a> {
    /// The participant, and every other key that both files have except the fold.
    pub keys: Keys<'a>,
    pub units: Vec<Unit<'a>>,
    pub groups: Vec<Group<'a>>,
    pub folds: Folds,
}

impl Assignment<'_> {
    pub fn seed(&self, group: &Group, seed: stats::Seed) -> stats::Seed {
        self.units[group.unit].seed(seed).named(&group.fold)
    }
}
