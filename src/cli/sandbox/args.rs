//! The arguments that the sandbox commands share.

use crate::common::{Common, number_in};
use crate::input::PeopleArgs;
use anyhow::{Result, bail};
use data::text::counted;
use data::{Origin, quoted};
use stats::Bootstrap;
use std::path::{Path, PathBuf};
use tasks::sandbox::agent::roster::EXPONENTS;
use tasks::sandbox::log::{Person, read_people};
use tasks::sandbox::puzzle::{Puzzle, list_names, read_puzzles};
use tasks::sandbox::strategy::DEFAULT_EXPONENT;

const BOARDS_HELP: &str = "The puzzles: board, rows, cols, k, x_cells, o_cells, and optionally x_moves_to_win, \
                           winning_moves, last_x and last_o";

#[derive(clap::Args)]
pub struct LogArgs {
    /// The log: participant, board, action (place, undo, reset), square, and optionally step, player and time_ms
    #[arg(value_name = "ACTIONS")]
    actions: PathBuf,
    #[arg(long, value_name = "FILE", help = BOARDS_HELP)]
    boards: PathBuf,
    #[command(flatten)]
    people: PeopleArgs,
}

impl LogArgs {
    /// There is at least one person.
    pub fn read(&self, common: &Common) -> Result<(Vec<Puzzle>, Vec<Person>)> {
        let puzzles = read_puzzles(&self.boards)?;
        let mut people = read_people(&self.actions, &puzzles)?;
        common.note(format_args!(
            "Read {} of {} from {}",
            counted(people.iter().flat_map(Person::placements).count(), "placement"),
            counted(people.len(), "participant"),
            Origin::file(&self.actions)
        ));
        let known: Vec<&str> = people.iter().map(|person| person.id.as_str()).collect();
        let chosen = self.people.choose(&known)?;
        people.retain(|person| chosen.contains(&person.id));
        Ok((puzzles, people))
    }
}

/// Warns of the people who fail a test, by name.
pub fn name_people(common: &Common, people: &[Person], problem: &str, fails: impl Fn(&Person) -> bool) {
    let ids: Vec<String> = people
        .iter()
        .filter(|person| fails(person))
        .map(|person| person.id.escape_debug().to_string())
        .collect();
    if !ids.is_empty() {
        common.warn(format_args!("{} {problem}: {}", counted(ids.len(), "participant"), ids.join(", ")));
    }
}

#[derive(clap::Args)]
pub struct BoardArgs {
    #[arg(long, value_name = "FILE", help = BOARDS_HELP)]
    boards: PathBuf,
    /// Use only these boards
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    only: Vec<String>,
}

impl BoardArgs {
    pub fn read(&self) -> Result<Vec<Puzzle>> {
        read_boards(&self.boards, &self.only)
    }
}

/// All of them, if `only` is empty.
pub fn read_boards(path: &Path, only: &[String]) -> Result<Vec<Puzzle>> {
    let mut puzzles = read_puzzles(path)?;
    if let Some(unknown) = only.iter().find(|&name| puzzles.iter().all(|puzzle| puzzle.name != *name)) {
        bail!("--only: there is no board {}; the file has {}", quoted(unknown), list_names(&puzzles));
    }
    puzzles.retain(|puzzle| only.is_empty() || only.contains(&puzzle.name));
    Ok(puzzles)
}

#[derive(clap::Args)]
pub struct ExponentArg {
    /// Power of the non-linear and interaction terms; the paper prints 1, but its results come from 2
    #[arg(long, value_name = "X", default_value_t = DEFAULT_EXPONENT, value_parser = number_in(EXPONENTS))]
    pub exponent: f64,
}

#[derive(clap::Args)]
pub struct BootstrapArg {
    /// Resamples of people for the 95% intervals
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u32).range(100..=100_000))]
    pub resamples: u32,
}

impl BootstrapArg {
    pub fn bootstrap(&self, common: &Common) -> Bootstrap {
        Bootstrap { resamples: self.resamples, seed: common.seed().named("bootstrap") }
    }
}
