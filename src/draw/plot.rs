//! One panel with two axes. Marks are gathered first, so the axes can fit them. NaN is a gap.

use super::axis::{Axis, Ruler};
use super::palette::{Color, GREY, INK};
use super::style::{Shape, Style};
use super::svg::{Anchor, Font, Paint, Point, Svg};
use super::text::{shortened, width, wrapped};
use stats::Interval;

/// Three panels fill 178 mm, the two columns of a journal, with text of about 8 points.
pub const PANEL_WIDTH: f64 = 224.0;
const TEXT: f64 = 11.0;
const LINE: f64 = 13.0;
const TOP: f64 = 26.0;
const RIGHT: f64 = 12.0;
const GUIDE: Paint = Paint::stroke(GREY, 0.8).dashed();

enum Mark {
    Series { points: Vec<Point>, style: Style, radius: f64, opacity: f64 },
    Lines(Vec<Vec<Point>>, Paint),
    Circled(Vec<Point>),
    GuideAtX(f64),
    GuideAtY(f64),
    Diagonal,
}

pub struct Plot {
    title: String,
    axes: [Axis; 2],
    /// The panel's width and the frame's height.
    size: [f64; 2],
    marks: Vec<Mark>,
}

fn is_finite(point: &Point) -> bool {
    point.iter().all(|value| value.is_finite())
}

impl Plot {
    pub fn new(title: &str, x: Axis, y: Axis) -> Self {
        Self { title: title.into(), axes: [x, y], size: [PANEL_WIDTH, 130.0], marks: Vec::new() }
    }

    pub fn sized(self, width: f64, frame_height: f64) -> Self {
        Self { size: [width, frame_height], ..self }
    }

    pub fn widened(self, width: f64) -> Self {
        Self { size: [width, self.size[1]], ..self }
    }

    fn with(mut self, mark: Mark) -> Self {
        self.marks.push(mark);
        self
    }

    /// Markers shrink and fade as they grow in number.
    pub fn series(self, points: impl IntoIterator<Item = Point>, style: Style) -> Self {
        let points: Vec<Point> = points.into_iter().filter(is_finite).collect();
        let (radius, opacity) = match points.len() {
            0..=20 => (2.8, 1.0),
            21..=100 => (2.0, 0.9),
            _ => (1.3, 0.6),
        };
        self.with(Mark::Series { points, style, radius, opacity })
    }

    /// Small, pale markers behind a summary.
    pub fn cloud(self, points: impl IntoIterator<Item = Point>, style: Style) -> Self {
        let points = points.into_iter().filter(is_finite).collect();
        self.with(Mark::Series { points, style, radius: 1.6, opacity: 0.55 })
    }

    pub fn lines(self, lines: impl IntoIterator<Item: IntoIterator<Item = Point>>, paint: Paint) -> Self {
        let lines = lines.into_iter().map(|line| line.into_iter().filter(is_finite).collect::<Vec<_>>());
        self.with(Mark::Lines(lines.filter(|line| line.len() > 1).collect(), paint))
    }

    /// Estimates by x: markers with error bars, or a line in a band.
    pub fn curve(self, curve: &[(f64, Interval)], style: Style) -> Self {
        let plot = if style.is_line() {
            self.band(curve, style.0)
        } else {
            let bars = curve.iter().map(|&(x, Interval { low, high, .. })| [[x, low], [x, high]]);
            self.lines(bars, Paint::stroke(style.0, 1.0).faded(if curve.len() > 20 { 0.5 } else { 1.0 }))
        };
        // A line through one point would not show.
        let style = if curve.len() == 1 && style.is_line() { Style(style.0, Shape::Diamond) } else { style };
        plot.series(curve.iter().map(|(x, estimate)| [*x, estimate.value]), style)
    }

    fn band(self, curve: &[(f64, Interval)], color: Color) -> Self {
        let outline = |run: &[(f64, Interval)]| -> Vec<Point> {
            let lows = run.iter().map(|(x, estimate)| [*x, estimate.low]);
            lows.chain(run.iter().rev().map(|(x, estimate)| [*x, estimate.high])).collect()
        };
        let runs = curve.split(|(_, estimate)| estimate.low.is_nan());
        self.lines(runs.map(outline), Paint::fill(color).faded(0.2))
    }

    /// Singles out points that a series has drawn.
    pub fn circled(self, points: impl IntoIterator<Item = Point>) -> Self {
        self.with(Mark::Circled(points.into_iter().filter(is_finite).collect()))
    }

    pub fn guide_at_x(self, x: f64) -> Self {
        self.with(Mark::GuideAtX(x))
    }

    pub fn guide_at_y(self, y: f64) -> Self {
        self.with(Mark::GuideAtY(y))
    }

    /// The line y = x. The y axis covers the range of x too.
    pub fn diagonal(self) -> Self {
        self.with(Mark::Diagonal)
    }

    fn values(&self) -> [Vec<f64>; 2] {
        let mut values = [Vec::new(), Vec::new()];
        for (axis, values) in values.iter_mut().enumerate() {
            for mark in &self.marks {
                match mark {
                    Mark::Series { points, .. } => values.extend(points.iter().map(|point| point[axis])),
                    Mark::Lines(lines, _) => values.extend(lines.iter().flatten().map(|point| point[axis])),
                    Mark::GuideAtX(x) => values.extend((axis == 0).then_some(*x)),
                    Mark::GuideAtY(y) => values.extend((axis == 1).then_some(*y)),
                    Mark::Circled(_) | Mark::Diagonal => {}
                }
            }
        }
        if self.marks.iter().any(|mark| matches!(mark, Mark::Diagonal)) {
            // The line is straight only if both axes are logarithmic or neither is.
            let both = values.concat();
            values = [if self.axes[0].may_be_log() { both.clone() } else { values[0].clone() }, both];
        }
        values
    }

    pub fn draw(&self) -> Svg {
        let ([panel_width, height], [xs, ys]) = (self.size, self.values());
        let mut y = self.axes[1].ruler(&ys, height, |_| 21.0);
        // Names may take more of a wide panel.
        y.ticks.iter_mut().for_each(|(_, name)| *name = shortened(name, TEXT, 0.75 * panel_width - 74.0));
        let y_label = wrapped(&y.label, TEXT, height + 20.0);
        let tick_width = y.ticks.iter().map(|(_, name)| width(name, TEXT) + 7.0).fold(0.0, f64::max);
        let left = (LINE * y_label.len() as f64 + 6.0 + tick_width).max(20.0);
        let frame_width = panel_width - left - RIGHT;
        // From shares of the rectangle between the axes, counted from its bottom left corner.
        let frame = |[x, y]: [f64; 2]| [left + x * frame_width, TOP + (1.0 - y) * height];
        let x = self.axes[0].ruler(&xs, frame_width, |label| width(label, TEXT) + 9.0);
        let x_label = wrapped(&x.label, TEXT, panel_width - 16.0);
        let bottom = TOP + height;
        let mut svg = Svg::new(panel_width, bottom + 29.0 + LINE * x_label.len() as f64);

        self.draw_marks(&mut svg, frame, [&x, &y]);
        let mut strokes = vec![vec![frame([0.0, 1.0]), frame([0.0, 0.0]), frame([1.0, 0.0])]];
        let font = Font::new(TEXT, Anchor::Middle);
        // Centred on its place, as far as the panel allows.
        let centred = |place: f64, text: &str, size: f64| {
            let half = width(text, size) / 2.0 + 2.0;
            place.min(panel_width - half).max(half)
        };
        for (value, label) in &x.ticks {
            let [place, _] = frame([x.share(*value), 0.0]);
            strokes.push(vec![[place, bottom], [place, bottom + 4.0]]);
            svg.text([centred(place, label, TEXT), bottom + 12.0], label, font);
        }
        for (value, label) in &y.ticks {
            let [_, place] = frame([0.0, y.share(*value)]);
            strokes.push(vec![[left - 4.0, place], [left, place]]);
            svg.text([left - 6.0, place.min(bottom - 1.0)], label, Font::new(TEXT, Anchor::End));
        }
        svg.lines(strokes, Paint::stroke(INK, 0.8));
        let middle = frame([0.5, 0.5]);
        for (line, text) in x_label.iter().enumerate() {
            svg.text([centred(middle[0], text, TEXT), bottom + 27.0 + LINE * line as f64], text, font);
        }
        for (line, text) in y_label.iter().enumerate() {
            svg.text([9.0 + LINE * line as f64, middle[1]], text, font.turned());
        }
        // Bold letters are wider.
        let title = shortened(&self.title, 1.08 * TEXT, panel_width - 6.0);
        svg.text([centred(middle[0], &title, 1.08 * TEXT), 10.0], &title, font.bold());
        svg
    }

    fn draw_marks(&self, svg: &mut Svg, frame: impl Fn([f64; 2]) -> Point, [x, y]: [&Ruler; 2]) {
        let at = |point: &Point| frame([x.share(point[0]), y.share(point[1])]);
        for mark in &self.marks {
            match mark {
                Mark::Series { points, style, radius, opacity } => {
                    style.draw(svg, &points.iter().map(at).collect::<Vec<_>>(), *radius, *opacity);
                }
                Mark::Lines(lines, paint) => svg.lines(lines.iter().map(|line| line.iter().map(at)), *paint),
                Mark::Circled(points) => svg.circles(points.iter().map(at), 6.5, Paint::stroke(INK, 0.8)),
                Mark::GuideAtX(at) | Mark::GuideAtY(at) if at.is_nan() => {}
                Mark::GuideAtX(at) => svg.lines([[0.0, 1.0].map(|end| frame([x.share(*at), end]))], GUIDE),
                Mark::GuideAtY(at) => svg.lines([[0.0, 1.0].map(|end| frame([end, y.share(*at)]))], GUIDE),
                Mark::Diagonal => {
                    let ends = [x.range()[0].max(y.range()[0]), x.range()[1].min(y.range()[1])];
                    svg.lines([ends.map(|end| at(&[end, end]))], GUIDE);
                }
            }
        }
    }
}
