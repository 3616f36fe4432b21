//! What the page is to show.

use crate::{Block, Board, Kind, Run, Stage};
use game::{Position, SquareSet};
use serde::Serialize;

/// How long the answer to a single position stays in view.
const ANSWER_MS: u64 = 700;
const TOO_SLOW_MS: u64 = 1500;
/// For the bar of progress only.
const USUAL_GAME_MS: u64 = 90_000;

#[derive(Serialize)]
pub struct Screen {
    #[serde(flatten)]
    pub stage: Stage,
    /// Among the plan's blocks.
    block: Option<usize>,
    block_number: usize,
    /// From 1.
    pub trial: usize,
    trials: Option<usize>,
    /// On the run's clock, if the block ends by time.
    ends_ms: Option<u64>,
    progress: f64,
    board: Option<Board>,
    plays_x: bool,
    options: Option<[String; 2]>,
    /// The ends of each winning line.
    lines: Vec<[String; 2]>,
    pub limit_ms: Option<u64>,
    /// The screen then ends by itself.
    pub wait_ms: Option<u64>,
    bonus_cents: u32,
}

impl Run<'_> {
    pub fn screen(&self) -> Screen {
        let (state, block, trial) = (&self.state, self.block(), self.state.trial.as_ref());
        let limit_ms = trial.and_then(|trial| trial.limit_ms);
        let board = block.and_then(|block| match state.stage {
            Stage::Page { page } => block.pages[page].board.clone(),
            Stage::Question { .. } => block.questions[state.done].board.clone(),
            // The position must not be studied before the clock runs.
            Stage::Ready => Some(Board::of(&Position::empty(self.plan.rules().ok()?))),
            _ => trial.map(|trial| trial.board.clone()),
        });
        let shows_lines = matches!(state.stage, Stage::Page { .. } | Stage::Over { .. });
        let position = board.as_ref().filter(|_| shows_lines).and_then(|own| own.position(self.plan.k).ok());
        Screen {
            stage: state.stage,
            block: state.assignment.order.get(state.place).copied(),
            block_number: state.place + 1,
            trial: state.done + 1,
            trials: block.and_then(Block::trials),
            ends_ms: block.and_then(|block| Some(state.begun_ms + block.duration_ms?)),
            progress: self.progress(),
            board,
            plays_x: trial.is_some_and(|trial| trial.plays_x),
            options: self.item().filter(|_| state.stage == Stage::Turn).and_then(|item| item.options.clone()),
            lines: position.map(winning_lines).unwrap_or_default(),
            limit_ms,
            wait_ms: match state.stage {
                Stage::Reply => Some(self.plan.computer_ms.min(limit_ms.map_or(u64::MAX, |ms| ms * 4 / 5))),
                Stage::Answered { timed_out, .. } => Some(if timed_out { TOO_SLOW_MS } else { ANSWER_MS }),
                _ => None,
            },
            bonus_cents: state.bonus_cents,
        }
    }

    /// The share of the study's likely time that has passed.
    fn progress(&self) -> f64 {
        let (state, Some(block)) = (&self.state, self.block()) else { return 1.0 };
        let length = |&at: &usize| {
            let block = &self.plan.blocks[at];
            page_ms(block.pages.len()) + trials_ms(block)
        };
        let within = match state.stage {
            Stage::Page { page } => page_ms(page),
            _ => {
                let by_count = block.trials().map_or(0.0, |all| state.done as f64 / all as f64);
                let spent = state.at_ms.saturating_sub(state.begun_ms) as f64;
                let by_time = block.duration_ms.map_or(0.0, |duration| spent / duration as f64);
                page_ms(block.pages.len()) + by_count.max(by_time).min(1.0) * trials_ms(block)
            }
        };
        let order = &state.assignment.order;
        (order[..state.place].iter().map(length).sum::<f64>() + within)
            / order.iter().map(length).sum::<f64>()
    }
}

fn page_ms(pages: usize) -> f64 {
    15_000.0 * pages as f64
}

fn trials_ms(block: &Block) -> f64 {
    let each = match block.kind {
        Kind::Games => USUAL_GAME_MS,
        Kind::Puzzles => 20_000,
        _ => 10_000,
    };
    let by_count = block.trials().map(|trials| trials as u64 * each);
    by_count.into_iter().chain(block.duration_ms).min().unwrap_or(0) as f64
}

fn winning_lines(position: Position) -> Vec<[String; 2]> {
    let (rules, won) =
        (position.rules(), position.winner().map_or(SquareSet::EMPTY, |it| position.pieces(it)));
    let filled = rules.lines().iter().map(|line| line.squares).filter(|&squares| won.contains_all(squares));
    let ends = |squares: SquareSet| Some([squares.iter().next()?, squares.iter().last()?]);
    filled.filter_map(ends).map(|ends| ends.map(|square| rules.square_name(square))).collect()
}
