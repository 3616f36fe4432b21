//! What the text of one cell means: a gap, a number, an id or a column's name.

use super::error::{Fault, quoted, refuse};
use super::ids::composed;
use std::borrow::Cow;

pub fn trim(text: &str) -> &str {
    text.trim_matches(|mark: char| mark.is_whitespace() || matches!(mark, '\u{feff}' | '\u{200b}'))
}

/// Blank, or the way R, pandas, MATLAB or a spreadsheet writes a missing value.
pub fn is_missing(text: &str) -> bool {
    ["", "NA", "N/A", "#N/A", "<NA>", "NaN", "null", "None"].iter().any(|gap| text.eq_ignore_ascii_case(gap))
}

/// In a column that may hold conditions, where `none` is one of them.
pub fn is_missing_label(text: &str) -> bool {
    is_missing(text) && !text.eq_ignore_ascii_case("none")
}

/// A gap, or a spreadsheet's error such as `#REF!`.
pub fn is_missing_id(id: &str) -> bool {
    is_missing(id) || (id.starts_with('#') && id.ends_with(['!', '?']))
}

pub fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn finite(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite())
}

/// With either decimal mark.
pub fn is_number(text: &str) -> bool {
    finite(&text.replace(',', ".")).is_some()
}

/// Whether a spreadsheet would run this text, once any apostrophes before it were gone.
pub fn needs_guard(text: &str) -> bool {
    let bare = text.trim_start_matches('\'');
    bare.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) && finite(bare).is_none()
}

pub fn unguard(text: &str) -> &str {
    text.strip_prefix('\'').filter(|rest| needs_guard(rest)).unwrap_or(text)
}

/// The form in which column names are compared: `RT (ms)` is `rt_ms`.
pub fn column_key(name: &str) -> String {
    let name = name.to_lowercase();
    let words = name.split(|mark: char| mark.is_whitespace() || "_-.()[]".contains(mark));
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_")
}

/// How results spell a cell of a table in memory.
pub fn label(text: &str) -> String {
    Decimals::Point.label(text)
}

/// Such as `1.23E+11`.
pub fn has_exponent(text: &str) -> bool {
    text.split_once(['e', 'E']).is_some_and(|(_, power)| power.starts_with('+')) && is_number(text)
}

/// Whether the number ends in digits that its text does not give, as `1.23E+11` does.
pub fn is_rounded(text: &str) -> bool {
    let Some((mantissa, power)) = text.split_once(['e', 'E']).filter(|_| has_exponent(text)) else {
        return false;
    };
    let decimals = mantissa.split_once(['.', ',']).map_or(0, |(_, decimals)| decimals.len());
    !power.parse().is_ok_and(|power: usize| power <= decimals.min(14))
}

/// A whole number, also as `12.0` or `1.2E+01`.
pub fn whole_number(text: &str) -> Option<u64> {
    text.parse().ok().or_else(|| {
        let number = finite(&text.replace(',', ".")).filter(|_| !is_grouped(text))?;
        (number.fract() == 0.0 && (0.0..1e15).contains(&number)).then_some(number as u64)
    })
}

/// Whether the mark in `1,234` or `1.234` could as well set off the thousands.
pub fn is_grouped(text: &str) -> bool {
    text.trim_start_matches('-').split_once(['.', ',']).is_some_and(|(before, after)| {
        let is_leading_group = before.len() <= 3 && is_digits(before) && !before.starts_with('0');
        is_leading_group && after.len() == 3 && is_digits(after)
    })
}

/// The decimal mark of a file, as far as it shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decimals {
    Point,
    Comma,
    /// Some numbers have decimal points too.
    MostlyComma,
    /// Semicolons between the cells, and no number that tells.
    Either,
}

impl Decimals {
    pub fn shown_by<'a>(cells: impl Iterator<Item = &'a str>, has_semicolons: bool) -> Self {
        let telling: Vec<&str> = cells.filter(|cell| is_number(cell) && !is_grouped(cell)).collect();
        let [commas, points] =
            [',', '.'].map(|mark| telling.iter().filter(|cell| cell.contains(mark)).count());
        match (commas, points) {
            (0, 0) if has_semicolons => Self::Either,
            (1.., 0) => Self::Comma,
            _ if commas > points => Self::MostlyComma,
            _ => Self::Point,
        }
    }

    /// A finite number, or `None` for a missing value.
    pub fn number(self, text: &str, column: &str) -> Result<Option<f64>, Fault> {
        let foreign_mark = self != Self::Either && text.contains(if self == Self::Point { ',' } else { '.' });
        if foreign_mark && is_grouped(text) {
            refuse!(
                "{column} is {text}, which could be a decimal or have a thousands separator; \
                 save the file with decimal points and no thousands separators"
            );
        }
        match finite(text).or_else(|| finite(&text.replace(',', ".").replace('−', "-"))) {
            None if !is_missing(text) => {
                refuse!("{column} is {}, which is not a plain, finite number", quoted(text))
            }
            number => Ok(number),
        }
    }

    /// The [`Self::key`] of a cell that has not been through a reader yet.
    pub fn label(self, text: &str) -> String {
        self.key(unguard(trim(text))).into_owned()
    }

    /// The [`Self::key`] of a cell that is no id. Beside decimal commas, `1.200` is 1200.
    pub fn value(self, text: &str) -> Cow<'_, str> {
        let has_thousands = self == Self::Comma && text.contains('.') && is_grouped(text);
        if has_thousands { text.replace('.', "").into() } else { self.key(text) }
    }

    /// An id or label, the same however a program has saved it: `12.0` is `12`, but `007` stays.
    pub fn key(self, text: &str) -> Cow<'_, str> {
        if !text.contains(['.', ',', '+']) || !is_number(text) {
            return composed(text);
        }
        if has_exponent(text) {
            // Spreadsheets round from 12 digits on.
            let exact = whole_number(text).filter(|&whole| whole < 100_000_000_000 || !is_rounded(text));
            return exact.map_or(text.into(), |whole| whole.to_string().into());
        }
        let decimal_comma = self != Self::Point;
        match text.split_once(|mark| mark == '.' || (mark == ',' && decimal_comma)) {
            Some((whole, "0" | "00")) if !whole.is_empty() => whole.into(),
            _ if decimal_comma => text.replace(',', ".").into(),
            _ => text.into(),
        }
    }
}
