//! The blocks of a study.

use super::fields::{Fields, flag, name, parts, text, whole};
use super::wording::Wording;
use super::{Setup, boards};
use anyhow::{Context, Result};
use data::quoted;
use data::text::listed;
use engine::{Block, Kind, Page, Plan, Question, Staircase};

const SHARED: [&str; 5] = ["kind", "name", "only_in", "counterbalance", "page"];
const OF_BOARDS: &[&str] = &["practice", "seconds_per_move", "file", "count", "shuffle"];
/// Each with its name and its own settings.
const KINDS: [(Kind, &str, &[&str]); 7] = [
    (Kind::Instructions, "instructions", &[]),
    (Kind::Quiz, "quiz", &["question"]),
    (
        Kind::Games,
        "games",
        &["practice", "seconds_per_move", "games", "minutes", "level", "step", "wins_to_rise"],
    ),
    (Kind::Puzzles, "puzzles", OF_BOARDS),
    (Kind::Positions, "positions", OF_BOARDS),
    (Kind::Choices, "choices", OF_BOARDS),
    (Kind::Ratings, "ratings", OF_BOARDS),
];
const MOST_BLOCKS: usize = 50;

pub fn read(study: Fields, plan: &Plan, wording: &Wording, setup: &Setup) -> Result<Vec<Block>> {
    let tables = study.tables("block", "block")?.unwrap_or_default();
    if !(1..=MOST_BLOCKS).contains(&tables.len()) {
        return Err(study.error("block", format!("a study has 1 to {MOST_BLOCKS} blocks")));
    }
    let mut blocks: Vec<Block> = Vec::new();
    for &fields in &tables {
        let block = block(fields, plan, wording, setup)?;
        let shares_people = |other: &Block| {
            let [own, other] = [&block.only_in, &other.only_in];
            own.is_empty() || other.is_empty() || own.iter().any(|condition| other.contains(condition))
        };
        if blocks.iter().any(|other| other.name == block.name && shares_people(other)) {
            let cause =
                format!("an earlier block is also called {}; give this one a `name`", quoted(&block.name));
            return Err(fields.error("name", cause));
        }
        blocks.push(block);
    }
    if let [alone] = Vec::from_iter((0..blocks.len()).filter(|&at| blocks[at].counterbalance))[..] {
        let cause = "only this block has `counterbalance`; give it to each block that is to change places";
        return Err(tables[alone].error("counterbalance", cause));
    }
    let is_idle = |own: &&String| !blocks.iter().any(|it| it.only_in.is_empty() || it.only_in.contains(own));
    match plan.conditions.iter().find(is_idle) {
        Some(idle) => Err(study.error("conditions", format!("the condition {} has no block", quoted(idle)))),
        None => Ok(blocks),
    }
}

fn block(fields: Fields, plan: &Plan, wording: &Wording, setup: &Setup) -> Result<Block> {
    let (kind, kind_name, own_keys) = fields.require("kind", |value| {
        let given = text(value)?;
        let known = KINDS.into_iter().find(|(_, name, _)| given.eq_ignore_ascii_case(name));
        known.ok_or_else(|| format!("one of {}", listed(&KINDS.map(|(_, name, _)| quoted(name)))))
    })?;
    fields.allow(&format!("a block of {kind_name}"), &[&SHARED[..], own_keys].concat())?;
    let practice = fields.get("practice", flag)?.unwrap_or(false);
    let usual_name = if practice && kind == Kind::Games { "practice" } else { kind_name };
    let mut block = Block {
        name: fields.get("name", name)?.unwrap_or(usual_name.into()),
        kind,
        only_in: fields.list("only_in", name)?,
        counterbalance: fields.get("counterbalance", flag)?.unwrap_or(false),
        practice,
        limits_ms: fields.list("seconds_per_move", parts(0.5..=3600.0, 1000.0))?,
        ..Block::default()
    };
    if let Some(unknown) = block.only_in.iter().find(|condition| !plan.conditions.contains(condition)) {
        return Err(
            fields.error("only_in", format!("{} is not among the study's `conditions`", quoted(unknown)))
        );
    }
    block.pages = match kind {
        Kind::Instructions => own_or_built_in(fields, kind_name, "page", setup, page)?,
        _ => match fields.tables("page", "block.page")? {
            Some(pages) => pages.into_iter().map(|own| page(own, setup)).collect::<Result<_>>()?,
            None => Vec::from_iter(usual_page(usual_name, wording)),
        },
    };
    match kind {
        Kind::Instructions => {}
        Kind::Quiz => block.questions = own_or_built_in(fields, kind_name, "question", setup, question)?,
        Kind::Games => add_games(fields, plan.levels.len(), &mut block)?,
        _ => {
            block.items = boards::items(fields, kind, setup)?;
            block.shuffle = fields.get("shuffle", flag)?.unwrap_or(true);
        }
    }
    Ok(block)
}

fn usual_page(name: &str, wording: &Wording) -> Option<Page> {
    let [title, text] = ["title", "intro"].map(|part| wording.get(&format!("{name}_{part}")));
    Some(Page { title: title?, text: text?, board: None })
}

/// The block's pages or questions. Without any, those of the built-in block of its kind.
fn own_or_built_in<T>(
    block: Fields,
    kind: &str,
    key: &str,
    setup: &Setup,
    read: fn(Fields, &Setup) -> Result<T>,
) -> Result<Vec<T>> {
    let heading = format!("block.{key}");
    let all = |tables: Vec<Fields>| tables.into_iter().map(|own| read(own, setup)).collect::<Result<_>>();
    if let Some(own) = block.tables(key, &heading)?.filter(|own| !own.is_empty()) {
        return all(own);
    }
    let usual = setup.built_in.tables("block", "block")?.unwrap_or_default();
    let usual = usual.into_iter().find(|own| own.require("kind", text).is_ok_and(|own| own == kind));
    all(usual.context("the built-in study lacks such a block")?.tables(key, &heading)?.unwrap_or_default())
        .map_err(|_| {
            block.error(key, format!("the built-in {key}s are for the board 4x9; write [[{heading}]]"))
        })
}

fn page(fields: Fields, setup: &Setup) -> Result<Page> {
    fields.allow("a page", &["title", "text", "board"])?;
    Ok(Page {
        title: fields.get("title", text)?.unwrap_or_default(),
        text: fields.require("text", text)?,
        board: boards::picture(fields, setup.rules)?,
    })
}

fn question(fields: Fields, setup: &Setup) -> Result<Question> {
    fields.allow("a question", &["text", "board", "answers", "right", "hint"])?;
    let answers = fields.list("answers", text)?;
    if answers.len() < 2 {
        return Err(fields.error("answers", "a question needs at least two `answers`"));
    }
    Ok(Question {
        text: fields.require("text", text)?,
        board: boards::picture(fields, setup.rules)?,
        right: fields.require("right", whole(1..=answers.len()))?,
        hint: fields.get("hint", text)?.unwrap_or_default(),
        answers,
    })
}

fn add_games(fields: Fields, levels: usize, block: &mut Block) -> Result<()> {
    block.games = fields.get("games", whole(1..=1000))?;
    block.duration_ms = fields.get("minutes", parts(0.01..=600.0, 60_000.0))?;
    if block.games.is_none() && block.duration_ms.is_none() {
        return Err(fields.error("games", "say when this block ends, with `games` or `minutes`"));
    }
    block.staircase = Staircase {
        start: fields.get("level", whole(1..=levels))?,
        step: fields.get("step", whole(0..=levels))?.unwrap_or(1),
        wins_to_rise: fields.get("wins_to_rise", whole(1..=100))?.unwrap_or(1),
    };
    Ok(())
}
