//! Shows what a model sees and plays in one position.

use crate::player::ModelPlayer;
use analysis::explanation::{Explanation, Shown};
use anyhow::{Context, Result};
use game::{Player, Position};
use infer::parameters::Parameters;
use stats::Seed;

pub struct Options {
    pub k: usize,
    pub to_move: Option<Player>,
    /// They pick the row of the parameters: see [`ModelPlayer::pick`].
    pub conditions: Vec<(String, String)>,
    pub samples: u32,
    pub shown: Shown,
    pub seed: Seed,
}

/// Gives a title, and the explanation.
pub fn explain(board: &str, parameters: &Parameters, options: &Options) -> Result<(String, Explanation)> {
    let position = Position::parse(board, options.k, options.to_move)
        .and_then(|position| position.check_in_play().map(|()| position))
        .context("cannot use that BOARD (for a puzzle, --to-move says who moves)")?;
    let player = ModelPlayer::pick(parameters, &options.conditions, position.rules())?;
    let Options { samples, shown, seed, .. } = *options;
    let explanation = Explanation::new(position, &player.planner, samples, shown, seed);
    Ok((format!("{} to move; {}", position.mover(), player.name), explanation))
}
