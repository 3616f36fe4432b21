//! The looks of series, and their legend. Series differ in shape as well as in colour.

use super::palette::{BLUE, Color, GREY, INK, ORANGE, SKY, VERMILION, WHITE};
use super::svg::{Anchor, Font, Paint, Point, Svg};
use super::text::{shortened, width};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Disc,
    Ring,
    Square,
    /// As around a marked square of a board.
    Frame,
    Triangle,
    Diamond,
    Line,
    Dashes,
}

#[derive(Clone, Copy, Debug)]
pub struct Style(pub Color, pub Shape);

impl Style {
    pub const HUMAN: Self = Self(INK, Shape::Disc);
    pub const MODEL: Self = Self(BLUE, Shape::Line);
    pub const RANDOM: Self = Self(GREY, Shape::Dashes);
    pub const ESTIMATE: Self = Self(BLUE, Shape::Disc);
    const SERIES: [Self; 5] = [
        Self(BLUE, Shape::Disc),
        Self(VERMILION, Shape::Square),
        Self(INK, Shape::Triangle),
        Self(SKY, Shape::Diamond),
        Self(ORANGE, Shape::Ring),
    ];

    /// One of 25 different markers.
    pub fn nth(index: usize) -> Self {
        let count = Self::SERIES.len();
        Self(Self::SERIES[index % count].0, Self::SERIES[(index + index / count) % count].1)
    }

    pub fn is_line(self) -> bool {
        matches!(self.1, Shape::Line | Shape::Dashes)
    }

    /// A marker at each point, or a line through them.
    pub fn draw(self, svg: &mut Svg, points: &[Point], radius: f64, opacity: f64) {
        let (fill, points) = (Paint::fill(self.0).faded(opacity), points.iter().copied());
        let corners: &[Point] = match self.1 {
            Shape::Disc => return svg.circles(points, radius, fill),
            Shape::Ring => return svg.circles(points, radius, Paint::fill(WHITE).outlined(self.0, 1.4)),
            Shape::Line => return svg.lines([points], Paint::stroke(self.0, 1.8)),
            Shape::Dashes => return svg.lines([points], Paint::stroke(self.0, 1.3).dashed()),
            Shape::Frame => {
                let paint = Paint::stroke(self.0, 2.0);
                return points.for_each(|point| svg.rect(point.map(|at| at - 5.0), [10.0; 2], paint));
            }
            Shape::Square => &[[-0.9, -0.9], [0.9, -0.9], [0.9, 0.9], [-0.9, 0.9]],
            Shape::Triangle => &[[0.0, -1.3], [1.2, 0.9], [-1.2, 0.9]],
            Shape::Diamond => &[[0.0, -1.3], [1.3, 0.0], [0.0, 1.3], [-1.3, 0.0]],
        };
        let outline = |[x, y]: Point| corners.iter().map(move |[dx, dy]| [x + radius * dx, y + radius * dy]);
        svg.lines(points.map(outline), fill);
    }
}

/// In as many lines as `room` needs.
pub fn legend(entries: &[(String, Style)], room: f64) -> Svg {
    const LINE: f64 = 17.0;
    let mut svg = Svg::default();
    let mut corner = [0.0, 0.0];
    for (name, style) in entries {
        let name = shortened(name, 11.0, room - 42.0);
        let mut entry = Svg::new(42.0 + width(&name, 11.0), LINE);
        let sample: &[Point] = if style.is_line() { &[[6.0, 8.0], [24.0, 8.0]] } else { &[[19.0, 8.0]] };
        style.draw(&mut entry, sample, 3.2, 1.0);
        entry.text([29.0, 8.0], &name, Font::new(11.0, Anchor::Start));
        if corner[0] > 0.0 && corner[0] + entry.width > room {
            corner = [0.0, corner[1] + LINE];
        }
        svg.place(corner, &entry);
        corner[0] += entry.width;
    }
    svg
}
