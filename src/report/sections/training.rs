//! How `convnet` learnt.

use data::{Frame, Keyed};
use draw::charts::training_curves;
use draw::figure::Figure;
use draw::glossary::NLL;
use draw::page::Page;
use infer::table::Epoch;

pub fn show(page: &mut Page, epochs: &Frame<Epoch>) {
    let folds = epochs.groups(|row| row.fold);
    let panel = |title, nll: fn(&Epoch) -> f64| {
        let point = |row: &&Keyed<Epoch>| ([row.epoch as f64, nll(row)], row.kept);
        let lines: Vec<_> = folds.iter().map(|(_, rows)| rows.iter().map(point).collect()).collect();
        training_curves(title, "Epoch", NLL, &lines)
    };
    let panels = vec![
        panel("Training moves, under dropout", |row| row.training_nll),
        panel("Validation moves", |row| row.validation_nll),
    ];
    let caption = "The training of convnet, with a line for each network. A ring marks the epoch whose weights \
                   were kept.";
    page.section("The network");
    page.figure(Figure::new("training", panels, caption));
    page.say(
        "The model “convnet” was one network for all participants, trained on their moves and the mirror images \
         by gradient descent with Nesterov momentum and dropout. Further moves, never those that were held out, \
         decided when to stop. Its likelihood is exact.",
    );
}
