//! Types that own their columns: they say how they are written, and are read back the same way.

use crate::cell::{Decimals, column_key, is_missing, whole_number};
use crate::error::{DataError, Origin, quoted};
use crate::tabular::Cell;
use crate::text::rounded;
use stats::{Estimate, Interval};
use std::collections::HashMap;

/// What to do about a saved table that has been changed.
pub const REWRITE: &str = "repeat the run's command to write the tables again";

/// Takes a column's name, in two parts, and its cell. A column is left out if no row has a cell for it.
pub type Sink<'a> = &'a mut dyn FnMut(&str, &str, Option<Cell>);

/// A row, or a part of one. Every row of a table must put the same names in the same order.
pub trait Columns: Default {
    fn put(&self, name: &str, out: Sink);

    fn take(name: &str, saved: &Saved) -> Result<Self, DataError>;

    /// To the digits that are written, so that a result equals its saved form.
    fn round(&mut self) {}

    /// Those that may be left out too.
    fn names() -> Vec<String> {
        let mut names = Vec::new();
        Self::default().put("", &mut |name, suffix, _| names.push([name, suffix].concat()));
        names
    }
}

/// Declares a row whose fields are its columns, in order. A field that is such a row adds its own.
#[macro_export]
macro_rules! columns {
    ($($(#[$meta:meta])* pub struct $row:ident { $($(#[$doc:meta])* $field:ident: $type:ty),* $(,)? })*) => {$(
        $(#[$meta])*
        #[derive(Clone, Debug, Default)]
        pub struct $row { $($(#[$doc])* pub $field: $type),* }

        impl $crate::frame::Columns for $row {
            fn put(&self, _: &str, out: $crate::frame::Sink) {
                $($crate::frame::Columns::put(&self.$field, stringify!($field).trim_start_matches("r#"), out);)*
            }

            fn take(_: &str, saved: &$crate::frame::Saved) -> Result<Self, $crate::DataError> {
                Ok(Self { $($field: saved.get(stringify!($field).trim_start_matches("r#"))?),* })
            }

            fn round(&mut self) {
                $($crate::frame::Columns::round(&mut self.$field);)*
            }
        }
    )*};
}

/// One row of a saved table, without its keys.
pub struct Saved<'a> {
    /// The table's columns after its keys.
    pub names: &'a std::sync::Arc<[String]>,
    pub(super) places: &'a HashMap<String, usize>,
    pub(super) cells: &'a [std::borrow::Cow<'a, str>],
    pub(super) decimals: Decimals,
    pub(super) origin: Origin,
}

impl Saved<'_> {
    pub fn get<T: Columns>(&self, name: &str) -> Result<T, DataError> {
        T::take(name, self)
    }

    pub fn error(&self, cause: impl std::fmt::Display) -> DataError {
        DataError::at(self.origin.clone(), cause)
    }

    fn text(&self, name: &str) -> Option<&str> {
        let place = self.places.get(name).or_else(|| self.places.get(&column_key(name)))?;
        Some(self.cells.get(*place).map_or("", |cell| cell))
    }

    fn required(&self, name: &str) -> Result<&str, DataError> {
        let lack = || format!("it has no column `{name}`; {REWRITE}");
        self.text(name).ok_or_else(|| DataError::at(self.origin.whole_file(), lack()))
    }

    fn parsed<T>(&self, name: &str, kind: &str, parse: impl Fn(&str) -> Option<T>) -> Result<T, DataError> {
        let text = self.required(name)?;
        parse(text).ok_or_else(|| self.error(format!("{name} is {}, which is not {kind}", quoted(text))))
    }
}

macro_rules! single_columns {
    ($($type:ty: $kind:literal, $parse:expr;)*) => {$(
        impl Columns for $type {
            fn put(&self, name: &str, out: Sink) {
                out(name, "", Some(self.clone().into()));
            }

            fn take(name: &str, saved: &Saved) -> Result<Self, DataError> {
                saved.parsed(name, $kind, $parse)
            }
        }
    )*};
}

single_columns! {
    String: "text", |text| Some(text.into());
    usize: "a whole number", |text| whole_number(text)?.try_into().ok();
    u32: "a whole number", |text| whole_number(text)?.try_into().ok();
    u64: "a whole number", whole_number;
    bool: "true or false", |text| text.to_ascii_lowercase().parse().ok();
}

/// A number with all its digits. NaN is blank.
#[derive(Clone, Copy, Debug, Default)]
pub struct Exact(pub f64);

impl Columns for Exact {
    fn put(&self, name: &str, out: Sink) {
        out(name, "", Some(self.0.into()));
    }

    fn take(name: &str, saved: &Saved) -> Result<Self, DataError> {
        let text = saved.required(name)?;
        // Only we write an infinity, as for a move that a model rules out.
        let infinite = text.parse().ok().filter(|number: &f64| number.is_infinite());
        let number = if infinite.is_some() { Ok(infinite) } else { saved.decimals.number(text, name) };
        Ok(Self(number.map_err(|fault| fault.at(saved.origin.clone()))?.unwrap_or(f64::NAN)))
    }
}

/// Six significant digits. NaN is blank.
impl Columns for f64 {
    fn put(&self, name: &str, out: Sink) {
        Exact(*self).put(name, out);
    }

    fn take(name: &str, saved: &Saved) -> Result<Self, DataError> {
        Ok(Exact::take(name, saved)?.0)
    }

    fn round(&mut self) {
        *self = rounded(*self, 6) + 0.0;
    }
}

/// The columns `name` and `name_se`, or `name`, `name_lo` and `name_hi`.
macro_rules! suffixed_columns {
    ($($type:ty { $($field:ident: $suffix:literal),* })*) => {$(
        impl Columns for $type {
            fn put(&self, name: &str, out: Sink) {
                $(out(name, $suffix, Some(self.$field.into()));)*
            }

            fn take(name: &str, saved: &Saved) -> Result<Self, DataError> {
                Ok(Self { $($field: saved.get(&[name, $suffix].concat())?),* })
            }

            fn round(&mut self) {
                $(Columns::round(&mut self.$field);)*
            }
        }
    )*};
}

suffixed_columns! {
    Estimate { value: "", se: "_se" }
    Interval { value: "", low: "_lo", high: "_hi" }
}

/// Left out where no row has it.
impl<T: Columns> Columns for Option<T> {
    fn put(&self, name: &str, out: Sink) {
        match self {
            Some(value) => value.put(name, out),
            None => T::default().put(name, &mut |name, suffix, _| out(name, suffix, None)),
        }
    }

    fn take(name: &str, saved: &Saved) -> Result<Self, DataError> {
        let mut is_filled = false;
        T::default().put(name, &mut |name, suffix, _| {
            is_filled |= saved.text(&[name, suffix].concat()).is_some_and(|text| !is_missing(text));
        });
        is_filled.then(|| saved.get(name)).transpose()
    }

    fn round(&mut self) {
        self.iter_mut().for_each(T::round);
    }
}

/// Like an `Option`, but its column is always there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct OrBlank<T>(pub Option<T>);

impl<T: Columns> Columns for OrBlank<T> {
    fn put(&self, name: &str, out: Sink) {
        self.0.put(name, &mut |name, suffix, cell| out(name, suffix, Some(cell.unwrap_or_default())));
    }

    fn take(name: &str, saved: &Saved) -> Result<Self, DataError> {
        saved.get(name).map(Self)
    }

    fn round(&mut self) {
        self.0.round();
    }
}
