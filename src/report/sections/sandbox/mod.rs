//! The folders of `planfit sandbox`.

pub mod behaviour;
mod boards;
pub mod search;
pub mod strategies;

use super::copy_table;
use crate::methods::{self, say};
use crate::source::{Run, numbers};
use anyhow::Result;
use draw::numbers::{counted, listed};
use draw::page::Page;

const PAPER: &str = "Amir et al. (2022)";

/// Such as "18,869 placements of 685 participants".
fn sample(run: &Run, count_column: &str) -> Result<String> {
    let people = run.table("participants.csv")?;
    let placements: f64 = numbers(&people.rows(), count_column)?.iter().sum();
    let count = people.groups("participant")?.len();
    Ok(format!("{} of {}", counted(placements as usize, "placement"), counted(count, "participant")))
}

fn say_bootstrap(page: &mut Page, run: &Run) {
    say(
        page,
        format!(
            "Intervals (95%) come from {} bootstrap resamples.",
            methods::shown(&run.settings()["resamples"])
        ),
    );
}

pub fn of_simulation(page: &mut Page, run: &Run) -> Result<()> {
    page.subtitle = sample(run, "n_placements")?.replace("participant", "simulated player");
    let players = run.table("participants.csv")?;
    let kinds = |column: &str| -> Result<Vec<String>> {
        let names = players.groups(column)?.into_iter().map(|(name, _)| name);
        Ok(names.filter(|name| !name.is_empty()).map(|name| format!("“{name}”")).collect())
    };
    say(page, format!("Following {PAPER}, we simulated {}.", page.subtitle.replace("simulated ", "")));
    let strategies = kinds("strategy")?;
    if !strategies.is_empty() {
        say(page, format!("They valued squares by {}.", listed(&strategies)));
    }
    let mut values = Vec::new();
    for column in ["lapse", "shutter_size", "opponent_weight", "forced_reply", "exponent"] {
        values.push(match &players.groups(column)?[..] {
            [("", _)] if column == "shutter_size" => "no shutter".into(),
            [("", _)] => continue,
            [(value, _)] => format!("{column} {value}"),
            _ => format!("their own {column}"),
        });
    }
    say(page, format!("They had {}.", listed(&values)));
    let searches = kinds("search")?;
    if !searches.is_empty() {
        say(page, format!("They chose their moves by an internal search, {}.", listed(&searches)));
    }
    if let Some(entropy) = run.optional("summary.csv")? {
        page.section("Entropy");
        page.text(
            "Of the placements at a truncated board’s start, in nats. A blank board is the mean of \
                   the others.",
        );
        copy_table(page, &entropy, 2)?;
    }
    boards::heat_maps(page, run)
}

pub fn of_puzzles(page: &mut Page, run: &Run) -> Result<()> {
    page.subtitle = counted(run.table("boards.csv")?.rows().len(), "puzzle");
    say(
        page,
        format!(
            "We generated {} with a forced win for the player to move, proved by exhaustive search.",
            page.subtitle
        ),
    );
    boards::puzzles(page, run)
}
