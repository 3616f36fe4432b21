//! The answer of a fit: how far its people look ahead, and how often they see a forcing line.

use analysis::lookahead::MEASURES;
use analysis::metrics::standing::{AT_LEAST, AT_MOST, HARDLY_SEARCHES};
use api::lookahead::TacticsRow;
use api::metrics::MetricsRow;
use data::{Frame, Keyed};
use draw::axis::Axis;
use draw::charts::{WIDE, ranked};
use draw::figure::Figure;
use draw::glossary;
use draw::numbers::{by_key, counted, fixed};
use draw::page::Page;
use draw::plot::Plot;
use draw::style::Style;
use stats::{Interval, median, quantiles};

/// Longer lines are too rare to show.
const LONGEST_SHOWN: usize = 5;

fn horizon(row: &MetricsRow) -> Option<Interval> {
    Some(row.horizon.as_ref().filter(|own| !own.is_blank())?.measures[0])
}

fn depth(row: &MetricsRow) -> Option<Interval> {
    (!row.planning_depth.is_nan())
        .then(|| Interval::new(row.planning_depth, [row.planning_depth_lo, row.planning_depth_hi]))
}

/// Such as "1.31 moves (90% interval 1.10 to 1.52)", or the median and the range of several.
fn stated(units: &[(String, Interval)], decimals: usize) -> String {
    let (words, numbers) = match units {
        [(_, own)] => (" moves (90% interval", own.numbers()),
        _ => (
            " moves at the median (range",
            quantiles(units.iter().map(|(_, own)| own.value), [0.5, 0.0, 1.0]),
        ),
    };
    let [value, low, high] = numbers.map(|number| fixed(number, decimals));
    if low.is_empty() { format!("{value} moves") } else { format!("{value}{words} {low} to {high})") }
}

/// Opens the page.
pub fn answer(page: &mut Page, metrics: &Frame<MetricsRow>) {
    let noun = if glossary::noun(metrics.key_names()) == "unit" { "fit" } else { "participant" };
    let units = |of: fn(&MetricsRow) -> _| {
        Vec::from_iter(metrics.iter().filter_map(|row| Some((row.unit(), of(row)?))))
    };
    let (horizons, depths): (Vec<(String, Interval)>, Vec<_>) = (units(horizon), units(depth));
    let mut sentences = Vec::new();
    if !horizons.is_empty() {
        let whose = if horizons.len() == 1 {
            String::new()
        } else {
            format!(" of {}", counted(horizons.len(), noun))
        };
        sentences.push(format!(
            "The horizon{whose}, which says how far ahead forced wins and losses are seen, is {}.",
            stated(&horizons, 2)
        ));
    } else if metrics.iter().any(|row| row.horizon.is_some()) {
        sentences
            .push("These moves hold too few forcing positions to tell how far ahead the people look.".into());
    }
    if !depths.is_empty() {
        sentences.push(format!(
            "Planning depth in the model {} is {}.",
            metrics[0].model,
            stated(&depths, 1)
        ));
    }
    let panels =
        [("horizon", &horizons), ("planning_depth", &depths)].into_iter().filter(|(_, own)| !own.is_empty());
    let panels = panels.map(|(name, own)| {
        ranked(&glossary::title(name), glossary::axis("", name).including([0.0]), own, noun)
            .widened(WIDE)
            .draw()
    });
    let caption = format!(
        "A dot is one {noun}, and a line its 90% interval. The two measures count differently, so do not compare their sizes."
    );
    let caption = if horizons.is_empty() || depths.is_empty() {
        caption.split_inclusive('.').next().unwrap_or_default()
    } else {
        &caption
    };
    page.open_with("How far do they look ahead?", |page| {
        page.text(&sentences.join(" "));
        page.figure(Figure { in_pairs: true, ..Figure::new("answer", panels.collect(), caption) });
        if !horizons.is_empty() {
            page.note(
                "The horizon counts the winner’s own moves in a line of unbroken threats. It mixes attention with \
                 looking ahead, and says nothing of quiet lines, in which no move is forced. It is planfit’s own \
                 measure, and not from a published paper. Report it to compare people or conditions, and planning \
                 depth to compare with earlier studies.",
            );
        }
        doubts_of_depth(page, metrics);
    });
}

fn doubts_of_depth(page: &mut Page, metrics: &Frame<MetricsRow>) {
    let (mut sentences, all) = (Vec::new(), counted(metrics.len(), "fit"));
    let share = median(metrics.iter().filter_map(|row| row.planning_depth_shrinkage));
    if !share.is_nan() {
        sentences.push(format!(
            "The moves settle {:.0}% of what the prior leaves open about planning depth{}; the rest comes from the prior.",
            100.0 * share,
            if metrics.len() > 1 { " (the median)" } else { "" }
        ));
    }
    for (note, meaning) in [
        (HARDLY_SEARCHES, "the model hardly searches: it explains the moves by a single look at the board"),
        (AT_LEAST, "the depth rests on a bound, and is a lower limit"),
        (AT_MOST, "the depth rests on a bound, and is an upper limit"),
    ] {
        let count = metrics.iter().filter(|row| row.planning_depth_note.as_deref() == Some(note)).count();
        sentences.extend((count > 0).then(|| format!("In {count} of {all}, {meaning}.")));
    }
    if !sentences.is_empty() {
        page.note(&sentences.join(" "));
    }
}

/// The people's share of right moves, with its 95% interval, and the model's.
fn shares(rows: &[&Keyed<TacticsRow>]) -> [Interval; 2] {
    let count = rows.iter().map(|row| row.n as f64).sum::<f64>();
    let right = |of: fn(&TacticsRow) -> f64| rows.iter().map(|row| row.n as f64 * of(row)).sum::<f64>();
    [
        Interval::of_share(right(|row| row.people).round(), count),
        Interval::around(right(|row| row.predicted) / count, f64::NAN),
    ]
}

pub fn tactics(page: &mut Page, tactics: &Frame<TacticsRow>) {
    let Some(first) = tactics.first() else { return };
    let panel = |(kind, title): (&str, &str)| {
        let own = tactics.iter().filter(|row| row.kind == kind && row.length <= LONGEST_SHOWN);
        let lengths = Vec::from_iter(
            by_key(own.map(|row| (row.length, row))).into_iter().map(|(at, rows)| (at as f64, shares(&rows))),
        );
        let curve = |side: usize| Vec::from_iter(lengths.iter().map(|(at, both)| (*at, both[side])));
        let axes = (
            Axis::whole("Length of the line (winner’s moves)"),
            Axis::linear("Share of positions").including([0.0, 1.0]),
        );
        let plot = Plot::new(title, axes.0, axes.1).sized(WIDE, 150.0);
        (!lengths.is_empty())
            .then(|| plot.curve(&curve(1), Style::MODEL).curve(&curve(0), Style::HUMAN).draw())
    };
    let panels =
        [("win", "A winning move is played"), ("avoid", "A loss is avoided")].into_iter().filter_map(panel);
    let caption = format!(
        "All positions in which a forcing line can be won or avoided, by the length of the shortest one. Bars are 95% \
         intervals that count each position as independent. A good eye often begins a long line by luck, so these \
         shares level off. Where the line misses the dots, the model {} misjudges how far people see.",
        first.model
    );
    page.section("Forced wins and losses");
    let figure = Figure { in_pairs: true, ..Figure::new("tactics", panels.collect(), &caption) };
    page.figure(figure.with_legend([("People", Style::HUMAN), ("Fitted model", Style::MODEL)]));
}

/// The parts of the horizon: each name with its value in a row.
pub fn parts() -> impl Iterator<Item = (&'static str, impl Fn(&MetricsRow) -> Interval)> {
    let blank = Interval::around(f64::NAN, f64::NAN);
    (1..MEASURES.len()).map(move |at| {
        (MEASURES[at].0, move |row: &MetricsRow| row.horizon.as_ref().map_or(blank, |own| own.measures[at]))
    })
}

pub const DEFINITION: &str = "The horizon is the mean length, in the winner’s own moves and up to 4, of the forcing lines \
    that a player sees in attack and in defence. It is a parameter of planfit’s model “horizon”, which is not from a \
    published paper and has an exact likelihood.";
