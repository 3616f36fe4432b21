//! Whether squares are played as often as the model says.

use super::predicted_trials::Trial;
use draw::axis::Axis;
use draw::figure::Figure;
use draw::numbers::brief;
use draw::page::Page;
use draw::plot::Plot;
use draw::style::Style;
use stats::Interval;

/// Most squares are improbable, so the low bins are narrow.
const EDGES: [f64; 14] = [0.003, 0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9];

#[derive(Clone, Copy, Default)]
struct Bin {
    squares: f64,
    predicted: f64,
    played: f64,
}

pub fn show(page: &mut Page, trials: &[Trial]) {
    let mut bins = vec![Bin::default(); EDGES.len() + 1];
    for trial in trials.iter().filter(|trial| trial.played.is_some()) {
        for (square, probability) in trial.heat() {
            let is_played = trial.played == Some(square);
            if probability > 0.0 || is_played || !trial.is_choice {
                let bin = &mut bins[EDGES.partition_point(|&edge| edge <= probability)];
                bin.squares += 1.0;
                bin.predicted += probability;
                bin.played += f64::from(is_played);
            }
        }
    }
    bins.retain(|bin| bin.squares > 0.0);
    if bins.is_empty() {
        return;
    }
    let point = |bin: &Bin| (bin.predicted / bin.squares, Interval::of_share(bin.played, bin.squares));
    let curve: Vec<_> = bins.iter().map(point).collect();
    let rare: Vec<_> =
        curve.iter().copied().filter(|&(x, share)| x > 0.0 && x < 0.2 && share.value > 0.0).collect();
    let panel = |title, axis: fn(&str) -> Axis, curve| {
        let plot = Plot::new(title, axis("Predicted probability"), axis("Share played"));
        plot.diagonal().curve(curve, Style::ESTIMATE).draw()
    };
    let mut panels = vec![panel("All squares", Axis::linear, &curve)];
    panels.extend((rare.len() > 2).then(|| panel("Improbable squares", Axis::log, &rare)));
    let caption = "Squares in bins of their predicted probability, and how often they were played. A \
                   calibrated model lies on the dashed line. Bars are 95% Wilson intervals, which take the \
                   squares as independent. Few simulations make the model look overconfident.";
    page.section("Calibration");
    page.figure(Figure::new("calibration", panels, caption));
    let mean = |sum: f64, bin: &Bin| brief(sum / bin.squares);
    let line = |bin: &Bin| vec![mean(bin.predicted, bin), mean(bin.played, bin), bin.squares.to_string()];
    let lines: Vec<_> = bins.iter().map(line).collect();
    page.folded("The bins", |page| page.table(&["Predicted", "Played", "Squares"], 0, &lines));
}
