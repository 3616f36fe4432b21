use super::common::Common;
use super::fitting::{FitArgs, FitRow, FitTable};
use super::input::{Need, TrialArgs};
use super::output::OutputArgs;
use super::table::{print_line, print_table};
use crate::data::{Cell, CsvFile};
use crate::gaussian::invert;
use crate::model::{Model, Parameter};
use crate::study::fit::{Fit, INTERVAL_Z, Space, Task, fit_all};
use crate::study::recover::{Depths, Measure, Recovered, draw_truths, play, positions};
use crate::study::run::{Fingerprint, Run};
use crate::study::units::{Keys, PARTICIPANT};
use anyhow::{Context, Result, ensure};
use serde_json::json;
use std::ops::RangeInclusive;

/// Test whether fits find known parameters, on the positions of a log
///
/// Simulates people with random parameters, fits them, and compares. Writes summary.csv (correlation,
/// slope, bias and interval coverage for each parameter and planning depth), recovery.csv (each true
/// and fitted value), tradeoffs.csv and params.csv.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  planfit recover moves.csv --people 40 --effort quick
  planfit recover moves.csv --people 200 --moves 300 --range stop_prob=0.002:0.02")]
pub struct Args {
    #[command(flatten)]
    trials: TrialArgs,
    /// How many people to simulate
    #[arg(long, value_name = "N", default_value_t = 40, value_parser = clap::value_parser!(u32).range(3..=10_000), help_heading = HEADING)]
    people: u32,
    /// Moves a person [default: as many as the log's participants made]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=100_000), help_heading = HEADING)]
    moves: Option<u32>,
    /// Where one parameter's true values lie; repeat for more [default: a plausible range]
    #[arg(long, value_name = "NAME=LOW:HIGH", value_parser = parse_range, help_heading = HEADING)]
    range: Vec<(String, [f64; 2])>,
    /// The model: main or no-tree
    #[arg(long, value_name = "NAME", default_value = "main", value_parser = Model::named, help_heading = HEADING)]
    model: &'static Model,
    #[command(flatten)]
    fitting: FitArgs,
    #[command(flatten)]
    output: OutputArgs,
}

const HEADING: &str = "Simulated people";

fn parse_range(text: &str) -> Result<(String, [f64; 2]), &'static str> {
    let parse = || {
        let (name, range) = text.split_once('=')?;
        let (low, high) = range.split_once(':')?;
        Some((name.trim().to_owned(), [low.trim().parse().ok()?, high.trim().parse().ok()?]))
    };
    parse()
        .filter(|(_, [low, high])| low <= high)
        .ok_or("write it as NAME=LOW:HIGH, such as drop_rate=0.1:0.4")
}

impl Args {
    fn ranges(&self) -> Result<Vec<RangeInclusive<f64>>> {
        let mut ranges: Vec<_> =
            self.model.parameters.iter().map(|parameter| parameter.plausible.clone()).collect();
        for (name, [low, high]) in &self.range {
            let index = self
                .model
                .index_of(name)
                .with_context(|| format!("--range: model {} has no parameter `{name}`", self.model.name))?;
            let bounds = &self.model.parameters[index].bounds;
            ensure!(
                bounds.contains(low) && bounds.contains(high),
                "--range: {name} must lie within the bounds of the fit, {} to {}",
                bounds.start(),
                bounds.end()
            );
            ranges[index] = *low..=*high;
        }
        Ok(ranges)
    }
}

/// A simulated person whose fit succeeded.
struct Person<'a> {
    id: usize,
    truth: &'a [f64],
    fit: &'a Fit,
    depths: Depths,
}

pub fn run(args: Args, common: &Common) -> Result<()> {
    let (model, ranges, method) = (args.model, args.ranges()?, args.fitting.method()?);
    let space = &args.fitting.spaces(&[model])?[0];
    let log = args.trials.read(common, Need::Boards)?;
    let units = Keys::participant(&log).units();
    let settings = json!({
        "model": model.name, "people": args.people, "moves": args.moves, "ranges": ranges, "fit": args.fitting.recorded(method),
    });
    let run = args.output.open(common, "recover", &settings)?;

    let truths = draw_truths(space, &ranges, args.people as usize, common.seed().named("truths"));
    let task = |(index, truth): (usize, Vec<f64>)| {
        let seed = common.seed().nth(index as u64);
        let positions = positions(&units, index, args.moves.map(|moves| moves as usize));
        Task {
            name: format!("simulated person {}", index + 1),
            space,
            fold: None,
            observations: play(&positions, &model.planner(&truth), seed.named("moves")),
            seed: seed.named("fit"),
            extra: (truth, Fingerprint::of(&())),
        }
    };
    let tasks: Vec<_> = truths.into_iter().enumerate().map(task).collect();
    let fitted = fit_all(&run, &tasks, &method, |task, fit| {
        Depths::measure(space, &task.observations, &task.extra.0, fit, task.seed.named("depth"))
    })?;

    let people = tasks.iter().zip(&fitted.results).enumerate().filter_map(|(index, (task, result))| {
        let (fit, depths) = result.as_ref()?;
        Some(Person { id: index + 1, truth: &task.extra.0, fit, depths: *depths })
    });
    let people: Vec<Person> = people.collect();
    let weak = space.weak_prior();
    let prior_depths = Depths::interval(
        space,
        &tasks[0].observations,
        &weak.mean,
        invert(weak.precision),
        common.seed().named("prior"),
    );
    let rows = people.iter().map(|person| FitRow {
        keys: vec![person.id.to_string()],
        model,
        fit: person.fit,
        test: None,
    });
    FitTable {
        key_names: vec![PARTICIPANT.into()],
        method,
        rows: rows.collect(),
        populations: &fitted.populations,
    }
    .write(&run)?;
    let measures = measures(space, &people, prior_depths);
    write_values(&run, &people, &measures)?;
    report_summary(&run, &measures)?;
    report_trade_offs(&run, &measures[..space.free().count()])?;
    run.finish()
}

/// The free parameters, then planning depth.
fn measures(space: &Space, people: &[Person], prior_depths: [f64; 2]) -> Vec<Measure> {
    let of_parameter = |(index, parameter): (usize, &Parameter)| {
        let recovered = |person: &Person| Recovered {
            truth: person.truth[index],
            estimate: person.fit.values[index],
            interval: person.fit.intervals[index].expect("a free parameter has an interval"),
        };
        let centre = parameter.scale.coordinate(parameter.prior_median);
        Measure {
            name: parameter.name,
            scale: Some(parameter.scale),
            prior_interval: [-INTERVAL_Z, INTERVAL_Z]
                .map(|z| parameter.bounded_value(centre + z * parameter.prior_sd)),
            people: people.iter().map(recovered).collect(),
        }
    };
    let depth = |&Person { depths: Depths { truth, estimate, interval }, .. }| Recovered {
        truth,
        estimate,
        interval,
    };
    let depth = Measure {
        name: "planning_depth",
        scale: None,
        prior_interval: prior_depths,
        people: people.iter().map(depth).collect(),
    };
    space.free().map(of_parameter).chain([depth]).collect()
}

fn write_values(run: &Run, people: &[Person], measures: &[Measure]) -> Result<()> {
    let header = [PARTICIPANT, "parameter", "truth", "estimate", "lo", "hi", "covered"];
    let mut file = CsvFile::create(&run.path("recovery.csv"), header)?;
    for measure in measures {
        for (person, recovered) in people.iter().zip(&measure.people) {
            let Recovered { truth, estimate, interval: [low, high] } = *recovered;
            let numbers = [truth, estimate, low, high].map(Cell::rounded);
            file.row(
                [person.id.into(), measure.name.into()]
                    .into_iter()
                    .chain(numbers)
                    .chain([recovered.is_covered().into()]),
            )?;
        }
    }
    Ok(file.finish()?)
}

fn report_summary(run: &Run, measures: &[Measure]) -> Result<()> {
    let header = ["parameter", "correlation", "slope", "bias", "rmse", "coverage", "width_vs_prior"];
    let mut file = CsvFile::create(&run.path("summary.csv"), header)?;
    let mut lines = Vec::new();
    for measure in measures {
        let numbers = [
            measure.correlation(),
            measure.slope(),
            measure.bias(),
            measure.root_mean_square_error(),
            measure.coverage(),
            measure.relative_width(),
        ];
        file.row([measure.name.into()].into_iter().chain(numbers.map(Cell::rounded)))?;
        lines.push(
            [measure.name.to_owned()]
                .into_iter()
                .chain(numbers.map(|number| format!("{number:.3}")))
                .collect(),
        );
    }
    file.finish()?;
    Ok(print_table(&header, &lines)?)
}

fn report_trade_offs(run: &Run, measures: &[Measure]) -> Result<()> {
    const SHOWN: usize = 3;
    let mut pairs = Vec::new();
    for (index, first) in measures.iter().enumerate() {
        pairs.extend(
            measures[index + 1..].iter().map(|second| (first.name, second.name, first.trade_off(second))),
        );
    }
    pairs.sort_by(|a, b| b.2.abs().total_cmp(&a.2.abs()));
    let mut file = CsvFile::create(&run.path("tradeoffs.csv"), ["parameter", "other", "error_correlation"])?;
    for &(first, second, correlation) in &pairs {
        file.row([first.into(), second.into(), Cell::rounded(correlation)])?;
    }
    file.finish()?;
    for (first, second, correlation) in pairs.iter().take(SHOWN) {
        print_line(format_args!("Errors in {first} and {second} correlate at {correlation:.2}."))?;
    }
    Ok(())
}
