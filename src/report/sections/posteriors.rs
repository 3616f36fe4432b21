//! Each unit's posterior, in the colour of its condition.

use api::metrics::MetricsRow;
use data::units::PARTICIPANT;
use data::{Frame, Keyed};
use draw::axis::Axis;
use draw::charts::WIDE;
use draw::figure::Figure;
use draw::glossary;
use draw::numbers::{brief, counted};
use draw::page::Page;
use draw::plot::Plot;
use draw::style::Style;
use draw::svg::Paint;
use infer::draws::Draw;
use infer::table::FitRow;
use stats::{group_by, median, quantiles};

/// More lines would hide each other, and more conditions run out of colours.
const MOST_UNITS: usize = 60;
const MOST_CONDITIONS: usize = 7;
const STEPS: usize = 36;

/// Such as "session 2": the row's keys other than the participant.
fn condition<R>(names: &[String], row: &Keyed<R>) -> String {
    let keys = names.iter().zip(row.keys()).filter(|(name, _)| !name.eq_ignore_ascii_case(PARTICIPANT));
    keys.map(|(name, key)| format!("{name} {key}")).collect::<Vec<_>>().join(", ")
}

/// In order; none if there are too few or too many to mark.
struct Conditions(Vec<String>);

impl Conditions {
    fn of<R>(names: &[String], rows: &[Keyed<R>]) -> Self {
        let mut all: Vec<String> =
            group_by(rows, |row| condition(names, row)).into_iter().map(|(name, _)| name).collect();
        all.sort_by_key(|name| (name.len(), name.clone()));
        Self(if (2..=MOST_CONDITIONS).contains(&all.len()) { all } else { Vec::new() })
    }

    fn place(&self, condition: &str) -> usize {
        self.0.iter().position(|known| known == condition).unwrap_or(0)
    }

    fn mark(&self, figure: Figure) -> Figure {
        figure.with_legend(self.0.iter().enumerate().map(|(at, name)| (name.as_str(), Style::nth(at))))
    }
}

/// A smoothed histogram whose peak is 1. Draws are mirrored at their extremes, so that a bound stays steep.
fn density(draws: &[f64]) -> Vec<[f64; 2]> {
    let [low, lower, upper, high] = quantiles(draws.iter().copied(), [0.002, 0.25, 0.75, 0.998]);
    let (step, mut counts) = ((high - low) / STEPS as f64, [0.0; STEPS]);
    draws
        .iter()
        .filter(|draw| (low..=high).contains(draw))
        .for_each(|draw| counts[(((draw - low) / step) as usize).min(STEPS - 1)] += 1.0);
    let reach = (0.25 * (upper - lower) / step).clamp(0.7, 2.0);
    let near = |gap: f64| (-(gap / reach).powi(2) / 2.0).exp();
    let height = |at: f64| {
        (0..)
            .zip(counts)
            .map(|(bin, count)| {
                let middle = f64::from(bin) + 0.5;
                count * (near(at - middle) + near(at + middle) + near(2.0 * STEPS as f64 - at - middle))
            })
            .sum::<f64>()
    };
    let heights: Vec<f64> = (0..=STEPS).map(|at| height(at as f64)).collect();
    let peak = heights.iter().copied().fold(0.0, f64::max);
    (0..).zip(heights).map(|(at, height)| [low + f64::from(at) * step, height / peak]).collect()
}

pub fn of_parameters(page: &mut Page, params: &Frame<FitRow>, draws: &Frame<Draw>) {
    let (names, units) = (draws.key_names(), draws.groups(Keyed::keys));
    let (conditions, shown) = (Conditions::of(names, params), &units[..units.len().min(MOST_UNITS)]);
    let (mut panels, mut lines) = (Vec::new(), Vec::new());
    for (at, (name, _)) in
        params[0].parameters.iter().enumerate().filter(|(_, (_, estimate))| !estimate.low.is_nan())
    {
        let mut plot = Plot::new(
            &glossary::title(name),
            glossary::axis("", name),
            Axis::linear("Density (peak = 1)").including([0.0]),
        );
        for (_, own) in shown {
            let is_log = glossary::is_logarithmic(name);
            let values = own
                .iter()
                .filter_map(|draw| draw.value(name))
                .map(|value| if is_log { value.ln() } else { value });
            let curve = density(&Vec::from_iter(values))
                .into_iter()
                .map(|[x, y]| [if is_log { x.exp() } else { x }, y]);
            let colour = Style::nth(conditions.place(&condition(names, own[0]))).0;
            plot = plot.lines(
                [curve],
                Paint::stroke(colour, (12.0 / shown.len() as f64).clamp(0.5, 1.3)).faded(0.75),
            );
        }
        panels.push(plot.draw());
        lines.push(vec![name.clone(), brief(median(params.iter().filter_map(|row| row.shrinkage[at])))]);
    }
    let first = if shown.len() < units.len() { "the first " } else { "" };
    let caption = format!(
        "The posteriors of {first}{}, with a line for each.",
        counted(shown.len(), glossary::noun(names))
    );
    page.figure(conditions.mark(Figure::new("posteriors", panels, &caption)));
    page.folded("How much the moves tell of each parameter", |page| {
        page.note("Shrinkage is the share of the weak prior’s variance that is gone. Near 0, the value comes from the prior.");
        page.table(&["", "Median shrinkage"], 1, &lines);
    });
}

/// Each person's depth in each condition. Without conditions, the figure of all metrics says as much.
pub fn of_depth(page: &mut Page, metrics: &Frame<MetricsRow>) {
    let (names, people) = (metrics.key_names(), metrics.groups(Keyed::participant));
    let (conditions, shown) = (Conditions::of(names, metrics), &people[..people.len().min(MOST_UNITS)]);
    if conditions.0.is_empty() {
        return;
    }
    let ids = Axis::named("Participant", shown.iter().map(|(id, _)| id.to_string()).collect());
    let height = (shown.len() * (6 * conditions.0.len() + 6)) as f64 + 20.0;
    let mut plot = Plot::new("Planning depth by condition", Axis::linear("Planning depth (moves)"), ids)
        .sized(WIDE, height);
    for (line, row) in (0..).zip(shown).flat_map(|(line, (_, own))| own.iter().map(move |row| (line, row))) {
        let place = conditions.place(&condition(names, row));
        let (y, style) = (
            f64::from(line) + 0.7 * ((place as f64 + 0.5) / conditions.0.len() as f64 - 0.5),
            Style::nth(place),
        );
        plot = plot
            .lines([[[row.planning_depth_lo, y], [row.planning_depth_hi, y]]], Paint::stroke(style.0, 1.0));
        plot = plot.series([[row.planning_depth, y]], style);
    }
    let caption =
        format!("The planning depth of {}, with 90% intervals.", counted(shown.len(), "participant"));
    page.figure(conditions.mark(Figure::new("depth-by-condition", vec![plot.draw()], &caption)));
}
