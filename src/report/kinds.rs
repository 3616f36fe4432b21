//! Which page each kind of result gets.

use crate::{methods, sections};
use anyhow::{Result, bail, ensure};
use data::{Input, Tables, Tabular};
use draw::page::Page;
use run::{Finished, Manifest};
use std::path::Path;
use tasks::{gaze, memory, sandbox, tiling, turing};

const RESUME: &str = "repeat its command to resume it, or use `planfit merge` after shards";

pub trait Report {
    fn page(&self) -> Result<Page>;

    /// Each with the name of its file, less `.csv`.
    fn tables(&self) -> Vec<(&'static str, &dyn Tabular)>;
}

/// A command, whether a folder has the first of its tables, and how it is loaded.
type Kind = (&'static str, fn(&str, &Input) -> bool, fn(&Input) -> Result<Box<dyn Report>>);

/// Each line is a command, the type of its result, the page's title, and what fills the page.
macro_rules! reports {
    ($($command:literal, $result:ty, $title:literal, $fill:path;)*) => {
        $(impl Report for Finished<$result> {
            fn page(&self) -> Result<Page> {
                compose($title, &self.record.manifest, &|page| $fill(page, self))
            }

            fn tables(&self) -> Vec<(&'static str, &dyn Tabular)> {
                self.list()
            }
        })*

        const KINDS: &[Kind] =
            &[$(($command, <$result>::is_in, |folder| Ok(Box::new(Finished::<$result>::load(folder)?)))),*];
    };
}

reports! {
    // Fits
    "fit", api::fit::Fits, "Model fits", sections::fits::of_fit;
    "metrics", api::metrics::Derived, "Metrics", sections::fits::of_metrics;
    "crossval", api::crossval::CrossValidation, "Cross-validation", sections::comparison::of_crossval;
    "loglik", api::scores::Likelihoods, "Likelihoods", sections::comparison::of_loglik;
    "ceiling", api::ceiling::Ceiling, "Ceiling", sections::ceiling::fill;
    "emulate", api::emulate::Emulation, "Emulator", sections::emulation::fill;
    "recover", api::recover::Recovery, "Recovery", sections::recovery::fill;
    "design", api::design::Design, "Designed positions", sections::design::fill;

    // Predictions and games
    "simulate", api::simulate::Predictions, "Predictions", sections::predictions::fill;
    "stats", api::statistics::MoveStatistics, "Summary statistics", sections::statistics::fill;
    "selfplay", api::selfplay::Games, "Simulated games", sections::games::fill;
    "ladder", api::ladder::Ladder, "Computer opponents", sections::ladder::fill;
    "solve", api::solve::Solved, "Exact values", sections::solved::of_positions;
    "solve", api::solve::GameSize, "Size of the game", sections::solved::of_count;

    // Ratings, trends and effects
    "effects", api::effects::Effects, "Effects", sections::effects::fill;
    "power", api::power::Power, "Power", sections::power::fill;
    "elo", api::elo::Ratings, "Playing strength", sections::ratings::fill;
    "trend", api::trend::Trends, "Trends", sections::trend::of_trends;
    "trend", api::trend::Explanation, "Regression on the metrics", sections::trend::of_regression;
    "reliability", api::reliability::Reliability, "Reliability", sections::reliability::fill;
    "reliability", api::reliability::Individuals, "Reliability", sections::individuals::of_one_fit;

    // Other experiments on four in a row
    "turing clips", turing::clips::Clips, "Clips for a Turing test", turing::figures::of_clips;
    "turing score", turing::score::Scores, "Turing test", turing::figures::of_scores;
    "gaze", gaze::align::Gaze, "Gaze on the board", gaze::figures::fill;
    "memory stimuli", memory::stimuli::Stimuli, "Positions to remember", memory::figures::of_stimuli;
    "memory score", memory::score::Scores, "Memory for positions", memory::figures::of_scores;

    // Sandbox
    "sandbox fit", sandbox::api::fit::Fits, "Sandbox strategies", sandbox::figures::strategies::fill;
    "sandbox stats", sandbox::api::behaviour::Behaviour, "Sandbox behaviour", sandbox::figures::behaviour::fill;
    "sandbox search", sandbox::api::search::Searches, "Sandbox search", sandbox::figures::search::fill;
    "sandbox simulate", sandbox::api::simulate::Simulation, "Simulated sandbox players",
        sandbox::figures::simulation::fill;
    "sandbox generate", sandbox::api::generate::Generated, "Generated puzzles", sandbox::figures::boards::fill;
    "sandbox train", sandbox::api::train::Training, "Training by self-play",
        sandbox::figures::network::of_training;
    "sandbox match", sandbox::api::contest::Matches, "The network against tree search",
        sandbox::figures::network::of_matches;

    // Tiling
    "tiling generate", tiling::count::Generated, "Generated tiling puzzles", tiling::figures::of_generation;
    "tiling count", tiling::count::Counted, "Counted tiling puzzles", tiling::figures::of_count;
    "tiling train", tiling::train::Trained, "Training on tiling puzzles", tiling::figures::of_training;
    "tiling simulate", tiling::performance::Simulated, "Tiling agents", tiling::figures::of_simulation;
    "tiling compare", tiling::performance::Compared, "People and tiling agents", tiling::figures::of_comparison;
    "tiling fit", tiling::fit::Lapses, "Lapses of tiling agents", tiling::figures::of_fit;
}

fn compose(title: &str, manifest: &Manifest, fill: &dyn Fn(&mut Page) -> Result<()>) -> Result<Page> {
    let mut page = Page::default();
    page.title = title.into();
    if !manifest.finished {
        page.warn(
            "The run is not finished.",
            &format!("Its tables may be partial or out of date; {RESUME}."),
            "",
        );
    }
    manifest.warnings.iter().for_each(|warning| page.warn("In the input:", &format!("{warning}."), ""));
    fill(&mut page)?;
    methods::section(&mut page, manifest);
    Ok(page)
}

/// Loads a run's folder into the type of its result.
pub fn of_folder(folder: &Path) -> Result<Box<dyn Report>> {
    let Manifest { command, finished, .. } = Manifest::read(folder)?;
    let mut kinds = KINDS.iter().filter(|(known, ..)| *known == command);
    let saved = kinds.clone().find(|(_, is_in, _)| is_in("", &folder.into()));
    ensure!(finished || saved.is_some(), "{} has no results yet; {RESUME}", folder.display());
    match saved.or(kinds.next()) {
        Some((.., load)) => load(&folder.into()),
        None => {
            bail!("{} was made by {command:?}, which this planfit lacks; upgrade planfit", folder.display())
        }
    }
}
