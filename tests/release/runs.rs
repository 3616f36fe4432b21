//! Released run folders are still drawn, merged and resumed.

use crate::release::{Release, entries, files_of_type, manifest, name};
use crate::table::Table;
use crate::{corrected, exits_with};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

/// Later jobs rest on these, so a run that was cut never lacks one of them alone.
const POOLED_STAGES: [&str; 5] = ["boards", "network", "population", "solve", "values"];

fn delete_results(run: &Path) {
    for file in ["csv", "weights"].iter().flat_map(|extension| files_of_type(run, extension)) {
        fs::remove_file(file).unwrap();
    }
}

fn compare_tables(run: &Path, released: &Path, compare: impl Fn(&Table, &Table)) {
    let files = files_of_type(released, "csv");
    assert!(!files.is_empty(), "{} has no tables", released.display());
    for file in files {
        compare(&Table::read(&run.join(name(&file))), &corrected::read(&file));
    }
    assert_eq!(manifest(run)["finished"], true, "{}", run.display());
}

/// Those of the last stage come last.
fn saved_jobs(run: &Path) -> Vec<PathBuf> {
    let mut stages = entries(&run.join("jobs"));
    stages.sort_by_key(|stage| !POOLED_STAGES.contains(&name(stage)));
    stages.iter().flat_map(|stage| entries(stage)).collect()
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
            compare_tables(&run, &released, Table::assert_has_values_of);
            for file in files_of_type(&released, "weights") {
                let floats = |file: &Path| {
                    fs::read(file).unwrap().splitn(2, |&byte| byte == b'\n').nth(1).unwrap().to_vec()
                };
                assert!(floats(&run.join(name(&file))) == floats(&file), "{}", file.display());
            }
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
            // The new job's floats may differ on another CPU, and with them the length of a game or a tree.
            compare_tables(&run, &released, Table::assert_has_columns_of);
            for file in ["params.csv", "summary.csv"].iter().filter(|file| released.join(file).exists()) {
                Table::read(&run.join(file)).assert_has_shape_of(&Table::read(&released.join(file)));
            }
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
fn a_training_goes_on_from_its_released_checkpoint() {
    for release in Release::all() {
        let run = release.root().join("unfinished/checkpoint");
        let said = release.repeat(&run, &run);
        assert!(said.contains("resumes from its checkpoint"), "{said}");
        compare_tables(&run, &release.root().join("runs/fit-convnet"), Table::assert_has_columns_of);
    }
}
