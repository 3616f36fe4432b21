//! Metrics by session or condition, and playing strength by metrics.

use super::copy_table;
use crate::methods::{self, say};
use crate::old::Mean;
use crate::source::{Record, Run, numbers};
use anyhow::Result;
use draw::axis::Axis;
use draw::charts::{PERSON, WIDE, forest};
use draw::figure::Figure;
use draw::glossary::{self, capitalised};
use draw::numbers::{brief, counted, fixed, listed, p_value};
use draw::page::Page;
use draw::palette::{SKY, VERMILION};
use draw::plot::{PANEL_WIDTH, Plot};
use draw::style::{Shape, Style};
use draw::svg::{Paint, Point, Svg};
use stats::Interval;
use stats::group_by;

const FITTED: Style = Style(VERMILION, Shape::Line);
/// A predictor with more values, such as age, gets no mean at each.
const MOST_LEVELS: usize = 20;

fn mean(rows: &[&Record]) -> Result<Interval> {
    let values = rows.iter().map(|row| Ok((row.participant(), row.number("value")?)));
    Ok(Mean::across_people(values.collect::<Result<Vec<_>>>()?).with_error())
}

fn by_number(metric: &str, predictor: &str, rows: &[Record], [intercept, slope]: [f64; 2]) -> Result<Svg> {
    let xs = numbers(rows, predictor)?;
    let points: Vec<Point> = xs.iter().zip(numbers(rows, "value")?).map(|(&x, y)| [x, y]).collect();
    let mut order: Vec<usize> = (0..rows.len()).collect();
    order.sort_by(|&a, &b| xs[a].total_cmp(&xs[b]));
    let people = group_by(order.iter().copied(), |&at| rows[at].participant());
    let levels: Vec<&[usize]> = order.chunk_by(|&a, &b| xs[a] == xs[b]).collect();
    let mut means = Vec::new();
    for level in levels.iter().filter(|_| levels.len() <= MOST_LEVELS) {
        means.push((xs[level[0]], mean(&level.iter().map(|&at| &rows[at]).collect::<Vec<_>>())?));
    }
    let axis = if xs.iter().all(|x| x.fract() == 0.0) { Axis::whole } else { Axis::linear };
    let lines = people.iter().map(|(_, own)| own.iter().map(|&at| points[at]));
    let singles = people.iter().filter(|(_, own)| own.len() == 1).map(|(_, own)| points[own[0]]);
    let ends = [order[0], order[order.len() - 1]].map(|at| [xs[at], intercept + slope * xs[at]]);
    let plot = Plot::new(metric, axis(&capitalised(predictor)), Axis::linear(glossary::unit(metric)))
        .sized(PANEL_WIDTH, 170.0)
        .lines(lines, Paint::stroke(SKY, (30.0 / people.len() as f64).clamp(0.2, 0.7)).faded(0.6))
        .cloud(singles, PERSON);
    Ok(plot.series(ends, FITTED).curve(&means, Style::HUMAN).draw())
}

fn by_condition(metric: &str, predictor: &str, rows: &[Record]) -> Result<Svg> {
    let mut levels = group_by(rows, |row| row.label(predictor));
    let rank = |level: &str| level.parse().unwrap_or(f64::INFINITY);
    levels.sort_by(|a, b| rank(a.0).total_cmp(&rank(b.0)).then(a.0.cmp(b.0)));
    let (mut means, mut values) = (Vec::new(), Vec::new());
    for (level, rows) in levels {
        means.push((level.to_owned(), mean(&rows)?));
        values.push(rows.iter().map(|row| row.number("value")).collect::<Result<_>>()?);
    }
    let title = format!("{metric} by {predictor}");
    Ok(forest(&title, Axis::linear(glossary::unit(metric)), &means, &values, WIDE).draw())
}

pub fn of_trends(page: &mut Page, run: &Run) -> Result<()> {
    let (values, tests, coefficients) =
        (run.table("values.csv")?, run.table("tests.csv")?, run.table("coefficients.csv")?);
    let (test_rows, terms) = (tests.rows(), coefficients.rows());
    let predictor = test_rows[0].text("predictor")?;
    let (mut panels, mut metrics, mut is_numeric) = (Vec::new(), Vec::new(), false);
    for (metric, rows) in values.groups("metric")? {
        let term =
            |name: &str| terms.iter().find(|row| row.label("metric") == metric && row.label("term") == name);
        panels.push(match term("intercept").zip(term(predictor)) {
            Some((intercept, slope)) => {
                is_numeric = true;
                by_number(
                    metric,
                    predictor,
                    &rows,
                    [intercept.number("estimate")?, slope.number("estimate")?],
                )?
            }
            None => by_condition(metric, predictor, &rows)?,
        });
        metrics.push(metric);
    }
    let people = counted(values.groups("participant")?.len(), "participant");
    page.subtitle = format!("{} by {predictor}, in {people}", listed(&metrics));
    page.section(&format!("By {predictor}"));
    let figure = Figure::new(
        "trend",
        panels,
        "Means, with one standard error across participants, over the single participants.",
    );
    page.figure(match is_numeric {
        true => figure.with_legend([
            ("Mean", Style::HUMAN),
            ("Fitted line", FITTED),
            ("Participant", Style(SKY, Shape::Line)),
        ]),
        false => figure.with_legend([("Mean", Style::ESTIMATE), ("Participant", PERSON)]),
    });

    let mut lines = Vec::new();
    for test in &test_rows {
        let metric = test.text("metric")?;
        if test.label("singular") == "true" {
            let text = "A variance between people was estimated as 0, or a correlation as 1 or −1.";
            page.warn(&format!("The fit of {metric} is singular."), text, "");
        }
        // The test is of all a predictor's terms together, so it stands once.
        let mut result =
            [brief(test.number("chi_square")?), test.text("df")?.into(), p_value(test.number("p_value")?)];
        for term in
            terms.iter().filter(|row| row.label("metric") == metric && row.label("term") != "intercept")
        {
            let mut cells = vec![metric.to_owned(), term.text("term")?.into()];
            for column in ["estimate", "se", "low", "high"] {
                cells.push(brief(term.number(column)?));
            }
            lines.push([cells, std::mem::take(&mut result).into()].concat());
        }
    }
    page.table(&["Metric", "Term", "Estimate", "SE", "95% from", "to", "χ²", "df", "p"], 2, &lines);
    let coding = if is_numeric { "as a number" } else { "as a factor" };
    say(
        page,
        format!(
            "We regressed {} on {predictor} ({coding}) in {people}, after averaging the rows of each unit.",
            listed(&metrics)
        ),
    );
    for (effects, rows) in tests.groups("random_effects")? {
        let model = match effects {
            "none" => "a plain linear regression",
            "slopes" => "a linear mixed model with a random intercept and slope for each participant",
            _ => "a linear mixed model with a random intercept for each participant",
        };
        let whose = if rows.len() == test_rows.len() {
            "each".into()
        } else {
            listed(&rows.iter().map(|row| row.label("metric")).collect::<Vec<_>>())
        };
        say(page, format!("For {whose} we used {model}."));
    }
    say(
        page,
        "Estimates are from restricted maximum likelihood, and p-values from likelihood-ratio tests, \
         without correction for multiple tests.",
    );
    Ok(())
}

pub fn of_regression(page: &mut Page, run: &Run) -> Result<()> {
    let (analysis, regression) = (&run.settings()["analysis"], run.table("regression.csv")?);
    let [outcome, metrics] = ["explain", "metrics"].map(|setting| methods::shown(&analysis[setting]));
    let predictions = run.table("predictions.csv")?;
    let rows = predictions.rows();
    let points =
        numbers(&rows, "predicted")?.into_iter().zip(numbers(&rows, "observed")?).map(|(x, y)| [x, y]);
    let title = format!("{outcome}, R² = {}", fixed(regression.rows()[0].number("r_squared")?, 2));
    let plot = Plot::new(&title, glossary::axis("Predicted", &outcome), glossary::axis("Observed", &outcome));
    let mut panels = vec![plot.diagonal().series(points, Style::ESTIMATE).draw()];
    let mut caption = format!(
        "Observed {outcome} against its prediction from the metrics, in-sample; a dot is one unit, and the \
         dashed line is equality."
    );
    if let Some(changes) = run.optional("changes.csv")? {
        let rows = changes.rows();
        let change = |row: &Record| {
            Ok((row.text("term")?.into(), Interval::around(row.number("change")?, row.number("se")?)))
        };
        let title = format!("Change from {} to {}", rows[0].text("from")?, rows[0].text("to")?);
        let changes: Vec<_> = rows.iter().map(change).collect::<Result<_>>()?;
        panels.push(
            forest(&title, glossary::axis("Change in", &outcome), &changes, &[], WIDE).guide_at_x(0.0).draw(),
        );
        caption += " Beside it, the observed change and each metric’s part in it, with one standard error.";
    }
    page.subtitle = format!("{outcome} on {metrics}, in {}", counted(rows.len(), "unit"));
    page.section("Regression");
    page.figure(Figure::new("regression", panels, &caption));
    let within =
        analysis["within"].as_str().map(|key| format!(" within each {key}, and averaged the slopes"));
    say(
        page,
        format!(
            "Following van Opheusden et al. (2021), we regressed {outcome} on {metrics}{}.",
            within.unwrap_or_default()
        ),
    );
    copy_table(page, &regression, 1)
}
