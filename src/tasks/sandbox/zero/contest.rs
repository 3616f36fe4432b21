//! Games between networks and plain Monte Carlo tree search.

use super::search::Searcher;
use crate::sandbox::{agent::mcts::Mcts, board::Board};
use game::{Player, Position, Square};
use nn::Network;
use rand::seq::IndexedRandom;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use stats::{Interval, Seed, Stream};

#[derive(Clone, Copy)]
pub enum Contestant<'a> {
    /// Plays its most visited move. Without simulations, it draws one from the network's policy.
    Guided { network: &'a Network, simulations: u32, shutter: Option<u8> },
    /// Searches with random playouts.
    Plain { simulations: u32 },
}

data::columns! {
    #[derive(Copy, Serialize, Deserialize)]
    pub struct Tally { wins: u32, draws: u32, losses: u32 }
    pub struct Score { n_games: u32, tally: Tally, win_rate: Interval }
}

impl Tally {
    /// `game` tells whether the game with a number was won; `None` is a draw.
    pub fn of(games: u32, game: impl Fn(u32) -> Option<bool> + Send + Sync) -> Self {
        let results: Vec<_> = (0..games).into_par_iter().map(game).collect();
        let count = |wanted| results.iter().filter(|&&result| result == wanted).count() as u32;
        Self { wins: count(Some(true)), draws: count(None), losses: count(Some(false)) }
    }

    pub fn score(self) -> Score {
        let n_games = self.wins + self.draws + self.losses;
        Score { n_games, tally: self, win_rate: Interval::of_share(self.wins.into(), n_games.into()) }
    }
}

pub(super) fn draw_move(shares: &[(Square, f32)], random: &mut Stream) -> Square {
    shares.choose_weighted(random, |&(_, share)| share).expect("the shares sum to 1").0
}

/// Gives the winner. `sides` are X and O, and `anchor` is X's move before the start.
pub fn play(start: &Position, anchor: Option<Square>, sides: [Contestant; 2], seed: Seed) -> Option<Player> {
    let mut board = Board::anchored(start, anchor);
    let (mut random, mut searchers) = (seed.stream(), [None, None]);
    while !board.is_over() {
        let mover = board.mover();
        let square = match sides[mover as usize] {
            Contestant::Plain { simulations } => Mcts::default().choose(&mut board, simulations, &mut random),
            Contestant::Guided { network, simulations, shutter } => {
                let searcher =
                    searchers[mover as usize].get_or_insert_with(|| Searcher::new(network, shutter));
                let mut shares = searcher.search(&mut board, simulations, None);
                let highest = shares.iter().map(|&(_, share)| share).fold(0.0, f32::max);
                shares.retain(|&(_, share)| simulations == 0 || share == highest);
                draw_move(&shares, &mut random)
            }
        };
        board.place(square);
    }
    board.winner()
}

pub const DUEL_SIMULATIONS: u32 = 50;

/// How one network fares against another. They take turns to be X, and a random first move of each
/// side makes the games differ.
pub fn duel(empty: Position, networks: [&Network; 2], games: u32, seed: Seed) -> Tally {
    let [own, other] =
        networks.map(|network| Contestant::Guided { network, simulations: DUEL_SIMULATIONS, shutter: None });
    Tally::of(games, |game| {
        let mut random = seed.named("opening").nth((game / 2).into()).stream();
        let start = (0..2).fold(empty, |before, _| before.after(before.empty_squares().any(&mut random)));
        let (side, sides) = if game % 2 == 0 { (Player::X, [own, other]) } else { (Player::O, [other, own]) };
        play(&start, None, sides, seed.nth(game.into())).map(|winner| winner == side)
    })
}
