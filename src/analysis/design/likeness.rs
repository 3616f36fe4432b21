//! Whether a participant would take two positions for the same.

use game::{Player, Position, Rules, SquareSet, Symmetry};

/// A barer opening leads to a large share of all positions.
const LEAST_OPENING: usize = 4;

fn pieces(position: &Position) -> [SquareSet; 2] {
    [Player::X, Player::O].map(|player| position.pieces(player))
}

/// The most pieces that lie on their like, when one board slides over the other.
fn most_shared(rules: Rules, first: [SquareSet; 2], second: [SquareSet; 2]) -> usize {
    // By shift. A board has at most 128 squares, so there are fewer than 4 times as many shifts.
    let mut counts = [0u8; 512];
    let place = |square| {
        let (row, col) = rules.coordinates(square);
        row * 2 * rules.cols() + col
    };
    let last = (2 * rules.rows() - 1) * rules.cols() - 1;
    for (own, others) in first.into_iter().zip(second) {
        for from in others.iter().map(place) {
            own.iter().for_each(|to| counts[last + place(to) - from] += 1);
        }
    }
    counts.into_iter().max().map_or(0, usize::from)
}

/// In some mirror image and either colours, one leads to the other, as in a game; or two thirds of the fuller
/// one's pieces, or all but one, are in both, if need be shifted.
fn are_alike(first: &Position, second: &Position) -> bool {
    let (rules, second) = (first.rules(), pieces(second));
    let [one, other] = [pieces(first), second].map(|[x, o]| (x | o).len());
    let (fewer, more) = (one.min(other), one.max(other));
    let enough = (2 * more).div_ceil(3).min(more.saturating_sub(1));
    let images = Symmetry::all(rules).map(|turn| pieces(first).map(|own| turn.squares(own)));
    images.flat_map(|[x, o]| [[x, o], [o, x]]).any(|[x, o]| {
        fewer >= LEAST_OPENING && (x & second[0] | o & second[1]).len() == fewer
            || fewer >= enough && most_shared(rules, [x, o], second) >= enough
    })
}

/// A filter that passes a position unless it is like one that it has passed.
pub fn unlike_earlier() -> impl FnMut(&Position) -> bool {
    let mut passed = Vec::new();
    move |position| {
        let is_new = !passed.iter().any(|earlier| are_alike(position, earlier));
        passed.extend(is_new.then_some(*position));
        is_new
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mirror_images_sequels_and_near_copies_are_alike() {
        let parse = |board| Position::parse(board, 4, None).unwrap();
        let first = parse("........./..xo...../..ox...../.........");
        for (board, expected, what) in [
            ("........./.....ox../.....xo../.........", true, "a mirror image"),
            ("........./........./.......xo/.......ox", true, "shifted"),
            ("x.x.x..../..xo...../..ox...../o.o.o....", true, "later in the game"),
            ("x.x.x..../..ox...../..xo...../o.o.o....", true, "that with other colours"),
            ("........./..xo...../..o....../........x", true, "one piece moved"),
            ("o......../..xo...../........./........x", false, "two pieces moved"),
            ("........x/o.......o/x......../.........", false, "split by the edge"),
            ("........./..x....../........./.........", false, "a bare opening"),
        ] {
            let other = parse(board);
            assert_eq!([are_alike(&first, &other), are_alike(&other, &first)], [expected; 2], "{what}");
        }
        let openings = ["x......../........./....o..../.........", "........./..xo...../........./........."];
        assert!(are_alike(&parse(openings[0]), &parse(openings[1])));
    }
}
