//! What would make a column mean something else in a regression than it does to its owner.

use crate::cell::{is_digits, is_grouped};
use crate::error::quoted;
use std::borrow::Cow;

/// The place of a cell, and the words that follow its value in a refusal.
pub type Objection = (usize, String);

/// With one plain space between its words.
pub fn tidy(text: Cow<'_, str>) -> Cow<'_, str> {
    let is_tidy = !text.contains("  ") && !text.contains(|mark: char| mark.is_whitespace() && mark != ' ');
    if is_tidy { text } else { Vec::from_iter(text.split_whitespace()).join(" ").into() }
}

/// Such as `2010-01-05`, `5/1/10` or `5 Jan 2010`, and maybe a time after it.
pub fn is_date(text: &str) -> bool {
    let mut parts = text.split(['-', '/', '.', ' ', 'T']).filter(|part| !part.is_empty());
    let [Some(first), Some(second), Some(third)] = [(); 3].map(|()| parts.next()) else { return false };
    let is_month = |part: &str| {
        let names = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
        names.iter().any(|name| part.to_lowercase().starts_with(name))
    };
    let second = second.trim_end_matches(',');
    is_digits(third)
        && [[first, second], [second, first]]
            .iter()
            .any(|[a, b]| is_digits(a) && (is_digits(b) || is_month(b)))
}

/// To a category that is an earlier one, spelled in another way.
pub fn respelled(categories: &[&str]) -> Option<Objection> {
    let plain = Vec::from_iter(categories.iter().map(|text| text.trim_end_matches('.').to_lowercase()));
    (0..plain.len()).find_map(|at| {
        let first = plain[..at].iter().position(|own| *own == plain[at])?;
        Some((at, format!("but {} elsewhere; spell a category in one way", quoted(categories[first]))))
    })
}

/// To a column of numbers, each with its text.
pub fn misread(cells: &[(&str, f64)], hides_decimal_mark: bool) -> Option<Objection> {
    thousands(cells, hides_decimal_mark).or_else(|| missing_code(cells))
}

/// As in `950` and `1.200`: only numbers with three more digits have a mark, and none has four without one.
fn thousands(cells: &[(&str, f64)], hides_decimal_mark: bool) -> Option<Objection> {
    let at = cells.iter().position(|(text, _)| is_grouped(text))?;
    let others = || cells.iter().filter(|(text, _)| !is_grouped(text));
    let are_whole = others().all(|(text, number)| !text.contains(['.', ',']) && number.abs() < 1000.0);
    let cause =
        "which seems to have a thousands separator; save the file without them, or with four decimals";
    (are_whole && (hides_decimal_mark || others().any(|(_, number)| number.abs() >= 100.0)))
        .then(|| (at, cause.into()))
}

/// A number such as -999 that stands far from the real ones.
fn missing_code(cells: &[(&str, f64)]) -> Option<Objection> {
    const SIZES: [f64; 12] = [77., 88., 98., 99., 777., 888., 997., 998., 999., 9999., 99_999., 999_999.];
    /// In ranges of the other values.
    const FAR: f64 = 3.0;
    let is_code = |number: f64| SIZES.contains(&number.abs()) || number == -1.0 || number == -9.0;
    let others = || cells.iter().map(|&(_, number)| number).filter(|&number| !is_code(number));
    let (least, most) = (others().reduce(f64::min)?, others().reduce(f64::max)?);
    let stands_out = |number: f64| {
        let has_other_sign = if number < -9.0 { least >= 0.0 } else { number < 0.0 && least > 1.0 };
        has_other_sign || (number.abs() > 9.0 && (least - number).max(number - most) > FAR * (most - least))
    };
    let at = cells.iter().position(|&(_, number)| least < most && is_code(number) && stands_out(number))?;
    let cause = format!(
        "which looks like a code for a missing value, since the others lie from {least} to {most}; write NA in its \
         place, or {}.0001 if it is real",
        cells[at].1
    );
    Some((at, cause))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_numbers_that_stand_out_are_objected_to() {
        let place = |column: &str| {
            misread(&Vec::from_iter(column.split(' ').map(|text| (text, text.parse().unwrap()))), false)
                .map(|(at, _)| at)
        };
        for column in
            ["9 -999 14", "9 99 14", "18 -99 80", "18 -1 80", "0 999 1", "-5 -9999 7", "950 1.200 800"]
        {
            assert_eq!(place(column), Some(1), "{column}");
        }
        let sound = [
            "-1 0 1",
            "-1 1",
            "85 99 120",
            "-9 -3 4",
            "1 2 99.0001",
            "950 1.2 800",
            "1.125 2.375 3",
            "98 99",
        ];
        assert_eq!(sound.map(place), [None; 8]);
        assert!(
            ["2010-01-05", "5/1/10", "5 Jan 2010", "Jan 5, 2010", "2010-01-05T10:00"]
                .into_iter()
                .all(is_date)
        );
        assert!(!["8-10", "1.5", "a-b-c", "level 1-2", "5 to 10"].into_iter().any(is_date));
    }
}
