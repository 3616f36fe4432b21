//! A small SVG writer. It uses no ids, classes or style sheets, so pictures can share a page and open
//! alike in browsers and drawing programs.

use super::palette::{Color, INK, WHITE};
use super::text::Escaped;
use std::fmt::{self, Display};

/// From the left and from the top, in pixels.
pub type Point = [f64; 2];

/// A length, to a tenth of a pixel.
struct Px(f64);

impl Display for Px {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Adding 0 turns -0 into 0.
        write!(out, "{}", (self.0 * 10.0).round() / 10.0 + 0.0)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Paint {
    pub fill: Option<Color>,
    /// Its colour and width.
    pub stroke: Option<(Color, f64)>,
    pub opacity: f64,
    pub dashed: bool,
}

impl Paint {
    pub const fn fill(color: Color) -> Self {
        Self { fill: Some(color), stroke: None, opacity: 1.0, dashed: false }
    }

    pub const fn stroke(color: Color, width: f64) -> Self {
        Self { fill: None, stroke: Some((color, width)), opacity: 1.0, dashed: false }
    }

    pub const fn faded(self, opacity: f64) -> Self {
        Self { opacity, ..self }
    }

    pub const fn dashed(self) -> Self {
        Self { dashed: true, ..self }
    }

    pub const fn outlined(self, color: Color, width: f64) -> Self {
        Self { stroke: Some((color, width)), ..self }
    }
}

impl Display for Paint {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.fill {
            Some(color) => write!(out, r#" fill="{color}""#)?,
            None => out.write_str(r#" fill="none""#)?,
        }
        if let Some((color, width)) = self.stroke {
            write!(out, r#" stroke="{color}" stroke-width="{}""#, Px(width))?;
        }
        if self.opacity < 1.0 {
            write!(out, r#" fill-opacity="{0:.2}" stroke-opacity="{0:.2}""#, self.opacity)?;
        }
        out.write_str(if self.dashed { r#" stroke-dasharray="4 3""# } else { "" })
    }
}

/// The part of a text that lies at its point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Font {
    pub size: f64,
    pub color: Color,
    pub anchor: Anchor,
    pub bold: bool,
    /// Reads from the bottom to the top.
    pub turned: bool,
}

impl Font {
    /// What the root element sets.
    const BASE_SIZE: f64 = 11.0;

    pub const fn new(size: f64, anchor: Anchor) -> Self {
        Self { size, color: INK, anchor, bold: false, turned: false }
    }

    pub const fn colored(self, color: Color) -> Self {
        Self { color, ..self }
    }

    pub const fn turned(self) -> Self {
        Self { turned: true, ..self }
    }

    pub const fn bold(self) -> Self {
        Self { bold: true, ..self }
    }
}

/// Only what differs from the root element.
impl Display for Font {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.size != Self::BASE_SIZE {
            write!(out, r#" font-size="{}""#, Px(self.size))?;
        }
        if self.color != INK {
            write!(out, r#" fill="{}""#, self.color)?;
        }
        out.write_str(match self.anchor {
            Anchor::Start => r#" text-anchor="start""#,
            Anchor::Middle => "",
            Anchor::End => r#" text-anchor="end""#,
        })?;
        out.write_str(if self.bold { r#" font-weight="bold""# } else { "" })
    }
}

/// A picture. Later shapes cover earlier ones.
#[derive(Clone, Debug, Default)]
pub struct Svg {
    pub width: f64,
    pub height: f64,
    body: String,
}

impl Svg {
    pub fn new(width: f64, height: f64) -> Self {
        Self { width, height, body: String::new() }
    }

    pub fn rect(&mut self, [x, y]: Point, [width, height]: [f64; 2], paint: Paint) {
        let [x, y, width, height] = [x, y, width, height].map(Px);
        self.body += &format!(r#"<rect x="{x}" y="{y}" width="{width}" height="{height}"{paint}/>"#);
    }

    pub fn circles(&mut self, centres: impl IntoIterator<Item = Point>, radius: f64, paint: Paint) {
        self.body += &format!("<g{paint}>");
        for [x, y] in centres {
            self.body += &format!(r#"<circle cx="{}" cy="{}" r="{}"/>"#, Px(x), Px(y), Px(radius));
        }
        self.body += "</g>";
    }

    /// Several lines as one shape, each through its points. With a fill, each is an area.
    pub fn lines(&mut self, lines: impl IntoIterator<Item = impl IntoIterator<Item = Point>>, paint: Paint) {
        self.body += r#"<path d=""#;
        for line in lines {
            for (index, [x, y]) in line.into_iter().enumerate() {
                self.body += &format!("{}{} {}", if index == 0 { 'M' } else { 'L' }, Px(x), Px(y));
            }
        }
        self.body += &format!(r#""{paint}/>"#);
    }

    /// The point is level with the middle of the letters.
    pub fn text(&mut self, [x, y]: Point, text: &str, font: Font) {
        let (drop, text) = (0.35 * font.size, Escaped(text));
        if font.turned {
            let (x, y) = (Px(x + drop), Px(y));
            self.body += &format!(r#"<text transform="translate({x} {y}) rotate(-90)"{font}>{text}</text>"#);
        } else {
            self.body += &format!(r#"<text x="{}" y="{}"{font}>{text}</text>"#, Px(x), Px(y + drop));
        }
    }

    /// Puts another picture's top left corner at the point, and grows to hold it.
    pub fn place(&mut self, [x, y]: Point, other: &Self) {
        self.body += &format!(r#"<g transform="translate({} {})">{}</g>"#, Px(x), Px(y), other.body);
        self.width = self.width.max(x + other.width);
        self.height = self.height.max(y + other.height);
    }

    /// The `<svg>` element, on white. It is a whole file, and can stand in a page. `title` is read aloud.
    pub fn finish(&self, title: &str) -> String {
        let (width, height, size) = (self.width.ceil(), self.height.ceil(), Font::BASE_SIZE);
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\" role=\"img\" aria-label=\"{}\" \
             font-family=\"Helvetica, Arial, sans-serif\" font-size=\"{size}\" text-anchor=\"middle\" \
             fill=\"{INK}\"><rect width=\"{width}\" height=\"{height}\" fill=\"{WHITE}\"/>{}</svg>\n",
            Escaped(title),
            self.body
        )
    }
}
