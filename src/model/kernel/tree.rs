//! Select, expand and back up, on a tree that stores only expanded nodes.
//!
//! A child is a *key* in its parent: its value for the parent's mover, tagged so that the larger key
//! also wins a tie. Children are first expanded in the order of their first values, so the tags rank
//! expanded children in that order, above all leaves, which rank in reading order.

use super::Request;
use super::gains::{Gains, KeptWeights, TAG, TAKEN, TICK, WINS};
use super::random::{Noise, WideStream};
use super::site::Site;
use crate::model::Search;
use crate::model::search::{Expansion, Preference};
use std::hint::select_unpredictable;

type Key = i32;

const NO_CHILD: Key = i32::MIN;
/// In the tag of a key. The bits below count down from all ones: by rank if set, else by lane.
const EXPANDED: Key = TICK / 2;

#[inline(always)]
const fn value_of(key: Key) -> i32 {
    key & !TAG
}

/// The rank of an expanded child, or the lane of a leaf.
#[inline(always)]
const fn index_of(key: Key) -> usize {
    (!key & (EXPANDED - 1)) as usize
}

#[inline(always)]
fn largest<const LANES: usize>(keys: &[Key; LANES]) -> Key {
    let mut largest = NO_CHILD;
    for &key in keys {
        largest = largest.max(key);
    }
    largest
}

#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Node<const LANES: usize, const LINES: usize> {
    head: Head,
    /// The unsettled children other than the best, in no order.
    keys: [Key; LANES],
    gains: Gains<LANES, LINES>,
}

/// What selection and back-up read, in one cache line.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
struct Head {
    /// The best unsettled child, the second best, and the best settled child.
    best: Key,
    rival: Key,
    best_settled: Key,
    shared_gain: i32,
    parent: u32,
    /// This node's tag in its parent, and the lane played to reach it.
    tag: u8,
    lane: u8,
    /// Moves from the root.
    ply: u8,
    kept: u8,
    expanded: u8,
    lower: i8,
    upper: i8,
}

impl Head {
    #[inline(always)]
    fn is_settled(&self) -> bool {
        self.lower == self.upper
    }

    #[inline(always)]
    fn top(&self) -> Key {
        self.best.max(self.best_settled)
    }
}

/// What holds for all expansions of one search.
#[derive(Clone, Copy)]
struct Limits {
    win: i32,
    empty_squares: usize,
    /// A win from the root in one move.
    quickest_win: i8,
}

impl<const LANES: usize, const LINES: usize> Node<LANES, LINES> {
    /// Gives the node its children. Its gains, `shared_gain` and `ply` are set, and it is worth `value`.
    #[inline(always)]
    fn expand(&mut self, value: i32, noise: &[i32; LANES], threshold: i64, limits: Limits) {
        let head = &mut self.head;
        let gains = &self.gains.of[usize::from(head.ply % 2)];
        let base = value.wrapping_add(head.shared_gain);
        let mut keys = [NO_CHILD; LANES];
        for lane in 0..LANES {
            let key = value_of(gains[lane].wrapping_add(noise[lane]).wrapping_add(base))
                | (EXPANDED - 1 - lane as Key);
            keys[lane] = if gains[lane] & TAKEN == 0 { key } else { NO_CHILD };
        }
        let best = largest(&keys);
        let pruned = (i64::from(best | TAG) - threshold).max(NO_CHILD.into()) as Key;
        let (mut kept, mut wins, mut rival) = (0_u32, 0, NO_CHILD);
        for lane in 0..LANES {
            let (key, gain) = (keys[lane], gains[lane]);
            let keep = -i32::from(key > pruned);
            kept = kept.wrapping_sub(keep as u32);
            wins |= gain & keep;
            self.keys[lane] = if key > pruned && key != best { key } else { NO_CHILD };
            rival = rival.max(self.keys[lane]);
        }
        let win_now = limits.quickest_win.wrapping_sub(head.ply as i8);
        (head.best, head.rival, head.best_settled) = (best, rival, NO_CHILD);
        (head.lower, head.upper) = (1 - win_now, win_now - 1);
        (head.kept, head.expanded) = (kept as u8, 0);

        // A child that ends the game settles its parent, so it never needs a node.
        if wins & WINS != 0 {
            let (mut first_win, mut best_open) = (NO_CHILD, NO_CHILD);
            for lane in 0..LANES {
                let (key, wins) = (keys[lane], gains[lane] & WINS != 0);
                first_win = first_win.max(select_unpredictable(wins, key, NO_CHILD));
                best_open = best_open.max(select_unpredictable(wins, NO_CHILD, key));
            }
            head.best_settled = limits.win | (first_win & TAG);
            (head.lower, head.upper) = (win_now, win_now);
            // The winning moves are settled, so their noisy values no longer count.
            head.best = if best_open > pruned { best_open } else { NO_CHILD };
        } else if limits.empty_squares == usize::from(head.ply) + 1 {
            (head.best, head.best_settled, head.lower, head.upper) = (NO_CHILD, best & TAG, 0, 0);
        } else if head.is_settled() {
            // So deep that the children's bounds meet at 0 from the start.
            (head.best, head.best_settled) = (NO_CHILD, best);
        }
    }

    /// The rival becomes the best child, and the old best, now worth `key`, joins the others.
    #[inline(always)]
    fn switch_to_rival(&mut self, key: Key) {
        let rival = self.head.rival;
        let mut next = NO_CHILD;
        for other in &mut self.keys {
            // Any plainer form becomes a masked store, which is very slow on AMD's AVX2.
            *other = (*other).min(if *other == rival { key } else { rival });
            next = next.max(*other);
        }
        (self.head.best, self.head.rival) = (rival, next);
    }
}

/// The memory of a search over at most `LANES` empty squares and `LINES` open lines.
pub struct Arena<const LANES: usize, const LINES: usize, const STATES: usize> {
    /// In the order of expansion; the root is first.
    nodes: Vec<Node<LANES, LINES>>,
    /// By node and rank.
    children: Vec<[u32; LANES]>,
    used: usize,
    weights: KeptWeights<LINES, STATES>,
    noise: Noise,
}

impl<const LANES: usize, const LINES: usize, const STATES: usize> Arena<LANES, LINES, STATES> {
    pub fn new() -> Self {
        Self {
            nodes: Vec::new(),
            children: Vec::new(),
            used: 0,
            weights: KeptWeights::new(),
            noise: Noise::new(LANES),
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
        let threshold =
            (planner.prune_threshold * fixed.ticks).ceil().min(u32::MAX.into()) as i64 * i64::from(TICK);
        let noise_ticks = (planner.noise * fixed.ticks) as f32;
        let mut stream = WideStream::new(seed);
        if self.nodes.is_empty() {
            self.grow();
        }

        let root = &mut self.nodes[0];
        let values = self.weights.start(request, &mut stream, &mut root.gains);
        root.head = Head { shared_gain: values.shared_gain, ..Head::default() };
        let all_moves = root.gains.of[0];
        let mut root_threshold = threshold;
        if let Some(offered) = site.offered {
            for (gain, &square) in root.gains.of[0].iter_mut().zip(&site.squares) {
                *gain |= if offered.contains(square) { 0 } else { TAKEN };
            }
            root_threshold = u32::MAX.into();
        }
        self.noise.refill(&mut stream, noise_ticks, lanes, limit);
        root.expand(values.value, self.noise.take(lanes), root_threshold, limits);
        root.gains.of[0] = all_moves;

        search.preferences.clear();
        let (mut used, mut resume, mut preferred, mut stop) = (1, 0, usize::MAX, limit);
        loop {
            let lane = self.lane_to_play();
            if lane != preferred {
                search.preferences.push(Preference { since: used as u32, square: site.squares[lane] });
                (preferred, stop) = (lane, limit.min(used + stable_stop));
            }
            if used >= stop || self.nodes[0].head.is_settled() {
                break;
            }
            if used == self.nodes.len() {
                self.grow();
            }
            if self.noise.is_spent(lanes) {
                self.noise.refill(&mut stream, noise_ticks, lanes, limit - used);
            }
            let parent = self.select(resume);
            let value = self.add_best_child(site, parent, used);
            self.nodes[used].expand(value, self.noise.take(lanes), threshold, limits);
            self.back_up_bounds(used);
            resume = self.back_up_values(used);
            used += 1;
        }
        self.used = used;
        search.iterations = used as u32;
        search.value = fixed.decode(value_of(self.nodes[0].head.top()));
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
            let rival = node.head.rival;
            top = key.max(rival).max(node.head.best_settled);
            if key > rival {
                node.head.best = key;
            } else {
                node.switch_to_rival(key);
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
