//! Parameter recovery: true against fitted values of one model.

use super::Args;
use crate::common::Common;
use crate::fitting::{FitRow, FitTable};
use crate::table::{print_line, print_table};
use analysis::recover::{Depths, Measure, Recovered, draw_truths, play, positions};
use anyhow::Result;
use data::units::{PARTICIPANT, Unit};
use data::{Cell, CsvFile};
use infer::{Fit, INTERVAL_Z, Space, Task, fit_all};
use model::Parameter;
use run::{Fingerprint, Run};
use stats::gaussian::invert;

/// A simulated person whose fit succeeded.
struct Person<'a> {
    id: usize,
    truth: &'a [f64],
    fit: &'a Fit,
    depths: Depths,
}

pub fn run(args: &Args, space: &Space, units: &[Unit], run: Run, common: &Common) -> Result<()> {
    let (model, method) = (&space.model, args.fitting.method()?);
    let ranges = args.ranges(model, std::slice::from_ref(model))?;
    let truths = draw_truths(space, &ranges, args.people as usize, common.seed().named("truths"));
    let task = |(index, truth): (usize, Vec<f64>)| {
        let seed = common.seed().nth(index as u64);
        let positions = positions(units, index, args.moves.map(|moves| moves as usize));
        Task {
            name: format!("simulated person {}", index + 1),
            space,
            fold: None,
            observations: play(&positions, &model.planner(&truth), seed.named("moves")),
            is_validation: Vec::new(),
            seed: seed.named("fit"),
            extra: (truth, Fingerprint::of(&())),
        }
    };
    let tasks: Vec<_> = truths.into_iter().enumerate().map(task).collect();
    let fitted = fit_all(&run, &tasks, &method, |task, fit, _| {
        Depths::measure(space, &task.observations, &task.extra.0, fit, task.seed.named("depth"))
    })?;

    let people = tasks.iter().zip(&fitted.results).enumerate().filter_map(|(index, (task, result))| {
        let (fit, depths) = result.as_ref()?;
        Some(Person { id: index + 1, truth: &task.extra.0, fit, depths: *depths })
    });
    let people: Vec<Person> = people.collect();
    let prior_depths = model.searches().then(|| {
        let weak = space.weak_prior();
        Depths::interval(
            space,
            &tasks[0].observations,
            &weak.mean,
            invert(weak.precision),
            common.seed().named("prior"),
        )
    });
    let rows = people.iter().map(|person| FitRow {
        keys: vec![person.id.to_string()],
        model,
        fold: None,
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
    run.old_finish()
}

/// The free parameters, then planning depth if the model searches.
fn measures(space: &Space, people: &[Person], prior_depths: Option<[f64; 2]>) -> Vec<Measure> {
    let of_parameter = |(index, parameter): (usize, &Parameter)| {
        let recovered = |person: &Person| Recovered {
            truth: person.truth[index],
            estimate: person.fit.values[index],
            interval: person.fit.intervals[index].expect("a free parameter has an interval"),
        };
        let centre = parameter.scale.coordinate(parameter.prior_median);
        Measure {
            name: parameter.name.to_string(),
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
    let depth = prior_depths.map(|prior_interval| Measure {
        name: "planning_depth".into(),
        scale: None,
        prior_interval,
        people: people.iter().map(depth).collect(),
    });
    space.free().map(of_parameter).chain(depth).collect()
}

fn write_values(run: &Run, people: &[Person], measures: &[Measure]) -> Result<()> {
    let header = [PARTICIPANT, "parameter", "truth", "estimate", "lo", "hi", "covered"];
    let mut file = CsvFile::create(&run.path("recovery.csv"), header)?;
    for measure in measures {
        for (person, recovered) in people.iter().zip(&measure.people) {
            let Recovered { truth, estimate, interval: [low, high] } = *recovered;
            let numbers = [truth, estimate, low, high].map(Cell::rounded);
            file.row(
                [person.id.into(), measure.name.as_str().into()]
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
        file.row([measure.name.as_str().into()].into_iter().chain(numbers.map(Cell::rounded)))?;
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
            measures[index + 1..].iter().map(|second| (&*first.name, &*second.name, first.trade_off(second))),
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
