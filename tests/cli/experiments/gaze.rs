use super::*;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

const OFFSET_MS: f64 = -1_234_567.0;
const TRIALS: usize = 40;
const COMMAND: &str = "gaze timed.csv --fixations tracker.csv --calibration presses.csv";

/// A tracker that counts from the top, stretches the right of the board, tilts it and bends its rows.
fn pixels([x, y]: [f64; 2]) -> [f64; 2] {
    [200.0 + 80.0 * x + 2.5 * x * x + 4.0 * y, 700.0 - 90.0 * y + 3.0 * x + 1.5 * (x - 5.0).powi(2)]
}

/// Writes `timed.csv`, `tracker.csv` and `presses.csv`, and gives where the eye was in each trial. The gaze
/// misses a calibration square by up to `jitter` squares, and the key is pressed 100 to 700 ms into 800.
pub fn write_recording(folder: &Path, id: &str, jitter: f64) -> Vec<[f64; 2]> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let [mut log, mut tracker, mut presses] =
        ["board,move,onset_ms,rt_ms", "start_ms,end_ms,x,y", "square,time_ms"]
            .map(|names| format!("participant,{names}\n"));
    let (mut now, mut looked_at) = (2_000_000.0, Vec::new());
    let mut look = |point: [f64; 2], duration: f64| {
        let ([x, y], start) = (pixels(point), now + OFFSET_MS);
        tracker += &format!("{id},{start},{},{x:.2},{y:.2}\n", start + duration - 30.0);
        now += duration;
        now - duration
    };
    for is_before in [true, false] {
        for (row, col) in (1..=4_u8).flat_map(|row| (1..=9_u8).map(move |col| (row, col))) {
            let start =
                look([col, row].map(|at| f64::from(at) + jitter * random.random_range(-1.0..1.0)), 800.0);
            let time = start + f64::from(random.random_range(100..700));
            presses += &format!("{id},{}{row},{time}\n", char::from(b'a' + col - 1));
        }
        for line in GAMES.lines().skip(1).take(if is_before { TRIALS } else { 0 }) {
            let (cells, point) =
                (Vec::from_iter(line.split(',')), [9.4, 4.4].map(|end| random.random_range(0.6..end)));
            log += &format!("{id},{},{},{},1000\n", cells[1], cells[2], look(point, 1500.0) + 200.0);
            looked_at.push(point);
            look([5.0, -3.0], 2000.0);
        }
    }
    for (name, text) in [("timed.csv", log), ("tracker.csv", tracker), ("presses.csv", presses)] {
        fs::write(folder.join(name), text).unwrap();
    }
    looked_at
}

#[test]
fn a_known_distortion_and_clock_offset_are_undone() {
    for (jitter, tolerance) in [(0.0, 0.08), (0.15, 0.15)] {
        let folder = folder_with(&[]);
        let folder = folder.path();
        let looked_at = write_recording(folder, "sim1", jitter);
        exits_with(0, folder, &format!("{COMMAND} --out gaze"));
        let calibration = |name| number(&folder.join("gaze/calibration.csv"), name, &[]);
        assert_near(calibration("offset_ms"), OFFSET_MS, 30.0);
        assert!((calibration("offset_ms_lo")..calibration("offset_ms_hi")).contains(&OFFSET_MS));
        assert_near(calibration("error"), jitter * (2.0_f64 / 3.0).sqrt(), 0.03);
        let [rows, x, y, durations] =
            ["row", "x", "y", "duration_ms"].map(|name| numbers(&folder.join("gaze/fixations.csv"), name));
        assert_eq!((rows, durations), ((1..=TRIALS).map(|row| row as f64).collect(), vec![1000.0; TRIALS]));
        let misses =
            looked_at.iter().enumerate().map(|(at, truth)| (x[at] - truth[0]).hypot(y[at] - truth[1]));
        let mean_miss = misses.sum::<f64>() / TRIALS as f64;
        println!("jitter {jitter}: {mean_miss} squares, {} ms", calibration("offset_ms") - OFFSET_MS);
        assert_near(mean_miss, 0.0, tolerance);
        exits_with(
            0,
            folder,
            "simulate timed.csv --params params.csv --samples 2 --fixations gaze/fixations.csv",
        );
    }
}

#[test]
fn a_recording_that_cannot_be_trusted_is_refused() {
    let folder = folder_with(&[]);
    let folder = folder.path();
    write_recording(folder, "sim1", 0.0);
    assert_says(
        &exits_with(1, folder, &format!("{COMMAND} --offset 0")),
        "the gaze does not follow the squares",
    );
    let refuses = |file: &str, faults: &[(&str, &str, &str)]| {
        let command = format!("{} --offset {OFFSET_MS}", COMMAND.replace(file, "bad.csv"));
        assert_refuses(folder, &command, &fs::read_to_string(folder.join(file)).unwrap(), faults);
    };
    refuses(
        "presses.csv",
        &[(",b1,", ",z1,", "line 3: \"z1\" is not a square"), (",e2,", ",a2,", "does not tell a2 from b2")],
    );
    refuses(
        "tracker.csv",
        &[
            (",766203,", ",770,", "line 2: end_ms is before"),
            (",766203,", ",766303,", "line 3: this fixation overlaps"),
        ],
    );
    refuses(
        "timed.csv",
        &[
            ("onset_ms", "begin", "no column `onset_ms`"),
            ("sim1", "sim2", "no participant \"sim2\""),
            (",1000\n", ",\n", "line 2"),
        ],
    );
    let presses = fs::read_to_string(folder.join("presses.csv")).unwrap();
    fs::write(folder.join("presses.csv"), presses.replace(",i4,", ",h4,")).unwrap();
    assert_says(&exits_with(1, folder, COMMAND), "no fixation on i4");
}

#[test]
fn fixations_fit_only_the_log_that_they_were_made_from() {
    let folder = folder_with(&[]);
    let folder = folder.path();
    write_recording(folder, "sim1", 0.0);
    let read = |name: &str| fs::read_to_string(folder.join(name)).unwrap();
    fs::write(folder.join("tracker.csv"), read("tracker.csv") + "sim1,.,.,1,1\nsim1,5,6,.,.\n").unwrap();
    let said = exits_with(0, folder, &format!("{COMMAND} --offset {OFFSET_MS} --out gaze"));
    assert_says(&said, "left out 2 fixations");
    let log = read("timed.csv");
    let mut lines = Vec::from_iter(log.lines());
    lines[1..].reverse();
    fs::write(folder.join("reversed.csv"), lines.join("\n").replace("onset_ms", "began")).unwrap();
    fs::write(folder.join("later.csv"), log.replace(",1000\n", ".5,1000\n")).unwrap();
    for other in ["reversed.csv", "later.csv"] {
        let said = exits_with(
            1,
            folder,
            &format!("simulate {other} --params params.csv --fixations gaze/fixations.csv"),
        );
        assert_says(&said, "give the log that the fixations were made from");
    }
}
