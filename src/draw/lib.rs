//! Plots, boards and the HTML page that holds them.

pub mod axis;
pub mod board;
pub mod charts;
pub mod figure;
pub mod glossary;
pub mod matrix;
pub mod numbers;
pub mod page;
pub mod palette;
pub mod plot;
pub mod style;
pub mod svg;
pub mod text;
