//! What the network reads of a position: numbers for each empty square.
//!
//! Patterns tell what one look would play. What a deep search finds is told by pilot searches, whose vectors
//! and seeds belong to the emulator. So the same position always gives the same numbers, under any model.

use super::emulator::Emulator;
use super::extras::{Extras, Reader, is_open_weight};
use super::region::Region;
use game::{Position, Rules, Square};
use model::{Algorithm, Cue, Limit, Model, Pattern, Planner, Sampler, Search, WIN, centrality, occupancy};
use serde::{Deserialize, Serialize};
use stats::Seed;

/// Those that every model has.
const FEATURES: usize = 36;
/// Numbers are kept as whole multiples of this, in a byte each.
const STEP: f64 = 1.0 / 24.0;
/// So many of the searches from the position itself go on through this span of iterations.
const SPANS: [(usize, [u32; 2]); 9] = [
    (192, [1, 2]),
    (192, [2, 4]),
    (192, [4, 12]),
    (64, [1, 2]),
    (64, [12, 32]),
    (64, [32, 96]),
    (16, [1, 2]),
    (16, [96, 256]),
    (16, [256, 640]),
];
/// The iterations of the searches after each move that have no noise and drop nothing.
const REPLIES: [u32; 3] = [1, 6, 120];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pilots {
    /// Values of the model's parameters, which take turns. The first is the region's centre.
    pub vectors: Vec<Vec<f64>>,
    seed: u64,
    /// Format 1 has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) extras: Option<Extras>,
}

/// [`Pilots`] ready to search.
pub struct Pilot {
    from_root: Vec<Planner>,
    replies: [Planner; REPLIES.len()],
    seed: Seed,
    extras: Reader,
    /// One for each number that it gives a square.
    pub(super) names: Vec<String>,
}

impl Pilots {
    pub fn draw(model: &Model, region: &Region, seed: Seed) -> Self {
        let mut random = seed.stream();
        let brief = |values: Vec<f64>| values.into_iter().map(|value| f64::from(value as f32)).collect();
        let spreads = (0..64).map(|number| if number == 0 { 0.0 } else { 0.6 });
        Self {
            vectors: spreads.map(|spread| brief(region.draw(model, spread, &mut random))).collect(),
            seed: seed.bits(),
            extras: None,
        }
    }

    /// Takes the values of the pilots of `start`. A new weight stays at 0, so that they play as before.
    pub fn follow(&mut self, model: &Model, start: &Emulator) {
        for (own, theirs) in self.vectors.iter_mut().zip(&start.pilots().vectors) {
            for (at, parameter) in model.parameters.iter().enumerate() {
                match start.model.index_of(&parameter.name) {
                    Some(index) => own[at] = theirs[index],
                    None if is_open_weight(parameter) => own[at] = 0.0,
                    None => (),
                }
            }
        }
    }

    pub fn with_extras(self, model: &Model, rules: Rules, region: &Region) -> Self {
        Self { extras: Some(Extras::of(model, rules, region, &self.vectors[0])), ..self }
    }

    pub fn of(&self, model: &Model) -> Pilot {
        let planner = |number: usize, iterations| {
            let mut planner = model.planner(&self.vectors[number % self.vectors.len()]);
            // Minimax has no iterations to count through.
            if self.extras.is_some() && matches!(planner.algorithm, Algorithm::FixedDepth(_)) {
                planner.algorithm = Algorithm::BestFirst;
            }
            planner.with_limit(Limit::Fixed(iterations))
        };
        let longest = |number| {
            SPANS.iter().filter(|(count, _)| number < *count).fold(1, |most, span| most.max(span.1[1] - 1))
        };
        let extras = self.extras.clone().unwrap_or_default();
        let biases = planner(0, 1).biases.into_iter().map(|(bias, _)| bias.name.to_string());
        Pilot {
            from_root: (0..SPANS[0].0).map(|number| planner(number, longest(number))).collect(),
            // A search does not expect its opponent to be biased.
            replies: REPLIES
                .map(|iterations| Planner { biases: Vec::new(), ..planner(0, iterations).without_chance() }),
            seed: Seed::new(self.seed),
            extras: extras.reader(model, &self.vectors[0]),
            names: (0..FEATURES).map(|at| at.to_string()).chain(biases).chain(extras.names()).collect(),
        }
    }
}

fn as_steps(number: f64) -> i8 {
    (number / STEP).round() as i8
}

pub fn as_inputs(features: &[i8]) -> Vec<f32> {
    features.iter().map(|&steps| f32::from(steps) * STEP as f32).collect()
}

/// Whether the search sees a win for its mover, whether it sees a loss, and otherwise its value.
pub(super) fn verdict(search: &Search) -> [f64; 3] {
    let is_decided = search.value.abs() > WIN / 2.0;
    let value = if is_decided { 0.0 } else { (search.value / 8.0).asinh() };
    [f64::from(is_decided && search.value > 0.0), f64::from(is_decided && search.value < 0.0), value]
}

impl Pilot {
    /// The numbers that it gives a square.
    pub fn width(&self) -> usize {
        self.names.len()
    }

    /// [`Self::width`] numbers for each empty square, in reading order.
    pub fn features(&self, position: &Position) -> Vec<i8> {
        let seed = self.seed.named(&position.to_string());
        let (shares, outlook) = self.search_from_root(position, seed.named("root"));
        let heuristic = &self.replies[0].heuristic;
        let (value, pieces) =
            (heuristic.value(position), position.rules().squares() - position.empty_squares());
        let mut numbers = Vec::with_capacity(position.empty_squares().len() * self.width());
        let extras = self.extras.columns(position);
        for (place, square) in position.empty_squares().iter().enumerate() {
            let gain = -heuristic.value(&position.after(square)) - value;
            numbers.extend(patterns(position, square));
            numbers.extend([2.0 * centrality(position.rules(), square), (gain / 3.0).asinh()]);
            numbers.push(4.0 * pieces.len() as f64 / position.rules().square_count() as f64);
            numbers.extend(shares[square.index()].map(|share| 5.0 * share.sqrt()));
            numbers.extend(outlook);
            self.search_replies(&position.after(square), seed.named("replies"), &mut numbers);
            numbers
                .extend(self.from_root[0].biases.iter().map(|(bias, _)| 2.0 * bias.pull(position, square)));
            numbers.extend(extras.iter().map(|column| column[place]));
        }
        assert_eq!(numbers.len(), position.empty_squares().len() * self.width());
        numbers.into_iter().map(as_steps).collect()
    }

    /// By square and span, how much of the time it is the choice; and how often the longest searches see a
    /// win or a loss.
    fn search_from_root(&self, position: &Position, seed: Seed) -> (Vec<[f64; SPANS.len()]>, [f64; 2]) {
        let mut shares = vec![[0.0; SPANS.len()]; position.rules().square_count()];
        let (mut outlook, longest) = ([0.0; 2], SPANS[SPANS.len() - 1].0);
        Sampler::at(position, |sampler| {
            for (number, planner) in self.from_root.iter().enumerate() {
                let search = sampler.search(planner, seed.nth(number as u64));
                for (at, preference) in search.preferences.iter().enumerate() {
                    let since = if at == 0 { 1 } else { preference.since };
                    let until = search.preferences.get(at + 1).map_or(u32::MAX, |next| next.since);
                    for (share, &(count, [from, to])) in
                        shares[preference.square.index()].iter_mut().zip(&SPANS)
                    {
                        let held =
                            if number < count { until.min(to).saturating_sub(since.max(from)) } else { 0 };
                        *share += f64::from(held) / f64::from(to - from) / count as f64;
                    }
                }
                if number < longest {
                    outlook
                        .iter_mut()
                        .zip(verdict(search))
                        .for_each(|(sum, seen)| *sum += 2.0 * seen / longest as f64);
                }
            }
        });
        (shares, outlook)
    }

    /// Adds what the opponent makes of the position `after` a move.
    fn search_replies(&self, after: &Position, seed: Seed, numbers: &mut Vec<f64>) {
        const COUNT: usize = 3 * REPLIES.len() + 1;
        if after.check_in_play().is_err() {
            return numbers.extend([0.0; COUNT]);
        }
        let length = |search: &Search| f64::from(search.iterations.max(1)).ln() / 2.0;
        Sampler::at(after, |sampler| {
            for (number, planner) in self.replies.iter().enumerate() {
                let search = sampler.search(planner, seed);
                numbers.extend(verdict(search));
                numbers.extend((number + 1 == REPLIES.len()).then(|| length(search)));
            }
        });
    }
}

/// By pattern, how many the move makes, uses up and blocks; then the empty lines through the square, and
/// those of the opponent that hold no pattern yet.
fn patterns(position: &Position, square: Square) -> [f64; 12] {
    let (rules, mut counts) = (position.rules(), [0.0; 12]);
    let [own, other] = [position.mover(), position.mover().opponent()].map(|player| position.pieces(player));
    for line in &rules.lines_by_square()[square.index()] {
        let pattern =
            |pieces| Pattern::of(occupancy(line, pieces), rules.k()).map(|pattern| pattern as usize);
        let places = match ((line.squares & own).is_empty(), (line.squares & other).is_empty()) {
            (true, true) => [Some(10), None],
            (false, true) => [pattern(own.with(square)), pattern(own).map(|kind| 4 + kind)],
            (true, false) => [Some(pattern(other).map_or(11, |kind| 7 + kind)), None],
            (false, false) => [None; 2],
        };
        places.into_iter().flatten().for_each(|place| counts[place] += 0.75);
    }
    counts
}

pub const FURTHER_INPUTS: usize = Cue::NAMED.len() + 7;

/// Each square's `features`, and then its further inputs.
pub fn with_further_inputs(features: &[i8], position: &Position) -> Vec<i8> {
    let squares = position.empty_squares();
    let each = features.chunks(features.len() / squares.len()).zip(squares.iter());
    each.flat_map(|(own, square)| own.iter().copied().chain(further_inputs(position, square).map(as_steps)))
        .collect()
}

/// What the model may not know of a square: every cue, its place, and the pieces that touch it.
fn further_inputs(position: &Position, square: Square) -> [f64; FURTHER_INPUTS] {
    let (rules, mut inputs) =
        (position.rules(), Vec::from_iter(Cue::NAMED.map(|(_, cue)| 2.0 * cue.of(position, square))));
    let (row, col) = rules.coordinates(square);
    inputs.extend(
        [(row, rules.rows()), (col, rules.cols())].map(|(at, all)| 4.0 * at as f64 / (all - 1) as f64 - 2.0),
    );
    inputs.push(2.0 * f64::from(position.pieces(position.mover()).is_empty()));
    for player in [position.mover(), position.mover().opponent()] {
        for distance in [1, 2] {
            let touches = |&other: &Square| {
                let (other_row, other_col) = rules.coordinates(other);
                row.abs_diff(other_row).pow(2) + col.abs_diff(other_col).pow(2) == distance
            };
            inputs.push(position.pieces(player).iter().filter(touches).count() as f64);
        }
    }
    inputs.try_into().expect("they are counted")
}
