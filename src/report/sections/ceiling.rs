//! Models against a network that has learnt from the moves.

use crate::methods;
use anyhow::{Context, Result};
use api::ceiling::{Ceiling, Disagreement, NETWORK};
use data::Keyed;
use data::frame::REWRITE;
use draw::charts::{MARKED, board, side};
use draw::figure::Figure;
use draw::numbers::fixed;
use draw::page::Page;
use draw::svg::Svg;
use game::{Player, Position};
use run::Finished;

const BOARDS_A_ROW: usize = 3;

/// A board under the model, and under the network.
fn panels(rows: &[&Keyed<Disagreement>]) -> Option<[Svg; 2]> {
    let first = rows[0];
    let position = Position::parse(&first.board, first.k, Player::named(&first.to_move)).ok()?;
    let square = |name: &str| position.rules().parse_square(name).ok();
    let after =
        if first.last_move.is_empty() { String::new() } else { format!(", after {}", first.last_move) };
    let note = format!("Row {}: {} to move{after}", first.key("row"), side(position.mover()));
    let panel = |title, probability: fn(&Disagreement) -> f64| {
        let heat = rows
            .iter()
            .map(|row| Some((square(&row.square)?, probability(row))))
            .collect::<Option<Vec<_>>>()?;
        Some(board(title, &note, position, &heat, &[square(&first.played)?]))
    };
    Some([panel("Model", |row| row.model_probability)?, panel("Network", |row| row.network_probability)?])
}

pub fn fill(page: &mut Page, run: &Finished<Ceiling>) -> Result<()> {
    let model = methods::model(run.record.settings());
    page.subtitle = format!("A network that starts from {model}");
    page.say(format!(
        "As a ceiling, we took the neural emulator of {model} and trained it further on the participants’ moves, \
         separately for each fold of the cross-validation. It was scored on the held-out moves."
    ));
    if run.trials.iter().any(|row| row.network_nll_with_habits.is_some()) {
        page.say("As for the models, its predictions were mixed with each person’s earlier moves on the same board.");
    }
    page.section("Share of the way from chance to the network");
    let line = |row: &Keyed<api::ceiling::Share>| {
        let numbers = [row.nll, row.above_ceiling, row.above_ceiling_sem].map(|value| fixed(value, 3));
        [std::slice::from_ref(&row.model), &numbers[..], &[format!("{}%", fixed(100.0 * row.share, 1))]]
            .concat()
    };
    page.table(
        &["Model", "NLL", "Above the network", "SEM", "Share"],
        1,
        &Vec::from_iter(run.summary.iter().map(line)),
    );
    page.note(
        "The true ceiling is at least as good as this network. A small log leaves it little to learn from.",
    );
    if run.summary.iter().any(|row| row.model != NETWORK && row.above_ceiling < 0.0) {
        let text = "It is no ceiling for this log. Start it from the best model that searches, or give it more moves or fewer --epochs.";
        page.warn_first("A model predicts better than the network.", text);
    }
    page.section("Where model and network disagree most");
    let boards = run.disagreements.groups(|row| row.key("row").to_owned());
    let pairs = boards.iter().map(|(_, rows)| panels(rows)).collect::<Option<Vec<_>>>();
    let pairs = pairs
        .with_context(|| format!("disagreements.csv has a board or square that is not valid; {REWRITE}"))?;
    let rows = pairs
        .chunks(BOARDS_A_ROW)
        .flat_map(|row| (0..2).flat_map(|side| row.iter().map(move |pair| pair[side].clone())));
    let panels = rows.collect();
    let caption = "Each board stands twice, for the model’s emulator and for the network, without habits. Shades and numbers give the probabilities of held-out moves in percent.";
    let figure = Figure::new("disagreements", panels, caption);
    page.figure(figure.with_legend([("The move played", MARKED)]));
    Ok(())
}
