use super::*;

#[test]
fn a_training_resumes_from_its_checkpoint_and_ends_like_an_unbroken_one() {
    let folder = folder_with_log(30);
    let folder = folder.path();
    fs::write(folder.join("games.csv"), few_real_moves()).unwrap();
    for (name, command) in [
        ("convnet", "fit log.csv --model convnet"),
        ("effects", "effects games.csv --formula all~(1|participant) --model no-tree --effort quick"),
        ("zero", "sandbox train --board 3x3 --k 3 --games 41 --simulations 3 --test-games 2"),
        ("tiling", "tiling train --episodes 300 --puzzles 5 --validation 2"),
    ] {
        let cut = folder.join(format!("cut-{name}"));
        let has_checkpoint = || !files(&cut.join("checkpoints")).is_empty();
        // A stalled test may miss the moment, and then tries again.
        let mut tries = (0..20).filter(|_| {
            let _ = fs::remove_dir_all(&cut);
            let mut child = start(folder, &format!("{command} --threads 1 --out cut-{name}"));
            while !has_checkpoint() && child.try_wait().unwrap().is_none() {
                std::thread::sleep(std::time::Duration::from_millis(1));
            }
            child.kill().unwrap();
            child.wait().unwrap();
            has_checkpoint() && saved_jobs(&cut) <= usize::from(name == "effects")
        });
        assert!(tries.next().is_some(), "{name} saved no checkpoint");
        assert_says(
            &exits_with(0, folder, &format!("{command} --threads 3 --out cut-{name}")),
            "resumes from its checkpoint",
        );
        exits_with(0, folder, &format!("{command} --threads 2 --out whole-{name}"));
        assert!(files(&cut) == files(&folder.join(format!("whole-{name}"))), "{name}");
    }
}

#[cfg(unix)]
#[test]
fn a_run_killed_at_random_moments_ends_like_an_unbroken_one() {
    use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
    use std::os::unix::process::ExitStatusExt;
    use std::time::{Duration, Instant};

    let folder = folder_with_log(6);
    let (folder, run) = (folder.path(), folder.path().join("killed"));
    let began = Instant::now();
    exits_with(0, folder, &format!("{POOLED_FIT} --out whole --threads 1"));
    let all_jobs = saved_jobs(&folder.join("whole"));
    let one_job = began.elapsed() / all_jobs as u32;

    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut kills_midway = 0;
    for (round, signal) in ["KILL", "TERM", "INT"].into_iter().cycle().enumerate() {
        let saved_before = saved_jobs(&run);
        let mut child = start(folder, &format!("{POOLED_FIT} --out killed --threads 2"));
        // Half the kills strike around the start, and half some time after a job is saved.
        while round % 2 == 1 && saved_jobs(&run) == saved_before && child.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_millis(1));
        }
        std::thread::sleep(one_job.mul_f64(random.random::<f64>().powi(3)));
        if child.try_wait().unwrap().is_none() {
            Command::new("sh").args(["-c", &format!("kill -s {signal} {}", child.id())]).status().unwrap();
        }
        let status = child.wait().unwrap();
        if status.success() {
            break;
        }
        assert!(status.signal().is_some(), "round {round} could not resume: {status}");
        assert!(saved_jobs(&run) >= saved_before);
        kills_midway += usize::from((1..all_jobs).contains(&saved_jobs(&run)));
    }
    assert!(kills_midway > 0, "no kill struck a run in progress");
    assert_same_run(&run, &folder.join("whole"));
}

#[cfg(unix)]
#[test]
fn a_run_that_cannot_write_says_so_and_resumes() {
    let folder = folder_with_log(2);
    let folder = folder.path();
    // As on a full disk, files can be made but take no bytes.
    let without_room = || {
        let mut shell = assert_cmd::Command::new("sh");
        shell.args(["-c", r#"trap '' XFSZ; ulimit -f 0; exec "$@""#, "sh", env!("CARGO_BIN_EXE_planfit")]);
        stderr(shell.args(FIT.split(' ')).arg("--out=tight").current_dir(folder).assert().code(1))
    };
    assert_says(&without_room(), "run.json: cannot write");
    exits_with(0, folder, &format!("{FIT} --out tight --shard 1/2"));
    assert_says(&without_room(), "the same command resumes");
    assert_eq!(saved_jobs(&folder.join("tight")), 1);
    exits_with(0, folder, &format!("{FIT} --out tight --shard 2/2"));
    assert_says(&without_room(), "params.csv: cannot write");
    assert!(!folder.join("tight/params.csv").exists());

    assert_says(&exits_with(0, folder, &format!("{FIT} --out tight")), "0 jobs to do");
    exits_with(0, folder, &format!("{FIT} --out whole"));
    assert_same_run(&folder.join("tight"), &folder.join("whole"));
}

#[test]
fn added_participants_reuse_the_saved_ones() {
    let folder = folder_with_log(2);
    let folder = folder.path();
    exits_with(0, folder, &format!("{CROSSVAL} --out grown"));
    // The newcomer comes first, so the others' rows move.
    let newcomer = log(1).replace("\n1,", "\nZoë,");
    fs::write(folder.join("log.csv"), newcomer + log(2).split_once('\n').unwrap().1).unwrap();
    let notes = exits_with(0, folder, &format!("{CROSSVAL} --out grown --threads 1"));
    assert_says(&notes, "2 jobs to do on 1 thread, 4 already saved");
    exits_with(0, folder, &format!("{CROSSVAL} --out whole"));
    assert_same_run(&folder.join("grown"), &folder.join("whole"));
}

#[test]
fn another_run_is_refused_and_the_results_still_open() {
    let folder = folder_with_log(3);
    let folder = folder.path();
    exits_with(0, folder, POOLED_FIT);
    let before = files(&folder.join("planfit-fit"));
    fs::write(folder.join("more.csv"), log(4)).unwrap();
    fs::write(folder.join("edited.csv"), log(3).replacen("b2", "a1", 1)).unwrap();
    for (arguments, problem) in [
        (format!("{POOLED_FIT} --seed 2"), "`seed` was 1 there and is 2 now"),
        (FIT.to_owned(), "prior"),
        (format!("{CROSSVAL} --out planfit-fit"), "made by `fit`, not `crossval`"),
        (format!("{POOLED_FIT} --exclude 3"), "does not ask for"),
        (POOLED_FIT.replace("log.csv", "edited.csv"), "results from other data"),
        (POOLED_FIT.replace("log.csv", "more.csv"), "a pooled run"),
        (format!("{FIT} --out ."), "is not a run folder"),
    ] {
        assert_says(&exits_with(1, folder, &arguments), problem);
        assert!(files(&folder.join("planfit-fit")) == before, "{arguments} changed the folder");
    }
    exits_with(0, folder, "loglik log.csv --params planfit-fit --model no-tree");
}

#[test]
fn a_changed_value_is_named_and_standard_output_is_no_folder() {
    let folder = folder_with_log(1);
    let folder = folder.path();
    exits_with(0, folder, &format!("{FIT} --out fits"));
    let command = "loglik log.csv --params fits --repeats 1";
    exits_with(0, folder, &format!("{command} --set lapse_rate=0.5"));
    let said = exits_with(1, folder, &format!("{command} --set=lapse_rate=0.4"));
    assert_says(&said, "other parameter values: --set was lapse_rate=0.5 there and is lapse_rate=0.4 now");
    for command in [command, "report fits", "merge fits"] {
        assert_says(&exits_with(2, folder, &format!("{command} --out -")), "name a folder");
    }
    assert!(!folder.join("-").exists());
}
