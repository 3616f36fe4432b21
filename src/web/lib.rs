//! The browser task: its settings, the files that run it, its server, and simulated participants.

mod folder;
mod jatos;
mod people;
mod server;
mod settings;
mod simulate;
mod site;

pub use folder::{Site, write_site};
pub use people::{bonuses, people};
pub use server::serve;
pub use settings::Study;
pub use simulate::{Players, simulate};
