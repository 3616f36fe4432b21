//! Select, expand and back up, on a tree that stores only expanded nodes.

use super::Request;
use super::fixed_point::{FixedPoint, TAKEN};
use super::gains::{Gains, KeptWeights};
use super::node::{EXPANDED, Head, Key, Limits, NO_CHILD, Node, index_of, value_of};
use super::random::{Noise, WideStream};
use super::site::Site;
use super::variation::Variation;
use crate::Search;
use crate::search::{Expansion, Preference, Question};

/// The memory of a search over at most `LANES` empty squares and `LINES` open lines. Only if `VARIED`
/// does it read the settings of [`Variation`], so that the main model pays nothing for them.
pub struct Arena<const LANES: usize, const LINES: usize, const STATES: usize, const VARIED: bool> {
    /// In the order of expansion; the root is first.
    nodes: Vec<Node<LANES, LINES>>,
    /// By node and rank.
    children: Vec<[u32; LANES]>,
    used: usize,
    weights: KeptWeights<LINES, STATES, VARIED>,
    noise: Noise,
    variation: Variation<LANES>,
}

impl<const LANES: usize, const LINES: usize, const STATES: usize, const VARIED: bool>
    Arena<LANES, LINES, STATES, VARIED>
{
    pub fn new() -> Self {
        Self {
            nodes: Vec::new(),
            children: Vec::new(),
            used: 0,
            weights: KeptWeights::new(),
            noise: Noise::new(LANES),
            variation: Variation::new(),
        }
    }

    #[cold]
    fn grow(&mut self) {
        let blank = Node { head: Head::default(), keys: [NO_CHILD; LANES], gains: Gains::BLANK };
        self.nodes.resize((2 * self.nodes.len()).max(256), blank);
        self.children.resize(self.nodes.len(), [0; LANES]);
    }

    #[inline(always)]
    pub fn run(&mut self, request: &Request, search: &mut Search) {
        let Request { site, planner, fixed, seed } = *request;
        let limit = planner.limit.quantile(seed.uniform()) as usize;
        let stable_stop = planner.stable_stop.map_or(limit, |iterations| iterations as usize);
        let lanes = site.squares.len();
        let limits =
            Limits { win: fixed.win, empty_squares: lanes, quickest_win: (site.board_squares - 2) as i8 };
        let threshold = fixed.threshold(planner.prune_threshold);
        let noise_ticks = (planner.noise * fixed.ticks) as f32;
        let mut stream = WideStream::new(seed);
        if self.nodes.is_empty() {
            self.grow();
        }

        let root = &mut self.nodes[0];
        let mut values = self.weights.start(request, &mut stream, &mut root.gains);
        if VARIED {
            self.variation.features.start(request, &mut stream, root.gains.sides(), &mut values);
        }
        root.head = Head { shared_gain: values.shared_gain, ..Head::default() };
        let all_moves = root.gains.of[0];
        let mut root_threshold = threshold;
        if let Some(offered) = site.offered {
            for (gain, &square) in root.gains.of[0].iter_mut().zip(&site.squares) {
                *gain |= if offered.contains(square) { 0 } else { TAKEN };
            }
            root_threshold = u32::MAX.into();
        }
        // Iterations in which no square was seen.
        let mut idle = 0;
        if VARIED {
            while site.offered.is_none() && !self.variation.draw(request, &all_moves, None, idle, &mut stream)
            {
                idle += 1;
                if idle == limit {
                    let question = Question { position: &site.position, offered: None, planner, seed };
                    self.used = 0;
                    return search.conclude(question.random_move(), limit as u32, fixed.decode(values.value));
                }
            }
            if site.offered.is_some() {
                self.variation.see_all();
            }
        }
        self.noise.refill(&mut stream, noise_ticks, lanes, limit);
        let view = if VARIED { Some(self.variation.view(site, 0, 0, &root.gains.of[0])) } else { None };
        root.expand(values.value, self.noise.take(lanes), root_threshold, limits, view);
        root.gains.of[0] = all_moves;

        search.preferences.clear();
        let (mut used, mut resume, mut preferred, mut stop) = (1, 0, usize::MAX, limit);
        loop {
            let (lane, iterations) = (self.lane_to_play(), used + idle);
            if lane != preferred {
                search.preferences.push(Preference { since: iterations as u32, square: site.squares[lane] });
                (preferred, stop) = (lane, limit.min(iterations + stable_stop));
            }
            if iterations >= stop || self.nodes[0].head.is_settled() {
                break;
            }
            if VARIED && planner.stop_gap.is_some_and(|stop_gap| self.gap(fixed) > stop_gap) {
                break;
            }
            if used == self.nodes.len() {
                self.grow();
            }
            if self.noise.is_spent(lanes) {
                self.noise.refill(&mut stream, noise_ticks, lanes, limit - iterations);
            }
            let parent = self.select(resume);
            let Head { best, ply, .. } = self.nodes[parent].head;
            let (lane, side) = (index_of(best), usize::from(ply % 2));
            if VARIED
                && !self.variation.draw(
                    request,
                    &self.nodes[parent].gains.of[0],
                    Some(lane),
                    iterations,
                    &mut stream,
                )
            {
                idle += 1;
                continue;
            }
            let value = self.add_best_child(site, parent, used);
            let node = &mut self.nodes[used];
            let view = if VARIED {
                let change = self.variation.features.play(site, [parent, used], side, lane);
                node.head.shared_gain = node.head.shared_gain.wrapping_add(change);
                Some(self.variation.view(site, used, side ^ 1, &node.gains.of[side ^ 1]))
            } else {
                None
            };
            node.expand(value, self.noise.take(lanes), threshold, limits, view);
            self.back_up_bounds(used);
            resume = self.back_up_values(used);
            used += 1;
        }
        self.used = used;
        search.iterations = (used + idle) as u32;
        search.value = fixed.decode(value_of(self.nodes[0].head.top()));
    }

    /// How far the best child of an unsettled root leads the second best.
    #[inline(always)]
    fn gap(&self, fixed: FixedPoint) -> f64 {
        let root = &self.nodes[0].head;
        let mut second = root.runner_up.max(root.best.min(root.best_settled));
        if root.best_settled > root.best {
            for &child in &self.children[0][..usize::from(root.expanded)] {
                let child = &self.nodes[child as usize].head;
                let key = -value_of(child.top()) | Key::from(child.tag);
                second = second.max(if key < root.best_settled { key } else { NO_CHILD });
            }
        }
        if second == NO_CHILD {
            f64::INFINITY
        } else {
            fixed.decode(value_of(root.top())) - fixed.decode(value_of(second))
        }
    }

    /// Follows best children down to the node whose best child is a leaf.
    #[inline(always)]
    fn select(&self, mut node: usize) -> usize {
        loop {
            let best = self.nodes[node].head.best;
            if best & EXPANDED == 0 {
                return node;
            }
            node = self.children[node][index_of(best)] as usize;
        }
    }

    /// Gives `parent`'s best child the node `child`, and returns its value for its own mover.
    #[inline(always)]
    fn add_best_child(&mut self, site: &Site, parent: usize, child: usize) -> i32 {
        let (older, newer) = self.nodes.split_at_mut(child);
        let (above, node) = (&mut older[parent], &mut newer[0]);
        let Head { best, expanded, ply, shared_gain, .. } = above.head;
        let lane = index_of(best);
        self.children[parent][usize::from(expanded)] = child as u32;
        above.head.expanded = expanded + 1;
        node.gains.copy_from(&above.gains);
        let change = self.weights.play(site, &mut node.gains, usize::from(ply % 2), lane);
        let head = &mut node.head;
        (head.parent, head.tag, head.lane, head.ply) = (parent as u32, !expanded, lane as u8, ply + 1);
        head.shared_gain = shared_gain.wrapping_add(change);
        -value_of(best)
    }

    /// Bounds only ever narrow, and seldom for more than a level or two.
    #[inline(always)]
    fn back_up_bounds(&mut self, mut node: usize) {
        while node != 0 {
            let Head { parent, upper, .. } = self.nodes[node].head;
            node = parent as usize;
            let head = self.nodes[node].head;
            let mut bounds = (head.lower.max(-upper), head.upper);
            // While a leaf is left, it holds the upper bound where it began.
            if head.expanded == head.kept {
                bounds.1 = i8::MIN;
                for &child in &self.children[node][..usize::from(head.expanded)] {
                    bounds.1 = bounds.1.max(-self.nodes[child as usize].head.lower);
                }
            }
            if bounds == (head.lower, head.upper) {
                return;
            }
            (self.nodes[node].head.lower, self.nodes[node].head.upper) = bounds;
        }
    }

    /// Returns the node at which selection can resume: the highest whose best child changed.
    #[inline(always)]
    fn back_up_values(&mut self, leaf: usize) -> usize {
        let mut resume = leaf;
        let mut child = &self.nodes[leaf].head;
        let mut top = child.top();
        loop {
            let (index, settled) = (child.parent as usize, child.is_settled());
            let mut key = -value_of(top) | Key::from(child.tag);
            let node = &mut self.nodes[index];
            if settled {
                node.head.best_settled = node.head.best_settled.max(key);
                key = NO_CHILD;
            }
            let runner_up = node.head.runner_up;
            top = key.max(runner_up).max(node.head.best_settled);
            if key > runner_up {
                node.head.best = key;
            } else {
                node.switch_to_runner_up(key);
                resume = index;
            }
            if index == 0 {
                return resume;
            }
            child = &node.head;
        }
    }

    #[inline(always)]
    fn lane_to_play(&self) -> usize {
        let root = &self.nodes[0].head;
        let child = |rank: usize| &self.nodes[self.children[0][rank] as usize].head;
        if root.is_settled() {
            let mut children = (0..usize::from(root.expanded)).map(child);
            // Without expanded children, the root was settled by moves that end the game.
            let proven = children.find(|child| -child.upper == root.lower);
            return proven.map_or(index_of(root.best_settled), |child| child.lane.into());
        }
        let top = root.top();
        if top & EXPANDED == 0 { index_of(top) } else { child(index_of(top)).lane.into() }
    }

    pub fn selected_depth(&self) -> usize {
        if self.used == 0 {
            return 0;
        }
        let last = if self.nodes[0].head.best == NO_CHILD { self.used - 1 } else { self.select(0) };
        usize::from(self.nodes[last].head.ply) + 1
    }

    pub fn expansions(&self, site: &Site) -> Vec<Expansion> {
        let expansion = |Node { head, .. }: &Node<LANES, LINES>| Expansion {
            parent: (head.ply > 0).then(|| (head.parent as usize, site.squares[usize::from(head.lane)])),
            children: head.kept.into(),
        };
        self.nodes[..self.used].iter().map(expansion).collect()
    }
}
