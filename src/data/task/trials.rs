//! Makes trials of the person's own answers.

use super::runs::{Run, Runs, Saved};
use super::{LAYOUT, Record};
use crate::cell::label;
use crate::error::{DataError, Fault, OnInvalid, Origin, quoted, refuse};
use crate::files::InputFile;
use crate::intake::{Draft, Intake, Reading};
use crate::options::{Need, ReadOptions};
use crate::text::{counted, listed};
use game::{Player, Position};
use stats::group_by;
use std::collections::HashMap;

const GAMES: &str = "games";
/// A choice is no free move and a rating is no move, so those are read only on request.
const FREE_MOVES: [&str; 3] = [GAMES, "puzzles", "positions"];

fn text(field: &Option<String>) -> &str {
    field.as_deref().unwrap_or_default()
}

fn is_named(record: &Record, name: &str) -> bool {
    [&record.block, &record.kind].into_iter().any(|own| text(own) == name)
}

/// What the record counts as, if it is left out.
fn left_out_as(record: &Record, options: &ReadOptions) -> Option<&'static str> {
    let is_wanted = match &options.task_blocks[..] {
        [] if options.needs_games || options.needs_order => text(&record.kind) == GAMES,
        [] => FREE_MOVES.contains(&text(&record.kind)),
        names => names.iter().any(|name| is_named(record, name)),
    };
    match &*record.event {
        _ if record.practice && !options.keep_practice => Some("practice trial"),
        "timeout" => Some("time-out"),
        _ if is_wanted => None,
        "choice" => Some("choice"),
        "rating" => Some("rating"),
        _ => Some("other move"),
    }
}

/// Says what was left out, for the line on what was recognised.
pub fn add_trials(
    runs: &Runs,
    files: &[InputFile],
    options: &ReadOptions,
    reading: &mut Reading,
    on_invalid: OnInvalid,
) -> Result<Option<String>, DataError> {
    check_names(runs, options)?;
    let (before, mut games, mut left_out) = (reading.rows, HashMap::new(), Vec::new());
    let mut moveless_losses = 0;
    for run in &runs.runs {
        let endings = endings(run, games.entry(label(&run.first().participant)).or_default());
        let mut kept = Vec::new();
        for saved in run.saved.values().filter(|own| own.record.is_answer() || own.record.event == "timeout")
        {
            match left_out_as(&saved.record, options) {
                Some(what) => left_out.push(what),
                None => kept.push(saved),
            }
        }
        moveless_losses += run.records().filter(|record| is_lost_without_a_move(record)).count();
        for together in kept.chunk_by(|a, b| a.file == b.file) {
            let file = &files[together[0].file];
            let mut intake = Intake::new(file, file.input.origin(), options, reading, on_invalid);
            for Saved { record, line, .. } in together {
                let draft = draft(record, &endings[&trial_of(record)], &mut intake);
                intake.add(*line, draft)?;
            }
        }
    }
    if options.needs_games && moveless_losses > 0 {
        let games = counted(moveless_losses, "game");
        reading.warnings.push(format!("left out {games} lost on time before the participant's first move"));
    }
    let counts = group_by(left_out, |&what| what).into_iter().map(|(what, all)| counted(all.len(), what));
    let counts = Vec::from_iter(counts);
    let note = (!counts.is_empty()).then(|| format!("left out {}", listed(&counts)));
    if let Some(note) = note.as_ref().filter(|_| reading.rows == before) {
        reading.warnings.push(format!("{note}; --task-blocks and --keep-practice choose what is read"));
    }
    Ok(note)
}

fn is_lost_without_a_move(record: &Record) -> bool {
    let is_game = text(&record.kind) == GAMES && !record.practice;
    is_game && record.event == "timeout" && !text(&record.board).contains(text(&record.to_move))
}

fn check_names(runs: &Runs, options: &ReadOptions) -> Result<(), DataError> {
    let answers = runs.runs.iter().flat_map(Run::records).filter(|record| record.is_answer());
    let is_unknown = |name: &&String| !answers.clone().any(|record| is_named(record, name));
    let Some(unknown) = options.task_blocks.iter().find(is_unknown) else { return Ok(()) };
    let names = answers.clone().flat_map(|record| [text(&record.kind), text(&record.block)]);
    let names = Vec::from_iter(group_by(names, |&name| name).into_iter().map(|(name, _)| quoted(name)));
    let cause = match &names[..] {
        [] => format!("the input has no trials in {LAYOUT}; leave it out"),
        names => format!("no block has the name or kind {}; there are {}", quoted(unknown), listed(names)),
    };
    Err(DataError::at(Origin::named("--task-blocks"), cause))
}

/// Of a game, a puzzle or a single position.
#[derive(Default)]
struct Ending<'a> {
    game: Option<u32>,
    result: Option<&'a str>,
}

fn trial_of(record: &Record) -> [Option<u32>; 2] {
    [record.block_number, record.trial]
}

/// `games` counts the person's games over all their runs. Practice takes no number from those that count.
fn endings<'a>(run: &'a Run, games: &mut [u32; 2]) -> HashMap<[Option<u32>; 2], Ending<'a>> {
    let mut endings = HashMap::new();
    for record in run.records().filter(|own| own.is_answer() || own.event == "result") {
        let ending = endings.entry(trial_of(record)).or_insert_with(|| match text(&record.kind) {
            GAMES => {
                let count = &mut games[usize::from(record.practice)];
                *count += 1;
                Ending { game: Some(*count), result: Some("unfinished") }
            }
            _ => Ending::default(),
        });
        ending.result = record.result.as_deref().or(ending.result);
    }
    endings
}

fn draft(record: &Record, ending: &Ending, intake: &mut Intake) -> Result<Draft<'static>, Fault> {
    let k = record.k.ok_or("the record has no `k`")?;
    if let Some(stated) = intake.options.k.filter(|&stated| stated != k) {
        refuse!("k is {k} here, but --k says {stated}");
    }
    if record.event == "rating" && intake.options.need == Need::Moves {
        refuse!(
            "this is a rating, and the command needs moves; `planfit simulate` and `convert` take ratings"
        );
    }
    let position = Position::parse(text(&record.board), k, Player::named(text(&record.to_move)))?;
    let by_counts = Position::parse(text(&record.board), k, None);
    let played = record.r#move.as_ref().map(|name| position.rules().parse_square(name)).transpose()?;
    let number = |number: Option<u32>| number.map(|number| number.to_string());
    let [option_1, option_2] = record.options.clone().map_or([None, None], |both| both.map(Some));
    let cells = [
        ("session", record.session.clone()),
        ("condition", record.condition.clone()),
        ("task_block", record.block.clone()),
        ("block_number", number(record.block_number)),
        ("practice", intake.options.keep_practice.then(|| record.practice.to_string())),
        ("game", number(ending.game)),
        ("opponent", record.opponent.clone()),
        ("level", number(record.level)),
        ("position", record.position.clone()),
        ("result", ending.result.map(String::from)),
        ("limit_s", record.limit_ms.map(|limit| (f64::from(limit) / 1000.0).to_string())),
        ("to_move", record.to_move.clone().filter(|_| by_counts != Ok(position))),
        ("last_x", record.last_x.clone()),
        ("last_o", record.last_o.clone()),
        ("option_1", option_1),
        ("option_2", option_2),
        ("choice", record.choice.clone()),
        ("rating", number(record.rating.map(u32::from))),
        ("away_ms", record.away_ms.map(|away| away.to_string())),
        ("run", Some(record.run.clone())),
    ];
    let labels = cells.map(|(name, cell)| (intake.column(name), label(text(&cell)).into())).into();
    // The person may have thought on while the page was closed.
    let time = record.rt_ms.filter(|_| record.reloads == Some(0)).map(|time| time as f64);
    Ok(Draft {
        position,
        played,
        time,
        fold: None,
        participant: Some(label(&record.participant).into()),
        labels,
    })
}
