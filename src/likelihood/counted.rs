//! An unbiased log-probability from a set number of simulations, where a guess tells how many are worth making.
//!
//! A move is played by a lapse with a known chance f, and otherwise by a search with the chance h. Its negative
//! log-probability is the sum over j of (1 - f)^j (1 - h)^j / j, and the chance that j of the simulations all miss
//! estimates (1 - h)^j. If every one misses, inverse binomial sampling supplies the later terms. So lapses add no
//! noise, and a move that no search would play has none at all.

use crate::ibs::Nll;

/// What one simulation of a trial gives.
#[derive(Clone, Copy, PartialEq)]
pub enum Draw {
    Hit,
    Miss,
    /// A lapse that fell on the move.
    Luck,
}

/// For each repeat, so many simulations give a typical move the variance of inverse binomial sampling.
const DRAWS_A_REPEAT: f64 = 4.0;

/// The even number of simulations for a move whose probability is about `guess`, of which `floor` is from lapses.
pub fn draws(guess: f64, floor: f64, repeats: f64) -> u64 {
    // A guess of never, or of always, may be wrong.
    let searched = ((guess - floor).max(0.0) + 0.1 * floor).min(0.95);
    let deviation = (searched * (1.0 - searched)).sqrt() / (searched + floor);
    2 * (DRAWS_A_REPEAT / 2.0 * repeats * deviation).ceil() as u64
}

/// The estimate, and a number that is as large as its error and varies with that of another model that has the same
/// random draws. `floor` is the chance of [`Draw::Luck`], and `simulate` is given 0, 1, 2 and so on.
pub fn estimate(draws: u64, floor: f64, mut simulate: impl FnMut(u64) -> Draw) -> (Nll, f64) {
    let mut all = (0..).map(|number| (number, simulate(number)));
    let (mut hits, mut lead) = (0, 0.0);
    for (number, draw) in all.by_ref().filter(|&(_, draw)| draw != Draw::Luck).take(draws as usize) {
        if draw == Draw::Hit {
            (hits, lead) = (hits + 1, lead + if number % 2 == 0 { 1.0 } else { -1.0 });
        }
    }
    let (count, misses) = (draws as f64, draws - hits);
    let [nll, squared] = if hits > 0 {
        lead /= (hits as f64 * misses.max(1) as f64 / (count - 1.0)).sqrt();
        series(misses, |done| (1.0 - floor) * (misses - done) as f64 / (draws - done) as f64)
    } else {
        let whole = [-floor.ln(), floor.ln().powi(2)];
        match (1..).zip(all).find(|(_, (_, draw))| *draw != Draw::Miss).expect("the draws have no end") {
            (further, (number, Draw::Hit)) => {
                // The terms from here on go, and stand for those of the times that luck came first.
                let (kept, survival) =
                    (series(draws + further - 1, |_| 1.0 - floor), (1.0 - floor).powf(further as f64));
                lead = if number % 2 == 0 { 1.0 } else { -1.0 };
                [0, 1].map(
                    |at| if floor > 0.0 { whole[at] - (whole[at] - kept[at]) / survival } else { kept[at] },
                )
            }
            _ => whole,
        }
    };
    let variance = (nll * nll - squared).max(0.0);
    (Nll { nll, variance }, lead * variance.sqrt())
}

/// The first `terms` of the power series of -log(1 - x) and of its square, where `factor` leads to each next power.
fn series(terms: u64, factor: impl Fn(u64) -> f64) -> [f64; 2] {
    let (mut sums, mut power, mut harmonic) = ([0.0; 2], 1.0, 0.0);
    for done in 0..terms {
        let inverse = ((done + 1) as f64).recip();
        power *= factor(done);
        sums = [sums[0] + power * inverse, sums[1] + 2.0 * harmonic * power * inverse];
        harmonic += inverse;
        if power < 1e-12 {
            break;
        }
    }
    sums
}

#[cfg(test)]
mod tests {
    use super::*;
    use stats::{Estimate, Seed, mean};

    fn coin(floor: f64, chance: f64, draws: u64, trial: u64) -> (Nll, f64) {
        estimate(draws, floor, |number| match Seed::new(trial).nth(number).uniform() {
            own if own < floor => Draw::Luck,
            own if own < floor + (1.0 - floor) * chance => Draw::Hit,
            _ => Draw::Miss,
        })
    }

    #[test]
    fn the_mean_and_the_variance_are_right_however_few_the_draws() {
        for (floor, chance, draws) in [
            (0.0, 0.05, 10),
            (0.001, 0.3, 2),
            (0.001, 0.9, 40),
            (0.01, 0.01, 10),
            (0.01, 0.002, 300),
            (0.3, 0.2, 4),
            (0.002, 0.05, 200),
        ] {
            let all = Vec::from_iter((0..30_000).map(|trial| coin(floor, chance, draws, trial)));
            let truth = -(floor + (1.0 - floor) * chance).ln();
            let Estimate { value, se } = Estimate::mean(all.iter().map(|(own, _)| own.nll));
            assert!((value - truth).abs() < 3.5 * se, "{chance}: {value} against {truth}");
            let of = |part: &dyn Fn(&(Nll, f64)) -> f64| mean(&Vec::from_iter(all.iter().map(part)));
            let scatter = of(&|(own, _)| (own.nll - truth).powi(2));
            for claimed in [of(&|(own, _)| own.variance), of(&|(_, deviation)| deviation.powi(2))] {
                assert!((0.93..1.1).contains(&(claimed / scatter)), "{chance}: {claimed} against {scatter}");
            }
        }
    }

    #[test]
    fn a_move_that_only_a_lapse_plays_has_its_exact_score() {
        assert_eq!(coin(0.002, 0.0, 10, 1), (Nll { nll: -0.002f64.ln(), variance: 0.0 }, 0.0));
    }

    #[test]
    fn deviations_give_the_error_of_a_difference_under_shared_draws() {
        let gap = |trial| {
            let [(one, first), (other, second)] =
                [(0.2, 200), (0.15, 240)].map(|(own, draws)| coin(0.001, own, draws, trial));
            [one.nll - other.nll, first - second]
        };
        let (gaps, claims): (Vec<f64>, Vec<f64>) =
            (0..10_000).map(gap).map(|[gap, claim]| (gap, claim * claim)).unzip();
        assert!((mean(&claims) / stats::covariance(&gaps, &gaps) - 1.0).abs() < 0.08);
    }
}
