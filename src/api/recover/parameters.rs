//! Parameter recovery: true against fitted values of one model.

use super::design::Study;
use analysis::lookahead::HORIZON;
use analysis::recover::{Measure, Recovered, depths, horizons, prior_depths, prior_horizons};
use anyhow::Result;
use data::Frame;
use data::units::PARTICIPANT;
use infer::table::{FitRow, Learnt};
use infer::{Space, Task, fit_all};
use model::Parameter;
use run::{Outcome, proceed};
use stats::Z_90;

data::columns! {
    pub struct Value {
        parameter: String, truth: f64, estimate: f64, lo: f64, hi: f64, covered: bool, rank: Option<f64>,
    }
    pub struct Summary {
        parameter: String, correlation: f64, slope: f64, bias: f64, rmse: f64, coverage: f64, width_vs_prior: f64,
        calibration_p: Option<f64>,
    }
    pub struct TradeOff { parameter: String, other: String, error_correlation: f64 }
}

data::tables! {
    pub struct Tables { recovery: Frame<Value>, summary: Frame<Summary>, tradeoffs: Frame<TradeOff> }
}

pub(super) fn recover(study: &Study, space: &Space) -> Result<Outcome<(Frame<FitRow>, Learnt, Tables)>> {
    let truths = study.truths(space, 0, study.seed)?;
    let task = |(index, truth): (usize, &Vec<f64>)| {
        let seed = study.seed.nth(index as u64);
        let moves = study.play(index, &space.model.planner(truth), seed.named("moves"));
        Task::new(format!("simulated person {}", index + 1), space, moves, seed.named("fit"))
    };
    let tasks: Vec<_> = truths.iter().enumerate().map(task).collect();
    let fitted = proceed!(fit_all(study.run, &tasks, &study.method, |at, fit, planners| {
        let of = if space.model.has_horizon() { horizons } else { depths };
        of(&tasks[at], &truths[at], fit, planners)
    }));

    let of_parameter = |(index, parameter): (usize, &Parameter)| {
        let people = fitted.done.iter().map(|done| Recovered {
            truth: truths[done.index][index],
            estimate: done.fit.values[index],
            interval: done.fit.intervals[index].expect("a free parameter has an interval"),
            rank: done.fit.posterior.as_ref().map(|own| {
                Recovered::rank_among(truths[done.index][index], own.draws.iter().map(|draw| draw[index]))
            }),
        });
        let centre = parameter.scale.coordinate(parameter.prior_median);
        let prior_interval = [-Z_90, Z_90].map(|z| parameter.bounded_value(centre + z * parameter.prior_sd));
        Measure {
            name: parameter.name.to_string(),
            scale: Some(parameter.scale),
            prior_interval,
            people: people.collect(),
        }
    };
    let mut measures: Vec<Measure> = space.free().map(of_parameter).collect();
    let tradeoffs = trade_offs(&measures);
    if space.model.searches() || space.model.has_horizon() {
        let (people, seed) =
            (fitted.done.iter().map(|done| done.sequel).collect(), study.seed.named("prior"));
        let (name, prior_interval) = match space.model.searches() {
            true => ("planning_depth", prior_depths(&tasks[0], seed)),
            false => (HORIZON, prior_horizons(space, seed)?),
        };
        measures.push(Measure { name: name.into(), scale: None, prior_interval, people });
    }
    let (id, mut recovery) = (|at: usize| vec![(at + 1).to_string()], Frame::new(&[PARTICIPANT]));
    for measure in &measures {
        for (done, one @ &Recovered { truth, estimate, interval: [lo, hi], rank }) in
            fitted.done.iter().zip(&measure.people)
        {
            let (parameter, covered) = (measure.name.clone(), one.is_covered());
            recovery.push(&id(done.index), Value { parameter, truth, estimate, lo, hi, covered, rank });
        }
    }
    let summary = measures.iter().map(|measure| Summary {
        parameter: measure.name.clone(),
        correlation: measure.correlation(),
        slope: measure.slope(),
        bias: measure.bias(),
        rmse: measure.root_mean_square_error(),
        coverage: measure.coverage(),
        width_vs_prior: measure.relative_width(),
        calibration_p: measure
            .calibration()
            .filter(|_| study.options.from_prior && study.method.prior == infer::Prior::Weak),
    });
    let params = fitted.params(&[PARTICIPANT], id, |_| None);
    Ok(Outcome::Done((params, fitted.learnt, Tables { recovery, summary: summary.collect(), tradeoffs })))
}

/// The strongest first.
fn trade_offs(measures: &[Measure]) -> Frame<TradeOff> {
    let mut pairs = Vec::new();
    for (index, first) in measures.iter().enumerate() {
        pairs.extend(measures[index + 1..].iter().map(|second| TradeOff {
            parameter: first.name.clone(),
            other: second.name.clone(),
            error_correlation: first.trade_off(second),
        }));
    }
    pairs.sort_by(|a, b| b.error_correlation.abs().total_cmp(&a.error_correlation.abs()));
    pairs.into_iter().collect()
}
