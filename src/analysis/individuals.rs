//! How well a measure tells people apart, and how it goes with something else that is known of them.

use stats::Interval;

/// What [`Individual::moves_needed`] would reach.
pub const WANTED_RELIABILITY: f64 = 0.8;

data::columns! {
    /// `reliability` is the share of the variance between estimates of so many `moves` that is not error.
    pub struct Individual {
        metric: String, model: Option<String>, n_participants: usize, moves: f64, reliability: Interval,
        moves_needed: f64,
    }
    /// `observed` is the correlation of the estimates with the covariate, and `correlation` that of the true values.
    pub struct Link {
        metric: String, model: Option<String>, covariate: String, n_participants: usize, observed: f64,
        correlation: Interval,
    }
}

/// The reliability of a measure from so many `times` the moves (Spearman, 1910; Brown, 1910).
pub fn spearman_brown(reliability: f64, times: f64) -> f64 {
    if reliability > 0.0 { times * reliability / (1.0 + (times - 1.0) * reliability) } else { f64::NAN }
}

impl Individual {
    pub fn new(metric: &str, n_participants: usize, moves: f64, reliability: Interval) -> Self {
        let odds = |share: f64| share / (1.0 - share);
        let needed =
            Some(moves * odds(WANTED_RELIABILITY) / odds(reliability.value)).filter(|own| own.is_finite());
        let moves_needed = needed.map_or(f64::NAN, |own| data::text::rounded(own, 2));
        Self {
            metric: metric.into(),
            model: None,
            n_participants,
            moves: moves.round(),
            reliability,
            moves_needed,
        }
    }
}
