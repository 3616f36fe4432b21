//! Panels that belong together. They flow in the page, and stand in a grid in the figure's own file.

use super::plot::PANEL_WIDTH;
use super::style::{Style, legend};
use super::svg::Svg;

const FULL_WIDTH: f64 = 3.0 * PANEL_WIDTH;

pub struct Figure {
    /// Of its file, without `.svg`.
    pub name: String,
    pub caption: String,
    pub panels: Vec<Svg>,
    pub legend: Vec<(String, Style)>,
    /// Two panels a row, in place of three.
    pub in_pairs: bool,
}

impl Figure {
    pub fn new(name: &str, panels: Vec<Svg>, caption: &str) -> Self {
        Self { name: name.into(), caption: caption.into(), panels, legend: Vec::new(), in_pairs: false }
    }

    pub fn with_legend<'a>(self, entries: impl IntoIterator<Item = (&'a str, Style)>) -> Self {
        Self { legend: entries.into_iter().map(|(name, style)| (name.into(), style)).collect(), ..self }
    }

    pub fn whole(&self) -> Svg {
        let mut grid = Svg::default();
        let mut corner = [0.0, 0.0];
        for (at, panel) in self.panels.iter().enumerate() {
            let is_row_full =
                if self.in_pairs { at % 2 == 0 } else { corner[0] + panel.width > FULL_WIDTH + 0.5 };
            if is_row_full {
                corner = [0.0, grid.height];
            }
            grid.place(corner, panel);
            corner[0] += panel.width;
        }
        grid.place([0.0, grid.height], &legend(&self.legend, grid.width));
        grid
    }
}
