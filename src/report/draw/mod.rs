//! Drawing as SVG, with no knowledge of files or pages.

pub mod axis;
pub mod board;
pub mod matrix;
pub mod palette;
pub mod plot;
pub mod style;
pub mod svg;
pub mod text;
