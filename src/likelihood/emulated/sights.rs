//! What an emulator reads of positions. That takes milliseconds each, and folds, people and models share it.

use super::emulator::Emulator;
use super::features::with_further_inputs;
use game::{Canonical, Position, View};
use std::collections::HashMap;
use std::sync::{Arc, Mutex};

/// About 100 MB.
const MOST_REMEMBERED: usize = 100_000;

type ByView = HashMap<View, Arc<[i8]>>;

pub struct Sights {
    pub emulator: Arc<Emulator>,
    /// Then a position is read as it stands, with [`with_further_inputs`], and not as its canonical image.
    is_whole: bool,
    /// With how many a run has saved, for which there is room besides.
    remembered: Mutex<(ByView, usize)>,
}

impl Sights {
    pub fn new(emulator: Arc<Emulator>) -> Self {
        Self { emulator, is_whole: false, remembered: Mutex::default() }
    }

    pub(super) fn whole(&self) -> Self {
        Self { is_whole: true, ..Self::new(self.emulator.clone()) }
    }

    /// `None` where a position is read as it stands.
    pub(super) fn canonical(&self, position: &Position) -> Option<Canonical> {
        (self.emulator.is_symmetric && !self.is_whole).then(|| Canonical::of(position))
    }

    /// Positions with the same view are read alike.
    pub fn view(&self, position: &Position) -> View {
        let with_history = self.is_whole || self.emulator.reads_history;
        let as_it_stands = || (*position, position.last_moves().map(|last| last.filter(|_| with_history)));
        self.canonical(position).map_or_else(as_it_stands, |own| own.view(with_history))
    }

    pub fn features(&self, view: &View) -> Arc<[i8]> {
        let remembered = || self.remembered.lock().expect("no holder panics");
        if let Some(features) = remembered().0.get(view) {
            return features.clone();
        }
        let own = self.emulator.pilot.features(&view.0);
        let features: Arc<[i8]> = if self.is_whole { with_further_inputs(&own, &view.0) } else { own }.into();
        let (known, kept) = &mut *remembered();
        if known.len() >= *kept + MOST_REMEMBERED {
            known.clear();
        }
        known.insert(*view, features.clone());
        features
    }

    /// Takes features that a run has saved.
    pub fn keep(&self, features: impl Iterator<Item = (View, Vec<i8>)>) {
        let (known, kept) = &mut *self.remembered.lock().expect("no holder panics");
        known.extend(features.map(|(view, own)| (view, own.into())));
        *kept = known.len();
    }
}
