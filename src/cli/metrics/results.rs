//! `metrics.csv`, and the table of metrics for people.

use crate::common::Common;
use crate::table::print_table;
use analysis::metrics::{Metrics, Probes, Sampled};
use anyhow::Result;
use data::text::counted;
use data::{Cell, CsvFile};
use model::Model;
use run::Run;
use stats::group_by;

pub const FILE: &str = "metrics.csv";

const BLIND: &str = "deep search with a useless heuristic";

const COLUMNS: [&str; 20] = [
    "planning_depth",
    "planning_depth_minus_1",
    "planning_depth_se",
    "planning_depth_lo",
    "planning_depth_hi",
    "depth_as_published",
    "depth_as_published_se",
    "drop_rate",
    "heuristic_quality",
    "tree_size",
    "tree_size_se",
    "mean_leaf_depth",
    "mean_leaf_depth_se",
    "move_entropy",
    "move_entropy_se",
    "probes",
    "probes_digest",
    "n_probes",
    "n_probes_unknown",
    "warnings",
];

/// A key of such a name is not carried through.
pub fn is_own_column(name: &str) -> bool {
    COLUMNS.contains(&name.to_ascii_lowercase().replace(' ', "_").as_str())
}

pub struct MetricsRow<'a> {
    pub keys: Vec<&'a str>,
    pub prior: Option<&'a str>,
    pub is_depth_open: bool,
    /// By parameter of the model.
    pub values: &'a [f64],
    pub probes: &'a Probes,
    pub metrics: &'a Metrics,
}

impl MetricsRow<'_> {
    fn warnings(&self) -> String {
        let warnings = [
            self.is_depth_open.then_some(Metrics::UNCERTAIN_DEPTH[0]),
            self.metrics.is_deep_but_blind().then_some(BLIND),
        ];
        warnings.into_iter().flatten().collect::<Vec<_>>().join("; ")
    }
}

pub struct MetricsTable<'a> {
    pub key_names: Vec<&'a str>,
    pub model: &'a Model,
    pub rows: Vec<MetricsRow<'a>>,
}

impl MetricsTable<'_> {
    /// Writes the file, prints the table and gives the warnings.
    pub fn report(&self, run: &Run, common: &Common) -> Result<()> {
        self.write(run)?;
        self.print()?;
        self.tell(common);
        Ok(())
    }

    fn drop_rate(&self, row: &MetricsRow) -> Option<f64> {
        self.model.index_of("drop_rate").map(|index| row.values[index])
    }

    fn write(&self, run: &Run) -> Result<()> {
        let has_prior = self.rows.iter().any(|row| row.prior.is_some());
        let header = self.key_names.iter().copied().chain(["model"]).chain(has_prior.then_some("prior"));
        let mut file = CsvFile::create(&run.path(FILE), header.chain(COLUMNS))?;
        let mut digests = std::collections::HashMap::new();
        for row @ MetricsRow { probes, metrics, .. } in &self.rows {
            let mut cells: Vec<Cell> = row.keys.iter().map(|&key| key.into()).collect();
            cells.extend([&*self.model.name].into_iter().chain(row.prior).map(Cell::from));
            let Sampled { mean: depth, error } = metrics.planning_depth;
            // Rounded first, so that the two depths differ by exactly 1.
            let depth = (depth * 1e4).round() / 1e4;
            cells.extend([depth, depth - 1.0, error].map(Cell::rounded));
            cells.extend(metrics.depth_interval.unwrap_or([f64::NAN; 2]).map(Cell::rounded));
            cells.extend(
                [metrics.depth_as_published.mean, metrics.depth_as_published.error].map(Cell::rounded),
            );
            cells.extend(
                [self.drop_rate(row), metrics.heuristic_quality].map(|value| value.map(Cell::rounded).into()),
            );
            for Sampled { mean, error } in [metrics.tree_size, metrics.mean_leaf_depth, metrics.move_entropy]
            {
                cells.extend([mean, error].map(Cell::rounded));
            }
            let digest = digests.entry(&probes.name).or_insert_with(|| probes.digest().to_string());
            let count = probes.positions().len();
            cells.extend([probes.name.as_str(), digest.as_str()].map(Cell::from));
            cells.extend([count, count - probes.valued()].map(Cell::from));
            cells.push(row.warnings().into());
            file.row(cells)?;
        }
        Ok(file.finish()?)
    }

    fn print(&self) -> Result<()> {
        let has_interval = self.rows.iter().any(|row| row.metrics.depth_interval.is_some());
        let mut header = self.key_names.clone();
        header.push("planning_depth");
        header.extend(["90% from", "to"].into_iter().filter(|_| has_interval));
        header.extend(["drop_rate", "heuristic_quality", "tree_size", "move_entropy", ""]);
        let line = |row: &MetricsRow| {
            let metrics = row.metrics;
            let mut cells: Vec<String> = row.keys.iter().map(|&key| key.into()).collect();
            let depths =
                [metrics.planning_depth.mean].into_iter().chain(metrics.depth_interval.into_iter().flatten());
            cells.extend(depths.map(|depth| format!("{depth:.1}")));
            let rate = |value: Option<f64>| value.map(|value| format!("{value:.2}")).unwrap_or_default();
            cells.extend([self.drop_rate(row), metrics.heuristic_quality].map(rate));
            cells.extend([
                format!("{:.0}", metrics.tree_size.mean),
                format!("{:.1}", metrics.move_entropy.mean),
            ]);
            cells.push(row.warnings());
            cells
        };
        Ok(print_table(&header, &self.rows.iter().map(line).collect::<Vec<_>>())?)
    }

    fn tell(&self, common: &Common) {
        for (name, rows) in group_by(&self.rows, |row| row.probes.name.as_str()) {
            let (count, valued) = (rows[0].probes.positions().len(), rows[0].probes.valued());
            common.note(format_args!("Metrics are in {FILE}, from {} ({name}).", counted(count, "probe")));
            if valued == 0 {
                common.warn(format_args!(
                    "heuristic_quality is blank: the probes {name} have no proved values, and their depths are \
                     comparable only with each other; `planfit metrics --probes FILE` proves positions of your own"
                ));
            } else if rows[0].metrics.heuristic_quality.is_none() {
                common.warn(
                    "heuristic_quality is blank: all proved probes have one value; give more varied ones",
                );
            } else if valued < count {
                common.warn(format_args!(
                    "heuristic_quality leaves out {} of {count} probes, whose values are unknown",
                    count - valued
                ));
            }
        }
        let ([title, advice], open) =
            (Metrics::UNCERTAIN_DEPTH, self.rows.iter().filter(|row| row.is_depth_open).count());
        if open > 0 {
            common.warn(format_args!("{title}, in {open} of {}: {advice}", counted(self.rows.len(), "row")));
        }
        let blind = self.rows.iter().filter(|row| row.metrics.is_deep_but_blind()).count();
        if blind > 0 {
            common.warn(format_args!(
                "{BLIND}, in {blind} of {}: a depth of {} or more with a heuristic quality below {} mostly \
                 follows noise; do not read it as planning, and check that results hold without these rows",
                counted(self.rows.len(), "row"),
                Metrics::DEEP,
                Metrics::USELESS
            ));
        }
    }
}
