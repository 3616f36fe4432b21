//! The positions of a block, and the pictures of instructions and questions.

use super::Setup;
use super::fields::{Fields, text, whole};
use anyhow::{Context, Result, ensure};
use data::{Input, ReadOptions, Trial, read_trials};
use engine::{Board, Item, Kind};
use game::{Player, Position, Rules};
use model::horizon::Tactic;

const PUZZLES: &[u8] = include_bytes!("../built_in/puzzles.csv");
const CHOICES: &[u8] = include_bytes!("../built_in/choices.csv");
const MOST_ITEMS: usize = 2000;

pub fn items(block: Fields, kind: Kind, setup: &Setup) -> Result<Vec<Item>> {
    let built_in = if matches!(kind, Kind::Choices | Kind::Ratings) { CHOICES } else { PUZZLES };
    let input = match block.get("file", text)? {
        Some(path) => Input::Path(setup.home.join(path)).or_part("positions.csv")?,
        None if setup.rules == Rules::FOUR_IN_A_ROW => {
            Input::Bytes { name: "the built-in positions".into(), bytes: built_in.into() }
        }
        None => {
            return Err(
                block.error("file", "the built-in positions are for 4 in a row on 4x9; give a `file`")
            );
        }
    };
    let mut items = read(&input, kind, setup).map_err(|error| block.error("file", format!("{error:#}")))?;
    items.truncate(block.get("count", whole(1..=items.len()))?.unwrap_or(usize::MAX));
    if items.len() > MOST_ITEMS {
        return Err(
            block.error("file", format!("a block has at most {MOST_ITEMS} positions; give a `count`"))
        );
    }
    Ok(items)
}

fn read(input: &Input, kind: Kind, setup: &Setup) -> Result<Vec<Item>> {
    let options = ReadOptions { k: Some(setup.rules.k()), ..ReadOptions::default() };
    let loaded = read_trials(std::slice::from_ref(input), &options, &mut Err)?;
    loaded.warnings.iter().for_each(|warning| setup.session.warn(warning));
    let (log, ids) = (&loaded.log, loaded.log.column("position"));
    ensure!(!log.trials().is_empty(), "{input} holds no positions");
    let item = |trial: &Trial| {
        check_size(&trial.position, setup.rules)?;
        ensure!(
            kind != Kind::Puzzles || Tactic::of(&trial.position, None).is_some(),
            "the player to move can neither force a win nor avoid a forced loss, so this is no puzzle; use \
             `planfit design --model horizon`, or kind = \"positions\""
        );
        let lack =
            "a choice needs the columns option_1 and option_2, as `planfit design --choices` writes them";
        let options = (kind == Kind::Choices).then(|| trial.options.context(lack)).transpose()?;
        let id = ids.map(|column| log.label(trial, column)).filter(|id| !id.is_empty());
        ensure!(id.is_none_or(|id| id.len() <= 100), "the `position` is longer than 100 characters");
        Ok(Item {
            id: id.map_or(trial.row.to_string(), String::from),
            board: Board::of(&trial.position),
            options: options.map(|both| both.map(|square| setup.rules.square_name(square))),
        })
    };
    log.trials().iter().map(|trial| item(trial).with_context(|| log.origin(trial))).collect()
}

/// It need not be one that play could reach.
pub fn picture(fields: Fields, rules: Rules) -> Result<Option<Board>> {
    let read = |picture: String| {
        let position = Position::parse(&picture.replace('…', "..."), rules.k(), Some(Player::X))?;
        check_size(&position, rules).map(|()| Board::of(&position))
    };
    fields.get("board", text)?.map(read).transpose().map_err(|error| fields.error("board", error))
}

fn check_size(position: &Position, rules: Rules) -> Result<()> {
    let size = |rules: Rules| format!("{}x{}", rules.rows(), rules.cols());
    let (own, wanted) = (size(position.rules()), size(rules));
    ensure!(own == wanted, "this board is {own}, but the study's board_size is {wanted}");
    Ok(())
}
