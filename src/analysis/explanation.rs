//! Why a model plays as it does in one position.

use super::prediction::Sampling;
use game::{ForcingLines, Player, Position, Square};
use model::horizon::Measures;
use model::{Planner, Present, Search, Tree, plain};
use stats::Seed;
use std::cmp::Reverse;

pub struct Explanation {
    pub position: Position,
    /// Of each empty square, lapses included; the most probable first.
    pub probabilities: Vec<(Square, f64)>,
    /// `None` for a model that does not search.
    pub reasoning: Option<Reasoning>,
    /// `None` for a model without a horizon.
    pub sight: Option<Sight>,
}

/// What there is to see in the position, and how far the player sees.
pub struct Sight {
    pub lines: ForcingLines,
    pub measures: Measures,
    /// By square: the probabilities if no line is seen.
    pub by_heuristic: Vec<f64>,
}

impl Sight {
    fn new(position: &Position, planner: &Planner) -> Option<Self> {
        let measures = Measures::of(planner)?;
        let by_heuristic = planner.clone().without_horizon().exact_probabilities(position, None)?;
        Some(Self { lines: ForcingLines::of(position), measures, by_heuristic })
    }

    /// Such as "W2" for a move that wins in 2, and "L1" for one that loses in 1.
    pub fn label(&self, square: Square) -> Option<String> {
        let (win, loss) = (self.lines.win_in(square), self.lines.loss_in(square));
        win.map(|length| format!("W{length}")).or(loss.map(|length| format!("L{length}")))
    }
}

/// The heuristic's view of the position, and one sampled search.
pub struct Reasoning {
    /// For the mover, with nothing dropped: `centre` plus what all patterns add.
    pub value: f64,
    pub centre: f64,
    pub patterns: Vec<HeldPattern>,
    /// Those that the principal variation makes, and that this search had dropped.
    pub overlooked: Vec<HeldPattern>,
    /// By empty square; empty for a model without biases.
    pub biases: Vec<(Square, f64)>,
    pub search: Search,
    pub line: Vec<Square>,
    pub tree: Tree,
    /// The largest branches, in depth-first order.
    pub branches: Vec<Branch>,
}

pub struct HeldPattern {
    pub player: Player,
    pub present: Present,
    /// To the value for the player to move at the root.
    pub adds: f64,
    pub is_dropped: bool,
}

/// How much of the tree is shown.
#[derive(Clone, Copy)]
pub struct Shown {
    pub nodes: usize,
    pub plies: usize,
}

pub struct Branch {
    /// 1 for a move from the root.
    pub depth: usize,
    pub player: Player,
    pub square: Square,
    /// Expanded nodes at and below it.
    pub size: usize,
    pub is_principal: bool,
}

impl Explanation {
    pub fn new(position: Position, planner: &Planner, samples: u32, shown: Shown, seed: Seed) -> Self {
        let sampling = Sampling { samples, stable_stop: None, with_visits: false };
        let prediction =
            sampling.predict(&position, None, std::slice::from_ref(planner), seed.named("moves"), &|_| ());
        let mut probabilities: Vec<_> =
            position.empty_squares().iter().map(|square| (square, prediction.probability(square))).collect();
        probabilities.sort_by(|a, b| b.1.total_cmp(&a.1));
        let reasoning =
            planner.searches().then(|| Reasoning::new(&position, planner, shown, seed.named("search")));
        Self { position, probabilities, reasoning, sight: Sight::new(&position, planner) }
    }
}

impl Reasoning {
    fn new(root: &Position, planner: &Planner, shown: Shown, seed: Seed) -> Self {
        let (heuristic, mover) = (&planner.heuristic, root.mover());
        let plain::Trace { search, tree, line, attention } = plain::trace(root, None, planner, seed);
        let held_in = |position: &Position| {
            let mut patterns = Vec::new();
            for player in [mover, mover.opponent()] {
                heuristic.each_present(position, player, |present| {
                    let adds = if player == mover { present.for_mover } else { -present.for_other };
                    if adds != 0.0 && heuristic.counts_from(root, present.instance) {
                        let is_dropped = !attention.keeps(present.instance);
                        patterns.push(HeldPattern { player, present, adds, is_dropped });
                    }
                });
            }
            patterns
        };
        let (mut overlooked, mut position) = (Vec::new(), *root);
        for &square in &line {
            position = position.after(square);
            let is_new = |held: &HeldPattern| held.is_dropped && held.present.pieces.contains(square);
            overlooked.extend(held_in(&position).into_iter().filter(is_new));
        }
        let centre = heuristic.central_value(root, mover) - heuristic.central_value(root, mover.opponent());
        let (value, patterns) = (heuristic.value(root), held_in(root));
        let branches = largest_branches(&tree, mover, &line, shown);
        let biased = root.empty_squares().iter().filter(|_| !planner.biases.is_empty());
        let biases = biased.map(|square| (square, planner.bias(root, square))).collect();
        Self { value, centre, patterns, overlooked, biases, search, line, tree, branches }
    }
}

fn largest_branches(tree: &Tree, mover: Player, line: &[Square], limits: Shown) -> Vec<Branch> {
    let nodes = &tree.expansions;
    let mut sizes = vec![1; nodes.len()];
    for (node, expansion) in nodes.iter().enumerate().rev() {
        if let Some((parent, _)) = expansion.parent {
            sizes[parent] += sizes[node];
        }
    }
    let depth_of =
        |node: usize| std::iter::successors(nodes[node].parent, |&(parent, _)| nodes[parent].parent).count();
    // A parent is larger than its child, so those shown hang together.
    let mut shown: Vec<usize> = (1..nodes.len()).filter(|&node| depth_of(node) <= limits.plies).collect();
    shown.sort_by_key(|&node| Reverse(sizes[node]));
    shown.truncate(limits.nodes);
    let mut branches = Vec::new();
    let mut waiting = vec![(0, 0, true)];
    while let Some((node, depth, is_principal)) = waiting.pop() {
        if let Some((_, square)) = nodes.get(node).and_then(|expansion| expansion.parent) {
            let player = if depth % 2 == 1 { mover } else { mover.opponent() };
            branches.push(Branch { depth, player, square, size: sizes[node], is_principal });
        }
        for &child in shown.iter().rev() {
            if let Some((_, square)) = nodes[child].parent.filter(|&(parent, _)| parent == node) {
                waiting.push((child, depth + 1, is_principal && line.get(depth) == Some(&square)));
            }
        }
    }
    branches
}

#[cfg(test)]
mod tests {
    use super::*;
    use model::Model;

    #[test]
    fn the_parts_add_up_to_the_whole() {
        let values = [5.0, 0.02, 0.4, 0.05, 0.6, 0.7, 1.0, 0.4, 3.0, 9.0, 0.5];
        let planner = Model::named("triangle").unwrap().planner(&values);
        let position = Position::parse("..o....../..xxo..../...xo.x../....o....", 4, None).unwrap();
        let all = Shown { nodes: usize::MAX, plies: usize::MAX };
        let explanation = Explanation::new(position, &planner, 200, all, Seed::new(2));
        assert!((explanation.probabilities.iter().map(|(_, share)| share).sum::<f64>() - 1.0).abs() < 1e-9);
        let Reasoning { value, centre, patterns, search, line, branches, tree, .. } =
            explanation.reasoning.unwrap();
        assert!((centre + patterns.iter().map(|pattern| pattern.adds).sum::<f64>() - value).abs() < 1e-9);
        assert!((1..patterns.len()).contains(&patterns.iter().filter(|pattern| pattern.is_dropped).count()));
        assert_eq!(line[0], search.square());
        let from_root = branches.iter().filter(|branch| branch.depth == 1);
        assert_eq!(from_root.map(|branch| branch.size).sum::<usize>() + 1, tree.expansions.len());
        let principal: Vec<Square> =
            branches.iter().filter(|branch| branch.is_principal).map(|branch| branch.square).collect();
        assert!(line.starts_with(&principal) && principal.len() + 1 >= line.len());
    }
}
