//! The checked rows of a parameter file.

mod assignment;
mod doubts;
mod edits;
mod file;
mod people;

pub use assignment::{Assignment, Group};
pub use doubts::check_memory;
pub use edits::{check_result, checksum};
pub use file::ParameterFile;

use crate::draws::Draw;
use crate::models::{self, ModelChoice};
use crate::table::{NETWORK_COLUMN, is_result_column};
use crate::{Posterior, Setting, Warning};
use anyhow::{Context, Result, ensure};
use data::weights::Weights;
use data::{DataError, Frame, Input, Origin, Row, Table};
use game::Rules;
use model::{Model, Parameter, Planner};
use run::Fingerprint;
use stats::group_by;
use std::collections::HashMap;
use std::sync::Arc;

const EDITED: &str = "to use the rows as they stand, give params.csv itself as --params";

#[derive(Default)]
pub struct ParameterRow {
    /// The cells under [`Parameters::labels`].
    pub labels: Vec<String>,
    pub values: Vec<f64>,
    /// Some of its posterior, if it has one. Each is like `values`.
    pub draws: Vec<Vec<f64>>,
    /// Index into the networks, for a model that is one.
    network: Option<usize>,
    /// `None` if all values came from the command line.
    pub origin: Option<Origin>,
    /// As the fit recorded them.
    pub prior: Option<String>,
    pub warnings: Vec<Warning>,
}

/// The checked rows of one model.
pub struct Parameters {
    pub model: Arc<Model>,
    /// The columns that are neither parameters nor results of a fit. Any of them may be a key.
    pub labels: Vec<String>,
    pub rows: Vec<ParameterRow>,
    networks: Vec<NetworkFile>,
    pub file: Option<ParameterFile>,
    /// Reasons to doubt that the file was read as it was meant.
    pub warnings: Vec<String>,
}

impl Parameters {
    pub fn read(input: Option<&Input>, wanted: Option<&ModelChoice>, settings: &[Setting]) -> Result<Self> {
        let (own, stored) = match wanted {
            Some(ModelChoice::Stored(name)) => (None, Some(name)),
            other => (other.map(ModelChoice::one).transpose()?, None),
        };
        let name = own.as_ref().map(|model| &model.name).or(stored).map(String::as_str);
        let file = input.map(|input| ParameterFile::read(input, name)).transpose()?;
        let saved = file.as_ref().zip(stored).map(|(file, name)| file.saved_model(name)).transpose()?;
        let wanted = own.or(saved.flatten()).map(Ok).or_else(|| wanted.map(ModelChoice::one)).transpose()?;
        match file {
            Some(file) => Self::of_file(file, wanted, settings),
            None => Self::of_values(wanted.unwrap_or(Model::main()), settings),
        }
    }

    /// One row, which applies to everybody.
    pub fn of_values(model: Arc<Model>, settings: &[Setting]) -> Result<Self> {
        ensure!(
            !model.is_network,
            "{} needs its weights; give the folder of its fit as --params",
            model.name
        );
        let given = Setting::values(settings, &model, &[])?.into_iter().zip(&model.parameters);
        let values = given.map(|(value, Parameter { name, .. })| {
            value.with_context(|| format!("{name} has no value; give --params FILE, or --set {name}=VALUE"))
        });
        let rows = vec![ParameterRow { values: values.collect::<Result<_>>()?, ..ParameterRow::default() }];
        Ok(Self { model, labels: Vec::new(), rows, networks: Vec::new(), file: None, warnings: Vec::new() })
    }

    /// A row for each of so many people from the built-in population, numbered from 1.
    pub fn of_built_in_people(model: Arc<Model>, count: usize, seed: stats::Seed) -> Result<Self> {
        let space = crate::Space::of_all(std::slice::from_ref(&model), &Default::default())?.remove(0);
        let people = crate::population::people::People::built_in(&space).draw(&space, count, seed);
        let row = |(values, number): (_, usize)| ParameterRow {
            labels: vec![number.to_string()],
            values,
            ..ParameterRow::default()
        };
        let (labels, rows) =
            (vec![data::units::PARTICIPANT.into()], people.into_iter().zip(1..).map(row).collect());
        Ok(Self { model, labels, rows, networks: Vec::new(), file: None, warnings: Vec::new() })
    }

    pub fn of_file(
        mut file: ParameterFile,
        wanted: Option<Arc<Model>>,
        settings: &[Setting],
    ) -> Result<Self> {
        let saved = file.draws.take();
        let (table, (model, mut rows)) = (&file.table, rows_of_model(&file, wanted)?);
        let overrides = Setting::values(settings, &model, &[])?;
        let needed = Vec::from_iter(
            model.parameters.iter().zip(&overrides).filter_map(|(own, given)| given.is_none().then_some(own)),
        );
        doubts::check_multiplier(table, &needed)?;
        let mut warnings = Vec::from_iter(file.warning.clone());
        warnings.extend(doubts::unused_columns(table, &model, &rows));
        warnings.extend(doubts::ids(table));
        if file.is_from_lab {
            warnings.extend(doubts::drop_damaged_rows(table, &needed, &mut rows));
        }
        let labels: Vec<usize> =
            (0..table.columns().len()).filter(|&at| !is_result_column(&table.columns()[at])).collect();
        let (mut networks, draws) =
            (Vec::new(), draws_of(saved.as_ref(), table, &model, &overrides, &rows, &mut warnings)?);
        let mut draws = draws.into_iter();
        let read_row = |row: Row| -> Result<ParameterRow> {
            let value = |(parameter, given): (&Parameter, &Option<f64>)| {
                given.map_or_else(|| read_value(table, row, parameter), Ok)
            };
            let text = |column: &str| table.column(column).map(|at| row.text(at));
            Ok(ParameterRow {
                labels: labels.iter().map(|&at| row.key(at).into_owned()).collect(),
                values: model.parameters.iter().zip(&overrides).map(value).collect::<Result<_, _>>()?,
                network: model.is_network.then(|| read_network(&file, row, &mut networks)).transpose()?,
                origin: Some(row.origin()),
                draws: draws.next().unwrap_or_default(),
                prior: text("prior").map(String::from),
                warnings: Warning::parse(text("warnings").unwrap_or_default()),
            })
        };
        let rows = rows.into_iter().map(read_row).collect::<Result<_>>()?;
        let labels = labels.iter().map(|&at| table.columns()[at].clone()).collect();
        Ok(Self { model, labels, rows, networks, file: Some(file), warnings })
    }

    /// Says so, if predictions will be averages over draws.
    pub fn tell_of_draws(&self, session: &run::Session) {
        if let Some(row) = self.rows.iter().find(|row| !row.draws.is_empty()) {
            let count = row.draws.len();
            session.note(format_args!("Averaging over {count} draws of each posterior; {EDITED}"));
        }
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

    /// Their average predicts a row's moves: one for each of its draws, or else the row's own.
    pub fn planners(&self, row: usize) -> Vec<Planner> {
        match &self.rows[row].draws[..] {
            [] => vec![self.planner(row)],
            draws => draws.iter().map(|values| self.model.planner(values)).collect(),
        }
    }

    /// Of all that decides [`Self::planners`], other than the model.
    pub fn fingerprint_with_draws(&self, row: usize) -> Fingerprint {
        match &self.rows[row].draws[..] {
            [] => self.fingerprint(row),
            draws => Fingerprint::of(draws),
        }
    }

    /// Of all that decides a row's planner, other than the model.
    pub fn fingerprint(&self, row: usize) -> Fingerprint {
        let ParameterRow { values, network, .. } = &self.rows[row];
        Fingerprint::of(&(values, network.map(|at| &self.networks[at].digest)))
    }

    pub fn check_board(&self, rules: Rules) -> Result<()> {
        self.model.check_board(rules)?;
        doubts::check_memory((0..self.rows.len()).map(|row| self.planner(row)), rules)?;
        Ok(self.networks.iter().try_for_each(|file| file.weights.check_grid(rules.into()))?)
    }
}

fn rows_of_model(file: &ParameterFile, wanted: Option<Arc<Model>>) -> Result<(Arc<Model>, Vec<Row<'_>>)> {
    let table = &file.table;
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
    let saved = file.saved_model(&name)?;
    let wanted = wanted.filter(|wanted| wanted.text.is_some() || saved.is_none());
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

/// For each of the table's `rows`, the draws that have its keys and its model.
fn draws_of(
    draws: Option<&Frame<Draw>>,
    table: &Table,
    model: &Model,
    overrides: &[Option<f64>],
    rows: &[Row],
    warnings: &mut Vec<String>,
) -> Result<Vec<Vec<Vec<f64>>>> {
    let Some(draws) = draws else { return Ok(Vec::new()) };
    let own = draws.iter().filter(|draw| draw.head.model.eq_ignore_ascii_case(&model.name));
    let by_keys: HashMap<_, _> = group_by(own, |draw| draw.keys()).into_iter().collect();
    let keys = draws.key_names().iter().map(|name| table.require(name)).collect::<Result<Vec<_>, _>>()?;
    warnings.extend(doubts::edited_draws(table, rows, by_keys.values()));
    let of_row = |row: &Row| {
        let (keys, fault) = (Vec::from_iter(keys.iter().map(|&at| row.text(at).to_owned())), |cause| {
            DataError::at(row.origin(), cause)
        });
        let Some(own) = by_keys.get(&keys[..]) else {
            ensure!(by_keys.is_empty(), fault(format!("draws.csv has no draws for this row; {EDITED}")));
            return Ok(Vec::new());
        };
        let is_edited = |Parameter { name, .. }: &Parameter| {
            let value = table.column(name).and_then(|at| row.number(at).ok()?);
            value.is_some_and(|value| edits::is_beyond(value, own.iter().filter_map(|draw| draw.value(name))))
        };
        let has_checksum = table.column("checksum").is_some_and(|at| !data::is_missing(row.text(at)));
        ensure!(has_checksum || !model.parameters.iter().any(is_edited), edits::edited(*row));
        let value = |draw: &Draw, (parameter, given): (&Parameter, &Option<f64>)| {
            let value = given.or(draw.value(&parameter.name)).and_then(|value| parameter.check(value).ok());
            value.ok_or_else(|| {
                fault(format!("draws.csv has no valid {} for this row; {EDITED}", parameter.name))
            })
        };
        let values =
            |draw: &Draw| model.parameters.iter().zip(overrides).map(|pair| value(draw, pair)).collect();
        Ok(Posterior::thinned(own).into_iter().map(|draw| values(draw)).collect::<Result<_, _>>()?)
    };
    rows.iter().map(of_row).collect()
}

struct NetworkFile {
    name: String,
    weights: Weights,
    /// Kept, since every job of every row asks for it.
    digest: String,
}

/// Gives the place among `networks` of the one that this row names, which is read if it is new.
fn read_network(file: &ParameterFile, row: Row, networks: &mut Vec<NetworkFile>) -> Result<usize> {
    let name = row.text(file.table.require(NETWORK_COLUMN)?);
    ensure!(
        !name.is_empty(),
        DataError::at(row.origin(), format!("{NETWORK_COLUMN} is blank; give the name of a weights file"))
    );
    if let Some(place) = networks.iter().position(|known| known.name == name) {
        return Ok(place);
    }
    let weights = file.weights(name)?;
    networks.push(NetworkFile {
        name: name.into(),
        digest: data::weights_file::digest(&weights.network),
        weights,
    });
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
