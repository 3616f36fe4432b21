//! Where in a game the models fit.

use anyhow::{Context, Result};
use api::scores::TrialScore;
use data::Frame;
use draw::axis::Axis;
use draw::charts::WIDE;
use draw::figure::Figure;
use draw::glossary::NLL;
use draw::numbers::mean_curve;
use draw::page::Page;
use draw::plot::Plot;
use draw::style::Style;
use stats::{Interval, mean};
use std::collections::{BTreeMap, HashMap};

const MOVE_NUMBER: &str = "Move number (pieces + 1)";

/// By move number and participant.
type Cells = BTreeMap<(usize, usize), Vec<f64>>;

/// The cells' means across participants, less the `baseline` of the same cell.
fn curve(cells: &Cells, baseline: Option<&Cells>) -> Vec<(f64, Interval)> {
    let level = |cell| baseline.map_or(0.0, |baseline| baseline.get(cell).map_or(f64::NAN, |own| mean(own)));
    mean_curve(cells.iter().map(|(cell, values)| (cell.0, mean(values) - level(cell))))
}

pub fn show(page: &mut Page, trials: &Frame<TrialScore>, reference: &str, models: &[&str]) -> Result<()> {
    let mut scores: HashMap<&str, Cells> = models.iter().map(|&model| (model, Cells::default())).collect();
    let (mut chance, mut people) = (Cells::default(), HashMap::new());
    for row in trials.iter() {
        let cells =
            scores.get_mut(&*row.model).with_context(|| format!("units.csv has no model {:?}", row.model))?;
        let newcomer = people.len();
        let cell = (row.n_pieces + 1, *people.entry(row.participant()).or_insert(newcomer));
        cells.entry(cell).or_default().push(row.nll.value);
        if row.model == reference {
            chance.entry(cell).or_default().push(row.chance_nll);
        }
    }
    page.section("Fit by move number");
    let bands = " Bands are one standard error across participants, where several made that move.";
    let bands = if people.len() > 1 { bands } else { "" };
    let baseline = &scores[reference];
    let plot = Plot::new(reference, Axis::whole(MOVE_NUMBER), Axis::linear(NLL).including([0.0]))
        .sized(WIDE, 160.0)
        .curve(&curve(&chance, None), Style::RANDOM)
        .curve(&curve(baseline, None), Style::MODEL);
    let caption = format!("Negative log-likelihood through the game.{bands}");
    let legend = [(reference, Style::MODEL), ("Random", Style::RANDOM)];
    page.figure(Figure::new("move-number", vec![plot.draw()], &caption).with_legend(legend));

    let rivals = models.iter().filter(|&&model| model != reference);
    let panel = |model: &&str| {
        let plot =
            Plot::new(model, Axis::whole(MOVE_NUMBER), Axis::linear("Difference in NLL (nats a move)"));
        plot.guide_at_y(0.0).curve(&curve(&scores[model], Some(baseline)), Style::MODEL).draw()
    };
    let scale = "Each panel has its own scale.";
    let caption = format!("Each model less {reference}, on the same moves; above 0 is worse. {scale}{bands}");
    page.figure(Figure::new("move-number-differences", rivals.map(panel).collect(), &caption));
    Ok(())
}
