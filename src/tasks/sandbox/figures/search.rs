//! What a shutter costs and saves in a limited search.

use super::{PAPER, boards};
use crate::sandbox::api::search::Searches;
use crate::sandbox::api::sweep::{Condition, Sweep, Tradeoff, Verdicts};
use data::{Cell, Frame};
use draw::numbers::{counted, shown};
use draw::{axis::Axis, figure::Figure, matrix::matrix, page::Page, palette::GREY, plot::Plot};
use draw::{style::Shape, style::Style, svg::Paint, svg::Svg};
use stats::Interval;

type Coordinate = fn(&Condition) -> f64;
/// The setting of the paper's Fig 6A and 6B. The fronts are drawn at the nearest one that was run.
const PUBLISHED: [(&str, Coordinate, f64); 3] = [
    ("noise", |at| at.noise.0, 0.5),
    ("branching", |at| at.branching.into(), 5.0),
    ("limit", |at| at.limit.into(), 30.0),
];

pub fn fill(page: &mut Page, run: &run::Finished<Searches>) -> anyhow::Result<()> {
    let settings = run.record.settings();
    page.subtitle = counted(run.complexity.len(), "board");
    page.say(format!(
        "Following {PAPER}, we measured the complexity of {} as the nodes of an alpha-beta search, with \
         moves ordered by the strategy “{}”.",
        page.subtitle,
        shown(&settings["rule"]["strategy"])
    ));
    if let Some(sweep) = &run.sweep {
        show_fronts(page, sweep);
        show_map(page, &sweep.tradeoff);
        let [shutter, noise, branching, limit] =
            ["shutter", "noise", "branching", "limit"].map(|name| shown(&settings["grid"][name]));
        let branches = settings["opponent_branches"] == true;
        page.say(format!(
            "A limited, noisy search was run {} times for each combination of shutter size ({shutter}), \
             noise ({noise}), branching ({branching}) and node limit ({limit}). O tried {}, and the \
             forced reply was {}.",
            shown(&settings["runs"]),
            if branches { "as many moves as X" } else { "only its first candidate" },
            if settings["rule"]["forced_reply"] == true { "on" } else { "off" },
        ));
    }
    page.section("Complexity");
    page.frame(&run.complexity, 1);
    boards::puzzles(page, &run.boards);
    Ok(())
}

/// For each shutter size, in the order of the legend: its effort, its accuracy, and whether it is on the front.
fn front(title: &str, points: &[(Interval, Interval, bool)], origin: Option<f64>) -> Svg {
    let mut best = Vec::from_iter(points.iter().filter(|point| point.2).map(|(x, y, _)| [x.value, y.value]));
    best.sort_by(|a, b| a[0].total_cmp(&b[0]));
    let [x, y] =
        ["Score computations a search", "Share correct"].map(|label| Axis::linear(label).including(origin));
    let mut plot = Plot::new(title, x, y).series(best.clone(), Style(GREY, Shape::Dashes));
    for (at, (x, y, _)) in points.iter().enumerate() {
        let bars = [[[x.low, y.value], [x.high, y.value]], [[x.value, y.low], [x.value, y.high]]];
        let style = Style::nth(at);
        plot = plot.lines(bars, Paint::stroke(style.0, 0.9)).series([[x.value, y.value]], style);
    }
    plot.circled(best).draw()
}

fn show_fronts(page: &mut Page, Sweep { sweep, summary, .. }: &Sweep) {
    let (mut rows, mut setting) = (Vec::from_iter(sweep.iter()), Vec::new());
    for (name, of, wanted) in PUBLISHED {
        let values = rows.iter().map(|row| of(&row.at));
        let nearest = values.min_by(|a, b| (a - wanted).abs().total_cmp(&(b - wanted).abs()));
        rows.retain(|row| Some(of(&row.at)) == nearest);
        setting.push(format!("{name} {}", Cell::from(nearest)));
    }
    let names =
        Vec::from_iter(summary.iter().map(|row| format!("Shutter {}", Cell::from(row.shutter_size.0))));
    let legend = || names.iter().enumerate().map(|(at, name)| (name.as_str(), Style::nth(at)));
    let panels = stats::group_by(rows, |row| row.at.board.clone()).into_iter().map(|(board, rows)| {
        let points = rows.iter().map(|row| (row.computations, row.correct, row.on_front));
        front(&board, &Vec::from_iter(points), None)
    });
    let caption = format!(
        "Accuracy against effort at {}. Bars are 95% bootstrap intervals. The circled shutters are the \
         Pareto front: by the means, no other is both cheaper and more often correct.",
        setting.join(", ")
    );
    page.section("Pareto fronts");
    page.figure(Figure::new("pareto", panels.collect(), &caption).with_legend(legend()));

    let title = format!("Mean of {}", counted(summary.first().map_or(0, |row| row.n_settings), "setting"));
    let bare = |value| Interval::around(value, f64::NAN);
    let means = Vec::from_iter(summary.iter().map(|row| (bare(row.computations), bare(row.correct), false)));
    // Without intervals, a tight axis would make any difference look large.
    let panel = front(&title, &means, Some(0.0));
    let caption = "Accuracy against effort, over all boards and settings.";
    page.figure(Figure::new("pareto-mean", vec![panel], caption).with_legend(legend()));
    page.frame(summary, 1);
    page.note(
        "on_front is the share of the settings in which a shutter is on the front; on_front_significant \
         counts only significant differences.",
    );
}

fn show_map(page: &mut Page, map: &Frame<Tradeoff>) {
    let noise = |row: &Tradeoff| Cell::from(row.noise.0).to_string();
    let noises = map.groups(|row| noise(row));
    let mut boards = map.groups(|row| (&row.board, row.complexity.0));
    boards.sort_by_key(|((_, nodes), _)| nodes.unwrap_or(u64::MAX));
    let label = |board: &str, nodes: Option<u64>| nodes.map_or(board.into(), |n| format!("{board} ({n})"));
    let names: Vec<String> = boards.iter().map(|&((board, nodes), _)| label(board, nodes)).collect();
    let names: Vec<&str> = names.iter().map(String::as_str).collect();
    let noises: Vec<&str> = noises.iter().map(|(noise, _)| noise.as_str()).collect();
    let mut show = |name: &str, of: fn(&Verdicts) -> f64, meaning: &str| {
        let share = |row: usize, col: usize| {
            boards[row].1.iter().find(|own| noise(own) == noises[col]).map_or(f64::NAN, |own| of(&own.shares))
        };
        if map.iter().any(|row| !of(&row.shares).is_nan()) {
            let rows = ("Board (complexity in nodes)", &names[..]);
            let panel = matrix(rows, ("Noise (SD of a square’s value)", &noises), share);
            let caption =
                format!("The percentage of the settings in which {meaning}, by significant differences.");
            page.figure(Figure::new(name, vec![panel], &caption));
        }
    };
    show("map-narrow", |shares| shares.narrow, "the narrowest shutter dominates all others");
    let meaning = "another shutter is better than the narrowest on one count, and worse on the other";
    show("map-trade_off", |shares| shares.trade_off, meaning);
}
