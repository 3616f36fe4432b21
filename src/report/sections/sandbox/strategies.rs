//! Which scoring strategy explains the placements.

use super::{PAPER, boards, sample, say_bootstrap};
use crate::methods::{self, say};
use crate::sections::copy_table;
use crate::source::{Record, Run};
use anyhow::Result;
use draw::axis::Axis;
use draw::charts::{WIDE, forest};
use draw::figure::Figure;
use draw::numbers::listed;
use draw::page::Page;

fn model_name(row: &Record) -> String {
    let parts = [("shutter", " + shutter"), ("weighted", " + weight")];
    let added = parts.into_iter().filter(|(column, _)| row.label(column).eq_ignore_ascii_case("true"));
    added.fold(row.label("strategy").to_owned(), |name, (_, part)| name + part)
}

pub fn fill(page: &mut Page, run: &Run) -> Result<()> {
    page.subtitle = sample(run, "n_placements")?;
    let (summary, shares) = (run.table("summary.csv")?, run.table("strategies.csv")?);
    let estimates = |rows: &[Record], column: &str| -> Result<Vec<_>> {
        let (low, high) = (format!("{column}_lo"), format!("{column}_hi"));
        rows.iter().map(|row| Ok((model_name(row), row.estimate(column, &low, &high)?))).collect()
    };
    let mut panels = Vec::new();
    let scores = [
        ("In-sample", estimates(&summary.rows(), "loglik")?),
        ("Held out", estimates(&summary.rows(), "cv_loglik")?),
    ];
    let ends = || {
        scores
            .iter()
            .flat_map(|(_, models)| models)
            .flat_map(|(_, score)| [score.low, score.value, score.high])
    };
    for (title, models) in
        scores.iter().filter(|(_, models)| models.iter().any(|(_, score)| !score.value.is_nan()))
    {
        let axis = Axis::linear("Log-likelihood (nats a placement)").including(ends());
        panels.push(forest(title, axis, models, &[], WIDE).draw());
    }
    page.section("Strategies");
    let caption =
        "Mean log-likelihood over participants; higher is better. Lines are 95% bootstrap intervals.";
    page.figure(Figure::new("strategies", panels, caption));
    page.folded("Log-likelihoods and AIC", |page| copy_table(page, &summary, 3))?;
    let axis = Axis::linear("Share of participants").including([0.0]);
    let panel = forest("Best strategy", axis, &estimates(&shares.rows(), "share")?, &[], WIDE).draw();
    let caption =
        "The share of participants whom each strategy suits best. Lines are 95% bootstrap intervals.";
    page.figure(Figure::new("best-strategy", vec![panel], caption));
    if let Some(tests) = run.optional("tests.csv")? {
        page.text("Likelihood-ratio tests of each addition, and its gain on held-out placements:");
        copy_table(page, &tests, 3)?;
    }
    describe(page, run);
    boards::heat_maps(page, run)
}

fn describe(page: &mut Page, run: &Run) {
    let (settings, fit) = (run.settings(), &run.settings()["fit"]);
    let mut parameters = vec!["the lapse rate", "the shutter size"];
    parameters.extend((fit["with_opponent_weight"] == true).then_some("the opponent’s weight"));
    say(
        page,
        format!(
            "We fitted the five scoring strategies of {PAPER}, with and without a shutter, to {}. For each \
             participant, the exact likelihood was maximised over {}, {}.",
            page.subtitle,
            listed(&parameters),
            if fit["continuous"] == true { "as continuous values" } else { "on a grid" },
        ),
    );
    say(
        page,
        format!(
            "Path scores had the exponent {}, the forced reply was {}, and placements after a win were {}. \
             Held-out log-likelihoods come from {}-fold cross-validation.",
            methods::shown(&fit["exponent"]),
            if fit["forced_reply"] == true { "on" } else { "off" },
            if settings["skip_after_win"] == true { "left out" } else { "kept" },
            methods::shown(&fit["folds"]),
        ),
    );
    say_bootstrap(page, run);
}
