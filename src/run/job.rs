//! Jobs, and lists of them for messages.

use crate::fingerprint::Fingerprint;
use data::text::printable;

/// A piece of work that is saved whole.
pub struct Job<T> {
    /// Its identity within the stage and its label for people, such as "participant 7, fold 2".
    pub name: String,
    /// The digest of all the data that it reads.
    pub inputs: Fingerprint,
    /// Its work relative to the others, for progress and for the balance of shards.
    pub cost: u64,
    pub task: T,
}

impl<T> Job<T> {
    /// All of it that the executor needs, which is compiled once for every kind of task.
    pub(crate) fn outline(&self) -> Job<()> {
        Job { name: self.name.clone(), inputs: self.inputs.clone(), cost: self.cost, task: () }
    }
}

/// One indented line an item, up to a screenful or two.
pub(crate) fn listing(items: &[impl AsRef<str>]) -> String {
    const MAX_LINES: usize = 100;
    let mut text: String =
        items.iter().take(MAX_LINES).map(|item| format!("\n  {}", printable(item.as_ref()))).collect();
    if items.len() > MAX_LINES {
        text += &format!("\n  ... and {} more", items.len() - MAX_LINES);
    }
    text
}
