//! Every released command, flag and value is still accepted.

use crate::planfit;
use crate::release::Release;
use std::fs;
use std::path::{Path, PathBuf};

/// 0.1.0 took these flags in commands where they did nothing. The second release hid them there, so they may go.
const IDLE: [(&str, &[&str]); 2] = [
    ("--shard", &["elo", "trend", "sandbox stats", "sandbox train", "tiling train"]),
    (
        "--pooled-only",
        &[
            "elo",
            "loglik",
            "selfplay",
            "solve",
            "stats",
            "trend",
            "sandbox fit",
            "sandbox generate",
            "sandbox match",
            "sandbox simulate",
            "sandbox stats",
            "sandbox train",
            "tiling compare",
            "tiling count",
            "tiling fit",
            "tiling generate",
            "tiling simulate",
            "tiling train",
        ],
    ),
];

/// Arguments are checked up to `--help`, so this runs nothing and works for hidden flags too.
fn is_accepted(arguments: &str) -> bool {
    planfit(Path::new("."), &format!("{arguments} --help")).output().unwrap().status.success()
}

/// One command line for each command, flag and value of `flags.txt`.
fn attempts(listing: &str) -> Vec<String> {
    let (mut attempts, mut command) = (Vec::new(), "");
    for line in listing.lines().filter(|line| !line.starts_with('#')) {
        if let Some(next) = line.strip_prefix("planfit") {
            command = next;
            attempts.push(command.to_owned());
            continue;
        }
        let words: Vec<&str> = line.split_whitespace().collect();
        match words[..] {
            [flag, ..]
                if IDLE.iter().any(|(idle, within)| *idle == flag && within.contains(&command.trim())) => {}
            // With `=`, a flag that has become a switch cannot pass its value off as a file's name.
            [flag, ref values @ ..] if flag.starts_with('-') && !values.is_empty() => {
                attempts.extend(values.iter().map(|value| format!("{command} {flag}={value}")));
            }
            _ => attempts.extend(words.iter().map(|word| format!("{command} {word}"))),
        }
    }
    attempts
}

#[test]
fn released_commands_flags_and_values_are_accepted() {
    let listed = |release: &PathBuf| attempts(&fs::read_to_string(release.join("flags.txt")).unwrap());
    let mut attempts = Vec::from_iter(Release::originals().iter().flat_map(listed));
    assert!(attempts.len() > 1000);
    attempts.retain(|attempt| !is_accepted(attempt));
    assert!(attempts.is_empty(), "refused, though a release lists them: {attempts:#?}");
}

#[test]
fn help_does_not_excuse_a_wrong_argument() {
    for wrong in
        ["fitt", "tiling fitt", "fit --efort=quick", "fit --effort=quik", "fit --out", "fit --quiet=1"]
    {
        assert!(!is_accepted(wrong), "{wrong}");
    }
}

#[test]
fn the_version_names_the_program() {
    let printed = planfit(Path::new("."), "--version").output().unwrap().stdout;
    assert!(printed.starts_with(b"planfit "), "{}", String::from_utf8_lossy(&printed));
}
