//! A result as a set of tables, each with a file of its own in a run's folder.

use super::columns::Columns;
use super::rows::Frame;
use crate::error::DataError;
use crate::input::Input;
use crate::tabular::Tabular;

pub trait Tables: Sized {
    /// Adds each table with the name of its file, less `.csv`.
    fn list<'a>(&'a self, name: &'static str, tables: &mut Vec<(&'static str, &'a dyn Tabular)>);

    /// Whether the folder holds the first of its tables.
    fn is_in(name: &str, folder: &Input) -> bool {
        folder.find(&format!("{name}.csv")).is_some()
    }

    fn load(name: &str, folder: &Input) -> Result<Self, DataError>;
}

/// Declares a result whose fields are its tables. A field that is such a result adds its own.
#[macro_export]
macro_rules! tables {
    ($($(#[$meta:meta])* pub struct $result:ident { $($(#[$doc:meta])* $field:ident: $type:ty),* $(,)? })*) => {$(
        $(#[$meta])*
        pub struct $result { $($(#[$doc])* pub $field: $type),* }

        impl $crate::Tables for $result {
            fn list<'a>(&'a self, _: &'static str, tables: &mut Vec<(&'static str, &'a dyn $crate::Tabular)>) {
                $($crate::Tables::list(&self.$field, stringify!($field), tables);)*
            }

            fn is_in(_: &str, folder: &$crate::Input) -> bool {
                [$(<$type as $crate::Tables>::is_in(stringify!($field), folder)),*][0]
            }

            fn load(_: &str, folder: &$crate::Input) -> Result<Self, $crate::DataError> {
                Ok(Self { $($field: $crate::Tables::load(stringify!($field), folder)?),* })
            }
        }
    )*};
}

impl<R: Columns> Tables for Frame<R> {
    fn list<'a>(&'a self, name: &'static str, tables: &mut Vec<(&'static str, &'a dyn Tabular)>) {
        tables.push((name, self));
    }

    fn load(name: &str, folder: &Input) -> Result<Self, DataError> {
        Self::read(&folder.part(&format!("{name}.csv"))?)
    }
}

impl<T: Tables> Tables for Option<T> {
    fn list<'a>(&'a self, name: &'static str, tables: &mut Vec<(&'static str, &'a dyn Tabular)>) {
        self.iter().for_each(|inner| inner.list(name, tables));
    }

    fn load(name: &str, folder: &Input) -> Result<Self, DataError> {
        T::is_in(name, folder).then(|| T::load(name, folder)).transpose()
    }
}
