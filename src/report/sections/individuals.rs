//! How well a measure tells people apart, and how it goes with a covariate.

use analysis::individuals::{Individual, Link, WANTED_RELIABILITY};
use api::reliability::Individuals;
use data::Frame;
use draw::axis::Axis;
use draw::charts::{WIDE, forest};
use draw::figure::Figure;
use draw::glossary::title;
use draw::numbers::{counted, fixed};
use draw::page::Page;

/// Of one measure, in words.
pub fn sentence(row: &Individual) -> String {
    let [value, low, high] = row.reliability.numbers().map(|own| fixed(own, 2));
    let needed = match row.moves_needed {
        needed if needed.is_nan() => String::new(),
        needed => format!(
            " It would be {WANTED_RELIABILITY} with about {}, against {} now.",
            counted(needed as usize, "move"),
            fixed(row.moves, 0)
        ),
    };
    format!("{} has a reliability of {value} (95% interval {low} to {high}).{needed}", title(&row.metric))
}

pub fn tables(page: &mut Page, individuals: &Frame<Individual>, links: Option<&Frame<Link>>) {
    page.frame(individuals, 1);
    if let Some(links) = links {
        page.text("The correlation is that of people’s true values with the covariate: it allows for the error of each estimate.");
        page.frame(links, 2);
    }
}

/// Of separate fits.
pub fn from_posteriors(page: &mut Page, individuals: &Frame<Individual>, links: Option<&Frame<Link>>) {
    page.section("Reliability from one fit");
    page.note("This counts only the error of the fit. If people also change from day to day, two sessions agree less well.");
    tables(page, individuals, links);
    page.say(
        "Reliability from one fit is 1 minus the ratio of the estimates’ error variance, as their posteriors give it, to \
         their variance between people. Its 95% interval is from resampling people.",
    );
    if links.is_some() {
        page.say("Correlations were corrected for attenuation by that reliability (Spearman, 1904), with the covariate taken as exact.");
    }
}

pub fn of_one_fit(page: &mut Page, run: &run::Finished<Individuals>) -> anyhow::Result<()> {
    if let Some(first) = run.individuals.first() {
        page.subtitle = format!("From one fit of {}", counted(first.n_participants, "participant"));
        let rows = Vec::from_iter(run.individuals.iter().map(|row| (title(&row.metric), row.reliability)));
        let axis = Axis::linear("Share of variance that is not error").including([0.0, 1.0]);
        let panel = forest("Reliability", axis, &rows, &[], WIDE).guide_at_x(WANTED_RELIABILITY).draw();
        page.open_with("Do the measures tell people apart?", |page| {
            page.text(&sentence(first));
            page.figure(Figure::new(
                "reliability",
                vec![panel],
                "With 95% intervals. The dashed line marks 0.8.",
            ));
        });
    }
    from_posteriors(page, &run.individuals, run.correlations.as_ref());
    super::trend::provenance(page, &run.provenance);
    Ok(())
}
