//! Splits a stage's jobs between processes that never talk to each other.

use super::job::Job;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::str::FromStr;

/// Share `number` of `count`, counted from 1.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    number: usize,
    count: usize,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (number, count) = text.split_once('/').unwrap_or_default();
        match (number.parse(), count.parse()) {
            (Ok(number), Ok(count)) if (1..=count).contains(&number) => Ok(Self { number, count }),
            _ => Err("write it as I/N with I from 1 to N, such as 3/10"),
        }
    }
}

impl Shard {
    /// Marks this shard's jobs. Each job, dearest first, goes to the shard with least work so far.
    pub(super) fn share<T>(self, jobs: &[Job<T>]) -> Vec<bool> {
        let mut loads: BinaryHeap<_> =
            (1..=self.count.min(jobs.len())).map(|number| Reverse((0, number))).collect();
        let mut mine = vec![false; jobs.len()];
        for index in dearest_first(jobs) {
            let Reverse((load, number)) = loads.pop().expect("a job implies a shard");
            loads.push(Reverse((load + u128::from(jobs[index].cost.max(1)), number)));
            mine[index] = number == self.number;
        }
        mine
    }
}

/// The jobs' indices in an order that leaves the short ones to fill the end.
pub fn dearest_first<T>(jobs: &[Job<T>]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..jobs.len()).collect();
    order.sort_by_key(|&index| (Reverse(jobs[index].cost), &jobs[index].name));
    order
}
