//! A network trained by self-play, and tested against the one that it started from.

use super::{Ended, open};
use crate::network::{WEIGHTS_FILE, train_once};
use crate::sandbox::zero::training::{Course, Learner, Round};
use crate::sandbox::zero::{DESIGN, contest::Score, contest::duel};
use data::{Frame, weights::Weights};

data::columns! {
    pub struct Progress {
        games: u32, mean_moves: f64, x_win_rate: f64, loss: f64, policy_divergence: f64, learning_rate: f64,
    }
}

data::tables! { pub struct Training { summary: Frame<Score>, training: Frame<Progress> } }

/// Starts `from` these weights, or else from random ones.
pub fn train(course: Course, from: Option<&Weights>, session: &run::Session) -> Ended<Training> {
    let (Course { rules, games, simulations, test_games }, seed) = (course, session.seed());
    let start = match from {
        Some(weights) => weights.check_grid(rules.into()).map(|()| weights.network.clone())?,
        None => DESIGN.untrained(rules.into(), seed.named("weights")).into(),
    };
    let settings = serde_json::json!({
        "board": [rules.rows(), rules.cols()], "k": rules.k(), "games": games, "simulations": simulations,
        "from": from.map(|_| data::weights_file::digest(&start)), "test_games": test_games,
    });
    let run = open(session, "train", settings)?;
    let (outcome, tally) = run::proceed!(train_once(&run, |job, progress| {
        let learner =
            run.in_rounds(job, progress, || Learner::new(&start), |own| course.advance(own, seed))?;
        let network = DESIGN.with_weights(start.grid, learner.outcome.weights.clone());
        let tally = duel(game::Position::empty(rules), [&network, &start], test_games, seed.named("test"));
        Ok((learner.outcome, tally))
    }));
    let progress = |&Round { games, mean_moves, x_wins: x_win_rate, loss, divergence, rate }| {
        let (policy_divergence, learning_rate) = (divergence, rate.into());
        Progress { games, mean_moves, x_win_rate, loss, policy_divergence, learning_rate }
    };
    let training = outcome.rounds.iter().map(progress).collect();
    run.attach(WEIGHTS_FILE, data::weights_file::bytes(&DESIGN.with_weights(start.grid, outcome.weights)));
    run.finish(Training { summary: Frame::from_iter([tally.score()]), training })
}
