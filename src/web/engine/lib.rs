//! The course of a study: what a participant sees next, what the computer plays, and what is recorded.
//!
//! The page runs this as WebAssembly, and only draws, times and stores. Simulated participants run it natively.
//! After a change here, `build.sh` makes the module again.

mod assignment;
mod board;
#[cfg(target_arch = "wasm32")]
mod exports;
mod plan;
mod puzzle;
mod record;
mod run;
mod screen;
mod state;

pub use board::Board;
pub use plan::{Block, Bonus, Item, Kind, Opponent, Page, Plan, Question, Staircase};
pub use run::{Action, Input, Run};
pub use screen::Screen;
pub use state::{Stage, State, Who};
