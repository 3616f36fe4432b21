//! Monte Carlo tree search.
//!
//! An iteration descends to a node that was never visited, or where the game is over, plays the game
//! out with the best noisy move of each side, and adds the result to the branch. A node's children are
//! ordered by fresh noise, so their order is drawn only when a descent first passes through it.

use super::evaluator::Node;
use super::{Evaluator, Expansion, Memory, Question, Search, WIN};

pub struct Rule {
    pub exploration: f64,
    pub is_plain_uct: bool,
}

impl Rule {
    /// The first of the children with the highest upper confidence bound.
    fn selected_child(&self, nodes: &[Node], parent: &Node) -> usize {
        // Plain UCT counts results from -1 to 1, which halves its bonus against ours.
        let (untried, weight) =
            if self.is_plain_uct { (f64::INFINITY, self.exploration / 2.0) } else { (0.5, self.exploration) };
        let (first, log_visits) = (parent.first_child as usize, f64::from(parent.visits).ln());
        let bound = |node: &Node| {
            if node.visits == 0 {
                untried
            } else {
                node.mean() + weight * (log_visits / f64::from(node.visits)).sqrt()
            }
        };
        let candidates = &nodes[first..][..usize::from(parent.children.min(parent.tried + 1))];
        first + first_best(candidates.iter().map(bound))
    }

    fn child_to_play(&self, nodes: &[Node], parent: &Node) -> usize {
        let first = parent.first_child as usize;
        let merit = |node: &Node| if self.is_plain_uct { node.mean() } else { f64::from(node.visits) };
        first + first_best(nodes[first..][..usize::from(parent.tried)].iter().map(merit))
    }

    pub fn search(
        &self,
        evaluator: &mut dyn Evaluator,
        question: Question,
        memory: &mut Memory,
        search: &mut Search,
    ) {
        let limit = question.planner.limit.quantile(question.seed.uniform());
        memory.nodes.push(Node::default());
        order_children(evaluator, question, memory, 0, 0);
        search.preferences.clear();
        search.iterations = 0;
        while search.iterations < limit {
            self.iterate(evaluator, question, memory);
            search.iterations += 1;
            let choice = memory.nodes[self.child_to_play(&memory.nodes, &memory.nodes[0])].square;
            if search.prefer(choice, question.planner.stable_stop) {
                break;
            }
        }
        // The value at which a rating of 1 to 7 is proportional to the mover's mean result.
        search.value = (20.0 * (1.0 - 2.0 * memory.nodes[0].mean()).atanh()).clamp(-WIN, WIN);
        let Memory { nodes, line, .. } = memory;
        let descent = |next: fn(&Self, &[Node], &Node) -> usize| {
            let (nodes, step) = (&*nodes, move |nodes: &[Node], node: &Node| next(self, nodes, node));
            std::iter::successors(Some(&nodes[0]), move |node| {
                (node.children > 0).then(|| &nodes[step(nodes, node)])
            })
        };
        line.extend(descent(Self::child_to_play).skip(1).map(|node| node.square));
        let (last_depth, last) = descent(Self::selected_child).enumerate().last().expect("the root is in it");
        // A visited node has children, though their order may not be drawn yet.
        let goes_on = last.visits > 0 && !last.wins && last_depth < question.position.empty_squares().len();
        memory.planning_depth = last_depth + usize::from(goes_on);
    }

    fn iterate(&self, evaluator: &mut dyn Evaluator, question: Question, memory: &mut Memory) {
        let empty_squares = question.position.empty_squares().len();
        let (mut node, mut ply, mut parent, mut is_over) = (0, 0, None, false);
        memory.path.clear();
        memory.path.push(node);
        while memory.nodes[node].visits > 0 && !is_over {
            if memory.nodes[node].children == 0 {
                order_children(evaluator, question, memory, node, ply);
            }
            let child = self.selected_child(&memory.nodes, &memory.nodes[node]);
            let Node { square, wins, visits, .. } = memory.nodes[child];
            memory.nodes[node].tried += u8::from(visits == 0);
            is_over = wins || ply + 1 == empty_squares;
            if !is_over {
                evaluator.play(ply, square);
            }
            (parent, node, ply) = (Some((memory.nodes[node].number as usize, square)), child, ply + 1);
            memory.path.push(node);
        }
        let mut half_points = if is_over {
            1 + u32::from(memory.nodes[node].wins)
        } else {
            let children = if ply == 0 { question.choices().len() } else { empty_squares - ply };
            memory.nodes[node].number = memory.expansions.len() as u32;
            memory.expansions.push(Expansion { parent, children });
            2 - play_out(evaluator, ply, empty_squares)
        };
        for &node in memory.path.iter().rev() {
            memory.nodes[node].visits += 1;
            memory.nodes[node].score += half_points;
            half_points = 2 - half_points;
        }
    }
}

/// 0 if there is none.
fn first_best(values: impl Iterator<Item = f64>) -> usize {
    let keep = |best: (usize, f64), next: (usize, f64)| if next.1 > best.1 { next } else { best };
    values.enumerate().fold((0, f64::NEG_INFINITY), keep).0
}

fn order_children(
    evaluator: &mut dyn Evaluator,
    question: Question,
    memory: &mut Memory,
    node: usize,
    ply: usize,
) {
    memory.moves.clear();
    memory.appraise(evaluator, question, ply, f64::INFINITY);
    memory.sort_from(0);
    memory.nodes[node].first_child = memory.nodes.len() as u32;
    memory.nodes[node].children = memory.moves.len() as u8;
    let children =
        memory.moves.iter().map(|next| Node { square: next.square, wins: next.wins, ..Node::default() });
    memory.nodes.extend(children);
}

/// Half points for the player to move at `start`.
fn play_out(evaluator: &mut dyn Evaluator, start: usize, empty_squares: usize) -> u32 {
    for ply in start..empty_squares {
        let best = evaluator.best(ply);
        if best.wins {
            return if (ply - start).is_multiple_of(2) { 2 } else { 0 };
        }
        if ply + 1 < empty_squares {
            evaluator.play(ply, best.square);
        }
    }
    1
}
