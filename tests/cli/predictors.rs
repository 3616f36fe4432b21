//! How `effects` and `trend` take the columns that they test.

use crate::{assert_says, column, exits_with, numbers};
use std::fs;
use tempfile::TempDir;

const EFFECTS: &str = "effects log.csv --model horizon --effort quick";

/// Four people with 2, 4, 4 and 6 moves, and their fits.
fn study(people: &str) -> TempDir {
    let folder = TempDir::new().unwrap();
    let boards = include_str!("../../data/example.csv").lines().skip(1).step_by(7);
    let rows = "aabbbbccccdddddd".chars().zip(boards).enumerate().map(|(at, (id, row))| {
        let (cells, own) = (Vec::from_iter(row.split(',')), ["none,pre,1,-1", "Short,post,2,1"][at % 2]);
        format!("{id},{},{},{own}\n", cells[1], cells[2])
    });
    let log = format!("subject_id,board,move,deadline,phase,day,side\n{}", String::from_iter(rows));
    let fits = "participant,model,drop_rate\na,horizon,0.1\nb,horizon,0.2\nc,horizon,0.4\nd,horizon,0.3\n";
    for (name, text) in [("log.csv", &*log), ("fits.csv", fits), ("people.csv", people)] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

/// Those of a column `x` with these values, beside decimal commas.
fn people(values: &str) -> String {
    let rows = "abcd".chars().zip(values.split('|')).map(|(id, value)| format!("{id};1,5;{value}\n"));
    format!("participant;height;x\n{}", String::from_iter(rows))
}

fn distinct(folder: &TempDir, file: &str, name: &str) -> Vec<String> {
    let cells = column(&folder.path().join(file), name);
    stats::group_by(cells, String::clone).into_iter().map(|(cell, _)| cell).collect()
}

#[test]
fn categories_are_words_in_alphabetical_order_unless_a_reference_is_named() {
    let folder = study("StudyID,x\na,Low dose\nb,high dose\nc,Low  dose\nd,high dose\ne,control\n");
    let flags = "--covariates people.csv --formula all~deadline+x+(1|subject_id)";
    assert_says(&exits_with(1, folder.path(), &format!("{EFFECTS} {flags}")), "--id-column");
    exits_with(0, folder.path(), &format!("{EFFECTS} {flags} --id-column StudyID --out plain"));
    assert_eq!(distinct(&folder, "plain/effects.csv", "term"), ["intercept", "deadline=Short", "x=Low dose"]);
    assert_says(
        &distinct(&folder, "plain/input_warnings.csv", "warning").concat(),
        "line 6: the log has no participant \"e\"",
    );
    exits_with(0, folder.path(), &format!("{EFFECTS} --differs-by phase --reference phase=pre --out pre"));
    assert_eq!(distinct(&folder, "pre/effects.csv", "term"), ["intercept", "phase=post"]);
}

#[test]
fn scale_is_over_trials_and_a_thousands_point_is_no_decimal_one() {
    let folder = study(&people("1.200|200|200|600"));
    exits_with(
        0,
        folder.path(),
        &format!("{EFFECTS} --covariates people.csv --formula all~scale(x) --out run"),
    );
    // Over the 16 trials, the mean is 475 and the variance 1,750,000 / 15.
    let highest = numbers(&folder.path().join("run/population.csv"), "value").into_iter().fold(0.0, f64::max);
    assert!((highest - 725.0 / (1_750_000.0_f64 / 15.0).sqrt()).abs() < 1e-4, "{highest}");
}

#[test]
fn values_that_would_be_misread_are_refused() {
    for (table, cause) in [
        (people("9|-999|12|15"), "line 3: x is \"-999\", which looks like a code"),
        (
            people("950|1.200|800|700").replace("1,5", "2"),
            "line 3: x is \"1.200\", which seems to have a thousands",
        ),
        (people("1.950|1.200|1.800|1.700").replace("1,5", "2"), "line 2: x is \"1.950\", which seems"),
        (people("2010-01-05|2012-07-09|2011-03-04|2009-11-30"), "date"),
        (people("low|Low|high|high"), "spell a category in one way"),
        (people("5|None|10|20"), "\"None\""),
    ] {
        let folder = study(&table);
        for command in [
            &*format!("{EFFECTS} --covariates people.csv --formula all~x"),
            "trend fits.csv people.csv --against x",
        ] {
            assert_says(&exits_with(1, folder.path(), command), cause);
        }
    }
}

#[test]
fn what_would_not_mean_what_it_does_in_r_is_refused() {
    let folder = study(&people("9|NA|12|15"));
    for (flags, cause) in [
        ("--formula all~day+(day||participant)", "day is not one"),
        ("--formula all~phase+(1|participant)+(0+phase|participant)", "phase is not one"),
        ("--formula all~side+(side||participant);w_center~side+(side|participant)", "another links them"),
        ("--differs-by phase --reference before", "phase is never \"before\""),
        ("--formula all~day --reference day=2", "write factor(day)"),
        ("--formula all~x --covariates people.csv", "give --exclude b"),
    ] {
        assert_says(
            &exits_with(1, folder.path(), &format!("effects log.csv --model no-tree {flags}")),
            cause,
        );
    }
    exits_with(0, folder.path(), &format!("{EFFECTS} --formula all~side+(side||participant)"));
}

#[test]
fn trends_report_is_true_of_its_run_and_its_advice_works() {
    let folder = study("id,x,age\na,none,9\nb,Tight,11\nc,none,12\nd,Tight,20\n");
    let page = |run: &str| fs::read_to_string(folder.path().join(run).join("report.html")).unwrap();
    let command = "trend fits.csv people.csv --id-column id --against";
    exits_with(0, folder.path(), &format!("{command} x --out usual"));
    assert_eq!(distinct(&folder, "usual/coefficients.csv", "term"), ["intercept", "x=Tight"]);
    exits_with(0, folder.path(), &format!("{command} x --reference x=Tight --out chosen"));
    let figure = fs::read_dir(folder.path().join("chosen/figures")).unwrap().next().unwrap().unwrap();
    let figure = fs::read_to_string(figure.path()).unwrap();
    assert!(figure.find(">Tight<").unwrap() < figure.find(">none<").unwrap());
    let advice = distinct(&folder, "chosen/better_test.csv", "command").concat();
    exits_with(
        0,
        folder.path(),
        &advice.replace("planfit effects moves.csv", "effects log.csv --effort quick"),
    );
    assert_eq!(distinct(&folder, "planfit-effects/effects.csv", "term"), ["intercept", "x=none"]);

    exits_with(0, folder.path(), &format!("{command} age --out age"));
    assert_says(&page("age"), "Estimates are from least squares");
    assert!(!page("age").contains("restricted") && !page("age").contains("Means, with"));
    assert_says(&page("usual"), "Means, with");
}
