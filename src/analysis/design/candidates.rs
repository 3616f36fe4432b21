//! The positions among which a design chooses.

use crate::selfplay::{Start, play};
use game::{Canonical, Player, Position, Rules, SquareSet, Symmetry};
use model::Planner;
use rand::seq::SliceRandom;
use rayon::prelude::*;
use stats::Seed;
use std::collections::HashSet;

/// Every position of so many games. The players take turns, and never lapse: an absurd move makes an odd board.
pub fn of_games(planners: &[Planner], rules: Rules, games: usize, seed: Seed) -> Vec<Start> {
    let game = |game: usize| {
        let [first, second] = [0, 1]
            .map(|side| Planner { lapse_rate: 0.0, ..planners[(2 * game + side) % planners.len()].clone() });
        let moves = play([&first, &second], Position::empty(rules), usize::MAX, seed.nth(game as u64));
        let before =
            |position: &mut Position, square| Some(std::mem::replace(position, position.after(square)));
        moves.into_iter().scan(Position::empty(rules), before).map(|position| Start { position, row: None })
    };
    (0..games).into_par_iter().flat_map_iter(game).collect()
}

/// Those that leave a choice, in random order.
pub fn shuffled(mut positions: Vec<Start>, seed: Seed) -> Vec<Start> {
    positions.retain(|start| start.position.empty_squares().len() > 1);
    positions.shuffle(&mut seed.stream());
    positions
}

/// Each once, whatever its mirror image and colours.
pub fn distinct(positions: &[Start]) -> impl Iterator<Item = Start> {
    let mut seen = HashSet::new();
    positions.iter().copied().filter(move |start| seen.insert(Canonical::of(&start.position).image))
}

fn pieces(position: &Position) -> [SquareSet; 2] {
    [Player::X, Player::O].map(|player| position.pieces(player))
}

/// One leads to the other, as in a game, or three quarters of the fuller one's pieces are in both.
fn are_alike(first: [SquareSet; 2], second: [SquareSet; 2]) -> bool {
    /// A barer opening leads to a large share of all positions.
    const LEAST_OPENING: usize = 4;
    let shared = (first[0] & second[0] | first[1] & second[1]).len();
    let [one, other] = [first, second].map(|[x, o]| (x | o).len());
    shared == one.min(other) && shared >= LEAST_OPENING || 4 * shared >= 3 * one.max(other)
}

/// A filter that passes a position unless a mirror image of it, in either colours, is like one that it passed.
pub fn unlike_earlier() -> impl FnMut(&Position) -> bool {
    let mut passed = Vec::new();
    move |position| {
        let images =
            Symmetry::all(position.rules()).map(|turn| pieces(position).map(|own| turn.squares(own)));
        let mut images = images.flat_map(|[x, o]| [[x, o], [o, x]]);
        let is_new = !images.any(|image| passed.iter().any(|&earlier| are_alike(image, earlier)));
        passed.extend(is_new.then(|| pieces(position)));
        is_new
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mirror_images_sequels_and_near_copies_are_refused() {
        let mut is_new = unlike_earlier();
        for (board, expected, what) in [
            ("........./..xo...../..ox...../.........", true, "the first"),
            ("........./.....ox../.....xo../.........", false, "a mirror image"),
            ("x.x.x..../..xo...../..ox...../o.o.o....", false, "later in the game"),
            ("x.x.x..../..ox...../..xo...../o.o.o....", false, "that with other colours"),
            ("........./..xo...../..o....../........x", false, "one piece moved"),
            ("o......../..xo...../........./........x", true, "two pieces moved"),
            ("........./..x....../........./.........", true, "a bare opening"),
        ] {
            assert_eq!(is_new(&Position::parse(board, 4, None).unwrap()), expected, "{what}");
        }
    }
}
