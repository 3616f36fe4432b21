//! New puzzles, each with its truncated version.

use super::{Ended, all_of, open};
use crate::sandbox::{generate::Wanted, puzzle::Boards};
use anyhow::ensure;
use run::{Fingerprint, Job, Session};

data::tables! { pub struct Generated { boards: Boards } }

/// Looks through at most so many `games` for each of `count` puzzles.
pub fn generate(wanted: Wanted, count: u32, games: u32, session: &Session) -> Ended<Generated> {
    let Wanted { rules, moves, min_marks, .. } = wanted;
    ensure!(
        min_marks + 2 * moves <= rules.square_count() + 1,
        "the board has no room for {min_marks} marks and a win in {moves} moves; lower --min-marks or --moves"
    );
    let board = [rules.rows(), rules.cols()];
    let settings = serde_json::json!({ "board": board, "k": rules.k(), "wanted": wanted, "games": games });
    let run = open(session, "generate", settings)?;
    let job = |task| Job { name: format!("puzzle {task}"), inputs: Fingerprint::of(&task), cost: 1, task };
    let jobs: Vec<Job<u32>> = (1..=count).map(job).collect();
    let results = all_of!(run.stage("generate", &jobs, |&number, _| {
        let seed = session.seed().nth(number.into());
        Ok((0..games).find_map(|game| wanted.in_game(seed.nth(game.into()))))
    }));

    let (mut puzzles, mut seen) = (Vec::new(), std::collections::HashSet::new());
    for found in results.iter().flatten() {
        let pair = wanted.puzzles(&format!("P{}", puzzles.len() / 2 + 1), found);
        let images = pair.each_ref().map(|puzzle| game::Canonical::of(&puzzle.start).image);
        if images.iter().all(|image| !seen.contains(image)) {
            seen.extend(images);
            puzzles.extend(pair);
        }
    }
    let advice =
        "with another --out, raise --games or --max-solutions, or change --moves, --min-marks or --board";
    let made = puzzles.len() / 2;
    ensure!(made > 0, "found no such puzzle in {} games; {advice}", u64::from(games) * u64::from(count));
    if made < jobs.len() {
        session.warn(format_args!("found only {made} of {count} distinct puzzles; {advice}"));
    }
    run.finish(Generated { boards: Boards(puzzles) })
}
