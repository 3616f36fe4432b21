//! A study's folder.

use crate::settings::BUILT_IN;
use crate::site::{self, SIGNATURE};
use crate::{Study, jatos};
use anyhow::{Context, Result, ensure};
use data::text::{counted, listed};
use data::{Rows, write_atomically};
use engine::{Block, Kind};
use run::Session;
use std::fs;
use std::path::{Path, PathBuf};

pub const PAGE: &str = "index.html";
pub const SETTINGS: &str = "settings.toml";
pub const DATA: &str = "data";

pub struct Site {
    pub page: PathBuf,
    pub settings: PathBuf,
    /// A row for each block.
    pub outline: Rows,
}

pub fn has_page(folder: &Path) -> bool {
    fs::read_to_string(folder.join(PAGE)).is_ok_and(|page| page.contains(SIGNATURE))
}

/// Nothing is written unless the settings are sound.
pub fn write_site(settings: Option<&Path>, out: &Path, session: &Session) -> Result<Site> {
    let (page, own_settings) = (out.join(PAGE), out.join(SETTINGS));
    ensure!(!page.exists() || has_page(out), "{} is not planfit's; give another --out", page.display());
    let given = settings.map(|path| if path.is_dir() { path.join(SETTINGS) } else { path.into() });
    let given = given.or(own_settings.exists().then(|| own_settings.clone()));
    ensure!(
        given.is_some() || !page.exists(),
        "{} was made from settings that lie elsewhere; name them, as in `planfit task SETTINGS --out DIR`",
        out.display()
    );
    let study = Study::read(given.as_deref(), session)?;

    fs::create_dir_all(out).with_context(|| format!("cannot make the folder {}", out.display()))?;
    let identity = format!("{}\n{}", out.canonicalize()?.display(), study.plan.name);
    if given.is_none() {
        write_atomically(&own_settings, BUILT_IN)?;
    }
    write_atomically(&out.join("jatos.jzip"), jatos::archive(&study, &identity)?)?;
    write_atomically(&out.join("jspsych-plugin.js"), site::plugin(&study)?)?;
    write_atomically(&page, site::page(&study)?)?;
    let outline = Rows::of_texts(["block", "length", "remarks"], study.plan.blocks.iter().map(outline));
    Ok(Site { page, settings: given.unwrap_or(own_settings), outline })
}

fn outline(block: &Block) -> [String; 3] {
    let length = match block.kind {
        Kind::Instructions => counted(block.pages.len(), "page"),
        Kind::Quiz => counted(block.questions.len(), "question"),
        Kind::Games => {
            let minutes = block.duration_ms.map(|ms| format!("{} min", ms as f64 / 60_000.0));
            Vec::from_iter(block.games.map(|games| counted(games, "game")).into_iter().chain(minutes))
                .join(" or ")
        }
        Kind::Puzzles => counted(block.items.len(), "puzzle"),
        Kind::Positions => counted(block.items.len(), "position"),
        Kind::Choices => counted(block.items.len(), "choice"),
        Kind::Ratings => counted(block.items.len(), "rating"),
    };
    let limits = Vec::from_iter(block.limits_ms.iter().map(|&ms| (ms as f64 / 1000.0).to_string()));
    let remarks = [
        block.practice.then(|| "not analysed".into()),
        (!limits.is_empty()).then(|| format!("{} s per move", listed(&limits))),
        (!block.only_in.is_empty()).then(|| format!("only in {}", listed(&block.only_in))),
        block.counterbalance.then(|| "counterbalanced".into()),
    ];
    [block.name.clone(), length, Vec::from_iter(remarks.into_iter().flatten()).join("; ")]
}
