//! What a search leaves behind.

use game::Square;

/// The value of a won game.
pub const WIN: f64 = 10_000.0;

/// From this iteration on, the search would play this square.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Preference {
    pub since: u32,
    pub square: Square,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Search {
    /// The first choice and each change of mind. So one search tells what every smaller iteration
    /// limit would have played.
    pub preferences: Vec<Preference>,
    pub iterations: u32,
    /// The root's final value for the mover.
    pub value: f64,
}

impl Search {
    /// The move played.
    pub fn square(&self) -> Square {
        self.preferences[self.preferences.len() - 1].square
    }

    /// Becomes a search that never changed its mind.
    pub fn conclude(&mut self, square: Square, iterations: u32, value: f64) {
        self.preferences.clear();
        self.preferences.push(Preference { since: iterations, square });
        (self.iterations, self.value) = (iterations, value);
    }

    /// Notes the choice after the latest iteration, and tells whether a stable stop ends the search.
    pub fn prefer(&mut self, square: Square, stable_stop: Option<u32>) -> bool {
        if self.preferences.last().is_none_or(|last| last.square != square) {
            self.preferences.push(Preference { since: self.iterations, square });
        }
        let latest = self.preferences.last();
        latest.zip(stable_stop).is_some_and(|(latest, length)| self.iterations - latest.since >= length)
    }

    /// The iteration at which a stable stop of this length would have ended the search.
    pub fn effort(&self, stable_stop: u32) -> u32 {
        let next_changes = self.preferences.iter().skip(1).map(|next| next.since).chain([u32::MAX]);
        let stops = self.preferences.iter().map(|preference| preference.since.saturating_add(stable_stop));
        let first_stop = stops.zip(next_changes).find(|(stop, next_change)| stop < next_change);
        first_stop.map_or(self.iterations, |(stop, _)| stop.min(self.iterations))
    }
}

/// The node that one iteration expanded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Expansion {
    /// The parent's index in [`Tree::expansions`] and the move from it; `None` for the root.
    pub parent: Option<(usize, Square)>,
    /// Children that were not pruned.
    pub children: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tree {
    /// In order. An iteration that gave no node a child has none.
    pub expansions: Vec<Expansion>,
    /// Moves from the root to the leaf that would be expanded next. If every child of the root is
    /// settled, the length of the line that settled the last of them.
    pub planning_depth: usize,
}
