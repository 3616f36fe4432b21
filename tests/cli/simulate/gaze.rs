use super::{OPENING, Study, assert_near, assert_says, board_log, boards, wobble};
use std::collections::HashMap;
use std::fmt::Write;

const FLAGS: &str = "--samples 60 --set stop_prob=0.01 --set prune_threshold=10";

/// The centre of a named square.
fn centre(square: &str) -> String {
    format!("{},{}", square.as_bytes()[0] - b'a' + 1, &square[1..])
}

#[test]
fn known_depth_weights_are_recovered_from_fixations() {
    const BY_DEPTH: [f64; 4] = [0.3, 0.0, 0.25, 0.1];
    const ON_MOVE: f64 = 0.15;
    const ANYWHERE: f64 = 0.2;
    let study = Study::new(&board_log(60));
    study.simulate(&format!("{FLAGS} --visits --out first"));
    let [rows, squares, depths, shares] =
        ["row", "square", "depth", "share"].map(|name| study.column("first/visits.csv", name));
    let mut times: HashMap<&str, Vec<(&str, f64)>> = HashMap::new();
    for (at, row) in rows.iter().enumerate() {
        if let Some(weight) = BY_DEPTH.get(depths[at].parse::<usize>().unwrap() - 1) {
            times.entry(row).or_default().push((&squares[at], weight * shares[at].parse::<f64>().unwrap()));
        }
    }
    let [empty_rows, empty_squares] = ["row", "square"].map(|name| study.column("first/moves.csv", name));
    let (mut log, mut fixations) = (String::from("board,move\n"), String::from("row,x,y,duration_ms\n"));
    for (index, board) in boards(60).iter().enumerate() {
        let row = (index + 1).to_string();
        let empty: Vec<&String> = empty_rows
            .iter()
            .zip(&empty_squares)
            .filter(|(own, _)| **own == row)
            .map(|(_, square)| square)
            .collect();
        let played = empty[index % empty.len()];
        writeln!(log, "{board},{played}").unwrap();
        // Where a search is settled early, the deep weights have nothing to apply to.
        let own = times.remove(row.as_str()).unwrap_or_default();
        if own.iter().map(|(_, time)| time).sum::<f64>() < BY_DEPTH.iter().sum::<f64>() - 0.01 {
            continue;
        }
        let stray = |(at, square): (usize, &&'_ String)| {
            (centre(square), ANYWHERE * (1.0 + wobble(40 * index + at)) / empty.len() as f64)
        };
        let planned =
            own.into_iter().chain([(played.as_str(), ON_MOVE)]).map(|(square, time)| (centre(square), time));
        for (place, time) in planned.chain(empty.iter().enumerate().map(stray)) {
            writeln!(fixations, "{row},{place},{}", 5000.0 * time).unwrap();
        }
    }
    study.write("log.csv", &log);
    study.write("fixations.csv", &fixations);
    // Another seed, so that the visits are not the very ones behind the fixations.
    let flags = FLAGS.replace("60", "600");
    for (out, flags, tolerance) in [("same", FLAGS.to_owned(), 0.01), ("fresh", flags + " --seed 2", 0.05)] {
        study.simulate(&format!(
            "{flags} --fixations fixations.csv --gaze-blur 0 --gaze-depths 5 --out {out}"
        ));
        for (depth, weight) in (1..).zip(BY_DEPTH.into_iter().chain([0.0])) {
            assert_near(study.measure(out, &format!("gaze_weight_depth_{depth}")), weight, tolerance);
        }
        assert_near(study.measure(out, "gaze_weight_move"), ON_MOVE, 0.01);
        assert!(study.measure(out, "gaze_regression_correlation") > 0.9);
        assert!(study.measure(out, "gaze_correlation") > 0.5);
    }
}

#[test]
fn unrelated_fixations_do_not_correlate_with_the_visits() {
    let study = Study::new(&board_log(100));
    let mut fixations = String::from("row,x,y,duration_ms\n");
    let even = |index: usize| wobble(index).asin() / std::f64::consts::FRAC_PI_2;
    for index in 0..1000 {
        writeln!(
            fixations,
            "{},{},{},200",
            index / 10 + 1,
            5.0 + 4.5 * even(index),
            2.5 + 2.0 * even(index + 7000)
        )
        .unwrap();
    }
    study.write("fixations.csv", &fixations);
    study.simulate("--samples 20 --fixations fixations.csv --gaze-blur 0 --out out");
    assert_near(study.measure("out", "gaze_correlation"), 0.0, 0.06);
}

#[test]
fn every_iteration_but_the_first_visits_one_square_at_depth_one() {
    let study = Study::new(&format!("board\n{OPENING}\n"));
    study.simulate("--visits --set stop_prob=0.005 --out out");
    let lines =
        study.numbers("out/visits.csv", "depth").into_iter().zip(study.numbers("out/visits.csv", "visits"));
    let first_moves: f64 = lines.filter(|&(depth, _)| depth == 1.0).map(|(_, visits)| visits).sum();
    assert_near(first_moves, study.numbers("out/trials.csv", "effort")[0] - 0.9, 1e-3);
}

#[test]
fn fixations_find_their_trials_by_shared_columns() {
    let study = Study::new(&format!("participant,trial,board\na,1,{OPENING}\na,2,{OPENING}\n"));
    study.write(
        "eyes.csv",
        "participant,trial,x,y,duration_ms\na,2,1,4,300\na,2,9,1,100\na,2,NA,NA,50\nb,1,1,1,9\n",
    );
    let warnings = study.simulate("--fixations eyes.csv --gaze-blur 0 --out out");
    assert_says(&warnings, "1 of 4 fixations belong to no trial");
    assert_says(&warnings, "1 of 4 fixations lack a coordinate");
    let attention = study.column("out/moves.csv", "attention");
    assert_eq!([&attention[0], &attention[32], &attention[63]], ["", "0.75", "0.25"]);
}

#[test]
fn faulty_fixations_are_refused() {
    let study = Study::new(&format!("participant,board\na,{OPENING}\na,{OPENING}\n"));
    for (fixations, wanted) in [
        ("row,x\n1,1", "no column `y`"),
        ("x,y\n1,1", "which trial"),
        ("participant,x,y\na,1,1", "line 2: this fixation fits 2 trials"),
        ("row,participant,x,y\n1,b,1,1", "it has \"b\" where its trial (log.csv, line 2) has \"a\""),
        ("row,x,y\n0,1,1\n1,1,1", "line 2: `row` is 0, but the trials count from 1"),
        ("row,x,y\n3,1,1", "no fixation belongs to a trial"),
        ("row,x,y\n1,640,480", "give x and y in squares"),
        ("row,x,y,duration_ms\n1,1,1,-5", "line 2: duration_ms must be"),
    ] {
        study.write("eyes.csv", fixations);
        assert_says(&study.run("simulate log.csv --params params.csv --fixations eyes.csv", 1), wanted);
    }
}
