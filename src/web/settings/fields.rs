//! The values of a settings file, each checked, with errors that name its line.

use anyhow::{Result, anyhow};
use data::text::listed;
use data::{Origin, quoted};
use std::fmt::Display;
use std::ops::RangeInclusive;
use toml::de::{DeTable, DeValue};

/// Names stand in every record.
const LONGEST_NAME: usize = 100;

pub struct Document<'a> {
    origin: Origin,
    text: &'a str,
    table: DeTable<'a>,
}

impl<'a> Document<'a> {
    pub fn parse(text: &'a str, origin: Origin) -> Result<Self> {
        let mut document = Self { origin, text, table: DeTable::default() };
        let table = DeTable::parse(text).map_err(|error| {
            let advice = "write each setting once, as name = value, with text in straight quotes (\") and numbers \
                          with a decimal point";
            document.error(error.span().map_or(0, |span| span.start), format!("{}; {advice}", error.message()))
        })?;
        document.table = table.into_inner();
        Ok(document)
    }

    pub fn fields(&self) -> Fields<'_> {
        Fields { document: self, table: &self.table, start: 0 }
    }

    fn error(&self, offset: usize, cause: impl Display) -> anyhow::Error {
        let line = 1 + self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        anyhow!("{}: {cause}", self.origin.at(line as u32))
    }
}

/// One table of the file.
#[derive(Clone, Copy)]
pub struct Fields<'a> {
    document: &'a Document<'a>,
    table: &'a DeTable<'a>,
    start: usize,
}

/// The value, or what it must be.
type Checked<T> = Result<T, String>;

impl<'a> Fields<'a> {
    pub fn keys(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.table.keys().map(|key| &**key.get_ref())
    }

    /// At the key's line, or else at the table's.
    pub fn error(&self, key: &str, cause: impl Display) -> anyhow::Error {
        self.document.error(self.table.get(key).map_or(self.start, |value| value.span().start), cause)
    }

    /// `owner` is how a message calls the table.
    pub fn allow(&self, owner: &str, known: &[&str]) -> Result<()> {
        let Some(key) = self.keys().find(|key| !known.contains(key)) else { return Ok(()) };
        let hint = if std::ptr::eq(self.table, &self.document.table) {
            ""
        } else {
            ". A setting belongs to the nearest [heading] above it"
        };
        Err(self
            .error(key, format!("{owner} has no setting {}; it has {}{hint}", quoted(key), listed(known))))
    }

    pub fn get<T>(&self, key: &str, check: impl Fn(&DeValue) -> Checked<T>) -> Result<Option<T>> {
        let checked = self.table.get(key).map(|value| check(value.get_ref())).transpose();
        checked.map_err(|wanted| self.error(key, format!("`{key}` must be {wanted}")))
    }

    pub fn require<T>(&self, key: &str, check: impl Fn(&DeValue) -> Checked<T>) -> Result<T> {
        self.get(key, check)?.ok_or_else(|| self.error(key, format!("`{key}` is missing here")))
    }

    /// A single value is a list of one.
    pub fn list<T>(&self, key: &str, check: impl Fn(&DeValue) -> Checked<T>) -> Result<Vec<T>> {
        let all = |value: &DeValue| match value {
            DeValue::Array(list) => list.iter().map(|own| check(own.get_ref())).collect(),
            single => check(single).map(|own| vec![own]),
        };
        let list =
            self.get(key, |value| all(value).map_err(|wanted| format!("{wanted}, or a [list] of such")))?;
        Ok(list.unwrap_or_default())
    }

    pub fn table(&self, key: &str) -> Result<Option<Self>> {
        let fault = || self.error(key, format!("write `{key}` as the heading [{key}]"));
        self.table.get(key).map(|value| self.inner(value).ok_or_else(fault)).transpose()
    }

    /// `heading` is how the file writes each of them.
    pub fn tables(&self, key: &str, heading: &str) -> Result<Option<Vec<Self>>> {
        let all = |value: &'a toml::Spanned<DeValue<'a>>| {
            let tables =
                value.get_ref().as_array().and_then(|list| list.iter().map(|it| self.inner(it)).collect());
            tables.ok_or_else(|| self.error(key, format!("begin each {key} with the heading [[{heading}]]")))
        };
        self.table.get(key).map(all).transpose()
    }

    fn inner(&self, value: &'a toml::Spanned<DeValue<'a>>) -> Option<Self> {
        Some(Self { table: value.get_ref().as_table()?, start: value.span().start, ..*self })
    }
}

pub fn text(value: &DeValue) -> Checked<String> {
    value.as_str().map(|text| text.trim().to_owned()).ok_or_else(|| "text in quotes".into())
}

/// One that will be a cell of the results.
pub fn name(value: &DeValue) -> Checked<String> {
    let name = data::label(&text(value)?);
    let is_fit = name.chars().count() <= LONGEST_NAME && !name.contains(char::is_control);
    let wanted =
        format!("a name of 1 to {LONGEST_NAME} characters that does not mark a missing value, as NA does");
    if is_fit && !data::is_missing_label(&name) { Ok(name) } else { Err(wanted) }
}

pub fn flag(value: &DeValue) -> Checked<bool> {
    value.as_bool().ok_or_else(|| "true or false, without quotes".into())
}

fn as_number(value: &DeValue) -> Option<f64> {
    match value {
        DeValue::Integer(whole) if whole.radix() == 10 => whole.as_str().parse().ok(),
        DeValue::Float(number) => number.as_str().parse().ok(),
        _ => None,
    }
}

pub fn whole(range: RangeInclusive<usize>) -> impl Fn(&DeValue) -> Checked<usize> {
    move |value| {
        let whole = as_number(value).filter(|own| own.fract() == 0.0 && *own >= 0.0).map(|own| own as usize);
        let wanted = || format!("a whole number from {} to {}, without quotes", range.start(), range.end());
        whole.filter(|own| range.contains(own)).ok_or_else(wanted)
    }
}

/// In so many parts of the file's unit, such as the 1000 milliseconds of a second.
pub fn parts(range: RangeInclusive<f64>, parts: f64) -> impl Fn(&DeValue) -> Checked<u64> {
    move |value| {
        let number = as_number(value).filter(|own| range.contains(own));
        let wanted = || format!("a number from {} to {}, without quotes", range.start(), range.end());
        number.map(|own| (own * parts).round() as u64).ok_or_else(wanted)
    }
}

pub fn cents(value: &DeValue) -> Checked<u32> {
    let hundredths = parts(0.0..=1000.0, 10_000.0)(value)?;
    if hundredths % 100 == 0 {
        Ok((hundredths / 100) as u32)
    } else {
        Err("an amount with at most 2 decimals".into())
    }
}
