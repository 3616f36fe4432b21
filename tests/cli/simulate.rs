mod gaze;
mod stats;
mod tasks;

use crate::{assert_says, column, numbers, planfit, reference_data};
use std::fmt::Write;
use std::fs;
use tempfile::TempDir;

const HEADER: &str =
    "prune_threshold,stop_prob,drop_rate,lapse_rate,passive_scale,w_center,w_2conn,w_2unconn,w_3,w_4";
const VALUES: &str = "5,0.02,0.2,0.1,1,0.8,1,0.3,3,15";
/// A player who never misses a win or a threat.
const SHARP: &str = "--set drop_rate=0 --set w_3=30 --set w_4=1000";
const OPENING: &str = "........./...xo..../....x..../.....o...";
/// x wins at d3.
const WINNING: &str = "........./xxx....../........./o...o...o";

/// A folder with `log.csv`, and one row of parameters in `params.csv`.
struct Study(TempDir);

impl Study {
    fn new(log: &str) -> Self {
        let study = Self(TempDir::new().unwrap());
        study.write("log.csv", log);
        study.write("params.csv", &format!("{HEADER}\n{VALUES}\n"));
        study
    }

    fn write(&self, file: &str, text: &str) {
        fs::write(self.0.path().join(file), text).unwrap();
    }

    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.0.path().join(file)).unwrap()
    }

    /// What the command wrote to standard error.
    fn run(&self, arguments: &str, code: i32) -> String {
        let assert = planfit(self.0.path(), arguments).assert().code(code);
        String::from_utf8_lossy(&assert.get_output().stderr).into_owned()
    }

    fn simulate(&self, flags: &str) -> String {
        self.run(&format!("simulate log.csv --params params.csv {flags}"), 0)
    }

    fn column(&self, file: &str, name: &str) -> Vec<String> {
        column(&self.0.path().join(file), name)
    }

    fn numbers(&self, file: &str, name: &str) -> Vec<f64> {
        numbers(&self.0.path().join(file), name)
    }

    /// The number in the first line whose column `key` holds `wanted`.
    fn look_up(&self, file: &str, key: &str, wanted: &str, name: &str) -> f64 {
        let line = self.column(file, key).iter().position(|cell| cell == wanted);
        self.column(file, name)[line.unwrap_or_else(|| panic!("{file} has no {wanted}"))].parse().unwrap()
    }

    fn measure(&self, folder: &str, name: &str) -> f64 {
        self.look_up(&format!("{folder}/summary.csv"), "measure", name, "value")
    }
}

/// A fixed, irregular number between -1 and 1.
fn wobble(index: usize) -> f64 {
    ((index * index) as f64).sin()
}

/// Irregular boards of 6 to 16 pieces. Each column's colours alternate in a way that fills no line.
fn boards(count: usize) -> Vec<String> {
    let board = |number: usize| {
        let mut order: Vec<usize> = (0..36).collect();
        order.sort_by(|a, b| wobble(36 * number + a).total_cmp(&wobble(36 * number + b)));
        let mut marks = ['.'; 36];
        for (colour, mark) in ['x', 'o'].into_iter().enumerate() {
            let own = order.iter().filter(|&square| (square % 9 / 2 + square / 9) % 2 == colour);
            own.take(3 + number % 6).for_each(|&square| marks[square] = mark);
        }
        marks.chunks(9).map(String::from_iter).collect::<Vec<_>>().join("/")
    };
    (0..count).map(board).collect()
}

fn board_log(count: usize) -> String {
    format!("board\n{}\n", boards(count).join("\n"))
}

#[track_caller]
fn assert_near(value: f64, wanted: f64, tolerance: f64) {
    assert!((value - wanted).abs() <= tolerance, "{value} is not within {tolerance} of {wanted}");
}

#[test]
fn every_empty_square_gets_its_exact_share_of_the_lapses() {
    let study = Study::new(&format!("board\n{WINNING}\n"));
    study.simulate(&format!("{SHARP} --samples 7 --out out"));
    let (squares, probabilities) =
        (study.column("out/moves.csv", "square"), study.numbers("out/moves.csv", "probability"));
    assert_eq!(squares.len(), 30);
    for (square, probability) in squares.iter().zip(probabilities) {
        assert_near(probability, 0.1 / 30.0 + if square == "d3" { 0.9 } else { 0.0 }, 1e-15);
    }
    // One iteration settles the root, and a lapse takes none and rates the position 4.
    assert_eq!(study.numbers("out/trials.csv", "mean_iterations"), [0.9]);
    assert_eq!(study.numbers("out/trials.csv", "predicted_rating"), [6.7]);
}

#[test]
fn effort_is_what_a_stable_stop_would_have_left() {
    let study = Study::new(&format!("board\n{OPENING}\n"));
    let run = |flags: &str, out: &str| {
        study.simulate(&format!("--set stop_prob=0.005 --samples 2000 {flags} --out {out}"));
        ["mean_iterations", "effort"].map(|name| study.numbers(&format!("{out}/trials.csv"), name)[0])
    };
    let [iterations, effort] = run("", "free");
    assert_near(iterations, 0.9 * 200.0, 15.0);
    assert!(effort < iterations / 2.0);
    assert_eq!(run("--stable-stop 50", "fifty"), [effort; 2]);
    let [short, short_effort] = run("--stable-stop 5", "five");
    assert!(short == short_effort && short < effort / 3.0);
}

#[test]
fn results_depend_on_the_seed_and_not_on_threads_shards_or_other_people() {
    let study = Study::new(&format!("participant,board\na,{OPENING}\nb,{OPENING}\nb,{OPENING}\n"));
    let run = |flags: &str, out: &str| {
        study.simulate(&format!("--samples 1500 --visits {flags} --out {out}"));
        ["moves", "trials", "visits"].map(|file| study.read(&format!("{out}/{file}.csv")))
    };
    let one = run("--threads 1", "one");
    assert_eq!(one, run("--threads 5", "five"));
    assert_ne!(one, run("--seed 2", "other"));
    for (all, alone) in one.iter().zip(run("--participant b", "alone")) {
        assert!(all.ends_with(alone.split_once('\n').unwrap().1));
    }
    for shard in ["1/2", "2/2"] {
        study.simulate(&format!("--samples 1500 --visits --shard {shard} --out shards"));
    }
    study.run("merge shards", 0);
    assert_eq!(study.read("shards/moves.csv"), one[0]);
}

#[test]
fn a_log_longer_than_one_job_keeps_its_order() {
    let lines: Vec<&str> = (0..2100).map(|row| if row % 7 == 0 { WINNING } else { OPENING }).collect();
    let study = Study::new(&format!("board\n{}\n", lines.join("\n")));
    study.simulate(&format!("{SHARP} --set stop_prob=1 --samples 1 --out out"));
    for (board, predicted) in lines.iter().zip(study.column("out/trials.csv", "predicted_move")) {
        assert_eq!(*board == WINNING, predicted == "d3");
    }
}

#[test]
fn rows_apply_by_fold_or_are_averaged_on_request() {
    let study = Study::new(&format!("board,fold\n{WINNING},2\n{WINNING},1\n"));
    study.write("params.csv", &format!("fold,{HEADER}\n1,{VALUES}\n2,{}\n", VALUES.replace("0.1", "0.5")));
    study.simulate(&format!("{SHARP} --out folds"));
    assert_eq!(study.numbers("folds/trials.csv", "effort"), [0.5, 0.9]);
    study.write("log.csv", &format!("board\n{WINNING}\n"));
    assert_says(&study.run("simulate log.csv --params params.csv", 1), "--average");
    study.simulate(&format!("{SHARP} --average --samples 1 --out mean"));
    assert_near(study.look_up("mean/moves.csv", "square", "d3", "probability"), 0.7 + 0.3 / 30.0, 1e-12);
}

#[test]
fn accuracy_counts_the_most_probable_move_and_shares_ties() {
    let study = Study::new(&format!("board,move\n{WINNING},d3\n{WINNING},a4\n{WINNING},\n"));
    study.simulate(&format!("{SHARP} --out sharp"));
    assert_eq!(study.column("sharp/trials.csv", "correct"), ["1", "0", ""]);
    assert_eq!(study.measure("sharp", "move_accuracy"), 0.5);
    study.simulate("--set lapse_rate=1 --out random");
    assert_near(study.measure("random", "move_accuracy"), 1.0 / 30.0, 1e-6);
}

#[test]
fn the_number_of_samples_has_stated_limits() {
    for samples in ["0", "1000000001"] {
        let arguments = format!("simulate log.csv --params params.csv --samples {samples}");
        assert_says(&Study::new("").run(&arguments, 2), "1..=1000000000");
    }
}

/// Two people who saw the same boards, with times made from the trial's place and the model's effort.
fn timed(time: impl Fn(usize, f64) -> f64) -> Study {
    let boards: Vec<String> = [OPENING.to_owned()].into_iter().chain(boards(39)).collect();
    let lines: Vec<String> = ["a", "b"]
        .iter()
        .flat_map(|person| boards.iter().map(move |board| format!("{person},{board}")))
        .collect();
    let study = Study::new(&format!("participant,board\n{}\n", lines.join("\n")));
    study.simulate("--samples 30 --out efforts");
    let mut log = String::from("participant,board,rt_ms\n");
    for (at, (line, effort)) in lines.iter().zip(study.numbers("efforts/trials.csv", "effort")).enumerate() {
        writeln!(log, "{line},{:.4}", time(at, effort)).unwrap();
    }
    study.write("log.csv", &log);
    study.simulate("--samples 30 --out out");
    study
}

#[test]
fn times_are_calibrated_for_each_person_within_the_range_of_pieces() {
    let study = timed(|at, effort| match at {
        0 | 40 => 1e7,
        ..40 => 900.0 * effort.sqrt(),
        _ => 300.0 * effort,
    });
    assert_near(study.measure("out", "rt_correlation"), 1.0, 1e-6);
    assert_near(study.measure("out", "rt_slope"), 0.75, 1e-4);
    let predicted = study.column("out/trials.csv", "predicted_rt_ms");
    for (at, time) in study.numbers("out/trials.csv", "rt_ms").into_iter().enumerate() {
        match at % 40 {
            0 => assert_eq!(predicted[at], ""),
            _ => assert_near(predicted[at].parse::<f64>().unwrap() / time, 1.0, 1e-4),
        }
    }
}

#[test]
fn no_time_helps_to_predict_itself() {
    let noise = |at: usize| 3000.0 * wobble(at + 5000).exp();
    let (plain, with_outlier) =
        (timed(|at, _| noise(at)), timed(|at, _| if at == 9 { 1e6 } else { noise(at) }));
    let [before, after] =
        [&plain, &with_outlier].map(|study| study.column("out/trials.csv", "predicted_rt_ms"));
    assert!(before[9] == after[9] && before[10] != after[10]);
    assert!(plain.measure("out", "rt_heldout_r_squared") < 0.05);
}

#[test]
#[ignore = "needs the reference data"]
fn the_published_fits_predict_choices_and_ratings_as_in_the_paper() {
    let parameters = reference_data::four_in_a_row("published/generalization-params.csv");
    let study = Study::new("");
    for (log, measure, published, tolerance) in [
        ("generalization-2afc.csv", "choice_accuracy", 0.586, 0.02),
        ("generalization-ratings.csv", "rating_correlation", 0.377, 0.04),
    ] {
        let mut command =
            planfit(study.0.path(), &format!("simulate --average --samples 20 --out {measure}"));
        command.arg(reference_data::four_in_a_row(log)).arg("--params").arg(&parameters).assert().success();
        assert_near(study.measure(measure, measure), published, tolerance);
    }
}
