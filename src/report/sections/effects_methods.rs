//! The methods paragraph of a hierarchical fit.

use crate::methods;
use analysis::lookahead::HORIZON;
use api::effects::{Comparison, Effects};
use draw::numbers::{counted, listed, shown};
use draw::page::Page;
use infer::CHAINS;
use infer::population::regression::{PRIOR_PEOPLE, SPREADS_WORTH, STRETCH_SD};
use run::Finished;
use serde_json::Value;

const DEPTH: &str = "Planning depth is the mean length of the line that the model’s search ends up favouring, in the moves of \
    both players, on a fixed set of positions. It describes the fitted model, and moves say little about it.";

fn sampling(page: &mut Page, run: &Effects, length: &Value, is_exact: bool) {
    let jumps = if is_exact { "" } else { ", with jumps between each person’s modes" };
    let draws = match &length["most_draws"] {
        Value::Null => format!("{} draws", shown(&length["draws"])),
        most => format!(
            "then drew until every effect had an R-hat of at most {} and {} effective draws in all, or up to {} draws",
            shown(&length["r_hat"]),
            shown(&length["ess"]),
            shown(most)
        ),
    };
    let settled = || run.effects.iter().filter(|row| row.has_converged());
    page.say(format!(
        "We ran {CHAINS} chains of Hamiltonian Monte Carlo{jumps}. Each had {} iterations of warm-up and {draws}.",
        shown(&length["warmup"])
    ));
    if settled().next().is_some() {
        page.say(format!(
            "For {} of the {}, R-hat was at most {:.3} and the effective sample size at least {:.0}.",
            settled().count(),
            counted(run.effects.len(), "estimate"),
            settled().map(|row| row.r_hat).fold(f64::NAN, f64::max),
            settled().map(|row| row.ess).fold(f64::NAN, f64::min)
        ));
    }
}

/// What was warned of, for the measures of the answer by name.
fn limits(page: &mut Page, run: &Effects) {
    let headlines = run.headlines();
    let rows = Vec::from_iter(headlines.iter().flat_map(|(_, rows)| rows));
    for warning in run.warnings.iter().map(|row| &row.warning) {
        let concerned = rows.iter().filter(|row| row.warnings.contains(warning));
        let names = concerned.map(|row| {
            format!(
                "{} under “{}”",
                row.parameter.replace('_', " "),
                row.model.as_deref().unwrap_or("the model")
            )
        });
        let names = Vec::from_iter(stats::group_by(names, Clone::clone).into_iter().map(|(name, _)| name));
        let whom = if names.is_empty() {
            "other estimates than the horizon and depth".into()
        } else {
            listed(&names)
        };
        page.say(format!("The limit “{warning}” applied to {whom}."));
    }
}

pub fn say(page: &mut Page, run: &Finished<Effects>, first: &Comparison, sample: &str) {
    let (settings, has) =
        (run.record.settings(), |name: &str| run.effects.iter().any(|row| row.parameter == name));
    let each = if settings["models"].is_null() { "" } else { "each " };
    page.say(format!(
        "We fitted {} to {sample}, {each}in one hierarchical Bayesian model with the formula “{}”.",
        methods::model(settings),
        first.formula
    ));
    if let Some(row) = run.effects.iter().find(|row| row.parameter == HORIZON) {
        page.say(super::lookahead::DEFINITION);
        if run.coefficients.iter().all(|own| own.model != row.model) {
            page.say("Its effects came from a further such fit of that model, in which every parameter had every term.");
        }
    }
    if has("planning_depth") {
        page.say(DEPTH);
    }
    let covariance = match settings["effects"] == 1 {
        true => format!("{SPREADS_WORTH} people"),
        false => {
            format!("{PRIOR_PEOPLE} people, each of whose scales had a log-normal prior (SD {STRETCH_SD})")
        }
    };
    page.say(format!(
        "Formulas applied on each parameter’s fitting scale, and a parameter without one varied by person only. Intercepts \
         had planfit’s weak normal prior, and slopes a normal prior around 0 of the same width, for a difference between \
         categories or of two standard deviations. The covariance of any random effects had an inverse Wishart prior worth \
         {covariance}."
    ));
    methods::limits(page, &settings["fit"]);
    let is_exact = first.emulator_nll.is_nan();
    sampling(page, run, &settings["length"], is_exact);
    let whose = if each.is_empty() { "The likelihood" } else { "The first model’s likelihood" };
    page.say(match is_exact {
        true => format!("{whose} was exact. On a sample of the moves its negative logarithm was {:.3} per move.", first.nll.value),
        false => format!(
            "{whose} was that of a neural emulator, trained on simulations of the model alone. On a sample of the \
             moves its negative log-likelihood was {:.3} per move, and that of the model’s own searches {:.3} ± {:.3}, by an \
             unbiased estimate based on inverse binomial sampling (van Opheusden, Acerbi & Ma, 2020).",
            first.emulator_nll, first.nll.value, first.nll.se
        ),
    });
    page.say("Effects are linear summaries of the population’s mean in natural units, with central 95% intervals and no correction for multiple tests.");
    if run.effects.iter().any(|row| row.widened.is_some()) {
        page.say("Where people differed in an effect that had no random slope, we widened its interval by a sandwich estimate over people.");
    }
    if let metrics @ [_, ..] =
        &Vec::from_iter(["planning_depth", "heuristic_quality"].into_iter().filter(|name| has(name)))[..]
    {
        page.say(format!("Values of {} came from polynomials in the parameters, fitted to the model’s own results in fixed positions.", listed(metrics)));
    }
    if run.formulas.len() > 1 || run.models.as_ref().is_some_and(|own| own.len() > 1) {
        page.say("Held-out scores leave out one move at a time, by importance sampling.");
    }
    limits(page, run);
}
