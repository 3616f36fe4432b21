//! Each agent's lapse rate for each person, and for everybody.

use super::board::{Placement, Puzzle, State};
use super::{agent::Agent, log::Attempt, puzzles::Entry, roster::Roster};
use crate::{Ended, all_of};
use anyhow::ensure;
use data::Frame;
use run::{Fingerprint, Job, Run, Session};
use serde::{Deserialize, Serialize};
use stats::{Interval, Z_90, group_by, root};

data::columns! {
    /// The lapse rate is NaN if no placement tells the agent from chance. Its interval is 90%, by the
    /// likelihood ratio. The negative log-likelihoods are per placement.
    pub struct LapseFit { n_placements: usize, lapse: Interval, nll: f64, chance_nll: f64 }
    /// `share_best` is the share of people whom this agent fits best.
    pub struct Pooled { agent: String, fit: LapseFit, share_best: f64 }
    pub struct Individual { agent: String, fit: LapseFit }
}

data::tables! { pub struct Lapses { summary: Frame<Pooled>, params: Frame<Individual> } }

pub fn fit(entries: &[Entry], attempts: &[Attempt], roster: &Roster, session: &Session) -> Ended<Lapses> {
    let agents = roster.agents()?;
    let begun = attempts.iter().filter(|attempt| !attempt.placements.is_empty());
    let people = group_by(begun, |attempt| &attempt.participant);
    ensure!(!people.is_empty(), "the log holds no placement to fit");
    let run = Run::open(session, "tiling fit", &roster.settings())?;
    let mut jobs = Vec::new();
    for (id, attempts) in &people {
        let content = attempts.iter().map(|own| (&entries[own.puzzle].puzzle, &own.placements));
        let content = Vec::from_iter(content);
        for (name, agent) in &agents {
            let (name, inputs) = (format!("participant {id}, agent {name}"), Fingerprint::of(&content));
            jobs.push(Job { name, inputs, cost: content.len() as u64, task: (*agent, content.clone()) });
        }
    }
    let choices = all_of!(run.stage("evidence", &jobs, |(agent, attempts), _| {
        Ok(Vec::from_iter(attempts.iter().flat_map(|(puzzle, made)| Probability::of(*agent, puzzle, made))))
    }));

    let (mut params, mut best_for) = (Frame::new(&["participant"]), vec![0.0; agents.len()]);
    for ((id, _), by_agent) in people.iter().zip(choices.chunks(agents.len())) {
        let fits: Vec<LapseFit> = by_agent.iter().map(|choices| LapseFit::of(choices)).collect();
        let is_best = |fit: &LapseFit| fits.iter().all(|other| fit.nll <= other.nll + 1e-9);
        let ties = fits.iter().filter(|fit| is_best(fit)).count();
        for (((name, _), fit), credit) in agents.iter().zip(&fits).zip(&mut best_for) {
            *credit += f64::from(is_best(fit)) / ties as f64;
            params.push(&[id], Individual { agent: name.clone(), fit: fit.clone() });
        }
    }
    let summary = agents.iter().enumerate().map(|(at, (name, _))| {
        let pooled: Vec<_> = choices.iter().skip(at).step_by(agents.len()).flatten().copied().collect();
        let share_best = best_for[at] / people.len() as f64;
        Pooled { agent: name.clone(), fit: LapseFit::of(&pooled), share_best }
    });
    run.finish(Lapses { summary: summary.collect(), params })
}

/// The probability of one placement that was made.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Probability {
    by_choice: f64,
    by_lapse: f64,
}

impl Probability {
    fn of(agent: Agent, puzzle: &Puzzle, placements: &[Placement]) -> Vec<Self> {
        let at = |step: usize| {
            let state = State::of(&placements[..step]);
            let by = |agent: Agent| agent.shortlist(puzzle, state).probability(placements[step]);
            Self { by_choice: by(agent), by_lapse: by(Agent::Random) }
        };
        (0..placements.len()).map(at).collect()
    }

    fn at(self, lapse: f64) -> f64 {
        (1.0 - lapse) * self.by_choice + lapse * self.by_lapse
    }
}

impl LapseFit {
    /// The log-likelihood is concave in the lapse rate.
    fn of(choices: &[Probability]) -> Self {
        let nll = |lapse| choices.iter().map(|one| -one.at(lapse).ln()).sum::<f64>();
        let slope = |lapse| choices.iter().map(|one| (one.by_lapse - one.by_choice) / one.at(lapse)).sum();
        let lapse = root(slope, 0.0, 1.0);
        let least = nll(lapse);
        let excess = |other| nll(other) - least - Z_90.powi(2) / 2.0;
        let ends = [root(excess, 0.0, lapse), root(|other| -excess(other), lapse, 1.0)];
        let is_told = choices.iter().any(|one| one.by_choice != one.by_lapse);
        let lapse = Interval::new(if is_told { lapse } else { f64::NAN }, ends);
        let [nll, chance_nll] = [least, nll(1.0)].map(|sum| sum / choices.len() as f64);
        Self { n_placements: choices.len(), lapse, nll, chance_nll }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_estimate_is_that_of_the_formula() {
        let fit = |hits, misses| {
            let choices = [(hits, 1.0), (misses, 0.0)]
                .map(|(count, by_choice)| vec![Probability { by_choice, by_lapse: 0.25 }; count]);
            LapseFit::of(&choices.concat()).lapse
        };
        // A lapse misses three times in four, and the standard error is sqrt(0.3 * 0.7 / 1000) / 0.75.
        let [lapse, low, high] = fit(700, 300).numbers();
        assert!((lapse - 0.4).abs() < 1e-9 && ((high - low) / 2.0 / Z_90 - 0.01932).abs() < 1e-4);
        assert_eq!([fit(10, 0).value, fit(1, 9).value], [0.0, 1.0]);
        assert!(fit(0, 0).value.is_nan());
    }
}
