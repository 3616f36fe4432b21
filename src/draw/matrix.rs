//! A table of shares, as shaded cells with percentages.

use super::palette::{RULE, heat};
use super::svg::{Anchor, Font, Paint, Svg};
use super::text::{shortened, width};

const TEXT: f64 = 11.0;
const LONGEST_NAME: f64 = 140.0;

/// The label of the rows or of the columns, and their names.
pub type Side<'a> = (&'a str, &'a [&'a str]);

/// `share` takes a row and a column, and gives NaN for an empty cell.
pub fn matrix((row_label, rows): Side, (col_label, cols): Side, share: impl Fn(usize, usize) -> f64) -> Svg {
    let side = (160.0 / rows.len().max(cols.len()) as f64).clamp(22.0, 60.0);
    let short = |name: &&str| shortened(name, TEXT, LONGEST_NAME);
    let room = |names: &[&str]| names.iter().map(|name| width(&short(name), TEXT)).fold(0.0, f64::max);
    // A label may be longer than its side of the matrix.
    let overhang =
        |label: &str, cells: usize| ((width(label, TEXT) - side * cells as f64) / 2.0).max(0.0) + 6.0;
    let (top, beside) = (overhang(row_label, rows.len()), overhang(col_label, cols.len()));
    let left = (26.0 + room(rows)).max(beside + 16.0);
    let (right, bottom) = (left + side * cols.len() as f64, top + side * rows.len() as f64);
    let mut svg = Svg::new(right + beside, bottom + top.max(room(cols) + 30.0));
    let (middle, end) = (Font::new(TEXT, Anchor::Middle), Font::new(TEXT, Anchor::End));
    for (row, name) in rows.iter().enumerate() {
        let y = top + side * row as f64;
        svg.text([left - 5.0, y + side / 2.0], &short(name), end);
        for col in 0..cols.len() {
            let (x, share) = (left + side * col as f64, share(row, col));
            let (shade, ink) = heat(share.max(0.0));
            svg.rect([x, y], [side; 2], Paint::fill(shade).outlined(RULE, 0.6));
            if share > 0.0 || (share == 0.0 && cols.len() <= 12) {
                let percent = format!("{:.0}", 100.0 * share);
                svg.text([x + side / 2.0, y + side / 2.0], &percent, middle.colored(ink));
            }
        }
    }
    for (col, name) in cols.iter().enumerate() {
        svg.text([left + side * (col as f64 + 0.5), bottom + 5.0], &short(name), end.turned());
    }
    svg.text([9.0, (top + bottom) / 2.0], row_label, middle.turned());
    svg.text([(left + right) / 2.0, bottom + room(cols) + 18.0], col_label, middle);
    svg
}
