//! Rows that stand for the same player. The five folds of a fit are one person, not five.

use super::{ParameterRow, Parameters};
use data::units::{FOLD, PARTICIPANT};
use stats::{group_by, mean};

impl Parameters {
    pub fn has_label(&self, name: &str) -> bool {
        self.labels.iter().any(|label| label.eq_ignore_ascii_case(name))
    }

    /// With a row for each unit. `None` if there are no folds to merge, or they are networks.
    pub fn without_folds(&self) -> Option<Self> {
        let has_folds = self.has_label(FOLD) && !self.model.is_network;
        has_folds.then(|| self.merged_by(|label| !label.eq_ignore_ascii_case(FOLD)))
    }

    /// The values of each person, whatever their folds and sessions. Ids may come again in another experiment.
    pub fn people(&self) -> Vec<Vec<f64>> {
        let names_person =
            |label: &str| [PARTICIPANT, "experiment"].iter().any(|own| label.eq_ignore_ascii_case(own));
        let merged = if self.has_label(PARTICIPANT) {
            Some(self.merged_by(names_person))
        } else {
            self.without_folds()
        };
        merged.as_ref().unwrap_or(self).rows.iter().map(|row| row.values.clone()).collect()
    }

    /// Rows that agree in the kept labels are averaged, on the scales on which they were fitted.
    fn merged_by(&self, is_kept: impl Fn(&str) -> bool) -> Self {
        let kept = |cells: &[String]| {
            let pairs = cells.iter().zip(&self.labels).filter(|(_, label)| is_kept(label));
            Vec::from_iter(pairs.map(|(cell, _)| cell.clone()))
        };
        let merge = |(labels, rows): (_, Vec<&ParameterRow>)| {
            let value = |(at, parameter): (usize, &model::Parameter)| {
                let (first, scale) = (rows[0].values[at], parameter.scale);
                let coordinates = Vec::from_iter(rows.iter().map(|row| scale.coordinate(row.values[at])));
                if rows.iter().all(|row| row.values[at] == first) {
                    first
                } else {
                    scale.value(mean(&coordinates))
                }
            };
            let values = self.model.parameters.iter().enumerate().map(value).collect();
            ParameterRow { labels, values, ..ParameterRow::default() }
        };
        Self {
            model: self.model.clone(),
            labels: kept(&self.labels),
            rows: group_by(&self.rows, |row| kept(&row.labels)).into_iter().map(merge).collect(),
            networks: Vec::new(),
            file: None,
            warnings: Vec::new(),
        }
    }
}
