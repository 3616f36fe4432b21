//! Response times against search effort.

use analysis::prediction::case::PredictedTrial;
use data::Frame;
use draw::axis::Axis;
use draw::figure::Figure;
use draw::numbers::{by_key, mean_curve};
use draw::page::Page;
use draw::plot::Plot;
use draw::style::Style;
use stats::Estimate;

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

fn means(points: &[[f64; 2]]) -> [Estimate; 2] {
    [0, 1].map(|at| Estimate::mean(points.iter().map(|point| point[at])))
}

/// Efforts and times, with each person's means moved to the mean of all.
/// Slow people would otherwise make a slope.
fn within_people(trials: &[Timed]) -> Vec<[f64; 2]> {
    let people = by_key(trials.iter().map(|trial| (trial.person, [trial.effort, trial.time])));
    let all = means(&people.values().flatten().copied().collect::<Vec<_>>());
    let centred = people.into_values().flat_map(|points| {
        let own = means(&points);
        points.into_iter().map(move |point| [0, 1].map(|at| point[at] - own[at].value + all[at].value))
    });
    centred.collect()
}

pub fn show(page: &mut Page, table: &Frame<PredictedTrial>) {
    let trials = Vec::from_iter(table.iter().filter_map(|row| {
        let [time, predicted] = [row.rt_ms?.0, row.predicted_rt_ms?].map(|ms| (ms / 1e3).ln());
        let (person, pieces, effort) = (row.participant(), row.n_pieces, row.effort.ln());
        (time + predicted + effort).is_finite().then_some(Timed { person, pieces, effort, time, predicted })
    }));
    page.section("Response times");
    if table.iter().all(|row| row.rt_ms.is_none()) {
        return page.text("The log has no response times.");
    } else if trials.is_empty() {
        return page.text(
            "No times were predicted. That takes five timed moves from the middle of a game, and a search \
             whose effort varies.",
        );
    }
    let mut points = within_people(&trials);
    points.sort_by(|a, b| a[0].total_cmp(&b[0]));
    let bin = |[effort, time]: [Estimate; 2]| (effort.value.exp(), time.within(1.0).map(f64::exp));
    let bins: Vec<_> = points.chunks(points.len().div_ceil(BINS)).map(means).map(bin).collect();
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
    let panels = vec![by_effort.curve(&bins, Style::HUMAN).draw(), by_pieces.draw()];
    let figure = Figure::new("response-times", panels, caption);
    page.figure(figure.with_legend([("Human", Style::HUMAN), ("Model", Style::MODEL)]));
    page.say(
        "Log response time was regressed on the log of the model’s search effort within each unit, and each \
         time was predicted from the unit’s other moves.",
    );
}
