//! The table `metrics.csv`, and its warnings.

use crate::lookahead::{Horizon, Shrinkage};
use analysis::metrics::standing::{UnderPrior, note};
use analysis::metrics::{Metrics, Probes};
use data::Frame;
use data::text::counted;
use infer::Warning;
use model::Model;
use run::Session;
use stats::{Estimate, Interval, Z_90, group_by};

data::columns! {
    /// All that comes from a search is blank for a model without one.
    pub struct MetricsRow {
        model: String, prior: Option<String>, planning_depth: f64, planning_depth_minus_1: f64,
        planning_depth_se: f64, planning_depth_lo: f64, planning_depth_hi: f64, planning_depth_shrinkage: Option<f64>, planning_depth_prior: Option<f64>,
        planning_depth_note: Option<String>, horizon: Option<Horizon>, depth_as_published: Estimate,
        drop_rate: f64, heuristic_quality: f64, heuristic_quality_lo: Option<f64>, heuristic_quality_hi: Option<f64>,
        heuristic_quality_shrinkage: Option<f64>, heuristic_quality_prior: Option<f64>, tree_size: Estimate, mean_leaf_depth: Estimate,
        move_entropy: Estimate, probes: String, probes_digest: String, n_probes: usize, n_probes_unknown: usize,
        warnings: String,
    }
}

/// One parameter vector's metrics, and what its fit said.
pub(crate) struct Measured<'a> {
    pub keys: Vec<&'a str>,
    pub prior: Option<&'a str>,
    pub warnings: &'a [Warning],
    /// By parameter of the model.
    pub values: &'a [f64],
    pub search: Option<(&'a Probes, &'a Metrics)>,
    pub under_prior: Option<UnderPrior>,
    pub horizon: Option<Horizon>,
}

impl Measured<'_> {
    /// The titles of those of [`Metrics::WARNINGS`] that apply.
    fn doubts(&self) -> Vec<&'static str> {
        let apply = [
            self.search.is_some() && self.warnings.iter().any(Warning::leaves_depth_open),
            self.search.is_some_and(|(_, metrics)| metrics.is_deep_but_blind()),
            self.horizon.as_ref().is_some_and(Horizon::is_blank),
        ];
        Metrics::WARNINGS
            .iter()
            .zip(apply)
            .filter_map(|([title, _], applies)| applies.then_some(*title))
            .collect()
    }
}

/// Also gives the warnings.
pub(crate) fn tabulate(
    key_names: &[String],
    model: &Model,
    rows: Vec<Measured>,
    session: &Session,
) -> Frame<MetricsRow> {
    let (mut frame, mut digests) = (Frame::new(key_names), std::collections::HashMap::new());
    for row in &rows {
        let (probes, metrics) = row.search.unzip();
        let sampled =
            |of: fn(&Metrics) -> Estimate| metrics.map_or(Estimate { value: f64::NAN, se: f64::NAN }, of);
        let (Estimate { value, se }, interval) =
            (sampled(|own| own.planning_depth), metrics.and_then(|own| own.depth_interval));
        // Rounded first, so that the two depths differ by exactly 1.
        let depth = (value * 1e4).round() / 1e4;
        let [planning_depth_lo, planning_depth_hi] = interval.unwrap_or([f64::NAN; 2]);
        let digest = probes
            .map(|own| digests.entry(&own.name).or_insert_with(|| own.digest_for(model).to_string()).clone());
        let quality =
            metrics.and_then(|own| Some(Interval::around(own.heuristic_quality?, Z_90 * own.quality_sd?)));
        let of_depth = Shrinkage::of(
            interval.map(|ends| Interval::new(depth, ends)),
            row.under_prior.map(|own| own.depth),
        );
        let of_quality = Shrinkage::of(quality, row.under_prior.and_then(|own| own.quality));
        let own = MetricsRow {
            model: model.name.clone(),
            prior: row.prior.map(String::from),
            planning_depth: depth,
            planning_depth_minus_1: depth - 1.0,
            planning_depth_se: se,
            planning_depth_lo,
            planning_depth_hi,
            planning_depth_shrinkage: of_depth.share,
            planning_depth_prior: of_depth.prior,
            heuristic_quality_lo: quality.map(|own| own.low),
            heuristic_quality_hi: quality.map(|own| own.high),
            heuristic_quality_shrinkage: of_quality.share,
            heuristic_quality_prior: of_quality.prior,
            planning_depth_note: note(depth, model, row.values, row.warnings).map(String::from),
            horizon: row.horizon.clone(),
            depth_as_published: sampled(|own| own.depth_as_published),
            drop_rate: model.index_of("drop_rate").map_or(f64::NAN, |index| row.values[index]),
            heuristic_quality: metrics.and_then(|own| own.heuristic_quality).unwrap_or(f64::NAN),
            tree_size: sampled(|own| own.tree_size),
            mean_leaf_depth: sampled(|own| own.mean_leaf_depth),
            move_entropy: sampled(|own| own.move_entropy),
            probes: probes.map(|own| own.name.clone()).unwrap_or_default(),
            probes_digest: digest.unwrap_or_default(),
            n_probes: probes.map_or(0, |own| own.positions().len()),
            n_probes_unknown: probes.map_or(0, |own| own.positions().len() - own.valued()),
            warnings: row.doubts().join("; "),
        };
        frame.push(&row.keys, own);
    }
    tell(&rows, session);
    frame
}

fn tell(rows: &[Measured], session: &Session) {
    for (name, rows) in group_by(rows.iter().filter_map(|row| row.search), |(probes, _)| probes.name.as_str())
    {
        let (count, valued) = (rows[0].0.positions().len(), rows[0].0.valued());
        session.note(format_args!("Metrics are in metrics.csv, from {} ({name}).", counted(count, "probe")));
        if valued == 0 {
            session.warn(format_args!(
                    "heuristic_quality is blank: the probes {name} have no proved values, and their depths are \
                     comparable only with each other; `planfit metrics --probes FILE` proves positions of your own"
                ));
        } else if rows[0].1.heuristic_quality.is_none() {
            session
                .warn("heuristic_quality is blank: all proved probes have one value; give more varied ones");
        } else if valued < count {
            session.warn(format_args!(
                "heuristic_quality leaves out {} of {count} probes, whose values are unknown",
                count - valued
            ));
        }
    }
    for [title, advice] in Metrics::WARNINGS {
        if let count @ 1.. = rows.iter().filter(|row| row.doubts().contains(&title)).count() {
            session.warn(format_args!("{title}, in {count} of {}: {advice}", counted(rows.len(), "row")));
        }
    }
}
