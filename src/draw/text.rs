//! Text on its way into a picture or a page.

use std::fmt::{self, Display, Write};

/// Text that stays text in SVG and HTML, between tags or in a quoted attribute. Nothing else escapes.
pub struct Escaped<'a>(pub &'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|mark| match mark {
            '&' => out.write_str("&amp;"),
            '<' => out.write_str("&lt;"),
            '>' => out.write_str("&gt;"),
            '"' => out.write_str("&quot;"),
            '\'' => out.write_str("&#39;"),
            // XML forbids the first two, and the others would turn the text around them backwards.
            '\u{fffe}' | '\u{ffff}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {
                out.write_char(' ')
            }
            _ if mark.is_control() => out.write_char(' '),
            _ => out.write_char(mark),
        })
    }
}

/// A slightly generous guess for Helvetica and Arial, since no font is at hand to measure.
pub fn width(text: &str, size: f64) -> f64 {
    let ems = |mark: char| match mark {
        'i' | 'j' | 'l' | '\'' | '|' => 0.24,
        ' ' | '.' | ',' | ':' | ';' | '!' | '/' | 'f' | 't' | 'I' => 0.3,
        'r' | '(' | ')' | '-' => 0.35,
        'm' | 'w' | 'M' | 'W' | '%' | '@' | '…' => 0.95,
        'A'..='Z' | '&' => 0.73,
        '\u{2e80}'.. => 1.1,
        _ => 0.58,
    };
    size * text.chars().map(ems).sum::<f64>()
}

/// Cut in the middle to fit `room`, because ids often differ only at their ends.
pub fn shortened(text: &str, size: f64, room: f64) -> String {
    if width(text, size) <= room {
        return text.to_owned();
    }
    let marks: Vec<char> = text.chars().collect();
    let keeping = |kept: usize| -> String {
        marks[..kept.div_ceil(2)].iter().chain(&['…']).chain(&marks[marks.len() - kept / 2..]).collect()
    };
    let fitting = (0..marks.len()).map(keeping).take_while(|short| width(short, size) <= room);
    fitting.last().unwrap_or_default()
}

/// Breaks at spaces into lines that fit `room`, and rather before a unit in brackets than within it.
pub fn wrapped(text: &str, size: f64, room: f64) -> Vec<String> {
    if let Some(bracket) = text.find(" (").filter(|_| width(text, size) > room) {
        return [&text[..bracket], &text[bracket + 1..]].map(|part| wrapped(part, size, room)).concat();
    }
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut() {
            Some(line) if width(&format!("{line} {word}"), size) <= room => *line += &format!(" {word}"),
            _ => lines.push(shortened(word, size, room)),
        }
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_and_control_characters_become_harmless() {
        let escaped = Escaped("<a href=\"x\">Zoë's &\u{0}\u{202e}").to_string();
        assert_eq!(escaped, "&lt;a href=&quot;x&quot;&gt;Zoë&#39;s &amp;  ");
    }

    #[test]
    fn a_long_id_keeps_both_ends() {
        assert_eq!(shortened("0123456789", 10.0, 58.5), "0123456789");
        assert_eq!(shortened("0123456789", 10.0, 35.0), "01…89");
    }
}
