//! Numbers and lists as people read them. NaN is blank.

/// To so many significant digits.
pub fn rounded(number: f64, digits: usize) -> f64 {
    rounded_by_scaling(number, digits).unwrap_or_else(|| rounded_as_text(number, digits))
}

fn rounded_as_text(number: f64, digits: usize) -> f64 {
    format!("{number:.*e}", digits - 1).parse().unwrap_or(number)
}

/// Many times quicker. It answers only where the error of scaling cannot change a bit of the result.
fn rounded_by_scaling(number: f64, digits: usize) -> Option<f64> {
    if number == 0.0 || !number.is_finite() {
        return Some(number);
    }
    let least = 10_u64.pow(digits.min(12) as u32 - 1) as f64;
    let mut exact_powers = std::iter::successors(Some(1.0), |power| Some(10.0 * power)).take(23);
    let scale = exact_powers.find(|power| number.abs() * power >= least)?;
    let (scaled, whole) = (number * scale, (number * scale).round());
    (digits <= 12 && scaled.abs() < 10.0 * least && (scaled - whole).abs() < 0.499).then(|| whole / scale)
}

pub fn fixed(number: f64, decimals: usize) -> String {
    if number.is_nan() { String::new() } else { format!("{number:.decimals$}") }
}

/// With so many significant digits, and all that stand before the point.
pub fn significant(number: f64, digits: usize) -> String {
    match number.abs() {
        size if size.is_nan() => String::new(),
        0.0 => "0".into(),
        size @ 1e-4..1e9 => fixed(number, ((digits - 1) as f64 - size.log10().floor()).max(0.0) as usize),
        _ => format!("{number:.*e}", digits - 1),
    }
}

/// Such as "1 move" and "12 moves".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Such as "a, b and c".
pub fn listed(items: &[impl AsRef<str>]) -> String {
    let items: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    match &items[..] {
        [most @ .., last] if !most.is_empty() => format!("{} and {last}", most.join(", ")),
        _ => items.concat(),
    }
}

/// The first few of the user's ids, in quotes, and how many more there are.
pub fn some_of(ids: &[impl AsRef<str>]) -> String {
    const SHOWN: usize = 5;
    let mut names = Vec::from_iter(ids.iter().take(SHOWN).map(|id| crate::error::quoted(id.as_ref())));
    names.extend((ids.len() > SHOWN).then(|| format!("{} more", ids.len() - SHOWN)));
    listed(&names)
}

/// The distinct values: numbers in rising order, then words alphabetically, whatever their case.
pub fn levels<'a>(values: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut levels = levels_by_case(values);
    levels.sort_by_cached_key(|level| (!is_plain_number(level)).then(|| level.to_lowercase()));
    levels
}

fn is_plain_number(text: &str) -> bool {
    text.parse().is_ok_and(f64::is_finite)
}

/// With capitals first, as the runs of earlier releases have them.
pub fn levels_by_case<'a>(values: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut levels: Vec<&str> = values.collect();
    let rank = |level: &str| level.parse().ok().filter(|own: &f64| own.is_finite()).unwrap_or(f64::INFINITY);
    levels.sort_by(|a, b| rank(a).total_cmp(&rank(b)).then(a.cmp(b)));
    levels.dedup();
    levels
}

/// Names come from the log, and must not steer the terminal.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_by_scaling_gives_the_bits_of_rounding_as_text() {
        for draw in 0..20_000 {
            let (share, size) = (stats::Seed::new(draw).uniform() - 0.5, 10_f64.powi(draw as i32 % 40 - 25));
            // Also numbers that end in a 5, and those beside a power of ten.
            for number in [share * size, rounded_as_text(share * size, 7), size.next_down(), size] {
                for digits in [1, 6, 12] {
                    assert_eq!(rounded(number, digits), rounded_as_text(number, digits), "{number}");
                }
            }
        }
    }
}
