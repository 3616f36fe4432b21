use crate::{assert_says, column, exits_with, numbers, planfit, reference_data};
use std::fmt::Write;
use std::fs;
use tempfile::TempDir;

/// A fixed, irregular number between -1 and 1.
fn wobble(index: usize) -> f64 {
    ((index * index) as f64).sin()
}

/// A run folder `fits` of 12 people in 4 sessions, whose drop rate falls by 0.02 a session.
fn study(prior: &str, folds: usize) -> TempDir {
    let mut metrics =
        String::from("participant,session,fold,model,prior,drop_rate,planning_depth,heuristic_quality\n");
    let mut ratings = String::from("participant,session,elo\ncomputer,,0\n");
    for unit in 0..48 {
        let (person, session) = (unit / 4, unit % 4 + 1);
        let drop = 0.3 + 0.05 * wobble(person) - 0.02 * session as f64 + 0.005 * wobble(unit + 20);
        let (depth, quality) =
            (5.0 + wobble(unit + 100) + wobble(person + 7), 0.5 + 0.1 * wobble(unit + 200));
        for fold in 1..=folds {
            let drop = drop + 0.01 * (2.0 * fold as f64 - folds as f64 - 1.0);
            writeln!(metrics, "{person},{session},{fold},main,{prior},{drop},{depth},{quality}").unwrap();
        }
        let elo = 30.0 * depth - 800.0 * drop + 300.0 * quality + 0.1 * wobble(unit + 300);
        writeln!(ratings, "{person},{session},{elo}").unwrap();
    }
    let folder = TempDir::new().unwrap();
    fs::create_dir(folder.path().join("fits")).unwrap();
    fs::write(folder.path().join("fits/metrics.csv"), metrics).unwrap();
    fs::write(folder.path().join("ratings.csv"), ratings).unwrap();
    folder
}

fn stderr(folder: &TempDir, arguments: &str, code: i32) -> String {
    let assert = planfit(folder.path(), arguments).assert().code(code);
    String::from_utf8_lossy(&assert.get_output().stderr).into_owned()
}

#[test]
fn finds_a_slope_and_folds_add_no_evidence() {
    let [single, folded] = [1, 5].map(|folds| {
        let folder = study("none", folds);
        assert!(
            !stderr(&folder, "trend fits --metric drop_rate,planning_depth --out trend", 0)
                .contains("warning")
        );
        assert!((numbers(&folder.path().join("trend/coefficients.csv"), "estimate")[1] + 0.02).abs() < 0.002);
        numbers(&folder.path().join("trend/tests.csv"), "p_value")
    });
    assert_eq!(single, folded);
    assert!(single[0] < 1e-6 && single[1] > 0.01, "{single:?}");
}

#[test]
fn pooled_fits_bring_a_warning() {
    assert!(stderr(&study("population", 1), "trend fits --quiet", 0).contains("partially pooled"));
}

#[test]
fn conditions_may_be_numbers_or_come_from_another_file() {
    let folder = study("none", 2);
    stderr(&folder, "trend fits --metric drop_rate --reference 4 --out levels", 0);
    let coefficients = folder.path().join("levels/coefficients.csv");
    assert_eq!(column(&coefficients, "term"), ["intercept", "session=1", "session=2", "session=3"]);
    assert!((numbers(&coefficients, "estimate")[1] - 0.06).abs() < 0.005);

    let groups: String =
        (0..12).map(|person| format!("{person},{}\n", ["young", "old"][person % 2])).collect();
    fs::write(folder.path().join("groups.csv"), format!("participant,age\n{groups}")).unwrap();
    stderr(&folder, "trend fits groups.csv --metric drop_rate --against age --out age", 0);
    assert_eq!(column(&folder.path().join("age/coefficients.csv"), "term"), ["intercept", "age=young"]);
    assert_eq!(numbers(&folder.path().join("age/coefficients.csv"), "df"), [10.0, 10.0]);

    let said = stderr(
        &folder,
        "trend fits groups.csv --metric drop_rate --against age --by participant --out plain",
        0,
    );
    assert!(said.contains("were averaged") && said.contains("plain regression"), "{said}");
    // In a balanced design, people's means carry all the evidence about a difference between people.
    let [mixed, plain] =
        ["age", "plain"].map(|run| numbers(&folder.path().join(run).join("coefficients.csv"), "se")[1]);
    assert!((mixed / plain - 1.0).abs() < 1e-3, "{mixed} and {plain}");
}

#[test]
fn the_regression_of_elo_recovers_its_weights_and_splits_the_gain() {
    let folder = study("none", 2);
    assert!(
        stderr(&folder, "trend fits ratings.csv --explain elo --out elo", 0)
            .contains("left out 1 of 49 rows")
    );
    let regression = folder.path().join("elo/regression.csv");
    for (found, weight) in numbers(&regression, "estimate")[1..].iter().zip([30.0, -800.0, 300.0]) {
        assert!((found / weight - 1.0).abs() < 0.01, "{found} for {weight}");
    }
    assert!(numbers(&regression, "r_squared")[0] > 0.999);
    let changes = numbers(&folder.path().join("elo/changes.csv"), "change");
    assert!((changes[2] - 48.0).abs() < 4.0 && (changes[0] - changes[1..].iter().sum::<f64>()).abs() < 0.5);
}

#[test]
fn unclear_input_is_refused() {
    let folder = study("none", 1);
    for (rows, flags, message) in [
        ("1,1,main,high", "", "t.csv, line 2"),
        ("1,1,main,0.1\n1,1,no-tree,0.2", "", "choose one with --model"),
        ("1,1,main,0.1", "--model mcts", "has no model \"mcts\""),
        ("1,1,main,0.1\n2,1,main,0.2", "", "`session` has only one value"),
        ("1,1,main,0.1\n2,two,main,0.2", "", "mixes numbers with text such as \"two\""),
        ("1,1,main,0.1\n1,2,main,0.2", "--reference 3", "has no level \"3\""),
        (
            "1,1,main,0.1\n1,2,main,0.2\n2,1,main,0.3\n2,2,main,0.5",
            "--random-slopes",
            "more than 2 values a person",
        ),
        ("1,1,main,0.1", "--metric depth", "no input has a column `depth`"),
        ("1,1,main,0.1", "--against group", "no input has a column `group`"),
        ("1,1,main,0.9", "fits", "differs from that in an earlier input"),
    ] {
        fs::write(folder.path().join("t.csv"), format!("participant,session,model,drop_rate\n{rows}\n"))
            .unwrap();
        let said = stderr(&folder, &format!("trend t.csv {flags}"), 1);
        assert!(said.contains(message), "{said}");
    }
}

#[test]
#[ignore = "needs the reference data"]
fn the_published_fits_give_the_papers_slopes_and_agree_with_statsmodels() {
    // The released files come close to the paper's slopes, but statsmodels does not get them exactly either.
    for (file, metric, (published, tolerance), statsmodels) in [
        ("published/learning-params.csv", "drop_rate", (-0.0119, 0.002), [-0.0129143, 0.00282444, 19.4222]),
        ("published/learning-depth.csv", "published_depth", (0.255, 0.06), [0.252717, 0.060831, 16.2521]),
    ] {
        let path = reference_data::four_in_a_row(file);
        let folder = TempDir::new().unwrap();
        planfit(folder.path(), &format!("trend --metric {metric} --out trend")).arg(path).assert().success();
        let read = |file: &str, name| *numbers(&folder.path().join("trend").join(file), name).last().unwrap();
        let found = [
            read("coefficients.csv", "estimate"),
            read("coefficients.csv", "se"),
            read("tests.csv", "chi_square"),
        ];
        assert!((found[0] - published).abs() < tolerance, "{metric}: {found:?}");
        for (found, expected) in found.into_iter().zip(statsmodels) {
            assert!((found / expected - 1.0).abs() < 1e-4, "{metric}: {found}, not {expected}");
        }
    }
}

fn folder_with(table: &str) -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("t.csv"), table).unwrap();
    folder
}

#[test]
fn two_people_against_two_get_the_t_test() {
    let folder = folder_with("participant,score,group\n1,1,a\n2,3,a\n3,6,b\n4,8,b\n");
    stderr(&folder, "trend t.csv --metric score --against group --out trend", 0);
    // With two degrees of freedom, p = 1 - t / sqrt(2 + t²), and here t² = 12.5.
    for file in ["trend/tests.csv", "trend/coefficients.csv"] {
        let p = *numbers(&folder.path().join(file), "p_value").last().unwrap();
        assert!((p - (1.0 - (12.5f64 / 14.5).sqrt())).abs() < 1e-6, "{p}");
    }
}

#[test]
fn unbalanced_data_give_the_tests_of_lmertest() {
    let row = |unit: usize| {
        let (person, session) = (unit / 4, unit % 4);
        let slope = 0.2 + wobble(person + 30);
        format!(
            "{person},{session},{:.3}\n",
            2.0 * wobble(person) + slope * session as f64 + wobble(unit + 50)
        )
    };
    let rows: String = (0..32).filter(|unit| unit % 7 != 3 && unit % 9 != 2).map(row).collect();
    let folder = folder_with(&format!("participant,session,y\n{rows}"));
    // F, its denominator's degrees of freedom and p, from anova() of lmerTest 3.1.3.
    for (flag, expected) in [
        ("", [0.814049, 16.0249, 0.380288]),
        ("--categorical", [0.393697, 13.1699, 0.759625]),
        ("--random-slopes", [0.0941262, 6.82969, 0.768138]),
    ] {
        let said = exits_with(0, folder.path(), &format!("trend t.csv --metric y {flag} --out run{flag}"));
        assert_eq!(said.contains("All levels of session together"), flag == "--categorical");
        assert!(!said.contains("planfit effects"));
        for (name, expected) in ["f", "df_denominator", "p_value"].into_iter().zip(expected) {
            let found = numbers(&folder.path().join(format!("run{flag}/tests.csv")), name)[0];
            assert!((found / expected - 1.0).abs() < 1e-3, "{flag} {name}: {found}, not {expected}");
        }
    }
}

#[test]
fn parameters_are_averaged_and_tested_on_their_fitted_scale() {
    let rows = "1,1,0.001,0,1\n1,2,0.1,0,1\n2,1,0.02,0.1,2\n3,1,0.3,1,4\n";
    let rows: String = rows.lines().map(|row| format!("{row},{}\n", &row[..1])).collect();
    let folder = folder_with(&format!("participant,fold,stop_prob,drop_rate,elo,age\n{rows}"));
    stderr(&folder, "trend t.csv --metric stop_prob,drop_rate,elo --against age --scale fitted --out own", 0);
    assert_eq!(
        column(&folder.path().join("own/tests.csv"), "metric"),
        ["log(stop_prob)", "logit(drop_rate)", "elo"]
    );
    let values = numbers(&folder.path().join("own/values.csv"), "value");
    assert!((values[0] - 0.01f64.ln()).abs() < 1e-9 && (values[5] - 101f64.ln()).abs() < 1e-9, "{values:?}");
    let said = stderr(&folder, "trend t.csv --metric drop_rate --against age --scale log", 1);
    assert_says(&said, "line 2: log(drop_rate) does not exist for 0");
}

#[test]
fn the_fits_warnings_and_seed_reach_the_output_and_the_report() {
    let folder = study("none", 1);
    let fits = folder.path().join("fits");
    let warnings = "1,main,restarts disagree; at a bound: w_3 drop_rate\n2,main,at a bound: w_3\n3,main,\n";
    fs::write(fits.join("params.csv"), format!("participant,model,warnings\n{warnings}")).unwrap();
    let manifest = include_str!("runs/format-1/run.json").replace("\"seed\": 1", "\"seed\": 77");
    let manifest = manifest.replace("\"finished\": false", "\"finished\": true");
    fs::write(fits.join("run.json"), manifest).unwrap();
    let said = stderr(&folder, "trend fits --out trend", 0);
    exits_with(0, folder.path(), "report trend --out again");
    let page = fs::read_to_string(folder.path().join("again/report.html")).unwrap();
    for text in [&said, &page] {
        assert_eq!(text.matches("params.csv: 1 of 3 fits carry the warning").count(), 2, "{text}");
        for expected in
            ["restarts disagree", "at a bound: drop_rate", "all ~ session + (1 + session | participant)"]
        {
            assert_says(text, expected);
        }
    }
    assert_says(&page, "“planfit fit” with seed 77");
    assert!(!page.contains("seed 1"));
}

#[test]
fn a_warning_of_a_parameter_reaches_the_metrics_that_rest_on_it() {
    let rows = "1,20,9,0.1,at a bound: stop_prob\n2,30,4,0.3,\n3,40,5,0.2,\n";
    let folder = folder_with(&format!("participant,age,planning_depth,drop_rate,warnings\n{rows}"));
    let is_carried = ["planning_depth", "drop_rate"].map(|metric| {
        let command = format!("trend t.csv --against age --metric {metric} --out {metric}");
        stderr(&folder, &command, 0).contains("at a bound: stop_prob")
    });
    assert_eq!(is_carried, [true, false]);
}
