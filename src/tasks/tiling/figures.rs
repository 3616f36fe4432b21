//! The pages of the tiling runs.

use super::fit::Lapses;
use super::performance::{Compared, HUMAN, Performance, Simulated, Summary};
use super::train::{Trained, Validation};
use anyhow::Result;
use draw::charts::{WIDE, forest, training_curves};
use draw::numbers::{counted, listed, shown};
use draw::{axis::Axis, figure::Figure, page::Page, plot::Plot, style::Style};
use run::{Finished, Record};
use stats::Interval;

const PAPER: &str = "Prystawski et al. (2021)";

pub fn of_puzzles<T>(page: &mut Page, _: &T) -> Result<()> {
    page.text("This kind of run has no figures. Its results are in the folder’s CSV files.");
    Ok(())
}

pub fn of_training(page: &mut Page, run: &Finished<Trained>) -> Result<()> {
    let panel = |title, label, y: fn(&Validation) -> f64| {
        let line = run.training.iter().map(|row| ([row.episodes.into(), y(row)], row.kept));
        training_curves(title, "Episodes", label, &[line.collect()])
    };
    let score = panel("Score", "Mean reward", |row| row.validation_score);
    let success = panel("Success", "Share solved", |row| row.validation_solve_rate);
    let caption = "On the validation puzzles, with a tenth of the placements at random. A ring marks the \
                   weights that were kept.";
    page.figure(Figure::new("training", vec![score, success], caption));
    let [episodes, puzzles, kind] =
        ["episodes", "puzzles", "kind"].map(|name| shown(&run.record.settings()["training"][name]));
    page.say(format!(
        "Following {PAPER}, we trained a network by deep Q-learning for {episodes} episodes on {puzzles} generated \
         puzzles of the type “{kind}”, and kept the weights that scored best on validation puzzles."
    ));
    Ok(())
}

pub fn of_simulation(page: &mut Page, run: &Finished<Simulated>) -> Result<()> {
    performance(page, &run.performance, &run.record);
    Ok(())
}

pub fn of_comparison(page: &mut Page, run: &Finished<Compared>) -> Result<()> {
    performance(page, &run.performance, &run.record);
    page.section("Correlations with the people’s mean log score");
    page.frame(&run.correlations, 1);
    page.say("We correlated mean log scores with the people’s across puzzles; intervals (95%) are Fisher’s.");
    Ok(())
}

fn title(kind: &str) -> &str {
    if kind.is_empty() { "Puzzles" } else { kind }
}

fn performance(page: &mut Page, Performance { summary, scores, steps }: &Performance, record: &Record) {
    let agents = Vec::from_iter(summary.groups(|row| &*row.group.agent).into_iter().map(|(name, _)| name));
    page.subtitle = counted(scores.groups(|row| &row.puzzle).len(), "puzzle");
    let panels = summary.groups(|row| &row.group.r#type).into_iter().map(|(kind, rows)| {
        let rate = |row: &Summary| Interval::around(row.solve_rate, row.solve_rate_sem);
        let rates = rows.iter().map(|row| (row.group.agent.clone(), rate(row)));
        let axis = Axis::linear("Share solved").including([0.0, 1.0]);
        forest(title(kind), axis, &Vec::from_iter(rates), &[], WIDE).draw()
    });
    page.section("Success");
    let caption = "Means over the puzzles of each type, with one standard error.";
    page.figure(Figure::new("success", panels.collect(), caption));
    page.frame(summary, 2);

    let legend = agents.iter().enumerate().map(|(index, &agent)| (agent, Style::nth(index)));
    let panels = steps.groups(|row| &row.group.r#type).into_iter().map(|(kind, rows)| {
        let mut plot = Plot::new(title(kind), Axis::whole("Step"), Axis::linear("Squares").including([0.0]));
        for (agent, style) in legend.clone() {
            let own = rows.iter().filter(|row| row.group.agent == agent);
            plot = plot.series(own.map(|row| [row.step as f64, row.piece_size]), style);
        }
        plot.draw()
    });
    page.section("Large pieces first?");
    let figure = Figure::new("piece-size", panels.collect(), "The mean size of the piece at each step.");
    page.figure(figure.with_legend(legend));

    let quoted = agents.iter().filter(|&&agent| agent != HUMAN).map(|agent| format!("“{agent}”"));
    let (agents, runs) = (listed(&Vec::from_iter(quoted)), shown(&record.settings()["runs"]));
    page.say(format!("Following {PAPER}, we let {agents} attempt each of {} {runs} times.", page.subtitle));
}

pub fn of_fit(page: &mut Page, run: &Finished<Lapses>) -> Result<()> {
    page.subtitle = counted(run.params.groups(|row| row.participant()).len(), "participant");
    let lines: Vec<_> = run.summary.iter().map(|row| (row.agent.clone(), row.fit.lapse)).collect();
    let by_agent = run.params.groups(|row| &row.agent).into_iter();
    let people = by_agent.map(|(_, rows)| rows.iter().map(|row| row.fit.lapse.value).collect());
    let axis = Axis::linear("Share of placements").including([0.0, 1.0]);
    let panel = forest("Lapse rate", axis, &lines, &Vec::from_iter(people), WIDE).draw();
    let caption = "One rate for everybody, with its 90% interval. A pale dot is one participant.";
    page.figure(Figure::new("lapse", vec![panel], caption));
    page.frame(&run.summary, 1);
    page.say(format!(
        "We fitted the lapse rates of agents after {PAPER} to the placements of {}, by exact maximum \
         likelihood. Intervals (90%) come from the likelihood ratio.",
        page.subtitle
    ));
    Ok(())
}
