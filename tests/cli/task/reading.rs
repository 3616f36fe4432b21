//! The records as the input of the other commands.

use super::*;

fn write(folder: &Path, file: &str, lines: &[String]) {
    fs::create_dir_all(folder.join(file).parent().unwrap()).unwrap();
    fs::write(folder.join(file), String::from_iter(lines.iter().map(|line| format!("{line}\n")))).unwrap();
}

#[test]
fn only_the_persons_free_moves_count_unless_more_is_asked_for() {
    let folder = simulated(MIXED, 6);
    let (folder, records) = (folder.path(), records(folder.path()));
    let field = |event: &str, practice: &[bool], key: &str| {
        let own = records
            .iter()
            .filter(|it| it["event"] == event && practice.iter().any(|&own| it["practice"] == own));
        Vec::from_iter(own.map(|record| record[key].to_string().trim_matches('"').replace("null", "")))
    };
    for key in ["participant", "board", "move", "rt_ms", "condition", "last_x", "last_o", "level"] {
        assert_eq!(printed_column(folder, "convert sim/data", key), field("move", &[false], key));
    }
    let moves = printed_column(folder, "convert sim/data --keep-practice", "move");
    assert_eq!(moves, field("move", &[false, true], "move"));
    for (kind, key) in [("choices", "choice"), ("ratings", "rating")] {
        let arguments = format!("convert sim/data --task-blocks {kind}");
        assert_eq!(printed_column(folder, &arguments, key), field(key, &[false], key));
    }
    assert_says(&exits_with(0, folder, "check sim/data"), "18 choices");
    assert_says(&exits_with(1, folder, "fit sim/data --task-blocks games,choices"), "takes only free moves");
    assert_says(&exits_with(1, folder, "fit sim/data --task-blocks ratings"), "this is a rating");
    assert_says(
        &exits_with(1, folder, "fit sim/data --task-blocks gmes"),
        "no block has the name or kind \"gmes\"",
    );

    let horizon = "--model horizon --effort quick";
    exits_with(0, folder, &format!("fit sim/data --task-blocks choices {horizon} --out fits"));
    assert_eq!(column(&folder.join("fits/params.csv"), "n_trials"), ["3"; 6]);
    exits_with(0, folder, &format!("effects sim/data --differs-by condition {horizon} --out effects"));
    assert!(column(&folder.join("effects/effects.csv"), "term").contains(&"condition=rushed".into()));
}

#[test]
fn elo_gets_every_game_with_its_result_and_the_bonus_follows_the_results() {
    let folder = simulated(MIXED, 6);
    let (folder, records) = (folder.path(), records(folder.path()));
    let results =
        Vec::from_iter(records.iter().filter(|it| it["event"] == "result" && it["practice"] == false));
    let has_moves = |result: &Value| {
        let is_same =
            |record: &Value| ["run", "block", "trial"].iter().all(|&key| record[key] == result[key]);
        records.iter().any(|record| record["event"] == "move" && is_same(record))
    };
    let games =
        Vec::from_iter(results.iter().filter(|result| result["kind"] == "games" && has_moves(result)));
    let unrated = format!("left out {} lost on time before", data::text::counted(24 - games.len(), "game"));
    assert_says(&exits_with(0, folder, "elo sim/data --out elo"), &unrated);
    for key in ["participant", "opponent", "result"] {
        let expected = Vec::from_iter(games.iter().map(|game| game[key].as_str().unwrap()));
        assert_eq!(column(&folder.join("elo/games.csv"), key), expected);
    }

    let earned = |id: &str| {
        let count = |result: &str| {
            results.iter().filter(|it| it["participant"] == id && it["result"] == result).count()
        };
        (25 * count("win") + 10 * count("draw") + 5 * count("solved")) as f64 / 100.0
    };
    let ids = (1..=6).map(|number| format!("sim-{number}")).filter(|id| earned(id) > 0.0);
    let expected = String::from_iter(ids.map(|id| format!("{id},{:.2}\n", earned(&id))));
    assert_eq!(printed(folder, "task bonus sim/data"), expected);

    // Starting again earns nothing twice, and is pointed out.
    write(
        folder,
        "again.jsonl",
        &Vec::from_iter(lines(folder).iter().map(|it| it.replace("\"run\":\"r", "\"run\":\"s"))),
    );
    assert_eq!(printed(folder, "task bonus sim/data again.jsonl"), expected);
    assert_says(
        &exits_with(0, folder, "check sim/data again.jsonl"),
        "several runs in one session of \"sim-1\"",
    );
    assert_eq!(printed_column(folder, "task people sim/data again.jsonl", "finished"), ["true"; 12]);
}

#[test]
fn copies_disorder_and_a_torn_last_line_change_nothing() {
    let folder = simulated(MIXED, 1);
    let (folder, mut lines) = (folder.path(), lines(folder.path()));
    let clean = printed(folder, "convert sim/data");
    write(folder, "data/2.jsonl", &lines[..60]);
    fs::write(folder.join("data/3.jsonl"), format!("{}\n{}", lines[5], &lines[61][..70])).unwrap();
    fs::write(folder.join("data/4.jsonl"), &lines[61][..30]).unwrap();
    fs::write(folder.join("data/5.jsonl"), &lines[61][..5]).unwrap();
    fs::write(folder.join("data/6.jsonl"), "").unwrap();
    lines.reverse();
    write(folder, "data/1.jsonl", &lines[..lines.len() - 40]);
    assert_eq!(printed(folder, "convert data"), clean);
    assert_says(
        &exits_with(0, folder, "check data"),
        "3.jsonl: left out line 2, the last, which is cut short",
    );
    assert_says(&exits_with(0, folder, "check data/1.jsonl"), "some records are missing for \"sim-1\"");
    assert_says(&exits_with(0, folder, "check data/2.jsonl"), "an unfinished run of \"sim-1\"");
}

#[test]
fn an_edited_damaged_or_later_record_is_refused_at_its_line() {
    let folder = simulated(MIXED, 1);
    let (folder, lines) = (folder.path(), lines(folder.path()));
    let played = lines.iter().find(|line| line.contains("\"event\":\"move\"")).unwrap();
    for (line, cause) in [
        (played.replace("\"rt_ms\":", "\"rt_ms\":1"), "differs from its copy"),
        (played[..90].into(), "the record is damaged"),
        (played.replace("\"planfit\":1", "\"planfit\":2"), "format 2; upgrade"),
    ] {
        write(folder, "bad.jsonl", &[&lines[..], &[line]].concat());
        let said = exits_with(1, folder, "convert bad.jsonl");
        assert_says(&said, &format!("bad.jsonl, line {}: ", lines.len() + 1));
        assert_says(&said, cause);
        assert_eq!(printed(folder, "convert bad.jsonl --skip-invalid"), printed(folder, "convert sim/data"));
    }
}

#[test]
fn an_export_of_jatos_may_hold_other_components_and_empty_results() {
    let folder = simulated(MIXED, 1);
    let (folder, lines) = (folder.path(), lines(folder.path()));
    let consent = ["{\"consent\": true}".to_owned()];
    for (result, lines) in [&consent[..], &lines[..50], &[], &lines[45..]].into_iter().enumerate() {
        write(folder, &format!("export/study_result_7/comp-result_{result}/data.txt"), lines);
    }
    write(folder, "export/metadata.json", &["{\"data\": []}".into()]);
    write(folder, "plain.txt", &[&consent[..], &["age,34".into(), String::new()], &lines].concat());
    for (input, warning) in [("export", "left out 1 result"), ("plain.txt", "1 line without a record")] {
        assert_eq!(printed(folder, &format!("convert {input}")), printed(folder, "convert sim/data"));
        assert_says(&exits_with(0, folder, &format!("check {input}")), warning);
    }
}

/// What labs have collected must stay readable.
#[test]
fn records_of_format_1_are_read() {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    let arguments = "convert task-format-1.jsonl --task-blocks games,puzzles,choices,ratings";
    assert_eq!(
        printed(&fixtures, arguments),
        fs::read_to_string(fixtures.join("task-format-1.csv")).unwrap()
    );
}
