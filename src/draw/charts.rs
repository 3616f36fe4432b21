//! Kinds of panel that several sections use.

use super::axis::Axis;
use super::board::Board;
use super::numbers::counted;
use super::palette::{BLUE, GREY, SKY, VERMILION};
use super::plot::{PANEL_WIDTH, Plot};
use super::style::{Shape, Style};
use super::svg::{Anchor, Font, Paint, Svg};
use super::text::shortened;
use game::{Player, Position, Square};
use stats::Interval;

/// Two of these fill a page.
pub const WIDE: f64 = 1.5 * PANEL_WIDTH;
pub const PERSON: Style = Style(SKY, Shape::Disc);
pub const MARKED: Style = Style(VERMILION, Shape::Frame);
const ROW_HEIGHT: f64 = 15.0;
const MOST_NAMED: usize = 12;

/// Estimates from left to right, each at its height.
fn with_estimates(plot: Plot, estimates: &[Interval]) -> Plot {
    let rows = || estimates.iter().enumerate().map(|(at, estimate)| (at as f64, estimate));
    let paint = match estimates.len() {
        0..=32 => Paint::stroke(BLUE, 1.2),
        count => Paint::stroke(SKY, (100.0 / count as f64).clamp(0.3, 1.2)).faded(0.7),
    };
    plot.lines(rows().map(|(y, estimate)| [[estimate.low, y], [estimate.high, y]]), paint)
        .series(rows().map(|(y, estimate)| [estimate.value, y]), Style::ESTIMATE)
}

/// A named line for each estimate, from the top. `behind` holds each line's single values, or nothing.
pub fn forest(title: &str, axis: Axis, rows: &[(String, Interval)], behind: &[Vec<f64>], width: f64) -> Plot {
    let (names, estimates): (Vec<_>, Vec<_>) = rows.iter().cloned().unzip();
    let height = if behind.is_empty() { ROW_HEIGHT } else { 2.0 * ROW_HEIGHT };
    let plot =
        Plot::new(title, axis, Axis::named("", names)).sized(width, height * (rows.len() as f64 + 0.2) + 8.0);
    // Steps of the golden ratio spread the values evenly, just below their line.
    let spread = |(row, values): (usize, &Vec<f64>)| -> Vec<_> {
        let offset = |at: usize| 0.16 + 0.3 * (at as f64 * 0.618034).fract();
        values.iter().enumerate().map(|(at, &value)| [value, row as f64 + offset(at)]).collect()
    };
    with_estimates(plot.cloud(behind.iter().enumerate().flat_map(spread), PERSON), &estimates)
}

/// A few units by name, or many in the order of their values.
pub fn ranked(title: &str, axis: Axis, units: &[(String, Interval)], noun: &str) -> Plot {
    if units.len() <= MOST_NAMED {
        // A bare number would look like a tick of a scale.
        let named = |(name, estimate): &(String, Interval)| {
            (if name.parse::<f64>().is_ok() { format!("id {name}") } else { name.clone() }, *estimate)
        };
        return forest(title, axis, &units.iter().map(named).collect::<Vec<_>>(), &[], PANEL_WIDTH);
    }
    let mut estimates: Vec<Interval> = units.iter().map(|(_, estimate)| *estimate).collect();
    estimates.retain(|estimate| !estimate.value.is_nan());
    estimates.sort_by(|a, b| a.value.total_cmp(&b.value));
    let label = format!("{}, ranked", counted(estimates.len(), noun));
    with_estimates(Plot::new(title, axis, Axis::unmarked(&label)), &estimates)
}

/// A line for each training. Each point says whether its weights were kept, which a ring marks.
pub fn training_curves(title: &str, x_label: &str, y_label: &str, lines: &[Vec<([f64; 2], bool)>]) -> Svg {
    let mut plot = Plot::new(title, Axis::whole(x_label), Axis::linear(y_label));
    for line in lines {
        let points: Vec<_> = line.iter().map(|&(point, _)| point).collect();
        let kept = line.iter().filter_map(|&(point, is_kept)| is_kept.then_some(point));
        let ends = points.last().copied().into_iter().chain(kept.clone());
        plot = plot.lines([points], Paint::stroke(Style::MODEL.0, 1.2));
        plot = plot.series(ends, Style::ESTIMATE).circled(kept);
    }
    plot.draw()
}

/// A board under a title and a note.
pub fn board(title: &str, note: &str, position: Position, heat: &[(Square, f64)], marked: &[Square]) -> Svg {
    let side = (201.0 / position.rules().cols() as f64).clamp(20.0, 28.0);
    let board = Board { position, heat, marked, side }.draw();
    let mut svg = Svg::new(PANEL_WIDTH.max(board.width), board.height + 42.0);
    let (font, room) = (Font::new(11.0, Anchor::Start), svg.width - 20.0);
    svg.text([16.0, 10.0], &shortened(title, 12.0, room), font.bold());
    svg.text([16.0, 24.0], &shortened(note, 11.0, room), font.colored(GREY));
    svg.place([0.0, 33.0], &board);
    svg
}

pub fn side(player: Player) -> &'static str {
    if player == Player::X { "Black" } else { "White" }
}
