//! The right side of a formula, in the notation of lme4.

use super::curve::Curve;
use anyhow::{Context, Result, bail, ensure};
use std::fmt;

data::choice! {
    /// What is done to a column before it enters a formula.
    #[derive(Hash)]
    pub enum Transform {
        /// Categories, whatever they look like
        Factor = "factor" | "as.factor" | "c",
        /// Minus the mean, in standard deviations
        Scale = "scale",
        /// The natural logarithm
        Log = "log",
        /// So that an effect is that of a doubling
        Log2 = "log2",
        /// The square root
        Sqrt = "sqrt",
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Predictor {
    pub column: String,
    pub transform: Option<Transform>,
    pub(super) curve: Option<Curve>,
}

impl Predictor {
    /// Without its curve.
    pub(super) fn straight(&self) -> Self {
        Self { curve: None, ..self.clone() }
    }

    /// The next lower power, if it is one.
    pub(super) fn lower_power(&self) -> Option<Self> {
        let Some(Curve::Power(degree)) = self.curve else { return None };
        Some(Self { curve: (degree > 2).then_some(Curve::Power(degree - 1)), ..self.clone() })
    }

    pub fn is_of(&self, column: &str) -> bool {
        data::column_key(&self.column) == data::column_key(column)
    }
}

impl fmt::Display for Predictor {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if let Some(curve) = self.curve {
            return out.write_str(&curve.written(&self.column));
        }
        match self.transform {
            None | Some(Transform::Factor) => out.write_str(&self.column),
            Some(transform) => write!(out, "{}({})", data::Choice::name(transform), self.column),
        }
    }
}

/// A product of predictors. That of none is the intercept.
#[derive(Clone, Debug, Default)]
pub struct Term(pub Vec<Predictor>);

impl PartialEq for Term {
    fn eq(&self, other: &Self) -> bool {
        self.0.len() == other.0.len() && self.0.iter().all(|own| other.0.contains(own))
    }
}

impl fmt::Display for Term {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&Vec::from_iter(self.0.iter().map(Predictor::to_string)).join(":"))
    }
}

/// What stands in one pair of brackets with a bar.
#[derive(Clone, Debug)]
pub struct Random {
    pub terms: Vec<Term>,
    pub is_correlated: bool,
    pub group: String,
}

#[derive(Clone, Debug, Default)]
pub struct Terms {
    terms: Vec<Term>,
    has_no_intercept: bool,
    pub random: Vec<Random>,
}

impl Terms {
    pub fn parse(text: &str) -> Result<Self> {
        let mut rest = Parser(text);
        let terms = rest.sum(0)?;
        ensure!(rest.0.trim().is_empty(), rest.unexpected());
        Ok(terms)
    }

    /// The intercept first, then main effects, then interactions.
    pub fn sorted(&self) -> Vec<Term> {
        let mut sorted = Vec::from_iter((!self.has_no_intercept).then(Term::default));
        for term in self.terms.iter().filter(|term| !term.0.is_empty()) {
            sorted.extend((!sorted.contains(term)).then(|| term.clone()));
        }
        sorted.sort_by_key(|term| term.0.len());
        sorted
    }

    fn products(&self, other: &Self) -> Result<Vec<Term>> {
        const MOST: usize = 64;
        ensure!(
            self.random.is_empty() && other.random.is_empty(),
            "a part such as (1 | participant) can only be added, with +"
        );
        ensure!(self.terms.len() * other.terms.len() <= MOST, "it has too many interactions");
        let product = |first: &Term, second: &Term| {
            Term(
                first.0.iter().chain(second.0.iter().filter(|own| !first.0.contains(own))).cloned().collect(),
            )
        };
        Ok(self
            .terms
            .iter()
            .flat_map(|first| other.terms.iter().map(move |second| product(first, second)))
            .collect())
    }
}

/// What is left to read.
struct Parser<'a>(&'a str);

impl Parser<'_> {
    fn take(&mut self, mark: &str) -> bool {
        self.0.trim_start().strip_prefix(mark).map(|rest| self.0 = rest).is_some()
    }

    fn unexpected(&self) -> String {
        match self.0.trim() {
            "" => "it ends too early; is a bracket or a name missing?".into(),
            rest if rest.starts_with(['^', '/']) => {
                format!(
                    "`{rest}` is not supported; write out the terms with +, : and *, and a square as I(x^2)"
                )
            }
            rest => format!(
                "cannot read `{rest}`; join terms with +, : or *, and put a name with spaces between backticks"
            ),
        }
    }

    fn close(&mut self) -> Result<()> {
        ensure!(self.take(")"), self.unexpected());
        Ok(())
    }

    fn name(&mut self) -> Result<String> {
        let (is_quoted, text) = (self.take("`"), self.0.trim_start());
        let is_end = |mark: char| {
            if is_quoted { mark == '`' } else { !mark.is_alphanumeric() && !"_.".contains(mark) }
        };
        let (name, rest) = text.split_at(text.find(is_end).unwrap_or(text.len()));
        ensure!(!name.is_empty(), self.unexpected());
        self.0 = rest;
        ensure!(!is_quoted || self.take("`"), "a backtick is not closed");
        Ok(name.trim().to_ascii_lowercase().replace(' ', "_"))
    }

    /// `depth` counts the open brackets.
    fn sum(&mut self, depth: usize) -> Result<Terms> {
        ensure!(depth < 16, "it has too many brackets");
        let (mut sum, mut is_minus) = (Terms::default(), self.take("-"));
        loop {
            let part = self.product(depth)?;
            if is_minus {
                ensure!(part.random.is_empty(), "a part such as (1 | participant) can only be added, with +");
                sum.has_no_intercept |= part.terms.contains(&Term::default());
                sum.terms.retain(|term| !part.terms.contains(term));
            } else {
                sum.has_no_intercept |= part.has_no_intercept;
                sum.terms.extend(part.terms);
                sum.random.extend(part.random);
            }
            is_minus = self.take("-");
            if !is_minus && !self.take("+") {
                return Ok(sum);
            }
        }
    }

    fn product(&mut self, depth: usize) -> Result<Terms> {
        let mut left = self.interaction(depth)?;
        while self.take("*") {
            let right = self.interaction(depth)?;
            left.terms.extend([right.terms.clone(), left.products(&right)?].concat());
        }
        Ok(left)
    }

    fn interaction(&mut self, depth: usize) -> Result<Terms> {
        let mut left = self.atom(depth)?;
        while self.take(":") {
            left.terms = left.products(&self.atom(depth)?)?;
        }
        Ok(left)
    }

    /// What follows the opening bracket, if the `function` is a curve.
    fn curve(&mut self, function: &str) -> Result<Option<Predictor>> {
        let (make, marks, example): (fn(usize) -> Curve, &[&str], _) = match function {
            "i" => (Curve::Power, &["^", "**"], "I(age^2)"),
            "poly" => (Curve::Polynomial, &[","], "poly(age, 2)"),
            "ns" => (Curve::Spline, &[","], "ns(age, 3)"),
            _ => return Ok(None),
        };
        let mut read = || {
            let column = self.name().ok().filter(|_| marks.iter().any(|mark| self.take(mark)))?;
            _ = (self.take("df") || self.take("degree")) && self.take("=");
            let number =
                self.name().ok()?.parse().ok().filter(|own| (2..=Curve::MOST_TERMS).contains(own))?;
            self.take(")").then(|| Predictor { column, transform: None, curve: Some(make(number)) })
        };
        let advice = || {
            format!("write it as in {example}, with one column and a number from 2 to {}", Curve::MOST_TERMS)
        };
        read().map(Some).with_context(advice)
    }

    fn atom(&mut self, depth: usize) -> Result<Terms> {
        if self.take("(") {
            let (mut inner, is_correlated) = (self.sum(depth + 1)?, !self.take("||"));
            if !is_correlated || self.take("|") {
                ensure!(inner.random.is_empty(), "a part with | cannot stand within another");
                let random = Random { terms: inner.sorted(), is_correlated, group: self.name()? };
                ensure!(!self.take("/") && !self.take(":"), "only one column can stand after |");
                inner = Terms { random: vec![random], ..Terms::default() };
            }
            return self.close().map(|()| inner);
        }
        let (mut column, mut transform) = (self.name()?, None);
        if self.take("(") {
            if let Some(predictor) = self.curve(&column)? {
                return Ok(Terms { terms: vec![Term(vec![predictor])], ..Terms::default() });
            }
            transform = data::Choice::named(&column);
            if transform.is_none() {
                bail!(
                    "{column}() is not supported, only factor, scale, log, log2, sqrt, poly, ns and I; add the values to your file as a column"
                );
            }
            column = self.name()?;
            ensure!(
                self.take(")"),
                "a function takes just the name of one column; add other values to your file as a column"
            );
        }
        let terms = match (column.as_str(), transform) {
            ("0", None) => Vec::new(),
            ("1", None) => vec![Term::default()],
            _ => vec![Term(vec![Predictor { column, transform, curve: None }])],
        };
        Ok(Terms { has_no_intercept: terms.is_empty(), terms, random: Vec::new() })
    }
}
