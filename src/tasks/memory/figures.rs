//! The pages of the memory experiment's runs.

use super::measures::MEASURES;
use super::score::{CONDITION, GROUP, Scores};
use super::stimuli::Stimuli;
use anyhow::Result;
use data::text::levels;
use draw::charts::{board, forest};
use draw::numbers::counted;
use draw::plot::{PANEL_WIDTH, Plot};
use draw::{axis::Axis, figure::Figure, page::Page, style::Style};
use run::Finished;
use stats::{Estimate, Interval, group_by};

const BOARDS_OF_A_KIND: usize = 6;

pub fn of_stimuli(page: &mut Page, run: &Finished<Stimuli>) -> Result<()> {
    page.subtitle = counted(run.positions.len(), "position");
    let kinds = run.positions.groups(|row| &row.condition);
    let some = kinds.iter().flat_map(|(_, rows)| rows.iter().step_by(rows.len().div_ceil(BOARDS_OF_A_KIND)));
    let panels = some.map(|row| {
        let note = format!("{}, {}", row.condition, counted(row.n_pieces, "piece"));
        board(&format!("Position {}", row.unit()), &note, row.board.0, &[], &[])
    });
    page.section("Positions");
    page.figure(Figure::new("positions", panels.collect(), "Some of the positions of each condition."));
    page.say(format!(
        "Following van Opheusden et al. (2021), we made {} for a test of memory. Half came from games, each from a \
         different one. The others were scrambled, with the same pieces on each board and, over all boards, the same \
         number of each colour on each square.",
        page.subtitle
    ));
    Ok(())
}

fn unit_of(measure: &str) -> &'static str {
    match measure {
        "correct" => "Share of squares",
        "missed" | "wrong_color" => "Share of pieces",
        "extra" => "Share of empty squares",
        _ if measure.starts_with("time_ms") => "Time (ms)",
        _ if measure.starts_with("relative_time") => "Share of the time",
        _ if measure.starts_with("accuracy") => "Share of patterns",
        _ => "Share of clicks",
    }
}

pub fn of_scores(page: &mut Page, run: &Finished<Scores>) -> Result<()> {
    let people = counted(run.units.groups(|row| row.participant()).len(), "participant");
    page.subtitle = format!("{} of {people}", counted(run.trials.len(), "reconstruction"));
    let panels = run.summary.groups(|row| &row.measure).into_iter().map(|(measure, rows)| {
        let means = Vec::from_iter(rows.iter().map(|row| (row.unit(), Interval::around(row.mean, row.sem))));
        forest(measure, Axis::linear(unit_of(measure)), &means, &[], PANEL_WIDTH).draw()
    });
    page.section("Reconstruction");
    page.figure(Figure::new(
        "reconstruction",
        panels.collect(),
        "Means, with one standard error across participants.",
    ));
    page.folded("What became of each kind of square", |page| page.frame(&run.confusion, 3));
    page.say(format!("We scored {} as van Opheusden et al. (2021) did.", page.subtitle));
    if let Some(tests) = &run.tests {
        page.section("Differences");
        show_positions(page, run);
        page.frame(tests, 2);
        page.say(
            "Each participant’s means were regressed on group and condition, with a random intercept where a \
             participant had several. P-values are from t tests with Satterthwaite’s degrees of freedom, without \
             correction for multiple tests.",
        );
    }
    Ok(())
}

/// The first two groups against each other.
fn show_positions(page: &mut Page, run: &Scores) {
    let [first, second, ..] = levels(run.trials.iter().map(|row| row.key(GROUP)))[..] else { return };
    let conditions = run.trials.groups(|row| row.key(CONDITION));
    let is_drawn = |name: &str| name.contains("time") || name.starts_with("accuracy") || name == "correct";
    let is_known = |at: usize| run.trials.iter().any(|row| !row.0[at].is_nan());
    let drawn = MEASURES.into_iter().enumerate().filter(|&(at, name)| is_drawn(name) && is_known(at));
    let panels = drawn.map(|(at, measure)| {
        let mut plot = Plot::new(measure, Axis::linear(first), Axis::linear(second)).diagonal();
        for (index, (_, rows)) in conditions.iter().enumerate() {
            let points = group_by(rows, |row| row.key("position")).into_iter().map(|(_, own)| {
                let of_group =
                    |group| own.iter().filter(move |row| row.key(GROUP) == group).map(|row| row.0[at]);
                [first, second].map(|group| Estimate::mean(of_group(group)).value)
            });
            plot = plot.series(points, Style::nth(index));
        }
        plot.draw()
    });
    let legend = conditions.iter().enumerate().map(|(index, &(name, _))| (name, Style::nth(index)));
    let caption = "A mark is one position, at the two groups’ means. The dashed line is equality.";
    page.figure(
        Figure::new("by-position", panels.collect(), caption)
            .with_legend(legend.filter(|(name, _)| !name.is_empty())),
    );
}
