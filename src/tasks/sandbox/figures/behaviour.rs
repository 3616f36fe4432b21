//! Measures of people's searches, by board and by shutter size.

use super::{PAPER, boards, sample, say_bootstrap};
use crate::sandbox::{api::behaviour::Behaviour, stats::ENOUGH_FOR_ENTROPY};
use draw::{axis::Axis, charts::forest, figure::Figure, page::Page, plot::PANEL_WIDTH};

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

pub fn fill(page: &mut Page, run: &run::Finished<Behaviour>) -> anyhow::Result<()> {
    page.subtitle = sample(&run.participants, |attempt| attempt.search_size, "participant");
    let thin = run.summary.iter().filter(|row| row.is_thin_entropy());
    let thin: Vec<String> = thin.map(|row| format!("{}, {}", row.board, row.group)).collect();
    if !thin.is_empty() {
        let title = format!("Some entropies rest on fewer than {ENOUGH_FOR_ENTROPY} placements.");
        page.warn(&title, "That makes them too low.", &thin.join("; "));
    }
    page.section("Search behaviour");
    let infinite = " An infinite ratio or interval is not drawn.";
    for (panels, key, remark) in [(&BY_BOARD[..], "board", ""), (&BY_GROUP[..], "group", infinite)] {
        let mut drawn = Vec::new();
        for (measure, title, label) in panels {
            let lines = run.summary.iter().filter(|row| row.measure == *measure).filter_map(|row| {
                let (own, other) =
                    if key == "board" { (&row.board, &row.group) } else { (&row.group, &row.board) };
                let estimate = stats::Interval::new(row.estimate, [row.lo, row.hi]);
                let finite = estimate.map(|number| if number.is_finite() { number } else { f64::NAN });
                (!own.is_empty() && other.is_empty()).then(|| (own.clone(), finite))
            });
            let (lines, axis) = (Vec::from_iter(lines), Axis::linear(label).including([0.0]));
            if lines.iter().any(|(_, estimate)| !estimate.value.is_nan()) {
                drawn.push(forest(title, axis, &lines, &[], PANEL_WIDTH).draw());
            }
        }
        let caption = format!("Measures by {key}, with 95% bootstrap intervals.{remark}");
        page.figure(Figure::new(&format!("by-{key}"), drawn, &caption));
    }
    page.folded("All measures", |page| page.frame(&run.summary, 3));
    let settings = run.record.settings();
    page.say(format!(
        "Following {PAPER}, we measured search size, entropy, shutter size and missed wins in {}. \
         Shutter groups were cut at {} tertiles, and an opportunity was {}.",
        page.subtitle,
        if settings["own_tertiles"] == true { "this sample’s" } else { "the published" },
        if settings["literal_wins"] == true { "an immediate win" } else { "an immediate win or a fork" },
    ));
    say_bootstrap(page, settings);
    boards::heat_maps(page, &run.boards, &run.moves)
}
