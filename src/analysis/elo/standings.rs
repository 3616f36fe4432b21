//! Decides who counts as one player, and rates them.

use super::rating::{Estimate, Pairing, linked_groups, rate};
use super::{Game, Seat};
use anyhow::{Result, ensure};
use std::collections::{HashMap, HashSet};

/// The players who keep one rating whatever the further keys say: ids, or ranges of whole numbers.
pub struct Steady<'a>(pub &'a [String]);

impl Steady<'_> {
    fn names(entry: &str, id: &str) -> bool {
        let in_range = || {
            let (low, high) = entry.split_once("..")?;
            Some((low.parse::<i64>().ok()?..=high.parse().ok()?).contains(&id.parse().ok()?))
        };
        entry == id || in_range() == Some(true)
    }

    fn contains(&self, id: &str) -> bool {
        self.0.iter().any(|entry| Self::names(entry, id))
    }
}

pub struct Standing {
    /// The id, then the further keys. Those are blank for a steady player.
    pub keys: Vec<String>,
    pub elo: Estimate,
    /// Wins, draws and losses against others.
    pub record: [usize; 3],
    /// Ratings are comparable only within a group.
    pub group: usize,
}

pub struct Standings {
    /// In the order of their first finished games.
    pub players: Vec<Standing>,
    /// `None` if no game says who moved first.
    pub advantage: Option<Estimate>,
    pub draw_margin: Estimate,
}

impl Standings {
    pub fn of(games: &[Game], steady: &Steady, prior_sd: f64) -> Result<Self> {
        let seats = || games.iter().flat_map(Game::seats);
        for entry in steady.0 {
            ensure!(
                seats().any(|seat| Steady::names(entry, &seat.id)),
                "--steady: {entry:?} matches no player"
            );
        }
        let keyed: HashSet<&str> =
            seats().filter(|seat| seat.keys.is_some()).map(|seat| seat.id.as_str()).collect();

        let mut identities: Vec<Vec<String>> = Vec::new();
        let mut numbers: HashMap<Vec<String>, usize> = HashMap::new();
        let mut pairings = Vec::new();
        for game in games {
            let (Some(opponent), Some(score)) = (&game.opponent, game.score) else { continue };
            let players = [&game.participant, opponent].map(|seat: &Seat| {
                // An opponent who is only named shares the game's keys.
                let keys = seat.keys.iter().chain(&game.participant.keys).next().into_iter().flatten();
                let changes = keyed.contains(seat.id.as_str()) && !steady.contains(&seat.id);
                let keys = keys.map(|key| if changes { key.clone() } else { String::new() });
                let identity = [seat.id.clone()].into_iter().chain(keys).collect();
                *numbers.entry(identity).or_insert_with_key(|identity| {
                    identities.push(identity.clone());
                    identities.len() - 1
                })
            });
            pairings.push(Pairing { players, side: game.side, score });
        }
        ensure!(!pairings.is_empty(), "no game was played to its end, so there is nothing to rate");

        let ratings = rate(identities.len(), &pairings, prior_sd)?;
        let groups = linked_groups(identities.len(), &pairings);
        let mut players: Vec<Standing> = (identities.into_iter().zip(ratings.players).zip(groups))
            .map(|((keys, elo), group)| Standing { keys, elo, record: [0; 3], group })
            .collect();
        for pairing in pairings.iter().filter(|pairing| pairing.players[0] != pairing.players[1]) {
            players[pairing.players[0]].record[pairing.score as usize] += 1;
            players[pairing.players[1]].record[pairing.score.reversed() as usize] += 1;
        }
        let sides_known = pairings.iter().any(|pairing| pairing.side.is_some());
        Ok(Self {
            players,
            advantage: sides_known.then_some(ratings.advantage),
            draw_margin: ratings.draw_margin,
        })
    }

    pub fn groups(&self) -> usize {
        self.players.iter().map(|player| player.group).max().unwrap_or(0)
    }
}
