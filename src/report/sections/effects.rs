//! The effects of a hierarchical model, its people, and its checks.

use super::effects_figures::{along, predictive, rank, under_each_model};
use super::{effects_methods, individuals};
use crate::methods;
use analysis::lookahead::HORIZON;
use anyhow::{Context, Result};
use api::effects::{Effect, Effects};
use data::frame::REWRITE;
use draw::glossary::capitalised;
use draw::numbers::{brief, fixed};
use draw::page::Page;
use run::Finished;

fn table<'a>(page: &mut Page, rows: impl Iterator<Item = &'a Effect>, score: impl Fn(&Effect) -> String) {
    let mut rows = Vec::from_iter(rows);
    rows.sort_by_key(|row| rank(&row.parameter));
    let line = |row: &&Effect| {
        // Spelled out, the warnings would push the numbers off the page.
        let warned = match row.has_converged() {
            true if row.warnings.is_empty() => "",
            true => "See Warnings",
            false => "Not converged",
        };
        let wide =
            row.widened.as_ref().map(|own| format!("{} to {}", brief(own.wide_lo), brief(own.wide_hi)));
        [
            &[row.parameter.clone(), row.model.clone().unwrap_or_default(), row.term.clone(), warned.into()]
                [..],
            &row.range.interval().numbers().map(brief),
            &[
                wide.unwrap_or_default(),
                fixed(row.p_sign, 3),
                fixed(row.r_hat, 3),
                fixed(row.ess, 0),
                score(row),
            ],
        ]
        .concat()
    };
    let header = [
        "Parameter",
        "Model",
        "Term",
        "Warnings",
        "Estimate",
        "95% from",
        "to",
        "Widened",
        "P(sign)",
        "R-hat",
        "Effective draws",
        "Held-out NLL",
    ];
    page.table(&header, 4, &Vec::from_iter(rows.iter().map(line)));
}

fn answer(page: &mut Page, run: &Finished<Effects>) {
    let headlines = run.headlines();
    let score = |row: &Effect| {
        let own =
            run.models.iter().flat_map(|own| own.iter()).find(|own| Some(&own.model) == row.model.as_ref());
        own.map(|own| fixed(own.held_out_nll.value, 3)).unwrap_or_default()
    };
    if headlines.is_empty() {
        return;
    }
    page.open_with("Does looking ahead change?", |page| {
        run.answer().iter().for_each(|paragraph| page.text(paragraph));
        page.figure(match run.record.settings()["models"].is_null() {
            true => along(run, &run.population[0].level.predictor, "answer", |name| [HORIZON, "planning_depth"].contains(&name)),
            false => under_each_model(&headlines),
        });
        table(page, headlines.iter().flat_map(|(_, rows)| rows.iter().copied()), score);
        page.note(
            "The horizon counts the winner’s own moves in a line of unbroken threats. Planning depth is the length of the \
             line that a fitted search favours. A lower held-out NLL means that a model predicts these people better.",
        );
    });
}

pub fn fill(page: &mut Page, run: &Finished<Effects>) -> Result<()> {
    let first = run.formulas.first().with_context(|| format!("formulas.csv has no rows; {REWRITE}"))?;
    anyhow::ensure!(!run.population.is_empty(), "population.csv has no rows; {REWRITE}");
    let sample = methods::sample(first.n_trials as f64, run.people.iter().map(|row| row.participant()));
    page.subtitle = format!("{}, on {sample}", first.formula);
    answer(page, run);
    for row in run.warnings.iter() {
        page.warn(
            &format!("{}.", capitalised(&row.warning)),
            &format!("{}.", capitalised(&row.advice)),
            &row.concerns,
        );
    }
    page.section("All effects");
    page.text(
        "An estimate is the change in the population’s mean for one unit of a predictor, or its difference from the \
         first category. P(sign) is the probability that the effect has the sign of its estimate.",
    );
    let rows =
        |slopes: bool| run.effects.iter().map(|row| &**row).filter(move |row| row.is_slope() == slopes);
    table(page, rows(true), |_| String::new());
    page.folded("The intercepts: the means where every predictor is 0", |page| {
        table(page, rows(false), |_| String::new())
    });
    for (at, (predictor, _)) in run.population.groups(|row| &row.level.predictor).into_iter().enumerate() {
        page.section(&if predictor.is_empty() { "The population".into() } else { format!("By {predictor}") });
        page.figure(along(run, predictor, &format!("effects-{}", at + 1), |_| true));
    }
    if let Some(rows) = &run.individuals {
        page.section("Individual differences");
        rows.iter()
            .filter(|row| row.metric == HORIZON)
            .take(1)
            .for_each(|row| page.text(&individuals::sentence(row)));
        page.folded("Every measure, and its correlations with covariates", |page| {
            individuals::tables(page, rows, run.correlations.as_ref())
        });
    }
    if run.formulas.len() > 1 {
        page.section("Formulas");
        page.text("The log-likelihood of left-out moves, minus that under the first formula. Higher is better; a gain within two standard errors of 0 is a tie.");
        let lines = run
            .formulas
            .iter()
            .map(|row| vec![row.formula.clone(), fixed(row.gain.value, 1), fixed(row.gain.se, 1)]);
        page.table(&["Formula", "Gain (nats)", "SE"], 1, &Vec::from_iter(lines));
    }
    page.section("Does the model play like the people?");
    predictive(page, run);
    effects_methods::say(page, run, first, &sample);
    Ok(())
}
