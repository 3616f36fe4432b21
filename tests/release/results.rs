//! Released parameter, model and weights files still mean the same, and tables on standard output keep
//! their columns.

use crate::exits_with;
use crate::release::Release;
use crate::table::Table;

/// Of 20,000 searches each, two estimates of a probability differ with a standard error of at most 0.005.
const SAMPLED: f64 = 0.02;

/// The runs that read such a file, each with a table, its column and how far that may move.
const READERS: [(&str, &str, &str, f64); 8] = [
    ("simulate-params", "moves.csv", "probability", SAMPLED),
    ("simulate-fit", "moves.csv", "probability", SAMPLED),
    ("simulate-model-file", "moves.csv", "probability", SAMPLED),
    ("simulate-moved", "moves.csv", "probability", SAMPLED),
    ("loglik", "trials.csv", "nll", 0.15),
    ("simulate-convnet", "moves.csv", "probability", 1e-4),
    ("sandbox-match", "games.csv", "win_rate", 0.011),
    ("tiling-network", "scores.csv", "log_score", 1e-3),
];

#[test]
fn released_files_give_the_released_predictions() {
    for release in Release::all() {
        for (name, file, column, tolerance) in READERS {
            let (released, fresh) = (release.root().join("runs").join(name), release.root().join(name));
            release.repeat(&released, &fresh);
            let expected = Table::read(&released.join(file));
            Table::read(&fresh.join(file)).assert_column_near(&expected, column, |_| tolerance);
        }
    }
}

#[test]
fn conversions_print_what_they_did() {
    for release in Release::all() {
        for line in release.read("printed.txt").lines() {
            let (file, command) = line.split_once(' ').unwrap();
            let [found, _] = exits_with(0, release.root(), command);
            let expected = release.read(&format!("printed/{file}"));
            if file.ends_with(".csv") {
                Table::parse(command, &found).assert_has_values_of(&Table::parse(file, &expected));
            } else {
                // The lab's layouts have no header, so they can gain no column.
                assert_eq!(found, expected, "{command}");
            }
        }
    }
}
