//! The emulator's two towers, and the gradient of their cross-entropy.

use super::features::as_inputs;
use nn::Tower;
use nn::dense::{add_product, add_transposed_product, softmax_by_column, transposed};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// Positions that pass through the layers together, on one thread. It fixes the order of sums.
const SHARD: usize = 8;

/// Positions that share their parameter vectors, with one search for each pair.
#[derive(Clone, Serialize, Deserialize)]
pub struct Lesson {
    /// By vector, what the network reads of it.
    pub vectors: Vec<f32>,
    pub features: Vec<Vec<i8>>,
    /// By position, then by vector: which of the empty squares was played.
    pub choices: Vec<Vec<u8>>,
}

/// The weights are those of the board's tower, those of the player's, and then a board's for each further member.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Towers {
    pub board: Tower,
    pub player: Tower,
    /// The board's side is the mean of so many towers, since their errors partly cancel.
    #[serde(default = "one", skip_serializing_if = "is_one")]
    pub members: usize,
}

fn one() -> usize {
    1
}

fn is_one(count: &usize) -> bool {
    *count == 1
}

/// The rows of each position among those of all, from how many each has.
fn sets(counts: impl Iterator<Item = usize>) -> Vec<Range<usize>> {
    counts.scan(0, |end, count| Some(std::mem::replace(end, *end + count)..*end)).collect()
}

impl Towers {
    /// `width` is a multiple of 4.
    pub fn new(features: usize, axes: usize, width: usize) -> Self {
        let outputs = width / 2;
        Self {
            board: Tower { inputs: features, width, blocks: 3, outputs, has_sets: true },
            player: Tower { inputs: axes, width: width / 4 * 3, blocks: 3, outputs, has_sets: false },
            members: 1,
        }
    }

    pub fn weight_count(&self) -> usize {
        self.members * self.board.weight_count() + self.player.weight_count()
    }

    /// How many weights the first member has, with the player's tower.
    pub fn first_member(&self) -> usize {
        self.board.weight_count() + self.player.weight_count()
    }

    /// The numbers in each side of a logit's product.
    pub fn rank(&self) -> usize {
        self.board.outputs
    }

    /// A row for each empty square.
    pub fn of_board(&self, weights: &[f32], features: &[i8]) -> Vec<f32> {
        let (inputs, set) = (as_inputs(features), 0..features.len() / self.board.inputs);
        let mut means = vec![0.0; set.len() * self.rank()];
        for own in
            std::iter::once(weights).chain(weights[self.first_member()..].chunks(self.board.weight_count()))
        {
            let outputs = self.board.forward(own, &inputs, std::slice::from_ref(&set)).outputs;
            means.iter_mut().zip(outputs).for_each(|(mean, output)| *mean += output / self.members as f32);
        }
        means
    }

    /// A column for each vector.
    pub fn of_players(&self, weights: &[f32], vectors: &[f32]) -> Vec<f32> {
        transposed(
            &self.player.forward(&weights[self.board.weight_count()..], vectors, &[]).outputs,
            self.rank(),
        )
    }

    /// A row for each row of `boards`, and a column for each of `players`. `sets` are the positions' rows.
    fn probabilities(&self, boards: &[f32], sets: &[Range<usize>], players: &[f32]) -> Vec<f32> {
        let count = players.len() / self.rank();
        let mut logits = vec![0.0; boards.len() / self.rank() * count];
        add_product(boards, self.rank(), players, &mut logits);
        sets.iter().for_each(|set| softmax_by_column(&mut logits[set.start * count..set.end * count], count));
        logits
    }

    /// [`Self::probabilities`] of one position.
    pub fn shares(&self, board: &[f32], players: &[f32]) -> Vec<f32> {
        self.probabilities(board, &sets([board.len() / self.rank()].into_iter()), players)
    }

    /// Of one member: the mean cross-entropy, and its derivatives by the board's weights and perhaps the player's.
    pub fn gradient(&self, weights: &[f32], lesson: &Lesson, with_player: bool) -> (f64, Vec<f32>) {
        let (of_board, of_player) = weights.split_at(self.board.weight_count());
        let (turned, players) =
            (self.board.turned(of_board), self.player.forward(of_player, &lesson.vectors, &[]));
        let (columns, count) = (transposed(&players.outputs, self.rank()), lesson.choices[0].len());
        let scale = ((count * lesson.choices.len()) as f32).recip();
        let of_shard = |(features, choices): (&[Vec<i8>], &[Vec<u8>])| {
            let (inputs, sets) = (
                as_inputs(&features.concat()),
                sets(features.iter().map(|own| own.len() / self.board.inputs)),
            );
            let boards = self.board.forward(of_board, &inputs, &sets);
            let (mut slopes, mut loss) = (self.probabilities(&boards.outputs, &sets, &columns), 0.0);
            for (set, choices) in sets.iter().zip(choices) {
                let chosen =
                    |(vector, &choice): (usize, &u8)| (set.start + usize::from(choice)) * count + vector;
                let chosen = Vec::from_iter(choices.iter().enumerate().map(chosen));
                loss -= chosen.iter().map(|&at| f64::from(slopes[at].ln())).sum::<f64>();
                // Most moves are all but impossible, and the products skip zeros.
                let mut sums = vec![0.0; count];
                for row in slopes[set.start * count..set.end * count].chunks_exact_mut(count) {
                    for (slope, sum) in row.iter_mut().zip(&mut sums) {
                        *slope = if *slope < 1e-5 { 0.0 } else { *slope * scale };
                        *sum += *slope;
                    }
                }
                // What is left must cancel. Nothing else holds the level of all logits, and the least pull on it
                // would be followed at full speed.
                chosen.into_iter().zip(sums).for_each(|(at, sum)| slopes[at] -= sum);
            }
            let (mut by_board, mut by_player) = (vec![0.0; boards.outputs.len()], vec![0.0; columns.len()]);
            add_product(&slopes, count, &players.outputs, &mut by_board);
            if with_player {
                add_transposed_product(&slopes, count, &boards.outputs, &mut by_player);
            }
            (loss, [self.board.backward(&turned, &boards, &by_board), by_player])
        };
        let shards = lesson.features.par_chunks(SHARD).zip(lesson.choices.par_chunks(SHARD));
        let summed =
            shards.map(of_shard).collect::<Vec<_>>().into_iter().reduce(|(loss, mut sums), (more, parts)| {
                for (sums, part) in sums.iter_mut().zip(parts) {
                    sums.iter_mut().zip(part).for_each(|(sum, part)| *sum += part);
                }
                (loss + more, sums)
            });
        let (loss, [mut gradient, by_player]) = summed.expect("a lesson has positions");
        if with_player {
            gradient.extend(self.player.backward(&self.player.turned(of_player), &players, &by_player));
        }
        (loss * f64::from(scale), gradient)
    }
}
