//! Response times from search effort, by a straight line between their logarithms.

use super::case::Case;
use super::measures::{Measure, pearson, varies};
use super::piece_count;
use stats::{mean, slope};

const LEAST_TRIALS: usize = 5;

/// The least-squares line of log milliseconds on log effort.
struct Line {
    mean_effort: f64,
    mean_time: f64,
    slope: f64,
    count: f64,
    effort_squares: f64,
}

impl Line {
    fn through(efforts: &[f64], times: &[f64]) -> Option<Self> {
        let mean_effort = mean(efforts);
        (efforts.len() >= LEAST_TRIALS && varies(efforts)).then(|| Self {
            mean_effort,
            mean_time: mean(times),
            slope: slope(efforts, times),
            count: efforts.len() as f64,
            effort_squares: efforts.iter().map(|effort| (effort - mean_effort).powi(2)).sum(),
        })
    }

    fn at(&self, effort: f64) -> f64 {
        self.mean_time + self.slope * (effort - self.mean_effort)
    }

    /// The mean of all times but this one.
    fn mean_without(&self, time: f64) -> f64 {
        (self.mean_time * self.count - time) / (self.count - 1.0)
    }

    /// What the line through all other points predicts for this one.
    fn held_out(&self, effort: f64, time: f64) -> f64 {
        let leverage = 1.0 / self.count + (effort - self.mean_effort).powi(2) / self.effort_squares;
        // If all the others have one effort, they give no slope.
        if leverage > 1.0 - 1e-9 {
            return self.mean_without(time);
        }
        time - (time - self.at(effort)) / (1.0 - leverage)
    }
}

/// One unit's measures, from the positions that have at least `margin` pieces and as many empty squares,
/// and a time in milliseconds for each case, which never depends on that case's own.
pub fn predict(cases: &[Case], margin: usize) -> (Vec<Measure>, Vec<Option<f64>>) {
    let log_effort = |Case { trial, prediction, .. }: &Case| {
        let within = piece_count(&trial.position).min(trial.position.empty_squares().len()) >= margin;
        (within && prediction.effort > 0.0).then(|| prediction.effort.ln())
    };
    let log_time = |case: &Case| case.trial.rt_ms.filter(|&time| time > 0.0).map(f64::ln);
    let (efforts, times): (Vec<f64>, Vec<f64>) =
        cases.iter().filter_map(|case| log_effort(case).zip(log_time(case))).unzip();
    let measure = |name, value| Measure::new(name, times.len(), value);
    let mut measures = Vec::new();
    if cases.iter().any(|case| log_time(case).is_some()) {
        measures.push(measure("rt_correlation", pearson(&efforts, &times)));
    }
    let Some(line) = Line::through(&efforts, &times) else { return (measures, vec![None; cases.len()]) };
    let held_out: Vec<f64> = efforts.iter().zip(&times).map(|(&x, &y)| line.held_out(x, y)).collect();
    let error: f64 = held_out.iter().zip(&times).map(|(guess, time)| (guess - time).powi(2)).sum();
    let baseline: f64 = times.iter().map(|&time| (line.mean_without(time) - time).powi(2)).sum();
    measures.extend([
        measure("rt_heldout_correlation", pearson(&held_out, &times)),
        measure("rt_heldout_r_squared", if varies(&times) { 1.0 - error / baseline } else { f64::NAN }),
        measure("rt_intercept", line.at(0.0)),
        measure("rt_slope", line.slope),
    ]);
    let predict = |case: &Case| {
        let effort = log_effort(case)?;
        Some(log_time(case).map_or(line.at(effort), |time| line.held_out(effort, time)).exp())
    };
    (measures, cases.iter().map(predict).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_held_out_prediction_is_that_of_a_line_fitted_without_the_point() {
        let (efforts, times) = ([1.0, 2.0, 2.5, 4.0, 4.5, 9.0], [7.0, 6.5, 8.0, 9.5, 8.0, 7.5]);
        let line = Line::through(&efforts, &times).unwrap();
        for left_out in 0..efforts.len() {
            let without = |values: &[f64]| [&values[..left_out], &values[left_out + 1..]].concat();
            let refitted = Line::through(&without(&efforts), &without(&times)).unwrap();
            let difference =
                line.held_out(efforts[left_out], times[left_out]) - refitted.at(efforts[left_out]);
            assert!(difference.abs() < 1e-12);
        }
    }

    #[test]
    fn the_only_point_with_another_effort_is_predicted_by_the_mean() {
        let line = Line::through(&[1.0, 1.0, 1.0, 1.0, 3.0], &[1.0, 2.0, 3.0, 4.0, 10.0]).unwrap();
        assert_eq!(line.held_out(3.0, 10.0), 2.5);
    }
}
