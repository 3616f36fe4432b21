//! Which engine a run uses: the posterior where a model has a likelihood without noise, and otherwise an optimiser.

use crate::emulators::Emulators;
use crate::settings::{FitOptions, Method, Optimizer, Prior};
use crate::space::Space;
use anyhow::{Result, anyhow, bail, ensure};
use data::text::listed;
use data::{Choice, TrialLog};
use game::Rules;
use likelihood::Likelihood;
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

fn likelihood_of(space: &Space, games: &[Rules], emulators: &mut Emulators) -> Result<Arc<dyn Likelihood>> {
    if !space.model.searches() {
        return Ok(likelihood::exactly(&space.model));
    }
    Ok(likelihood::with_lapses(&space.model, emulators.find(space, games)?))
}

impl Space {
    /// With its likelihood if that is exact.
    pub fn of(model: &Arc<Model>) -> Result<Self> {
        let mut space = Self::of_all(std::slice::from_ref(model), &FitOptions::default())?.remove(0);
        space.likelihood = (!model.searches() && has_posterior(&space)).then(|| likelihood::exactly(model));
        Ok(space)
    }

    /// Of each model, for a command of this name that cannot do without its likelihood. `paths` are the user's emulators.
    pub fn with_likelihoods(
        models: &[Arc<Model>],
        rules: Rules,
        paths: &[data::Input],
        run: (&Session, &str),
    ) -> Result<Vec<Self>> {
        models.iter().try_for_each(|model| model.check_board(rules))?;
        let (mut emulators, mut spaces) =
            (Emulators::new(paths, models, rules, run)?, Self::of_all(models, &FitOptions::default())?);
        for space in &mut spaces {
            space.likelihood =
                has_posterior(space).then(|| likelihood_of(space, &[rules], &mut emulators)).transpose()?;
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
            (Some(_), _) => 8_000,
            (None, true) => 6_000,
            (None, false) => 4_000,
        }
    }
}

impl FitOptions {
    /// The method, and a space for each model. Unless the user has chosen, a folder keeps the engine that it
    /// began with. A model without an emulator is fitted by scoring, whatever the others have.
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

        let (mut emulators, mut others) =
            (Emulators::new(&self.emulators, models, games[0], (session, command))?, Vec::new());
        for space in spaces.iter_mut().filter(|space| has_posterior(space)) {
            match likelihood_of(space, &games, &mut emulators) {
                Ok(likelihood) => space.likelihood = Some(likelihood),
                Err(cause) if cause.is::<run::Cancelled>() => return Err(cause),
                Err(cause) => others.push((space.model.name.clone(), cause)),
            }
        }
        if let Some((_, cause)) = others.first() {
            let names = listed(&Vec::from_iter(others.iter().map(|(name, _)| name)));
            match (spaces.iter().any(|space| space.likelihood.is_some()), asked) {
                (_, Some(_)) if command == "effects" => bail!("cannot sample a posterior: {cause}"),
                (true, _) => session.warn(format_args!(
                    "the models do not share one engine: scoring fits {names}, and a point predicts worse than a posterior, \
                     so the comparison is unfair to it; use --optimizer scoring for all with a new --out, or note that {cause}"
                )),
                (false, Some(_)) => {
                    bail!("cannot sample a posterior: {cause}. Or fit by --optimizer scoring, without any --emulator")
                }
                (false, None) => session.warn_only(format_args!(
                    "fitting by scoring, whose planning depth can change with --seed; for a posterior: {cause}"
                )),
            }
        }
        Ok((self.method(Optimizer::Posterior)?, spaces))
    }
}
