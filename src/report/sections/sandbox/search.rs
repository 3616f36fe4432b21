//! What a shutter costs and saves in a limited search.

use super::{PAPER, boards};
use crate::methods::{self, say};
use crate::sections::copy_table;
use crate::source::{Record, Results, Run, numbers};
use anyhow::Result;
use draw::axis::Axis;
use draw::figure::Figure;
use draw::matrix::matrix;
use draw::numbers::counted;
use draw::page::Page;
use draw::palette::GREY;
use draw::plot::Plot;
use draw::style::{Shape, Style};
use draw::svg::{Paint, Svg};
use stats::Interval;
use stats::group_by;

/// The setting of the paper's Fig 6A and 6B. The fronts are drawn at the nearest one that was run.
const PUBLISHED: [(&str, f64); 3] = [("noise", 0.5), ("branching", 5.0), ("limit", 30.0)];
const FRONT: Style = Style(GREY, Shape::Dashes);

pub fn fill(page: &mut Page, run: &Run) -> Result<()> {
    let (complexity, settings) = (run.table("complexity.csv")?, run.settings());
    page.subtitle = counted(complexity.rows().len(), "board");
    say(
        page,
        format!(
            "Following {PAPER}, we measured the complexity of {} as the nodes of an alpha-beta search, with \
             moves ordered by the strategy “{}”.",
            page.subtitle,
            methods::shown(&settings["rule"]["strategy"])
        ),
    );
    if let Some(sweep) = run.optional("sweep.csv")? {
        show_fronts(page, &sweep, &run.table("summary.csv")?)?;
        if let Some(map) = run.optional("tradeoff.csv")? {
            show_map(page, &map)?;
        }
        let [shutter, noise, branching, limit] =
            ["shutter", "noise", "branching", "limit"].map(|name| methods::shown(&settings["grid"][name]));
        say(
            page,
            format!(
                "A limited, noisy search was run {} times for each combination of shutter size ({shutter}), \
                 noise ({noise}), branching ({branching}) and node limit ({limit}). O tried {}, and the \
                 forced reply was {}.",
                methods::shown(&settings["runs"]),
                if settings["opponent_branches"] == true {
                    "as many moves as X"
                } else {
                    "only its first candidate"
                },
                if settings["rule"]["forced_reply"] == true { "on" } else { "off" },
            ),
        );
    }
    page.section("Complexity");
    copy_table(page, &complexity, 1)?;
    boards::puzzles(page, run)
}

/// A row for each shutter size, in the order of the legend.
fn front(title: &str, rows: &[Record], has_front: bool) -> Result<Svg> {
    let point = |row: &Record| -> Result<[Interval; 2]> {
        Ok([
            row.estimate("computations", "computations_lo", "computations_hi")?,
            row.estimate("correct", "correct_lo", "correct_hi")?,
        ])
    };
    let points: Vec<_> = rows.iter().map(point).collect::<Result<_>>()?;
    let best = rows
        .iter()
        .zip(&points)
        .filter(|(row, _)| has_front && row.label("on_front").eq_ignore_ascii_case("true"));
    let mut best: Vec<_> = best.map(|(_, [x, y])| [x.value, y.value]).collect();
    best.sort_by(|a, b| a[0].total_cmp(&b[0]));
    // Without intervals, a tight axis would make any difference look large.
    let origin = (!has_front).then_some(0.0);
    let [x, y] =
        ["Score computations a search", "Share correct"].map(|label| Axis::linear(label).including(origin));
    let mut plot = Plot::new(title, x, y).series(best.clone(), FRONT);
    for (at, [x, y]) in points.iter().enumerate() {
        let (style, bars) =
            (Style::nth(at), [[[x.low, y.value], [x.high, y.value]], [[x.value, y.low], [x.value, y.high]]]);
        plot = plot.lines(bars, Paint::stroke(style.0, 0.9)).series([[x.value, y.value]], style);
    }
    Ok(plot.circled(best).draw())
}

fn show_fronts(page: &mut Page, sweep: &Results, summary: &Results) -> Result<()> {
    let (mut rows, mut setting) = (sweep.rows(), Vec::new());
    for (column, wanted) in PUBLISHED {
        let values = numbers(&rows, column)?;
        let nearest =
            rows.iter().zip(values).min_by(|a, b| (a.1 - wanted).abs().total_cmp(&(b.1 - wanted).abs()));
        let chosen = nearest.map_or("", |(row, _)| row.label(column));
        rows.retain(|row| row.label(column) == chosen);
        setting.push(format!("{column} {chosen}"));
    }
    let means = summary.rows();
    let names: Vec<String> =
        means.iter().map(|row| format!("Shutter {}", row.label("shutter_size"))).collect();
    let legend = || names.iter().enumerate().map(|(at, name)| (name.as_str(), Style::nth(at)));
    let boards = group_by(rows, |row| row.label("board"));
    let panels = boards.iter().map(|(board, rows)| front(board, rows, true)).collect::<Result<_>>()?;
    let caption = format!(
        "Accuracy against effort at {}. Bars are 95% bootstrap intervals. The circled shutters are the \
         Pareto front: by the means, no other is both cheaper and more often correct.",
        setting.join(", ")
    );
    page.section("Pareto fronts");
    page.figure(Figure::new("pareto", panels, &caption).with_legend(legend()));
    let title = format!("Mean of {}", counted(means[0].number("n_settings")? as usize, "setting"));
    let caption = "Accuracy against effort, over all boards and settings.";
    page.figure(
        Figure::new("pareto-mean", vec![front(&title, &means, false)?], caption).with_legend(legend()),
    );
    copy_table(page, summary, 1)?;
    page.note(
        "on_front is the share of the settings in which a shutter is on the front; \
               on_front_significant counts only significant differences.",
    );
    Ok(())
}

fn show_map(page: &mut Page, map: &Results) -> Result<()> {
    let noises: Vec<&str> = map.groups("noise")?.into_iter().map(|(noise, _)| noise).collect();
    let mut boards = map.groups("board")?;
    boards.sort_by_key(|(_, rows)| rows[0].label("complexity").parse().unwrap_or(u64::MAX));
    let name = |(board, rows): &(&str, Vec<Record>)| match rows[0].label("complexity") {
        "" => board.to_string(),
        nodes => format!("{board} ({nodes})"),
    };
    let names: Vec<String> = boards.iter().map(name).collect();
    let names: Vec<&str> = names.iter().map(String::as_str).collect();
    let verdicts = [
        ("narrow", "the narrowest shutter dominates all others"),
        ("trade_off", "another shutter is better than the narrowest on one count, and worse on the other"),
    ];
    for (column, meaning) in verdicts {
        let shares = boards.iter().map(|(_, rows)| numbers(rows, column)).collect::<Result<Vec<_>>>()?;
        let share = |row: usize, col: usize| {
            let at = boards[row].1.iter().position(|record| record.label("noise") == noises[col]);
            at.map_or(f64::NAN, |at| shares[row][at])
        };
        if shares.iter().flatten().any(|share| !share.is_nan()) {
            let panel = matrix(
                ("Board (complexity in nodes)", &names),
                ("Noise (SD of a square’s value)", &noises),
                share,
            );
            let caption =
                format!("The percentage of the settings in which {meaning}, by significant differences.");
            page.figure(Figure::new(&format!("map-{column}"), vec![panel], &caption));
        }
    }
    Ok(())
}
