//! Metrics by session or condition, and playing strength by metrics.

use analysis::trend::provenance::Provenance;
use analysis::trend::testing::Value;
use anyhow::{Context, Result};
use api::trend::{BetterTest, Explanation, Trends};
use data::Keyed;
use data::frame::REWRITE;
use draw::axis::Axis;
use draw::charts::{PERSON, WIDE, forest};
use draw::figure::Figure;
use draw::glossary::{self, capitalised};
use draw::numbers::{brief, counted, fixed, listed, p_value, shown};
use draw::page::Page;
use draw::palette::{SKY, VERMILION};
use draw::plot::{PANEL_WIDTH, Plot};
use draw::style::{Shape, Style};
use draw::svg::{Paint, Svg};
use run::Finished;
use stats::{Estimate, Interval, group_by};

const FITTED: Style = Style(VERMILION, Shape::Line);
const PERSONS_LINE: Style = Style(SKY, Shape::Line);
/// A predictor with more values, such as age, gets no mean at each.
const MOST_LEVELS: usize = 20;

type Row<'a> = &'a Keyed<Value>;

fn mean<'a>(rows: impl Iterator<Item = Row<'a>>) -> Interval {
    Estimate::across_people(rows.map(|row| (row.participant(), row.value.0))).0.within(1.0)
}

fn by_number(
    metric: &str,
    predictor: &str,
    rows: &[Row],
    [intercept, slope]: [f64; 2],
    has_means: bool,
) -> Result<Svg> {
    let mut points = Vec::new();
    for &row in rows {
        let x = row.key(predictor).parse().ok().filter(|x: &f64| x.is_finite());
        let x = x.with_context(|| format!("values.csv lacks a number in `{predictor}`; {REWRITE}"))?;
        points.push(([x, row.value.0], row));
    }
    points.sort_by(|a, b| a.0[0].total_cmp(&b.0[0]));
    let people = group_by(&points, |(_, row)| row.participant());
    let levels = points.chunk_by(|a, b| a.0[0] == b.0[0]).filter(|_| has_means);
    let means: Vec<_> =
        levels.map(|level| (level[0].0[0], mean(level.iter().map(|(_, row)| *row)))).collect();
    let axis = if points.iter().all(|([x, _], _)| x.fract() == 0.0) { Axis::whole } else { Axis::linear };
    let lines = people.iter().map(|(_, own)| own.iter().map(|(point, _)| *point));
    let singles = people.iter().filter(|(_, own)| own.len() == 1).map(|(_, own)| own[0].0);
    let ends = [points[0], points[points.len() - 1]].map(|([x, _], _)| [x, intercept + slope * x]);
    let plot = Plot::new(metric, axis(&capitalised(predictor)), Axis::linear(glossary::unit(metric)))
        .sized(PANEL_WIDTH, 170.0)
        .lines(lines, Paint::stroke(SKY, (30.0 / people.len() as f64).clamp(0.2, 0.7)).faded(0.6))
        .cloud(singles, PERSON);
    Ok(plot.series(ends, FITTED).curve(&means, Style::HUMAN).draw())
}

fn by_condition(metric: &str, predictor: &str, rows: &[Row], categories: &[&str]) -> Svg {
    let (mut means, mut values) = (Vec::new(), Vec::new());
    for &level in categories {
        let own = rows.iter().copied().filter(|row| row.key(predictor) == level);
        means.push((level.to_owned(), mean(own.clone())));
        values.push(own.map(|row| row.value.0).collect());
    }
    let title = format!("{metric} by {predictor}");
    forest(&title, Axis::linear(glossary::unit(metric)), &means, &values, WIDE).draw()
}

pub fn of_trends(page: &mut Page, run: &Finished<Trends>) -> Result<()> {
    let predictor =
        &run.tests.first().with_context(|| format!("tests.csv has no rows; {REWRITE}"))?.predictor;
    let (mut panels, mut metrics, mut is_numeric) = (Vec::new(), Vec::new(), false);
    let controls = &run.record.settings()["analysis"]["question"]["controls"];
    let controls =
        if controls.is_null() { String::new() } else { format!(", allowing for {}", shown(controls)) };
    let levels = run.values.groups(|row| row.key(predictor));
    let has_peers = |rows: &Vec<Row>| rows.iter().any(|row| row.participant() != rows[0].participant());
    let has_means = levels.len() <= MOST_LEVELS && levels.iter().any(|(_, rows)| has_peers(rows));
    for (metric, rows) in run.values.groups(|row| &row.metric) {
        let row = |name: &str| run.coefficients.iter().find(|row| row.metric == *metric && row.term == name);
        // With controls, the line is that at their means, and so passes through the middle of the points.
        let middle = |of: &dyn Fn(&Row) -> f64| stats::mean(&Vec::from_iter(rows.iter().map(of)));
        let line = row("intercept").zip(row(predictor)).map(|(a, b)| {
            match (controls.is_empty(), b.effect.estimate) {
                (true, slope) => [a.effect.estimate, slope],
                (false, slope) => [
                    middle(&|row| row.value.0 - slope * row.key(predictor).parse().unwrap_or(f64::NAN)),
                    slope,
                ],
            }
        });
        is_numeric |= line.is_some();
        panels.push(match line {
            Some(line) => by_number(metric, predictor, &rows, line, has_means)?,
            None => by_condition(metric, predictor, &rows, &run.categories(metric)),
        });
        metrics.push(metric);
    }
    let (metrics, people) = (listed(&metrics), run.values.groups(Keyed::participant).len());
    let people = counted(people, "participant");
    page.subtitle = format!("{metrics} by {predictor}, in {people}");
    page.section(&format!("By {predictor}"));
    let has_lines = is_numeric && run.tests.iter().any(|test| test.n_units > test.n_participants);
    let mut legend = vec![("Participant", if has_lines { PERSONS_LINE } else { PERSON })];
    legend.extend(is_numeric.then_some(("Fitted line", FITTED)));
    let caption = if has_means || !is_numeric {
        legend.insert(0, ("Mean", if is_numeric { Style::HUMAN } else { Style::ESTIMATE }));
        "Means, with one standard error across participants, over the single participants."
    } else {
        "The single participants, and the fitted line."
    };
    page.figure(Figure::new("trend", panels, caption).with_legend(legend));

    for test in run.tests.iter().filter(|test| test.singular) {
        let text = "A variance between people was estimated as 0, or a correlation as 1 or −1.";
        page.warn(&format!("The fit of {} is singular.", test.metric), text, "");
    }
    tables_of_tests(page, run, predictor);
    let coding = if is_numeric { "as a number" } else { "as a factor" };
    page.say(format!(
        "We regressed {metrics} on {predictor} ({coding}) in {people}{controls}, after averaging the rows of each unit."
    ));
    let shares = run
        .tests
        .iter()
        .filter_map(|test| Some(format!("{} for {}", fixed(test.shrinkage?, 2), test.metric)));
    if let shares @ [_, ..] = &Vec::from_iter(shares)[..] {
        page.say(format!(
            "A posterior estimate is drawn towards its prior, so we first divided differences by the share of the prior’s \
             variance that the moves had removed ({}).",
            listed(shares)
        ));
        if run.tests.iter().any(|test| test.has_doubtful_share()) {
            page.say("For planning depth, the interval allows for that share to be off by two thirds (Fieller’s method).");
        }
        page.note("The values are corrected for their shrinkage. Single ones scatter widely, and may be impossible; read only their means.");
    }
    for (effects, rows) in run.tests.groups(|test| test.random_effects.as_str()) {
        let model = match effects {
            "none" => "a plain linear regression",
            "slopes" => "a linear mixed model with a random intercept and slope for each participant",
            _ => "a linear mixed model with a random intercept for each participant",
        };
        let metrics: Vec<_> = rows.iter().map(|row| &row.metric).collect();
        let whose = if rows.len() == run.tests.len() { "each".into() } else { listed(&metrics) };
        page.say(format!("For {whose} we used {model}."));
    }
    if run.tests.iter().any(|test| test.metric.starts_with("logit(")) {
        page.say("The logit of a rate r is ln((r + 0.01) / (1.01 − r)), which is finite at 0 and 1.");
    }
    let plain = run.tests.iter().filter(|test| test.random_effects == "none").count();
    let (estimates, freedom) = match plain {
        0 => ("restricted maximum likelihood", " with Satterthwaite’s degrees of freedom"),
        _ if plain == run.tests.len() => ("least squares", ""),
        _ => (
            "least squares or, in the mixed models, restricted maximum likelihood",
            ", in the mixed models with Satterthwaite’s degrees of freedom",
        ),
    };
    let tests = match run.tests[0].f_test {
        Some(_) => format!("t and F tests{freedom}"),
        None => "likelihood-ratio tests".into(),
    };
    page.say(format!(
        "Estimates are from {estimates}, and p-values from {tests}, without correction for multiple tests."
    ));
    provenance(page, &run.provenance);
    Ok(())
}

fn tables_of_tests(page: &mut Page, run: &Trends, predictor: &str) {
    let lines = run.slopes().map(|row| {
        let test = row.test.as_ref().map(|test| [brief(test.t), freedom(row.df), p_value(test.p_value)]);
        let names = [row.metric.clone(), row.term.clone()];
        let wide =
            row.widened.as_ref().map(|own| format!("{} to {}", brief(own.wide_low), brief(own.wide_high)));
        [&names[..], &row.effect.numbers().map(brief), &test.unwrap_or_default(), &[wide.unwrap_or_default()]]
            .concat()
    });
    let header = [
        "Metric",
        "Term",
        "Estimate",
        "SE",
        "95% from",
        "to",
        "t",
        "df",
        "p",
        "With random slopes (report this)",
    ];
    page.table(&header, 2, &lines.collect::<Vec<_>>());
    let joint = run.joint_tests().map(|test| {
        let statistic = match &test.f_test {
            Some(own) => format!("F({}, {}) = {}", test.df, freedom(own.df_denominator), brief(own.f)),
            None => format!("χ²({}) = {}", test.df, brief(test.chi_square)),
        };
        vec![test.metric.clone(), statistic, p_value(test.p_value)]
    });
    if let lines @ [_, ..] = &joint.collect::<Vec<_>>()[..] {
        page.table(&["Metric", &format!("Test of {predictor} as a whole"), "p"], 2, lines);
    }
    if run.tests[0].f_test.is_none() {
        let advice = "With few people they are too small. Repeat the command to get t and F tests.";
        page.warn("These p-values come from likelihood ratios.", advice, "");
    }
    for better in run.better_test.as_deref().unwrap_or_default() {
        page.command(BetterTest::PURPOSE, &better.command);
    }
}

fn freedom(degrees: f64) -> String {
    fixed(degrees, 1).trim_end_matches(".0").into()
}

pub fn provenance(page: &mut Page, Provenance { sources, warnings }: &Provenance) {
    for doubt in warnings.as_deref().unwrap_or_default() {
        page.warn("In the input:", &format!("{}.", doubt.warning), "");
    }
    if let Some(runs @ [_, ..]) = sources.as_deref() {
        let runs = runs.iter().map(|run| format!("“planfit {}” with seed {}", run.command, run.seed));
        page.say(format!("The values came from {}.", listed(&runs.collect::<Vec<_>>())));
    }
}

pub fn of_regression(page: &mut Page, run: &Finished<Explanation>) -> Result<()> {
    let analysis = &run.record.settings()["analysis"];
    let [outcome, metrics] = ["explain", "metrics"].map(|setting| shown(&analysis[setting]));
    let whole = run.regression.first().with_context(|| format!("regression.csv has no rows; {REWRITE}"))?;
    let points = run.predictions.iter().map(|row| [row.predicted, row.observed]);
    let title = format!("{outcome}, R² = {}", fixed(whole.r_squared, 2));
    let plot = Plot::new(&title, glossary::axis("Predicted", &outcome), glossary::axis("Observed", &outcome));
    let mut panels = vec![plot.diagonal().series(points, Style::ESTIMATE).draw()];
    let mut caption = format!(
        "Observed {outcome} against its prediction from the metrics, in-sample; a dot is one unit, and the \
         dashed line is equality."
    );
    if let Some(rows @ [first, ..]) = run.changes.as_deref() {
        let title = format!("Change from {} to {}", first.from, first.to);
        let changes = rows.iter().map(|row| (row.term.clone(), Interval::around(row.change, row.se)));
        let axis = glossary::axis("Change in", &outcome);
        panels.push(forest(&title, axis, &changes.collect::<Vec<_>>(), &[], WIDE).guide_at_x(0.0).draw());
        caption += " Beside it, the observed change and each metric’s part in it, with one standard error.";
    }
    page.subtitle = format!("{outcome} on {metrics}, in {}", counted(run.predictions.len(), "unit"));
    page.section("Regression");
    page.figure(Figure::new("regression", panels, &caption));
    let within = analysis["within"].as_str();
    let within = within.map(|key| format!(" within each {key}, and averaged the slopes")).unwrap_or_default();
    page.say(format!("Following van Opheusden et al. (2021), we regressed {outcome} on {metrics}{within}."));
    if analysis["outcomes"].is_array() {
        let parts = shown(&analysis["outcomes"]);
        page.say(format!(
            "Here {outcome} is the first principal component of the standard scores of {parts}."
        ));
    }
    page.frame(&run.regression, 1);
    if let Some(table) = &run.correlations {
        page.section("Correlations");
        page.frame(table, 2);
    }
    provenance(page, &run.provenance);
    Ok(())
}
