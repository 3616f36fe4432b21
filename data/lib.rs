//! The files that are built into planfit. They form a crate, since a package can include only what lies within it.

pub static EXAMPLE_LOG: &str = include_str!("example.csv");
pub const EXAMPLE_MODEL: &str = include_str!("corners.model");
pub static SPREAD: &str = include_str!("spread.csv");
pub static PROBES: &str = include_str!("probes.csv");

/// Each with its name.
pub const SANDBOX_STUDY: [(&str, &str); 3] = [
    ("boards.csv", include_str!("sandbox/boards.csv")),
    ("actions.csv", include_str!("sandbox/actions.csv")),
    ("participants.csv", include_str!("sandbox/participants.csv")),
];

macro_rules! emulators {
    ($folder:literal, $($model:literal),*) => { [$(($model, include_bytes!(concat!($folder, $model, "-4x9.emulator")))),*] };
}

/// Those of version 0.1.0 that have a successor, `main` first. Only the runs that began then use them.
pub static RELEASED_EMULATORS: [(&str, &[u8]); 3] = emulators!["0.1.0/", "main", "no-noise", "no-drop"];

/// Each with its model, `main` first.
pub static EMULATORS: [(&str, &[u8]); 20] = emulators![
    "",
    "main",
    "extended",
    "no-tree",
    "no-pruning",
    "no-noise",
    "no-drop",
    "no-2conn",
    "no-3",
    "no-4",
    "fixed-iterations",
    "fixed-depth",
    "fixed-branching",
    "tile-drop",
    "optimal-weights",
    "mcts",
    "orientation-weights",
    "orientation-drop",
    "type-drop",
    "triangle",
    "opponent-scale"
];
