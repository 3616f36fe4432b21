//! Power by the number of people and of moves.

use crate::methods;
use anyhow::{Context, Result};
use api::power::{Power, WANTED_POWER};
use data::frame::REWRITE;
use draw::axis::Axis;
use draw::charts::WIDE;
use draw::figure::Figure;
use draw::numbers::{brief, counted, shown};
use draw::page::Page;
use draw::plot::Plot;
use draw::style::{Shape, Style};
use run::Finished;

pub fn fill(page: &mut Page, run: &Finished<Power>) -> Result<()> {
    let (settings, first) = (
        run.record.settings(),
        run.power.first().with_context(|| format!("power.csv has no rows; {REWRITE}"))?,
    );
    let [change, by, test] = ["change", "by", "test"].map(|name| shown(&settings[name]));
    let is_between = settings["between"] == true;
    let truth = match settings["values"].as_array().map(Vec::as_slice) {
        _ if settings["correlation"] == true => {
            format!("a correlation of {by} between {change} and a normal covariate")
        }
        Some([first, .., last]) => format!(
            "a change of {by} in {change} for each unit of a number that runs from {} to {} {} people",
            shown(first),
            shown(last),
            if is_between { "between" } else { "within" }
        ),
        _ if is_between => format!("a change of {by} in {change} between two equal groups"),
        _ => format!("a change of {by} in {change} between two conditions within people"),
    };
    page.subtitle = format!("For {truth}");

    let plot = |title: &str, axis: Axis| Plot::new(title, Axis::whole("People"), axis).sized(WIDE, 200.0);
    let mut power =
        plot(&format!("Power for {test}"), Axis::linear("Chance of excluding 0").including([0.0, 1.0]))
            .guide_at_y(WANTED_POWER);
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
    let caption = "Moves are those of one person under one value of the predictor. The dashed line marks 80%. People who play unlike the \
                   model need a larger study.";
    let figure = Figure::new("power", vec![power.draw(), width.draw()], caption);
    page.open_with("How many people?", |page| {
        run.answer().iter().for_each(|answer| page.text(answer));
        page.figure(figure.with_legend(legend.iter().map(|(name, style)| (&**name, *style))));
    });
    page.section("Power");
    page.frame(&run.power, 0);

    let people = match settings["pilot"].as_u64() {
        Some(count @ 1..) => {
            format!("a population like the {} of a pilot study", counted(count as usize, "participant"))
        }
        None => "the population that a hierarchical fit found in a pilot study".into(),
        _ => "planfit’s built-in population".into(),
    };
    let boards =
        if settings["from_log"] == true { "given positions" } else { "positions from simulated games" };
    let method = run.method.as_ref().and_then(|own| own.first());
    let discount = match method.zip(run.calibrated()) {
        _ if settings["emulator"].is_null() => String::new(),
        Some((method, calibrated)) => format!(
            ", of which {:.0}% was counted, so that the precision equalled that of {} whole simulated studies",
            100.0 * method.information_share,
            calibrated.studies
        ),
        None => ", of which only 55% was counted".into(),
    };
    page.say(format!(
        "We simulated {} in {people}, moving in {boards}, with {truth}. The true effect on {test} was {}. Power is the \
         chance that its 95% interval excludes 0, in a hierarchical model {}. It was forecast from the Fisher information of \
         the moves{discount}.",
        methods::model(settings),
        brief(first.effect),
        method.map_or("in which all parameters may change".into(), |own| format!("with the formula “{}”", own.formula))
    ));
    if let Some(own) = &first.simulated {
        page.say(format!(
            "At each size we also simulated {}, and analysed each by one chain of the sampler.",
            counted(own.studies, "whole dataset")
        ));
    }
    Ok(())
}
