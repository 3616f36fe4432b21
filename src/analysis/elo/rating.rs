//! Ratings from results: the mode of a posterior, and the curvature there.
//!
//! With d = x's rating - o's rating + advantage, and F(z) = 1 / (1 + 10^(-z / 400)), x wins with
//! probability F(d - margin), o with F(-d - margin), and the rest is drawn. The log posterior is concave.

use super::record::Score;
use anyhow::{Context, Result, bail, ensure};
use game::Player;
use nalgebra::DVector;
use stats::{Estimate, SparsePrecision};

/// Elo points in one unit of log odds.
const POINTS: f64 = 400.0 / std::f64::consts::LN_10;
/// The standard deviation of the advantage's normal prior, in Elo points.
const ADVANTAGE_SD: f64 = 200.0;
/// The mode of the draw margin's gamma prior (of shape 2), which keeps it positive when nobody draws.
const MARGIN_MODE: f64 = 100.0;
/// Without a small pool of common opponents, the errors take a time that grows as players times games.
const MAX_PLAYERS: usize = 100_000;
const MAX_STEPS: usize = 200;
const UNDETERMINED: &str = "the ratings are not determined; lower --prior-sd";

/// A finished game between two numbered players, from the first one's point of view.
#[derive(Clone, Copy, Debug)]
pub struct Pairing {
    pub players: [usize; 2],
    /// Where it is unknown, neither player gets the advantage.
    pub side: Option<Player>,
    pub score: Score,
}

/// In Elo points.
pub struct Ratings {
    /// Relative to the mean of all players.
    pub players: Vec<Estimate>,
    /// Of x over o.
    pub advantage: Estimate,
    pub draw_margin: Estimate,
}

/// Rates players `0..players`, each with a normal prior of `prior_sd` Elo points.
pub fn rate(players: usize, games: &[Pairing], prior_sd: f64) -> Result<Ratings> {
    let is_small = players <= MAX_PLAYERS;
    ensure!(is_small, "{players} players are too many to rate at once; the limit is {MAX_PLAYERS}");
    let prior_sd = prior_sd / POINTS;
    let posterior = Posterior { players, advantage: players, margin: players + 1, games, prior_sd };
    let mut point = DVector::zeros(players + 2);
    point[posterior.margin] = MARGIN_MODE / POINTS;
    for _ in 0..MAX_STEPS {
        let (gradient, precision) = posterior.derivatives(&point);
        let mut step = DVector::from_vec(precision.solve(gradient.as_slice()).context(UNDETERMINED)?);
        if step.dot(&gradient) < 1e-9 {
            let variances = precision.variances(players).context(UNDETERMINED)?;
            let estimate =
                |at: usize| Estimate { value: POINTS * point[at], se: POINTS * variances[at].sqrt() };
            let [advantage, draw_margin] = [posterior.advantage, posterior.margin].map(estimate);
            return Ok(Ratings { players: (0..players).map(estimate).collect(), advantage, draw_margin });
        }
        // The slack lets the last, tiny steps through the rounding of a long sum.
        let floor = posterior.log_density(&point) * (1.0 + 1e-10) - 1e-10;
        while posterior.log_density(&(&point + &step)) < floor {
            step /= 2.0;
        }
        point += step;
    }
    bail!("the ratings did not converge; lower --prior-sd")
}

/// Over the ratings, then the unknowns at the places `advantage` and `margin`, all in log odds.
struct Posterior<'a> {
    players: usize,
    advantage: usize,
    margin: usize,
    games: &'a [Pairing],
    prior_sd: f64,
}

/// A factor F(z) of the likelihood, as the coefficient of each unknown in z.
type Factor = [(usize, f64); 4];

impl Posterior<'_> {
    /// A draw's probability is F(d + margin) F(-d + margin) (1 - exp(-2 margin)); the last part is not here.
    fn factors(&self) -> impl Iterator<Item = Factor> {
        self.games.iter().flat_map(move |game| {
            let side = game.side.map_or(0.0, |side| if side == Player::X { 1.0 } else { -1.0 });
            let signs: &[(f64, f64)] = match game.score {
                Score::Win => &[(1.0, -1.0)],
                Score::Loss => &[(-1.0, -1.0)],
                Score::Draw => &[(1.0, 1.0), (-1.0, 1.0)],
            };
            let [first, second] = game.players;
            signs.iter().map(move |&(lead, margin)| {
                [(first, lead), (second, -lead), (self.advantage, lead * side), (self.margin, margin)]
            })
        })
    }

    fn draws(&self) -> f64 {
        self.games.iter().filter(|game| game.score == Score::Draw).count() as f64
    }

    /// The precision of each normal prior.
    fn normal_priors(&self) -> impl Iterator<Item = (usize, f64)> {
        let ratings = (0..self.players).map(|player| (player, self.prior_sd.powi(-2)));
        ratings.chain([(self.advantage, (ADVANTAGE_SD / POINTS).powi(-2))])
    }

    fn log_density(&self, point: &DVector<f64>) -> f64 {
        let margin = point[self.margin];
        if margin <= 0.0 {
            return f64::NEG_INFINITY;
        }
        let factors: f64 = self.factors().map(|factor| logistic(factor, point).ln()).sum();
        let priors: f64 = self.normal_priors().map(|(at, precision)| precision * point[at].powi(2)).sum();
        factors + self.draws() * (-(-2.0 * margin).exp_m1()).ln() - 0.5 * priors + margin.ln()
            - margin * POINTS / MARGIN_MODE
    }

    /// The gradient, and the negative of the Hessian.
    fn derivatives(&self, point: &DVector<f64>) -> (DVector<f64>, SparsePrecision) {
        let (mut gradient, mut diagonal) = (DVector::zeros(point.len()), vec![0.0; point.len()]);
        for (index, prior) in self.normal_priors() {
            (gradient[index], diagonal[index]) = (-prior * point[index], prior);
        }
        let (index, margin, draws) = (self.margin, point[self.margin], self.draws());
        gradient[index] = 2.0 * draws / (2.0 * margin).exp_m1() + 1.0 / margin - POINTS / MARGIN_MODE;
        diagonal[index] = draws / margin.sinh().powi(2) + margin.powi(-2);
        let mut precision = SparsePrecision::new(diagonal);
        for factor in self.factors() {
            let probability = logistic(factor, point);
            factor.iter().for_each(|&(index, weight)| gradient[index] += (1.0 - probability) * weight);
            precision.add(probability * (1.0 - probability), &factor);
        }
        (gradient, precision)
    }
}

fn logistic(factor: Factor, point: &DVector<f64>) -> f64 {
    let z: f64 = factor.iter().map(|&(index, weight)| weight * point[index]).sum();
    1.0 / (1.0 + (-z).exp())
}

/// Numbers each player's group from 1. Players share a group if a chain of games links them.
pub fn linked_groups(players: usize, games: &[Pairing]) -> Vec<usize> {
    let mut opponents = vec![Vec::new(); players];
    for &Pairing { players: [first, second], .. } in games {
        opponents[first].push(second);
        opponents[second].push(first);
    }
    let (mut groups, mut count) = (vec![0; players], 0);
    for founder in 0..players {
        count += usize::from(groups[founder] == 0);
        let mut reached = vec![founder];
        while let Some(player) = reached.pop() {
            if groups[player] == 0 {
                groups[player] = count;
                reached.extend(&opponents[player]);
            }
        }
    }
    groups
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand_distr::{Distribution, Normal};
    use stats::{Interval, Seed, Z_95};

    const ADVANTAGE: f64 = 60.0;
    const MARGIN: f64 = 90.0;

    /// Every ordered pair plays `rounds` games.
    fn tournament(strengths: &[f64], rounds: u64, seed: Seed) -> Vec<Pairing> {
        let chance = |lead: f64| 1.0 / (1.0 + 10f64.powf((MARGIN - lead) / 400.0));
        let mut games = Vec::new();
        for (x, o) in (0..strengths.len()).flat_map(|x| (0..strengths.len()).map(move |o| (x, o))) {
            let lead = strengths[x] - strengths[o] + ADVANTAGE;
            for _ in (0..rounds).filter(|_| x != o) {
                let score = match seed.nth(games.len() as u64).uniform() {
                    draw if draw < chance(lead) => Score::Win,
                    draw if 1.0 - draw < chance(-lead) => Score::Loss,
                    _ => Score::Draw,
                };
                games.push(Pairing { players: [x, o], side: Some(Player::X), score });
            }
        }
        games
    }

    #[test]
    fn recovers_strengths_advantage_and_draw_margin() {
        let strengths = [-300.0, -100.0, 0.0, 50.0, 350.0];
        let ratings = rate(5, &tournament(&strengths, 1000, Seed::new(1)), 500.0).unwrap();
        let others = [(&ratings.advantage, ADVANTAGE), (&ratings.draw_margin, MARGIN)];
        for (estimate, truth) in ratings.players.iter().zip(strengths).chain(others) {
            println!("{truth}: {estimate:.1?}");
            assert!((estimate.value - truth).abs() < 3.0 * estimate.se && estimate.se < 6.0);
        }
    }

    #[test]
    fn intervals_cover_the_truth_nineteen_times_in_twenty() {
        let mut covered = 0;
        for seed in (0..200).map(Seed::new) {
            let strengths: Vec<f64> =
                Normal::new(0.0, 200.0).unwrap().sample_iter(seed.stream()).take(12).collect();
            let mean = strengths.iter().sum::<f64>() / 12.0;
            let ratings = rate(12, &tournament(&strengths, 1, seed), 500.0).unwrap();
            for (estimate, strength) in ratings.players.iter().zip(strengths) {
                let Interval { low, high, .. } = estimate.within(Z_95);
                covered += usize::from((low..high).contains(&(strength - mean)));
            }
        }
        println!("{covered} of 2400 intervals cover");
        assert!((2230..2330).contains(&covered), "{covered}");
    }

    #[test]
    fn an_unbeaten_player_stays_finite_and_gains_with_more_wins() {
        let rating = |score, games| {
            let pairing = Pairing { players: [0, 1], side: None, score };
            rate(2, &vec![pairing; games], 500.0).unwrap().players[0].value
        };
        assert!(0.0 < rating(Score::Win, 1) && rating(Score::Win, 1) < rating(Score::Win, 1000));
        assert!(rating(Score::Win, 1000) < 1000.0);
        assert!(rating(Score::Draw, 1000).abs() < 1e-6);
    }

    #[test]
    fn players_without_a_chain_of_games_are_in_different_groups() {
        let games =
            [[0, 3], [1, 2], [4, 3]].map(|players| Pairing { players, side: None, score: Score::Win });
        assert_eq!(linked_groups(5, &games), [1, 2, 2, 1, 1]);
    }
}
