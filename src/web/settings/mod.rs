//! Reads and checks a study's settings. What they leave out comes from the built-in ones.

mod blocks;
mod boards;
mod fields;
mod opponents;
mod wording;

use crate::site::{ENGINE, hash};
use anyhow::{Context, Result};
use data::{Input, Origin, quoted};
use engine::{Bonus, Plan};
use fields::{Document, Fields, cents, flag, name, parts, text, whole};
use game::Rules;
use run::Session;
use serde::Serialize;
use std::path::{Path, PathBuf};
use wording::Wording;

pub(crate) const BUILT_IN: &str = include_str!("../built_in/settings.toml");
const FORMAT: usize = 1;
const MOST_BYTES: u64 = 1_000_000;
const KEYS: [&str; 14] = [
    "format",
    "name",
    "language",
    "conditions",
    "id_parameter",
    "return_url",
    "opponents",
    "computer_seconds",
    "beeps",
    "board_size",
    "k",
    "bonus",
    "block",
    "text",
];

/// All that the page is told.
#[derive(Serialize)]
pub struct Study {
    pub(crate) plan: Plan,
    pub(crate) language: String,
    id_parameter: String,
    return_url: Option<String>,
    beeps: bool,
    text: Wording,
}

/// What the parts of the file are checked against.
struct Setup<'a> {
    built_in: Fields<'a>,
    /// Where the files that it names are.
    home: PathBuf,
    rules: Rules,
    session: &'a Session,
}

impl Study {
    /// Without a file, the built-in study.
    pub fn read(file: Option<&Path>, session: &Session) -> Result<Self> {
        let built_in = Document::parse(BUILT_IN, Origin::named("the built-in settings"))?;
        let Some(file) = file else {
            return Self::of(built_in.fields(), built_in.fields(), "".into(), session);
        };
        let is_small = !file.metadata().is_ok_and(|file| file.len() > MOST_BYTES);
        anyhow::ensure!(is_small, "{}: it is larger than the limit of 1 MB for settings", Origin::file(file));
        let text = Input::from(file).text()?;
        anyhow::ensure!(!text.trim().is_empty(), "{}: the file is empty", Origin::file(file));
        let own = Document::parse(text.trim_start_matches('\u{feff}'), Origin::file(file))?;
        Self::of(own.fields(), built_in.fields(), file.parent().unwrap_or(file).into(), session)
    }

    fn of(own: Fields, built_in: Fields, home: PathBuf, session: &Session) -> Result<Self> {
        if let Some(later) = own.get("format", whole(1..=1000))?.filter(|&format| format > FORMAT) {
            return Err(own.error("format", format!("these settings have format {later}; upgrade planfit")));
        }
        own.allow("the study", &KEYS)?;
        let either = |key: &str| if own.keys().any(|given| given == key) { own } else { built_in };
        let setup = Setup { built_in, home, rules: rules(either("board_size"), either("k"))?, session };
        let wording = Wording::read(own, built_in)?;
        let mut plan = Plan {
            rows: setup.rules.rows(),
            cols: setup.rules.cols(),
            k: setup.rules.k(),
            conditions: conditions(own)?,
            levels: opponents::read(own, &setup)?,
            computer_ms: either("computer_seconds").require("computer_seconds", parts(0.0..=60.0, 1000.0))?,
            bonus: own.table("bonus")?.map(bonus).transpose()?.unwrap_or_default(),
            ..Plan::default()
        };
        plan.blocks = blocks::read(either("block"), &plan, &wording, &setup)?;
        plan.design = hash(serde_json::to_vec(&plan)?);
        plan.name = either("name").require("name", name)?;
        (plan.engine, plan.version) = (hash(ENGINE), env!("CARGO_PKG_VERSION").into());
        Ok(Self {
            plan,
            language: language(either("language"))?,
            id_parameter: either("id_parameter").require("id_parameter", name)?,
            return_url: return_url(own)?,
            beeps: either("beeps").require("beeps", flag)?,
            text: wording,
        })
    }
}

fn rules(with_size: Fields, with_k: Fields) -> Result<Rules> {
    let (size, k) = (with_size.require("board_size", text)?, with_k.require("k", whole(3..=6))?);
    let sides = size.split_once(['x', 'X']).and_then(|(rows, cols)| rows.parse().ok().zip(cols.parse().ok()));
    let rules = sides.context("write it as rows by columns, such as \"4x9\"");
    let rules = rules.and_then(|(rows, cols)| Ok(Rules::new(rows, cols, k)?));
    rules.map_err(|error| with_size.error("board_size", format!("board_size: {error}")))
}

fn conditions(own: Fields) -> Result<Vec<String>> {
    let conditions = own.list("conditions", name)?;
    match stats::group_by(&conditions, |name| name.to_lowercase()).iter().find(|(_, same)| same.len() > 1) {
        Some((_, same)) => Err(own.error("conditions", format!("{} is listed twice", quoted(same[1])))),
        None => Ok(conditions),
    }
}

fn bonus(table: Fields) -> Result<Bonus> {
    table.allow("[bonus]", &["win", "draw", "puzzle"])?;
    let amount = |key| anyhow::Ok(table.get(key, cents)?.unwrap_or(0));
    Ok(Bonus { win: amount("win")?, draw: amount("draw")?, puzzle: amount("puzzle")? })
}

fn language(fields: Fields) -> Result<String> {
    fields.require("language", |value| {
        let is_tag =
            |tag: &String| !tag.is_empty() && tag.chars().all(|it| it.is_ascii_alphanumeric() || it == '-');
        Some(text(value)?).filter(is_tag).ok_or_else(|| "a code such as \"en\" or \"pt-BR\"".into())
    })
}

fn return_url(own: Fields) -> Result<Option<String>> {
    own.get("return_url", |value| {
        let is_web = |url: &String| ["https://", "http://"].iter().any(|start| url.starts_with(start));
        Some(text(value)?).filter(is_web).ok_or_else(|| "an address that begins with https://".into())
    })
}
