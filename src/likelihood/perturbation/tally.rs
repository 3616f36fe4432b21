//! Running means for each trial, and the move probabilities that they imply.
//!
//! The gradient is unbiased if each probability is the *expected* one given the simulations, which
//! raw frequencies are not: they give an unseen move none, and shifted searches are less decided than
//! unshifted ones. Both faults would be taken for lapses or for larger weights.

use game::SquareSet;

/// A block is one search at the point itself, and one pair around it for each half of the sample.
pub const SEARCHES_A_BLOCK: f64 = 5.0;
/// What a search is charged beyond its iterations. It is twice the true cost, so that shallow fits,
/// which are precise long before the budget is spent, end sooner.
pub const SETUP_WORK: f64 = 16.0;
const SHIFTED_A_BLOCK: f64 = SEARCHES_A_BLOCK - 1.0;
/// The two searches of a pair often agree, so a block's four are worth about three.
const INDEPENDENT_A_BLOCK: f64 = 3.0;
/// The most that the shifted searches count for against unshifted ones, in hits.
const BORROWED_HITS: f64 = 6.0;
/// A move that only shifted searches play would get a huge weight, so the unshifted ones may lower
/// a probability to this share at most.
const LEAST_SHARE: f64 = 0.5;

/// Searches that ended on one square.
#[derive(Clone, Copy, Default)]
pub struct Counts {
    pub at_centre: f64,
    pub around: f64,
}

/// The derivative of one square's probability along one coordinate, from each of two independent
/// halves of the sample. Their difference measures the noise.
pub type Derivative = [f32; 2];

#[derive(Clone)]
pub struct Tally {
    pub empty: SquareSet,
    /// By square, as counts a block.
    pub moves: Vec<Counts>,
    /// By square and coordinate.
    pub derivatives: Vec<Derivative>,
    /// By square: the chance that an unshifted search plays it. [`calibrate`] sets it.
    pub probabilities: Vec<f64>,
    /// One over the effective sample size of the means, in blocks.
    pub inverse_ess: f64,
    /// Iterations taken, as a share of those allowed: low where the search soon settles.
    pub persistence: f64,
}

impl Tally {
    pub fn blend(&mut self, other: &Self, weight: f64) {
        let blend = |old: &mut f64, new: f64| *old += weight * (new - *old);
        for (old, new) in self.moves.iter_mut().zip(&other.moves) {
            blend(&mut old.at_centre, new.at_centre);
            blend(&mut old.around, new.around);
        }
        let derivatives =
            self.derivatives.as_flattened_mut().iter_mut().zip(other.derivatives.as_flattened());
        derivatives.for_each(|(old, new)| *old += weight as f32 * (new - *old));
        self.inverse_ess = (1.0 - weight).powi(2) * self.inverse_ess + weight * weight * other.inverse_ess;
        blend(&mut self.persistence, other.persistence);
    }

    pub fn search_cost(&self, mean_work: f64) -> f64 {
        SETUP_WORK + mean_work * self.persistence
    }

    /// How much the shifted searches count for, in hits, where they suggest this probability.
    fn borrowed_hits(&self, probability: f64) -> f64 {
        let hits = (probability * INDEPENDENT_A_BLOCK / self.inverse_ess).max(0.3);
        (hits.recip() + BORROWED_HITS.recip()).recip()
    }

    /// Roughly the Monte Carlo variance of a probability.
    pub fn variance(&self, probability: f64) -> f64 {
        let own_share = probability / (probability + self.borrowed_hits(probability) * self.inverse_ess);
        let shifted_share = (1.0 - own_share).powi(2) / INDEPENDENT_A_BLOCK;
        probability * (1.0 - probability) * self.inverse_ess * (own_share * own_share + shifted_share)
    }

    /// Frequencies among the shifted searches. Unseen moves share as much as the rarely seen ones
    /// suggest is missing, after Good and Turing.
    fn guess_from_shifted(&mut self) {
        let searches = INDEPENDENT_A_BLOCK / self.inverse_ess;
        let (mut missing, mut unseen) = (0.0, 0.0);
        for square in self.empty.iter() {
            let frequency = self.moves[square.index()].around / SHIFTED_A_BLOCK;
            let rarity = (-frequency * searches).exp();
            // The factor is right where probabilities are spread evenly on a log scale.
            missing += (std::f64::consts::E - 1.0) * frequency * rarity;
            unseen += rarity.powi(3);
        }
        for square in self.empty.iter() {
            let frequency = self.moves[square.index()].around / SHIFTED_A_BLOCK;
            let share = (-3.0 * frequency * searches).exp() / unseen.max(1.0);
            self.probabilities[square.index()] = (frequency + missing * share) / (1.0 + missing);
        }
    }

    fn add_unshifted(&mut self, correction: &[f64; BANDS]) {
        for square in self.empty.iter().map(|square| square.index()) {
            let guess = self.probabilities[square] * correction[band(self.probabilities[square])];
            let borrowed = self.borrowed_hits(guess) * self.inverse_ess;
            self.probabilities[square] =
                guess * ((self.moves[square].at_centre + borrowed) / (guess + borrowed)).max(LEAST_SHARE);
        }
        let total: f64 = self.probabilities.iter().sum();
        self.probabilities.iter_mut().for_each(|probability| *probability /= total);
    }
}

const BANDS: usize = 8;

/// Each band spans a factor of e.
fn band(probability: f64) -> usize {
    (-probability.ln() as usize).min(BANDS - 1)
}

/// Sets all probabilities. How often unshifted searches play the moves of each band, over all
/// trials, corrects what the shifted ones suggest.
pub fn calibrate(tallies: &mut [Tally]) {
    // Bands with few hits stay near a correction of 1.
    const PRIOR_HITS: f64 = 10.0;
    let (mut found, mut expected) = ([PRIOR_HITS; BANDS], [PRIOR_HITS; BANDS]);
    for tally in tallies.iter_mut() {
        tally.guess_from_shifted();
        let guesses = tally.moves.iter().zip(&tally.probabilities);
        for (counts, &guess) in guesses.filter(|&(_, &guess)| guess > 0.0) {
            found[band(guess)] += counts.at_centre / tally.inverse_ess;
            expected[band(guess)] += guess / tally.inverse_ess;
        }
    }
    let correction = std::array::from_fn(|band| found[band] / expected[band]);
    tallies.iter_mut().for_each(|tally| tally.add_unshifted(&correction));
}
