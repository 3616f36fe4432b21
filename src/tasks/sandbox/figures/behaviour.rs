//! Measures of people's searches, by board and by shutter size.

use super::{PAPER, boards, estimates, sample, say_bootstrap, timing};
use crate::sandbox::api::behaviour::Behaviour;
use crate::sandbox::stats::summary::{ENOUGH_FOR_ENTROPY, Summary};
use data::Frame;
use draw::plot::{PANEL_WIDTH, Plot};
use draw::{axis::Axis, charts::forest, figure::Figure, page::Page, style::Style, svg::Svg};

/// A measure, and its panel's title and axis.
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
const CONTROLS: [Panel; 6] = [
    ("entropy_solved", "People who solved", "Entropy (nats)"),
    ("entropy_unsolved", "People who did not", "Entropy (nats)"),
    ("entropy_shared", "All shared positions", "Entropy (nats)"),
    ("in_shutter_on_path", "On the winning path", "Share inside the shutter"),
    ("in_shutter_off_path", "Off the winning path", "Share inside the shutter"),
    ("not_best_in_shutter", "Inside the shutter", "Share not on the best square"),
];

pub fn fill(page: &mut Page, run: &run::Finished<Behaviour>) -> anyhow::Result<()> {
    page.subtitle = sample(&run.participants, |attempt| attempt.search_size, "participant");
    let rows = run.summary.iter().chain(run.controls.iter().flat_map(|controls| controls.iter()));
    let thin = rows.filter(|row| row.is_thin_entropy());
    let thin: Vec<String> =
        thin.map(|row| format!("{} of {}, {}", row.measure, row.board, row.group)).collect();
    if !thin.is_empty() {
        let title = format!("Some entropies rest on fewer than {ENOUGH_FOR_ENTROPY} placements.");
        page.warn(&title, "That makes them too low.", &thin.join("; "));
    }
    page.section("Search behaviour");
    let infinite = " An infinite ratio or interval is not drawn.";
    for (panels, key, remark) in [(&BY_BOARD[..], "board", ""), (&BY_GROUP[..], "group", infinite)] {
        let caption = format!("Measures by {key}, with 95% bootstrap intervals.{remark}");
        page.figure(Figure::new(
            &format!("by-{key}"),
            forests(&run.summary, panels, key == "board"),
            &caption,
        ));
    }
    show_by_complexity(page, run);
    page.folded("All measures", |page| page.frame(&run.summary, 3));
    timing::fill(page, run);
    show_controls(page, run);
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

fn forests(table: &Frame<Summary>, panels: &[Panel], by_board: bool) -> Vec<Svg> {
    let draw = |&(measure, title, label): &Panel| {
        let alike = panels.iter().filter(|other| other.2 == label);
        let ends = alike.flat_map(|other| estimates(table, other.0, by_board)).map(|(_, own)| own.high);
        let (lines, axis) =
            (estimates(table, measure, by_board), Axis::linear(label).including(ends.chain([0.0])));
        let is_known = lines.iter().any(|(_, estimate)| !estimate.value.is_nan());
        is_known.then(|| forest(title, axis, &lines, &[], PANEL_WIDTH).draw())
    };
    panels.iter().filter_map(draw).collect()
}

fn show_by_complexity(page: &mut Page, run: &Behaviour) {
    let complexities = estimates(&run.summary, "complexity", true);
    let time = run.timing.iter().map(|timing| (timing, ("search_time", "Search time", "Seconds")));
    let measures = BY_BOARD[..2].iter().map(|&panel| (&run.summary, panel)).chain(time);
    let panels = measures.filter_map(|(table, (measure, title, label))| {
        let boards = estimates(table, measure, true).into_iter().filter_map(|(board, estimate)| {
            complexities.iter().find(|(own, _)| *own == board).map(|(_, nodes)| (nodes.value, estimate))
        });
        let plot = Plot::new(title, Axis::log("Complexity (nodes)"), Axis::linear(label).including([0.0]));
        let boards = Vec::from_iter(boards);
        (boards.len() > 1).then(|| plot.curve(&boards, Style::ESTIMATE).draw())
    });
    let caption = "Each board’s mean by the nodes that alpha-beta needs, with 95% bootstrap intervals.";
    page.figure(Figure::new("by-complexity", panels.collect(), caption));
}

fn show_controls(page: &mut Page, run: &Behaviour) {
    let Some(controls) = run.controls.as_ref().filter(|controls| !controls.is_empty()) else { return };
    page.section("Other explanations");
    let caption = "Entropies by the version on which people began, and shares of X’s and O’s placements, with \
                   95% bootstrap intervals. The shutter has size 0.";
    page.figure(Figure::new("controls", forests(controls, &CONTROLS, false), caption));

    let off_path = run.placements.iter().filter(|row| row.on_path.0 == Some(false));
    let off_path = Vec::from_iter(off_path.filter_map(|row| row.distance.0.zip(row.best.0)));
    let legend = [("On the best square", Style::nth(0)), ("On another square", Style::nth(1))];
    let y = Axis::linear("Share of placements").including([0.0]);
    let mut plot = Plot::new("Off the winning path", Axis::whole("Distance (king steps)"), y);
    for ((distance, is_best), own) in stats::group_by(&off_path, |&&kind| kind) {
        let share = own.len() as f64 / off_path.len() as f64;
        plot = plot.series([[distance as f64, share]], legend[usize::from(!is_best)].1);
    }
    let panels = Vec::from_iter((!off_path.is_empty()).then(|| plot.draw()));
    let caption = "The distance from the shutter’s core, after X’s latest mark gave up the forced win.";
    page.figure(Figure::new("off-path", panels, caption).with_legend(legend));
    page.folded("All controls", |page| page.frame(controls, 3));
}
