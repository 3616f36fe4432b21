//! Reading files, through `convert` and `check`.

mod choices;
mod folders;
mod layouts;
mod limits;
mod own_columns;
mod params;
mod refusals;
mod repeats;
mod resavings;
mod screening;
mod web;

use crate::planfit;
use std::fs;
use std::io::Write;

/// Three made-up moves, which the tests write in every layout.
const LOG: &str = "participant,board,move,rt_ms,fold
007,........./........./........./.........,c4,1500,1
Zoë,..x....../........./........./.........,g1,980.5,2
007,..x....../........./........./......o..,e3,,1
";
const EMPTY_BOARD: &str = "........./........./........./.........";

struct Outcome {
    status: Option<i32>,
    out: String,
    err: String,
}

impl Outcome {
    fn of(command: &mut assert_cmd::Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { status: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
    }

    #[track_caller]
    fn gives(self, expected: &str) -> Self {
        assert_eq!((self.status, self.out.as_str()), (Some(0), expected), "{}", self.err);
        self
    }

    #[track_caller]
    fn says(self, words: &str) -> Self {
        assert!(self.err.contains(words), "expected {words:?} in {:?}", self.err);
        self
    }

    #[track_caller]
    fn has_no_warning(self) -> Self {
        assert!(self.status == Some(0) && !self.err.contains("warning"), "{}", self.err);
        self
    }

    #[track_caller]
    fn refuses(self, words: &str) -> Self {
        assert_eq!((self.status, self.out.as_str()), (Some(1), ""), "{}", self.err);
        self.says(words)
    }
}

/// Runs planfit in a new folder that holds these files.
fn run(files: &[(impl AsRef<str>, impl AsRef<[u8]>)], arguments: &str) -> Outcome {
    let folder = tempfile::tempdir().unwrap();
    for (name, content) in files {
        let path = folder.path().join(name.as_ref());
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
    Outcome::of(&mut planfit(folder.path(), arguments))
}

fn convert(content: impl AsRef<[u8]>, flags: &str) -> Outcome {
    run(&[("log.csv", content)], &format!("convert log.csv {flags}"))
}

fn string(squares: &[usize]) -> String {
    (0..36).map(|square| if squares.contains(&square) { '1' } else { '0' }).collect()
}

fn gzip(text: &str) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

/// A log with only its first columns.
fn first_columns(log: &str, count: usize) -> String {
    log.lines().map(|line| line.split(',').take(count).collect::<Vec<_>>().join(",") + "\n").collect()
}
