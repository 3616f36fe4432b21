//! Models by name or from a file, and their copies in a run folder.

use anyhow::{Result, bail, ensure};
use data::{DataError, Input, TrialLog};
use game::{Observation, Rules};
use model::{Model, UnknownModel};
use run::{Fingerprint, Run, Session, fingerprint, fingerprint_with_history};
use stats::group_by;
use std::path::PathBuf;
use std::sync::Arc;

/// What `--model` names. A file is read only when it is needed, since `merge` first changes directory.
#[derive(Clone, Debug)]
pub enum ModelChoice {
    BuiltIn(Vec<Arc<Model>>),
    File(PathBuf),
    /// Not built in, but the folder of the parameters may keep its file.
    Stored(String),
}

impl std::str::FromStr for ModelChoice {
    type Err = UnknownModel;

    fn from_str(text: &str) -> Result<Self, UnknownModel> {
        if text.contains(['.', '/', '\\']) {
            Ok(Self::File(text.into()))
        } else {
            Model::selected_by(text.trim()).map(Self::BuiltIn)
        }
    }
}

impl ModelChoice {
    /// As [`str::parse`], for a flag that stands beside `--params`.
    pub fn beside_params(text: &str) -> Result<Self, UnknownModel> {
        let name = text.trim().to_ascii_lowercase();
        text.parse().or_else(
            |unknown| if Model::is_valid_name(&name) { Ok(Self::Stored(name)) } else { Err(unknown) },
        )
    }

    pub fn one(&self) -> Result<Arc<Model>> {
        match &Self::all(std::slice::from_ref(self))?[..] {
            [model] => Ok(model.clone()),
            _ => bail!("this takes one model, not a group; `crossval` and `recover` take several"),
        }
    }

    /// In order, each once.
    pub fn all(choices: &[Self]) -> Result<Vec<Arc<Model>>> {
        let mut models = Vec::new();
        for choice in choices {
            match choice {
                Self::BuiltIn(members) => models.extend_from_slice(members),
                Self::File(path) => models.push(read(&path.into())?),
                Self::Stored(name) => models.push(Model::named(name)?),
            }
        }
        let first = |(name, same): (_, Vec<Arc<Model>>)| {
            let agree = same.iter().all(|model| model.statements() == same[0].statements());
            ensure!(agree, "two different model files both have the name {name}; rename one");
            Ok(same[0].clone())
        };
        group_by(models, |model| model.name.clone()).into_iter().map(first).collect()
    }
}

pub(crate) fn read(file: &Input) -> Result<Arc<Model>, DataError> {
    Model::from_text(file.text()?.trim_start_matches('\u{feff}'), &file.origin().to_string())
        .map_err(|error| DataError::at(file.origin().at(error.line), error.cause))
}

/// Within a run's folder.
pub(crate) fn copy_of(name: &str) -> String {
    format!("models/{name}.model")
}

/// Keeps a model's file with the run, so that the run opens without it.
pub(crate) fn attach(run: &Run, model: &Model) {
    model.text.iter().for_each(|text| run.attach(&copy_of(&model.name), text.clone().into()));
}

/// The name, and for a model file a digest of its statements, so that a run is never resumed across an edit.
pub fn identity(model: &Model) -> String {
    match model.statements() {
        Some(statements) => format!("{} ({})", model.name, Fingerprint::of(&statements)),
        None => model.name.to_owned(),
    }
}

/// Blames the first trial of a game that `check` refuses.
pub fn check_boards(log: &TrialLog, check: impl Fn(Rules) -> Result<()>) -> Result<(), DataError> {
    let mut checked = std::collections::HashSet::new();
    let mut firsts = log.trials().iter().filter(|trial| checked.insert(trial.position.rules()));
    firsts.try_for_each(|trial| {
        check(trial.position.rules()).map_err(|error| DataError::at(log.origin(trial), error))
    })
}

pub fn check_fittable(models: &[Arc<Model>], log: &TrialLog) -> Result<(), DataError> {
    check_boards(log, |rules| {
        for model in models {
            model.check_board(rules)?;
            ensure!(
                !model.is_network || rules == log.trials()[0].position.rules(),
                "{} learns one game, and this trial differs from the first in its board or k; split the log",
                model.name
            );
        }
        Ok(())
    })
}

/// Of moves as this model sees them.
pub fn fingerprint_for(model: &Model, observations: &[Observation]) -> Fingerprint {
    if model.reads_history() { fingerprint_with_history(observations) } else { fingerprint(observations) }
}

/// Says how many trials have their last moves, if a model reads them.
pub fn tell_of_history(models: &[Arc<Model>], log: &TrialLog, session: &Session) {
    let Some(model) = models.iter().find(|model| model.reads_history()) else { return };
    let (known, all) = (log.known_histories(), log.trials().len());
    let text =
        format!("Model {} reads the last moves, which are known for {known} of {all} trials", model.name);
    if 2 * known < all {
        session.warn(format_args!(
            "{text}; without them some weights do nothing, so give whole games if you can"
        ));
    } else {
        session.note(format_args!("{text}."));
    }
}
