//! The categories that a data frame declares for a column.

/// In their declared order, spelled as ids are. Even if they are numbers, they name conditions.
#[derive(Clone, Debug, Default, serde::Serialize)]
pub struct Levels(pub(crate) Vec<String>);

impl Levels {
    /// Any that were not declared come last, in the order that they had.
    pub fn sort(&self, met: &mut [&str]) {
        met.sort_by_key(|level| self.0.iter().position(|own| own == level).unwrap_or(usize::MAX));
    }
}
