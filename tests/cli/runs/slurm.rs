#![cfg(unix)]

use super::cluster::Cluster;
use super::*;

/// A name that a shell or sbatch would act on, if it reached them unquoted.
const AWKWARD: &str = "Zoë's $(touch oops) `touch oops` 100%j \"run\"";

/// planfit with no Slurm to be found, whatever the machine has.
fn without_slurm(folder: &Path, arguments: &str) -> assert_cmd::Command {
    let mut command = planfit(folder, arguments);
    command.env("PATH", folder);
    command
}

#[test]
#[ignore = "needs root and Slurm"]
fn a_pooled_run_on_a_real_slurm_equals_the_local_one() {
    let cluster = Cluster::start();
    let folder = folder_with_log(3);
    let (folder, run) = (folder.path(), folder.path().join(AWKWARD));
    let mut submit = planfit(
        folder,
        &format!("slurm --submit --time 5 --throttle 1 --sbatch=--dependency=singleton {POOLED_FIT} --out"),
    );
    let notes = stderr(submit.arg(AWKWARD).env("SLURM_CONF", cluster.configuration()).assert().success());
    assert_says(&notes, "an array may have 2 tasks here");
    cluster.wait_for_jobs();

    let logs = files(&run.join("slurm/logs"));
    assert_eq!(logs.len(), 5, "two arrays of two tasks, and the merge");
    for (name, text) in &logs {
        let text = String::from_utf8_lossy(text);
        let name = name.to_string_lossy();
        if name.contains("jobs") {
            assert_says(&text, "0 jobs to do on 1 thread, 3 already saved");
        }
        assert_says(&text, if name.contains("merge") { "nll" } else { "this shard is done" });
    }
    exits_with(0, folder, &format!("{POOLED_FIT} --out local"));
    assert_same_run(&run, &folder.join("local"));
}

const EFFECTS: &str = "effects games.csv --formula all~(1|participant) --model no-tree --effort quick";
const POWER: &str = "power --model no-tree --change drop_rate=0.1 --positions games.csv --people 4 --moves 5";

#[test]
#[ignore = "needs root and Slurm"]
fn models_and_simulated_studies_get_tasks_of_their_own_on_a_real_slurm() {
    let (cluster, folder) = (Cluster::start(), tempfile::tempdir().unwrap());
    let folder = folder.path();
    fs::write(folder.join("games.csv"), few_real_moves()).unwrap();
    let power = format!("{POWER} --simulate 2");
    for (command, run, share) in [(EFFECTS, "effects", "chains: 1 job"), (&power, "power", "studies: 1 job")]
    {
        let mut submit = planfit(folder, &format!("slurm --submit {command} --out {run}"));
        submit.env("SLURM_CONF", cluster.configuration()).assert().success();
        cluster.wait_for_jobs();
        let logs = files(&folder.join(run).join("slurm/logs"));
        let tasks =
            logs.values().filter(|log| String::from_utf8_lossy(log).contains(&format!("{share} to do")));
        assert_eq!(tasks.count(), 2, "{run}");
        assert!(folder.join(format!("{run}/{run}.csv")).exists(), "{run}");
    }
}

#[test]
fn each_stage_gets_an_array_of_its_own_size() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("games.csv"), few_real_moves()).unwrap();
    for (at, (command, expected)) in [
        (EFFECTS.to_owned(), &["1-1", "1-2"][..]),
        (format!("--tasks 3 {POWER} --simulate 50"), &["1-1", "1-1", "1-3"]),
        (format!("{POWER} --simulate 50"), &["1-1", "1-1", "1-50"]),
        ("crossval games.csv --model convnet,chance --folds 2".into(), &["1-2", "1-16"]),
    ]
    .into_iter()
    .enumerate()
    {
        without_slurm(folder.path(), &format!("slurm {command} --out {at}")).assert().success();
        let script = fs::read_to_string(folder.path().join(format!("{at}/slurm/submit.sh"))).unwrap();
        let arrays = script.split_whitespace().filter_map(|word| word.strip_prefix("--array="));
        assert_eq!(Vec::from_iter(arrays), expected, "{command}");
    }
}

#[test]
fn the_scripts_keep_names_as_text_and_carry_the_seed() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path().join(format!("{AWKWARD}\n#SBATCH --hold"));
    fs::create_dir(&folder).unwrap();
    fs::write(folder.join(AWKWARD), log(2)).unwrap();
    let options = FIT.replace("log.csv", "--out whole");
    planfit(&folder, &format!("--seed=5 {options} --")).arg(AWKWARD).assert().success();
    let options = FIT.replace("log.csv", "--out split");
    without_slurm(&folder, &format!("slurm --seed 5 {options} --")).arg(AWKWARD).assert().success();
    assert_eq!(saved_jobs(&folder.join("split")), 0);

    let scripts = folder.join("split/slurm");
    assert_says(&fs::read_to_string(scripts.join("submit.sh")).unwrap(), "--array=1-2 --cpus-per-task=1");
    assert!(!scripts.join("pooled.sh").exists());
    for (script, task) in [("jobs.sh", "1"), ("jobs.sh", "2"), ("merge.sh", "")] {
        let mut shell = assert_cmd::Command::new("sh");
        shell.arg(script).current_dir(&scripts).env("SLURM_ARRAY_TASK_ID", task).assert().success();
    }
    assert!(!folder.join("oops").exists() && !scripts.join("oops").exists());
    assert_same_run(&folder.join("split"), &folder.join("whole"));
}

#[test]
fn an_array_is_small_unless_asked_and_stays_within_the_default_limit() {
    let folder = folder_with_log(1001);
    for (flags, array) in [("", "1-100"), ("--tasks 5000 --throttle 20", "1-1000%20")] {
        without_slurm(folder.path(), &format!("slurm {flags} {FIT} --threads 3")).assert().success();
        let script = fs::read_to_string(folder.path().join("planfit-fit/slurm/submit.sh")).unwrap();
        assert_says(&script, &format!("--array={array} --cpus-per-task=3"));
    }
}

/// Puts an sbatch that takes `room` jobs, and an scancel, into the folder. Both note their calls in `calls`.
fn mock_slurm(folder: &Path, room: usize) {
    let note = format!(
        "#!/bin/sh\nPATH=/usr/bin:/bin\ncd '{}'\necho \"${{0##*/}} $*\" >> calls\n",
        folder.display()
    );
    let sbatch = format!("{note}id=$(grep -c . calls)\n[ $id -le {room} ] && echo \"$id;cluster\"\n");
    for (name, text) in [("sbatch", sbatch), ("scancel", note)] {
        // A file that this process had open for writing could be "busy" for another test's child.
        let mut write = assert_cmd::Command::new("sh");
        write
            .args(["-c", "cat > $0 && chmod +x $0", name])
            .current_dir(folder)
            .write_stdin(text)
            .assert()
            .success();
    }
}

#[test]
fn the_users_dependency_holds_back_the_first_step_and_ours_the_others() {
    for option in ["--dependency=afterok:77", "--dep=afterok:77", "-dafterok:77"] {
        let folder = folder_with_log(2);
        mock_slurm(folder.path(), 3);
        let command = format!("slurm --submit --mem 1G --sbatch={option} {POOLED_FIT}");
        without_slurm(folder.path(), &command).assert().success();
        let calls = fs::read_to_string(folder.path().join("calls")).unwrap();
        let ends: Vec<&str> = calls.lines().map(|call| call.split_once(".log ").unwrap().1).collect();
        assert_eq!(ends[0], format!("{option} --mem=1G pooled.sh"));
        assert_eq!(
            ends[1..],
            ["--dependency=afterany:1 --mem=1G jobs.sh", "--dependency=afterany:2 --mem=1G merge.sh"]
        );
    }
}

#[test]
fn a_refused_step_takes_the_earlier_ones_out_of_the_queue() {
    let folder = folder_with_log(2);
    mock_slurm(folder.path(), 2);
    let said = stderr(without_slurm(folder.path(), &format!("slurm --submit {POOLED_FIT}")).assert().code(1));
    for expected in
        ["counts 5 submitted jobs", "sbatch refused merge.sh", "fewer --tasks", "cancelled job 1 2"]
    {
        assert_says(&said, expected);
    }
    assert!(fs::read_to_string(folder.path().join("calls")).unwrap().ends_with("scancel 1 2\n"));
}

#[test]
fn what_cannot_work_on_a_cluster_is_refused_at_once() {
    let folder = folder_with_log(1);
    for (arguments, status, problem) in [
        ("slurm fit absent.csv", 1, "absent.csv"),
        ("slurm fit -", 1, "standard input"),
        ("slurm fit log.csv --shard 1/2", 1, "leave out --shard"),
        (r"slurm fit log.csv --out a\b", 1, "without a backslash"),
        ("slurm merge fits", 1, "not on each other"),
        ("slurm fit log.csv --submit", 2, "--submit"),
        ("slurm --sbatch account fit log.csv", 2, "write the whole option"),
        ("slurm --sbatch=--array=1-5 fit log.csv", 2, "--throttle"),
        ("slurm --sbatch=-a1-5 fit log.csv", 2, "--throttle"),
        ("slurm --submit fit log.csv --optimizer scoring", 1, "sbatch failed"),
    ] {
        assert_says(&stderr(without_slurm(folder.path(), arguments).assert().code(status)), problem);
    }
}

#[test]
fn threads_follow_the_allocation_unless_given() {
    let folder = folder_with_log(1);
    for (variable, flag, expected) in [
        ("SLURM_CPUS_PER_TASK", "", "on 1 thread,"),
        ("SLURM_CPUS_ON_NODE", "", "on 1 thread,"),
        ("SLURM_CPUS_PER_TASK", "--threads 3", "on 3 threads,"),
    ] {
        let mut fit = planfit(folder.path(), &format!("{FIT} {flag}"));
        assert_says(
            &stderr(fit.env_remove("SLURM_CPUS_PER_TASK").env(variable, "1").assert().success()),
            expected,
        );
    }
}
