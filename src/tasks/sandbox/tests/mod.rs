mod scores;
mod searches;

use super::log::Placement;
use game::{Player, Position, Rules, Square};
use stats::Seed;

fn position(picture: &str, k: usize) -> Position {
    Position::parse(picture, k, Some(Player::X)).unwrap()
}

fn square(position: &Position, name: &str) -> Square {
    position.rules().parse_square(name).unwrap()
}

/// Random placements until the board is full, whoever wins on the way.
fn random_placements(rules: Rules, seed: u64) -> Vec<Placement> {
    let (mut position, mut anchor, mut random) = (Position::empty(rules), None, Seed::new(seed).stream());
    let place = |step| {
        let square = position.empty_squares().any(&mut random);
        let placement = Placement { step, position, anchor, square, rt_ms: None };
        anchor = if position.mover() == Player::X { Some(square) } else { anchor };
        position = position.after(square);
        placement
    };
    (1..=rules.square_count()).map(place).collect()
}
