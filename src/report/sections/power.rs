//! Power by the number of people and of moves.

use crate::methods;
use analysis::effects::USABLE_SHARE;
use anyhow::{Context, Result};
use api::power::Power;
use data::frame::REWRITE;
use draw::axis::Axis;
use draw::charts::WIDE;
use draw::figure::Figure;
use draw::numbers::{brief, counted, shown};
use draw::page::Page;
use draw::plot::Plot;
use draw::style::{Shape, Style};
use run::Finished;

const WANTED: f64 = 0.8;

pub fn fill(page: &mut Page, run: &Finished<Power>) -> Result<()> {
    let (settings, first) = (
        run.record.settings(),
        run.power.first().with_context(|| format!("power.csv has no rows; {REWRITE}"))?,
    );
    let [change, by, test] = ["change", "by", "test"].map(|name| shown(&settings[name]));
    let design = if settings["between"] == true { "between two equal groups" } else { "within people" };
    page.subtitle = format!("For a change of {by} in {change}, {design}");

    let plot = |title: &str, axis: Axis| Plot::new(title, Axis::whole("People"), axis).sized(WIDE, 200.0);
    let mut power =
        plot(&format!("Power for {test}"), Axis::linear("Chance of excluding 0").including([0.0, 1.0]))
            .guide_at_y(WANTED);
    let (mut width, mut legend) =
        (plot("Precision", Axis::linear("Width of the 95% interval").including([0.0])), Vec::new());
    for (at, (moves, rows)) in run.power.groups(|row| row.size.moves).into_iter().enumerate() {
        let (marker, people) = (Style::nth(at), rows.iter().map(|row| row.size.people as f64));
        for style in [Style(marker.0, Shape::Line), marker] {
            power = power.series(people.clone().zip(&rows).map(|(x, row)| [x, row.power]), style);
            width = width.series(people.clone().zip(&rows).map(|(x, row)| [x, row.width]), style);
        }
        let simulated =
            people.zip(&rows).filter_map(|(x, row)| Some((x, row.simulated.as_ref()?.simulated_power)));
        power = power.curve(&Vec::from_iter(simulated), Style::HUMAN);
        legend.push((counted(moves, "move"), marker));
    }
    legend.extend(first.simulated.as_ref().map(|_| ("Whole simulations".into(), Style::HUMAN)));
    page.section("Power");
    let caption = "Moves are those of one person in one condition. The dashed line marks 80%. People who play unlike the \
                   model, or who differ in the effect, need a larger study.";
    let figure = Figure::new("power", vec![power.draw(), width.draw()], caption);
    page.figure(figure.with_legend(legend.iter().map(|(name, style)| (&**name, *style))));
    page.frame(&run.power, 0);

    let people = match settings["pilot"].as_u64() {
        Some(count @ 1..) => {
            format!("a population like the {} of a pilot study", counted(count as usize, "participant"))
        }
        _ => "planfit’s built-in population".into(),
    };
    let boards =
        if settings["from_log"] == true { "given positions" } else { "positions from simulated games" };
    let discount = match settings["emulator"].is_null() {
        true => String::new(),
        false => format!(
            ", of which only {:.0}% was counted; that discount was chosen to match whole simulated studies",
            100.0 * USABLE_SHARE
        ),
    };
    page.say(format!(
        "We simulated {} in {people}, moving in {boards}. The mean of {change} changed by {by} {design}, so that the true \
         effect on {test} was {}. Power is the chance that its 95% interval excludes 0, in a hierarchical model in which \
         all parameters may change. It was forecast from the Fisher information of the moves{discount}.",
        methods::model(settings), brief(first.effect)
    ));
    if let Some(own) = &first.simulated {
        page.say(format!(
            "At each size we also simulated {}, and analysed each with two short chains.",
            counted(own.studies, "whole dataset")
        ));
    }
    Ok(())
}
