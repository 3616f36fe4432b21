//! When two ids are one, and when they only look it.

use super::error::quoted;
use super::text::listed;
use stats::group_by;
use std::borrow::Cow;
use std::collections::HashSet;
use unicode_normalization::{UnicodeNormalization, is_nfc};

/// The names that the column of participants may have. The first that a table has is that column.
pub const PARTICIPANT_NAMES: &[&str] = &["participant", "participant_id", "subject", "subject_id", "subj"];
/// What spreadsheets and scripts call a row that sums up the others.
const SUMMARIES: [&str; 13] = [
    "total",
    "totals",
    "grandtotal",
    "subtotal",
    "sum",
    "mean",
    "grandmean",
    "average",
    "avg",
    "median",
    "std",
    "all",
    "overall",
];
const MOST_WARNINGS: usize = 5;

/// Unicode has two spellings of `é`, and macOS names files with the rarer one.
pub fn composed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || is_nfc(text) { text.into() } else { text.nfc().collect::<String>().into() }
}

/// Without letter case, accents, spaces, invisible marks and leading zeros. A mark between digits stays.
fn skeleton(id: &str) -> String {
    let is_ignored = |mark: char| matches!(mark, '\u{300}'..='\u{36f}' | '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}');
    let is_gap = |mark: &char| mark.is_whitespace() || "_-".contains(*mark);
    let marks: Vec<char> = id.nfkd().filter(|&mark| !is_ignored(mark)).flat_map(char::to_lowercase).collect();
    let mut skeleton = String::new();
    for run in marks.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        if run[0].is_ascii_digit() {
            let is_fraction = skeleton.ends_with(['.', ',']);
            skeleton.extend(run.iter().skip_while(|&&digit| digit == '0' && !is_fraction));
            skeleton.push('#');
        } else {
            skeleton.extend(run.iter().filter(|mark| run.iter().all(is_gap) || !is_gap(mark)));
        }
    }
    skeleton
}

/// Warnings of participants' ids that differ only in their spelling, or that name a row of totals. An id
/// may come many times.
pub fn doubtful_ids(ids: impl IntoIterator<Item: AsRef<str>>) -> Vec<String> {
    let (mut seen, mut distinct) = (HashSet::new(), Vec::new());
    for id in ids {
        if !seen.contains(id.as_ref()) {
            seen.insert(id.as_ref().to_owned());
            distinct.push(id.as_ref().to_owned());
        }
    }
    let doubt = |(skeleton, alike): (String, Vec<&String>)| {
        let names = listed(&Vec::from_iter(alike.iter().take(MOST_WARNINGS).map(|id| quoted(id))));
        if SUMMARIES.contains(&skeleton.as_str()) && distinct.len() > 1 {
            return Some(format!("{names} counts as a participant; if it sums up other rows, remove it"));
        }
        (alike.len() > 1).then(|| {
            format!("the participants {names} look alike, but count as different people; if they are one, spell the id one way")
        })
    };
    let mut doubts: Vec<_> = group_by(&distinct, |id| skeleton(id)).into_iter().filter_map(doubt).collect();
    if let more @ 1.. = doubts.len().saturating_sub(MOST_WARNINGS) {
        doubts.truncate(MOST_WARNINGS);
        doubts.push(format!("and {more} more such doubts about ids"));
    }
    doubts
}

#[cfg(test)]
mod tests {
    use super::doubtful_ids;

    #[test]
    fn only_ids_that_differ_in_spelling_alone_are_doubted() {
        for alike in [["ANN", "ann"], ["José", "Jose"], ["p 07", "P7"], ["007", "7"], ["a\u{200b}b", "ab"]] {
            assert!(doubtful_ids(alike)[0].contains("look alike"), "{alike:?}");
        }
        assert!(doubtful_ids(["ann", "Grand Total"])[0].contains("sums up other rows"));
        let different =
            ["ann", "ann", "anna", "1", "-1", "10", "0", "1-11", "11-1", "1.5", "1.05", "p1", "1p"];
        assert_eq!(doubtful_ids(different), [""; 0]);
    }
}
