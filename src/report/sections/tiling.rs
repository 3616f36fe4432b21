//! The folders of `planfit tiling simulate`, `compare` and `fit`.

use super::copy_table;
use crate::methods::{say, shown};
use crate::source::{Record, Results, Run};
use anyhow::Result;
use draw::axis::Axis;
use draw::charts::{WIDE, forest};
use draw::figure::Figure;
use draw::numbers::{counted, listed};
use draw::page::Page;
use draw::plot::Plot;
use draw::style::Style;
use stats::Interval;

const PAPER: &str = "Prystawski et al. (2021)";

fn agents(summary: &Results) -> Result<Vec<&str>> {
    Ok(summary.groups("agent")?.into_iter().map(|(name, _)| name).collect())
}

fn title(kind: &str) -> &str {
    if kind.is_empty() { "Puzzles" } else { kind }
}

pub fn of_attempts(page: &mut Page, run: &Run) -> Result<()> {
    let summary = run.table("summary.csv")?;
    let agents = agents(&summary)?;
    page.subtitle = counted(run.table("scores.csv")?.groups("puzzle")?.len(), "puzzle");
    let mut panels = Vec::new();
    for (kind, rows) in summary.groups("type")? {
        let line = |row: &Record| {
            Ok((
                row.text("agent")?.to_owned(),
                Interval::around(row.number("solve_rate")?, row.number("solve_rate_sem")?),
            ))
        };
        let lines: Vec<_> = rows.iter().map(line).collect::<Result<_>>()?;
        panels.push(
            forest(title(kind), Axis::linear("Share solved").including([0.0, 1.0]), &lines, &[], WIDE).draw(),
        );
    }
    page.section("Success");
    page.figure(Figure::new(
        "success",
        panels,
        "Means over the puzzles of each type, with one standard error.",
    ));
    copy_table(page, &summary, 2)?;

    let (steps, mut panels) = (run.table("steps.csv")?, Vec::new());
    for (kind, rows) in steps.groups("type")? {
        let mut plot = Plot::new(title(kind), Axis::whole("Step"), Axis::linear("Squares").including([0.0]));
        for (index, &agent) in agents.iter().enumerate() {
            let own = rows.iter().filter(|row| row.label("agent") == agent);
            let points = own.map(|row| Ok([row.number("step")?, row.number("piece_size")?]));
            plot = plot.series(points.collect::<Result<Vec<_>>>()?, Style::nth(index));
        }
        panels.push(plot.draw());
    }
    page.section("Large pieces first?");
    let legend = agents.iter().enumerate().map(|(index, &agent)| (agent, Style::nth(index)));
    page.figure(
        Figure::new("piece-size", panels, "The mean size of the piece at each step.").with_legend(legend),
    );

    let quoted: Vec<String> =
        agents.iter().filter(|&&agent| agent != "human").map(|agent| format!("“{agent}”")).collect();
    let runs = shown(&run.settings()["runs"]);
    say(
        page,
        format!(
            "Following {PAPER}, we let {} attempt each of {} {runs} times.",
            listed(&quoted),
            page.subtitle
        ),
    );
    if let Some(correlations) = run.optional("correlations.csv")? {
        page.section("Correlations with the people’s mean log score");
        copy_table(page, &correlations, 1)?;
        say(
            page,
            "We correlated mean log scores with the people’s across puzzles; intervals (95%) are Fisher’s.",
        );
    }
    Ok(())
}

pub fn of_fit(page: &mut Page, run: &Run) -> Result<()> {
    let (summary, params) = (run.table("summary.csv")?, run.table("params.csv")?);
    page.subtitle = counted(params.groups("participant")?.len(), "participant");
    let line =
        |row: &Record| Ok((row.text("agent")?.to_owned(), row.estimate("lapse", "lapse_lo", "lapse_hi")?));
    let lines: Vec<_> = summary.rows().iter().map(line).collect::<Result<_>>()?;
    let lapses = |(_, rows): (_, Vec<Record>)| rows.iter().map(|row| row.number("lapse")).collect();
    let people: Vec<Vec<f64>> = params.groups("agent")?.into_iter().map(lapses).collect::<Result<_>>()?;
    let panel = forest(
        "Lapse rate",
        Axis::linear("Share of placements").including([0.0, 1.0]),
        &lines,
        &people,
        WIDE,
    );
    let caption = "One rate for everybody, with its 90% interval. A pale dot is one participant.";
    page.figure(Figure::new("lapse", vec![panel.draw()], caption));
    copy_table(page, &summary, 1)?;
    say(
        page,
        format!(
            "We fitted the lapse rates of agents after {PAPER} to the placements of {}, by exact maximum \
             likelihood. Intervals (90%) come from the likelihood ratio.",
            page.subtitle
        ),
    );
    Ok(())
}
