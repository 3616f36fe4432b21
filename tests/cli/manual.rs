//! The manual: its links lead somewhere, planfit takes its commands, and the tutorial runs.

use super::{assert_says, numbers};
use std::fs;
use std::path::{Path, PathBuf};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn pages() -> Vec<PathBuf> {
    let folders = ["", "docs", "docs/papers", "data", "tests/release"].map(|own| Path::new(ROOT).join(own));
    let files = folders.into_iter().flat_map(|own| fs::read_dir(own).unwrap()).map(|own| own.unwrap().path());
    files.filter(|own| own.extension().is_some_and(|kind| kind == "md" || kind == "ipynb")).collect()
}

fn read(page: &Path) -> String {
    fs::read_to_string(Path::new(ROOT).join(page)).unwrap().replace("\r\n", "\n")
}

/// As GitHub makes them of the headings.
fn anchors(page: &Path) -> Vec<String> {
    let anchor = |line: &str| {
        let title = line.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        title.chars().filter(|own| own.is_alphanumeric() || "-_".contains(*own)).collect()
    };
    read(page).lines().filter(|line| line.starts_with('#')).map(anchor).collect()
}

/// A command's arguments, up to any redirection or remark. Single quotes keep words together.
fn words(command: &str) -> Vec<String> {
    let parts = command.split('\'').enumerate().flat_map(|(at, part)| match at % 2 {
        0 => part.split_whitespace().collect(),
        _ => vec![part],
    });
    parts
        .skip(1)
        .take_while(|word| !["#", ">", ">>", "<", "&", "|"].contains(word))
        .map(String::from)
        .collect()
}

/// Those that stand on lines of their own.
fn command_lines(text: &str) -> Vec<Vec<String>> {
    let text = text.replace("\\\n", " ");
    text.lines().map(str::trim_start).filter(|line| line.starts_with("planfit ")).map(words).collect()
}

fn run(folder: &Path, words: &[String]) -> std::process::Output {
    super::planfit(folder, "").args(words).output().unwrap()
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let (mut count, mut broken) = (0, Vec::new());
    for page in pages() {
        let text = read(&page);
        let links = text.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
        for link in links.filter(|link| !link.starts_with("http")) {
            let (file, anchor) = link.split_once('#').map_or((link, None), |(file, own)| (file, Some(own)));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            count += 1;
            if !target.exists() || anchor.is_some_and(|own| !anchors(&target).iter().any(|it| it == own)) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(count > 100 && broken.is_empty(), "{count} links; broken: {broken:#?}");
}

/// Arguments are checked up to `--help`, so this runs nothing.
#[test]
fn planfit_takes_every_command_of_the_manual() {
    let (mut count, mut refused) = (0, Vec::new());
    for page in pages() {
        let text = read(&page);
        let is_code = |(at, part): &(usize, &str)| at % 2 == 1 || part.starts_with("    ");
        let blocks =
            text.split("```").enumerate().flat_map(|(at, own)| own.split("\n\n").map(move |it| (at, it)));
        let mut commands = Vec::from_iter(blocks.filter(is_code).flat_map(|(_, block)| command_lines(block)));
        commands.extend(
            text.split("`planfit ").skip(1).map(|rest| {
                words(&format!("planfit {}", rest.split('`').next().unwrap().replace("\\|", "|")))
            }),
        );
        for mut words in commands.into_iter().filter(|words| !words[0].starts_with('<')) {
            count += 1;
            words.push("--help".into());
            if !run(Path::new("."), &words).status.success() {
                refused.push(format!("{}: {}", page.display(), words.join(" ")));
            }
        }
    }
    assert!(count > 100 && refused.is_empty(), "{count} commands; refused: {refused:#?}");
}

#[test]
fn the_tutorial_runs_as_it_is_written_and_finds_its_effect() {
    let (text, folder) = (read(Path::new("docs/tutorial.md")), tempfile::tempdir().unwrap());
    for rest in text.split("Save this as `").skip(1) {
        let name = rest.split('`').next().unwrap();
        let content = rest.split("```").nth(1).unwrap().split_once('\n').unwrap().1;
        // The README runs the same study from these files.
        assert_eq!(content, read(&Path::new("data").join(name)));
        fs::write(folder.path().join(name), content).unwrap();
    }
    let mut printed = String::new();
    for words in command_lines(&text) {
        let output = run(folder.path(), &words);
        assert!(output.status.success(), "{words:?}: {}", String::from_utf8_lossy(&output.stderr));
        printed += &String::from_utf8(output.stdout).unwrap();
    }
    assert_says(&printed, "No problems found");
    assert_says(&printed, "the horizon shows a fall");
    let needed = numbers(&folder.path().join("plan/needed.csv"), "people");
    assert!((20.0..=28.0).contains(&needed[1]), "{needed:?}");
    for report in ["fits/report.html", "effects/report.html"] {
        assert_says(&fs::read_to_string(folder.path().join(report)).unwrap(), "Methods");
    }
}
