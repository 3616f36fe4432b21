//! Who took part, and what they have earned.

use data::task::{Record, Run, Runs};
use data::{Cell, Rows};
use stats::group_by;

fn cents(run: &Run) -> u64 {
    run.records().filter_map(|record| record.bonus_cents).map(u64::from).sum()
}

fn columns(run: &Run) -> [(&'static str, Cell); 19] {
    let first = run.first();
    let count = |test: &dyn Fn(&Record) -> bool| Cell::from(run.records().filter(|own| test(own)).count());
    let results = |result: &str| count(&|own| !own.practice && own.result.as_deref() == Some(result));
    let recruited = |name: &str| first.recruitment.get(name).cloned().into();
    let away = run.records().filter(|own| own.event == "away").filter_map(|own| own.away_ms);
    [
        ("participant", data::label(&first.participant).into()),
        ("session", first.session.clone().into()),
        ("condition", first.condition.clone().into()),
        ("finished", run.is_finished().into()),
        ("minutes", ((run.last().at_ms as f64 / 6000.0).round() / 10.0).into()),
        ("trials", count(&|own| !own.practice && own.is_answer())),
        ("wins", results("win")),
        ("draws", results("draw")),
        ("losses", results("loss")),
        ("puzzles_solved", results("solved")),
        ("timeouts", count(&|own| !own.practice && own.event == "timeout")),
        ("quiz_errors", count(&|own| own.correct == Some(false))),
        ("reloads", count(&|own| own.event == "reload")),
        ("away_s", (away.map(|ms| ms as f64).sum::<f64>() / 1000.0).round().into()),
        ("bonus", (cents(run) as f64 / 100.0).into()),
        ("date", first.date.clone().into()),
        ("run", first.run.clone().into()),
        ("prolific_study", recruited("STUDY_ID")),
        ("prolific_session", recruited("SESSION_ID")),
    ]
}

/// A row for each run.
pub fn people(runs: &Runs) -> Rows {
    let header = runs.runs.iter().take(1).flat_map(columns).map(|(name, _)| name.into()).collect();
    Rows { header, rows: runs.runs.iter().map(|run| columns(run).map(|(_, cell)| cell).into()).collect() }
}

/// Sessions add up. Starting one again earns only the better of its bonuses.
pub fn bonuses(runs: &Runs) -> Rows {
    let people = group_by(&runs.runs, |run| &run.first().participant).into_iter().map(|(id, runs)| {
        let sessions = group_by(runs, |run| &run.first().session).into_iter();
        (id, sessions.filter_map(|(_, runs)| runs.into_iter().map(cents).max()).sum::<u64>())
    });
    let row = |(id, cents): (&String, u64)| [id.clone(), format!("{}.{:02}", cents / 100, cents % 100)];
    Rows::of_texts(["participant", "bonus"], people.filter(|&(_, cents)| cents > 0).map(row))
}
