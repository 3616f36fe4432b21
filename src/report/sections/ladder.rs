//! The opponents of `ladder`.

use api::ladder::{FINAL_FACTOR, Ladder};
use draw::axis::Axis;
use draw::charts::WIDE;
use draw::figure::Figure;
use draw::glossary;
use draw::numbers::{counted, shown};
use draw::page::Page;
use draw::plot::Plot;
use draw::style::Style;
use stats::Z_95;

pub fn fill(page: &mut Page, run: &run::Finished<Ladder>) -> anyhow::Result<()> {
    let levels = run.ratings.groups(|row| row.level);
    page.subtitle =
        format!("{} in {}", counted(run.ratings.len(), "opponent"), counted(levels.len(), "level"));
    let mut plot =
        Plot::new("The ladder", Axis::whole("Level"), glossary::axis("", "elo")).sized(WIDE, 200.0);
    for (level, rows) in &levels {
        let beside = |at: usize| *level as f64 + 0.6 * ((at as f64 + 0.5) / rows.len() as f64 - 0.5);
        let ratings = rows.iter().enumerate().map(|(at, row)| (beside(at), row.candidate.elo.within(Z_95)));
        plot = plot.curve(&Vec::from_iter(ratings), Style::ESTIMATE);
    }
    let caption = "Each opponent’s Elo rating with its 95% interval, relative to the mean of the opponents.";
    page.section("Opponents");
    page.figure(Figure::new("ladder", vec![plot.draw()], caption));
    page.frame(&run.ratings, 3);
    let changes = match run.record.settings()["model"].as_str() {
        Some("horizon") => {
            "doubling the odds of noticing a line, doubling those of going on, and doubling the weights"
        }
        _ => "halving the drop rate, doubling the mean tree size and halving the noise",
    };
    page.say(format!(
        "Following van Opheusden et al. (2021), we made {} from a set of players by {changes}, in every combination. Each played {} games against \
         others drawn at random. We chose opponents whose Elo ratings covered those players’ range evenly, \
         and rated them again in {FINAL_FACTOR} times as many games among themselves. This gave {}.",
        counted(run.candidates.len(), "candidate"),
        shown(&run.record.settings()["games"]),
        page.subtitle
    ));
    Ok(())
}
