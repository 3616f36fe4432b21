//! Agreement between runs, halves or sessions.

use analysis::trend::reliability::{Agreement, Reliability, TradeOff};
use data::{Frame, Keyed};
use draw::axis::Axis;
use draw::charts::{PERSON, WIDE, forest};
use draw::figure::Figure;
use draw::glossary::capitalised;
use draw::matrix::matrix;
use draw::numbers::counted;
use draw::page::Page;
use draw::plot::Plot;
use draw::style::Style;
use stats::{Estimate, group_by};
use std::collections::HashMap;

pub fn fill(page: &mut Page, run: &run::Finished<Reliability>) -> anyhow::Result<()> {
    let across = run.values.key_names().last().cloned().unwrap_or_default();
    let people = counted(run.values.groups(Keyed::participant).len(), "participant");
    page.subtitle = format!("Across {across}, in {people}");
    page.section("Agreement");
    show_correlations(page, run);
    page.frame(&run.summary, 1);
    show_values(page, run, &across);
    page.folded("Each pair", |page| page.frame(&run.pairs, 3));
    page.say(format!(
        "We correlated the estimates of {people} between values of “{across}”, after averaging the rows of each \
         unit, and measured their absolute agreement by the intraclass correlation ICC(2,1)."
    ));
    if run.pairs.iter().any(|row| row.robust.is_some()) {
        page.say(
            "Reliability is Pearson’s correlation, with parameters on their fitting scales. It leaves out units that lie \
             more than three robust standard deviations from the median, but at most a tenth. The Spearman-Brown value \
             is that of twice the moves.",
        );
    }
    run.individuals.iter().for_each(|table| super::individuals::from_posteriors(page, table, None));
    run.tradeoffs.iter().for_each(|table| show_tradeoffs(page, table));
    super::trend::provenance(page, &run.provenance);
    Ok(())
}

fn show_correlations(page: &mut Page, run: &Reliability) {
    let axis = Axis::linear("Correlation across people").including([0.0, 1.0]);
    let headline =
        |row: &Agreement| row.robust.as_ref().map_or(row.correlation.correlation, |own| own.reliability);
    let pairs = Vec::from_iter(run.pairs.iter().map(|row| (row.metric.clone(), headline(row))));
    let figure = if pairs.len() == run.summary.len() {
        let panel = forest("Reliability", axis, &pairs, &[], WIDE).draw();
        Figure::new("reliability", vec![panel], "Correlations, with 95% intervals.")
    } else {
        let each = group_by(&pairs, |(metric, _)| metric).into_iter();
        let each =
            Vec::from_iter(each.map(|(_, own)| Vec::from_iter(own.iter().map(|(_, pair)| pair.value))));
        let means = run.summary.iter().zip(&each);
        let means =
            means.map(|(row, own)| (row.metric.clone(), Estimate::mean(own.iter().copied()).within(1.0)));
        let panel = forest("Reliability", axis, &Vec::from_iter(means), &each, WIDE).draw();
        let caption = "Correlations, with one standard error over the pairs. The pairs share their people, \
                       so this error is too small.";
        Figure::new("reliability", vec![panel], caption)
            .with_legend([("Mean", Style::ESTIMATE), ("Pair", PERSON)])
    };
    page.figure(figure);
}

/// Of each metric's first pair.
fn show_values(page: &mut Page, run: &Reliability, across: &str) {
    let panels = run.pairs.groups(|row| &row.metric).into_iter().map(|(metric, pairs)| {
        let names = [&pairs[0].first, &pairs[0].second];
        let [first, second] = names.map(|name| {
            let own = run.values.iter().filter(|row| row.metric == *metric && row.key(across) == name);
            Vec::from_iter(own.map(|row| (&row.keys()[..row.keys().len().saturating_sub(1)], row.value.0)))
        });
        let second = HashMap::<_, _>::from_iter(second);
        let points = first.iter().filter_map(|(unit, x)| Some([*x, *second.get(unit)?]));
        let [x, y] = names.map(|name| Axis::linear(&format!("{} {name}", capitalised(across))));
        Plot::new(metric, x, y).diagonal().series(points, Style::ESTIMATE).draw()
    });
    let caption = "The first pair. A dot is one unit, and the dashed line is equality.";
    page.figure(Figure::new("agreement", panels.collect(), caption));
}

fn show_tradeoffs(page: &mut Page, table: &Frame<TradeOff>) {
    let lesions = table.groups(|row| format!("{}: {}", row.lesion, row.removed));
    let names = Vec::from_iter(lesions.iter().map(|(name, _)| name.as_str()));
    let metrics = Vec::from_iter(table.groups(|row| row.metric.as_str()).into_iter().map(|(name, _)| name));
    let panel = |label: &str, pick: fn(&TradeOff) -> f64| {
        let cell = |lesion: usize, at: usize| lesions[lesion].1.iter().find(|row| row.metric == metrics[at]);
        matrix(("Removed", &names), (label, &metrics), |lesion, at| {
            cell(lesion, at).map_or(f64::NAN, |row| pick(row))
        })
    };
    let panels = vec![
        panel("Kolmogorov-Smirnov statistic", |row| row.ks),
        panel("Size of the correlation", |row| row.correlation.abs()),
    ];
    let caption = "In hundredths. First, how far a lesion moves the distribution of each other estimate. Then, how \
                   that estimate’s change goes with the removed one in the full model.";
    page.section("Trade-offs");
    page.figure(Figure::new("tradeoffs", panels, caption));
    page.folded("The tests", |page| page.frame(table, 3));
    page.say(
        "Following van Opheusden et al. (2021), we tested for trade-offs by comparing each lesioned model with \
         the full one, and controlled the false discovery rate.",
    );
}
