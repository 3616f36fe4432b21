//! What the public functions take.

use crate::error::Error;
use data::{DataError, Input, Loaded, Need, ReadOptions, Rows, TrialLog};
use infer::parameters::ParameterFile;
use std::path::Path;
use std::sync::Arc;

/// A checked trial log.
pub struct Trials {
    pub(crate) loaded: Loaded,
    /// Why it holds only positions.
    lacks_moves: Option<DataError>,
}

impl Trials {
    /// From the cells of a log in memory, under their columns' names.
    ///
    /// ```
    /// let taken = planfit::Trials::from_rows(["board", "move"], [["x.../..../..../....", "a4"]]);
    /// assert!(taken.is_err_and(|error| error.to_string().starts_with("trials, row 1")));
    /// ```
    pub fn from_rows(
        columns: impl IntoIterator<Item: AsRef<str>>,
        rows: impl IntoIterator<Item: IntoIterator<Item: AsRef<str>>>,
    ) -> Result<Self, Error> {
        Self::load(Input::table("trials", Rows::of_texts(columns, rows)))
    }

    /// From a file or a folder, in any layout that the command reads.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::load(path.as_ref().into())
    }

    fn load(input: Input) -> Result<Self, Error> {
        let inputs = [input];
        let read = |need| {
            let mut loaded =
                data::read_trials(&inputs, &ReadOptions { need, ..ReadOptions::default() }, &mut Err)?;
            loaded.warnings.extend(data::computer_players(&loaded.log));
            Ok::<_, DataError>(loaded)
        };
        match read(Need::Moves) {
            Ok(loaded) => Ok(Self { loaded, lacks_moves: None }),
            Err(cause) => {
                Ok(Self { loaded: read(Need::Boards).map_err(Error::new)?, lacks_moves: Some(cause) })
            }
        }
    }

    /// Reasons to doubt that the log was read as you meant it.
    pub fn warnings(&self) -> &[String] {
        &self.loaded.warnings
    }

    pub(crate) fn with_moves(&self) -> Result<&TrialLog, Error> {
        self.lacks_moves.clone().map_or(Ok(&self.loaded.log), |cause| Err(Error::new(cause)))
    }
}

/// A model of how moves are chosen.
#[derive(Clone, Debug)]
pub struct Model(pub(crate) Arc<model::Model>);

impl Model {
    /// One that `planfit models` lists, such as `main`.
    pub fn named(name: &str) -> Result<Self, Error> {
        model::Model::named(name).map(Self).map_err(Error::new)
    }

    /// From the text of a model file.
    pub fn from_text(text: &str) -> Result<Self, Error> {
        model::Model::from_text(text, "a model file").map(Self).map_err(Error::new)
    }
}

/// One model's parameter values: a row for everybody, or a row for each unit.
pub struct Parameters(pub(crate) infer::parameters::Parameters);

impl Parameters {
    /// From the cells of a parameter file in memory, under their columns' names.
    pub fn from_rows(
        model: &Model,
        columns: impl IntoIterator<Item: AsRef<str>>,
        rows: impl IntoIterator<Item: IntoIterator<Item: AsRef<str>>>,
    ) -> Result<Self, Error> {
        Self::of(&Input::table("parameters", Rows::of_texts(columns, rows)), Some(model))
    }

    /// From a parameter file or a run's folder. It needs a `model` only if it holds several.
    pub fn read(path: impl AsRef<Path>, model: Option<&Model>) -> Result<Self, Error> {
        Self::of(&path.as_ref().into(), model)
    }

    /// Reasons to doubt that the parameters were read as you meant them.
    pub fn warnings(&self) -> &[String] {
        &self.0.warnings
    }

    pub(crate) fn of(input: &Input, model: Option<&Model>) -> Result<Self, Error> {
        let file = ParameterFile::read(input, model.map(|model| model.0.name.as_str()));
        let model = model.map(|model| model.0.clone());
        file.and_then(|file| infer::parameters::Parameters::of_file(file, model, &[]))
            .map(Self)
            .map_err(Error::new)
    }
}
