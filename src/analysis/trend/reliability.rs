//! How well estimates agree between occasions, and what a lesion does to the other parameters (van Opheusden et
//! al., 2021, sections S4 and S5).

use super::correlations::{Correlation, Shared};
use super::provenance::Provenance;
use super::scale::fitted_scale;
use super::sources::Series;
use super::testing::Value;
use crate::individuals::{Individual, spearman_brown};
use crate::prediction::measures::{pearson, varies};
use data::Frame;
use statrs::function::factorial::ln_binomial;
use stats::{Estimate, Interval, covariance, known, mean, median};

data::columns! {
    /// `difference` is the second minus the first.
    pub struct Agreement {
        metric: String, first: String, second: String, correlation: Correlation, icc: f64, difference: f64,
        robust: Option<Robust>,
    }
    /// The correlation on the fitting scale and without outliers, and what both occasions together would reach.
    pub struct Robust { reliability: Interval, spearman_brown: f64, n_outliers: usize }
    pub struct MeanRobust { reliability: f64, spearman_brown: f64 }
    /// Means over the pairs of occasions.
    pub struct Summary {
        metric: String, n_pairs: usize, correlation: f64, sem: f64, rank_correlation: f64, icc: f64,
        robust: Option<MeanRobust>,
    }
    /// Each `_q` is a p-value that is corrected for the false discovery rate over the table.
    pub struct TradeOff {
        lesion: String, removed: String, metric: String, n_units: usize, ks: f64, ks_q: f64,
        correlation: f64, correlation_q: f64,
    }
}

data::tables! {
    pub struct Reliability {
        summary: Frame<Summary>, pairs: Frame<Agreement>, values: Frame<Value>, tradeoffs: Option<Frame<TradeOff>>,
        individuals: Option<Frame<Individual>>, provenance: Provenance,
    }
}

/// A run, a session or a model.
pub struct Occasion {
    pub name: String,
    /// By metric; empty for one that it lacks.
    pub series: Vec<Series>,
}

/// By metric, then pair of occasions. A pair without a correlation is left out.
pub fn agreements(metrics: &[String], pairs: &[[&Occasion; 2]]) -> Frame<Agreement> {
    let agreement = |at: usize, [first, second]: [&Occasion; 2]| {
        let shared = Shared::of(&[&first.series[at], &second.series[at]]);
        let (own, other) = (&shared.values[0], &shared.values[1]);
        let correlation = shared.correlation(own, other);
        Agreement {
            robust: Some(robust(&metrics[at], [own, other], correlation.n_participants)),
            metric: metrics[at].clone(),
            first: first.name.clone(),
            second: second.name.clone(),
            correlation,
            icc: absolute_agreement(own, other),
            difference: mean(other) - mean(own),
        }
    };
    let all = (0..metrics.len()).flat_map(|at| pairs.iter().map(move |&pair| agreement(at, pair)));
    all.filter(|row| !row.correlation.correlation.value.is_nan()).collect()
}

pub fn summarise(pairs: &Frame<Agreement>) -> Frame<Summary> {
    let summary = |(metric, rows): (&String, Vec<&data::Keyed<Agreement>>)| {
        let over_pairs = |pick: fn(&Agreement) -> f64| Estimate::mean(rows.iter().map(|row| pick(row)));
        let Estimate { value: correlation, se: sem } = over_pairs(|row| row.correlation.correlation.value);
        let [rank_correlation, icc] =
            [over_pairs(|row| row.correlation.rank_correlation), over_pairs(|row| row.icc)];
        let (rank_correlation, icc) = (rank_correlation.value, icc.value);
        let reliability =
            over_pairs(|row| row.robust.as_ref().map_or(f64::NAN, |own| own.reliability.value)).value;
        let robust = Some(MeanRobust { reliability, spearman_brown: spearman_brown(reliability, 2.0) });
        Summary {
            metric: metric.clone(),
            n_pairs: rows.len(),
            correlation,
            sem,
            rank_correlation,
            icc,
            robust,
        }
    };
    pairs.groups(|row| &row.metric).into_iter().map(summary).collect()
}

/// A metric that `--scale` has transformed has another name, and stays as it is.
fn robust(metric: &str, occasions: [&Vec<f64>; 2], people: usize) -> Robust {
    /// In standard deviations, as the median absolute deviation gives them.
    const FAR: f64 = 3.0;
    const DEVIATIONS_A_MEDIAN: f64 = 1.4826;
    /// More than one in so many are a group, and no outliers.
    const UNITS_AN_OUTLIER: usize = 10;
    let scaled = |&value: &f64| fitted_scale(metric).map_or(value, |scale| scale.coordinate(value));
    let occasions = occasions.map(|own| Vec::from_iter(own.iter().map(scaled)));
    let [first, second] = occasions.each_ref().map(|own| {
        let middle = median(own.iter().copied());
        let spread = DEVIATIONS_A_MEDIAN * median(own.iter().map(|value| (value - middle).abs()));
        Vec::from_iter(
            own.iter().map(|value| if spread > 0.0 { (value - middle).abs() / spread } else { 0.0 }),
        )
    });
    let (distance, mut kept) = (|at: usize| first[at].max(second[at]), Vec::from_iter(0..first.len()));
    kept.sort_by(|&a, &b| distance(b).total_cmp(&distance(a)));
    let n_outliers =
        kept.iter().take(kept.len() / UNITS_AN_OUTLIER).filter(|&&at| distance(at) > FAR).count();
    let [own, other] =
        occasions.map(|values| Vec::from_iter(kept[n_outliers..].iter().map(|&at| values[at])));
    let reliability = Interval::of_correlation(pearson(&own, &other), people.saturating_sub(n_outliers));
    Robust { reliability, spearman_brown: spearman_brown(reliability.value, 2.0), n_outliers }
}

/// ICC(2,1) of Shrout and Fleiss (1979), for two occasions.
fn absolute_agreement(first: &[f64], second: &[f64]) -> f64 {
    let (shared, variances) =
        (2.0 * covariance(first, second), covariance(first, first) + covariance(second, second));
    let shift = (mean(first) - mean(second)).powi(2) - (variances - shared) / first.len() as f64;
    shared / (variances + shift)
}

/// A lesion has removed whatever varies in the full model, and is absent or constant in its own fits.
pub fn tradeoffs(metrics: &[String], full: &Occasion, lesions: &[&Occasion]) -> Frame<TradeOff> {
    let is_free = |model: &Occasion, at: usize| varies(&Vec::from_iter(model.series[at].values().copied()));
    let mut rows = Vec::new();
    for &lesion in lesions {
        let free = (0..metrics.len()).filter(|&at| is_free(full, at));
        let (kept, removed): (Vec<_>, Vec<_>) = free.partition(|&at| is_free(lesion, at));
        for (&removed, &at) in removed.iter().flat_map(|removed| kept.iter().map(move |at| (removed, at))) {
            let shared = Shared::of(&[&full.series[removed], &full.series[at], &lesion.series[at]]);
            let [cause, before, after] = [0, 1, 2].map(|at| &shared.values[at]);
            let change = Vec::from_iter(before.iter().zip(after).map(|(before, after)| before - after));
            let Correlation { n_units, correlation, p, .. } = shared.correlation(cause, &change);
            let (ks, ks_q) = kolmogorov_smirnov(before, after);
            let (lesion, [removed, metric]) =
                (lesion.name.clone(), [removed, at].map(|at| metrics[at].clone()));
            let (correlation, correlation_q) = (correlation.value, p);
            rows.push(TradeOff { lesion, removed, metric, n_units, ks, ks_q, correlation, correlation_q });
        }
    }
    let ks = false_discovery_rates(&Vec::from_iter(rows.iter().map(|row| row.ks_q)));
    let correlations = false_discovery_rates(&Vec::from_iter(rows.iter().map(|row| row.correlation_q)));
    let corrected = |(row, (ks_q, correlation_q))| TradeOff { ks_q, correlation_q, ..row };
    rows.into_iter().zip(ks.into_iter().zip(correlations)).map(corrected).collect()
}

/// The statistic and its exact p-value (Gnedenko and Korolyuk, 1951), for two samples of one size.
fn kolmogorov_smirnov(first: &[f64], second: &[f64]) -> (f64, f64) {
    let up_to = |sample: &[f64], limit: f64| sample.iter().filter(|&&value| value <= limit).count() as u64;
    let gaps = first.iter().chain(second).map(|&limit| up_to(first, limit).abs_diff(up_to(second, limit)));
    let (size, Some(gap)) = (first.len() as u64, gaps.max()) else { return (f64::NAN, f64::NAN) };
    let term = |step: u64| {
        let share = (ln_binomial(2 * size, size - step * gap) - ln_binomial(2 * size, size)).exp();
        if step % 2 == 1 { 2.0 * share } else { -2.0 * share }
    };
    let p = size.checked_div(gap).map_or(1.0, |steps| (1..=steps).map(term).sum::<f64>().min(1.0));
    (gap as f64 / size as f64, p)
}

/// By the method of Benjamini and Hochberg (1995).
fn false_discovery_rates(p_values: &[f64]) -> Vec<f64> {
    let mut sorted = known(p_values.iter().copied());
    sorted.sort_by(f64::total_cmp);
    let rate = |&own: &f64| {
        let at_least_own = sorted.iter().zip(1_u32..).filter(|&(&p, _)| p >= own);
        at_least_own.map(|(p, rank)| p * sorted.len() as f64 / f64::from(rank)).fold(f64::NAN, f64::min)
    };
    p_values.iter().map(rate).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_outliers_do_not_make_a_measure_reliable() {
        let occasion =
            |step: u32| Vec::from_iter((0..28).map(|at| f64::from(at * step % 29) / 29.0).chain([9.0, 11.0]));
        let (first, second) = (occasion(12), occasion(5));
        let found = robust("score", [&first, &second], 30);
        assert!(pearson(&first, &second) > 0.9 && found.n_outliers == 2);
        assert!((found.reliability.value - pearson(&first[..28], &second[..28])).abs() < 1e-9);
        assert!((spearman_brown(0.6, 2.0) - 0.75).abs() < 1e-9);
    }

    #[test]
    fn worked_examples() {
        let near =
            |found: f64, expected: f64| assert!((found - expected).abs() < 1e-9, "{found}, not {expected}");
        // Mean squares of 2 for people, 6 for occasions and 0 for the rest.
        near(absolute_agreement(&[1.0, 2.0, 3.0], &[3.0, 4.0, 5.0]), 2.0 / (2.0 + 2.0 * 6.0 / 3.0));
        // Of the 20 orders of three and three, two keep the samples apart, and eight never let one lead by two.
        near(kolmogorov_smirnov(&[1.0, 2.0, 3.0], &[4.0, 5.0, 6.0]).1, 2.0 / 20.0);
        near(kolmogorov_smirnov(&[1.0, 2.0, 5.0], &[3.0, 4.0, 6.0]).1, 12.0 / 20.0);
        assert_eq!(kolmogorov_smirnov(&[1.0, 2.0], &[2.0, 1.0]), (0.0, 1.0));
        let rates = false_discovery_rates(&[0.04, f64::NAN, 0.01, 0.03]);
        assert!(rates[1].is_nan());
        [(0, 0.04), (2, 0.03), (3, 0.04)].into_iter().for_each(|(at, expected)| near(rates[at], expected));
    }
}
