//! Elo ratings.

use super::copy_table;
use crate::methods::{self, say};
use crate::source::{Record, Run};
use anyhow::Result;
use draw::charts::{WIDE, ranked};
use draw::figure::Figure;
use draw::glossary;
use draw::numbers::counted;
use draw::page::Page;

pub fn fill(page: &mut Page, run: &Run) -> Result<()> {
    let ratings = run.table("ratings.csv")?;
    let keys = ratings.keys_before("elo")?;
    let rating = |row: &Record| Ok((row.unit(keys), row.estimate("elo", "elo_low", "elo_high")?));
    let mut players: Vec<_> = ratings.rows().iter().map(rating).collect::<Result<_>>()?;
    players.sort_by(|a, b| b.1.value.total_cmp(&a.1.value));
    let (mut finished, mut unfinished) = (0, 0);
    run.scan("games.csv", ["result"], |[result]| {
        *(if result == "unfinished" { &mut unfinished } else { &mut finished }) += 1;
        Ok(())
    })?;
    if unfinished > 0 {
        page.warn(
            &format!("{} did not finish.", counted(unfinished, "game")),
            "The ratings leave such games out.",
            "",
        );
    }
    if ratings.groups("linked_group")?.len() > 1 {
        page.warn(
            "The players fall into groups that never met.",
            "Compare ratings only within one linked_group.",
            "",
        );
    }
    page.subtitle = format!("{} from {}", counted(players.len(), "rating"), counted(finished, "game"));
    page.section("Ratings");
    let plot = ranked("Playing strength", glossary::axis("", "elo"), &players, "player").sized(WIDE, 200.0);
    let caption = "Elo ratings with 95% intervals, relative to the mean of all players.";
    page.figure(Figure::new("ratings", vec![plot.guide_at_x(0.0).draw()], caption));
    copy_table(page, &run.table("summary.csv")?, 1)?;
    say(
        page,
        format!(
            "We estimated {} as the posterior mode of an Elo model with a draw margin and, where sides were \
             known, a first-move advantage, under a normal prior on ratings with a standard deviation of {} \
             points. Intervals come from the posterior’s curvature.",
            page.subtitle,
            methods::shown(&run.settings()["prior_sd"])
        ),
    );
    page.folded("Each player’s rating", |page| copy_table(page, &ratings, keys.len()))
}
