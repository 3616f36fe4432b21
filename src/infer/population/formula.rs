//! Which formula each parameter follows.

pub use super::terms::{Predictor, Random, Term, Transform};

use super::terms::Terms;
use crate::Space;
use anyhow::{Context, Result, anyhow, bail, ensure};
use data::units::PARTICIPANT;

const EXAMPLE: &str = "all ~ session + (1 + session | participant)";

#[derive(Clone, Debug)]
pub struct Formula {
    /// The intercept first.
    pub fixed: Vec<Term>,
    pub random: Vec<Random>,
}

/// A formula for each free parameter.
#[derive(Clone, Debug)]
pub struct Formulas {
    /// As the user wrote them.
    pub text: String,
    /// By axis; `None` for a parameter that only varies by person.
    pub by_axis: Vec<Option<Formula>>,
    /// The column that tells people apart.
    pub group: String,
}

impl Formula {
    fn parse(text: &str) -> Result<Self> {
        let terms = Terms::parse(text)?;
        let (fixed, random) = (terms.sorted(), terms.random);
        ensure!(fixed.contains(&Term::default()), "it needs its intercept; leave out the 0 or the -1");
        ensure!(
            random.is_empty() || random.iter().any(|own| own.terms.contains(&Term::default())),
            "a random slope needs a random intercept; write (1 + x | {})",
            random[0].group
        );
        for term in &fixed {
            let without = |left_out| Term(term.0.iter().filter(|&own| own != left_out).cloned().collect());
            if let Some(lower) = term.0.iter().map(without).find(|lower| !fixed.contains(lower)) {
                bail!("the interaction {term} needs the term {lower} too; write * in place of :");
            }
            let lowered = |(at, own): (usize, &Predictor)| {
                Some(Term([&term.0[..at], &[own.lower_power()?], &term.0[at + 1..]].concat()))
            };
            if let Some(lower) =
                term.0.iter().enumerate().filter_map(lowered).find(|lower| !fixed.contains(lower))
            {
                bail!("the power {term} needs the term {lower} too");
            }
        }
        Ok(Self { fixed, random })
    }
}

impl Formulas {
    /// `text` holds one or more formulas, with semicolons between them.
    pub fn parse(text: &str, space: &Space) -> Result<Self> {
        let names = Vec::from_iter(space.free().map(|(_, parameter)| &*parameter.name));
        let (mut by_axis, mut for_all) = (vec![None; names.len()], None);
        let lines = Vec::from_iter(text.split([';', '\n']).map(str::trim).filter(|line| !line.is_empty()));
        ensure!(!lines.is_empty(), "the formula is empty; write one such as '{EXAMPLE}'");
        for line in &lines {
            let mut read = || {
                let (left, right) = line
                    .split_once('~')
                    .with_context(|| format!("it lacks a ~; write it as in '{EXAMPLE}'"))?;
                let formula = Formula::parse(right)?;
                for name in left.split(['+', ',']).map(|name| name.trim().to_ascii_lowercase()) {
                    let place = match names.iter().position(|own| *own == name) {
                        Some(axis) => &mut by_axis[axis],
                        None if name == "all" => &mut for_all,
                        None => return Err(no_such_parameter(&name, &names, space)),
                    };
                    ensure!(place.replace(formula.clone()).is_none(), "{name} has a formula already");
                }
                Ok(())
            };
            read().with_context(|| format!("in the formula `{line}`"))?;
        }
        let by_axis = Vec::from_iter(by_axis.into_iter().map(|own| own.or(for_all.clone())));
        let mut groups = by_axis.iter().flatten().flat_map(|own| &own.random).map(|own| &own.group);
        let group = groups.next().map_or(PARTICIPANT, String::as_str).to_owned();
        if let Some(other) = groups.find(|&other| *other != group) {
            bail!(
                "the formulas group by both {group} and {other}, and only one column can stand after |; add the other as factor({other})"
            );
        }
        Ok(Self { text: lines.join("; "), by_axis, group })
    }

    /// For another model with so many free parameters, each of which gets every term of these formulas.
    pub fn for_all(&self, axes: usize) -> Self {
        let mut all = Formula { fixed: Vec::new(), random: Vec::new() };
        for Formula { fixed, random } in self.by_axis.iter().flatten() {
            fixed.iter().for_each(|term| all.fixed.extend((!all.fixed.contains(term)).then(|| term.clone())));
            all.random.extend(random.iter().cloned());
        }
        all.fixed.sort_by_key(|term| term.0.len());
        Self { by_axis: vec![Some(all); axes], ..self.clone() }
    }

    /// Each once, in the order of their first use.
    pub fn predictors(&self) -> Vec<Predictor> {
        let terms = self
            .by_axis
            .iter()
            .flatten()
            .flat_map(|own| own.fixed.iter().chain(own.random.iter().flat_map(|own| &own.terms)));
        stats::group_by(terms.flat_map(|term| &term.0), |&own| own)
            .into_iter()
            .map(|(own, _)| own.clone())
            .collect()
    }
}

fn no_such_parameter(name: &str, free: &[&str], space: &Space) -> anyhow::Error {
    if space.model.index_of(name).is_some() {
        anyhow!("{name} is held fixed by --set, so it cannot have a formula")
    } else if ["planning_depth", "depth", "heuristic_quality", "horizon"].contains(&name) {
        anyhow!(
            "{name} follows from the parameters; write `all` before the ~, and its effects are reported too"
        )
    } else {
        anyhow!(
            "`{name}` is no parameter of model {}; before the ~ write `all`, or some of {}",
            space.model.name,
            free.join(", ")
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn written(text: &str) -> String {
        let list = |terms: &[Term]| Vec::from_iter(terms.iter().map(|term| format!("[{term}]"))).concat();
        let formula = Formula::parse(text).unwrap();
        let random = formula.random.iter().map(|own| {
            format!(" {}{}{}", list(&own.terms), if own.is_correlated { "|" } else { "||" }, own.group)
        });
        list(&formula.fixed) + &String::from_iter(random)
    }

    #[test]
    fn formulas_expand_as_in_lme4() {
        assert_eq!(written("1"), "[]");
        assert_eq!(written("a + I(a**2) + ns(b, df = 3) + poly(c,2)"), "[][a][I(a^2)][ns(b,3)][poly(c,2)]");
        assert_eq!(written("a*B + (1|Participant)"), "[][a][b][a:b] []|participant");
        assert_eq!(written("(a + b) * c - b:c + c:a"), "[][a][b][c][a:c]");
        assert_eq!(written("a:b + b + a + (a || id)"), "[][b][a][a:b] [][a]||id");
        assert_eq!(
            written("C(x) + log2(`Time limit`) + (1|id) + (0 + x | id)"),
            "[][x][log2(time_limit)] []|id [x]|id"
        );
    }

    #[test]
    fn what_cannot_be_fitted_is_refused_with_its_cause() {
        let cases = [
            ("a +", "ends too early"),
            ("a + (1 | id", "ends too early"),
            ("a b", "cannot read `b`"),
            ("(a + b)^2", "not supported"),
            ("bs(a, 2)", "bs() is not supported"),
            ("poly(a)", "as in poly(age, 2)"),
            ("I(a^2)", "needs the term a"),
            ("g * a + g:I(a^3) + I(a^2) + I(a^3)", "needs the term g:I(a^2)"),
            ("log(a + 1)", "just the name"),
            ("0 + a", "needs its intercept"),
            ("a - 1", "needs its intercept"),
            ("a + a:b", "needs the term b"),
            ("a + (0 + a | id)", "needs a random intercept"),
            ("a * (1 | id)", "can only be added"),
            ("(1 | school/id)", "only one column"),
            (&"(".repeat(10_000), "too many brackets"),
        ];
        for (text, cause) in cases {
            let error = Formula::parse(text).unwrap_err().to_string();
            assert!(error.contains(cause), "{text}: {error}");
        }
    }
}
