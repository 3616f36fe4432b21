//! The figures of a hierarchical fit.

use analysis::lookahead::HORIZON;
use api::effects::{Check, Effect, Effects, Level, Mean};
use data::Keyed;
use draw::axis::Axis;
use draw::charts::{PERSON, WIDE, forest};
use draw::figure::Figure;
use draw::glossary::{self, capitalised};
use draw::page::Page;
use draw::palette::SKY;
use draw::plot::{PANEL_WIDTH, Plot};
use draw::style::{Shape, Style};
use draw::svg::{Paint, Svg};
use stats::{Interval, group_by};

/// They come first, in this order.
const HEADLINE: [&str; 7] = [
    HORIZON,
    "planning_depth",
    "drop_rate",
    "heuristic_quality",
    "horizon_noticing",
    "horizon_going_on",
    "horizon_attack_lead",
];
const PERSONS_LINE: Style = Style(SKY, Shape::Line);
const UNCONVERGED: &str = " (not converged)";

pub fn rank(parameter: &str) -> usize {
    HEADLINE.iter().position(|own| *own == parameter).unwrap_or(HEADLINE.len())
}

/// One quantity along one predictor. `lines` are those of single people.
fn panel(
    title: &str,
    name: &str,
    means: &[(&Level, Interval)],
    lines: &[Vec<(&Level, f64)>],
    of_singles: Style,
) -> Svg {
    let (first, unit) = (means[0].0, Axis::linear(glossary::unit(name)));
    let is_category = first.value.is_nan();
    let place = |level: &Level| match is_category {
        true => means.iter().position(|(own, _)| own.level == level.level).map_or(f64::NAN, |at| at as f64),
        false => level.value,
    };
    let point = |&(level, value): &(&Level, f64)| {
        if is_category { [value, place(level)] } else { [place(level), value] }
    };
    let plot = if is_category {
        let rows = Vec::from_iter(means.iter().map(|(own, interval)| (own.level.clone(), *interval)));
        forest(title, unit, &rows, &[], PANEL_WIDTH).sized(PANEL_WIDTH, 30.0 * rows.len() as f64 + 14.0)
    } else {
        let axis =
            if means.iter().all(|(own, _)| own.value.fract() == 0.0) { Axis::whole } else { Axis::linear };
        Plot::new(title, axis(&capitalised(&first.predictor)), unit)
    };
    let (singles, lines): (Vec<_>, Vec<_>) =
        lines.iter().partition(|own| own.len() == 1 || !of_singles.is_line());
    let paint = Paint::stroke(SKY, (30.0 / lines.len() as f64).clamp(0.2, 0.7)).faded(0.6);
    let plot = plot.lines(lines.iter().map(|own| own.iter().map(point)), paint);
    let singles = singles.into_iter().flatten().map(point);
    let (plot, style) = match of_singles.is_line() {
        true => (plot.cloud(singles, PERSON), Style::MODEL),
        false => (plot.series(singles, of_singles), Style::ESTIMATE),
    };
    let curve = Vec::from_iter(means.iter().map(|(own, interval)| (own.value, *interval)));
    if is_category { plot } else { plot.curve(&curve, style) }.draw()
}

/// A panel for each quantity and model whose name is wanted.
pub fn along(run: &Effects, predictor: &str, file: &str, is_wanted: impl Fn(&str) -> bool) -> Figure {
    let rows =
        run.population.iter().filter(|row| row.level.predictor == predictor && is_wanted(&row.parameter));
    let mut quantities = group_by(rows, |row| (&*row.parameter, &row.model));
    quantities.sort_by_key(|((name, _), _)| rank(name));
    let of_quantity = |((name, model), rows): &((&str, &Option<String>), Vec<&Keyed<Mean>>)| {
        let own = run
            .people
            .iter()
            .filter(|row| (&*row.parameter, &row.model) == (name, model) && row.level.predictor == predictor);
        let people = group_by(own, |row| row.participant()).into_iter();
        let lines = Vec::from_iter(
            people.map(|(_, own)| own.iter().map(|row| (&row.level, row.range.estimate)).collect()),
        );
        let is_shared = quantities.iter().filter(|((other, _), _)| other == name).count() > 1;
        let whose = model.iter().filter(|_| is_shared).map(|model| format!(", {model}"));
        let is_open = run
            .effects
            .iter()
            .any(|row| row.parameter == *name && row.model == **model && !row.has_converged());
        let title =
            glossary::title(name) + &String::from_iter(whose) + if is_open { UNCONVERGED } else { "" };
        let means = Vec::from_iter(rows.iter().map(|row| (&row.level, row.range.interval())));
        panel(&title, name, &means, &lines, PERSONS_LINE)
    };
    let caption = "The population’s mean with its 95% interval, and each participant’s own posterior mean. An effect \
                   within people is more certain than these intervals suggest. Participants’ lines follow the \
                   formula: without a random slope, they differ only by their intercepts.";
    let is_number = quantities.iter().any(|(_, rows)| !rows[0].level.value.is_nan());
    let has_lines =
        run.people.groups(|row| (row.participant(), &row.parameter, &row.model, &row.level.predictor));
    let has_lines = has_lines.iter().any(|((.., own), rows)| *own == predictor && rows.len() > 1);
    Figure::new(file, quantities.iter().map(of_quantity).collect(), caption).with_legend([
        ("Population", if is_number { Style::MODEL } else { Style::ESTIMATE }),
        ("Participant", if has_lines { PERSONS_LINE } else { PERSON }),
    ])
}

/// The effects of each term on the horizon and on depth, by model.
pub fn under_each_model(headlines: &[(&str, Vec<&Effect>)]) -> Figure {
    let all = headlines.iter().flat_map(|(term, rows)| rows.iter().map(move |row| (*term, *row)));
    let panel = |((term, name), rows): ((&str, &str), Vec<(_, &Effect)>)| {
        let label = |row: &Effect| {
            row.model.clone().unwrap_or_default() + if row.has_converged() { "" } else { UNCONVERGED }
        };
        let rows = Vec::from_iter(rows.iter().map(|(_, row)| (label(row), row.interval())));
        let axis = Axis::linear(&format!("Effect of {term} (moves)")).including([0.0]);
        forest(&glossary::title(name), axis, &rows, &[], WIDE).sized(WIDE, 60.0).guide_at_x(0.0).draw()
    };
    let panels = group_by(all, |(term, row)| (*term, &*row.parameter)).into_iter().map(panel).collect();
    let caption = "The effect under each model, with its 95% interval. The two measures count differently, so do not compare their sizes.";
    Figure { in_pairs: true, ..Figure::new("models", panels, caption) }
}

pub fn predictive(page: &mut Page, run: &Effects) {
    let groups = run.checks.groups(|row| (&row.model, &row.level.predictor));
    for (at, ((model, _), rows)) in groups.into_iter().enumerate() {
        let of_statistic = |(name, rows): (&str, Vec<&Keyed<Check>>)| {
            let (predicted, observed): (Vec<_>, Vec<_>) =
                rows.iter().map(|row| ((&row.level, row.predicted), (&row.level, row.observed))).unzip();
            panel(&glossary::title(name), name, &predicted, &[observed], Style::HUMAN)
        };
        let panels = group_by(rows, |row| &*row.statistic).into_iter().map(of_statistic).collect();
        let caption = format!(
            "Mean statistics of the squares played, and the range of 95% of the studies that the fitted model{} would \
             play in the same positions. A constant gap is a habit that the model lacks. A gap that changes \
             with the predictor is a change that it cannot express, and may distort the effects.",
            model.as_ref().map(|name| format!(" {name}")).unwrap_or_default()
        );
        let figure = Figure::new(&format!("checks-{}", at + 1), panels, &caption);
        page.figure(figure.with_legend([("Human", Style::HUMAN), ("Model", Style::ESTIMATE)]));
    }
}
