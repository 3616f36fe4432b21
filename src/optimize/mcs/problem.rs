//! What a search is given, and what it gives back.

/// One coordinate of the box to search.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Axis {
    pub lower: f64,
    pub upper: f64,
    /// The initialisation list: rising, and possibly on a bound. The middle value is the start.
    pub initial: [f64; 3],
}

impl Axis {
    /// The length by which local steps are measured, so that the coordinate's unit does not matter.
    pub(super) fn scale(&self) -> f64 {
        self.initial[2] - self.initial[0]
    }

    pub(super) fn clamp(&self, position: f64) -> f64 {
        position.clamp(self.lower, self.upper)
    }

    pub(super) fn is_bound(&self, position: f64) -> bool {
        position <= self.lower || position >= self.upper
    }

    pub(super) fn is_valid(&self) -> bool {
        let [low, start, high] = self.initial;
        self.lower <= low && low < start && start < high && high <= self.upper && self.scale().is_finite()
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Options {
    /// The level at which a box is too small to split, and starts a local search instead.
    pub levels: usize,
    pub max_evaluations: usize,
    /// The search ends after this many sweeps in a row without a new best value.
    pub stalled_sweeps: usize,
    /// The most quadratic models that one local search builds; 0 turns local search off.
    pub local_steps: usize,
    /// Roughly the standard deviation of the objective's values. Local models are fitted to points far
    /// enough apart to see through it; at 0 they use finite differences, which any noise ruins.
    pub noise: f64,
}

impl Options {
    pub fn for_dimension(dimension: usize) -> Self {
        Self {
            levels: 5 * dimension + 10,
            max_evaluations: (50 * dimension * dimension).max(1000),
            stalled_sweeps: 5 * dimension + 10,
            local_steps: 50,
            noise: 0.0,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    pub best: Vec<f64>,
    /// The lowest value seen, so too low if the objective is noisy. Infinite if none was a number.
    pub value: f64,
    pub evaluations: usize,
}
