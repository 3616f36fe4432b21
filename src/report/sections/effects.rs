//! The effects of a hierarchical model, its people, and its checks.

use crate::methods;
use analysis::effects::checks::REPEATS;
use analysis::lookahead::HORIZON;
use anyhow::{Context, Result};
use api::effects::{Effects, Level};
use data::frame::REWRITE;
use draw::axis::Axis;
use draw::charts::{PERSON, forest};
use draw::figure::Figure;
use draw::glossary::{self, capitalised};
use draw::numbers::{brief, counted, fixed, listed, shown};
use draw::page::Page;
use draw::palette::SKY;
use draw::plot::{PANEL_WIDTH, Plot};
use draw::style::{Shape, Style};
use draw::svg::{Paint, Svg};
use infer::CHAINS;
use infer::population::regression::PRIOR_PEOPLE;
use run::Finished;
use stats::{Interval, group_by};

/// They come first, in this order.
const HEADLINE: [&str; 7] = [
    HORIZON,
    "planning_depth",
    "drop_rate",
    "heuristic_quality",
    "horizon_noticing",
    "horizon_going_on",
    "horizon_attack_lead",
];
const PERSONS_LINE: Style = Style(SKY, Shape::Line);

fn rank(parameter: &str) -> usize {
    HEADLINE.iter().position(|own| *own == parameter).unwrap_or(HEADLINE.len())
}

/// One quantity along one predictor. `lines` are those of single people.
fn panel(name: &str, means: &[(&Level, Interval)], lines: &[Vec<(&Level, f64)>], of_singles: Style) -> Svg {
    let (first, unit) = (means[0].0, Axis::linear(glossary::unit(name)));
    let is_category = first.value.is_nan();
    let place = |level: &Level| match is_category {
        true => means.iter().position(|(own, _)| own.level == level.level).map_or(f64::NAN, |at| at as f64),
        false => level.value,
    };
    let point = |&(level, value): &(&Level, f64)| {
        if is_category { [value, place(level)] } else { [place(level), value] }
    };
    let plot = if is_category {
        let rows = Vec::from_iter(means.iter().map(|(own, interval)| (own.level.clone(), *interval)));
        forest(&glossary::title(name), unit, &rows, &[], PANEL_WIDTH)
            .sized(PANEL_WIDTH, 30.0 * rows.len() as f64 + 14.0)
    } else {
        let axis =
            if means.iter().all(|(own, _)| own.value.fract() == 0.0) { Axis::whole } else { Axis::linear };
        Plot::new(&glossary::title(name), axis(&capitalised(&first.predictor)), unit)
    };
    let (singles, lines): (Vec<_>, Vec<_>) =
        lines.iter().partition(|own| own.len() == 1 || !of_singles.is_line());
    let paint = Paint::stroke(SKY, (30.0 / lines.len() as f64).clamp(0.2, 0.7)).faded(0.6);
    let plot = plot.lines(lines.iter().map(|own| own.iter().map(point)), paint);
    let singles = singles.into_iter().flatten().map(point);
    let plot =
        if !of_singles.is_line() { plot.series(singles, of_singles) } else { plot.cloud(singles, PERSON) };
    let curve = Vec::from_iter(means.iter().map(|(own, interval)| (own.value, *interval)));
    if is_category { plot } else { plot.curve(&curve, Style::ESTIMATE) }.draw()
}

fn by_predictor(page: &mut Page, run: &Effects) {
    for (at, (predictor, rows)) in run.population.groups(|row| &row.level.predictor).into_iter().enumerate() {
        let mut quantities = group_by(rows, |row| &*row.parameter);
        quantities.sort_by_key(|(name, _)| rank(name));
        let of_quantity = |(name, rows): &(&str, Vec<&data::Keyed<api::effects::Mean>>)| {
            let own =
                run.people.iter().filter(|row| row.parameter == *name && row.level.predictor == *predictor);
            let people = group_by(own, |row| row.participant()).into_iter();
            let lines = Vec::from_iter(
                people.map(|(_, own)| own.iter().map(|row| (&row.level, row.range.estimate)).collect()),
            );
            let means = Vec::from_iter(rows.iter().map(|row| (&row.level, row.range.interval())));
            panel(name, &means, &lines, PERSONS_LINE)
        };
        page.section(&if predictor.is_empty() { "The population".into() } else { format!("By {predictor}") });
        let caption = "The population’s mean with its 95% interval, and each participant’s own posterior mean. An effect \
                       within people is more certain than these intervals suggest. Participants’ lines follow the \
                       formula: without a random slope, they differ only by their intercepts.";
        let figure = Figure::new(
            &format!("effects-{}", at + 1),
            quantities.iter().map(of_quantity).collect(),
            caption,
        );
        page.figure(figure.with_legend([("Population", Style::ESTIMATE), ("Participant", PERSONS_LINE)]));
    }
}

fn table_of_effects(page: &mut Page, run: &Effects, slopes: bool) {
    let mut rows = Vec::from_iter(run.effects.iter().filter(|row| row.is_slope() == slopes));
    rows.sort_by_key(|row| rank(&row.parameter));
    let line = |row: &&data::Keyed<api::effects::Effect>| {
        let checks = [fixed(row.p_sign, 3), fixed(row.r_hat, 3), fixed(row.ess, 0)];
        // Spelled out, the warnings would push the numbers off the page.
        let warned = if row.warnings.is_empty() { "" } else { "See above" };
        [
            &[row.parameter.clone(), row.term.clone(), warned.into()][..],
            &row.range.interval().numbers().map(brief),
            &checks,
        ]
        .concat()
    };
    let header = [
        "Parameter",
        "Term",
        "Warnings",
        "Estimate",
        "95% from",
        "to",
        "P(sign)",
        "R-hat",
        "Effective draws",
    ];
    page.table(&header, 3, &Vec::from_iter(rows.iter().map(line)));
}

fn predictive(page: &mut Page, run: &Effects) {
    page.section("Does the model play like the people?");
    for (at, (_, rows)) in run.checks.groups(|row| &row.level.predictor).into_iter().enumerate() {
        let of_statistic = |(name, rows): (&str, Vec<&data::Keyed<api::effects::Check>>)| {
            let (predicted, observed): (Vec<_>, Vec<_>) =
                rows.iter().map(|row| ((&row.level, row.predicted), (&row.level, row.observed))).unzip();
            panel(name, &predicted, &[observed], Style::HUMAN)
        };
        let panels = group_by(rows, |row| &*row.statistic).into_iter().map(of_statistic).collect();
        let caption = "Mean statistics of the squares played, and the range of 95% of the studies that the fitted model would \
                       play in the same positions. A constant gap is a habit that the model lacks. A gap that changes \
                       with the predictor is a change that it cannot express, and may distort the effects.";
        let figure = Figure::new(&format!("checks-{}", at + 1), panels, caption);
        page.figure(figure.with_legend([("Human", Style::HUMAN), ("Model", Style::ESTIMATE)]));
    }
}

pub fn fill(page: &mut Page, run: &Finished<Effects>) -> Result<()> {
    let first = run.formulas.first().with_context(|| format!("formulas.csv has no rows; {REWRITE}"))?;
    let sample = methods::sample(first.n_trials as f64, run.people.iter().map(|row| row.participant()));
    page.subtitle = format!("{}, on {sample}", first.formula);
    for row in run.warnings.iter() {
        page.warn(
            &format!("{}.", capitalised(&row.warning)),
            &format!("{}.", capitalised(&row.advice)),
            &row.concerns,
        );
    }
    page.section("Effects");
    page.text(
        "An estimate is the change in the population’s mean for one unit of a predictor, or its difference from the \
         first category. P(sign) is the probability that the effect has the sign of its estimate.",
    );
    table_of_effects(page, run, true);
    page.folded("The intercepts: the means where every predictor is 0", |page| {
        table_of_effects(page, run, false)
    });
    by_predictor(page, run);
    if run.formulas.len() > 1 {
        page.section("Formulas");
        page.text("The log-likelihood of left-out moves, minus that under the first formula. Higher is better; a gain within two standard errors of 0 is a tie.");
        let lines = run
            .formulas
            .iter()
            .map(|row| vec![row.formula.clone(), fixed(row.gain.value, 1), fixed(row.gain.se, 1)]);
        page.table(&["Formula", "Gain (nats)", "SE"], 1, &Vec::from_iter(lines));
    }
    predictive(page, run);

    let (settings, has) =
        (run.record.settings(), |name: &str| run.effects.iter().any(|row| row.parameter == name));
    page.say(format!(
        "We fitted {} to {sample} in one hierarchical Bayesian model, with the formula “{}”.",
        methods::model(settings),
        first.formula
    ));
    page.say(format!(
        "Formulas applied on each parameter’s fitting scale, and a parameter without one varied by person only. Intercepts \
         had planfit’s weak normal prior, and slopes a normal prior around 0 of the same width, for a difference between \
         categories or of two standard deviations. The covariance of any random effects had an inverse Wishart prior worth \
         {PRIOR_PEOPLE} people."
    ));
    methods::limits(page, &settings["fit"]);
    let is_exact = first.emulator_nll.is_nan();
    page.say(format!(
        "We ran {CHAINS} chains of Hamiltonian Monte Carlo{} for {} iterations of \
         warm-up and {} draws (R-hat at most {:.3}; effective sample size at least {:.0}).",
        if is_exact { "" } else { ", with jumps between each person’s modes," },
        shown(&settings["length"]["warmup"]),
        shown(&settings["length"]["draws"]),
        first.r_hat,
        first.ess
    ));
    if is_exact {
        page.say(format!(
            "The likelihood was exact. On a sample of the moves its negative logarithm was {:.3} per move.",
            first.nll.value
        ));
    } else {
        page.say(format!(
        "The likelihood was that of a neural emulator, trained on simulations of the model alone. On a sample of the \
         moves its negative log-likelihood was {:.3} per move, and that of the model’s own searches {:.3} ± {:.3}, by \
         inverse binomial sampling (van Opheusden, Acerbi & Ma, 2020) with {}.",
        first.emulator_nll, first.nll.value, first.nll.se, counted(REPEATS as usize, "repeat")
    ));
    }
    if let Some(row) = run.effects.iter().find(|row| row.parameter == HORIZON) {
        page.say(super::lookahead::DEFINITION);
        if row.model != run.effects[0].model {
            page.say("Its effects came from a second such fit of that model, in which every parameter had every term.");
        }
    }
    page.say("Effects are linear summaries of the population’s mean in natural units, with central 95% intervals and no correction for multiple tests.");
    if let metrics @ [_, ..] =
        &Vec::from_iter(["planning_depth", "heuristic_quality"].into_iter().filter(|name| has(name)))[..]
    {
        page.say(format!("Values of {} came from polynomials in the parameters, fitted to the model’s own results in fixed positions.", listed(metrics)));
    }
    if run.formulas.len() > 1 {
        page.say("Formulas were compared by leaving out one move at a time, by importance sampling.");
    }
    Ok(())
}
