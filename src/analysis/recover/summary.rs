//! True against fitted values, across people.

use model::Scale;
use statrs::distribution::{ChiSquared, ContinuousCDF};
use stats::{correlation, mean, slope};

#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
pub struct Recovered {
    pub truth: f64,
    pub estimate: f64,
    pub interval: [f64; 2],
    /// The share of a posterior's draws below the truth.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rank: Option<f64>,
}

impl Recovered {
    /// Draws that equal the truth count half.
    pub fn rank_among(truth: f64, draws: impl ExactSizeIterator<Item = f64>) -> f64 {
        let count = draws.len() as f64;
        (draws.map(|draw| f64::from(draw < truth).midpoint(f64::from(draw <= truth))).sum::<f64>() + 0.5)
            / (count + 1.0)
    }

    pub fn is_covered(&self) -> bool {
        (self.interval[0]..=self.interval[1]).contains(&self.truth)
    }
}

/// A parameter, or something derived from them.
pub struct Measure {
    pub name: String,
    /// Correlations, slopes and widths are taken on this scale; without one, on the values themselves.
    pub scale: Option<Scale>,
    /// The central 90% of the weak prior, within the bounds.
    pub prior_interval: [f64; 2],
    pub people: Vec<Recovered>,
}

impl Measure {
    fn coordinate(&self, value: f64) -> f64 {
        self.scale.map_or(value, |scale| scale.coordinate(value))
    }

    fn each(&self, number: impl Fn(&Recovered) -> f64) -> Vec<f64> {
        self.people.iter().map(number).collect()
    }

    fn truths_and_estimates(&self) -> [Vec<f64>; 2] {
        [
            self.each(|person| self.coordinate(person.truth)),
            self.each(|person| self.coordinate(person.estimate)),
        ]
    }

    pub fn correlation(&self) -> f64 {
        let [truths, estimates] = self.truths_and_estimates();
        correlation(&truths, &estimates)
    }

    /// Of estimates on truths: below 1, differences between people are understated.
    pub fn slope(&self) -> f64 {
        let [truths, estimates] = self.truths_and_estimates();
        slope(&truths, &estimates)
    }

    /// In the parameter's own units.
    pub fn bias(&self) -> f64 {
        mean(&self.each(|person| person.estimate - person.truth))
    }

    pub fn root_mean_square_error(&self) -> f64 {
        mean(&self.each(|person| (person.estimate - person.truth).powi(2))).sqrt()
    }

    pub fn coverage(&self) -> f64 {
        mean(&self.each(|person| f64::from(person.is_covered())))
    }

    /// Simulation-based calibration (Talts, Betancourt, Simpson, Vehtari and Gelman, 2018): where the truths
    /// come from the prior, right posteriors give them uniform ranks. This is the p-value of a chi-square test.
    pub fn calibration(&self) -> Option<f64> {
        let ranks: Vec<f64> = self.people.iter().map(|person| person.rank).collect::<Option<_>>()?;
        let mut counts = vec![0.0; (ranks.len() / 5).clamp(2, 10)];
        let (bins, expected) = (counts.len() as f64, ranks.len() as f64 / counts.len() as f64);
        ranks.iter().for_each(|rank| counts[(rank * bins) as usize] += 1.0);
        let statistic = counts.iter().map(|count| (count - expected).powi(2) / expected).sum();
        Some(ChiSquared::new(bins - 1.0).ok()?.sf(statistic))
    }

    /// The mean width of the intervals, as a share of the prior's.
    pub fn relative_width(&self) -> f64 {
        let width = |[low, high]: [f64; 2]| self.coordinate(high) - self.coordinate(low);
        mean(&self.each(|person| width(person.interval))) / width(self.prior_interval)
    }

    /// How far an error in one goes with an error in the other.
    pub fn trade_off(&self, other: &Self) -> f64 {
        let errors = |measure: &Self| {
            measure.each(|person| measure.coordinate(person.estimate) - measure.coordinate(person.truth))
        };
        correlation(&errors(self), &errors(other))
    }
}
