//! The settings are checked before anything is written, and nothing of the user's is overwritten.

use super::*;

#[test]
fn a_fault_is_named_with_its_line_and_nothing_is_written() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    fs::write(folder.join("quiet.csv"), "board\n........./....x..../........./.........\n").unwrap();
    fs::write(folder.join("small.csv"), "board\nx.../..../..../....\n").unwrap();
    let games = "[[block]]\nkind = 'games'\n";
    for (settings, line, cause) in [
        ("\nname = “quoted”".into(), 2, "straight quotes"),
        ("format = 2\nnew = 1".into(), 1, "upgrade planfit"),
        ("\n\ncondition = ['a']".into(), 3, "no setting \"condition\""),
        ("conditions = ['a', 'A']".into(), 1, "listed twice"),
        ("conditions = ['NA', 'b']".into(), 1, "missing value"),
        ("return_url = 'javascript:alert(1)'".into(), 1, "begins with https://"),
        ("language = '\"><b>'".into(), 1, "a code such as"),
        ("[bonus]\nwin = 0.125".into(), 2, "at most 2 decimals"),
        ("[text]\nwin = 'Won {prize}'".into(), 2, "{prize}"),
        ("[text]\nwinn = 'Won'".into(), 2, "no setting \"winn\""),
        ("[block]\nkind = 'games'".into(), 1, "the heading [[block]]"),
        ("[[block]]\nkind = 'game'".into(), 2, "must be one of"),
        (format!("\n{games}"), 2, "say when this block ends"),
        (format!("{games}games = '3'"), 3, "without quotes"),
        (format!("{games}games = 3\nlevel = 13"), 4, "from 1 to 12"),
        (format!("{games}games = 3\nconditions = ['a']"), 4, "nearest [heading]"),
        (format!("{games}games = 3\nonly_in = 'a'"), 4, "not among the study's"),
        (format!("{games}games = 3\ncounterbalance = true"), 4, "only this block"),
        (format!("{games}games = 3\n{games}games = 3"), 4, "also called \"games\""),
        (format!("conditions = ['a', 'b']\n{games}games = 3\nonly_in = 'a'"), 1, "\"b\" has no block"),
        (
            "[[block]]\nkind = 'puzzles'\nfile = 'quiet.csv'".into(),
            3,
            "quiet.csv, line 2: the player to move can",
        ),
        ("[[block]]\nkind = 'choices'\nfile = 'quiet.csv'".into(), 3, "option_1 and option_2"),
        ("[[block]]\nkind = 'ratings'\nfile = 'small.csv'".into(), 3, "this board is 4x4"),
        ("[[block]]\nkind = 'puzzles'\ncount = 31".into(), 3, "from 1 to 30"),
        ("k = 5\n[[block]]\nkind = 'puzzles'".into(), 2, "give a `file`"),
        ("opponents = 'nowhere'".into(), 1, "cannot open"),
        (
            "[[block]]\nkind = 'quiz'\n[[block.question]]\ntext = ''\nanswers = ['a', 'b']\nright = 0".into(),
            6,
            "1 to 2",
        ),
    ] {
        fs::write::<_, String>(folder.join("s.toml"), settings).unwrap();
        let said = exits_with(1, folder, "task s.toml --out study");
        assert_says(&said, &format!("s.toml, line {line}: "));
        assert_says(&said, cause);
        assert!(!folder.join("study").exists());
    }
}

#[test]
fn the_same_command_takes_up_edits_and_keeps_what_is_the_users() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, settings) = (folder.path(), folder.path().join("study/settings.toml"));
    assert_says(&exits_with(0, folder, "task --out study"), "10 games");
    // With all the suggested blocks, and saved as Notepad may save it.
    let edited = fs::read_to_string(&settings).unwrap().replace("games = 10", "games = 7");
    let edited = edited.replace("# [[block]]\n# kind", "[[block]]\nkind").replace('\n', "\r\n");
    fs::write(&settings, format!("\u{feff}{edited}")).unwrap();
    let said = exits_with(0, folder, "task --out study");
    ["7 games", "30 positions", "30 choices", "30 ratings"]
        .iter()
        .for_each(|length| assert_says(&said, length));
    assert!(fs::read_to_string(&settings).unwrap().ends_with(&edited));

    exits_with(0, folder, "task study/settings.toml --out other");
    assert_says(&exits_with(1, folder, "task --out other"), "settings that lie elsewhere");
    fs::write(folder.join("index.html"), "mine").unwrap();
    assert_says(&exits_with(1, folder, "task --out ."), "is not planfit's");
    assert_eq!(fs::read_to_string(folder.join("index.html")).unwrap(), "mine");
}

#[test]
fn every_text_of_the_settings_is_one_that_the_page_can_show() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/web");
    let settings = fs::read_to_string(root.join("built_in/settings.toml")).unwrap();
    let files = fs::read_dir(root.join("page")).unwrap();
    let code = String::from_iter(files.map(|file| fs::read_to_string(file.unwrap().path()).unwrap()));
    let keys = Vec::from_iter(
        settings.split_once("\n[text]").unwrap().1.lines().filter_map(|it| it.split_once(" = ")),
    );
    let is_composed =
        |key: &str| key.ends_with("_title") || key.ends_with("_intro") || key.starts_with("rating_");
    for (key, _) in &keys {
        assert!(is_composed(key) || code.contains(&format!("\"{key}\"")), "{key} is not used");
    }
    for used in code.split("words(\"").skip(1).map(|rest| rest.split('"').next().unwrap()) {
        assert!(keys.iter().any(|(key, _)| *key == used), "{used} cannot be replaced");
    }
}
