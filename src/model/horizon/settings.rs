//! One player's settings, and the plain statement of the probabilities that follow from them.

use super::FURTHEST;
use super::candidates::Candidates;
use super::terms::{Prospect, Purpose, Term};
use crate::feature::Feature;
use game::{Position, SquareSet};
use nn::softmax;
use std::sync::Arc;

/// In attack and in defence: what multiplies everybody's odds of each step. They were fitted with the shared
/// weights of the heuristic, to the generalization and learning experiments.
const STEP_RATIOS: [[f64; FURTHEST]; 2] = [[1.0, 1.0, 0.212, 0.160], [1.0, 1.16, 0.194, 5.64]];

/// What a parameter sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Setting {
    NoticeOdds,
    GoOnRatio,
    AttackRatio,
    DawdleOdds,
    AttackShare,
    Weight(Term),
}

/// What a weight multiplies.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Weighed {
    Term(Term),
    /// A model file's.
    Feature(Arc<Feature>),
}

impl Weighed {
    pub fn purpose(&self) -> Purpose {
        match self {
            Self::Term(term) => term.purpose(),
            Self::Feature(_) => Purpose::Either,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Horizon {
    /// The odds of the first step: of seeing a line of 1.
    pub(super) notice_odds: f64,
    /// The odds of each later step, over those of the first.
    pub(super) go_on_ratio: f64,
    /// The odds of each step in attack, over those in defence.
    pub(super) attack_ratio: f64,
    /// The odds of choosing among all the wins that are seen, and not only the quickest.
    pub(super) dawdle_odds: f64,
    /// The chance of being intent on attack.
    pub(super) attack_share: f64,
    /// In the order of the model's parameters, with the held ones last.
    pub(super) weights: Vec<(Weighed, f64)>,
}

impl Horizon {
    /// It sees nothing, and likes all squares alike.
    pub(crate) const BLANK: Self = Self {
        notice_odds: 0.0,
        go_on_ratio: 0.0,
        attack_ratio: 1.0,
        dawdle_odds: 0.0,
        attack_share: 0.5,
        weights: Vec::new(),
    };

    pub(crate) fn set(&mut self, setting: Setting, value: f64) {
        match setting {
            Setting::NoticeOdds => self.notice_odds = value,
            Setting::GoOnRatio => self.go_on_ratio = value,
            Setting::AttackRatio => self.attack_ratio = value,
            Setting::DawdleOdds => self.dawdle_odds = value,
            Setting::AttackShare => self.attack_share = value,
            Setting::Weight(term) => self.weights.push((Weighed::Term(term), value)),
        }
    }

    pub(crate) fn add_feature(&mut self, feature: Arc<Feature>, weight: f64) {
        self.weights.push((Weighed::Feature(feature), weight));
    }

    /// In attack and in defence: the chance of each step, once those before it are taken.
    pub(super) fn steps(&self) -> [[f64; FURTHEST]; 2] {
        let lean = self.attack_ratio.sqrt();
        [(lean, STEP_RATIOS[0]), (lean.recip(), STEP_RATIOS[1])].map(|(lean, ratios)| {
            let own = |step| if step == 0 { self.notice_odds } else { self.notice_odds * self.go_on_ratio };
            std::array::from_fn(|step| chance(own(step) * lean * ratios[step]))
        })
    }

    /// In attack and in defence: the chance that the horizon is at least 0, 1 and so on. The last is 0.
    pub(super) fn sees(&self) -> [[f64; FURTHEST + 2]; 2] {
        self.steps().map(|steps| {
            std::array::from_fn(|length| steps.get(..length).map_or(0.0, |taken| taken.iter().product()))
        })
    }

    pub(super) fn dawdle_chance(&self) -> f64 {
        chance(self.dawdle_odds)
    }

    /// By choice in reading order, then by weight: what that multiplies.
    pub(super) fn measures(&self, position: &Position, choices: SquareSet) -> Vec<f64> {
        let mut measures = Vec::with_capacity(choices.len() * self.weights.len());
        for square in choices.iter() {
            let prospect = Prospect::of(position, square);
            measures.extend(self.weights.iter().map(|(weighed, _)| match weighed {
                Weighed::Term(term) => prospect.measure(*term),
                Weighed::Feature(feature) => feature.pull(position, square),
            }));
        }
        measures
    }

    /// By square, without lapses.
    pub(crate) fn probabilities(&self, position: &Position, choices: SquareSet) -> Vec<f64> {
        let mut logits = vec![[0.0; 2]; position.rules().square_count()];
        let mut measures = self.measures(position, choices).into_iter();
        for square in choices.iter() {
            for ((weighed, weight), measure) in self.weights.iter().zip(&mut measures) {
                let gains = logits[square.index()].iter_mut().zip(weighed.purpose().gains());
                gains.for_each(|(logit, gain)| *logit += gain * weight * measure);
            }
        }
        let mut probabilities = vec![0.0; logits.len()];
        let mut choose_among = |moves: SquareSet, chance: f64| {
            for (state, share) in [self.attack_share, 1.0 - self.attack_share].into_iter().enumerate() {
                for (square, own) in moves.iter().zip(softmax(moves, |at| logits[at.index()][state])) {
                    probabilities[square.index()] += chance * share * own;
                }
            }
        };
        let (candidates, [attack, defence]) = (Candidates::of(position, choices), self.sees());
        let mut no_win_is_seen = 0.0;
        for (horizon, wins) in candidates.wins.into_iter().enumerate() {
            let chance = attack[horizon] - attack[horizon + 1];
            if wins.is_empty() {
                no_win_is_seen += chance;
            } else {
                choose_among(candidates.quickest_wins, chance * (1.0 - self.dawdle_chance()));
                choose_among(wins, chance * self.dawdle_chance());
            }
        }
        for (horizon, defences) in candidates.defences.into_iter().enumerate() {
            choose_among(defences, no_win_is_seen * (defence[horizon] - defence[horizon + 1]));
        }
        probabilities
    }
}

fn chance(odds: f64) -> f64 {
    odds / (1.0 + odds)
}
