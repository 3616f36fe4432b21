//! The probability of one placement as a quick function of the parameters.
//!
//! It equals that of [`Policy::probabilities`], but squares are scored once and summed ring by ring.

use crate::sandbox::policy::{Parts, Policy, Rule, WIN};
use crate::sandbox::{log::Placement, shutter::Core};
use game::SquareSet;

/// No two squares of a board are this many king steps apart.
const RINGS: usize = 26;

pub struct Choice {
    /// The probability of a square that is chosen at random.
    chance: f64,
    /// The probability where nothing is left to the parameters, as by a forced reply.
    forced: Option<f64>,
    /// The squares that do not win, by distance from the core. Without a shutter there is one ring.
    rings: Vec<Vec<Parts>>,
    wins: usize,
    /// The distance of the nearest empty square.
    nearest: usize,
    /// The chosen square's distance and parts, unless it wins.
    chosen: Option<(usize, Parts)>,
}

impl Choice {
    pub fn new(placement: &Placement, rule: Rule) -> Self {
        let (board, chosen) = (placement.board(), placement.square);
        let (policy, empty) = (Policy::new(rule, board.k()), board.empty_squares());
        let (chance, wins) = (1.0 / empty.len() as f64, board.winning_squares(board.mover()));
        let given = |reply: SquareSet| if reply.is_empty() { chance } else { reply.contains(chosen).into() };
        let forced = policy.forced_reply(&board).map(given);
        let rings = Core::of(&board).map_or(vec![empty], |core| core.rings().map(|at| at & empty).collect());
        let parts = |square| policy.parts(&board, square);
        let nearest = rings.iter().take_while(|ring| ring.is_empty()).count();
        let distance = rings.iter().position(|&ring| (ring - wins).contains(chosen));
        let chosen = distance.map(|distance| (distance, parts(chosen)));
        let rings = rings.into_iter().map(|ring| (ring - wins).iter().map(parts).collect()).collect();
        Self { chance, forced, rings, wins: wins.len(), nearest, chosen }
    }

    /// One whose probability depends on no parameter but the lapse.
    pub fn with_probability(placement: &Placement, probability: f64) -> Self {
        let chance = 1.0 / placement.position.empty_squares().len() as f64;
        Self { chance, forced: Some(probability), rings: vec![Vec::new()], wins: 0, nearest: 0, chosen: None }
    }

    /// A shutter of this size hides nothing.
    pub fn widest_shutter(&self) -> usize {
        self.rings.len() - 1
    }

    pub fn weighted(&self, opponent_weight: f64) -> Weighted<'_> {
        let (mut within, mut total) = ([0.0; RINGS], 0.0);
        for (sum, ring) in within.iter_mut().zip(&self.rings) {
            total += ring.iter().map(|parts| parts.value(opponent_weight)).sum::<f64>();
            *sum = total;
        }
        let chosen = self.chosen.map(|(distance, parts)| (distance as f64, parts.value(opponent_weight)));
        Weighted { choice: self, within, chosen }
    }
}

/// A choice at one opponent weight.
pub struct Weighted<'a> {
    choice: &'a Choice,
    /// The summed values out to each distance.
    within: [f64; RINGS],
    chosen: Option<(f64, f64)>,
}

impl Weighted<'_> {
    /// The choice's probability without lapses, and that of a choice at random.
    pub fn odds(&self, shutter_size: Option<f64>) -> [f64; 2] {
        [self.probability(shutter_size), self.choice.chance]
    }
    pub fn probability(&self, shutter_size: Option<f64>) -> f64 {
        let Choice { chance, forced, wins, nearest, .. } = *self.choice;
        if let Some(probability) = forced {
            return probability;
        }
        let widest = self.choice.widest_shutter();
        let size = shutter_size.filter(|&size| size < widest as f64 && size + 1.0 > nearest as f64);
        let shown = size.map_or(self.within[widest], |size| {
            let whole = size as usize;
            self.within[whole] + (size - whole as f64) * (self.within[whole + 1] - self.within[whole])
        });
        let value = self.chosen.map_or(WIN, |(distance, value)| {
            value * size.map_or(1.0, |size| (size + 1.0 - distance).clamp(0.0, 1.0))
        });
        let total = shown + WIN * wins as f64;
        if total > 0.0 { value / total } else { chance }
    }
}
