//! Released parameter, model, weights and emulator files still mean the same, and tables on standard output keep
//! their columns.

use crate::exits_with;
use crate::release::{Release, files_of_type, name};
use crate::table::Table;

/// Of 20,000 searches each, two estimates of a probability differ with a standard error of at most 0.005.
const SAMPLED: f64 = 0.02;

/// The runs that read such a file, each with a table, its column and how far that may move.
const READERS: [(&str, &str, &str, f64); 9] = [
    ("simulate-params", "moves.csv", "probability", SAMPLED),
    ("simulate-fit", "moves.csv", "probability", SAMPLED),
    ("simulate-model-file", "moves.csv", "probability", SAMPLED),
    ("simulate-moved", "moves.csv", "probability", SAMPLED),
    ("loglik", "trials.csv", "nll", 0.15),
    ("simulate-convnet", "moves.csv", "probability", 1e-4),
    ("sandbox-match", "games.csv", "win_rate", 0.011),
    ("tiling-network", "scores.csv", "log_score", 1e-3),
    ("ceiling", "trials.csv", "model_nll", 1e-4),
];

#[test]
fn released_files_give_the_released_predictions() {
    let releases = Vec::from_iter(Release::all());
    for (name, file, column, tolerance) in READERS {
        let has_it = |release: &&Release| release.root().join("runs").join(name).is_dir();
        assert!(releases.iter().any(|release| has_it(&release)), "no release has the run {name}");
        for release in releases.iter().filter(has_it) {
            let (released, fresh) = (release.root().join("runs").join(name), release.root().join(name));
            release.repeat(&released, &fresh);
            let expected = Table::read(&released.join(file));
            Table::read(&fresh.join(file)).assert_column_near(&expected, column, |_, _| tolerance);
        }
    }
}

#[test]
fn the_library_loads_every_table_of_a_released_fit() {
    for release in Release::all() {
        let (run, written) = (release.root().join("runs/fit"), release.root().join("written.csv"));
        let fits = planfit::Fits::load(&run).unwrap();
        for file in files_of_type(&run, "csv") {
            let table = name(&file).trim_end_matches(".csv");
            fits.table(table).unwrap_or_else(|| panic!("{table} is lost")).write_csv(&written).unwrap();
            Table::read(&written).assert_has_values_of(&Table::read(&file));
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
