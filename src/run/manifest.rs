//! `run.json`: what a run was asked, and how to repeat it.

use anyhow::{Context, Result, ensure};
use data::text::printable;
use data::{Input, write_atomically};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;
use std::path::Path;

pub const FILE: &str = "run.json";

/// The version of the whole folder's layout.
const FORMAT: u64 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    format: u64,
    /// The version that made it.
    pub planfit: String,
    /// The version that began it. Version 0.1.0 did not say.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) began: Option<String>,
    pub command: String,
    pub seed: u64,
    pub settings: Value,
    pub repeat: Invocation,
    /// Whether the tables are written and hold every job.
    pub finished: bool,
    /// About the input.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

/// A command line, less the flags that decide no result.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Invocation {
    pub directory: String,
    /// All that follows `planfit`.
    pub arguments: Vec<String>,
}

impl Invocation {
    /// Splits the arguments where another flag can go: before any `--`.
    pub fn split_at_end_of_flags(&self) -> (&[String], &[String]) {
        self.arguments.split_at(self.arguments.iter().take_while(|word| *word != "--").count())
    }

    /// Says how the parameter values on this saved command line differ from those on the `wanted` one.
    pub(super) fn other_values(&self, wanted: &Self) -> Option<String> {
        ["--set", "--against-set"].into_iter().find_map(|flag| {
            let [saved, wanted] = [self, wanted].map(|line| line.values_of(flag));
            let change = || format!("other parameter values: {flag} was {saved} there and is {wanted} now");
            (saved != wanted).then(change)
        })
    }

    fn values_of(&self, flag: &str) -> String {
        let words = self.split_at_end_of_flags().0;
        let separate = words.windows(2).filter(|pair| pair[0] == flag).map(|pair| pair[1].as_str());
        let joined = words.iter().filter_map(|word| word.strip_prefix(flag)?.strip_prefix('='));
        let mut values: Vec<String> = separate.chain(joined).map(printable).collect();
        values.sort();
        if values.is_empty() { "not given".into() } else { values.join(" ") }
    }
}

impl Manifest {
    pub fn new(command: &str, seed: u64, settings: &impl Serialize) -> Result<Self> {
        let settings: Setting = rmp_serde::from_slice(&rmp_serde::to_vec_named(settings)?)?;
        Ok(Self {
            format: FORMAT,
            planfit: env!("CARGO_PKG_VERSION").to_owned(),
            began: Some(env!("CARGO_PKG_VERSION").to_owned()),
            command: command.to_owned(),
            seed,
            settings: settings.into(),
            repeat: Invocation::default(),
            finished: false,
            warnings: Vec::new(),
        })
    }

    pub fn read(folder: impl Into<Input>) -> Result<Self> {
        let folder = folder.into();
        let unreadable = || format!("{folder} is not a run folder: cannot read its {FILE}");
        let file = folder.part(FILE).with_context(unreadable)?;
        let bytes = file.bytes().with_context(unreadable)?;
        let foreign = || format!("{file} is damaged, or was not written by planfit");
        let json: Value = serde_json::from_slice(&bytes).with_context(foreign)?;
        let (format, version) =
            json["format"].as_u64().zip(json["planfit"].as_str()).with_context(foreign)?;
        ensure!(
            format == FORMAT,
            "{folder} has format {format}, from planfit {version}, and this planfit reads format {FORMAT}; \
             upgrade planfit"
        );
        serde_json::from_value(json).with_context(foreign)
    }

    pub fn text(&self) -> Result<String> {
        Ok(serde_json::to_string_pretty(self)? + "\n")
    }

    pub(super) fn write(&self, folder: &Path) -> Result<()> {
        Ok(write_atomically(&folder.join(FILE), self.text()?)?)
    }

    /// Whether the seed can change the results.
    pub fn uses_seed(&self) -> bool {
        !["elo", "trend", "reliability", "gaze", "turing score", "memory score"]
            .contains(&self.command.as_str())
    }

    /// All that decides results, other than the data.
    pub(super) fn identity(&self) -> impl Serialize {
        (&self.command, self.seed, &self.settings)
    }

    /// Says why the results of this saved run are not those that `wanted` asks for.
    pub(super) fn difference(&self, wanted: &Self) -> Option<String> {
        if self.command != wanted.command {
            return Some(format!("it was made by `{}`, not `{}`", self.command, wanted.command));
        }
        first_difference("seed", &self.seed.into(), &wanted.seed.into())
            .or_else(|| first_difference("", &self.settings, &wanted.settings))
    }
}

fn first_difference(name: &str, saved: &Value, wanted: &Value) -> Option<String> {
    if saved == wanted {
        return None;
    }
    let within = saved.as_object().zip(wanted.as_object()).and_then(|(saved_map, wanted_map)| {
        saved_map.keys().chain(wanted_map.keys()).find_map(|key| {
            first_difference(format!("{name}.{key}").trim_start_matches('.'), &saved[key], &wanted[key])
        })
    });
    let show = |value: &Value| if value.is_null() { "not set".to_owned() } else { value.to_string() };
    let name = if name.is_empty() { "settings" } else { name };
    within.or_else(|| Some(format!("`{name}` was {} there and is {} now", show(saved), show(wanted))))
}

/// Any value on its way to JSON, which would otherwise turn NaN and both infinities into null.
#[derive(Deserialize)]
#[serde(untagged)]
enum Setting {
    Unsigned(u64),
    Signed(i64),
    Float(f64),
    List(Vec<Setting>),
    Map(BTreeMap<String, Setting>),
    Other(Value),
}

impl From<Setting> for Value {
    fn from(setting: Setting) -> Self {
        match setting {
            Setting::Unsigned(number) => number.into(),
            Setting::Signed(number) => number.into(),
            Setting::Float(number) if number.is_finite() => number.into(),
            Setting::Float(number) => number.to_string().into(),
            Setting::List(items) => items.into_iter().collect(),
            Setting::Map(entries) => entries.into_iter().collect(),
            Setting::Other(value) => value,
        }
    }
}
