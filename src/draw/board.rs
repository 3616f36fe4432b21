//! A position, with a heat map on its squares.

use super::palette::{GREY, INK, RULE, VERMILION, WHITE, heat};
use super::svg::{Anchor, Font, Paint, Point, Svg};
use game::{Player, Position, Square};

/// Room for the row numbers and the column letters.
const MARGIN: f64 = 16.0;
/// A smaller share would round to 0%.
const LEAST_SHADED: f64 = 0.005;
const LEAST_LABELLED: f64 = 0.025;

/// x has the black pieces and o the white ones.
pub struct Board<'a> {
    pub position: Position,
    /// Shares from 0 to 1, such as move probabilities. They are shaded, and printed as percentages.
    pub heat: &'a [(Square, f64)],
    /// These get a frame, as for the move that was played.
    pub marked: &'a [Square],
    /// Of a square, in pixels. Percentages need 20 or more.
    pub side: f64,
}

impl Board<'_> {
    /// Where [`Self::draw`] puts a square, for drawing more on it.
    pub fn centre(&self, square: Square) -> Point {
        let (row, col) = self.position.rules().coordinates(square);
        [MARGIN + (col as f64 + 0.5) * self.side, 1.0 + (row as f64 + 0.5) * self.side]
    }

    /// [`Svg::place`] puts the result into a larger picture.
    pub fn draw(&self) -> Svg {
        let (rules, side) = (self.position.rules(), self.side);
        let x = |col: f64| MARGIN + col * side;
        let y = |row: f64| 1.0 + row * side;
        let (rows, cols) = (rules.rows() as f64, rules.cols() as f64);
        let mut svg = Svg::new(x(cols) + 1.0, y(rows) + MARGIN);

        for &(square, share) in self.heat.iter().filter(|(_, share)| *share >= LEAST_SHADED) {
            let (centre, (shade, ink)) = (self.centre(square), heat(share));
            svg.rect(centre.map(|middle| middle - side / 2.0), [side; 2], Paint::fill(shade));
            if share >= LEAST_LABELLED {
                let font = Font::new((0.4 * side).round(), Anchor::Middle).colored(ink);
                svg.text(centre, &format!("{:.0}", 100.0 * share), font);
            }
        }
        let across = (0..=rules.rows()).map(|row| [[x(0.0), y(row as f64)], [x(cols), y(row as f64)]]);
        let down = (0..=rules.cols()).map(|col| [[x(col as f64), y(0.0)], [x(col as f64), y(rows)]]);
        svg.lines(across.chain(down), Paint::stroke(RULE, 1.0));
        for (player, color) in [(Player::X, INK), (Player::O, WHITE)] {
            let centres = self.position.pieces(player).iter().map(|square| self.centre(square));
            svg.circles(centres, 0.35 * side, Paint::fill(color).outlined(INK, 1.2));
        }
        for &square in self.marked {
            let corner = self.centre(square).map(|middle| middle - side / 2.0 + 1.0);
            svg.rect(corner, [side - 2.0; 2], Paint::stroke(VERMILION, 2.6));
        }

        let font = Font::new(11.0, Anchor::Middle).colored(GREY);
        for (col, letter) in ('a'..='z').take(rules.cols()).enumerate() {
            svg.text([x(col as f64 + 0.5), y(rows) + 8.0], &letter.to_string(), font);
        }
        for row in 0..rules.rows() {
            svg.text([7.0, y(row as f64 + 0.5)], &(rules.rows() - row).to_string(), font);
        }
        svg
    }
}
