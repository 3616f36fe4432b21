//! The model `horizon`, and the horizon that every fit reports.

use crate::{assert_says, column, exits_with, numbers};
use std::fs;
use std::path::Path;
use tempfile::TempDir;

/// `near` sees little, and `far` much. `games/trials.csv` has their games against each other.
fn two_players(games: usize) -> TempDir {
    let (folder, model) = (TempDir::new().unwrap(), model::Model::named("horizon").unwrap());
    let row = |id: &str, odds: f64| {
        let mut values = model.typical_values();
        values[model.index_of("notice_odds").unwrap()] = odds;
        format!("{id},horizon,{}\n", Vec::from_iter(values.iter().map(f64::to_string)).join(","))
    };
    let names = Vec::from_iter(model.parameters.iter().map(|own| &*own.name)).join(",");
    let table = format!("participant,model,{names}\n{}{}", row("far", 25.0), row("near", 2.0));
    fs::write(folder.path().join("players.csv"), table).unwrap();
    exits_with(
        0,
        folder.path(),
        &format!("selfplay --params players.csv --round-robin --games {games} --out games"),
    );
    folder
}

fn by_participant(file: &Path, name: &str) -> [f64; 2] {
    let (ids, values) = (column(file, "participant"), numbers(file, name));
    ["far", "near"].map(|id| values[ids.iter().position(|own| own == id).unwrap()])
}

#[test]
fn every_fit_reports_the_same_horizon_and_it_finds_the_truth() {
    let folder = two_players(40);
    let at = folder.path();
    exits_with(0, at, "metrics --params players.csv --out truth");
    exits_with(0, at, "fit games/trials.csv --model horizon --effort quick --out own");
    exits_with(0, at, "fit games/trials.csv --model chance --effort quick --threads 3 --out other");
    let of = |run: &str, name| by_participant(&at.join(run).join("metrics.csv"), name);
    let [truth, found, low, high] =
        [("truth", "horizon"), ("own", "horizon"), ("own", "horizon_lo"), ("own", "horizon_hi")]
            .map(|(run, name)| of(run, name));
    assert_eq!(found, of("other", "horizon"));
    assert!(low[0] > high[1], "{low:?} {high:?}");
    assert!((0..2).all(|at| (found[at] - truth[at]).abs() < high[at] - low[at]), "{found:?} {truth:?}");

    // The fitted model plays like its people, and chance does not.
    let gap = |run: &str| {
        let [counts, people, predicted] =
            ["n", "people", "predicted"].map(|name| numbers(&at.join(run).join("tactics.csv"), name));
        (0..counts.len()).map(|at| counts[at] * (people[at] - predicted[at])).sum::<f64>()
            / counts.iter().sum::<f64>()
    };
    assert!(gap("own").abs() < 0.04 && gap("other") > 0.25, "{} {}", gap("own"), gap("other"));
    let page = fs::read_to_string(at.join("other/report.html")).unwrap();
    assert_says(
        page.split("</nav>").nth(1).unwrap().split("<figure").next().unwrap(),
        "The horizon of 2 participants",
    );
    assert_says(&page, "We fitted that model to the same moves");
    assert!(!fs::read_to_string(at.join("own/report.html")).unwrap().contains("emulator"));
}

#[test]
fn tactics_count_each_kind_and_length_and_too_few_leave_the_horizon_blank() {
    let folder = TempDir::new().unwrap();
    let at = folder.path();
    let (win, threat) =
        ("........./........./ooo....../xxx......", "........./........./ooo....../xx......x");
    let rows = format!("a,{win},d1\na,{win},i4\na,{win},d1\na,{win},d1\na,{threat},d2\n");
    fs::write(at.join("log.csv"), format!("participant,board,move\n{rows}")).unwrap();
    assert_says(&exits_with(0, at, "fit log.csv --model chance --out run"), "too few forcing positions");
    let tactics = |name| column(&at.join("run/tactics.csv"), name);
    assert_eq!(
        [tactics("kind"), tactics("length"), tactics("n"), tactics("people")],
        [["win", "avoid"], ["1", "1"], ["4", "1"], ["0.75", "1"]]
    );
    assert!(
        numbers(&at.join("run/tactics.csv"), "predicted").iter().all(|own| (own - 1.0 / 30.0).abs() < 1e-6)
    );
    assert_eq!(
        ["horizon", "n_forcing"].map(|name| column(&at.join("run/metrics.csv"), name).concat()),
        ["", "5"]
    );
}

#[test]
fn effects_give_the_change_in_horizon_under_any_model() {
    let folder = two_players(50);
    let at = folder.path();
    let log = fs::read_to_string(at.join("games/trials.csv")).unwrap();
    fs::write(at.join("log.csv"), log.replacen("participant", "group", 1)).unwrap();
    for model in ["horizon", "no-tree"] {
        exits_with(
            0,
            at,
            &format!("effects log.csv --differs-by group --model {model} --effort quick --out {model}"),
        );
        let file = at.join(model).join("effects.csv");
        let (names, terms) = (column(&file, "parameter"), column(&file, "term"));
        let row = (0..names.len()).find(|&at| names[at] == "horizon" && terms[at] == "group=near").unwrap();
        assert!(numbers(&file, "hi")[row] < 0.0 && column(&file, "model")[row] == "horizon");
        let draws = numbers(&at.join(model).join("draws.csv"), "horizon[group=near]");
        assert!((stats::mean(&draws) - numbers(&file, "estimate")[row]).abs() < 0.01);
    }
}

#[test]
fn designed_puzzles_are_spread_need_a_horizon_and_can_be_fitted_as_choices() {
    let folder = two_players(2);
    let at = folder.path();
    exits_with(
        0,
        at,
        "design --model horizon --positions 18 --choices --candidates 400 --people 200 --out design",
    );
    let of = |name| column(&at.join("design/positions.csv"), name);
    let classes = of("kind").into_iter().zip(numbers(&at.join("design/positions.csv"), "length"));
    let classes = stats::group_by(classes, |(kind, length)| (kind.clone(), length.min(3.0) as u8));
    assert_eq!(Vec::from_iter(classes.iter().map(|(_, own)| own.len())), [3; 6]);
    assert!(numbers(&at.join("design/positions.csv"), "luck").iter().all(|&luck| luck <= 0.3));

    // One person always takes the right option, and one the wrong.
    let mut log = "participant,board,last_x,last_o,option_1,option_2,choice\n".to_owned();
    for (at, right) in of("right_moves").iter().enumerate() {
        let cells = ["board", "last_x", "last_o", "option_1", "option_2"].map(|name| of(name)[at].clone());
        let is_right = [&cells[3], &cells[4]].map(|option| right.contains(option));
        assert_ne!(is_right[0], is_right[1]);
        let [far, near] = [is_right[1], is_right[0]].map(|is_second| 1 + u8::from(is_second));
        log += &format!("far,{0},{far}\nnear,{0},{near}\n", cells.join(","));
    }
    fs::write(at.join("choices.csv"), log).unwrap();
    exits_with(0, at, "fit choices.csv --model horizon --effort quick --out fits");
    let [far, near] = by_participant(&at.join("fits/metrics.csv"), "horizon");
    assert!(far > near + 1.0, "{far} {near}");
    exits_with(0, at, "loglik choices.csv --params fits --out scores");
    assert!((numbers(&at.join("scores/summary.csv"), "chance_nll")[0] - 2f64.ln()).abs() < 1e-5);
    assert_says(&exits_with(1, at, "fit choices.csv --out free"), "takes only free moves");
}

#[test]
fn the_other_commands_take_the_model() {
    let folder = two_players(12);
    let at = folder.path();
    exits_with(0, at, "crossval games/trials.csv --model horizon,chance --folds 2 --effort quick --out cv");
    let scores = numbers(&at.join("cv/summary.csv"), "nll");
    assert!(scores[0] < scores[1] - 0.8, "{scores:?}");

    exits_with(0, at, "recover games/trials.csv --model horizon --people 12 --effort quick --out recovery");
    let summary = at.join("recovery/summary.csv");
    assert_eq!(column(&summary, "parameter").last().unwrap(), "horizon");
    assert!(*numbers(&summary, "correlation").last().unwrap() > 0.6);

    exits_with(0, at, "power --change horizon=0.15 --people 4,100 --moves 140 --out plan");
    let (power, effects) =
        (numbers(&at.join("plan/power.csv"), "power"), numbers(&at.join("plan/power.csv"), "effect"));
    assert!(power[0] < 0.4 && power[1] > 0.9 && (effects[0] - 0.15).abs() < 1e-3, "{power:?} {effects:?}");

    exits_with(0, at, "ladder --params players.csv --levels 2 --per-level 1 --games 20 --out ladder");
    exits_with(0, at, "report ladder");
    let odds = numbers(&at.join("ladder/params.csv"), "notice_odds");
    assert!(odds[0] < odds[1], "{odds:?}");

    let shown = exits_with(
        0,
        at,
        "explain ........./..oo...../..xx...../......... --params players.csv --participant far",
    );
    assert_says(&shown, "W2");
    assert_says(&shown, "This player has a horizon of");
}

#[test]
fn a_fit_says_in_words_that_it_hardly_searches() {
    let folder = two_players(2);
    let shown = exits_with(
        0,
        folder.path(),
        "fit games/trials.csv --model no-tree --by none --effort quick --out run",
    );
    assert_says(&shown, "hardly searches");
    assert_says(
        &fs::read_to_string(folder.path().join("run/report.html")).unwrap(),
        "the model hardly searches",
    );
}
