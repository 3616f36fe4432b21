//! Shows what a model sees and plays in one position.

use crate::player::ModelPlayer;
use analysis::explanation::{Explanation, Shown};
use anyhow::{Context, Result, ensure};
use game::{Player, Position};
use infer::parameters::Parameters;
use stats::Seed;

pub struct Options {
    pub k: usize,
    pub to_move: Option<Player>,
    /// The opponent's last move, and then the mover's own, as far as they are given.
    pub last_moves: Vec<String>,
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
    let position = with_last_moves(position, &options.last_moves).context("cannot use --last")?;
    let player = ModelPlayer::pick(parameters, &options.conditions, position.rules())?;
    let Options { samples, shown, seed, .. } = *options;
    let explanation = Explanation::new(position, &player.planner, samples, shown, seed);
    Ok((format!("{} to move; {}", position.mover(), player.name), explanation))
}

/// `names` are as in [`Options::last_moves`]. A blank one is not known.
pub fn with_last_moves(position: Position, names: &[String]) -> Result<Position> {
    ensure!(names.len() <= 2, "give the opponent's last move, and at most the mover's own before it");
    let mut squares = [None; 2];
    for ((square, name), player) in
        squares.iter_mut().rev().zip(names).zip([position.mover().opponent(), position.mover()])
    {
        if name.trim().is_empty() {
            continue;
        }
        let parsed = position.rules().parse_square(name.trim())?;
        ensure!(
            position.pieces(player).contains(parsed),
            "{name} holds no piece of {player}; the opponent's move comes first"
        );
        *square = Some(parsed);
    }
    Ok(position.with_last_moves(squares))
}
