//! Emulators that a run makes for itself from the nearest built-in one, and keeps for the next time.

use super::built_in::nearest;
use super::training::{Size, Training};
use crate::models::identity;
use anyhow::{Result, ensure};
use game::Rules;
use likelihood::emulated::{Emulator, Teacher};
use model::Model;
use run::{Fingerprint, Outcome, Run, Session};
use stats::Seed;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

/// Raised whenever the same model would get another emulator.
const VERSION: u32 = 1;
/// For a model that costs as much as `main`, on its board.
const SIZE: Size = Size { positions: 6400, searches: 128, epochs: 4, width: 0 };

fn folder() -> Option<PathBuf> {
    let given = std::env::var_os("PLANFIT_CACHE").map(PathBuf::from);
    given.or_else(|| Some(std::env::home_dir()?.join(".cache").join("planfit")))
}

/// Dearer searches and larger boards get fewer, so that the wait stays within minutes.
fn size(teacher: &Teacher) -> Size {
    let usual = Teacher::new(Model::main(), Rules::FOUR_IN_A_ROW, None, Seed::new(0));
    let fewer = |count: usize, share: f64| (count as f64 * share.clamp(0.25, 1.0)) as usize;
    let squares = |own: &Teacher| own.rules.square_count() as f64;
    Size {
        positions: fewer(SIZE.positions, squares(&usual) / squares(teacher)),
        searches: fewer(SIZE.searches, 1.5 * usual.mean_work() / teacher.mean_work()),
        ..SIZE
    }
}

/// It depends on the model and the game alone, and never on a run's seed or moves.
pub(super) fn tuned(model: &Arc<Model>, rules: Rules, session: &Session) -> Result<Arc<Emulator>> {
    static MADE: Mutex<Vec<Arc<Emulator>>> = Mutex::new(Vec::new());
    let (seed, start) = (Seed::new(0), nearest(model));
    let mut teacher = Teacher::new(model.clone(), rules, Some(&start), seed);
    teacher.lesions.clear();
    ensure!(!teacher.region.0.is_empty(), "model {} has no parameter to emulate", model.name);
    let bounds = Vec::from_iter(model.parameters.iter().map(|own| [*own.bounds.start(), *own.bounds.end()]));
    let board = [rules.rows(), rules.cols(), rules.k()];
    // Machines round their last digits differently, and shards must still agree that it is the same emulator.
    let key = Fingerprint::of(&(VERSION, &start.digest, identity(model), board, bounds)).to_string();
    let path = folder().map(|folder| folder.join(format!("{}-{key}.emulator", model.name)));
    let made = || MADE.lock().expect("no holder panics");
    let kept = || Some(Emulator::parse(&std::fs::read(path.as_ref()?).ok()?).ok()?.into());
    if let Some(emulator) = made().iter().find(|own| own.digest == key).cloned().or_else(kept) {
        return Ok(emulator);
    }

    session.note(format_args!(
        "Tuning an emulator for model {} from that of {}. This takes a minute or more, and is done once.",
        model.name, start.model.name
    ));
    let run = Run::open(&Session { storage: None, warnings: None, ..session.clone() }, "emulate", &())?;
    let training = Training {
        teacher: &teacher,
        size: size(&teacher),
        start: Some(&start),
        members: start.members(),
        identity: Some(key),
        seed,
    };
    let Outcome::Done(trained) = training.run(&run)? else { unreachable!("only a run with a folder pauses") };
    session.note(format_args!("Its divergence is {:.3}.", trained.marks[0].0.divergence.value));
    if let Some(path) = path.filter(|_| session.storage.is_some()) {
        let folder = path.parent().map_or(Ok(()), std::fs::create_dir_all);
        match folder.map_err(anyhow::Error::from).and_then(|()| Ok(data::write_atomically(&path, &trained.file)?)) {
            Ok(()) => session.note(format_args!("It is kept as {}.", path.display())),
            Err(cause) => session.warn_only(format_args!(
                "cannot keep the emulator for the next time: {cause}; set PLANFIT_CACHE to a folder that you can write"
            )),
        }
    }
    let emulator = Arc::new(Emulator::parse(&trained.file).map_err(anyhow::Error::msg)?);
    made().push(emulator.clone());
    Ok(emulator)
}
