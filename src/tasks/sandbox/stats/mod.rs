//! Behavioural measures of each attempt, and those of a group.

mod controls;
pub mod record;
pub mod study;
pub mod summary;

use data::frame::{Frame, OrBlank};
use record::Record;
use study::Study;
use summary::{Summary, with_intervals};

/// The main measures with the boards' complexities, the timing, and the controls.
pub fn summarise(study: &Study, people: &[Vec<Record>], bootstrap: stats::Bootstrap) -> [Frame<Summary>; 3] {
    let mut main = with_intervals(people, bootstrap, |records| study.statistics(records));
    for (puzzle, &nodes) in study.puzzles.iter().zip(&study.complexities).filter(|(_, nodes)| !nodes.is_nan())
    {
        main.extend([Summary { n: OrBlank(None), ..Summary::new("complexity", &puzzle.name, "", 0, nodes) }]);
    }
    let timing = with_intervals(people, bootstrap, |records| study.timing(records));
    [main, timing, with_intervals(&study.count(people), bootstrap, |counts| study.controls(counts))]
}
