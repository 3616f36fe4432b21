//! One emulator's weights, as the start of another model's.

use super::emulator::Emulator;
use super::extras::is_open_weight;
use super::lesson::Teacher;
use super::network::Towers;
use model::{Hold, Model};

/// A feature's weight that only `model` has, and one that only `base` has. What the network has learnt of the
/// second serves the first, since both reach it as changes in the values of moves.
pub fn stand_in<'a>(model: &'a Model, base: &'a Model) -> Option<[&'a str; 2]> {
    let only = |one: &'a Model, other: &Model| {
        one.parameters
            .iter()
            .find(|own| is_open_weight(own) && other.index_of(&own.name).is_none())
            .map(|own| &*own.name)
    };
    Some([only(model, base)?, only(base, model)?])
}

impl Emulator {
    /// Towers for the `teacher`'s lessons and their weights, which begin as this emulator's. New inputs have no weight.
    pub fn start_for(&self, teacher: &Teacher) -> (Towers, Vec<f32>) {
        let (old, mut towers) = (self.towers(), *self.towers());
        (towers.board.inputs, towers.player.inputs) = (teacher.pilot.width(), teacher.region.0.len());
        let (board, player) = self.weights[..old.first_member()].split_at(old.board.weight_count());

        let [new, stand_in] = stand_in(&teacher.model, &self.model).unwrap_or_default();
        let as_known = |name: &str| {
            Vec::from_iter(name.split(' ').map(|word| if word == new { stand_in } else { word })).join(" ")
        };
        let reread = |board: &[f32]| {
            let (width, (rows, rest)) = (old.board.width, board.split_at(old.board.inputs * old.board.width));
            let row = |name: &String| match self.pilot.names.iter().position(|own| *own == as_known(name)) {
                Some(at) => rows[at * width..][..width].to_vec(),
                None => vec![0.0; width],
            };
            Vec::from_iter(teacher.pilot.names.iter().flat_map(row).chain(rest.iter().copied()))
        };

        let (rows, rest) = player.split_at(old.player.inputs * old.player.width);
        let (mut first, mut rest) = (vec![vec![0.0; old.player.width]; towers.player.inputs], rest.to_vec());
        for (axis, row) in self.region().0.iter().zip(rows.chunks(old.player.width)) {
            let add = |sums: &mut [f32], factor: f32| {
                sums.iter_mut().zip(row).for_each(|(sum, weight)| *sum += factor * weight);
            };
            // The two regions may scale an axis differently. What is constant goes into the biases.
            if let Some(at) = teacher.region.0.iter().position(|own| as_known(&own.name) == axis.name) {
                let [centre, beyond] =
                    [0.0, 1.0].map(|input| axis.input(teacher.region.0[at].coordinate(input)));
                add(&mut first[at], beyond - centre);
                add(&mut rest, centre);
            } else if let Some((held, Hold::Fixed(value))) =
                teacher.model.held.iter().find(|(held, _)| held.name == &*axis.name)
            {
                add(&mut rest, axis.input(held.scale.coordinate(*value)).clamp(-3.0, 3.0));
            }
        }
        let further = self.weights[old.first_member()..].chunks(old.board.weight_count()).flat_map(reread);
        (towers, [reread(board), first.concat(), rest, further.collect()].concat())
    }
}
