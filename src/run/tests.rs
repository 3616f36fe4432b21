use super::*;
use anyhow::{Result, bail};
use game::{Player, Position};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Condvar, Mutex};
use std::time::Duration;
use tempfile::tempdir;

data::tables! {
    pub struct NoTables { none: Option<data::Frame<f64>> }
}

fn session(folder: &Path, seed: u64, role: Role) -> Session {
    Session {
        storage: Some(Storage { folder: Some(folder.into()), role, ..Storage::default() }),
        ..Session::new(seed)
    }
}

fn open_with(folder: &Path, command: &str, seed: u64, settings: &impl Serialize) -> Result<Run> {
    Run::open(&session(folder, seed, Role::Whole), command, settings)
}

fn open(folder: &Path, role: Role) -> Result<Run> {
    Run::open(&session(folder, 1, role), "fit", &BTreeMap::from([("algorithm", 1)]))
}

fn whole(folder: &Path) -> Run {
    open(folder, Role::Whole).unwrap()
}

fn done<T>(outcome: Result<Outcome<T>>) -> T {
    let Outcome::Done(value) = outcome.unwrap() else { panic!("the run has paused") };
    value
}

fn finish(run: Run) -> Result<()> {
    done(run.finish(NoTables { none: None })).record.check()
}

fn shard(text: &str) -> Role {
    Role::Shard(text.parse().unwrap())
}

fn jobs(ids: impl IntoIterator<Item = u64>) -> Vec<Job<u64>> {
    let job =
        |id| Job { name: format!("participant {id}"), inputs: Fingerprint::of(&id), cost: id, task: id };
    ids.into_iter().map(job).collect()
}

fn square(id: &u64, _: &JobProgress) -> Result<u64> {
    Ok(id * id)
}

/// Stands in for work that must not be done again.
fn no_work<R>(_: &u64, _: &JobProgress) -> Result<R> {
    bail!("the job was run")
}

fn message<T>(result: Result<T>) -> String {
    format!("{:#}", result.err().expect("an error"))
}

/// Lends a new folder. A stage takes every thread of its pool, so tests must not share one.
fn on_threads(threads: usize, test: impl FnOnce(&Path) + Send) {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    pool.install(|| test(tempdir().unwrap().path()));
}

/// Runs `test` on a folder that holds the squares of 1 to 3.
fn after_a_run(test: impl FnOnce(&Path) + Send) {
    on_threads(2, |folder| {
        let run = whole(folder);
        assert_eq!(done(run.stage("fit", &jobs(1..=3), square)), [Some(1), Some(4), Some(9)]);
        finish(run).unwrap();
        test(folder);
    });
}

fn job_file(folder: &Path, id: u64) -> PathBuf {
    folder.join(format!("jobs/fit/{}.job", Fingerprint::of(&format!("participant {id}"))))
}

#[test]
fn saved_jobs_are_reused_and_added_ones_run() {
    after_a_run(|folder| {
        let results = whole(folder).stage("fit", &jobs([4, 3, 2, 1]), |_, _| Ok(0));
        assert_eq!(done(results), [Some(0), Some(9), Some(4), Some(1)]);
        assert!(!Manifest::read(folder).unwrap().finished, "the tables lack the new job");
    });
}

#[test]
fn other_data_or_fewer_jobs_are_refused_before_any_work() {
    after_a_run(|folder| {
        let mut changed = jobs(1..=4);
        changed[1].inputs = Fingerprint::of("other moves");
        for (asked, problem) in [(changed, "other data"), (jobs([1, 3, 4]), "does not ask for")] {
            let refusal = message(whole(folder).stage("fit", &asked, square));
            assert!(refusal.contains(problem) && refusal.ends_with(":\n  participant 2"), "{refusal}");
        }
        assert!(!job_file(folder, 4).exists());
        assert!(Manifest::read(folder).unwrap().finished);
    });
}

#[test]
fn another_command_seed_or_setting_is_refused_by_name() {
    after_a_run(|folder| {
        let refusal = |command, seed, algorithm: u8| {
            message(open_with(folder, command, seed, &BTreeMap::from([("algorithm", algorithm)])))
        };
        assert!(refusal("crossval", 1, 1).contains("made by `fit`, not `crossval`"));
        assert!(refusal("fit", 2, 1).contains("`seed` was 1 there and is 2 now"));
        assert!(refusal("fit", 1, 2).contains("`algorithm` was 1 there and is 2 now"));
    });
}

#[test]
fn settings_keep_infinities_apart() {
    let folder = tempdir().unwrap();
    let open = |limit: Option<f64>| {
        open_with(folder.path(), "fit", 1, &BTreeMap::from([("fixed", BTreeMap::from([("limit", limit)]))]))
    };
    open(Some(f64::INFINITY)).unwrap();
    fs::write(folder.path().join("params.csv"), "").unwrap();
    let refusal = message(open(Some(-f64::INFINITY)));
    assert!(refusal.contains(r#"`fixed.limit` was "inf" there and is "-inf" now"#));
    assert!(message(open(None)).contains("is not set now"));
    open(Some(f64::INFINITY)).unwrap();
}

#[test]
fn a_run_that_saved_nothing_gives_way() {
    let folder = tempdir().unwrap();
    open_with(folder.path(), "crossval", 7, &()).unwrap();
    whole(folder.path());
    assert_eq!(Manifest::read(folder.path()).unwrap().command, "fit");
}

#[test]
fn a_foreign_or_newer_folder_is_left_as_it_is() {
    for (file, text, problem) in [
        ("params.csv", "mine", "is not a run folder"),
        ("run.json", r#"{"epochs": 3}"#, "not written by planfit"),
        ("run.json", r#"{"format": 2, "planfit": "9.0.0"}"#, "format 2, from planfit 9.0.0"),
    ] {
        let folder = tempdir().unwrap();
        fs::write(folder.path().join(file), text).unwrap();
        assert!(message(open(folder.path(), Role::Whole)).contains(problem));
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
        assert_eq!(fs::read_to_string(folder.path().join(file)).unwrap(), text);
    }
}

#[test]
fn only_shards_share_a_folder() {
    let folder = tempdir().unwrap();
    let alone = whole(folder.path());
    assert!(message(open(folder.path(), Role::Whole)).contains("in use by another planfit"));
    assert!(message(open(folder.path(), shard("1/2"))).contains("in use"));
    drop(alone);
    let _shards = ["1/2", "2/2"].map(|share| open(folder.path(), shard(share)).unwrap());
    assert!(message(open(folder.path(), Role::Whole)).contains("in use"));
}

#[test]
fn a_failing_job_spares_the_rest_is_merged_as_failed_and_is_tried_again() {
    on_threads(2, |folder| {
        let flawed = |id: &u64, progress: &JobProgress| match id {
            2 => bail!("too few moves"),
            3 => panic!("index {id}"),
            _ => square(id, progress),
        };
        for role in [Role::Whole, Role::Merge(vec![folder.to_owned()])] {
            let run = open(folder, role).unwrap();
            assert_eq!(done(run.stage("fit", &jobs(1..=4), flawed)), [Some(1), None, None, Some(16)]);
            let causes = "participant 2: too few moves\n  participant 3: a bug in planfit: index 3";
            assert!(message(finish(run)).ends_with(causes));
            assert!(!Manifest::read(folder).unwrap().finished);
        }
        let in_shard = open(folder, shard("1/1")).unwrap().stage("fit", &jobs(1..=4), flawed);
        assert!(message(in_shard).starts_with("2 jobs failed"));
        let run = whole(folder);
        assert_eq!(done(run.stage("fit", &jobs(1..=4), square)), [1, 4, 9, 16].map(Some));
        finish(run).unwrap();
    });
}

#[test]
fn a_damaged_or_half_written_file_is_replaced() {
    after_a_run(|folder| {
        let mut bytes = fs::read(job_file(folder, 1)).unwrap();
        *bytes.last_mut().unwrap() ^= 2;
        fs::write(job_file(folder, 1), bytes).unwrap();
        fs::write(job_file(folder, 2), "{\"name\":").unwrap();
        let [unfinished, of_other_node] =
            ["abc", "def"].map(|name| folder.join(format!("jobs/fit/.planfit-{name}.tmp")));
        fs::File::create(&unfinished).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
        fs::write(&of_other_node, "{").unwrap();
        let results = whole(folder).stage("fit", &jobs(1..=3), |_, _| Ok(0));
        assert_eq!(done(results), [Some(0), Some(0), Some(9)]);
        assert!(!unfinished.exists() && of_other_node.exists());
    });
}

#[test]
fn a_pooled_run_refuses_added_units_and_still_resumes() {
    on_threads(2, |folder| {
        let pool = |units| whole(folder).pooled_stage("pool", &jobs(1..=units), square);
        done(pool(2));
        // Until something depends on the pool, it may grow.
        done(pool(3));
        done(whole(folder).stage("fit", &jobs(1..=3), square));
        let refusal = message(pool(4));
        assert!(refusal.contains("pooled run") && refusal.ends_with("participant 4"), "{refusal}");
        done(pool(3));
    });
}

#[test]
fn a_shard_pauses_and_a_run_in_memory_gives_the_same_results() {
    on_threads(2, |folder| {
        let in_shard = open(folder, shard("1/2")).unwrap().stage("fit", &jobs(1..=3), square);
        assert_eq!(in_shard.unwrap(), Outcome::Paused(Pause::ShardDone));
        let in_memory = Run::open(&Session::new(1), "fit", &()).unwrap().stage("fit", &jobs(1..=3), square);
        assert_eq!(done(in_memory), [1, 4, 9].map(Some));
    });
}

#[test]
fn a_cancelled_job_ends_at_its_next_report_and_is_not_saved_as_failed() {
    struct AfterQuestions(AtomicUsize);
    impl Observer for AfterQuestions {
        fn is_cancelled(&self) -> bool {
            self.0.fetch_add(1, SeqCst) >= 5
        }
    }
    on_threads(1, |folder| {
        let observer = Arc::new(AfterQuestions(0.into()));
        let run = Run::open(&Session { observer, ..session(folder, 1, Role::Whole) }, "fit", &()).unwrap();
        let long_unless_first = |&id: &u64, progress: &JobProgress| {
            (0..(3 - id) * 1000).for_each(|_| progress.set(0.5));
            Ok(id)
        };
        assert!(run.stage("fit", &jobs(1..=3), long_unless_first).unwrap_err().is::<Cancelled>());
        assert_eq!([1, 2, 3].map(|id| job_file(folder, id).exists()), [false, false, true]);
    });
}

#[test]
fn shards_cover_each_job_once_with_even_loads() {
    let jobs = jobs(1..=100);
    for count in [1, 7, 250] {
        let shard = |number| format!("{number}/{count}").parse::<Shard>().unwrap();
        let shares: Vec<_> = (1..=count).map(|number| shard(number).share(&jobs)).collect();
        assert!((0..jobs.len()).all(|job| shares.iter().filter(|share| share[job]).count() == 1));
        for share in shares {
            let load: u64 = jobs.iter().zip(share).filter(|(_, mine)| *mine).map(|(job, _)| job.cost).sum();
            assert!(load <= (5050 / count + 10).max(100), "{load} of {count}");
        }
    }
    assert!(["0/2", "3/2", "1", "1/0", "a/b"].iter().all(|text| text.parse::<Shard>().is_err()));
}

#[test]
fn no_more_jobs_are_under_way_than_there_are_threads() {
    on_threads(3, |folder| {
        let (under_way, most) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let work = |_: &u64, _: &JobProgress| {
            most.fetch_max(under_way.fetch_add(1, SeqCst) + 1, SeqCst);
            (0..64).into_par_iter().for_each(|_| std::thread::yield_now());
            Ok(under_way.fetch_sub(1, SeqCst))
        };
        done(whole(folder).stage("fit", &jobs(1..=60), work));
        assert!(most.into_inner() <= 3);
    });
}

#[test]
fn one_job_or_many_fill_every_thread() {
    for (job_count, pieces) in [(1, 64), (3, 1)] {
        on_threads(3, |folder| {
            let (arrived, changed) = (Mutex::new(HashSet::new()), Condvar::new());
            // Each piece waits until all three threads are at work; the limit only ends a failing test.
            let meet = |_| {
                let mut threads = arrived.lock().unwrap();
                threads.insert(rayon::current_thread_index());
                changed.notify_all();
                let limit = Duration::from_secs(60);
                let waited = changed.wait_timeout_while(threads, limit, |threads| threads.len() < 3);
                !waited.unwrap().1.timed_out()
            };
            let work = |_: &u64, _: &JobProgress| Ok((0..pieces).into_par_iter().all(meet));
            let met = whole(folder).stage("fit", &jobs(1..=job_count), work);
            assert!(done(met).into_iter().all(|met| met == Some(true)));
        });
    }
}

#[test]
fn fingerprints_never_change() {
    // The expected digests come from Python's hashlib, over MessagePack bytes written out by hand.
    assert_eq!(Fingerprint::of(&("Zoë", 300usize, 0.1)).to_string(), "6b54a0091b8be9e3b80a6c58a5704b28");
    let position = Position::parse("x../.o./...", 3, Some(Player::O)).unwrap();
    let digest = Fingerprint::builder().position(&position).finish();
    assert_eq!(digest.to_string(), "e5217461154d78a5a5bbc07dc3a48a52");
}

#[derive(Serialize, Deserialize)]
struct Sample {
    id: u64,
    values: Vec<f64>,
}

const AWKWARD: [f64; 6] = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, -0.0, 5e-324, 0.1 + 0.2];

/// Never rewrite the sample: users have folders like it.
#[test]
fn a_folder_of_format_1_still_opens_and_is_still_what_we_write() {
    on_threads(1, |fresh| {
        let frozen = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/cli/runs/format-1");
        let merged = tempdir().unwrap();
        let work = |&id: &u64, _: &JobProgress| {
            anyhow::ensure!(id == 1, "too few moves");
            Ok(Sample { id, values: AWKWARD.to_vec() })
        };
        let written = done(whole(fresh).stage("fit", &jobs(1..=2), work));
        let run = open(merged.path(), Role::Merge(vec![frozen.clone()])).unwrap();
        let read: Vec<Option<Sample>> = done(run.stage("fit", &jobs(1..=2), no_work));
        for results in [written, read] {
            let values = results[0].as_ref().unwrap().values.iter().map(|value| value.to_bits());
            assert!(values.eq(AWKWARD.map(f64::to_bits)));
        }
        assert!(message(finish(run)).ends_with("participant 2: too few moves"));
        for id in 1..=2 {
            let bytes = |folder| fs::read(job_file(folder, id)).unwrap();
            assert_eq!(bytes(fresh), bytes(&frozen));
        }
    });
}
