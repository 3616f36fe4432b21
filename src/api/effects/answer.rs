//! The effects on looking ahead, in words.

use super::rows::{Effect, Effects};
use analysis::effects::population::SPAN;
use analysis::lookahead::HORIZON;
use data::text::{listed, significant};
use stats::{Interval, group_by};

const DEPTH: &str = "planning_depth";

/// Whether the interval lies above 0, below it, or around it.
fn verdict(row: &Effect) -> &'static str {
    match row.interval() {
        Interval { low, .. } if low > 0.0 => "a rise",
        Interval { high, .. } if high < 0.0 => "a fall",
        _ => "no clear change",
    }
}

fn subject(row: &Effect) -> String {
    let measure = if row.parameter == HORIZON { "the horizon" } else { "planning depth" };
    match &row.model {
        Some(model) if model != HORIZON => format!("{measure} under {model}"),
        _ => measure.into(),
    }
}

fn statement(row: &Effect) -> String {
    let [value, low, high] = row.interval().numbers().map(|number| significant(number, 2));
    let widened = if row.widened.is_some() { ", widened as people differ in it" } else { "" };
    format!("{} shows {} ({value} moves; 95% interval {low} to {high}{widened})", subject(row), verdict(row))
}

fn opening(term: &str) -> String {
    match term.split_once('=') {
        _ if term.contains(SPAN) => format!("Over {term}"),
        _ if term.contains(':') => format!("For the interaction {term}"),
        Some((predictor, level)) => format!("Where {predictor} is {level}, compared with the reference"),
        None => format!("For each unit of {term}"),
    }
}

impl Effects {
    /// By term, the effects on looking ahead under each model, the horizon first. The terms of a curve give way to
    /// the whole change along it.
    pub fn headlines(&self) -> Vec<(&str, Vec<&Effect>)> {
        let curves = Vec::from_iter(self.effects.iter().filter_map(|row| Some(row.term.split_once(SPAN)?.0)));
        let is_part = |term: &str| {
            curves.iter().any(|name| {
                term == *name || [",", "^"].iter().any(|mark| term.contains(&format!("({name}{mark}")))
            })
        };
        let of = |name: &'static str| {
            self.effects.iter().map(|row| &**row).filter(move |row| row.parameter == name)
        };
        let rows = of(HORIZON).chain(of(DEPTH)).filter(|row| row.is_slope() && !row.range.estimate.is_nan());
        group_by(rows.filter(|row| !is_part(&row.term)), |row| &*row.term)
    }

    /// A few sentences for each term. An effect that has not converged is only named.
    pub fn answer(&self) -> Vec<String> {
        let (headlines, mut paragraphs) = (self.headlines(), Vec::new());
        for (term, rows) in &headlines {
            let (settled, open): (Vec<&Effect>, Vec<&Effect>) =
                rows.iter().partition(|row| row.has_converged());
            let is_in_interaction =
                headlines.iter().any(|(other, _)| other != term && other.split(':').any(|own| own == *term));
            let place =
                if is_in_interaction { ", with the other predictor at 0 or at its reference" } else { "" };
            let mut sentences = Vec::new();
            if !settled.is_empty() {
                let statements = Vec::from_iter(settled.iter().map(|row| statement(row)));
                sentences.push(format!("{}{place}, {}.", opening(term), listed(&statements)));
            }
            if !open.is_empty() {
                let names = listed(&Vec::from_iter(open.iter().map(|row| subject(row))));
                sentences
                    .push(format!("The effect of {term} on {names} has not converged, and is left out."));
            }
            let agree = settled.iter().all(|row| verdict(row) == verdict(settled[0]));
            if !agree {
                let advice = if settled[0].parameter == HORIZON {
                    "; for looking ahead, report the horizon"
                } else {
                    ""
                };
                sentences.push(format!("So the conclusion does not hold under all models{advice}."));
            } else if open.is_empty() && settled.len() > 1 {
                sentences.push("The conclusion holds under all models.".into());
            }
            paragraphs.push(sentences.join(" "));
        }
        paragraphs
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::effects::rows::{Range, Widened};
    use data::Frame;

    fn answer(rows: Vec<Effect>) -> String {
        let effects = Effects {
            effects: rows.into_iter().collect(),
            coefficients: Frame::default(),
            population: Frame::default(),
            people: Frame::default(),
            checks: Frame::default(),
            formulas: Frame::default(),
            warnings: Frame::default(),
            draws: Frame::default(),
            models: None,
            individuals: None,
            correlations: None,
            spread: None,
        };
        effects.answer().join("\n")
    }

    fn row(parameter: &str, model: &str, lo: f64) -> Effect {
        let (range, model) = (Range { estimate: 0.25, lo, hi: 0.5 }, Some(model.into()));
        Effect { parameter: parameter.into(), term: "age".into(), range, model, ..Effect::default() }
    }

    #[test]
    fn the_verdict_goes_by_widened_intervals_and_never_by_unconverged_ones() {
        let horizon = || row(HORIZON, HORIZON, 0.1);
        assert!(
            answer(vec![row(DEPTH, "main", 0.2), horizon()])
                .ends_with("The conclusion holds under all models.")
        );
        let widened =
            Effect { widened: Some(Widened { wide_lo: -0.1, wide_hi: 0.6 }), ..row(DEPTH, "main", 0.2) };
        let said = answer(vec![widened, horizon()]);
        assert!(
            said.contains("under main shows no clear change") && said.contains("does not hold"),
            "{said}"
        );
        let said =
            answer(vec![Effect { warnings: "chains disagree".into(), ..row(DEPTH, "main", 0.2) }, horizon()]);
        assert!(
            said.contains("under main has not converged") && !said.contains("hold") && !said.contains("0.20"),
            "{said}"
        );
    }
}
