use super::*;

#[test]
fn shards_at_once_in_one_folder_merge_into_the_unbroken_run() {
    let folder = folder_with_log(3);
    let folder = folder.path();
    let shards =
        [1, 2, 3, 4].map(|number| start(folder, &format!("{POOLED_FIT} --out split --shard {number}/4")));
    for mut shard in shards {
        assert!(shard.wait().unwrap().success());
    }
    assert!(!folder.join("split/params.csv").exists());
    // From another directory, where `log.csv` means nothing.
    exits_with(0, &folder.join("split/jobs"), "merge ..");
    exits_with(0, folder, &format!("{POOLED_FIT} --out whole"));
    assert_same_run(&folder.join("split"), &folder.join("whole"));
}

#[test]
fn merge_gathers_folders_and_names_what_is_missing() {
    let folder = folder_with_log(2);
    let folder = folder.path();
    exits_with(0, folder, &format!("{FIT} --out a --shard 1/2"));
    let missing = exits_with(1, folder, "merge a");
    assert_says(&missing, "lacks 1 of its 2 jobs");
    assert_says(&missing, "Missing:\n  participant 2");
    assert!(!folder.join("a/params.csv").exists());

    exits_with(0, folder, &format!("{FIT} --out reseeded --shard 2/2 --seed 2"));
    assert_says(&exits_with(1, folder, "merge a reseeded"), "`seed` was 2 there");
    assert_says(&exits_with(1, folder, "merge a nowhere"), "nowhere is not a run folder");

    exits_with(0, folder, &format!("{FIT} --out b --shard 2/2"));
    exits_with(0, folder, "merge a b --out both");
    exits_with(0, folder, &format!("{FIT} --out whole"));
    assert_same_run(&folder.join("both"), &folder.join("whole"));

    fs::write(folder.join("log.csv"), log(2).replacen("b2", "a1", 1)).unwrap();
    assert_says(&exits_with(1, folder, "merge a b"), "results from other data");
}

#[test]
fn merge_works_where_the_run_was_moved_to() {
    let (cluster, laptop) = (folder_with_log(1), tempfile::tempdir().unwrap());
    exits_with(0, cluster.path(), &format!("{FIT} --out split --shard 1/1"));
    let moved = laptop.path().join("study");
    fs::rename(cluster.path(), &moved).unwrap();
    assert_says(&exits_with(1, laptop.path(), "merge study/split"), "log.csv");
    exits_with(0, laptop.path(), "merge study/split --workdir study");
    assert_eq!(crate::column(&moved.join("split/params.csv"), "participant"), ["1"]);
}

#[test]
fn a_run_from_standard_input_merges_from_it_too() {
    let folder = tempfile::tempdir().unwrap();
    let shard = format!("{} --out split --shard 1/1", FIT.replace("log.csv", "-"));
    planfit(folder.path(), &shard).write_stdin(log(1)).assert().success();
    assert_says(&exits_with(1, folder.path(), "merge split"), "planfit merge DIR < FILE");
    planfit(folder.path(), "merge split").write_stdin(log(1)).assert().success();
    assert!(folder.path().join("split/params.csv").exists());
}

#[test]
fn a_shard_outside_its_count_is_bad_usage() {
    let folder = folder_with_log(1);
    assert_says(&exits_with(2, folder.path(), &format!("{FIT} --shard 0/4")), "I from 1 to N");
}

#[test]
fn a_shard_opens_only_its_own_jobs() {
    let folder = folder_with_log(2);
    let folder = folder.path();
    exits_with(0, folder, &format!("{FIT} --out split --shard 1/2"));
    // Nobody can read a folder as a file.
    let job = fs::read_dir(folder.join("split/jobs/fit")).unwrap().next().unwrap().unwrap().path();
    fs::remove_file(&job).unwrap();
    fs::create_dir(&job).unwrap();
    exits_with(0, folder, &format!("{FIT} --out split --shard 2/2"));
    assert_says(&exits_with(1, folder, &format!("{FIT} --out split --shard 1/2")), "cannot read");
}

#[test]
fn the_models_of_effects_spread_over_shards() {
    const EFFECTS: &str = "effects games.csv --formula all~(1|participant) --model no-tree --effort quick";
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    fs::write(folder.join("games.csv"), few_real_moves()).unwrap();
    exits_with(0, folder, &format!("{EFFECTS} --out whole"));
    for shard in 1..=3 {
        exits_with(0, folder, &format!("{EFFECTS} --shard {shard}/3 --out split"));
    }
    assert!(!folder.join("split/effects.csv").exists());
    exits_with(0, folder, "merge split");
    assert!(
        folder.join("split/effects.csv").exists()
            && files(&folder.join("split")) == files(&folder.join("whole"))
    );
}
