//! Numbers and lists as people read them. NaN is blank.

/// To so many significant digits.
pub fn rounded(number: f64, digits: usize) -> f64 {
    format!("{number:.*e}", digits - 1).parse().unwrap_or(number)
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

/// Names come from the log, and must not steer the terminal.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}
