//! Compares where one unit looked with the squares that its searches visit.

use super::case::Case;
use super::measures::{Measure, pearson, varies};
use anyhow::{Result, ensure};
use game::Square;
use stats::mean;
use stats::regression::{Observation, RandomEffects, fit_mixed};

/// Distributions over the empty squares of all trials with fixations, end to end. Each is centred within
/// its trial: otherwise any two would correlate, being both higher where few squares are empty.
pub struct Gaze {
    trials: usize,
    attention: Vec<f64>,
    visits: Vec<f64>,
    /// The person's own move, then the visits at each depth from 1.
    predictors: Vec<Vec<f64>>,
}

impl Gaze {
    pub fn of(cases: &[Case], depths: usize) -> Option<Self> {
        let predictors = vec![Vec::new(); 1 + depths];
        let mut gaze = Self { trials: 0, attention: Vec::new(), visits: Vec::new(), predictors };
        for case in cases {
            let Some(attention) = case.attention else { continue };
            let position = &case.trial.position;
            let centred = |weights: &[(Square, f64)]| {
                let total: f64 = weights.iter().map(|(_, weight)| weight).sum();
                let mut shares = vec![0.0; position.rules().square_count()];
                weights.iter().for_each(|(square, weight)| shares[square.index()] += weight / total);
                let even = if weights.is_empty() { 0.0 } else { 1.0 / attention.len() as f64 };
                position.empty_squares().iter().map(move |square| shares[square.index()] - even)
            };
            let levels: Vec<_> = case.prediction.visits_by_depth().collect();
            let even = mean(attention);
            gaze.trials += 1;
            gaze.attention.extend(attention.iter().map(|share| share - even));
            gaze.visits.extend(centred(&levels.concat()));
            gaze.predictors[0].extend(centred(case.task.response.map(|square| (square, 1.0)).as_slice()));
            for (level, predictor) in gaze.predictors[1..].iter_mut().enumerate() {
                predictor.extend(centred(levels.get(level).map_or(&[], Vec::as_slice)));
            }
        }
        (gaze.trials > 0).then_some(gaze)
    }

    pub fn correlations(&self) -> Vec<Measure> {
        let measure = |name, with: &[f64]| Measure::new(name, self.trials, pearson(with, &self.attention));
        let with_move = Some(&self.predictors[0]).filter(|moves| varies(moves));
        let with_move = with_move.map(|moves| measure("gaze_move_correlation", moves));
        [measure("gaze_correlation", &self.visits)].into_iter().chain(with_move).collect()
    }

    /// Leaves out the depths that no search reached.
    pub fn regression(&self) -> Result<Vec<Measure>> {
        let used = Vec::from_iter((0..self.predictors.len()).filter(|&at| varies(&self.predictors[at])));
        ensure!(used.iter().any(|&at| at > 0), "the searches visit no square more than another");
        let predictors = |square: usize| used.iter().map(|&at| self.predictors[at][square]).collect();
        let observation = |(square, &response)| Observation { predictors: predictors(square), response };
        let observations = [self.attention.iter().enumerate().map(observation).collect::<Vec<_>>()];
        let fit = fit_mixed(&observations, RandomEffects::None)?;
        let weights = || fit.coefficients[1..].iter().map(|coefficient| coefficient.estimate.value);
        let fitted = |row: &Observation| weights().zip(&row.predictors).map(|(a, b)| a * b).sum();
        let fitted: Vec<f64> = observations[0].iter().map(fitted).collect();
        let name = |at| if at == 0 { "gaze_weight_move".into() } else { format!("gaze_weight_depth_{at}") };
        let overall = ("gaze_regression_correlation".into(), pearson(&fitted, &self.attention));
        let values = [overall].into_iter().chain(used.iter().copied().map(name).zip(weights()));
        Ok(values.map(|(name, value): (String, _)| Measure::new(name, self.trials, value)).collect())
    }
}
