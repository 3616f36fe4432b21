//! The emulators that are built in, and which of them lies nearest to a model.

use embedded::{EMULATORS, RELEASED_EMULATORS};
use likelihood::emulated::{Emulator, stand_in};
use model::{Hold, Model};
use std::mem::discriminant;
use std::sync::{Arc, OnceLock};

/// By index into those of today, and then those that only the runs of version 0.1.0 use.
fn parsed(at: usize) -> Arc<Emulator> {
    static PARSED: [OnceLock<Arc<Emulator>>; EMULATORS.len() + RELEASED_EMULATORS.len()] =
        [const { OnceLock::new() }; _];
    let (_, bytes) = EMULATORS.iter().chain(&RELEASED_EMULATORS).nth(at).expect("it is listed");
    PARSED[at].get_or_init(|| Emulator::parse(bytes).expect("the tests read it").into()).clone()
}

fn models() -> impl Iterator<Item = (usize, Arc<Model>)> {
    EMULATORS.iter().map(|(name, _)| Model::named(name).expect("the tests read it")).enumerate()
}

/// The model's own, if it has one, or else that of `main`, which covers some lesions too.
pub fn built_in(model: &Model) -> Arc<Emulator> {
    parsed(EMULATORS.iter().position(|(name, _)| *name == model.name).unwrap_or(0))
}

/// What [`built_in`] was in version 0.1.0. A run that began then goes on with it, so that its fits stay alike.
pub(super) fn released(model: &Model) -> Arc<Emulator> {
    match RELEASED_EMULATORS.iter().position(|(name, _)| *name == model.name) {
        Some(at) => parsed(EMULATORS.len() + at),
        None => {
            Some(built_in(model)).filter(|own| own.format() == 1).unwrap_or_else(|| parsed(EMULATORS.len()))
        }
    }
}

/// One of whose model this one only moves bounds and priors, or fixes parameters at usual values.
pub(super) fn holding(model: &Model) -> Option<Arc<Emulator>> {
    let wider = models().filter(|(_, own)| model.is_within(own)).map(|(at, _)| parsed(at));
    wider
        .into_iter()
        .find(|own| own.region().is_near(&own.model, &own.model.values_of(model, &model.typical_values())))
}

/// The best start for this model's emulator.
pub fn nearest(model: &Model) -> Arc<Emulator> {
    /// What must be unlearnt, and what must be learnt, against a parameter that is only left out.
    const UNLIKE: usize = 100;
    const NEW: usize = 3;
    let kind = |own: &Model| {
        let planner = own.planner(&own.typical_values());
        (discriminant(&planner.algorithm), planner.noise > 0.0)
    };
    let lacking = |one: &Model, other: &Model| {
        one.parameters.iter().filter(|own| other.index_of(&own.name).is_none()).count()
    };
    let holds_too = |(parameter, hold): &(model::Parameter, Hold)| {
        model.held.iter().any(|(own, own_hold)| own.name == parameter.name && own_hold == hold)
    };
    let distance = |(_, base): &(usize, Arc<Model>)| {
        let is_unlike = kind(base) != kind(model) || !base.held.iter().all(holds_too);
        let new = lacking(model, base) - usize::from(stand_in(model, base).is_some());
        UNLIKE * usize::from(is_unlike) + NEW * new + lacking(base, model)
    };
    parsed(models().min_by_key(distance).expect("there are some").0)
}
