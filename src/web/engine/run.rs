//! Takes a run from one screen to the next.

use crate::assignment::Assignment;
use crate::record::{Event, FORMAT, Place, Record, Turn};
use crate::state::{Outcome, Trial};
use crate::{Block, Board, Item, Kind, Opponent, Plan, Stage, State, Who, puzzle};
use anyhow::{Context, Result, bail, ensure};
use game::{Player, Position};
use model::Sampler;
use rand::RngExt;
use rand::seq::SliceRandom;
use seed::Seed;
use serde::Deserialize;

const RATINGS: usize = 7;

#[derive(Deserialize)]
#[serde(tag = "input", rename_all = "snake_case")]
pub enum Input {
    /// Also what ends a wait, such as the computer's turn.
    Next,
    Back,
    /// To a question or a rating, from 1.
    Answer {
        answer: usize,
    },
    Square {
        square: String,
    },
    Timeout,
    /// The page is back in focus.
    Away {
        away_ms: u64,
    },
    Reload,
}

/// Times are on the run's clock, which stands still while the page is closed.
#[derive(Deserialize)]
pub struct Action {
    #[serde(flatten)]
    pub input: Input,
    pub at_ms: u64,
    /// Of the frame that showed the screen.
    pub onset_ms: u64,
}

pub struct Run<'a> {
    pub plan: &'a Plan,
    pub state: State,
    /// Those made since the run was started or resumed, a line of JSON each.
    pub records: Vec<String>,
}

impl<'a> Run<'a> {
    pub fn start(plan: &'a Plan, who: Who) -> Result<Self> {
        let assignment = Assignment::of(&who.participant, plan);
        let start = Event::Start {
            study: plan.name.clone(),
            design: plan.design.clone(),
            engine: plan.engine.clone(),
            version: plan.version.clone(),
            date: who.date.clone(),
            recruitment: who.recruitment.clone(),
            simulated: who.simulated,
            order: assignment.order.iter().map(|&at| plan.blocks[at].name.clone()).collect(),
        };
        let state = State {
            who,
            assignment,
            seq: 0,
            screens: 0,
            at_ms: 0,
            place: 0,
            stage: Stage::End,
            done: 0,
            begun_ms: 0,
            trial: None,
            level: 1,
            reached_level: None,
            wins_in_a_row: 0,
            games: 0,
            bonus_cents: 0,
            reloads: 0,
            away_ms: 0,
        };
        let mut run = Self { plan, state, records: Vec::new() };
        run.record(start);
        run.open_block(0)?;
        Ok(run)
    }

    /// After the end, nothing more is recorded.
    pub fn act(&mut self, Action { input, at_ms, onset_ms }: Action) -> Result<()> {
        let Some(block) = self.block() else { return Ok(()) };
        self.state.at_ms = at_ms;
        match (input, self.state.stage) {
            (Input::Reload, _) => {
                self.state.reloads += 1;
                self.record(Event::Reload);
            }
            (Input::Away { away_ms }, _) => {
                self.state.away_ms += away_ms.min(at_ms.saturating_sub(onset_ms));
                self.record(Event::Away { away_ms });
            }
            (Input::Next, Stage::Page { page }) => {
                self.record(Event::Next);
                self.turn_to(block, page + 1)?;
            }
            (Input::Back, Stage::Page { page: page @ 1.. }) => {
                self.record(Event::Back);
                self.turn_to(block, page - 1)?;
            }
            (Input::Answer { answer }, Stage::Question { .. }) => {
                let correct = answer == block.questions[self.state.done].right;
                self.record(Event::Quiz { answer, correct });
                if correct {
                    self.open_trial(block, self.state.done + 1)?;
                } else {
                    self.show(Stage::Question { wrong: Some(answer) });
                }
            }
            (Input::Next, Stage::Ready) => {
                self.record(Event::Next);
                self.play_on(block, self.position()?)?;
            }
            (Input::Next, Stage::Reply) => self.reply(block)?,
            (Input::Next, Stage::Over { .. } | Stage::Answered { .. }) => {
                self.record(Event::Next);
                self.open_trial(block, self.state.done + 1)?;
            }
            (input, Stage::Turn) => self.take_turn(block, input, onset_ms)?,
            _ => bail!("this screen does not take that input"),
        }
        Ok(())
    }

    pub fn block(&self) -> Option<&'a Block> {
        self.state.assignment.order.get(self.state.place).map(|&at| &self.plan.blocks[at])
    }

    pub fn item(&self) -> Option<&'a Item> {
        self.block()?.items.get(self.state.trial.as_ref()?.item?)
    }

    pub fn position(&self) -> Result<Position> {
        self.trial()?.board.position(self.plan.k)
    }

    fn trial(&self) -> Result<&Trial> {
        self.state.trial.as_ref().context("no trial is under way")
    }

    fn opponent(&self) -> Option<&'a Opponent> {
        let (level, at) = self.state.trial.as_ref()?.opponent?;
        Some(&self.plan.levels[level - 1][at])
    }

    fn seed(&self, purpose: &str) -> Seed {
        Seed::new(0).named(&self.state.who.run).nth(self.state.place as u64).named(purpose)
    }

    /// The trial's card from a deck of this size, which is shuffled whenever it has been dealt.
    fn deal(&self, purpose: &str, size: usize) -> usize {
        let mut deck = Vec::from_iter(0..size);
        deck.shuffle(&mut self.seed(purpose).nth((self.state.done / size) as u64).stream());
        deck[self.state.done % size]
    }

    fn show(&mut self, stage: Stage) {
        let state = &mut self.state;
        (state.stage, state.screens, state.reloads, state.away_ms) = (stage, state.screens + 1, 0, 0);
    }

    fn open_block(&mut self, place: usize) -> Result<()> {
        (self.state.place, self.state.done, self.state.trial) = (place, 0, None);
        let Some(block) = self.block() else {
            self.show(Stage::End);
            self.record(Event::End);
            return Ok(());
        };
        let usual = self.state.reached_level.unwrap_or(self.plan.levels.len().div_ceil(3));
        self.state.level = block.staircase.start.unwrap_or(if block.practice { 1 } else { usual });
        self.state.wins_in_a_row = 0;
        self.turn_to(block, 0)
    }

    fn turn_to(&mut self, block: &Block, page: usize) -> Result<()> {
        if page < block.pages.len() {
            self.show(Stage::Page { page });
            return Ok(());
        }
        self.state.begun_ms = self.state.at_ms;
        self.open_trial(block, 0)
    }

    fn open_trial(&mut self, block: &Block, done: usize) -> Result<()> {
        self.state.done = done;
        let spent = self.state.at_ms.saturating_sub(self.state.begun_ms);
        if block.trials() == Some(done) || block.duration_ms.is_some_and(|duration| spent >= duration) {
            return self.open_block(self.state.place + 1);
        }
        if block.kind == Kind::Quiz {
            self.show(Stage::Question { wrong: None });
            return Ok(());
        }
        let limits = &block.limits_ms;
        let limit_ms = (!limits.is_empty()).then(|| limits[self.deal("limit", limits.len())]);
        let trial = if block.kind == Kind::Games {
            let (level, mut random) = (self.state.level, self.seed("opponent").nth(done as u64).stream());
            let at = random.random_range(0..self.plan.levels[level - 1].len() as u32) as usize;
            let plays_x = self.state.assignment.begins_as_x == self.state.games.is_multiple_of(2);
            self.state.games += 1;
            let board = Board::of(&Position::empty(self.plan.rules()?));
            Trial { board, plays_x, limit_ms, item: None, opponent: Some((level, at)) }
        } else {
            let at = if block.shuffle { self.deal("item", block.items.len()) } else { done };
            let board = block.items[at].board.clone();
            let plays_x = board.position(self.plan.k)?.mover() == Player::X;
            Trial { board, plays_x, limit_ms, item: Some(at), opponent: None }
        };
        self.state.trial = Some(trial);
        if limit_ms.is_none() {
            return self.play_on(block, self.position()?);
        }
        self.show(Stage::Ready);
        Ok(())
    }

    fn set_board(&mut self, position: &Position) {
        self.state.trial.iter_mut().for_each(|trial| trial.board = Board::of(position));
    }

    fn play_on(&mut self, block: &Block, position: Position) -> Result<()> {
        self.set_board(&position);
        let own = if self.trial()?.plays_x { Player::X } else { Player::O };
        match position.winner() {
            Some(winner) => {
                self.finish(block, if winner == own { Outcome::Win } else { Outcome::Loss }, false)
            }
            None if position.empty_squares().is_empty() => self.finish(block, Outcome::Draw, false),
            None => self.show(if position.mover() == own { Stage::Turn } else { Stage::Reply }),
        }
        Ok(())
    }

    fn take_turn(&mut self, block: &Block, input: Input, onset_ms: u64) -> Result<()> {
        let (position, trial) = (self.position()?, self.trial()?);
        let State { at_ms, away_ms, reloads, .. } = self.state;
        let rt_ms = at_ms.saturating_sub(onset_ms);
        let turn = Turn { board: trial.board.clone(), k: self.plan.k, onset_ms, rt_ms, away_ms, reloads };
        // A busy browser may run its timer late, so the time itself decides.
        let is_late = trial.limit_ms.is_some_and(|limit| rt_ms > limit || matches!(input, Input::Timeout));
        match (input, block.kind) {
            _ if is_late => {
                self.record(Event::Timeout(turn));
                match block.kind {
                    Kind::Games => self.finish(block, Outcome::Loss, true),
                    Kind::Puzzles => self.finish(block, Outcome::Failed, true),
                    _ => self.show(Stage::Answered { rating: None, timed_out: true }),
                }
            }
            (Input::Answer { answer: rating @ 1..=RATINGS }, Kind::Ratings) => {
                self.record(Event::Rating { rating, turn });
                self.show(Stage::Answered { rating: Some(rating), timed_out: false });
            }
            (Input::Square { square: name }, kind) if kind != Kind::Ratings => {
                let square = position.rules().parse_square(&name)?;
                position.check_move(square)?;
                match self.item().and_then(|item| item.options.clone()) {
                    Some(options) => {
                        ensure!(options.contains(&name), "{name} is not on offer");
                        self.record(Event::Choice { choice: name, options, turn });
                    }
                    None => self.record(Event::Move { r#move: name, turn }),
                }
                let after = position.after(square);
                self.set_board(&after);
                match kind {
                    Kind::Games => self.play_on(block, after)?,
                    Kind::Puzzles => match puzzle::outcome(&position, square) {
                        Some(outcome) => self.finish(block, outcome, false),
                        None => self.show(Stage::Reply),
                    },
                    _ => self.show(Stage::Answered { rating: None, timed_out: false }),
                }
            }
            _ => bail!("this turn does not take that input"),
        }
        Ok(())
    }

    fn reply(&mut self, block: &Block) -> Result<()> {
        let position = self.position()?;
        let seed = self.seed("reply").nth(self.state.done as u64).nth(position.empty_squares().len() as u64);
        let square = match self.opponent().map(Opponent::planner).transpose()? {
            Some(planner) => Sampler::at(&position, |sampler| sampler.choose(&planner, seed).0),
            None => puzzle::defence(&position, seed)?,
        };
        let (reply, seed) = (position.rules().square_name(square), format!("{:016x}", seed.bits()));
        self.record(Event::Reply { reply, seed });
        self.play_on(block, position.after(square))
    }

    fn finish(&mut self, block: &Block, outcome: Outcome, timed_out: bool) {
        let bonus_cents = match outcome {
            _ if block.practice => 0,
            Outcome::Win => self.plan.bonus.win,
            Outcome::Draw => self.plan.bonus.draw,
            Outcome::Solved => self.plan.bonus.puzzle,
            Outcome::Loss | Outcome::Failed => 0,
        };
        self.state.bonus_cents += bonus_cents;
        if block.kind == Kind::Games {
            self.climb(block, outcome);
        }
        self.record(Event::Result { result: outcome, bonus_cents });
        self.show(Stage::Over { outcome, timed_out });
    }

    fn climb(&mut self, block: &Block, outcome: Outcome) {
        let (state, staircase) = (&mut self.state, &block.staircase);
        state.wins_in_a_row = if outcome == Outcome::Win { state.wins_in_a_row + 1 } else { 0 };
        if outcome == Outcome::Loss {
            state.level = state.level.saturating_sub(staircase.step).max(1);
        } else if state.wins_in_a_row == staircase.wins_to_rise {
            (state.level, state.wins_in_a_row) =
                ((state.level + staircase.step).min(self.plan.levels.len()), 0);
        }
        if !block.practice {
            state.reached_level = Some(state.level);
        }
    }

    fn record(&mut self, event: Event) {
        let (state, trial) = (&self.state, self.state.trial.as_ref());
        let place = self.block().filter(|_| state.stage != Stage::End).map(|block| Place {
            block: &block.name,
            kind: block.kind,
            block_number: state.place + 1,
            practice: block.practice,
            trial: (!matches!(state.stage, Stage::Page { .. })).then_some(state.done + 1),
            position: self.item().map(|item| &*item.id),
            opponent: self.opponent().map(|opponent| &*opponent.id),
            level: trial.and_then(|trial| Some(trial.opponent?.0)),
            limit_ms: trial.and_then(|trial| trial.limit_ms),
        });
        let record = Record {
            planfit: FORMAT,
            run: &state.who.run,
            seq: state.seq,
            participant: &state.who.participant,
            session: state.who.session.as_deref(),
            condition: state.condition(),
            at_ms: state.at_ms,
            event,
            place,
        };
        self.records.push(serde_json::to_string(&record).expect("its keys are text"));
        self.state.seq += 1;
    }
}
