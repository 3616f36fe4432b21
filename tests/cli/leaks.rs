//! Nothing of a held-out move may reach its prediction, and folds are not people.

use crate::{assert_says, column, exits_with, numbers};
use std::collections::HashSet;
use std::fs;
use tempfile::TempDir;

const EXAMPLE: &str = include_str!("../../data/example.csv");
const EMPTY: &str = "........./........./........./.........";

fn folder_with(log: &str) -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("log.csv"), log).unwrap();
    folder
}

#[test]
fn people_who_share_a_fit_keep_their_own_habits() {
    let once = (0..20).map(|person| format!("p{person},{},{EMPTY},a1\n", person % 2 + 1));
    let often = (0..12).map(|game| format!("same,{},{EMPTY},i4\n", game % 2 + 1));
    let folder =
        folder_with(&format!("participant,fold,board,move\n{}", String::from_iter(once.chain(often))));
    exits_with(0, folder.path(), "crossval log.csv --model chance --by none --habits --out cv");
    let nll = numbers(&folder.path().join("cv/trials.csv"), "nll");
    assert!(nll[..20].iter().all(|nll| (nll - 36_f64.ln()).abs() < 1e-4), "{nll:?}");
    assert!(nll[20..].iter().all(|&nll| nll < 0.5), "{nll:?}");
}

#[test]
fn copies_are_refused_unless_they_are_kept_or_held_out_together() {
    let late = EXAMPLE.lines().filter(|line| line.starts_with("sim1") && line.matches('.').count() < 28);
    let rows = String::from_iter(late.take(21).map(|line| format!("{line}\n")));
    let folder = folder_with(&format!("{}\n{rows}{rows}", EXAMPLE.lines().next().unwrap()));
    let (at, crossval) = (folder.path(), "crossval log.csv --model chance --habits");
    let refusal = exits_with(1, at, crossval);
    assert_says(&refusal, "error: log.csv, line 23: from here on");
    assert_says(&refusal, "--copies same-fold");
    let gain = |how: &str, told: &str| {
        exits_with(0, at, &format!("{crossval} --copies {how} --out {how}"));
        assert_says(&fs::read_to_string(at.join(how).join("report.html")).unwrap(), told);
        assert_eq!(column(&at.join(how).join("folds.csv"), "copy_of")[20..22], ["", "1"]);
        let [nll, chance] =
            ["nll", "chance_nll"].map(|name| numbers(&at.join(how).join("summary.csv"), name)[0]);
        chance - nll
    };
    assert_eq!(
        gain("same-fold", "21 trials that repeated an earlier one, and each was held out with its original"),
        0.0
    );
    assert!(gain("keep", "each counted as a trial of its own") > 1.0);
    exits_with(0, at, "loglik log.csv --params same-fold");
}

#[test]
fn the_ceiling_gets_the_habits_that_the_models_had() {
    let rows = (0..16).map(|game| format!("same,{},{EMPTY},a1\n", game % 2 + 1));
    let folder = folder_with(&format!("participant,fold,board,move\n{}", String::from_iter(rows)));
    let at = folder.path();
    exits_with(0, at, "crossval log.csv --model no-tree --effort quick --habits --out cv");
    exits_with(0, at, "ceiling log.csv --params cv --epochs 1 --out ceiling");
    let shares = numbers(&at.join("ceiling/summary.csv"), "share");
    assert!(shares.iter().all(|share| (share - 1.0).abs() < 0.05), "{shares:?}");
    assert!(numbers(&at.join("ceiling/trials.csv"), "network_nll").iter().all(|&nll| nll > 1.5));
    assert_says(
        &fs::read_to_string(at.join("ceiling/report.html")).unwrap(),
        "earlier moves on the same board",
    );
}

#[test]
fn the_folds_of_a_fit_are_one_person() {
    let folder = folder_with(
        "board\n........./..xo...../..ox...../.........\n........./..xox..../..o....../.........\n",
    );
    let at = folder.path();
    let (header, rows) = include_str!("../../data/example-params.csv").split_once('\n').unwrap();
    let in_folds = |row| (1..=5).map(move |fold| format!("{row},{fold}\n"));
    fs::write(at.join("people.csv"), format!("{header}\n{rows}")).unwrap();
    let folds = format!("{header},fold\n{}", String::from_iter(rows.lines().flat_map(in_folds)));
    fs::write(at.join("folds.csv"), &folds).unwrap();
    let assert_alike = |command: &str, table: &str| {
        let [people, folds] = ["people", "folds"].map(|name| {
            exits_with(0, at, &format!("{command} --params {name}.csv --out {table}-{name}"));
            fs::read_to_string(at.join(format!("{table}-{name}/{table}.csv"))).unwrap()
        });
        assert_eq!(people, folds);
    };
    assert_alike("ladder --levels 2 --per-level 1 --games 2 --board 3x4 --k 3", "candidates");
    assert_alike(
        "power --change drop_rate=0.05 --between --positions log.csv --people 80 --moves 560",
        "power",
    );
    let page = fs::read_to_string(at.join("power-folds/report.html")).unwrap();
    assert_says(&page, "the 4 participants of a pilot study");
    assert_says(&page, "equalled that of 4 whole simulated studies");

    let pooled = folds.lines().take(6).map(|line| format!("{}\n", line.split_once(',').unwrap().1));
    fs::write(at.join("pooled.csv"), String::from_iter(pooled)).unwrap();
    exits_with(0, at, "selfplay --params pooled.csv --games 1 --out games");
    assert_eq!(HashSet::<String>::from_iter(column(&at.join("games/trials.csv"), "participant")).len(), 1);
}
