//! What a participant's id decides: the condition, the order of the blocks, and the first colour.

use crate::Plan;
use seed::Seed;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct Assignment {
    pub condition: Option<String>,
    /// Places among the plan's blocks.
    pub order: Vec<usize>,
    pub begins_as_x: bool,
}

impl Assignment {
    /// Consecutive numbers go through every combination, and the condition changes fastest.
    pub fn of(id: &str, plan: &Plan) -> Self {
        let mut number = number_of(id);
        let mut deal = |choices: usize| {
            let choices = choices.max(1) as u64;
            let choice = number % choices;
            number /= choices;
            choice as usize
        };
        let condition = plan.conditions.get(deal(plan.conditions.len())).cloned();
        let is_given = |&at: &usize| {
            let only_in = &plan.blocks[at].only_in;
            only_in.is_empty() || condition.as_ref().is_some_and(|own| only_in.contains(own))
        };
        let mut order = Vec::from_iter((0..plan.blocks.len()).filter(is_given));
        let is_moved = |at: &usize| plan.blocks[*at].counterbalance;
        let moved = Vec::from_iter(order.iter().copied().filter(is_moved));
        let row = williams_row(moved.len(), deal(williams_rows(moved.len())));
        order.iter_mut().filter(|at| is_moved(at)).zip(row).for_each(|(at, nth)| *at = moved[nth]);
        Self { condition, order, begins_as_x: deal(2) == 0 }
    }
}

/// 0 for `1`, `p01` and the like. Any other id gives a hash.
fn number_of(id: &str) -> u64 {
    let counted = id.trim_start_matches(|mark: char| !mark.is_ascii_digit()).parse::<u32>();
    match counted {
        Ok(number @ 1..) => u64::from(number) - 1,
        _ => Seed::new(0).named(id).bits(),
    }
}

fn williams_rows(size: usize) -> usize {
    if size > 1 && size % 2 == 1 { 2 * size } else { size }
}

/// Over the rows, each block takes each place, and follows each other block, equally often (Williams, 1949).
fn williams_row(size: usize, row: usize) -> impl Iterator<Item = usize> {
    (0..size).map(move |place| {
        let place = if row < size { place } else { size - 1 - place };
        let first_row = if place % 2 == 1 { place.div_ceil(2) } else { size - place / 2 };
        (first_row + row) % size
    })
}
