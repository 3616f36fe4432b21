//! The nine summary statistics of van Opheusden et al. (2021, section S6).

use data::DataError;
use data::frame::{Columns, Saved, Sink};
use game::{Position, Square, SquareSet};

pub const STATISTICS: [&str; 9] = [
    "distance_to_center",
    "distance_to_own",
    "distance_to_opponent",
    "distance_to_own_centroid",
    "distance_to_opponent_centroid",
    "own_neighbors",
    "opponent_neighbors",
    "threat_made",
    "threat_parried",
];

/// In the order of [`STATISTICS`]. A distance to the pieces of a player who has none is NaN.
#[derive(Clone, Copy, Debug, Default)]
pub struct Statistics(pub [f64; STATISTICS.len()]);

impl Statistics {
    pub fn of_move(position: &Position, square: Square) -> Self {
        of_moves_in(position)(square)
    }

    /// The mean over a distribution on the empty squares.
    pub fn expected(position: &Position, probability: impl Fn(Square) -> f64) -> Self {
        let of_move = of_moves_in(position);
        let mut sums = [0.0; STATISTICS.len()];
        for square in position.empty_squares().iter() {
            let weight = probability(square);
            sums.iter_mut().zip(of_move(square).0).for_each(|(sum, value)| *sum += weight * value);
        }
        Self(sums)
    }

    pub fn random(position: &Position) -> Self {
        let each = 1.0 / position.empty_squares().len() as f64;
        Self::expected(position, |_| each)
    }
}

impl Columns for Statistics {
    fn put(&self, _: &str, out: Sink) {
        self.0.iter().zip(STATISTICS).for_each(|(value, name)| value.put(name, out));
    }

    fn take(_: &str, saved: &Saved) -> Result<Self, DataError> {
        let values = STATISTICS.iter().map(|name| saved.get(name)).collect::<Result<Vec<f64>, _>>()?;
        Ok(Self(std::array::from_fn(|at| values[at])))
    }

    fn round(&mut self) {
        self.0.iter_mut().for_each(Columns::round);
    }
}

/// A row and a column.
type Point = (f64, f64);

fn distance(from: Point, to: Point) -> f64 {
    ((from.0 - to.0).powi(2) + (from.1 - to.1).powi(2)).sqrt()
}

fn centroid(points: &[Point]) -> Point {
    let mean = |part: fn(&Point) -> f64| points.iter().map(part).sum::<f64>() / points.len() as f64;
    (mean(|point| point.0), mean(|point| point.1))
}

/// Works out once what all moves in the position share.
fn of_moves_in(position: &Position) -> impl Fn(Square) -> Statistics {
    let rules = position.rules();
    let point = move |square| {
        let (row, col) = rules.coordinates(square);
        (row as f64, col as f64)
    };
    let [own, other] = [position.mover(), position.mover().opponent()].map(|player| position.pieces(player));
    let gaps_in_open_lines = |held: SquareSet, gaps: usize| {
        let lacking = rules.lines().iter().map(|line| line.squares - held);
        let open = lacking.filter(|&lack| lack.len() == gaps && position.empty_squares().contains_all(lack));
        open.fold(SquareSet::EMPTY, |all, lack| all | lack)
    };
    // A winning move leaves no next move to threaten.
    let threatening = gaps_in_open_lines(own, 2) - gaps_in_open_lines(own, 1);
    let parrying = gaps_in_open_lines(other, 1);
    let [own, other] = [own, other].map(|pieces| Vec::from_iter(pieces.iter().map(point)));
    let center = ((rules.rows() - 1) as f64 / 2.0, (rules.cols() - 1) as f64 / 2.0);
    move |square| {
        let from_here = |to: &Point| distance(point(square), *to);
        let nearest = |pieces: &[Point]| pieces.iter().map(from_here).fold(f64::NAN, f64::min);
        let neighbors = |pieces: &[Point]| pieces.iter().filter(|piece| from_here(piece) < 1.5).count();
        Statistics([
            from_here(&center),
            nearest(&own),
            nearest(&other),
            from_here(&centroid(&own)),
            from_here(&centroid(&other)),
            neighbors(&own) as f64,
            neighbors(&other) as f64,
            threatening.contains(square).into(),
            parrying.contains(square).into(),
        ])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(board: &str, square: &str) -> [f64; 9] {
        let position = Position::parse(board, 4, None).unwrap();
        Statistics::of_move(&position, position.rules().parse_square(square).unwrap()).0
    }

    #[test]
    fn a_worked_example() {
        let root = f64::sqrt;
        let values = of("........./....xx.../ooo....../........x", "d2");
        let expected = [root(1.25), root(2.0), 1.0, root(65.0) / 3.0, 2.0, 1.0, 1.0, 0.0, 1.0];
        let is_close = values.iter().zip(expected).all(|(value, wanted)| (value - wanted).abs() < 1e-12);
        assert!(is_close, "{values:?}");
    }

    #[test]
    fn a_threat_needs_an_open_line_and_a_game_that_goes_on() {
        let threat = |board, square| of(board, square)[7];
        assert_eq!(threat("........./xx......./........./o.......o", "d3"), 1.0);
        assert_eq!(threat("........./xx......./........./o.......o", "e3"), 0.0);
        assert_eq!(threat("........./xx.o...../........./........o", "c3"), 0.0);
        assert_eq!(threat("........./xxx....../........./o...o...o", "d3"), 0.0);
    }

    #[test]
    fn there_is_no_distance_to_a_player_without_pieces() {
        let undefined = of("........./....x..../........./.........", "a1").map(f64::is_nan);
        assert_eq!(undefined, [false, true, false, true, false, false, false, false, false]);
    }
}
