//! Ways to choose a placement.

use super::values::Lookahead;
use crate::tiling::board::{Placement, Puzzle, State, contact};
use rand::{RngExt, seq::IndexedRandom};
use stats::{Seed, Stream};
use std::collections::HashMap;

/// The share of random placements with which the paper's network learns and plays.
pub const EXPLORATION: f64 = 0.1;

#[derive(Clone, Copy)]
pub enum Agent<'a> {
    /// Any piece that fits, anywhere. This is also every agent's lapse.
    Random,
    /// The largest piece that fits, anywhere.
    SquareCounting,
    /// The largest piece that fits, where it touches most.
    Perimeter,
    Learned(Lookahead<'a>),
}

/// The keys' highest, and all that equal it.
fn best<T: Copy, Key: PartialOrd>(items: &[T], key: impl Fn(T) -> Key) -> Vec<T> {
    let highest = items.iter().map(|&item| key(item)).reduce(|a, b| if b > a { b } else { a });
    items.iter().copied().filter(|&item| Some(key(item)) >= highest).collect()
}

/// Where an agent may put each piece that it may take. It picks a piece and then a place, both at random.
pub struct Shortlist(Vec<Vec<Placement>>);

impl Shortlist {
    pub fn probability(&self, placement: Placement) -> f64 {
        let places = self.0.iter().find(|places| places.contains(&placement));
        places.map_or(0.0, |places| ((self.0.len() * places.len()) as f64).recip())
    }

    fn draw(&self, random: &mut Stream) -> Option<Placement> {
        self.0.choose(random)?.choose(random).copied()
    }
}

impl Agent<'_> {
    pub fn shortlist(self, puzzle: &Puzzle, state: State) -> Shortlist {
        let mut placements = puzzle.placements(state);
        match self {
            Self::Random => {}
            Self::SquareCounting | Self::Perimeter => placements = best(&placements, |own| own.squares.len()),
            Self::Learned(lookahead) => {
                let favourites = best(&lookahead.weigh(puzzle, state), |(_, value)| value);
                placements.retain(|own| favourites.iter().any(|(best, _)| best.squares == own.squares));
            }
        }
        let narrow = |places: &[Placement]| match self {
            Self::Perimeter => best(places, |place| contact(place.squares, puzzle.free_squares(state))),
            _ => places.to_vec(),
        };
        Shortlist(placements.chunk_by(|a, b| a.piece == b.piece).map(narrow).collect())
    }

    /// Each goes on until no piece fits.
    pub fn attempts(self, puzzle: &Puzzle, lapse: f64, count: usize, seed: Seed) -> Vec<Vec<Placement>> {
        let random = &mut seed.stream();
        let mut known = HashMap::new();
        let mut choose = |state| {
            if random.random_bool(lapse) {
                return Self::Random.shortlist(puzzle, state).draw(random);
            }
            known.entry(state).or_insert_with(|| self.shortlist(puzzle, state)).draw(random)
        };
        let attempt = |_| {
            let mut placements = Vec::new();
            while let Some(placement) = choose(State::of(&placements)) {
                placements.push(placement);
            }
            placements
        };
        (0..count).map(attempt).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tiling::board::{DEFAULT_STOP_PROB, Generator, Kind};
    use crate::tiling::values::{DESIGN, GRID};

    #[test]
    fn the_heuristics_share_their_probability_as_the_paper_says() {
        let puzzle = Puzzle::drawn("....###/....###", "xx/xx x/x x/x/x/x/x");
        let places = puzzle.placements(State::default());
        let probabilities = |agent: Agent| -> Vec<f64> {
            let shortlist = agent.shortlist(&puzzle, State::default());
            places.iter().map(|&place| shortlist.probability(place) * 24.0).collect()
        };
        assert_eq!(probabilities(Agent::Random), [4.0, 4.0, 4.0, 3.0, 3.0, 3.0, 3.0]);
        assert_eq!(probabilities(Agent::SquareCounting), [8.0, 8.0, 8.0, 0.0, 0.0, 0.0, 0.0]);
        assert_eq!(probabilities(Agent::Perimeter), [12.0, 0.0, 12.0, 0.0, 0.0, 0.0, 0.0]);
    }

    #[test]
    fn a_full_lookahead_solves_whatever_the_values() {
        let network = DESIGN.untrained(GRID, Seed::new(1));
        let generator = Generator { stop_prob: DEFAULT_STOP_PROB };
        let puzzles = (0..4).map(|seed| generator.puzzle(Kind::ExtraRestricted, Seed::new(seed)));
        let solved = |depth| {
            let agent = Agent::Learned(Lookahead { network: &network, depth, width: usize::MAX });
            let end = |puzzle: &Puzzle| State::of(&agent.attempts(puzzle, 0.0, 1, Seed::new(1))[0]);
            puzzles.clone().filter(|puzzle| puzzle.reward(end(puzzle)) == 100.0).count()
        };
        assert!(solved(8) == 4 && solved(1) < 4);
    }
}
