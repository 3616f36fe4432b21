//! Games between a person and a model, and their trial log.

use crate::player::ModelPlayer;
use anyhow::{Result, ensure};
use data::Frame;
use data::frame::{Exact, SquareName};
use game::{Player, Position, Square};
use model::Sampler;
use stats::Seed;

const MODEL_ID: &str = "model";

data::columns! {
    pub struct Move {
        participant: String, board: String, r#move: SquareName, rt_ms: Exact, game: u32, opponent: String,
        k: usize,
    }
}

pub struct Match {
    pub model: ModelPlayer,
    /// From 1.
    pub game: u32,
    pub human: Player,
    pub position: Position,
    pub latest: Option<Square>,
    pub log: Frame<Move>,
    name: String,
    seed: Seed,
}

impl Match {
    /// `name` is the person's id in the log, and `human` their side in the first game.
    pub fn new(model: ModelPlayer, name: &str, human: Player, seed: Seed) -> Result<Self> {
        let (name, position) = (name.trim().to_owned(), Position::empty(model.rules));
        let is_free = !name.is_empty() && name != MODEL_ID;
        ensure!(is_free, "--name: give an id other than `{MODEL_ID}`, which is the opponent's");
        Ok(Self { model, game: 1, human, position, latest: None, log: Frame::default(), name, seed })
    }

    /// The sides change.
    pub fn next_game(&mut self) {
        (self.game, self.human) = (self.game + 1, self.human.opponent());
        (self.position, self.latest) = (Position::empty(self.model.rules), None);
    }

    /// The model's move, which is the same whenever the seed, the game and the position are.
    pub fn reply(&self) -> Result<Square> {
        self.position.check_in_play()?;
        let seed = self.seed.nth(self.game.into()).named(&self.position.to_string());
        Ok(Sampler::at(&self.position, |sampler| sampler.choose(&self.model.planner, seed).0))
    }

    /// Makes and logs the move of whoever is to move.
    pub fn play(&mut self, square: Square, rt_ms: Option<f64>) -> Result<()> {
        let (position, game) = (self.position, self.game);
        position.check_in_play()?;
        position.check_move(square)?;
        let mut ids = [self.name.clone(), MODEL_ID.into()];
        ids.rotate_left(usize::from(position.mover() != self.human));
        let ([participant, opponent], board, k) = (ids, position.to_string(), position.rules().k());
        let (r#move, rt_ms) = (SquareName::of(&position, square), Exact(rt_ms.unwrap_or(f64::NAN)));
        self.log.extend([Move { participant, board, r#move, rt_ms, game, opponent, k }]);
        (self.position, self.latest) = (position.after(square), Some(square));
        Ok(())
    }
}
