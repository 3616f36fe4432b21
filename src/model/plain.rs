//! Best-first search as the model defines it, with no regard for speed.
//!
//! The tests hold the kernel to this version. It also serves weights too large for the kernel's
//! fixed-point values.

use super::heuristic::Pattern;
use super::search::{Expansion, Preference, WIN};
use super::{Planner, Search, Tree};
use crate::game::{Position, Square, SquareSet};
use crate::seed::{Seed, Stream};
use rand::RngExt;
use rand_distr::StandardNormal;

/// Values and bounds are from the side of the node's own mover.
struct Node {
    position: Position,
    depth: i32,
    value: f64,
    lower: i32,
    upper: i32,
    /// Best first by their value when they were made. Every tie goes to the earlier child.
    children: Vec<(Square, Node)>,
    /// The node's index among the expansions, once it is expanded.
    number: usize,
}

impl Node {
    fn new(position: Position, depth: i32, value: f64) -> Self {
        // Bounds count plies, so that a quicker win is a better one.
        let loss_now = depth - position.rules().square_count() as i32;
        let (value, lower, upper) = if position.winner().is_some() {
            (-WIN, loss_now, loss_now)
        } else if position.empty_squares().is_empty() {
            (0.0, 0, 0)
        } else {
            (value, loss_now + 1, -loss_now - 1)
        };
        Self { position, depth, value, lower, upper, children: Vec::new(), number: 0 }
    }

    fn is_settled(&self) -> bool {
        self.lower == self.upper
    }

    /// The first of the best children among those that qualify.
    fn best_child(&self, qualifies: impl Fn(&Node) -> bool) -> Option<usize> {
        let value = |index: usize| -self.children[index].1.value;
        (0..self.children.len())
            .filter(|&index| qualifies(&self.children[index].1))
            .reduce(|best, index| if value(index) > value(best) { index } else { best })
    }

    fn selected_child(&self) -> Option<usize> {
        self.best_child(|child| !child.is_settled())
    }

    fn back_up(&mut self) {
        let children = || self.children.iter().map(|(_, child)| child);
        self.value = children().map(|child| -child.value).fold(f64::NEG_INFINITY, f64::max);
        self.lower = children().map(|child| -child.upper).fold(i32::MIN, i32::max);
        self.upper = children().map(|child| -child.lower).fold(i32::MIN, i32::max);
    }

    fn move_to_play(&self) -> Square {
        let index = if self.is_settled() {
            self.children.iter().position(|(_, child)| -child.upper == self.lower)
        } else {
            self.best_child(|_| true)
        };
        self.children[index.expect("an expanded node keeps its best child")].0
    }

    fn selected_depth(&self) -> usize {
        self.selected_child().map_or(0, |index| 1 + self.children[index].1.selected_depth())
    }
}

struct Searcher<'a> {
    planner: &'a Planner,
    offered: Option<SquareSet>,
    /// By line and occupancy.
    kept: Vec<Vec<bool>>,
    stream: Stream,
    expansions: Vec<Expansion>,
}

impl Searcher<'_> {
    fn kept_value(&self, position: &Position) -> f64 {
        self.planner.heuristic.value_keeping(position, |line, held| self.kept[line][usize::from(held)])
    }

    /// Select, expand, back up.
    fn iterate(&mut self, node: &mut Node, parent: Option<(usize, Square)>) {
        match node.selected_child() {
            Some(index) => {
                let (square, child) = &mut node.children[index];
                self.iterate(child, Some((node.number, *square)));
            }
            None => {
                self.expand(node);
                node.number = self.expansions.len();
                self.expansions.push(Expansion { parent, children: node.children.len() });
            }
        }
        node.back_up();
    }

    fn expand(&mut self, leaf: &mut Node) {
        let (squares, threshold) = match self.offered {
            Some(offered) if leaf.depth == 1 => (offered, f64::INFINITY),
            _ => (leaf.position.empty_squares(), self.planner.prune_threshold),
        };
        let before = self.kept_value(&leaf.position);
        let mut moves: Vec<(Square, f64)> = Vec::new();
        for square in squares.iter() {
            let noise = self.planner.noise * self.stream.sample::<f64, _>(StandardNormal);
            moves.push((square, leaf.value - self.kept_value(&leaf.position.after(square)) - before + noise));
        }
        moves.sort_by(|a, b| b.1.partial_cmp(&a.1).expect("values are finite"));
        let best = moves[0].1;
        moves.retain(|&(_, value)| best - value < threshold);
        let child = |(square, value): (Square, f64)| {
            (square, Node::new(leaf.position.after(square), leaf.depth + 1, -value))
        };
        leaf.children = moves.into_iter().map(child).collect();
    }
}

/// One search, without the chance of a lapse. With `offered`, the root has just those moves, unpruned.
pub fn search(
    position: &Position,
    offered: Option<SquareSet>,
    planner: &Planner,
    seed: Seed,
) -> (Search, Tree) {
    let mut stream = seed.stream();
    let limit = planner.limit.quantile(seed.uniform());
    let k = position.rules().k();
    let mut kept = Vec::new();
    for line in position.rules().lines() {
        let mut keep = |pattern| !stream.random_bool(planner.drop_rates.get(line.direction, pattern));
        kept.push((0..1 << k).map(|held| Pattern::of(held, k).is_some_and(&mut keep)).collect());
    }
    let mut searcher = Searcher { planner, offered, kept, stream, expansions: Vec::new() };
    let mut root = Node::new(*position, 1, planner.heuristic.value(position));
    let mut search = Search::default();
    let mut repeats = 0;
    while search.iterations < limit && !root.is_settled() && Some(repeats) != planner.stable_stop {
        searcher.iterate(&mut root, None);
        search.iterations += 1;
        let square = root.move_to_play();
        if search.preferences.last().is_some_and(|last| last.square == square) {
            repeats += 1;
        } else {
            repeats = 0;
            search.preferences.push(Preference { since: search.iterations, square });
        }
    }
    search.value = root.value;
    let expansions = searcher.expansions;
    let parent = |&index: &usize| expansions[index].parent.map(|(parent, _)| parent);
    let planning_depth = match root.selected_depth() {
        0 => std::iter::successors(Some(expansions.len() - 1), parent).count(),
        depth => depth,
    };
    (search, Tree { expansions, planning_depth })
}
