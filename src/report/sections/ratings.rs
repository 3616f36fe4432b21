//! Elo ratings.

use api::elo::{Ratings, UNFINISHED};
use draw::charts::{WIDE, ranked};
use draw::figure::Figure;
use draw::glossary;
use draw::numbers::{counted, shown};
use draw::page::Page;
use stats::Interval;

pub fn fill(page: &mut Page, run: &run::Finished<Ratings>) -> anyhow::Result<()> {
    let players = run.ranked().into_iter();
    let players: Vec<_> =
        players.map(|row| (row.unit(), Interval::new(row.elo.0, [row.elo_low.0, row.elo_high.0]))).collect();
    let unfinished = run.games.iter().filter(|game| game.key("result") == UNFINISHED).count();
    if unfinished > 0 {
        let title = format!("{} did not finish.", counted(unfinished, "game"));
        page.warn(&title, "The ratings leave such games out.", "");
    }
    let unopposed = run.games.iter().filter(|game| game.key("result") != UNFINISHED);
    let unopposed = unopposed.filter(|game| game.key("opponent").is_empty()).count();
    if unopposed > 0 {
        let title = format!("The opponent is missing in {}.", counted(unopposed, "game"));
        page.warn(&title, "The ratings leave such games out.", "");
    }
    for doubt in data::doubtful_ids(run.ratings.iter().map(data::Keyed::participant)) {
        page.warn("In the input:", &format!("{doubt}."), "");
    }
    if run.ratings.groups(|row| row.linked_group).len() > 1 {
        let advice = "Compare ratings only within one linked_group.";
        page.warn("The players fall into groups that never met.", advice, "");
    }
    let finished = counted(run.games.len() - unfinished - unopposed, "game");
    page.subtitle = format!("{} from {finished}", counted(players.len(), "rating"));
    page.section("Ratings");
    let plot = ranked("Playing strength", glossary::axis("", "elo"), &players, "player").sized(WIDE, 200.0);
    let caption = "Elo ratings with 95% intervals, relative to the mean of all players.";
    page.figure(Figure::new("ratings", vec![plot.guide_at_x(0.0).draw()], caption));
    page.frame(&run.summary, 1);
    page.say(format!(
        "We estimated {} as the posterior mode of an Elo model with a draw margin and, where sides were \
         known, a first-move advantage, under a normal prior on ratings with a standard deviation of {} \
         points. Intervals come from the posterior’s curvature.",
        page.subtitle,
        shown(&run.record.settings()["prior_sd"])
    ));
    page.folded("Each player’s rating", |page| page.frame(&run.ratings, run.ratings.key_names().len()));
    Ok(())
}
