//! Measures of people's searches, by board and by shutter size.

use super::{PAPER, boards, sample, say_bootstrap};
use crate::methods::say;
use crate::sections::copy_table;
use crate::source::{Record, Run};
use anyhow::Result;
use draw::axis::Axis;
use draw::charts::forest;
use draw::figure::Figure;
use draw::page::Page;
use draw::plot::PANEL_WIDTH;
use stats::Interval;
use tasks::sandbox::stats::summary::ENOUGH_FOR_ENTROPY;

/// A measure of `summary.csv`, and its panel's title and axis.
type Panel = (&'static str, &'static str, &'static str);

const BY_BOARD: [Panel; 3] = [
    ("search_size", "Search size", "Placements"),
    ("solved", "Success", "Share solved"),
    ("shutter_size", "Shutter size", "Distance (king steps)"),
];
const BY_GROUP: [Panel; 5] = [
    ("entropy", "Entropy by start", "Entropy (nats)"),
    ("solved", "Success by shutter", "Share solved"),
    ("miss_ratio", "Miss ratio by shutter", "Median ratio of X to O"),
    ("x_miss_rate", "X’s missed wins by shutter", "Share of opportunities"),
    ("o_miss_rate", "O’s missed wins by shutter", "Share of opportunities"),
];

fn estimate(row: &Record) -> Result<Interval> {
    let number = |column| if row.label(column) == "inf" { Ok(f64::NAN) } else { row.number(column) };
    Ok(Interval { value: number("estimate")?, low: number("lo")?, high: number("hi")? })
}

pub fn fill(page: &mut Page, run: &Run) -> Result<()> {
    page.subtitle = sample(run, "search_size")?;
    let summary = run.table("summary.csv")?;
    let rows = summary.rows();
    let entropies =
        rows.iter().filter(|row| row.label("measure") == "entropy" && !row.label("board").is_empty());
    let scarce =
        entropies.filter(|row| row.label("n").parse().is_ok_and(|count: usize| count < ENOUGH_FOR_ENTROPY));
    let scarce: Vec<String> =
        scarce.map(|row| format!("{}, {}", row.label("board"), row.label("group"))).collect();
    if !scarce.is_empty() {
        let title = format!("Some entropies rest on fewer than {ENOUGH_FOR_ENTROPY} placements.");
        page.warn(&title, "That makes them too low.", &scarce.join("; "));
    }
    page.section("Search behaviour");
    for (panels, key, other) in [(&BY_BOARD[..], "board", "group"), (&BY_GROUP[..], "group", "board")] {
        let mut drawn = Vec::new();
        for (measure, title, label) in panels {
            let is_own = |row: &&Record| {
                row.label("measure") == *measure && !row.label(key).is_empty() && row.label(other).is_empty()
            };
            let line = |row: &Record| Ok((row.label(key).to_owned(), estimate(row)?));
            let lines: Vec<_> = rows.iter().filter(is_own).map(line).collect::<Result<_>>()?;
            if lines.iter().any(|(_, estimate)| !estimate.value.is_nan()) {
                drawn.push(
                    forest(title, Axis::linear(label).including([0.0]), &lines, &[], PANEL_WIDTH).draw(),
                );
            }
        }
        let infinite = if key == "group" { " An infinite ratio or interval is not drawn." } else { "" };
        page.figure(Figure::new(
            &format!("by-{key}"),
            drawn,
            &format!("Measures by {key}, with 95% bootstrap intervals.{infinite}"),
        ));
    }
    page.folded("All measures", |page| copy_table(page, &summary, 3))?;
    let settings = run.settings();
    say(
        page,
        format!(
            "Following {PAPER}, we measured search size, entropy, shutter size and missed wins in {}. \
             Shutter groups were cut at {} tertiles, and an opportunity was {}.",
            page.subtitle,
            if settings["own_tertiles"] == true { "this sample’s" } else { "the published" },
            if settings["literal_wins"] == true { "an immediate win" } else { "an immediate win or a fork" },
        ),
    );
    say_bootstrap(page, run);
    boards::heat_maps(page, run)
}
