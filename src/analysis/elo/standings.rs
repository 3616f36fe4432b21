//! Decides who counts as one player, and rates them.

use super::rating::{Pairing, linked_groups, rate};
use super::record::{Game, Seat};
use anyhow::{Result, ensure};
use data::Frame;
use data::frame::Exact;
use stats::{Estimate, Z_95};
use std::collections::{HashMap, HashSet};

data::columns! {
    /// The further keys are blank for a steady player.
    pub struct Rating {
        elo: Exact, elo_se: Exact, elo_low: Exact, elo_high: Exact,
        /// Against others.
        n_games: usize, wins: usize, draws: usize, losses: usize,
        /// Ratings are comparable only within a group.
        linked_group: usize,
    }
    pub struct SharedTerm { term: String, estimate: Exact, se: Exact, low: Exact, high: Exact }
}

/// The players, in the order of their first finished games, and what holds for all of them. `steady`
/// players keep one rating whatever the further keys say.
pub fn standings(
    games: &[Game],
    key_names: &[String],
    steady: &[String],
    prior_sd: f64,
) -> Result<(Frame<Rating>, Frame<SharedTerm>)> {
    let seats = || games.iter().flat_map(Game::seats);
    for entry in steady {
        ensure!(seats().any(|seat| names(entry, &seat.id)), "--steady: {entry:?} matches no player");
    }
    let is_steady = |seat: &Seat| steady.iter().any(|entry| names(entry, &seat.id));
    let changing = seats().filter(|seat| seat.keys.is_some() && !is_steady(seat));
    let changing: HashSet<&String> = changing.map(|seat| &seat.id).collect();

    let mut identities: Vec<Vec<String>> = Vec::new();
    let mut numbers: HashMap<Vec<String>, usize> = HashMap::new();
    let mut pairings = Vec::new();
    for game in games {
        let (Some(opponent), Some(score)) = (&game.opponent, game.score) else { continue };
        let players = [&game.participant, opponent].map(|seat: &Seat| {
            // An opponent who is only named shares the game's keys.
            let keys = seat.keys.iter().chain(&game.participant.keys).next().into_iter().flatten();
            let keys = keys.map(|key| if changing.contains(&seat.id) { key.clone() } else { String::new() });
            let identity = [seat.id.clone()].into_iter().chain(keys).collect();
            *numbers.entry(identity).or_insert_with_key(|identity| {
                identities.push(identity.clone());
                identities.len() - 1
            })
        });
        pairings.push(Pairing { players, side: game.side, score });
    }
    ensure!(
        !pairings.is_empty(),
        "no game was played to its end against a known opponent, so there is nothing to rate"
    );

    let ratings = rate(identities.len(), &pairings, prior_sd)?;
    let mut records = vec![[0; 3]; identities.len()];
    for pairing in pairings.iter().filter(|pairing| pairing.players[0] != pairing.players[1]) {
        records[pairing.players[0]][pairing.score as usize] += 1;
        records[pairing.players[1]][pairing.score.reversed() as usize] += 1;
    }
    let mut players = Frame::new(key_names);
    for (player, linked_group) in linked_groups(identities.len(), &pairings).into_iter().enumerate() {
        let [elo, elo_se, elo_low, elo_high] = figures(ratings.players[player]);
        let [wins, draws, losses] = records[player];
        let n_games = wins + draws + losses;
        let rating = Rating { elo, elo_se, elo_low, elo_high, n_games, wins, draws, losses, linked_group };
        players.push(&identities[player], rating);
    }
    let shared = |term: &str, estimate| {
        let [estimate, se, low, high] = figures(estimate);
        SharedTerm { term: term.into(), estimate, se, low, high }
    };
    let sides_known = pairings.iter().any(|pairing| pairing.side.is_some());
    let advantage = sides_known.then(|| shared("first_move_advantage", ratings.advantage));
    Ok((players, advantage.into_iter().chain([shared("draw_margin", ratings.draw_margin)]).collect()))
}

/// An entry is an id, or a range of whole numbers.
fn names(entry: &str, id: &str) -> bool {
    let in_range = || {
        let (low, high) = entry.split_once("..")?;
        Some((low.parse::<i64>().ok()?..=high.parse().ok()?).contains(&id.parse().ok()?))
    };
    entry == id || in_range() == Some(true)
}

/// With its 95% interval, in hundredths of a point. Adding 0 turns -0 into 0.
fn figures(estimate: Estimate) -> [Exact; 4] {
    let [value, low, high] = estimate.within(Z_95).numbers();
    [value, estimate.se, low, high].map(|points| Exact((100.0 * points).round() / 100.0 + 0.0))
}
