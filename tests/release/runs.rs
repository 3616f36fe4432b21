//! Released run folders are still drawn, merged and resumed.

use crate::release::{Release, files_of_type, manifest, name, saved_jobs};
use crate::table::Table;
use crate::{corrected, exits_with};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

/// These commands save no jobs, and draw their tables at random.
const DRAWN_ANEW: [&str; 2] = ["memory stimuli", "turing clips"];

/// `effects` adds fresh noise to its saved chains for these tables, and for its `draws.csv`.
const NOISY_EFFECTS: [&str; 3] = ["effects.csv", "people.csv", "population.csv"];

/// Its model reads the last moves, which the probes of its release lacked.
const WITHOUT_LAST_MOVES: &str = "3069756/runs/fit-extended";

/// The files that a run writes from its jobs.
const RESULTS: [&str; 3] = ["csv", "emulator", "weights"];

fn delete_results(run: &Path) {
    for file in RESULTS.iter().flat_map(|extension| files_of_type(run, extension)) {
        fs::remove_file(file).unwrap();
    }
}

/// `compare` gets the name of each released table's file, today's table, and the released one.
fn compare_files(run: &Path, released: &Path, compare: impl Fn(&str, &Table, &Table)) {
    let files = files_of_type(released, "csv");
    assert!(!files.is_empty(), "{} has no tables", released.display());
    for file in files {
        compare(name(&file), &Table::read(&run.join(name(&file))), &corrected::read(&file));
    }
    assert_eq!(manifest(run)["finished"], true, "{}", run.display());
}

fn compare_tables(run: &Path, released: &Path, compare: fn(&Table, &Table)) {
    compare_files(run, released, |_, found, expected| compare(found, expected));
}

/// The same fit on corrected probes. Its depth may move by a tenth of the released interval.
fn assert_measured_anew(found: &Table, released: &Table) {
    found.assert_has_shape_of(released);
    assert_ne!(found.column("probes_digest"), released.column("probes_digest"));
    for name in ["participant", "model", "prior", "drop_rate", "heuristic_quality", "n_probes"] {
        found.assert_column_near(released, name, |_, _| 1e-5);
    }
    let end = |name, row: usize| released.column(name)[row].parse::<f64>().unwrap();
    found.assert_column_near(released, "planning_depth", |row, _| {
        0.1 * (end("planning_depth_hi", row) - end("planning_depth_lo", row))
    });
}

/// For a `run` that has all the jobs of the `released` one.
fn assert_same_results(run: &Path, released: &Path) {
    let command = manifest(released)["command"].as_str().unwrap().to_owned();
    compare_files(run, released, |file, found, expected| match (command.as_str(), file) {
        (command, _) if DRAWN_ANEW.contains(&command) => found.assert_has_columns_of(expected),
        (_, "metrics.csv") if released.ends_with(WITHOUT_LAST_MOVES) => assert_measured_anew(found, expected),
        ("effects", "draws.csv") => found.assert_has_shape_of(expected),
        ("effects", _) if NOISY_EFFECTS.contains(&file) => found.assert_has_intervals_of(expected, 0.05),
        _ => found.assert_has_values_of(expected),
    });
    for file in ["emulator", "weights"].iter().flat_map(|extension| files_of_type(released, extension)) {
        let floats =
            |file: &Path| fs::read(file).unwrap().splitn(2, |&byte| byte == b'\n').nth(1).unwrap().to_vec();
        assert!(floats(&run.join(name(&file))) == floats(&file), "{}", file.display());
    }
}

/// For a `run` with new jobs. Their draws may differ, and with them the length of a game or a tree.
fn assert_like_results(run: &Path, released: &Path) {
    compare_files(run, released, |file, found, expected| match file {
        "draws.csv" | "params.csv" | "summary.csv" => found.assert_has_shape_of(expected),
        // Two sets of chains differ by their Monte Carlo error.
        "coefficients.csv" | "effects.csv" if manifest(released)["command"] == "effects" => {
            found.assert_has_intervals_of(expected, 0.25);
        }
        _ => found.assert_has_columns_of(expected),
    });
}

/// A job that is done again may give the same bytes, so only its file's date tells.
fn assert_not_redone(jobs: &[PathBuf], during: impl FnOnce()) {
    let long_ago = SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000);
    for job in jobs {
        File::options().write(true).open(job).unwrap().set_modified(long_ago).unwrap();
    }
    during();
    for job in jobs {
        assert_eq!(fs::metadata(job).unwrap().modified().unwrap(), long_ago, "{} was redone", job.display());
    }
}

#[test]
fn each_run_is_drawn_with_its_released_figures() {
    for release in Release::all() {
        for run in release.runs() {
            exits_with(0, release.root(), &format!("report runs/{}", name(&run)));
            assert!(run.join("report.html").is_file(), "{}", run.display());
        }
        for figure in release.read("figures.txt").lines() {
            assert!(release.root().join(figure).is_file(), "{figure} is no longer drawn");
        }
    }
}

#[test]
fn merge_rebuilds_each_runs_results_from_its_jobs() {
    for release in Release::all() {
        for released in release.runs() {
            let run = release.spare(&released);
            delete_results(&run);
            exits_with(0, release.root(), &format!("merge {} --workdir .", name(&run)));
            assert_same_results(&run, &released);
        }
    }
}

#[test]
fn each_run_resumes_with_only_its_missing_job() {
    for release in Release::all() {
        for released in release.runs() {
            let run = release.spare(&released);
            delete_results(&run);
            let mut jobs = saved_jobs(&run);
            let missing = jobs.pop().inspect(|job| fs::remove_file(job).unwrap());
            assert_not_redone(&jobs, || drop(release.repeat(&released, &run)));
            assert!(missing.is_none_or(|job| job.is_file()), "{} still lacks its job", run.display());
            assert_like_results(&run, &released);
        }
    }
}

#[test]
fn released_shards_merge() {
    for release in Release::all() {
        let root = release.root();
        exits_with(0, root, "merge unfinished/shard-1 unfinished/shard-2 --workdir . --out whole");
        compare_tables(&root.join("whole"), &root.join("runs/crossval"), Table::assert_has_values_of);
    }
}

#[test]
fn a_released_shard_merges_with_one_of_today() {
    for release in Release::all() {
        let (root, half) = (release.root(), release.root().join("unfinished/shard-1"));
        exits_with(1, root, "merge unfinished/shard-1 --workdir .");
        assert_not_redone(&saved_jobs(&half), || {
            release.command_of(&half, &half).args(["--shard", "2/2"]).assert().success();
        });
        exits_with(0, root, "merge unfinished/shard-1 --workdir .");
        compare_tables(&half, &root.join("runs/crossval"), Table::assert_has_shape_of);
    }
}

#[test]
fn each_unfinished_run_is_finished_from_its_jobs_and_checkpoints() {
    for release in Release::all() {
        for run in release.unfinished() {
            let (finished, mut said) = (release.finished_like(&run), String::new());
            let has_checkpoint = run.join("checkpoints").is_dir();
            assert_eq!(manifest(&run)["finished"], false, "{}", run.display());
            assert_not_redone(&saved_jobs(&run), || said = release.repeat(&run, &run));
            assert_eq!(said.contains("resumes from its checkpoint"), has_checkpoint, "{said}");
            // Under other names, the saved jobs would be untouched only because nothing reads them.
            for job in saved_jobs(&finished) {
                assert!(
                    run.join(job.strip_prefix(&finished).unwrap()).is_file(),
                    "{} is missing",
                    job.display()
                );
            }
            assert_like_results(&run, &finished);
        }
    }
}
