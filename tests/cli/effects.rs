//! `effects` and `power`, on moves from the true model.

use crate::{assert_says, column, exits_with, numbers};
use std::fs;
use std::path::Path;
use tempfile::TempDir;

fn cell(file: &Path, parameter: &str, term: &str, name: &str) -> String {
    let mut rows = column(file, "parameter").into_iter().zip(column(file, "term"));
    let row = rows.position(|own| own == (parameter.into(), term.into()));
    column(file, name).swap_remove(row.unwrap_or_else(|| panic!("no effect of {term} on {parameter}")))
}

fn interval(file: &Path, parameter: &str, term: &str) -> [f64; 2] {
    ["lo", "hi"].map(|end| cell(file, parameter, term, end).parse().unwrap())
}

#[test]
fn a_planted_change_is_found_where_it_is_and_nowhere_else() {
    let folder = TempDir::new().unwrap();
    let at = folder.path();
    let plan = "power --change w_center=1.5 --people 6 --moves 50 --simulate 1 --keep-moves --out plan";
    exits_with(0, at, plan);
    let [effect, power, width, simulated_width] = ["effect", "power", "width", "simulated_width"]
        .map(|name| numbers(&at.join("plan/power.csv"), name)[0]);
    assert!((effect - 1.5).abs() < 0.01 && power > 0.8, "{effect} {power}");
    assert!((0.5..2.0).contains(&(width / simulated_width)), "{width} {simulated_width}");
    assert_says(&fs::read_to_string(at.join("plan/report.html")).unwrap(), "Whole simulations");

    let command = "effects plan/moves.csv --effort quick --formula";
    exits_with(
        0,
        at,
        &format!("{command} all~condition+(1|participant) --versus all~(1|participant) --out all"),
    );
    let effects = at.join("all/effects.csv");
    let [low, high] = interval(&effects, "w_center", "condition=B");
    assert!(0.0 < low && low < 1.5 && 1.5 < high, "{low} {high}");
    let [low, high] = interval(&effects, "planning_depth", "condition=B");
    assert!(low < 0.0 && 0.0 < high, "{low} {high}");
    assert!(!cell(&effects, "w_center", "condition=B", "warnings").contains("lack"));
    assert!(numbers(&at.join("all/formulas.csv"), "gain")[1] < -5.0);

    let draws = numbers(&at.join("all/draws.csv"), "w_center[condition=B]");
    let estimate: f64 = cell(&effects, "w_center", "condition=B", "estimate").parse().unwrap();
    assert!((stats::mean(&draws) - estimate).abs() < 1e-4);
    assert_eq!(numbers(&at.join("all/draws.csv"), ".chain").last(), Some(&4.0));
    // The replicated studies show the change that the people show.
    let checks = at.join("all/checks.csv");
    let rows = column(&checks, "statistic").into_iter().zip(numbers(&checks, "predicted"));
    let central = Vec::from_iter(rows.filter(|(name, _)| name.contains("center")).map(|(_, value)| value));
    assert!(central[1] < central[0], "{central:?}");

    let said = exits_with(0, at, &format!("{command} stop_prob~condition --out one"));
    assert_says(&said, "other parameters lack this term");
    assert_says(
        &cell(&at.join("one/effects.csv"), "planning_depth", "condition=B", "warnings"),
        "people are taken to be alike",
    );
    assert_says(&fs::read_to_string(at.join("one/report.html")).unwrap(), "Other parameters lack this term");
}

/// Four people in two sessions, and tables about them.
fn small_study() -> TempDir {
    let folder = TempDir::new().unwrap();
    let rows = include_str!("../../data/example.csv").lines().skip(1).step_by(10).enumerate();
    let rows = rows.map(|(at, row)| {
        format!("{},{},{}\n", Vec::from_iter(row.split(',').take(3)).join(","), at % 2 + 1, at % 2 * 5)
    });
    for (name, text) in [
        ("log.csv", "participant,board,move,session,day\n".to_owned() + &String::from_iter(rows)),
        ("ages.csv", "participant,age,group\nsim1,9,a\nsim2,12,b\nsim3,15,a\nsim4,30,b\n".into()),
        ("months.csv", "Participant;Age\nsim4;360\nsim3;180\n\nsim2;144\nsim1;108\n".into()),
        ("three.csv", "participant,age\nsim1,9\nsim2,12\nsim4,30\n".into()),
        ("blank.csv", "participant,age\nsim1,9\nsim2,NA\nsim3,15\nsim4,30\n".into()),
        ("twice.csv", "participant,age\nsim1,9\nsim1,12\n".into()),
    ] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

#[test]
fn effects_are_in_the_predictors_own_units() {
    let folder = small_study();
    let command =
        "effects log.csv --model no-tree --effort quick --formula all~age+(1|participant) --covariates";
    let [years, months] = ["ages", "months"].map(|name| {
        exits_with(0, folder.path(), &format!("{command} {name}.csv --out {name}"));
        let [low, high] = interval(&folder.path().join(name).join("effects.csv"), "drop_rate", "age");
        high - low
    });
    assert!((9.0..16.0).contains(&(years / months)), "{years} {months}");
}

#[test]
fn a_question_that_cannot_be_answered_is_refused_before_any_work() {
    let folder = small_study();
    for (arguments, cause) in [
        ("effects log.csv --formula session", "lacks a ~"),
        ("effects log.csv --formula all~session+", "ends too early"),
        ("effects log.csv --formula depth~session", "write `all`"),
        ("effects log.csv --formula w_9~session", "no parameter"),
        ("effects log.csv --formula w_4~session --set w_4=9", "held fixed"),
        ("effects log.csv --formula all~age", "no column `age`"),
        ("effects log.csv --differs-by group", "--covariates"),
        ("effects log.csv --formula all~session+day", "day is collinear with session"),
        ("effects log.csv --formula all~session --versus all~night", "no column `night`"),
        ("effects log.csv --formula all~log(day)", "log.csv, line 2"),
        ("effects log.csv --formula all~age --covariates three.csv", "sim3"),
        ("effects log.csv --formula all~age --covariates blank.csv", "line 3: age is missing"),
        ("effects log.csv --formula all~age --covariates twice.csv", "has a row already"),
        ("effects log.csv --formula all~age+(age|participant) --covariates ages.csv", "never varies within"),
        ("effects log.csv --formula all~session --model convnet", "has no posterior to sample"),
        ("power --change elo=100", "cannot be changed"),
        ("power --change drop_rate=2", "at most"),
        ("power --between --people 9", "even number"),
        ("power --simulate 10", "at most four sizes"),
    ] {
        assert_says(&exits_with(1, folder.path(), &format!("{arguments} --out refused")), cause);
        assert!(!folder.path().join("refused").exists(), "{arguments}");
    }
}
