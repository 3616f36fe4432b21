//! How the networks learnt, and how the sandbox's network plays.

use super::copy_table;
use crate::methods::{say, shown};
use crate::source::{Record, Run, numbers};
use anyhow::Result;
use draw::axis::Axis;
use draw::charts::{WIDE, forest};
use draw::figure::Figure;
use draw::page::Page;
use draw::plot::Plot;
use draw::style::Style;
use draw::svg::{Paint, Svg};

/// A column, and the label of its axis.
type Column = (&'static str, &'static str);

/// A line for each list of rows. A ring marks those whose weights were kept.
fn curves(title: &str, x: Column, y: Column, lines: &[Vec<Record>]) -> Result<Svg> {
    let mut plot = Plot::new(title, Axis::whole(x.1), Axis::linear(y.1));
    for rows in lines {
        let points: Vec<[f64; 2]> =
            numbers(rows, x.0)?.into_iter().zip(numbers(rows, y.0)?).map(Into::into).collect();
        let kept = rows.iter().zip(&points).filter(|(row, _)| row.label("kept").eq_ignore_ascii_case("true"));
        let kept: Vec<[f64; 2]> = kept.map(|(_, &point)| point).collect();
        let ends = points.last().copied().into_iter().chain(kept.clone()).collect::<Vec<_>>();
        plot = plot
            .lines([points], Paint::stroke(Style::MODEL.0, 1.2))
            .series(ends, Style::ESTIMATE)
            .circled(kept);
    }
    Ok(plot.draw())
}

pub fn of_self_play(page: &mut Page, run: &Run) -> Result<()> {
    if let Some(training) = run.optional("training.csv")? {
        let panel = |title, y| curves(title, ("games", "Games"), y, &[training.rows()]);
        let panels = vec![
            panel("Loss", ("loss", "Policy and value loss"))?,
            panel("Length of a game", ("mean_moves", "Moves"))?,
            panel("First player’s wins", ("x_win_rate", "Share of games"))?,
        ];
        page.figure(Figure::new("training", panels, "Each round of self-play."));
    }
    page.section("Against the network that it started from");
    copy_table(page, &run.table("summary.csv")?, 0)?;
    say(
        page,
        format!(
            "Following Amir et al. (2022), we trained a policy-value network by {} games of self-play, with {} \
             simulations a move.",
            shown(&run.settings()["games"]),
            shown(&run.settings()["simulations"])
        ),
    );
    Ok(())
}

pub fn of_match(page: &mut Page, run: &Run) -> Result<()> {
    let summary = run.table("summary.csv")?;
    let mut panels = Vec::new();
    for (start, rows) in summary.groups("start")? {
        let line = |row: &Record| {
            Ok((
                format!("{} simulations", row.text("simulations")?),
                row.estimate("effect", "effect_lo", "effect_hi")?,
            ))
        };
        let lines: Vec<_> = rows.iter().map(line).collect::<Result<_>>()?;
        let axis = Axis::linear("Win rate with the shutter, less without").including([0.0]);
        panels.push(forest(&format!("Start: {start}"), axis, &lines, &[], WIDE).guide_at_x(0.0).draw());
    }
    page.figure(Figure::new(
        "shutter",
        panels,
        "The shutter’s effect, with 95% intervals for these boards and weights.",
    ));
    copy_table(page, &summary, 2)?;
    page.folded("Each board", |page| copy_table(page, &run.table("games.csv")?, 3))?;
    let [games, opponent, size] =
        ["games", "opponent_simulations", "shutter_size"].map(|name| shown(&run.settings()[name]));
    say(
        page,
        format!(
            "Following Amir et al. (2022), a policy-value network played X against Monte Carlo tree search with \
             {opponent} simulations, {games} times from each board with a shutter of size {size} and as often \
             without. Intervals (95%) are Wilson’s, and Newcombe’s for differences."
        ),
    );
    Ok(())
}
