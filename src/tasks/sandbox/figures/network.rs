//! How the network learnt, and how it plays.

use super::PAPER;
use crate::sandbox::api::contest::Matches;
use crate::sandbox::api::train::{Progress, Training};
use draw::charts::{WIDE, forest, training_curves};
use draw::{axis::Axis, figure::Figure, numbers::shown, page::Page};

pub fn of_training(page: &mut Page, run: &run::Finished<Training>) -> anyhow::Result<()> {
    let panel = |title, label, of: fn(&Progress) -> f64| {
        let line = run.training.iter().map(|round| ([round.games.into(), of(round)], false));
        training_curves(title, "Games", label, &[line.collect()])
    };
    if !run.training.is_empty() {
        let panels = vec![
            panel("Loss", "Policy and value loss", |round| round.loss),
            panel("Length of a game", "Moves", |round| round.mean_moves),
            panel("First player’s wins", "Share of games", |round| round.x_win_rate),
        ];
        page.figure(Figure::new("training", panels, "Each round of self-play."));
    }
    page.section("Against the network that it started from");
    page.frame(&run.summary, 0);
    let [games, simulations] = ["games", "simulations"].map(|name| shown(&run.record.settings()[name]));
    page.say(format!(
        "Following {PAPER}, we trained a policy-value network by {games} games of self-play, with \
         {simulations} simulations a move."
    ));
    Ok(())
}

pub fn of_matches(page: &mut Page, run: &run::Finished<Matches>) -> anyhow::Result<()> {
    let panels = run.summary.groups(|row| &row.start).into_iter().map(|(start, rows)| {
        let lines = rows.iter().map(|row| (format!("{} simulations", row.simulations), row.effect));
        let axis = Axis::linear("Win rate with the shutter, less without").including([0.0]);
        forest(&format!("Start: {start}"), axis, &Vec::from_iter(lines), &[], WIDE).guide_at_x(0.0).draw()
    });
    let caption = "The shutter’s effect, with 95% intervals for these boards and weights.";
    page.figure(Figure::new("shutter", panels.collect(), caption));
    page.frame(&run.summary, 2);
    page.folded("Each board", |page| page.frame(&run.games, 3));
    let [games, opponent, size] =
        ["games", "opponent_simulations", "shutter_size"].map(|name| shown(&run.record.settings()[name]));
    page.say(format!(
        "Following {PAPER}, a policy-value network played X against Monte Carlo tree search with \
         {opponent} simulations, {games} times from each board with a shutter of size {size} and as often \
         without. Intervals (95%) are Wilson’s, and Newcombe’s for differences."
    ));
    Ok(())
}
