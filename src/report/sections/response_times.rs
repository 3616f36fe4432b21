//! Response times against search effort.

use crate::methods::say;
use crate::old::Mean;
use crate::source::Results;
use anyhow::Result;
use draw::axis::Axis;
use draw::figure::Figure;
use draw::numbers::{by_key, mean_curve};
use draw::page::Page;
use draw::plot::Plot;
use draw::style::Style;

const TIME: &str = "Response time (s)";
const BINS: usize = 10;

/// Effort and seconds are natural logarithms.
struct Timed<'a> {
    person: &'a str,
    pieces: usize,
    effort: f64,
    time: f64,
    predicted: f64,
}

/// Efforts and times, with each person's means moved to the mean of all.
/// Slow people would otherwise make a slope.
fn within_people(trials: &[Timed]) -> Vec<[f64; 2]> {
    let means = |points: &[[f64; 2]]| [0, 1].map(|at| Mean::of(points.iter().map(|point| point[at])).value);
    let people = by_key(trials.iter().map(|trial| (trial.person, [trial.effort, trial.time])));
    let all = means(&people.values().flatten().copied().collect::<Vec<_>>());
    let centred = people.into_values().flat_map(|points| {
        let own = means(&points);
        points.into_iter().map(move |point| [0, 1].map(|at| point[at] - own[at] + all[at]))
    });
    centred.collect()
}

pub fn show(page: &mut Page, table: &Results) -> Result<()> {
    let mut trials = Vec::new();
    for row in table.rows().iter().filter(|_| table.has("predicted_rt_ms")) {
        let [time, predicted] =
            [row.optional_number("rt_ms")?, row.number("predicted_rt_ms")?].map(|ms| (ms / 1e3).ln());
        let (pieces, effort) = (row.number("n_pieces")? as usize, row.number("effort")?.ln());
        if (time + predicted + effort).is_finite() {
            trials.push(Timed { person: row.participant(), pieces, effort, time, predicted });
        }
    }
    page.section("Response times");
    if trials.is_empty() {
        page.text(match table.has("rt_ms") {
            true => {
                "No times were predicted. That takes five timed moves from the middle of a game, and a \
                     search whose effort varies."
            }
            false => "The log has no response times.",
        });
        return Ok(());
    }
    let mut points = within_people(&trials);
    points.sort_by(|a, b| a[0].total_cmp(&b[0]));
    let bin = |points: &[[f64; 2]]| {
        let [effort, time] = [0, 1].map(|at| Mean::of(points.iter().map(|point| point[at])));
        (effort.value.exp(), time.with_error().map(f64::exp))
    };
    let bins: Vec<_> = points.chunks(points.len().div_ceil(BINS)).map(bin).collect();
    let by_effort = Plot::new("By search effort", Axis::log("Effort (iterations)"), Axis::log(TIME));
    let curve = |pick: fn(&Timed) -> f64| -> Vec<_> {
        let logarithms = mean_curve(trials.iter().map(|trial| (trial.pieces, pick(trial))));
        logarithms.into_iter().map(|(pieces, time)| (pieces, time.map(f64::exp))).collect()
    };
    let by_pieces = Plot::new("Through the game", Axis::whole("Pieces on the board"), Axis::log(TIME))
        .curve(&curve(|trial| trial.predicted), Style::MODEL)
        .curve(&curve(|trial| trial.time), Style::HUMAN);
    let caption = "Geometric means, with one standard error over moves. Effort is in bins of equal size, \
                   after removing each participant’s mean effort and time. Each time is predicted from the \
                   other moves of its unit.";
    let figure = Figure::new(
        "response-times",
        vec![by_effort.curve(&bins, Style::HUMAN).draw(), by_pieces.draw()],
        caption,
    );
    page.figure(figure.with_legend([("Human", Style::HUMAN), ("Model", Style::MODEL)]));
    say(
        page,
        "Log response time was regressed on the log of the model’s search effort within each unit, and each \
         time was predicted from the unit’s other moves.",
    );
    Ok(())
}
