//! Reliability from one fit: the spread of people's estimates, against the error that their posteriors state.

use super::provenance::Provenance;
use super::scale::fitted_scale;
use super::shrinkage::Shrinkage;
use super::sources::{Series, Sources};
use crate::individuals::{Individual, Link};
use data::Frame;
use stats::{Bootstrap, Interval, Seed, Z_90, correlation, covariance, group_by, mean};

data::tables! {
    pub struct Individuals { individuals: Frame<Individual>, correlations: Option<Frame<Link>>, provenance: Provenance }
}

const RESAMPLES: u32 = 2000;

/// On the fitting scale.
#[derive(Clone)]
struct Unit {
    keys: Vec<String>,
    /// Minus the mean of the units that differ from it only in the participant.
    value: f64,
    /// The variance that the estimate would have over repeats of the study.
    error: f64,
}

pub struct Estimates {
    metric: String,
    /// By person.
    people: Vec<Vec<Unit>>,
    moves: f64,
}

fn reliability<'a>(units: impl Iterator<Item = &'a Unit>) -> f64 {
    let (values, errors): (Vec<f64>, Vec<f64>) = units.map(|own| (own.value, own.error)).unzip();
    (1.0 - mean(&errors) / covariance(&values, &values)).max(0.0)
}

impl Estimates {
    /// `None` unless the raw `values` have their posteriors' intervals and shrinkage. The first key is the participant.
    pub fn of(sources: &Sources, metric: &str, keys: &[String], values: &Series) -> Option<Self> {
        const FEWEST_PEOPLE: usize = 4;
        let beside = |column: &str| sources.beside(column, keys, values);
        let (lows, highs) = (beside(&format!("{metric}_lo"))?, beside(&format!("{metric}_hi"))?);
        let share = Shrinkage::of(sources, metric, keys, values)?.share;
        let scaled = |value: f64| fitted_scale(metric).map_or(value, |scale| scale.coordinate(value));
        let mut units = Vec::new();
        for (_, alike) in
            group_by(values, |(unit, _)| &unit[1..]).into_iter().filter(|(_, own)| own.len() > 1)
        {
            let middle = mean(&Vec::from_iter(alike.iter().map(|(_, value)| scaled(**value))));
            units.extend(alike.into_iter().map(|(unit, &value)| {
                // The rest of a posterior's variance is that of the prior, which every repeat would share.
                let deviation = (scaled(highs[unit]) - scaled(lows[unit])) / (2.0 * Z_90);
                let error = share.max(super::shrinkage::LEAST_SHARE) * deviation.powi(2);
                Unit { keys: unit.clone(), value: scaled(value) - middle, error }
            }));
        }
        let people =
            Vec::from_iter(group_by(units, |own| own.keys[0].clone()).into_iter().map(|(_, own)| own));
        let moves = beside("n_trials")
            .map_or(f64::NAN, |own| mean(&Vec::from_iter(values.keys().map(|unit| own[unit]))));
        (people.len() >= FEWEST_PEOPLE).then(|| Self { metric: metric.into(), people, moves })
    }

    /// With the interval from resampling people.
    fn resampled(people: &[Vec<Unit>], statistic: impl Fn(Vec<&Unit>) -> f64 + Sync) -> Interval {
        let of_drawn = |drawn: &[&Vec<Unit>]| statistic(drawn.iter().copied().flatten().collect());
        let draws = Bootstrap { resamples: RESAMPLES, seed: Seed::new(0) }.draws(people, of_drawn);
        Interval::of_draws(of_drawn(&Vec::from_iter(people)), draws)
    }

    pub fn people(&self) -> usize {
        self.people.len()
    }

    pub fn reliability(&self) -> Individual {
        let reliability = Self::resampled(&self.people, |units| reliability(units.into_iter()));
        Individual::new(&self.metric, self.people.len(), self.moves, reliability)
    }

    /// Corrected for attenuation (Spearman, 1904). The covariate's keys are the first of the estimates'.
    pub fn link(&self, name: &str, covariate: &Series) -> Link {
        let keys = covariate.keys().next().map_or(0, Vec::len);
        let known = |own: &Vec<Unit>| {
            Vec::from_iter(own.iter().filter(|unit| covariate.contains_key(&unit.keys[..keys])).cloned())
        };
        let people = Vec::from_iter(self.people.iter().map(known).filter(|own| !own.is_empty()));
        let observed = |units: &[&Unit]| {
            let (values, others): (Vec<f64>, Vec<f64>) =
                units.iter().map(|own| (own.value, covariate[&own.keys[..keys]])).unzip();
            correlation(&values, &others)
        };
        let corrected =
            |units: Vec<&Unit>| (observed(&units) / reliability(units.into_iter()).sqrt()).clamp(-1.0, 1.0);
        let all = Vec::from_iter(people.iter().flatten());
        let is_measured = reliability(all.iter().copied()) >= super::shrinkage::LEAST_SHARE;
        Link {
            metric: self.metric.clone(),
            model: None,
            covariate: name.into(),
            n_participants: people.len(),
            observed: observed(&all),
            correlation: Self::resampled(&people, corrected)
                .map(|own| if is_measured { own } else { f64::NAN }),
        }
    }
}
