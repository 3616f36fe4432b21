//! The regression of a target on people's answers, which grows by one trial at a time.

use game::{Square, SquareSet};

/// Rarer moves count as one answer.
const COMMON: f32 = 0.02;
/// An answer with less variance of its own follows from the others, as a trial's last one does.
const LEAST_VARIANCE: f32 = 1e-3;

/// Over as many entries as the shorter list has. Sums in lanes vectorise, and are the same on every CPU.
fn dot(first: &[f32], second: &[f32]) -> f32 {
    let (length, mut lanes) = (first.len().min(second.len()), [0.0f32; 16]);
    let [(first, first_rest), (second, second_rest)] =
        [first, second].map(|all| all[..length].as_chunks::<16>());
    for (first, second) in first.iter().zip(second) {
        for lane in 0..16 {
            lanes[lane] += first[lane] * second[lane];
        }
    }
    lanes.into_iter().chain(first_rest.iter().zip(second_rest).map(|(a, b)| a * b)).sum()
}

fn add_multiple(sums: &mut [f32], factor: f32, values: &[f32]) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += factor * value);
}

fn mean(values: &[f32]) -> f32 {
    values.iter().sum::<f32>() / values.len() as f32
}

struct Answer {
    squares: SquareSet,
    /// Its mean probability.
    share: f32,
    /// By person, its probability less the mean.
    deviations: Vec<f32>,
}

impl Answer {
    /// With a quantity that each person has.
    fn covariance(&self, values: &[f32]) -> f32 {
        dot(&self.deviations, values) / self.deviations.len() as f32
    }
}

/// What people may do in one trial.
pub struct Answers(Vec<Answer>);

impl Answers {
    /// From each square's probabilities, by person.
    pub fn new(moves: Vec<(Square, Vec<f32>)>) -> Self {
        let (mut answers, mut rare) = (Vec::new(), (SquareSet::EMPTY, vec![0.0; moves[0].1.len()]));
        for (square, each) in moves {
            if mean(&each) >= COMMON {
                answers.push((SquareSet::EMPTY.with(square), each));
            } else {
                rare.0 = rare.0.with(square);
                add_multiple(&mut rare.1, 1.0, &each);
            }
        }
        let centred = |(squares, mut deviations): (SquareSet, Vec<f32>)| {
            let share = mean(&deviations);
            deviations.iter_mut().for_each(|probability| *probability -= share);
            Answer { squares, share, deviations }
        };
        Self(answers.into_iter().chain([rare]).map(centred).filter(|answer| answer.share > 0.0).collect())
    }

    /// The variance of `targets`, whose mean is 0, that the answer alone explains.
    pub fn gain(&self, targets: &[f32]) -> f32 {
        self.0.iter().map(|answer| answer.covariance(targets).powi(2) / answer.share).sum()
    }

    /// See [`super::Chosen::moves`].
    pub fn by_side(&self, targets: &[f32]) -> Vec<(usize, [f64; 2])> {
        let of = |answer: &Answer| {
            let among = |is_high: bool| {
                let own =
                    answer.deviations.iter().zip(targets).filter(|(_, target)| (**target > 0.0) == is_high);
                let probabilities = own.map(|(deviation, _)| f64::from(answer.share + deviation));
                stats::mean(&Vec::from_iter(probabilities))
            };
            let square = answer.squares.iter().next().filter(|_| answer.squares.len() == 1)?;
            Some((square.index(), [false, true].map(among)))
        };
        self.0.iter().filter_map(of).collect()
    }
}

/// The predictors are whether each answer was given. Their covariances follow from the probabilities, since one
/// person's trials are independent, and a Cholesky factorisation makes them uncorrelated as they come.
pub struct Regression<'a> {
    targets: &'a [f32],
    /// Each uncorrelated predictor: its expectation for each person, then its value for each newcomer.
    predictors: Vec<Vec<f32>>,
    /// By person, the target less its expected estimate.
    pub residuals: Vec<f32>,
    /// By newcomer, of whom only the moves are known.
    pub estimates: Vec<f32>,
}

impl<'a> Regression<'a> {
    /// The mean of `targets` is 0.
    pub fn new(targets: &'a [f32], newcomers: usize) -> Self {
        Self { targets, predictors: Vec::new(), residuals: targets.to_vec(), estimates: vec![0.0; newcomers] }
    }

    /// `played` is by newcomer.
    pub fn add(&mut self, answers: &Answers, played: &[Square]) {
        let (people, earlier) = (self.targets.len(), self.predictors.len());
        // This trial's rows of the factor: the answer's share, its loadings, and the diagonal.
        let mut rows: Vec<(f32, Vec<f32>, f32)> = Vec::new();
        for answer @ &Answer { squares, share, .. } in &answers.0 {
            let mut loadings =
                Vec::from_iter(self.predictors[..earlier].iter().map(|own| answer.covariance(own)));
            for (other_share, other_loadings, diagonal) in &rows {
                // Two answers of one trial exclude each other.
                loadings.push((-share * other_share - dot(&loadings, other_loadings)) / diagonal);
            }
            let variance = share * (1.0 - share) - dot(&loadings, &loadings);
            if variance < LEAST_VARIANCE {
                continue;
            }
            let mut predictor = answer.deviations.clone();
            predictor.extend(played.iter().map(|&square| f32::from(squares.contains(square)) - share));
            for (loading, other) in loadings.iter().zip(&self.predictors) {
                add_multiple(&mut predictor, -loading, other);
            }
            let diagonal = variance.sqrt();
            predictor.iter_mut().for_each(|value| *value /= diagonal);
            let slope = dot(self.targets, &predictor) / people as f32;
            add_multiple(&mut self.residuals, -slope, &predictor[..people]);
            add_multiple(&mut self.estimates, slope, &predictor[people..]);
            self.predictors.push(predictor);
            rows.push((share, loadings, diagonal));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Two kinds of people, each with a favourite of three moves. The rule for n such trials is known: the
    /// sum of the scores 1, -1 and 0, which have means of ±0.5 and a variance of 0.45, times 0.5 / (0.45 + 0.25 n).
    #[test]
    fn repeated_trials_give_the_known_linear_rule() {
        let (squares, targets) = ([0, 1, 2].map(Square::new), [1.0, -1.0].repeat(10));
        let each = [[0.6, 0.1], [0.1, 0.6], [0.3, 0.3]].map(|kinds| kinds.repeat(10));
        let answers = Answers::new(squares.into_iter().zip(each).collect());
        assert!((answers.gain(&targets) - 0.25 / 0.7).abs() < 1e-5);
        let mut regression = Regression::new(&targets, 3);
        for trials in [1.0, 2.0, 3.0] {
            regression.add(&answers, &squares);
            let slope = 0.5 / (0.45 + 0.25 * trials);
            for (estimate, score) in regression.estimates.iter().zip([1.0, -1.0, 0.0]) {
                assert!((estimate - slope * trials * score).abs() < 1e-4, "{:?}", regression.estimates);
            }
            assert!((regression.residuals[0] - (1.0 - slope * trials * 0.5)).abs() < 1e-4);
        }
    }
}
