//! Each agent's lapse rate for each person, and for everybody.

use super::lapse::{LapseFit, Probability};
use super::log::Attempt;
use super::puzzles::Entry;
use super::roster::Roster;
use anyhow::{Result, ensure};
use data::Frame;
use run::{Fingerprint, Finished, Job, Outcome, Run, Session, proceed};
use stats::group_by;

data::columns! {
    /// `share_best` is the share of people whom this agent fits best.
    pub struct Pooled { agent: String, fit: LapseFit, share_best: f64 }
    pub struct Individual { agent: String, fit: LapseFit }
}

data::tables! { pub struct Lapses { summary: Frame<Pooled>, params: Frame<Individual> } }

pub fn fit(
    entries: &[Entry],
    attempts: &[Attempt],
    roster: &Roster,
    session: &Session,
) -> Result<Outcome<Finished<Lapses>>> {
    let agents = roster.agents()?;
    let begun = attempts.iter().filter(|attempt| !attempt.placements.is_empty());
    let people = group_by(begun, |attempt| &attempt.participant);
    ensure!(!people.is_empty(), "the log holds no placement to fit");
    let run = Run::open(session, "tiling fit", &roster.settings())?;
    let mut jobs = Vec::new();
    for (id, attempts) in &people {
        let content: Vec<_> =
            attempts.iter().map(|own| (&entries[own.puzzle].puzzle, &own.placements)).collect();
        jobs.extend(agents.iter().map(|(name, agent)| Job {
            name: format!("participant {id}, agent {name}"),
            inputs: Fingerprint::of(&content),
            cost: content.len() as u64,
            task: (*agent, content.clone()),
        }));
    }
    let results = proceed!(run.stage("evidence", &jobs, |(agent, attempts), _| {
        Ok(Vec::from_iter(attempts.iter().flat_map(|(puzzle, made)| Probability::of(*agent, puzzle, made))))
    }));
    let choices = results.into_iter().collect::<Option<Vec<_>>>().ok_or_else(|| run.give_up())?;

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
        Pooled {
            agent: name.clone(),
            fit: LapseFit::of(&pooled),
            share_best: best_for[at] / people.len() as f64,
        }
    });
    run.finish(Lapses { summary: summary.collect(), params })
}
