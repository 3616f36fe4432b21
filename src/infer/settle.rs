//! Which engine a run uses: the posterior where a model has a likelihood without noise, and otherwise an optimiser.

use crate::emulators;
use crate::settings::{FitOptions, Method, Optimizer, Prior};
use crate::space::Space;
use anyhow::{Result, anyhow, bail, ensure};
use data::text::listed;
use data::{Choice, TrialLog};
use game::Rules;
use likelihood::Likelihood;
use likelihood::emulated::Sights;
use model::{Group, Model};
use run::{Role, Session};
use std::sync::Arc;

/// The papers' control models are fitted as they were there, and so is one with a weight for each square.
fn has_posterior(space: &Space) -> bool {
    const MOST_PARAMETERS: usize = 30;
    let is_sampled =
        space.model.group != Group::Earlier && (1..=MOST_PARAMETERS).contains(&space.free().count());
    space.model.searches() || is_sampled
}

fn likelihood_of(space: &Space, games: &[Rules], emulators: &[Arc<Sights>]) -> Result<Arc<dyn Likelihood>> {
    if !space.model.searches() {
        return Ok(likelihood::exactly(&space.model));
    }
    Ok(likelihood::with_lapses(&space.model, emulators::find(space, games, emulators)?))
}

impl Space {
    /// Of each model, for work that cannot do without its likelihood. `paths` are the user's emulators.
    pub fn with_likelihoods(models: &[Arc<Model>], rules: Rules, paths: &[data::Input]) -> Result<Vec<Self>> {
        models.iter().try_for_each(|model| model.check_board(rules))?;
        let (emulators, mut spaces) =
            (emulators::load(paths, models, rules)?, Self::of_all(models, &FitOptions::default())?);
        for space in &mut spaces {
            space.likelihood =
                has_posterior(space).then(|| likelihood_of(space, &[rules], &emulators)).transpose()?;
            space.likelihood()?;
        }
        Ok(spaces)
    }

    /// Refuses jobs of so many moves each, if the largest that can be under way at once would not fit.
    pub fn require_memory(
        spaces: &[Self],
        moves: impl IntoIterator<Item = usize>,
        session: &Session,
    ) -> Result<()> {
        // A plan and a merge do no job, and often run on a small machine.
        if session.storage.as_ref().is_some_and(|own| matches!(own.role, Role::Plan | Role::Merge(_))) {
            return Ok(());
        }
        let mut moves = Vec::from_iter(moves);
        moves.sort_unstable();
        let at_once: usize = moves.iter().rev().take(rayon::current_num_threads()).sum();
        let bytes = spaces.iter().map(Self::bytes_a_move).max().unwrap_or(0);
        data::memory::require(at_once.saturating_mul(bytes)).map_err(|shortage| {
            anyhow!(
                "fitting {at_once} moves at once needs {shortage}; give it fewer moves, or allow more memory"
            )
        })
    }

    /// Roughly, as measured on 4 by 9.
    fn bytes_a_move(&self) -> usize {
        match (self.emulated(), self.model.searches()) {
            (Some(_), _) => 20_000,
            (None, true) => 6_000,
            (None, false) => 4_000,
        }
    }
}

impl FitOptions {
    /// The method, and a space for each model. Unless the user has chosen, a folder keeps the engine that it
    /// began with, and all models of a new run get the same.
    pub fn settle(
        &self,
        command: &str,
        models: &[Arc<Model>],
        log: &TrialLog,
        session: &Session,
    ) -> Result<(Method, Vec<Space>)> {
        let mut spaces = Space::of_all(models, self)?;
        crate::models::check_fittable(models, log)?;
        // `recover` makes moves of its own.
        if let Some(model) =
            models.iter().find(|own| command != "recover" && (own.searches() || own.is_network))
        {
            log.require_free_moves(&format!("a fit of model {}", model.name))?;
        }
        crate::models::tell_of_history(models, log, session);
        let games = stats::group_by(log.trials(), |trial| trial.position.rules());
        let games: Vec<Rules> = games.into_iter().map(|(rules, _)| rules).collect();
        let needs_mode = self.as_published || self.prior == Prior::None || !self.start.is_empty();
        let asked = self.optimizer.or((!self.emulators.is_empty()).then_some(Optimizer::Posterior));
        ensure!(
            asked != Some(Optimizer::Posterior) || !needs_mode,
            "a posterior needs a prior and has no start; leave out --prior none, --start and --preset, or use --optimizer scoring"
        );
        ensure!(
            asked == Some(Optimizer::Posterior) || self.emulators.is_empty(),
            "--emulator is for --optimizer posterior; leave it out"
        );
        let recorded = || Optimizer::named(session.saved_settings(command)?["fit"]["optimizer"].as_str()?);
        let wanted = asked
            .or(needs_mode.then_some(Optimizer::Scoring))
            .or_else(|| recorded().filter(|&own| own != Optimizer::Mcs));
        if let Some(optimizer) = wanted.filter(|&optimizer| optimizer != Optimizer::Posterior) {
            return Ok((self.method(optimizer)?, spaces));
        }

        let emulators = emulators::load(&self.emulators, models, games[0])?;
        let (mut sampled, mut others) = (Vec::new(), Vec::new());
        for space in spaces.iter_mut().filter(|space| has_posterior(space)) {
            match likelihood_of(space, &games, &emulators) {
                Ok(likelihood) => sampled.push((space, likelihood)),
                Err(cause) => others.push((space.model.name.clone(), cause)),
            }
        }
        let is_posterior = !sampled.is_empty() && (others.is_empty() || wanted.is_some());
        if let Some((_, cause)) = others.first() {
            let names = listed(&Vec::from_iter(others.iter().map(|(name, _)| name)));
            match (is_posterior, asked) {
                (true, _) => session.warn(format_args!(
                    "the models do not share one engine: scoring fits {names}, and a point predicts worse than a posterior, \
                     so the comparison is unfair to it; use --optimizer scoring for all with a new --out, or note that {cause}"
                )),
                (false, Some(_)) if command == "effects" => bail!("cannot sample a posterior: {cause}"),
                (false, Some(_)) => {
                    bail!("cannot sample a posterior: {cause}. Or fit by --optimizer scoring, without any --emulator")
                }
                (false, None) => session.warn_only(format_args!(
                    "fitting by scoring, whose planning depth can change with --seed; for a posterior: {cause}"
                )),
            }
        }
        sampled
            .into_iter()
            .filter(|_| is_posterior)
            .for_each(|(space, likelihood)| space.likelihood = Some(likelihood));
        let optimizer = if is_posterior { Optimizer::Posterior } else { Optimizer::Scoring };
        Ok((self.method(optimizer)?, spaces))
    }
}
