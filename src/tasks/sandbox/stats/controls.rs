//! Tests of other explanations for the shutter: that only good players reach the truncated start, and that
//! people merely follow the winning path or take the best square.

use super::record::{OfPlacement, Record};
use super::study::{CONDITIONS, Study};
use super::summary::Summary;
use crate::sandbox::values::entropy;
use game::{MAX_SQUARES, Player, Position, Square};
use stats::{group_by, mean};
use std::collections::HashMap;

/// From each version of a board, for a position to count as shared.
const LEAST_SHARED: usize = 5;

/// Each tells whether a placement is a hit, or `None` if it does not count. The shutter has size 0.
type Share = (&'static str, fn(&OfPlacement) -> Option<bool>);
const SHARES: [Share; 3] = [
    ("in_shutter_on_path", |own| (own.on_path.0 == Some(true)).then_some(own.distance.0? == 0)),
    ("in_shutter_off_path", |own| (own.on_path.0 == Some(false)).then_some(own.distance.0? == 0)),
    ("not_best_in_shutter", |own| (own.distance.0 == Some(0)).then_some(!own.best.0?)),
];

/// What one attempt adds to the controls, counted once for all resamples.
pub(super) struct Counts<'a> {
    record: &'a Record<'a>,
    /// By share and player: the hits, and all that count.
    shares: [[[usize; 2]; 2]; SHARES.len()],
    /// The placements in shared positions, with the number of the position.
    shared: Vec<(usize, Square)>,
}

impl Study<'_> {
    fn condition(&self, record: &Record) -> usize {
        self.puzzles[record.attempt.puzzle].last_moves.is_some().into()
    }

    /// Numbers the positions that people often reached from both versions of a board.
    fn shared_positions(&self, people: &[Vec<Record>]) -> HashMap<Position, usize> {
        let visits = people.iter().flatten().flat_map(|record| {
            let in_play = record.attempt.placements.iter().filter(|own| own.position.winner().is_none());
            in_play.map(|own| (own.position, self.condition(record)))
        });
        let shared = group_by(visits, |&(position, _)| position).into_iter().filter(|(_, visits)| {
            (0..2).all(|condition| visits.iter().filter(|own| own.1 == condition).count() >= LEAST_SHARED)
        });
        shared.map(|(position, _)| position).zip(0..).collect()
    }

    pub(super) fn count<'a>(&self, people: &'a [Vec<Record>]) -> Vec<Vec<Counts<'a>>> {
        let numbers = self.shared_positions(people);
        let count = |record: &'a Record| {
            let (mut shares, mut shared) = ([[[0; 2]; 2]; SHARES.len()], Vec::new());
            for (placement, measured) in record.attempt.placements.iter().zip(&record.placements) {
                for (by_player, (_, is_hit)) in shares.iter_mut().zip(SHARES) {
                    let [hits, count] = &mut by_player[placement.position.mover() as usize];
                    *hits += usize::from(is_hit(measured) == Some(true));
                    *count += usize::from(is_hit(measured).is_some());
                }
                shared.extend(numbers.get(&placement.position).map(|&number| (number, placement.square)));
            }
            Counts { record, shares, shared }
        };
        people.iter().map(|records| records.iter().map(count).collect()).collect()
    }

    pub(super) fn controls(&self, attempts: &[&Counts]) -> Vec<Summary> {
        let mut all = Vec::new();
        for (measure, solved) in [("entropy_solved", true), ("entropy_unsolved", false)] {
            let records = attempts.iter().map(|own| own.record);
            let records = Vec::from_iter(records.filter(|record| record.attempt.solved == Some(solved)));
            all.extend(self.entropies(measure, &records));
        }
        all.extend(self.shared_entropies(attempts));
        let [x, o] = [Player::X, Player::O].map(|player| player as usize);
        for (index, (measure, _)) in SHARES.into_iter().enumerate() {
            for (group, players) in [("", &[x, o][..]), ("x", &[x]), ("o", &[o])] {
                let tallies = attempts.iter().flat_map(|own| players.iter().map(|&at| own.shares[index][at]));
                let [hits, count] = tallies.fold([0; 2], |sum, own| [sum[0] + own[0], sum[1] + own[1]]);
                all.push(Summary::new(measure, "", group, count, hits as f64 / count as f64));
            }
        }
        all
    }

    /// The mean over the shared positions, for each condition.
    fn shared_entropies(&self, attempts: &[&Counts]) -> [Summary; 2] {
        let mut counts = Vec::new();
        for attempt in attempts {
            for &(number, square) in &attempt.shared {
                counts.resize(counts.len().max(number + 1), [[0.0; MAX_SQUARES]; 2]);
                counts[number][self.condition(attempt.record)][square.index()] += 1.0;
            }
        }
        counts.retain(|both| both.iter().all(|own| own.iter().any(|&count| count > 0.0)));
        [0, 1].map(|condition| {
            let n = counts.iter().flat_map(|both| &both[condition]).sum::<f64>() as usize;
            let entropies = Vec::from_iter(counts.iter().map(|both| entropy(&both[condition])));
            Summary::new("entropy_shared", "", CONDITIONS[condition], n, mean(&entropies))
        })
    }
}
